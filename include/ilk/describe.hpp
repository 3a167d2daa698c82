// Everything that describes types to ilk: ILK_MODULE, the builder and, under C++26 reflection, `reflect`.
// Code that only describes needs no symbol of libilk.
#pragma once

#include <ilk/describe/builder.hpp>
