// Making, slicing and reaching into values of any type. What these give keeps a counted source alive.
#pragma once

#include <ilk/core/access.hpp>

namespace ilk {

/// A new, writable value: zero, empty or nil, or as a C++ class's default constructor leaves it.
inline Result<Value> zero(const Type& type) noexcept { return type.create(); }

/// Whether a pointer, a func, an interface, an optional or a composed slice, map or channel refers to nothing.
/// A C++ container is never nil. Fails for other kinds.
ILK_API Result<bool> is_nil(const Handle& value) noexcept;

/// A `pointer_to` the value, which must be writable. A View's value must outlive the pointer.
ILK_API Result<Value> address_of(const Handle& value) noexcept;

/// The field that `field_at` names in the value's type, where it lies. Embedded pointers on the way are followed.
ILK_API Result<Value> field_of(const Handle& value, std::size_t position) noexcept;
ILK_API Result<Value> field_of(const Handle& value, std::span<const std::size_t> index) noexcept;

/// As `View::index`. An element of a composed slice stays valid whatever becomes of the slice.
ILK_API Result<Value> element_of(const Handle& sequence, std::size_t position) noexcept;

/// `type` is any slice or map type, composed or compiled.
ILK_API Result<Value> make_slice(const Type& type, std::size_t length, std::size_t capacity) noexcept;
ILK_API Result<Value> make_map(const Type& type) noexcept;

/// The elements from `low` up to `high`, shared with `value`, with room up to `max`.
///
/// A composed slice gives its own type. An array or a contiguous C++ container gives a `slice_of`, which borrows: the
/// container must not grow or shrink meanwhile. A read-only one gives copies, and a string gives a new string.
ILK_API Result<Value> slice(const Handle& value, std::size_t low, std::size_t high) noexcept;
ILK_API Result<Value> slice(const Handle& value, std::size_t low, std::size_t high, std::size_t max) noexcept;

/// Copies as many elements as both have, which may overlap, and gives the number. Each is an array or a slice, and they
/// have one type of element; a string serves as a source of uint8.
ILK_API Result<std::size_t> copy_elements(const Handle& target, const Handle& source) noexcept;

/// A value of the func type `type` that calls `body`, which is any callable, or a C++ function from `Arguments` to
/// `Result<Value>`. It gets arguments of the parameters' types, and what it gives is converted to the results'.
/// Several results come from a tuple or `several(...)`, and reach the caller as the fields "0", "1" and so on.
template <class Body>
Result<Value> make_func(const Type& type, Body body) {
  if (type.kind() != Kind::func) return Error(ErrorKind::wrong_type, std::string(type.name()) + " is not a func");
  if constexpr (std::is_base_of_v<Handle, Body>) {
    return type.create(body);
  } else {
    return type.create(make_function(std::move(body)));
  }
}

/// The results of a body that has more than one.
template <class... Results>
[[nodiscard]] Value several(Results&&... results) {
  return Value::of(std::vector<Value>{Value::of(std::forward<Results>(results))...});
}

/// Calls a variadic function with the elements of the last argument in its place, as `f(first, rest...)` does in Go.
ILK_API Result<Value> invoke_spread(const Handle& callable, std::span<const View> arguments) noexcept;

}  // namespace ilk
