// Which files a request means, by its headers and its --from folders.
#pragma once

#include "compiler.hpp"
#include "workspace.hpp"

namespace ilk::tool {

struct Headers {
  std::string includes;  ///< An #include line for each named header.
  Strings files;         ///< The named headers, in each spelling that the compiler has for them.
  Strings folders;       ///< Likewise, the folders of the included headers that --from adds.
  Paths included;        ///< Every file that a description reads, ilk's and the standard library's too.
  Paths described;       ///< Those of them that are described.
  std::size_t size = 0;  ///< The bytes in those.
  /// Whether a named header is a system package's, which the compiler's own prefix may have in another version.
  bool from_system = false;
  /// A --from that would add the headers which the first one includes from its own folder. Empty if it has none.
  std::string suggested_from;
};

/// A header or a --from folder is looked for in the current folder, and then where `#include <...>` looks.
[[nodiscard]] Headers find_headers(const Request& request, const Compiler& compiler, const Workspace& workspace);

}  // namespace ilk::tool
