// The named header. Of those that it includes, only the ones under zoo/ are meant to be described.
#pragma once

#include "vendor.hpp"
#include "zoo/animals.hpp"

namespace zoo {

constexpr int capacity = CAPACITY;

int never_defined(int food);
extern "C" int never_defined_in_c();
extern int never_defined_count;

struct Keeper {
  int keys = 3;
  int secret = 0;
};

struct Office {};

template <class T, int length>
struct Row {
  T cells[length];
};

inline float roughly(float weight) { return static_cast<__bf16>(weight); }

int log(const char* format, ...);

}  // namespace zoo

namespace circus {
struct Clown {};
}  // namespace circus
