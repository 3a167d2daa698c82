// How C++ names become Python names. The extension and `ilk stubs` both follow these rules; they need no Python.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <ilk/module/module.hpp>

namespace ilk::python {

inline bool is_keyword(std::string_view name) {
  static constexpr std::string_view keywords[] = {
      "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
      "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
      "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
      "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
  return std::ranges::find(keywords, name) != std::end(keywords);
}

inline bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80);
}

/// The symbol of an operator such as "operator+=", or the type of a conversion with a space before it; else empty.
inline std::string_view operator_symbol(std::string_view name) {
  constexpr std::string_view prefix = "operator";
  const bool is_operator = name.starts_with(prefix) && name != prefix && !is_word_character(name[prefix.size()]);
  return is_operator ? name.substr(prefix.size()) : std::string_view();
}

/// The identifier for one unqualified name: "from" is `from_`, "operator++" is `operator_increment`, "operator bool" is
/// `operator_bool`, and "Box<const char*>" is `Box_const_char_ptr`.
inline std::string identifier(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> operators[] = {{"+", "plus"},
                                                                                {"-", "minus"},
                                                                                {"*", "star"},
                                                                                {"/", "slash"},
                                                                                {"%", "percent"},
                                                                                {"^", "xor"},
                                                                                {"&", "and"},
                                                                                {"|", "or"},
                                                                                {"~", "invert"},
                                                                                {"!", "not"},
                                                                                {"=", "assign"},
                                                                                {"<", "less"},
                                                                                {">", "greater"},
                                                                                {"+=", "plus_assign"},
                                                                                {"-=", "minus_assign"},
                                                                                {"*=", "star_assign"},
                                                                                {"/=", "slash_assign"},
                                                                                {"%=", "percent_assign"},
                                                                                {"^=", "xor_assign"},
                                                                                {"&=", "and_assign"},
                                                                                {"|=", "or_assign"},
                                                                                {"<<", "shift_left"},
                                                                                {">>", "shift_right"},
                                                                                {"<<=", "shift_left_assign"},
                                                                                {">>=", "shift_right_assign"},
                                                                                {"==", "equal"},
                                                                                {"!=", "not_equal"},
                                                                                {"<=", "less_equal"},
                                                                                {">=", "greater_equal"},
                                                                                {"<=>", "compare"},
                                                                                {"&&", "logical_and"},
                                                                                {"||", "logical_or"},
                                                                                {"++", "increment"},
                                                                                {"--", "decrement"},
                                                                                {",", "comma"},
                                                                                {"->*", "arrow_star"},
                                                                                {"->", "arrow"},
                                                                                {"()", "call"},
                                                                                {"[]", "index"}};
  for (const auto& [symbol, word] : operators) {
    if (symbol == operator_symbol(name)) return "operator_" + std::string(word);
  }
  std::string result;
  bool is_apart = false;
  for (const char c : name) {
    const std::string_view word = c == '*' ? "ptr" : c == '&' ? "ref" : c == '-' ? "minus" : "";
    is_apart |= !is_word_character(c);
    if (!is_word_character(c) && word.empty()) continue;
    if (is_apart && !result.empty()) result += '_';
    result += word.empty() ? std::string_view(&c, 1) : word;
    is_apart = !word.empty();
  }
  if (result.empty() || (result[0] >= '0' && result[0] <= '9')) result.insert(0, 1, '_');
  return is_keyword(result) ? result + '_' : result;
}

/// As `identifier`, and clear of the names that Python's enums keep for themselves.
inline std::string enumerator_identifier(std::string_view name) {
  std::string result = identifier(name);
  if (result.starts_with('_') && result.ends_with('_')) return result.insert(0, 1, 'E');
  return result == "mro" ? result + '_' : result;
}

