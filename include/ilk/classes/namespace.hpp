// The body of a class: its attributes, in order.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include <ilk/classes/method.hpp>

namespace ilk {

/// A name and its value. A lambda becomes a method, and any other C++ value is copied or moved.
struct Attribute {
  template <class T>
  Attribute(std::string_view its_name, T&& content) : name(its_name) {
    if constexpr (detail::MethodLike<T>) {
      value = method(std::forward<T>(content));
    } else {
      value = Result<Value>(detail::outcome_of(std::forward<T>(content))).value();
    }
  }

  std::string name;
  Value value;
};

/// Attributes with distinct names, in the order in which they were first set.
class Namespace {
 public:
  class Iterator {
   public:
    using value_type = Attribute;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;

    const Attribute& operator*() const noexcept { return **at_; }
    const Attribute* operator->() const noexcept { return &**at_; }
    Iterator& operator++() noexcept { return *this = Iterator(at_ + 1, end_); }
    Iterator operator++(int) noexcept { return std::exchange(*this, Iterator(at_ + 1, end_)); }
    bool operator==(const Iterator&) const = default;

   private:
    friend Namespace;
    using Position = std::vector<std::optional<Attribute>>::const_iterator;

    Iterator(Position at, Position end) noexcept : at_(at), end_(end) {
      while (at_ != end_ && !*at_) ++at_;
    }

    Position at_, end_;
  };

  Namespace() = default;
  ILK_API Namespace(std::initializer_list<Attribute> attributes);

  /// Null if the name is absent. The result is valid until a name is added or erased.
  [[nodiscard]] ILK_API const Value* find(std::string_view name) const noexcept;
  ILK_API void set(Attribute attribute);
  template <class T>
  void set(std::string_view name, T&& value) {
    set(Attribute(name, std::forward<T>(value)));
  }
  /// Gives whether the name was there.
  ILK_API bool erase(std::string_view name) noexcept;

  [[nodiscard]] std::size_t size() const noexcept { return attributes_.size() - (index_.empty() ? 0 : gaps_); }
  [[nodiscard]] Iterator begin() const noexcept { return {attributes_.begin(), attributes_.end()}; }
  [[nodiscard]] Iterator end() const noexcept { return {attributes_.end(), attributes_.end()}; }
  /// Requires `position < size()`. After an erasure it takes logarithmic time.
  [[nodiscard]] ILK_API const Attribute& operator[](std::size_t position) const noexcept;

 private:
  /// The length of `attributes_` if the name is absent.
  [[nodiscard]] std::size_t position_of(std::string_view name) const noexcept;
  /// Where the index has `name`, or would put it.
  [[nodiscard]] std::size_t slot_of(std::string_view name) const noexcept;
  /// Closes the gaps, and gives the index this many slots. It allocates only to get more.
  void rebuild(std::size_t slot_count);

  std::vector<std::optional<Attribute>> attributes_;
  std::vector<std::size_t> index_;  // By hash, a position plus one; then counts of gaps. Empty while names are few.
  std::size_t gaps_ = 0;            // Erased attributes. There are none without an index, as after a move.
};

/// An attribute that lies at a fixed place in each instance. With a type, it is stored unboxed, starts as that type's
/// default value, and converts what it is given. Without one, it holds anything and starts empty.
struct Slot {
  Slot(const char* its_name) : name(its_name) {}
  Slot(std::string its_name) : name(std::move(its_name)) {}
  Slot(std::string its_name, const Type& its_type) : name(std::move(its_name)), type(its_type) {}

  std::string name;
  Ref<const Type> type;
};

/// The attribute `__slots__`. Instances then have no dict, unless a base gives them one or a slot is "__dict__".
///
///     ilk::slots({"label", {"x", ilk::type_of<double>()}})
[[nodiscard]] ILK_API Attribute slots(std::vector<Slot> list);

}  // namespace ilk
