#include "output.hpp"

#include <algorithm>
#include <cmath>

// GCC 16 warns of a branch in fmt that only a null position would take.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#include <fmt/compile.h>
#pragma GCC diagnostic pop

#include "document.hpp"

namespace ilk::json::detail {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

template <class Real>
char* put_finite(char* at, Real number) {
  if (!std::isfinite(number)) [[unlikely]]
    throw Error(ErrorKind::out_of_range, words("JSON has no form for ", std::isnan(number) ? "NaN" : "infinity"));
  char* end = fmt::format_to(at, FMT_COMPILE("{}"), number);
  const bool looks_whole = std::abs(number) < 1e18 && static_cast<Real>(static_cast<std::int64_t>(number)) == number &&
                           std::find(at, end, 'e') == end;
  return looks_whole ? put(end, ".0") : end;
}

char* put_escaped(char* at, std::uint8_t letter) {
  constexpr std::string_view short_forms = "btn?fr";  // From the backspace on. The vertical tab has none.
  *at++ = '\\';
  if (letter >= ' ' || (letter >= '\b' && letter <= '\r' && letter != '\v')) {
    *at++ = letter >= ' ' ? static_cast<char>(letter) : short_forms[letter - '\b'];
    return at;
  }
  at = put(at, "u00");
  *at++ = static_cast<char>('0' + letter / 16);
  *at++ = "0123456789abcdef"[letter % 16];
  return at;
}

/// How many bytes at the start of a block need no escape.
std::size_t count_unescaped(Block bytes) {
  const auto found = reinterpret_cast<Halves>(escapes_in(bytes));
  return static_cast<std::size_t>(found[0] != 0 ? std::countr_zero(found[0]) : 64 + std::countr_zero(found[1])) / 8;
}

}  // namespace

char* Output::grow(char* at, std::size_t more) {
  // Resizing fills with zeros, so it goes by small steps. The string's capacity doubles all the same.
  const auto used = static_cast<std::size_t>(at - text_.data());
  text_.resize(std::max(text_.size(), used + more + slack + std::min<std::size_t>(used + slack, 1 << 14)));
  limit_ = text_.data() + text_.size() - slack;
  return text_.data() + used;
}

char* Output::mend(char* at, std::string_view text, Block escapes, Block bits) {
  if (has_any_bit(bits & 0x80) && !is_utf8(text)) {
    throw Error(ErrorKind::syntax,
                words("the text is not UTF-8, at its byte ", std::to_string(find_invalid_utf8(text))));
  }
  if (!has_any_bit(escapes)) return at + text.size();
  const char* from = text.data();
  for (const char* end = from + text.size(); from != end;) {
    at = room(at);
    if (end - from >= static_cast<std::ptrdiff_t>(sizeof(Block))) {
      const auto bytes = load<Block>(from);
      const std::size_t count = count_unescaped(bytes);
      store(at, bytes);
      if (count == sizeof(Block)) {
        at += sizeof(Block), from += sizeof(Block);
        continue;
      }
      at += count, from += count;
    }
    const auto letter = static_cast<std::uint8_t>(*from++);
    if (letter < ' ' || letter == '"' || letter == '\\') {
      at = put_escaped(at, letter);
    } else {
      *at++ = static_cast<char>(letter);
    }
  }
  return at;
}

char* Output::base64(char* at, std::span<const std::uint8_t> bytes) {
  at = put(room(at, bytes.size() / 3 * 4), "\"");
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    std::uint32_t bits = 0;
    for (std::size_t next = 0; next < 3; ++next) bits = bits << 8 | (next < count ? bytes[first + next] : 0);
    for (std::size_t next = 0; next < 4; ++next)
      *at++ = next <= count ? base64_digits[bits >> (18 - 6 * next) & 63] : '=';
  }
  return put(at, "\"");
}

std::optional<std::string> from_base64(std::string_view text) {
  static constexpr auto values = [] {
    std::array<std::int8_t, 256> table{};
    table.fill(-1);
    for (std::size_t value = 0; value < base64_digits.size(); ++value)
      table[static_cast<std::uint8_t>(base64_digits[value])] = static_cast<std::int8_t>(value);
    return table;
  }();
  if (text.size() % 4 == 0) text.remove_suffix(text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0);
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int count = 0;
  for (const char digit : text) {
    const std::int8_t value = values[static_cast<std::uint8_t>(digit)];
    if (value < 0) return std::nullopt;
    bits = bits << 6 | static_cast<std::uint8_t>(value);
    if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  if (count == 6 || (bits & ((1U << count) - 1)) != 0) return std::nullopt;
  return bytes;
}

char* put_real(char* at, double number) { return put_finite(at, number); }
char* put_real(char* at, float number) { return put_finite(at, number); }

std::string string_literal(std::string_view text) {
  std::string result;
  Output output(result);
  output.finish(output.string(output.start(), text));
  return result;
}

std::string indented(std::string_view compact, unsigned indent) {
  std::string text;
  text.reserve(compact.size() * 2);
  std::size_t depth = 0;
  const auto break_line = [&] { text.append(1, '\n').append(depth * indent, ' '); };
  const auto opens = [](char letter) { return letter == '{' || letter == '['; };
  const auto closes = [](char letter) { return letter == '}' || letter == ']'; };
  for (std::size_t at = 0; at < compact.size(); ++at) {
    const char letter = compact[at];
    if (letter == '"') {
      const std::size_t first = at++;
      while (compact[at] != '"') at += compact[at] == '\\' ? 2 : 1;
      text += compact.substr(first, at + 1 - first);
      continue;
    }
    if (closes(letter) && !opens(compact[at - 1])) --depth, break_line();
    text += letter;
    if (opens(letter) && !closes(compact[at + 1])) ++depth, break_line();
    if (letter == ',') break_line();
    if (letter == ':') text += ' ';
  }
  return text;
}

}  // namespace ilk::json::detail
