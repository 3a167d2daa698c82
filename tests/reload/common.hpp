// What the plugin and its host both compile.
#pragma once

namespace farm {

/// Both describe it.
struct Spot {
  double x = 0;
  double y = 0;
};

/// The host uses it, and only the plugin describes it.
struct Weather {
  int rain = 0;
};

/// Nothing describes it.
struct Radio {
  int station = 0;
};

}  // namespace farm
