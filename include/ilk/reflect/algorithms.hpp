// Comparing, hashing, copying, showing and sorting values of any type.
//
// None of them follows a raw pointer, or a C string or view that lies within a value: those go by address. None reads
// a member of a union as its type. They take a polymorphic object as its real class, and an interface as its content.
#pragma once

#include <initializer_list>

#include <ilk/core/access.hpp>

namespace ilk {
namespace detail {

/// How far the algorithms look: the shallow ones stop at every pointer, and the deep ones follow those that own.
enum class Reach : bool { shallow, deep };

// These give an immediate bool and an immediate uint64.
ILK_API Raw equal_values(Raw a, Raw b, Reach reach) noexcept;
ILK_API Raw hash_value(Raw value, Reach reach) noexcept;

template <class T>
ILK_INLINE Result<T> answer(Raw raw) noexcept {
  if (raw.failed()) [[unlikely]]
    return Error::adopt(raw);
  return static_cast<T>(raw.payload);
}

}  // namespace detail

/// Go's `==`. Numbers go by value, so NaN differs from itself; text by content; pointers, functions and channels by
/// identity; structs, arrays, optionals, variants and standard containers by what they hold. A type's own `equal` slot
/// comes first. Values of different types differ, but for C++'s own sorts of text.
///
/// Fails for a composed slice or map, and for a class that has hidden state and no described `operator==`.
ILK_INLINE Result<bool> equal(const Handle& a, const Handle& b) noexcept {
  return detail::answer<bool>(detail::equal_values(a.raw(), b.raw(), detail::Reach::shallow));
}

/// The same for values that are `equal`. It may differ from one run of the program to the next.
ILK_INLINE Result<std::uint64_t> hash(const Handle& value) noexcept {
  return detail::answer<std::uint64_t>(detail::hash_value(value.raw(), detail::Reach::shallow));
}

/// What `hash` and `deep_hash` give for text.
[[nodiscard]] ILK_INLINE std::uint64_t hash_text(std::string_view text) noexcept { return Name(text).hash(); }

/// As `equal`, but it compares what owning pointers point to, and the elements of every container. It ends on cycles.
ILK_INLINE Result<bool> deep_equal(const Handle& a, const Handle& b) noexcept {
  return detail::answer<bool>(detail::equal_values(a.raw(), b.raw(), detail::Reach::deep));
}

/// The same for values that are `deep_equal`.
ILK_INLINE Result<std::uint64_t> deep_hash(const Handle& value) noexcept {
  return detail::answer<std::uint64_t>(detail::hash_value(value.raw(), detail::Reach::deep));
}

/// A writable copy of the value and of all that it owns, with the same sharing and the same cycles. A class need not be
/// copyable if its description is complete. A failure names the member that cannot be copied.
ILK_API Result<Value> deep_copy(const Handle& value) noexcept;

/// Whether the value is Go's zero value: every number 0, every pointer null, all text and containers empty.
ILK_API Result<bool> is_zero(const Handle& value) noexcept;

/// How `describe` writes, and where it stops. What lies past a limit is shown as "...".
struct DescribeOptions {
  bool for_debugging = false;      ///< Names every type, gives addresses, and quotes text that stands alone.
  std::size_t max_depth = 32;      ///< Of nested structs and containers.
  std::size_t max_elements = 100;  ///< Of each container.
  std::size_t max_length = 65536;  ///< Of the whole text, in bytes, not counting the last "...".
};

/// Text for people to read, such as `game::Player{name: "Ann", scores: [3, 5]}`.
ILK_API Result<std::string> describe(const Handle& value, const DescribeOptions& options = {}) noexcept;

/// Exchanges elements of one array or slice, which it keeps as a Value would.
class Swapper {
 public:
  /// Fails, having changed nothing, if a position is past the sequence's present end.
  ILK_API Result<void> operator()(std::size_t i, std::size_t j) const noexcept;

 private:
  friend Result<Swapper> swapper(const Handle& sequence) noexcept;

  explicit Swapper(View sequence) noexcept : sequence_(sequence) {}

  Value sequence_;
};

/// Fails unless `sequence` is a writable array or slice whose elements can be moved.
ILK_API Result<Swapper> swapper(const Handle& sequence) noexcept;

enum class Direction : bool { ascending, descending };

/// What to sort by: a path from an element to a bool, a number, an enum or text, such as "owner.name". The empty path
/// is the element itself.
struct SortKey {
  std::string_view path;
  Direction direction = Direction::ascending;
};

/// Sorts an array or a slice by the first key, then by the second, and keeps the order of elements that tie. Ascending,
/// null comes first and NaN last. With no keys it sorts by the elements themselves. After a failure nothing has moved.
///
///     ilk::sort(ilk::View(players), {{"team.name"}, {"score", ilk::Direction::descending}}).value();
ILK_API Result<void> sort(const Handle& sequence, std::span<const SortKey> keys = {}) noexcept;

inline Result<void> sort(const Handle& sequence, std::initializer_list<SortKey> keys) noexcept {
  return sort(sequence, std::span(keys.begin(), keys.size()));
}

}  // namespace ilk
