#include "growth.hpp"

#include <ilk/describe.hpp>
#include <utility>

using app::Level;

template <std::size_t depth>
static void describe_level(ilk::ModuleBuilder& m, const std::string& name) {
  m.type<Level<depth>>(name.c_str()).template base<Level<depth - 1>>().template field<&Level<depth>::own>("own");
}

ILK_MODULE(growth, m) {
  m.type<Level<0>>("app::Level000").field<&Level<0>::mass>("mass").method<&Level<0>::weigh>("weigh");
  [&]<std::size_t... above>(std::index_sequence<above...>) {
    (describe_level<above + 1>(m, app::level_name(above + 1)), ...);
  }(std::make_index_sequence<app::level_count - 1>());
}
