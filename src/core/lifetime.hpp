// Beginning, copying and assigning values through their lifecycle. What a type cannot do is a failure.
// These, like all the library's inner functions, let exceptions through.
#pragma once

#include "core/heap.hpp"

namespace ilk::detail {

inline void* pointer(IlkWord word) noexcept { return reinterpret_cast<void*>(word); }
inline IlkWord word(const void* pointer) noexcept { return reinterpret_cast<IlkWord>(pointer); }

/// Where the bytes of a place or an immediate scalar are.
inline void* bytes_of(Raw& value) noexcept {
  return value.tag & Raw::immediate ? &value.payload : pointer(value.payload);
}

/// Fails unless ilk can make and later destroy an object of `type`.
Raw check_constructible(const Type& type);

[[gnu::cold]] Raw fail_without_default(const Type& type);
[[gnu::cold]] Raw fail_given_away(const Type& type) noexcept;

/// A new counted value, default-constructed. `lifecycle` is the type's, and can construct.
[[gnu::always_inline]] inline Raw make_default(const Type& type, const IlkLifecycle& lifecycle) {
  Blank blank(type, lifecycle);
  if (lifecycle.flags & ILK_ZERO_FIRST) [[unlikely]]
    std::memset(blank.storage(), 0, lifecycle.size);
  if (lifecycle.construct) [[likely]]
    lifecycle.construct(&lifecycle, blank.storage());
  return blank.finish();
}

/// The same for any type.
inline Raw make_default(const Type& type) {
  const IlkLifecycle& lifecycle = type.lifecycle();
  return lifecycle.flags & ILK_CAN_CONSTRUCT ? make_default(type, lifecycle) : fail_without_default(type);
}

/// Constructs a copy of `source` in `storage`, moving from it if it is movable.
Raw construct_from(void* storage, Raw source);

/// The same, as a new counted value.
Raw make_copy(Raw source);

/// Assigns `source` to the value of the same type at `target`, moving from it if it is movable.
Raw assign_from(void* target, Raw source);

/// `value` with its own address as the payload, and not counted. An immediate scalar stays as it is. Fails if the value
/// has been given away.
inline Raw place_of(Raw value) noexcept {
  char* address = nullptr;
  if (!value.locate(address)) return fail_given_away(value.type());
  return {value.tag & ~(Raw::counted | Raw::indirect), word(address)};
}

/// The word of a scalar that is immediate, or that lies at its payload.
inline IlkWord load_scalar(Raw scalar) noexcept {
  return scalar.tag & Raw::immediate ? scalar.payload : load_scalar(pointer(scalar.payload), scalar.type().size());
}

}  // namespace ilk::detail
