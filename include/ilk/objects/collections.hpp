// Counted bytes, numbers and arrays. Whatever returns no Result throws only for want of memory.
#pragma once

#include <span>
#include <vector>

#include <ilk/objects/object.hpp>

namespace ilk {
namespace detail {
/// A counted copy of a scalar.
ILK_API Raw box(Raw scalar, bool frozen) noexcept;
ILK_API Raw array_append(Raw array, Raw value) noexcept;
}  // namespace detail

/// A number or a bool in an Object of its own. Its type is the number's, so `as` reads it and `assign` changes it.
class Number : public Value {
 public:
  template <detail::Plain T>
  [[nodiscard]] static Number make(T number) {
    return Number(argument(number), true);
  }
  template <detail::Plain T>
  [[nodiscard]] static Number make_mutable(T number) {
    return Number(argument(number), false);
  }

  [[nodiscard]] bool is_frozen() const noexcept { return detail::is_frozen(raw_); }

 private:
  Number(View number, bool frozen) : Value(Result<Value>(detail::box(number.raw(), frozen)).value()) {}
};

/// Bytes: a slice of uint8.
class Data : public detail::TypedValue<Data, std::vector<std::uint8_t>> {
 public:
  /// Empty and mutable.
  Data() : TypedValue(make_empty()) {}
  /// A mutable copy of `bytes`.
  ILK_API explicit Data(std::span<const std::uint8_t> bytes);

  [[nodiscard]] ILK_API static const Type& class_type();

  /// Lasts until the Data changes its length or ends.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const noexcept { return {state().data(), size()}; }
  [[nodiscard]] std::size_t size() const noexcept { return state().size(); }

  ILK_API Result<void> append_bytes(std::span<const std::uint8_t> bytes) const noexcept;

 private:
  friend TypedValue;

  explicit Data(Raw adopted) noexcept : TypedValue(adopted) {}
};

/// Values of any types: a slice of `any`. A counted value is shared, and any other is copied in.
class Array : public detail::TypedValue<Array, std::vector<Value>> {
 public:
  class Iterator {
   public:
    using value_type = View;
    using difference_type = std::ptrdiff_t;

    View operator*() const noexcept { return (*array_)[position_]; }
    Iterator& operator++() noexcept { return ++position_, *this; }
    void operator++(int) noexcept { ++position_; }
    bool operator==(End) const noexcept { return position_ >= array_->size(); }

   private:
    friend Array;

    explicit Iterator(const Array& array) noexcept : array_(&array) {}

    const Array* array_;
    std::size_t position_ = 0;
  };

  /// Empty and mutable.
  Array() : TypedValue(make_empty()) {}

  /// A mutable Array of these elements. Throws if one cannot be copied.
  template <class... Elements>
  [[nodiscard]] static Array of(Elements&&... elements) {
    Array array;
    (array.append(std::forward<Elements>(elements)).value(), ...);
    return array;
  }

  [[nodiscard]] ILK_API static const Type& class_type();

  [[nodiscard]] std::size_t size() const noexcept { return state().size(); }
  /// What the element holds, which lasts while it is in the Array. Requires `position < size()`; `index` checks.
  [[nodiscard]] View operator[](std::size_t position) const noexcept {
    return detail::element_of(raw_, state()[position]);
  }
  [[nodiscard]] Iterator begin() const noexcept { return Iterator(*this); }
  [[nodiscard]] End end() const noexcept { return {}; }

  template <class T>
  Result<void> append(T&& value) const {
    return Result<void>::adopt(detail::array_append(raw_, argument(std::forward<T>(value)).raw()));
  }
  /// Moves the elements from `position` onwards up by one.
  template <class T>
  Result<void> insert_at(std::size_t position, T&& value) const {
    return insert_view(position, argument(std::forward<T>(value)));
  }
  /// Takes an element out, and gives it.
  ILK_API Result<Value> remove_at(std::size_t position) const noexcept;

 private:
  friend TypedValue;

  explicit Array(Raw adopted) noexcept : TypedValue(adopted) {}

  ILK_API Result<void> insert_view(std::size_t position, View value) const noexcept;
};

}  // namespace ilk
