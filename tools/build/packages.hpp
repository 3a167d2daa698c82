// --pkg: a library's flags, from pkg-config.
#pragma once

#include "process.hpp"
#include "request.hpp"

namespace ilk::tool {

/// The request with the flags of its packages, as if they had been typed in their places. A package is looked for on
/// PKG_CONFIG_PATH, in the prefix that `gcc` belongs to, and then in the system.
[[nodiscard]] Request with_packages(Request request, const std::string& gcc, const Runner& runner);

}  // namespace ilk::tool
