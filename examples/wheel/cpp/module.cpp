// Listed by hand, so that any C++20 compiler builds the wheel. With GCC 16, m.reflect<^^geo>() would do.
#include <ilk/describe.hpp>

#include "geometry.hpp"

ILK_MODULE(geometry, m) {
  m.type<geo::Point>("geo::Point").field<&geo::Point::x>("x").field<&geo::Point::y>("y");
  m.type<geo::Path>("geo::Path").field<&geo::Path::points>("points").method<&geo::Path::length>("length");
  m.function<&geo::units::to_feet>("geo::units::to_feet", "metres");
}
