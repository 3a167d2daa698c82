#include "source.hpp"

#include <algorithm>
#include <cctype>

#include "templates.hpp"

namespace ilk::tool {
namespace {

bool is_name_character(unsigned char character) {
  return std::isalnum(character) || character == '_' || character == '$' || character > 127;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !std::isdigit(static_cast<unsigned char>(text[0])) &&
         std::ranges::all_of(text, is_name_character);
}

bool is_qualified_name(std::string_view text) {
  const Strings parts = split(text, ':');
  return std::ranges::all_of(parts, is_identifier) && !parts.empty() && join(parts, "::") == text;
}

/// Whether `text` is a name, perhaps with template arguments that are made of names, numbers and declarators.
bool is_type_name(std::string_view text) {
  constexpr std::string_view openers = "<([";
  constexpr std::string_view closers = ">)]";
  std::string awaited;
  for (const char character : text) {
    if (character == '<' || (!awaited.empty() && contains(openers, {&character, 1}))) {
      awaited += closers[openers.find(character)];
    } else if (awaited.ends_with(character)) {
      awaited.pop_back();
    } else if (!is_name_character(character) && !contains(awaited.empty() ? ": " : ": ,*&-.", {&character, 1})) {
      return false;
    }
  }
  return awaited.empty() && std::ranges::any_of(text, is_name_character);
}

/// Whether `text` is a function's name with its parameters' types. The name may be an operator's.
bool is_call(std::string_view text) {
  const std::optional<NamedCall> call = parse_call(text);
  if (!call || (!call->scope.empty() && !is_type_name(call->scope)) || !is_type_name("f<" + call->parameters + ">"))
    return false;
  const std::string symbol = call->name.starts_with("operator") ? call->name.substr(sizeof "operator" - 1) : "?";
  const bool is_operator = symbol == "()" || symbol == "[]" ||
                           (symbol.size() <= 3 && symbol.find_first_not_of("+-*/%^&|~!=<>") == std::string::npos &&
                            !contains(symbol, "//") && !contains(symbol, "/*"));
  return is_operator || is_type_name(call->name);
}

std::string selection_member(std::string_view name, Strings values) {
  if (values.empty()) return "";
  std::ranges::transform(values, values.begin(), string_literal);
  return "  static constexpr std::string_view " + std::string(name) + "[] = {" + join(values, ", ") + "};\n";
}

/// The output's name up to its first dot, made into an identifier.
std::string module_name(const std::filesystem::path& output) {
  std::string name = output.filename();
  name = name.substr(0, name.find('.'));
  std::ranges::replace_if(name, [](unsigned char character) { return !std::isalnum(character); }, '_');
  return is_identifier(name) ? name : "_" + name;
}

std::string selection(const Request& request, const Headers& headers, const Omissions& omissions, Share share) {
  std::string source = "namespace {\nstruct IlkSelection {\n";
  source += selection_member("headers", headers.files);
  source += selection_member("folders", headers.folders);
  source += selection_member("namespaces", request.namespaces);
  source += selection_member("excluded", request.excluded);
  source += using_declarations(Spellings(headers));
  source += "  static constexpr std::size_t share = " + std::to_string(share.number) +
            ", shares = " + std::to_string(share.count) + ";\n";
  source += "  static constexpr std::array<ilk::detail::cxx26::Omission, " +
            std::to_string(omissions.declarations().size()) + "> omissions{{\n";
  for (const auto& [ticket, name, reason, is_of_shim] : omissions.declarations()) {
    source += "    {" + ticket + "u, " + string_literal(name) + ", " + string_literal(reason) + "},\n";
  }
  return source + "  }};\n};\n}\n";
}

/// The specialisations must precede every use of their types, and be the same in every source.
std::string restrictions(const Omissions& omissions) {
  std::string source;
  for (const Restriction& restriction : omissions.restrictions()) {
    source += line_directive(restriction.place) + restriction.source + "\n";
  }
  return source + line_directive(own_place);
}

/// The block's function for ILK_LOAD is renamed, since a --with file is likely to give its own block the same name.
std::string block(const std::string& name, const std::string& body) {
  return "#define ilk_module_" + name + " ilk_generated_module_" + name + "\nILK_MODULE(" + name +
         ", ilk_builder) {\n" + body + "}\n";
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char character : text) {
    if (character >= ' ' && character <= '~' && character != '"' && character != '\\') {
      literal += static_cast<char>(character);
    } else {
      literal += '\\';
      for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (character >> shift & 7));
    }
  }
  return literal + '"';
}

