#include "without_rtti.hpp"

namespace bare {

Shape::~Shape() = default;
int Shape::corners() const { return 0; }

Shape* square() {
  static struct : Shape {
    [[nodiscard]] int corners() const override { return 4; }
  } one;
  return &one;
}

}  // namespace bare
