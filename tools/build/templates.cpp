#include "templates.hpp"

#include <algorithm>
#include <cctype>
#include <regex>
#include <set>

#include "source.hpp"

namespace ilk::tool {
namespace {

/// Where the last `wanted` outside all brackets begins.
std::size_t last_outside_brackets(std::string_view text, std::string_view wanted) {
  int depth = 0;
  for (std::size_t position = text.size(); position-- > 0;) {
    depth += contains(">)", text.substr(position, 1)) - contains("<(", text.substr(position, 1));
    if (depth == 0 && text.substr(position).starts_with(wanted)) return position;
  }
  return std::string_view::npos;
}

/// "glm" and "dot" for "glm::dot". An operator's symbol may look like a bracket.
std::pair<std::string, std::string> split_scope(std::string_view name) {
  const std::size_t word = name.rfind("::operator");
  const std::size_t colons = word != std::string_view::npos ? word : last_outside_brackets(name, "::");
  if (colons == std::string_view::npos) return {"", std::string(name)};
  return {std::string(name.substr(0, colons)), std::string(name.substr(colons + 2))};
}

/// Adds the names in `text` that follow `using` and a scope. One that is no member's, or is in a comment, does no harm.
void add_used_names(std::string_view text, std::set<std::string>& names) {
  constexpr std::size_t longest = 400;
  static const std::regex used(R"(::\s*(operator\s*(\(\)|\[\]|[-+*/%^&|~!=<>]+)|[A-Za-z_]\w*)\s*[,;])");
  static const std::regex other_use(R"(using\s+(namespace\b|typename\b|enum\b|\w+\s*=|(std)?::\w+\s*;))");
  static const std::regex one_operator(R"(operator(\(\)|\[\]|<=>|->\*?|\+\+|--|&&|\|\||(<<|>>|[-+*/%^&|!=<>])=?|~))");
  for (std::size_t start = 0; (start = text.find("using", start)) != std::string_view::npos; ++start) {
    const std::size_t end = text.substr(start, longest).find(';');
    if (end == std::string_view::npos) continue;
    const std::string statement(text.substr(start, end + 1));
    const bool is_prose = statement.find_first_of(".{}\"`") != std::string::npos;
    if (is_prose || !std::isspace(static_cast<unsigned char>(statement[5])) ||
        std::regex_search(statement, other_use, std::regex_constants::match_continuous)) {
      continue;
    }
    for (std::sregex_iterator match(statement.begin(), statement.end(), used), last; match != last; ++match) {
      std::string name = (*match)[1];
      std::erase_if(name, [](unsigned char character) { return std::isspace(character); });
      if (name != "operator" && (!(*match)[2].matched || std::regex_match(name, one_operator))) names.insert(name);
    }
  }
}

void add_inline_namespaces(std::string_view text, std::set<std::string>& names) {
  static const std::regex opening(R"(inline namespace\s+(\w+)\s*\{)");
  for (std::size_t start = 0; (start = text.find("inline namespace", start)) != std::string_view::npos; ++start) {
    const std::string line(text.substr(start, 100));
    if (std::smatch match; std::regex_search(line, match, opening, std::regex_constants::match_continuous))
      names.insert(match[1]);
  }
}

/// C++ refuses to reflect on a name that a using-declaration brought in.
std::string reflection_of(const std::string& name, const Spellings& spellings) {
  if (spellings.used.contains(split_scope(name).second)) return "dealias(^^::std::type_identity_t<" + name + ">)";
  return "^^" + (name.empty() ? "::" : name);
}

}  // namespace

Spellings::Spellings(const Headers& headers) {
  for (const std::filesystem::path& file : headers.described) {
    const std::string text = read_file(file);
    add_used_names(text, used);
    add_inline_namespaces(text, inline_namespaces);
  }
}

std::optional<NamedCall> parse_call(std::string_view text) {
  const std::size_t opener = text.ends_with(')') ? last_outside_brackets(text, "(") : std::string_view::npos;
  if (opener == std::string_view::npos) return {};
  const auto [scope, name] = split_scope(text.substr(0, opener));
  return NamedCall{scope, name, std::string(text.substr(opener + 1, text.size() - opener - 2))};
}

std::string describe_named(const std::string& named, const Spellings& spellings) {
  if (const std::optional<NamedCall> call = parse_call(named)) {
    const std::string owner = split_scope(call->scope).second;
    if (call->name == owner.substr(0, owner.find('<'))) {
      return "  ilk_builder.type<" + call->scope + ">(" + string_literal(call->scope) + ").constructor<" +
             call->parameters + ">();\n";
    }
    return "  ilk_builder.instance<" + reflection_of(call->scope, spellings) + ", void(" + call->parameters +
           ")>(ILK_TEMPLATE(" + call->name + "));\n";
  }
  return "  ilk_builder.reflect<" + reflection_of(named, spellings) + ", IlkSelection>();\n";
}

std::string describe_operators(const std::string& left, const Strings& all, const Spellings& spellings) {
  std::string source;
  for (const std::string& right : all) {
    if (right == left || parse_call(left) || parse_call(right)) continue;
    source += "  ilk_builder.operators<" + reflection_of(left, spellings) + ", " + reflection_of(right, spellings) +
              ", IlkSelection>();\n";
  }
  return source;
}

std::string using_declarations(const Spellings& spellings) {
  std::string source;
  for (const std::string& name : spellings.used) source += "  ILK_USING(" + name + ");\n";
  return source;
}

std::string describe_inline_namespaces(const Spellings& spellings) {
  std::string source;
  for (const std::string& name : spellings.inline_namespaces) {
    source += "  ilk_builder.inline_namespace(" + string_literal(name) + ");\n";
  }
  return source;
}

}  // namespace ilk::tool
