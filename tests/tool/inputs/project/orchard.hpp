#pragma once

#include <soil.hpp>

namespace orchard {

constexpr int rows = ROWS;
constexpr int trees_in_a_row = TREES_IN_A_ROW;
constexpr int secret = 1;
#ifdef SEASON
constexpr int season = SEASON;
constexpr int weather = RAIN * SUN;
#endif

template <class T, int length>
struct Basket {
  T fruit[length];
};

int harvest(int rows_picked);

}  // namespace orchard
