#include "source.hpp"

#include <algorithm>
#include <cctype>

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

/// Makes the compiler's messages about the lines that follow name `place` instead of a temporary file.
std::string line_directive(std::string_view place) { return "#line 1 " + string_literal(place) + "\n"; }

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

std::string stand_in(const UndefinedSymbol& symbol, const std::string& identifier) {
  if (!symbol.is_function) {
    const std::string name = string_literal(symbol.mangled);
    return "asm(" + string_literal(".globl " + name + "\n.hidden " + name + "\n.set " + name + ", 0") + ");\n";
  }
  // A destructor that threw would end the process.
  const std::string body = contains(symbol.name, "::~") ? "" : "fail(" + string_literal(symbol.name) + ");";
  return "[[gnu::visibility(\"hidden\")]] void " + identifier + "() asm(" + string_literal(symbol.mangled) + ");\n" +
         "void " + identifier + "() { " + body + " }\n";
}

}  // namespace

void check_names(const Request& request) {
  const auto reject = [](const std::string& option, const std::string& text, const std::string& expected) {
    throw std::runtime_error(option + " " + string_literal(text) + ": expected " + expected);
  };
  for (const std::string& name : request.namespaces) {
    if (!is_qualified_name(name)) reject("--namespace", name, "a name such as game or game::ai");
  }
  for (const std::string& type : request.types) {
    if (!is_type_name(type)) reject("--type", type, "the name of a type, such as game::Grid<int, 8>");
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

std::string module_source(const Request& request, const Headers& headers) {
  // ilk's header comes first, out of reach of the macros in the user's.
  std::string source = line_directive("<ilk build>") + "#include <ilk/describe.hpp>\n" + headers.includes;
  source += "namespace {\nstruct IlkSelection {\n";
  source += selection_member("headers", headers.files);
  source += selection_member("folders", headers.folders);
  source += selection_member("namespaces", request.namespaces);
  source += selection_member("excluded", request.excluded);
  source += "};\n}\n";
  // The block's function for ILK_LOAD is renamed, since a --with file is likely to give its own block the same name.
  const std::string name = module_name(request.output);
  source += "#define ilk_module_" + name + " ilk_generated_module_" + name + "\n";
  source += "ILK_MODULE(" + name + ", ilk_builder) {\n";
  source += "  ilk_builder.reflect<IlkSelection>();\n";
  for (const std::string& type : request.types) {
    source += line_directive("--type " + type) + "  ilk_builder.reflect<^^" + type + ", IlkSelection>();\n";
  }
  return source + "}\n";
}

std::string stand_in_source(const std::vector<UndefinedSymbol>& symbols) {
  std::string source = R"(#include <stdexcept>
[[noreturn]] static void fail(const char* function) {
  throw std::runtime_error(function + std::string(" is declared, but no library of its module defines it"));
}
)";
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    source += stand_in(symbols[index], "ilk_stand_in_" + std::to_string(index));
  }
  return source;
}

}  // namespace ilk::tool
