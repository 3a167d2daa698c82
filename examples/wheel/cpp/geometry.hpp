// An ordinary library, which knows nothing of ilk or Python.
#pragma once

#include <cmath>
#include <vector>

namespace geo {

struct Point {
  double x = 0;
  double y = 0;
};

struct Path {
  std::vector<Point> points;

  [[nodiscard]] double length() const {
    double total = 0;
    for (std::size_t at = 1; at < points.size(); ++at) {
      total += std::hypot(points[at].x - points[at - 1].x, points[at].y - points[at - 1].y);
    }
    return total;
  }
};

namespace units {
inline double to_feet(double metres) { return metres / 0.3048; }
}  // namespace units

}  // namespace geo
