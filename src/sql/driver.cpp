#include "driver.hpp"

#include "failure.hpp"

namespace ilk::sql {

std::string quoted_name(std::string_view name) {
  if (name.empty() || name.find('\0') != name.npos || !is_utf8(name))
    refuse(ErrorKind::syntax, "{} cannot be a name in SQL, which must be UTF-8 with no null byte, and not empty",
           in_quotes(name));
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string folded_name(std::string_view name) {
  std::string folded(name);
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return folded;
}

}  // namespace ilk::sql
