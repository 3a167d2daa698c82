// Counted UTF-8 text.
#pragma once

#include <cstring>
#include <string_view>

#include <ilk/core/utf8.hpp>
#include <ilk/objects/object.hpp>

namespace ilk {

/// Gives a caller's buffer back. `deallocate` may be null, for a buffer that lasts for ever.
struct Deallocator {
  void* context = nullptr;
  void (*deallocate)(void* context, const char* bytes, std::size_t size) = nullptr;
};

namespace detail {

struct StringBuffer;

ILK_API extern const Type string_type;
/// Never 0.
ILK_API std::uint64_t hash_text(std::string_view text) noexcept;
ILK_API Raw make_frozen_string(std::string_view text) noexcept;

/// The payload of every sort of String.
struct StringState {
  const char* data;
  std::size_t size;
  mutable Atomic<std::uint64_t> known_hash;  // 0 until it is asked for.
  StringBuffer* buffer;                      // Null if the text is a constant, or follows the payload.

  [[nodiscard]] ILK_INLINE std::string_view text() const noexcept { return {data, size}; }

  [[nodiscard]] ILK_INLINE std::uint64_t hash() const noexcept {
    std::uint64_t hash = known_hash.load(MemoryOrder::relaxed);
    if (hash == 0) [[unlikely]]
      known_hash.store(hash = hash_text(text()), MemoryOrder::relaxed);
    return hash;
  }

  /// Text of 4 to 16 bytes is compared as two words, which may overlap.
  [[nodiscard]] ILK_INLINE bool has_text(std::string_view other) const noexcept {
    if (size != other.size()) return false;
    if (size - 8 <= 8) [[likely]]
      return same_ends<std::uint64_t>(other);
    if (size - 4 < 4) [[likely]]
      return same_ends<std::uint32_t>(other);
    return text() == other;
  }

 private:
  template <class Word>
  ILK_INLINE bool same_ends(std::string_view text) const noexcept {
    const char* other = text.data();
    Word words[4];
    std::memcpy(&words[0], data, sizeof(Word));
    std::memcpy(&words[1], other, sizeof(Word));
    std::memcpy(&words[2], data + size - sizeof(Word), sizeof(Word));
    std::memcpy(&words[3], other + size - sizeof(Word), sizeof(Word));
    return ((words[0] ^ words[1]) | (words[2] ^ words[3])) == 0;
  }
};

/// Not defined: a constant that calls it does not compile.
void a_string_constant_must_be_valid_utf8();

}  // namespace detail

/// A frozen String that the compiler lays out, so it never allocates and is never counted. It must be static.
///
///     static constinit const ilk::StringConstant greeting("hello");
class StringConstant : public Object {
 public:
  template <std::size_t size>
  consteval explicit StringConstant(const char (&literal)[size])
      : Object(&detail::string_type, immortal | read_only), state_{literal, size - 1, 0, nullptr} {
    if (find_invalid_utf8({literal, size}) != std::string_view::npos) detail::a_string_constant_must_be_valid_utf8();
  }

 private:
  friend class String;

  detail::StringState state_;
};

/// Valid UTF-8 with a cached hash, of the string kind. Text that is not valid is a `syntax` error.
class String : public detail::TypedValue<String, detail::StringState> {
 public:
  /// Empty and frozen.
  ILK_API String() noexcept;
  ILK_INLINE String(const StringConstant& constant) noexcept
      : TypedValue(Raw::of(class_type(), Raw::counted | Raw::read_only, reinterpret_cast<IlkWord>(&constant.state_))) {}
  String(const StringConstant&&) = delete;

  /// A frozen copy of `text`, in one block with its Object.
  ILK_INLINE static Result<String> make(std::string_view text) noexcept {
    return result(detail::make_frozen_string(text));
  }
  ILK_API static Result<String> make_mutable(std::string_view text = {}) noexcept;
  /// A frozen String over the caller's bytes, which must not change until `deallocator` is given them. After a failure
  /// they are still the caller's.
  ILK_API static Result<String> make_no_copy(std::string_view text, Deallocator deallocator = {}) noexcept;

  [[nodiscard]] static const Type& class_type() noexcept { return detail::string_type; }

  /// Lasts until the String changes or ends.
  [[nodiscard]] ILK_INLINE std::string_view text() const noexcept { return state().text(); }
  /// The same with a null after it. Null for a String over a caller's bytes, which may have none.
  [[nodiscard]] ILK_API const char* c_str() const noexcept;
  /// In bytes.
  [[nodiscard]] ILK_INLINE std::size_t size() const noexcept { return state().size; }
  /// What `object_hash` gives for this text in any type.
  [[nodiscard]] ILK_INLINE std::uint64_t hash() const noexcept { return state().hash(); }

  ILK_INLINE bool operator==(const String& other) const noexcept { return state().has_text(other.text()); }
  ILK_INLINE bool operator==(std::string_view other) const noexcept { return state().has_text(other); }

  /// These change a mutable String. A range is in bytes, and may not split a character.
  ILK_API Result<void> replace(std::size_t position, std::size_t length, std::string_view text) const noexcept;
  Result<void> append(std::string_view text) const noexcept { return replace(size(), 0, text); }

 private:
  friend TypedValue;

  ILK_INLINE explicit String(Raw adopted) noexcept : TypedValue(adopted) {}
};

}  // namespace ilk

/// The String for a literal, as a constant.
#define ILK_STRING(literal)                                         \
  ([]() noexcept -> ::ilk::String {                                 \
    static constinit const ::ilk::StringConstant constant{literal}; \
    return constant;                                                \
  }())
