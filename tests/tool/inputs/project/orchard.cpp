#include "orchard.hpp"

int orchard::harvest(int rows_picked) { return rows_picked * trees_in_a_row * yield_of_soil(); }
