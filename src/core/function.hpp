// Values that can be called.
#pragma once

#include "core/convert.hpp"

namespace ilk::detail {

extern const TypeSlots closure_slots;

/// Whether a value of this type can be called.
bool is_callable(const Type& type);

/// Whether the func at `place` has nothing to call.
bool is_null_function(Raw place) noexcept;

/// An argument that C++ has given as a thunk takes it.
View view_argument(PassedType parameter, IlkWord argument);

/// Gives `value` to C++ as a thunk gives its result.
Raw hand_back(Value& value, PassedType result, void* storage);

/// Calls `callable` itself.
Raw invoke_value(Raw callable, const Arguments& arguments);

/// A function that calls `member` on `self`, and keeps `self` alive if it is counted.
Raw bind_method(const Member& member, Raw self);

}  // namespace ilk::detail
