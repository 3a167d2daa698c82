#include "literals.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ilk::tool {
namespace {

constexpr std::size_t longest_text_literal = 60;

/// `text` as it is written between double quotes. Bytes that are not UTF-8 become U+FFFD.
std::string escaped(std::string_view text, std::string_view line_break) {
  std::string result;
  while (!text.empty()) {
    const std::size_t valid = std::min(find_invalid_utf8(text), text.size());
    for (const char c : text.substr(0, valid)) {
      if (c == '\n') {
        result += line_break;
      } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') {
        result += {'\\', 'x', "01234567"[c >> 4], "0123456789abcdef"[c & 15]};
      } else {
        if (c == '"' || c == '\\') result += '\\';
        result += c;
      }
    }
    if (valid < text.size()) result += "\\ufffd";
    text.remove_prefix(std::min(valid + 1, text.size()));
  }
  return result;
}

std::optional<std::string> float_literal(double number) {
  if (!std::isfinite(number)) return std::nullopt;
  char room[32];
  const std::string digits(room, std::to_chars(room, room + sizeof room, number).ptr);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace

std::string docstring(std::string_view text, std::string_view indent) {
  return R"(""")" + escaped(text, "\n" + std::string(indent)) + R"(""")";
}

std::optional<std::string> literal(View value) {
  const Kind kind = value.kind();
  if (kind == Kind::boolean) return value.as<bool>().value() ? "True" : "False";
  if (value.type().time_unit()) return std::nullopt;
  if (is_signed_integer(kind)) return std::to_string(value.as<std::int64_t>().value());
  if (is_integer(kind)) return std::to_string(value.as<std::uint64_t>().value());
  if (is_floating(kind)) return float_literal(value.as<double>().value());
  if (kind != Kind::string || value.is_null()) return std::nullopt;
  const std::string text = value.as<std::string>().value();
  const bool fits = text.size() <= longest_text_literal && is_utf8(text);
  return fits ? std::optional('"' + escaped(text, "\\n") + '"') : std::nullopt;
}

std::string literal(const Type& type, const Enumerator& enumerator) {
  return type.elem()->kind() == Kind::uint64 ? std::to_string(static_cast<std::uint64_t>(enumerator.value))
                                             : std::to_string(enumerator.value);
}

}  // namespace ilk::tool
