// Objects going into and coming out of smart pointers.
#pragma once

#include <memory>

#include "core/convert.hpp"

namespace ilk::detail {

inline bool is_unique(const Type& type) noexcept { return has_shape(type, ILK_SHAPE_UNIQUE); }
inline bool is_shared(const Type& type) noexcept { return has_shape(type, ILK_SHAPE_SHARED); }

/// Whether a value of this type is a pointer that `get` and `call` replace with its object.
inline bool points_to_object(const Type& type) noexcept {
  return type.kind() == Kind::pointer && is_class(*type.elem());
}

/// Whether it is a raw pointer to anything else, which they give as it is.
inline bool points_to_data(const Type& type) noexcept {
  return type.kind() == Kind::pointer && type.is_scalar() && !is_class(*type.elem());
}

/// The place of `target`, which the pointer at `place` points to, as its real class.
Raw pointee_of(Raw place, void* target);

/// What the non-null pointer at `place`, which is an Object*, points to. It is counted, but not retained.
Raw counted_target(Raw place) noexcept;

/// The object that a counted smart pointer owns, as its real class, or null. Takes over the reference.
Raw unwrap(Raw smart_pointer);

/// The object at `place`, which `new` made, as a value that will delete it.
Raw take_over(Raw place);

/// Makes the movable object `value` one that `delete` can end, and gives its place, which the caller then owns.
/// A holder gives up the object itself; any other value is moved into a new one.
Raw give_away(Raw value);

/// Sets `owner` to a shared pointer that keeps `value` alive. There is one control block for each Object.
Raw share(Raw value, std::shared_ptr<void>& owner);

/// What the optional, variant or interface holds; void if nothing. An interface's is counted, but not retained.
Raw content_of(Raw wrapper);

/// `value` itself, or what it leads to if it is a pointer or holds another. It keeps its owner alive.
Raw indirect(Raw value);

/// Follows pointers and opens wrappers until it comes to some other value, or to one with the member `name`.
/// The result keeps what it lies in alive.
Raw open_up(Raw value, std::string_view name = {});

/// `own` for all but a plain number that is not counted.
Raw own_other(Raw value);

/// A Value's worth of `value`: a counted one is shared, and any other is copied or moved. Null becomes void.
inline Raw own(Raw value) {
  const bool is_plain = !(value.tag & Raw::counted) && plain_builtin(value.type()) != 0;
  return is_plain ? Raw::of(value.type(), Raw::immediate, load_scalar(value)) : own_other(value);
}

/// The value at `place` as `get` and `call` give it out, keeping `owner` alive if it borrows. `owner` may be null.
Raw present(Raw place, const Object* owner);

/// Whether `address` lies within the value of `type` at `start`.
inline bool contains(const Type& type, const void* start, const void* address) noexcept {
  return word(address) - word(start) < std::max<std::size_t>(type.size(), 1);
}

}  // namespace ilk::detail
