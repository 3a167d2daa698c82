// `ilk stubs`: what a module looks like in Python, as a .pyi file.
#pragma once

#include <string>

namespace ilk::tool {

/// Prints the stub of the module in `file`, or of one of its C++ namespaces if `root` names one. Throws on failure.
void print_stubs(const std::string& file, const std::string& root);

}  // namespace ilk::tool
