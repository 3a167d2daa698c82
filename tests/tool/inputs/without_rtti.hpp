// The header of a library that is built with -fno-rtti.
#pragma once

namespace bare {

struct Shape {
  virtual ~Shape();
  [[nodiscard]] virtual int corners() const;
};

/// Gives an object of a class that only the library knows.
Shape* square();

extern int never_defined;

}  // namespace bare
