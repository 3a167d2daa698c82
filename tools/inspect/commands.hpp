// The commands that look inside a module. Each prints on standard output, or throws.
#pragma once

#include <string>
#include <string_view>

namespace ilk::tool {

struct Query {
  std::string file;
  std::string name;
  bool json = false;
};

void print_types(const Query& query);
/// Whatever `query.name` names: a type, a member, a free function or variable, or a namespace.
void print_entity(const Query& query);
void print_skipped(const Query& query);
/// One line: the file, a colon, and how much it describes, which may be `empty_summary`.
void print_summary(const Query& query);

inline constexpr std::string_view empty_summary = "nothing is described";

}  // namespace ilk::tool
