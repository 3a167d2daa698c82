// How types relate, by Go's rules, and Go's explicit conversion.
#pragma once

#include <vector>

#include <ilk/core/access.hpp>

namespace ilk {

/// Types are interned, so this is `==`.
[[nodiscard]] inline bool identical(const Type& a, const Type& b) noexcept { return a == b; }

/// Whether its values can be the keys of a map: `equal` works on them, and they hold no slice, map, set or func.
[[nodiscard]] ILK_API bool comparable(const Type& type);

/// Whether a `from` is a `to` as it stands. `set` and `call` accept more: all that converts without loss.
[[nodiscard]] ILK_API bool assignable_to(const Type& from, const Type& to);
[[nodiscard]] ILK_API bool convertible_to(const Type& from, const Type& to);

/// Whether `type` has every method of `interface`. A C++ method may spell the signature in C++: with references,
/// any string, container, pointer or function of the same parts, and a tuple or a pair for several results.
/// The methods of a class that is made at run time have no signatures, and go by their names alone.
ILK_API Result<bool> implements(const Type& type, const Type& interface) noexcept;

/// The described and named types that implement `interface`. Where only a pointer to one does, the pointer is listed.
ILK_API Result<std::vector<const Type*>> implementers(const Type& interface) noexcept;

/// A new value of type `to`, if the types are convertible. Integers wrap and fractions are cut off. It fails for a
/// float that is outside the integer's range, and for a slice that is shorter than the array.
ILK_API Result<Value> convert(const Handle& value, const Type& to) noexcept;

}  // namespace ilk
