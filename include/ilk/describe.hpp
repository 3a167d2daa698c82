// Everything that describes types to ilk: ILK_MODULE, the builder and, under C++26 reflection, `reflect`.
// Code that only describes needs no symbol of libilk.
#pragma once

#include <ilk/describe/builder.hpp>

#ifdef __cpp_impl_reflection
#include <ilk/describe/cxx26/reflect.hpp>
#endif
