// A thousand small types, app::Widget000 to app::Widget999, that fill a registry for the look-up of types by name.
#pragma once

#include <cstddef>
#include <format>
#include <string>

namespace app {

inline constexpr std::size_t widget_count = 1000;

template <std::size_t Number>
struct Widget {
  int value;
};

inline std::string widget_name(std::size_t number) { return std::format("app::Widget{:03}", number); }

}  // namespace app
