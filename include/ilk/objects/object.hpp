// What every object can do, whatever its type. Retaining, releasing and the type are members of Object itself.
#pragma once

#include <cstdint>
#include <string>

#include <ilk/core/access.hpp>

namespace ilk {

class Array;
class Data;
class Dict;
class String;

/// The Object for any value. A counted value gives its own, unless the handle alone is read-only: that gives a
/// read-only Object which keeps the first alive. A scalar that the handle holds is boxed, read-only. A borrow is held,
/// and must outlive the result. Void gives one immortal Object. Fails only for want of memory.
ILK_API Result<Ref<const Object>> object_of(const Handle& value) noexcept;

/// The value in any Object, read-only if the Object is. The view must not outlive the caller's reference.
[[nodiscard]] ILK_API View view_of(const Object& object) noexcept;
[[nodiscard]] inline Value value_of(const Object& object) noexcept { return Value(view_of(object)); }

/// How deep `object_equal` and `object_hash` go into collections. Beyond it, as in a cycle, they fail.
inline constexpr std::size_t max_object_depth = 256;

/// An object equals itself. Beyond that a type's own `equal` decides; numbers and text compare by value, across their
/// types; other scalars by value within their type; and Data, Array and Dict by their contents. A NaN equals a NaN.
ILK_API Result<bool> object_equal(const Handle& a, const Handle& b) noexcept;

/// Equal objects hash alike. Hashes are keyed, and differ from one process to the next. Fails for a type that has an
/// `equal` of its own and no `hash`.
ILK_API Result<std::uint64_t> object_hash(const Handle& value) noexcept;

/// The object itself if nothing can change it, as with a frozen one or a function. Otherwise a writable, shallow copy.
ILK_API Result<Value> object_copy(const Handle& value) noexcept;

/// Text for a user, from the type's own `describe` or else from the value's structure. Text is given as it is.
ILK_API Result<std::string> description(const Handle& value) noexcept;
/// Text for a programmer, in which text is quoted.
ILK_API Result<std::string> debug_description(const Handle& value) noexcept;
/// Writes the debug description, or why there is none, as a line of standard error.
ILK_API void show(const Handle& value) noexcept;

namespace detail {

/// The value as `type`: itself if it has that type, what it holds if it is an interface, or else a converted copy.
ILK_API Raw as_object(Raw value, const Type& type) noexcept;
/// A frozen copy, or the value itself if it is frozen already or is movable.
ILK_API Raw freeze(Raw value) noexcept;

ILK_INLINE bool is_frozen(Raw value) noexcept {
  return (value.tag & (Raw::counted | Raw::indirect)) == Raw::counted && value.object()->is_read_only();
}

/// What an element of `container` holds, read-only if the container is.
ILK_INLINE View element_of(Raw container, const Value& element) noexcept {
  const Raw held = element.raw();
  if (!(container.tag & Raw::read_only) || (held.tag & Raw::immediate)) return View(held);
  return View(held).read_only();
}

/// A Value that is known to have the type `Self::class_type()`, whose payload is a `State`. Copies refer to the same
/// object. One that has been moved from may only be assigned to or destroyed.
template <class Self, class State>
class TypedValue : public Value {
 public:
  /// The same object if it has this type, or if it is an interface that holds one. Any other value is converted into a
  /// new, mutable object.
  static Result<Self> from(const Handle& value) noexcept { return result(as_object(value.raw(), Self::class_type())); }

  /// A handle that takes no reference, and so must not outlive `value`. Requires that `value` has just this type, and
  /// has not been given away.
  [[nodiscard]] ILK_INLINE static Self borrow(View value) noexcept {
    const Raw raw = value.raw();
    return Self(Raw{raw.tag & ~(Raw::counted | Raw::indirect), reinterpret_cast<IlkWord>(value.address())});
  }

  /// Whether nothing can ever change it. Every handle to a frozen object is read-only.
  [[nodiscard]] bool is_frozen() const noexcept { return detail::is_frozen(raw_); }

  /// A frozen object with the same contents. An expiring handle that alone owns its object freezes it in place.
  [[nodiscard]] Self frozen() const& { return result(freeze(raw_)).value(); }
  [[nodiscard]] Self frozen() && {
    Value expiring(std::move(*this));
    return result(freeze(argument(std::move(expiring)).raw())).value();
  }
  [[nodiscard]] Self mutable_copy() const { return result(detail::detach(copy())).value(); }

 protected:
  ILK_INLINE explicit TypedValue(Raw adopted) noexcept : Value(Value::adopt(adopted)) {}

  /// A new, empty and mutable object.
  static Raw make_empty() { return Self::class_type().create().value().detach(); }

  ILK_INLINE static Result<Self> result(Raw adopted) noexcept {
    if (adopted.failed()) [[unlikely]]
      return Error::adopt(adopted);
    return Self(adopted);
  }

  [[nodiscard]] ILK_INLINE const State& state() const noexcept {
    char* address = nullptr;
    raw_.locate(address);
    return *reinterpret_cast<const State*>(address);
  }
};

/// As a field, an element or a parameter, a typed handle is an interface that always holds an object of its type.
template <class T>
  requires(std::is_same_v<T, Array> || std::is_same_v<T, Data> || std::is_same_v<T, Dict> || std::is_same_v<T, String>)
struct ILK_LOCAL Adapter<T> {
  static const void* content_type() { return &T::class_type(); }

  static constexpr IlkInterfaceOperations operations{sizeof(IlkInterfaceOperations), &content_type};
  static constexpr IlkShape shape{ILK_KIND_INTERFACE, 0, nullptr, 0, 0, nullptr, &operations};
};

}  // namespace detail
}  // namespace ilk
