// Names of members and types, in the forms that look-up compares quickly.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include <ilk/core/bytes.hpp>

namespace ilk {

/// Text with its hash worked out. It borrows the text. A name of up to 16 bytes is hashed and compared as two words.
class Name {
 public:
  ILK_INLINE explicit Name(std::string_view text) noexcept : text_(text) {
    using detail::load;
    const char* bytes = text.data();
    const std::size_t size = text.size();
    std::uint64_t middle = size;
    if (size >= 8) {
      head_ = load<std::uint64_t>(bytes);
      tail_ = load<std::uint64_t>(bytes + size - 8);
      for (std::size_t at = 8; at + 8 < size; at += 8) middle = mix(load<std::uint64_t>(bytes + at), middle);
    } else if (size >= 4) {
      head_ = load<std::uint32_t>(bytes);
      tail_ = load<std::uint32_t>(bytes + size - 4);
    } else if (size > 0) {
      head_ = load<std::uint8_t>(bytes) | load<std::uint8_t>(bytes + size / 2) << 8;
      tail_ = load<std::uint8_t>(bytes + size - 1);
    }
    hash_ = mix(head_, tail_ + middle);
  }

  [[nodiscard]] std::string_view text() const noexcept { return text_; }
  [[nodiscard]] std::uint64_t hash() const noexcept { return hash_; }

  ILK_INLINE bool operator==(const Name& other) const noexcept {
    using detail::load;
    if (head_ != other.head_ || tail_ != other.tail_ || text_.size() != other.text_.size()) [[unlikely]]
      return false;
    for (std::size_t at = 8; at + 8 < text_.size(); at += 8) {
      if (load<std::uint64_t>(text_.data() + at) != load<std::uint64_t>(other.text_.data() + at)) return false;
    }
    return true;
  }

 private:
  ILK_INLINE static std::uint64_t mix(std::uint64_t a, std::uint64_t b) noexcept {
    const auto product = static_cast<__uint128_t>(a ^ 0x9e3779b97f4a7c15) * (b ^ 0xd6e8feb86659fd93);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  }

  std::uint64_t hash_;
  std::uint64_t head_ = 0;
  std::uint64_t tail_ = 0;
  std::string_view text_;
};

/// An interned name, which is found with one comparison. Symbols are never freed, so make them from names in the
/// program, not from data; look-up by string interns nothing.
class Symbol {
 public:
  ILK_API explicit Symbol(std::string_view text);

  /// For the library: stands for a name that is not interned, and so equals no other. It must not outlive `name`.
  static Symbol uninterned(const Name& name) noexcept { return Symbol(&name); }

  [[nodiscard]] std::string_view text() const noexcept { return name_->text(); }
  [[nodiscard]] const Name& name() const noexcept { return *name_; }
  bool operator==(const Symbol&) const = default;

 private:
  explicit Symbol(const Name* name) noexcept : name_(name) {}

  const Name* name_;
};

}  // namespace ilk
