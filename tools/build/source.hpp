// The C++ that the tool writes. The user's text is either escaped or checked to be a name, so it never becomes code.
#pragma once

#include "headers.hpp"
#include "linker.hpp"

namespace ilk::tool {

/// Throws unless each --namespace, --type and -D has the form that it should.
void check_names(const Request& request);

[[nodiscard]] std::string include_line(const std::string& header);

/// The ILK_MODULE block that describes what the request selects.
[[nodiscard]] std::string module_source(const Request& request, const Headers& headers);

/// Hidden definitions for symbols that nothing defines: a function throws, and anything else is at address 0.
[[nodiscard]] std::string stand_in_source(const std::vector<UndefinedSymbol>& symbols);

}  // namespace ilk::tool
