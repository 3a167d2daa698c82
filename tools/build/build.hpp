// `ilk build`: from headers to a module.
#pragma once

#include "request.hpp"

namespace ilk::tool {

/// Builds the module and reports on standard error. If it throws, the output is as it was and nothing is left behind.
void build(const Request& request);

}  // namespace ilk::tool
