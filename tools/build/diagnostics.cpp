#include "diagnostics.hpp"

namespace ilk::tool {
namespace {

constexpr std::size_t errors_shown = 3;
constexpr std::size_t longest_line = 400;
constexpr std::size_t longest_message = 200;

std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while ((text[most] & 0xc0) == 0x80) --most;  // Not inside a character of UTF-8.
  return std::string(text.substr(0, most)) + "...";
}

/// The file in the "FILE:LINE:COLUMN" before `rest`.
std::string file_before(std::string_view line, std::size_t rest) {
  std::string_view location = line.substr(0, rest);
  for (int numbers = 0; numbers < 2; ++numbers) {
    const std::size_t colon = location.find_last_not_of("0123456789");
    if (colon != std::string_view::npos && location[colon] == ':') location = location.substr(0, colon);
  }
  return std::string(location);
}

std::string in_quotes(std::string_view text) {
  const std::size_t open = text.find('\'');
  return open == text.rfind('\'') ? "" : std::string(text.substr(open + 1, text.rfind('\'') - open - 1));
}

}  // namespace

// GCC prints a context before an error only when it differs from that of the error before.
std::vector<Diagnostic> parse_diagnostics(std::string_view output) {
  std::vector<Diagnostic> errors;
  Diagnostic context;
  for (const std::string& line : split(output, '\n')) {
    const std::size_t start = line.starts_with("In ") || line.starts_with("At ") ? 0 : line.find(": ");
    if (line.starts_with("    inlined from '")) context.functions.push_back(in_quotes(line));
    if (start == std::string::npos || line.starts_with("In file included from ")) continue;
    const std::string_view rest = std::string_view(line).substr(start == 0 ? 0 : start + 2);

    if (rest.starts_with("In ") || rest.starts_with("At ")) {
      context = {};
      const bool is_instance = rest.starts_with("In instantiation of") || rest.starts_with("In substitution of");
      if (contains(rest, "'")) (is_instance ? context.instances : context.functions).push_back(in_quotes(rest));
    } else if (rest.starts_with("  required from here")) {
      context.origin = file_before(line, start);
    } else if (rest.starts_with("  required ") || rest.starts_with("  recursively required ")) {
      context.instances.push_back(in_quotes(rest));
    }
    for (const std::string_view kind : {"error: ", "fatal error: ", "internal compiler error: ", "sorry, "}) {
      if (!rest.starts_with(kind)) continue;
      Diagnostic& error = errors.emplace_back(context);
      error.file = file_before(line, start);
      error.line = shortened(line, longest_line);
      error.message = shortened(rest.substr(kind == "error: " ? kind.size() : 0), longest_message);
      if (error.origin.empty()) error.origin = error.file;
    }
  }
  return errors;
}

std::string first_errors(std::string_view output) {
  Strings lines;
  for (const Diagnostic& error : parse_diagnostics(output)) {
    if (lines.size() < errors_shown) lines.push_back(error.line);
  }
  if (!lines.empty()) return join(lines, "\n");
  lines = split(output, '\n');
  return "the compiler failed" + (lines.empty() ? "" : ": " + lines.back());
}

std::string template_argument(std::string_view instance, std::string_view parameter) {
  const std::string label = " " + std::string(parameter) + " = ";
  // An argument that is the reflection of an instance has a list of its own, which comes earlier.
  const std::size_t found = instance.rfind(label);
  if (found == std::string_view::npos || !instance.ends_with(']')) return "";
  const std::string_view rest = instance.substr(found + label.size());
  return std::string(rest.substr(0, std::min(rest.find(';'), rest.size() - 1)));
}

}  // namespace ilk::tool
