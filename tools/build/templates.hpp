// The generated source for what reflection cannot find without its name: templates, and using-declarations.
#pragma once

#include <optional>
#include <set>

#include "headers.hpp"

namespace ilk::tool {

/// A --type that is written as a call, such as "YAML::Node::as<int>()" or "glm::dot(glm::vec3, glm::vec3)".
struct NamedCall {
  std::string scope;  ///< Empty for the global namespace.
  std::string name;
  std::string parameters;
};

/// Empty if `text` ends in no parameter list. Its parts are still unchecked text.
[[nodiscard]] std::optional<NamedCall> parse_call(std::string_view text);

/// Names that the text of the described headers has, and that reflection cannot give.
struct Spellings {
  explicit Spellings(const Headers& headers);

  std::set<std::string> used;  ///< In using-declarations.
  std::set<std::string> inline_namespaces;
};

/// The statement that describes one --type.
[[nodiscard]] std::string describe_named(const std::string& named, const Spellings& spellings);

/// Statements for the operators that have one --type on their left, and another of `all` on their right.
[[nodiscard]] std::string describe_operators(const std::string& left, const Strings& all, const Spellings& spellings);

/// The members of a Selection that spell the names in the using-declarations of the described headers.
[[nodiscard]] std::string using_declarations(const Spellings& spellings);

/// Statements that come before all others in a module.
[[nodiscard]] std::string describe_inline_namespaces(const Spellings& spellings);

}  // namespace ilk::tool
