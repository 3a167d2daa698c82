// What the container operations have in common.
#pragma once

#include "core/convert.hpp"

namespace ilk::detail {

inline bool is_sequence(const Type& type) noexcept { return type.kind() == Kind::array || type.kind() == Kind::slice; }
inline bool is_keyed(const Type& type) noexcept { return type.kind() == Kind::map || type.kind() == Kind::set; }

/// Whether it is an array, or a slice whose elements lie side by side.
inline bool is_contiguous(const Type& type) noexcept {
  return type.kind() == Kind::array || (type.kind() == Kind::slice && operations_of<IlkSequenceOperations>(type).data);
}

/// The element of a pass at `position`, for a caller that asks for each position in turn.
inline Raw element_in_turn(Pass& pass, std::size_t position) noexcept {
  return pass.stride != 0 ? Raw{pass.first.tag, pass.first.payload + position * pass.stride} : next_element(pass);
}

/// Of the container or the string at `place`.
[[gnu::always_inline]] inline std::size_t length_of(Raw place) {
  const Type& type = place.type();
  const auto ask = [&](const auto& operations) { return operations.length(&operations, pointer(place.payload)); };
  if (type.kind() == Kind::slice) return ask(operations_of<IlkSequenceOperations>(type));
  if (type.kind() == Kind::array) return type.len();
  return type.kind() == Kind::string ? text_at(place).size() : ask(operations_of<IlkMapOperations>(type));
}

/// Where the elements of the array, slice or char array at `place` lie side by side. False if they do not.
[[gnu::always_inline]] inline bool find_data(Raw place, void*& data) {
  data = pointer(place.payload);
  if (place.type().kind() != Kind::slice) return !is_keyed(place.type());
  const auto& operations = operations_of<IlkSequenceOperations>(place.type());
  if (operations.data) data = operations.data(&operations, data);
  return operations.data != nullptr;
}

[[gnu::cold]] Raw fail_unchangeable(const Type& container);

/// The place of a container that is about to change.
inline Raw changeable(Raw container) {
  return container.tag & (Raw::read_only | Raw::immediate) ? fail_unchangeable(container.type()) : place_of(container);
}

/// Converts `value` to an element that a container may move from. An immediate one is its own storage.
Raw expiring_element(Raw value, const Type& type, Temporaries& temporaries);

}  // namespace ilk::detail