std::string line_directive(std::string_view place) { return "#line 1 " + string_literal(place) + "\n"; }

void check_names(const Request& request) {
  const auto reject = [](const std::string& option, const std::string& text, const std::string& expected) {
    throw std::runtime_error(option + " " + string_literal(text) + ": expected " + expected);
  };
  for (const std::string& name : request.namespaces) {
    if (!is_qualified_name(name)) reject("--namespace", name, "a name such as game or game::ai");
  }
  for (const std::string& type : request.types) {
    if (is_type_name(type) || is_call(type)) continue;
    reject("--type", type, "the name of a type, such as game::Grid<int, 8>, or a call, such as game::dot(Vec, Vec)");
  }
  for (const std::string& definition : request.definitions) {
    if (!is_identifier(definition.substr(0, definition.find_first_of("=(")))) {
      reject("-D", definition, "NAME or NAME=VALUE");
    }
  }
}

std::string include_line(const std::string& header) {
  // A header's name has no escapes, but it can hold whichever delimiter it does not use.
  if (header.find_first_of(">\n\r") == std::string::npos) return "#include <" + header + ">\n";
  if (header.find_first_of("\"\n\r") == std::string::npos) return "#include \"" + header + "\"\n";
  throw std::runtime_error("C++ cannot include a file called " + string_literal(header));
}

std::string skipped_line(std::string_view name, std::string_view reason) {
  return "  ilk_builder.skipped(" + string_literal(name) + ", " + string_literal(reason) + ");\n";
}

std::string headers_source(const Headers& headers, std::string_view before) {
  // ilk's code comes first, out of reach of the macros in the user's.
  return line_directive(own_place) +
         "#include <array>\n#include <ilk/describe.hpp>\n#include <ilk/describe/cxx26/shims.hpp>\n" +
         std::string(before) + headers.includes;
}

std::string preamble_source(const Request& request, const Headers& headers, const Omissions& omissions, Share share) {
  return headers_source(headers, selection(request, headers, omissions, share)) + restrictions(omissions);
}

std::string module_source(const Request& request, const Headers& headers, const Omissions& omissions, Share share) {
  const Spellings spellings(headers);
  std::string body = share.number == 0 ? describe_inline_namespaces(spellings) : "";
  body += "  ilk_builder.reflect<IlkSelection>();\n";
  Strings kept = request.types;
  std::erase_if(kept, [&](const std::string& type) { return omissions.reason_to_drop(type_option + type); });
  for (const std::string& type : share.of(request.types)) {
    const std::string place = type_option + type;
    if (const std::string* reason = omissions.reason_to_drop(place)) {
      body += skipped_line(type, *reason);
    } else {
      body += line_directive(place) + describe_named(type, spellings);
      const std::string operators = generated_place + "the operators of " + type;
      if (!omissions.reason_to_drop(operators))
        body += line_directive(operators) + describe_operators(type, kept, spellings);
    }
  }
  body += line_directive(own_place);
  for (const Restriction& restriction : share.of(omissions.restrictions())) {
    body += skipped_line(restriction.name, restriction.reason);
  }
  return preamble_source(request, headers, omissions, share) +
         block(share.number == 0 ? module_name(request.output) : "ilk_share_" + std::to_string(share.number), body);
}

}  // namespace ilk::tool
