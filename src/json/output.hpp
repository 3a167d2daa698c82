// Putting JSON's scalars into a growing string.
#pragma once

#include <bit>

#include "plan.hpp"

namespace ilk::json::detail {

/// Marks the bytes that a string may not hold as they are.
ILK_INLINE Block escapes_in(Block bytes) noexcept {
  return reinterpret_cast<Block>(((bytes & 0xe0) == 0) | (bytes == '"') | (bytes == '\\'));
}

/// The position is passed from call to call, so that it stays in a register. Each call gives the next one.
class Output {
 public:
  /// After `room`, this many bytes may be put with no further check: a short label, a number and some punctuation.
  static constexpr std::size_t slack = 128;

  /// Writes over `text`.
  explicit Output(std::string& text) : text_(text) {}

  [[nodiscard]] char* start() { return grow(text_.data(), 0); }
  void finish(const char* at) { text_.resize(offset(at)); }

  [[nodiscard]] std::size_t offset(const char* at) const noexcept {
    return static_cast<std::size_t>(at - text_.data());
  }

  /// The key, with its quotes, whose colon lies just before `end`.
  [[nodiscard]] std::string_view key_before(std::size_t end) const noexcept {
    std::size_t quote = end - 2;
    do quote = text_.rfind('"', quote - 1);
    while (text_[quote - 1] == '\\');
    return std::string_view(text_).substr(quote, end - quote - 1);
  }

  [[nodiscard]] ILK_INLINE char* room(char* at, std::size_t more = 0) {
    return ILK_LIKELY(limit_ - at >= static_cast<std::ptrdiff_t>(more)) ? at : grow(at, more);
  }

  [[nodiscard]] char* raw(char* at, std::string_view text) {
    at = room(at, text.size());
    return at + text.copy(at, text.size());
  }

  /// Throws an Error unless the text is UTF-8. Most text needs no escapes, so it is copied while it is looked at.
  [[nodiscard]] ILK_INLINE char* string(char* at, std::string_view text) {
    const std::size_t size = text.size();
    const char* from = text.data();
    at = room(at, size);
    *at++ = '"';
    Marks found;
    if (size >= sizeof(Block)) {
      for (std::size_t done = 0; done + sizeof(Block) < size; done += sizeof(Block))
        found.add(copy(at + done, from + done));
      found.add(copy(at + size - sizeof(Block), from + size - sizeof(Block)));
    } else if (size >= 8) {
      found.add(copy_ends<std::uint64_t>(at, from, size));
    } else if (size >= 4) {
      found.add(copy_ends<std::uint32_t>(at, from, size));
    } else if (size != 0) {
      found.add(copy_few(at, from, size));
    }
    at = has_any_bit(found.escapes | (found.bits & 0x80)) ? mend(at, text, found.escapes, found.bits) : at + size;
    *at++ = '"';
    return at;
  }

  [[nodiscard]] char* base64(char* at, std::span<const std::uint8_t> bytes);

 private:
  /// What the bytes of a text have among them.
  struct Marks {
    Block escapes{};
    Block bits{};

    ILK_INLINE void add(Block bytes) noexcept { escapes |= escapes_in(bytes), bits |= bytes; }
  };

  ILK_INLINE static Block copy(char* to, const char* from) noexcept {
    std::memcpy(to, from, sizeof(Block));
    return load<Block>(from);
  }

  /// Copies the first and the last Word, which may overlap. Like `copy`, it gives the bytes in some order.
  template <class Word>
  ILK_INLINE static Block copy_ends(char* to, const char* from, std::size_t size) noexcept {
    const std::uint64_t first = load<Word>(from);
    const std::uint64_t last = load<Word>(from + size - sizeof(Word));
    store(to, static_cast<Word>(first));
    store(to + size - sizeof(Word), static_cast<Word>(last));
    const std::uint64_t both = first << 32 | last;
    return reinterpret_cast<Block>(sizeof(Word) == 8 ? Halves{first, last} : Halves{both, both});
  }

  /// For one, two or three bytes.
  ILK_INLINE static Block copy_few(char* to, const char* from, std::size_t size) noexcept {
    const auto one = [&](std::size_t index) -> std::uint64_t {
      return static_cast<std::uint8_t>(to[index] = from[index]);
    };
    const std::uint64_t all = one(0) << 16 | one(size / 2) << 8 | one(size - 1) | 0x2020'2020'2000'0000;
    return reinterpret_cast<Block>(Halves{all, all});
  }

  /// Checks the text that was just copied to `at`, and writes it again if it needs escapes.
  char* mend(char* at, std::string_view text, Block escapes, Block bits);
  char* grow(char* at, std::size_t more);

  std::string& text_;
  char* limit_ = nullptr;  // `slack` bytes before the end.
};

/// The digits of a number below 10^8, as eight bytes from 0 to 9 in the order of writing.
ILK_INLINE std::uint64_t eight_digits(std::uint64_t number) noexcept {
  static_assert(std::endian::native == std::endian::little);
  const std::uint64_t high = number / 10'000;
  const std::uint64_t fours = high | (number - high * 10'000) << 32;
  const std::uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000'007f'0000'007f;
  const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const std::uint64_t tens = (twos * 103 >> 10) & 0x000f'000f'000f'000f;
  return tens | (twos - tens * 10) << 8;
}

/// About twice as quick as std::to_chars, which decides the speed of most documents.
ILK_INLINE char* put_integer(char* at, std::uint64_t number) noexcept {
  constexpr std::uint64_t zeros = 0x3030'3030'3030'3030;
  constexpr std::uint64_t group = 100'000'000;
  const auto put_first = [&](std::uint64_t part) __attribute__((always_inline)) {
    if (part < 10) return static_cast<void>(*at++ = static_cast<char>('0' + part));
    const std::uint64_t digits = eight_digits(part);
    const int unused = std::countr_zero(digits) / 8;
    store(at, (digits | zeros) >> unused * 8);
    at += 8 - unused;
  };
  const auto put_next = [&](std::uint64_t part) __attribute__((always_inline)) {
    store(at, eight_digits(part) | zeros);
    at += 8;
  };
  if (number < group) return put_first(number), at;
  const std::uint64_t high = number / group;
  if (high < group) {
    put_first(high);
  } else {
    put_first(high / group);
    put_next(high % group);
  }
  put_next(number - high * group);
  return at;
}

ILK_INLINE char* put_integer(char* at, std::int64_t number) noexcept {
  const auto bits = static_cast<std::uint64_t>(number);
  *at = '-';
  return put_integer(at + (number < 0), number < 0 ? 0 - bits : bits);
}

/// The fewest digits that read back as the same number, with a point or an exponent. Throws an Error unless it is
/// finite.
char* put_real(char* at, double number);
char* put_real(char* at, float number);

/// For a literal.
template <std::size_t size>
ILK_INLINE char* put(char* at, const char (&text)[size]) noexcept {
  std::memcpy(at, text, size - 1);
  return at + size - 1;
}

std::string string_literal(std::string_view text);

/// Lays out compact JSON on many lines.
std::string indented(std::string_view compact, unsigned indent);

/// Null if the text is not base64. The padding may be left out.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace ilk::json::detail
