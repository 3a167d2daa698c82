// What a result that borrows keeps alive.
#pragma once

#include "core/call.hpp"

namespace ilk::detail {

/// The value at `place`, which a call referred to, kept alive by whatever it may be part of. The function filled in
/// the `omitted` parameters itself, with values that are about to end.
Raw lend(Raw place, const CallSite& site, std::span<const Parameter> omitted);

/// Whether a value of this type may be a handle on the memory of others, as a raw pointer, a span and an iterator are.
/// Having no destructor, it owns none itself.
inline bool may_be_handle(const Type& type) noexcept {
  if (type.is_scalar()) return type.kind() == Kind::pointer;
  return !type.lifecycle().destroy && type.align() >= alignof(void*);
}

/// Such a `result`, keeping alive whatever it may point into. Takes over the reference. A pointer that keeps anything
/// is no longer immediate.
Raw lend_handle(Raw result, const CallSite& site);
/// The same for one that was read from a part of `owner`.
Raw lend_handle(Raw result, const Object& owner);

/// Whether `address` lies within the value of `owner`, or of one of the objects that it stands for.
bool lies_in(const Object& owner, const void* address);

/// Whether one of the values is a handle that keeps another of them alive.
bool has_handle_on_another(std::span<const Raw> counted);

}  // namespace ilk::detail
