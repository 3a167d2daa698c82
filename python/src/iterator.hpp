// Iteration over a class that has `begin` and `end`.
#pragma once

#include "instance.hpp"

namespace ilk::python {

/// The functions that give the two ends.
struct Range {
  Owned begin;
  Owned end;
};

Range make_range(const Type& type, const Owned& begin);
Owned iterate(const Range& range, Instance& instance);

}  // namespace ilk::python
