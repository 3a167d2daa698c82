// Telling well-formed UTF-8 from other bytes.
#pragma once

#include <string_view>
#include <type_traits>

#include <ilk/core/bytes.hpp>

namespace ilk {

/// The length of the character that `text`, which is not empty, begins with. 0 if that is not well-formed.
constexpr std::size_t utf8_character_length(std::string_view text) noexcept {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = lead < 0x80 ? 1 : lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead > 0xf4 || length > text.size()) return 0;
  // The second byte rules out overlong forms, surrogates and what lies beyond U+10FFFF.
  unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (std::size_t next = 1; next < length; ++next, least = 0x80, most = 0xbf) {
    const auto byte = static_cast<unsigned char>(text[next]);
    if (byte < least || byte > most) return 0;
  }
  return length;
}

/// The offset of the first byte that does not begin a well-formed character, or npos if there is none.
constexpr std::size_t find_invalid_utf8(std::string_view text) noexcept {
  for (std::string_view rest = text; !rest.empty();) {
    if (!std::is_constant_evaluated() && rest.size() >= 8 &&
        !(detail::load<std::uint64_t>(rest.data()) & 0x8080808080808080)) {
      rest.remove_prefix(8);  // All ASCII.
      continue;
    }
    const std::size_t length = utf8_character_length(rest);
    if (length == 0) return text.size() - rest.size();
    rest.remove_prefix(length);
  }
  return std::string_view::npos;
}

constexpr bool is_utf8(std::string_view text) noexcept {
  // Most text is ASCII. The last word overlaps the one before, so no bytes are left to take one by one.
  if (!std::is_constant_evaluated() && text.size() >= 8) {
    auto seen = detail::load<std::uint64_t>(text.data() + text.size() - 8);
    for (std::size_t at = 0; at + 8 < text.size(); at += 8) seen |= detail::load<std::uint64_t>(text.data() + at);
    if (!(seen & 0x8080808080808080)) return true;
  }
  return find_invalid_utf8(text) == std::string_view::npos;
}

}  // namespace ilk
