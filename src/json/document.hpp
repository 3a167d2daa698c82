// Parsed JSON. It is simdjson's tape, which is read directly since a token's place on it also leads back to the text.
// simdjson's doc/tape.md gives the format, and document.cpp refuses a version that has another.
#pragma once

#include "per_thread.hpp"
#include "plan.hpp"

namespace ilk::json::detail {

/// With this much spare capacity, text is parsed where it lies.
inline constexpr std::size_t parser_padding = 64;

/// A bracket, a key or a scalar. The value of a number is in the word after it.
struct Token {
  enum Sort : char {
    object = '{',
    object_end = '}',
    array = '[',
    array_end = ']',
    string = '"',
    integer = 'l',
    large_integer = 'u',
    real = 'd',
    yes = 't',
    no = 'f',
    null = 'n',
  };

  static constexpr std::uint64_t payload_mask = ~std::uint64_t{0} >> 8;
  static constexpr std::size_t count_mask = 0xff'ffff;  // Also the count of a container that has more.

  std::uint64_t word;

  [[nodiscard]] ILK_INLINE Sort sort() const noexcept { return static_cast<Sort>(word >> 56); }
  [[nodiscard]] bool is_number() const noexcept {
    return sort() == integer || sort() == large_integer || sort() == real;
  }
  [[nodiscard]] Kinds kind() const noexcept;

  template <class Number>
  [[nodiscard]] ILK_INLINE Number number() const noexcept {
    return load<Number>(this + 1);
  }
};

/// As ilk's own, with the processor's widest instructions.
[[nodiscard]] bool is_utf8(std::string_view text) noexcept;
/// The text of a valid string, given with its quotes.
[[nodiscard]] std::string unquoted(std::string_view literal);

class Document {
 public:
  /// Throws an Error that says where and why the text is not JSON.
  Document(Text text, std::size_t first_line);
  ~Document();

  [[nodiscard]] const Token* root() const noexcept { return tape_ + 1; }

  /// A string's length in four bytes, and then its text. At least 32 bytes may be read there.
  [[nodiscard]] ILK_INLINE const char* stored_string(const Token* string) const noexcept {
    return strings_ + (string->word & Token::payload_mask);
  }
  [[nodiscard]] ILK_INLINE std::string_view text(const Token* string) const noexcept {
    const char* stored = stored_string(string);
    return {stored + sizeof(std::uint32_t), load<std::uint32_t>(stored)};
  }

  /// What follows the whole of a value.
  [[nodiscard]] const Token* after(const Token* value) const noexcept {
    if (value->sort() == Token::object || value->sort() == Token::array)
      return tape_ + static_cast<std::uint32_t>(value->word);
    return value + (value->is_number() ? 2 : 1);
  }

  [[nodiscard]] ILK_INLINE std::size_t count(const Token* array) const noexcept {
    const std::size_t stored = array->word >> 32 & Token::count_mask;
    return ILK_LIKELY(stored != Token::count_mask) ? stored : count_one_by_one(array);
  }

  /// The key's token, which its value follows. Null if it is absent.
  [[nodiscard]] const Token* find_key(const Token* object, std::string_view key) const noexcept;

  /// A number as it was written. The first call goes through the whole text.
  [[nodiscard]] std::string_view spelling(const Token* number);
  /// Whether an integer 0 was written as -0.
  [[nodiscard]] bool is_negative_zero(const Token* zero);
  /// Whether some `real` is an integer that 64 bits do not hold.
  [[nodiscard]] bool has_oversized_integers() const noexcept { return has_oversized_integers_; }

  /// Throws `cause`, with the token's path, line and column.
  [[noreturn]] void fail(const Token* at, const Error& cause) const;

 private:
  struct Parser;

  void parse_again(const char* complaint);
  [[nodiscard]] std::size_t count_one_by_one(const Token* array) const noexcept;
  [[nodiscard]] std::string position(std::size_t offset) const;

  PerThread<Parser> parser_;
  std::string_view text_;
  std::size_t first_line_;
  const Token* tape_ = nullptr;
  const char* strings_ = nullptr;
  bool has_oversized_integers_ = false;
  std::optional<bool> may_have_negative_zero_;
  std::vector<std::uint32_t> offsets_;  // In the text, for each word of the tape.
};

}  // namespace ilk::json::detail
