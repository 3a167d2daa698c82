// The C++ that the tool writes. The user's text is either escaped or checked to be a name, so it never becomes code.
#pragma once

#include "headers.hpp"
#include "omissions.hpp"

namespace ilk::tool {

/// Which of several sources this is, when they describe a library side by side.
struct Share {
  std::size_t number = 0;
  std::size_t count = 1;

  /// This one's stretch of `all`.
  template <class Item>
  [[nodiscard]] std::vector<Item> of(const std::vector<Item>& all) const {
    return {all.begin() + all.size() * number / count, all.begin() + all.size() * (number + 1) / count};
  }
};

/// Throws unless each --namespace, --type and -D has the form that it should.
void check_names(const Request& request);

[[nodiscard]] std::string string_literal(std::string_view text);
[[nodiscard]] std::string include_line(const std::string& header);
/// Makes the compiler's messages about the lines that follow name `place` instead of a temporary file.
[[nodiscard]] std::string line_directive(std::string_view place);
/// The line of an ILK_MODULE block that lists something for `ilk skipped`.
[[nodiscard]] std::string skipped_line(std::string_view name, std::string_view reason);

/// Includes ilk's headers and then the user's, with `before` between them.
[[nodiscard]] std::string headers_source(const Headers& headers, std::string_view before = {});

/// What every generated source begins with: the headers, and the class IlkSelection.
[[nodiscard]] std::string preamble_source(const Request& request, const Headers& headers, const Omissions& omissions,
                                          Share share);

/// The preamble, and the ILK_MODULE block that describes one share of what the request selects.
[[nodiscard]] std::string module_source(const Request& request, const Headers& headers, const Omissions& omissions,
                                        Share share);

}  // namespace ilk::tool
