// Reading GCC's error messages.
#pragma once

#include "../text.hpp"

namespace ilk::tool {

/// One error.
struct Diagnostic {
  std::string file;
  std::string line;  ///< All of it, as the compiler printed it.
  std::string message;
  /// The templates that were being instantiated, innermost first, such as "void f(T) [with T = int]".
  Strings instances;
  /// The file of the line that asked for the outermost of those. With none, it is `file`.
  std::string origin;
  /// The ordinary function that was being compiled, and those that it was being inlined into.
  Strings functions;
};

[[nodiscard]] std::vector<Diagnostic> parse_diagnostics(std::string_view output);

/// The first few errors, without their traces.
[[nodiscard]] std::string first_errors(std::string_view output);

/// What an instance has for a template parameter, or nothing if it has no such parameter.
[[nodiscard]] std::string template_argument(std::string_view instance, std::string_view parameter);

}  // namespace ilk::tool
