// A hundred classes, app::Level000 to app::Level099, each of which derives from the one before.
#pragma once

#include <cstddef>
#include <string>

namespace app {

inline constexpr std::size_t level_count = 100;

template <std::size_t depth>
struct Level : Level<depth - 1> {
  double own = depth;
};

template <>
struct Level<0> {
  double mass = 6;

  double weigh(double gravity) const { return mass * gravity; }
};

inline std::string level_name(std::size_t depth) { return "app::Level" + std::to_string(1000 + depth).substr(1); }

}  // namespace app
