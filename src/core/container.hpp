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
std::size_t length_of(Raw place);

/// Where the elements of the array, slice or char array at `place` lie side by side. False if they do not.
bool find_data(Raw place, void*& data);

/// The place of a container that is about to change.
Raw changeable(Raw container);

/// Converts `value` to an element that a container may move from. An immediate one is its own storage.
Raw expiring_element(Raw value, const Type& type, Temporaries& temporaries);

}  // namespace ilk::detail
