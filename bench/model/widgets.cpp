#include "widgets.hpp"

#include <ilk/describe.hpp>
#include <utility>

ILK_MODULE(widgets, m) {
  [&]<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
    (m.type<app::Widget<Numbers>>(app::widget_name(Numbers).c_str()), ...);
  }(std::make_index_sequence<app::widget_count>());
}
