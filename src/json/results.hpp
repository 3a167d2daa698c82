// What a user's getter, `to_data` or `from_data` gives, in the form that a plan needs.
#pragma once

#include "failure.hpp"

namespace ilk::json::detail {

/// A function's result comes in the form that is easiest to use, such as what a pointer leads to. This undoes that.
inline Value as_declared(Value result, const Type& type) {
  if (result.type() == type) return result;
  Value declared = checked(type.create());
  if (!result.is_void() && !result.is_null()) checked(declared.assign(std::move(result)));
  return declared;
}

/// A value that lies somewhere, and that nothing else sees. The result itself may be a scalar, or refer to a member
/// or a static object.
inline Result<Value> owned(Value result) {
  const ilk::detail::Raw raw = result.raw();
  const bool is_ours = result.can_set() && (raw.tag & ilk::detail::Raw::counted) && raw.object()->is_sole_owner();
  return is_ours ? std::move(result) : result.copy();
}

}  // namespace ilk::json::detail