/// The parts of a qualified name. A "::" within template arguments, or in a conversion operator's type, splits nothing.
inline std::vector<std::string_view> split_scopes(std::string_view name) {
  std::vector<std::string_view> parts;
  int depth = 0;
  for (std::size_t at = 0; at < name.size() && operator_symbol(name).empty(); ++at) {
    depth += (name[at] == '<' || name[at] == '(') - (name[at] == '>' || name[at] == ')');
    if (depth != 0 || !name.substr(at).starts_with("::")) continue;
    parts.push_back(name.substr(0, at));
    name.remove_prefix(at + 2);
    at = static_cast<std::size_t>(-1);
  }
  parts.push_back(name);
  return parts;
}

/// Identifiers for the distinct `names` of one scope. A name that is its own identifier keeps it, and any other gains
/// underscores until it is free.
inline std::vector<std::string> identifiers(const std::vector<std::string_view>& names,
                                            std::string (*rule)(std::string_view) = identifier) {
  std::set<std::string, std::less<>> taken(names.begin(), names.end());
  std::vector<std::string> result;
  for (const std::string_view name : names) {
    std::string& chosen = result.emplace_back(rule(name));
    if (chosen == name) continue;
    while (!taken.insert(chosen).second) chosen += '_';
  }
  return result;
}

struct NamedMember {
  std::string name;
  const Member* member;
};

/// The own and inherited members of a class.
inline std::vector<NamedMember> named_members(const Type& type) {
  const std::span<const Member* const> members = type.members();
  std::vector<std::string_view> names;
  for (const Member* member : members) names.push_back(member->name());
  std::vector<NamedMember> result;
  for (std::string& name : identifiers(names)) result.push_back({std::move(name), members[result.size()]});
  return result;
}

/// One name for each of `type.enumerators()`.
inline std::vector<std::string> enumerator_names(const Type& type) {
  std::vector<std::string_view> names;
  for (const Enumerator& enumerator : type.enumerators()) names.push_back(enumerator.name);
  return identifiers(names, enumerator_identifier);
}

/// What one name in a module stands for: a member, a type with the types that are nested in it, or else a namespace.
struct Scope {
  std::string name;
  const Type* type = nullptr;
  const Member* member = nullptr;  ///< A free function, a variable or a constant.
  bool is_alias = false;           ///< The type has another name of its own.
  std::vector<Scope> children = {};
};

namespace detail {

/// A Scope under its C++ names. In C++ a type and a function may share one.
struct Declared {
  const Type* type = nullptr;
  const Member* member = nullptr;
  bool is_alias = false;
  std::map<std::string_view, Declared> children;

  Declared& at(std::string_view qualified) {
    Declared* place = this;
    for (const std::string_view part : split_scopes(qualified)) place = &place->children[part];
    return *place;
  }

  [[nodiscard]] std::vector<Scope> named_children() const {
    std::vector<std::string_view> names;
    for (const auto& [name, child] : children) names.push_back(name);
    const std::vector<std::string> chosen = identifiers(names);
    std::vector<Scope> scopes;
    auto next = chosen.begin();
    for (const auto& [declared_name, child] : children) {
      std::string name = *next++;
      if (!child.member || child.type) {
        scopes.push_back({name, child.type, nullptr, child.is_alias, child.named_children()});
        while (child.member && std::ranges::find(chosen, name) != chosen.end()) name += '_';
      }
      if (child.member) scopes.push_back({name, nullptr, child.member});
    }
    return scopes;
  }
};

}  // namespace detail

/// The global namespace of a module. A function that has the name of a type gains an underscore.
inline Scope global_scope(const Module& module) {
  detail::Declared global;
  for (const Type* type : module.types()) global.at(type->name()).type = type;
  for (const Alias& alias : module.aliases()) {
    detail::Declared& place = global.at(alias.name);
    if (!place.type) place.type = alias.type, place.is_alias = true;
  }
  for (const Member* member : module.scope().members()) global.at(member->name()).member = member;
  return {.name = identifier(module.name()), .children = global.named_children()};
}

}  // namespace ilk::python
