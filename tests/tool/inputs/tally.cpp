#include "tally.hpp"

int zoo::TALLY::read_in_library() { return tally(); }
