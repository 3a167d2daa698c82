// Definitions for the symbols that a header declares and its library lacks.
#pragma once

#include "linker.hpp"

namespace ilk::tool {

/// Hidden definitions for symbols that nothing defines: a function throws, even through functions that are noexcept,
/// and anything else is at address 0.
[[nodiscard]] std::string stand_in_source(const std::vector<UndefinedSymbol>& symbols);

/// What a module that has that source must be linked with.
inline constexpr const char* stand_in_link_flag = "-Wl,--wrap=__gxx_personality_v0,--wrap=__cxa_call_terminate";

}  // namespace ilk::tool
