#include "soil.hpp"

int yield_of_soil() { return 3; }
