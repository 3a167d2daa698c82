// Calling back into C.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <ilk/describe/native_class.hpp>

namespace ilk::capi {

/// Runs `destroy`, if there is one, with the last copy: even for a null context, and even if this throws.
inline std::shared_ptr<void> own_context(void* context, void (*destroy)(void*)) {
  return {context, destroy ? destroy : [](void*) {}};
}

/// C cannot see that an argument is expiring. A callback would empty it by copying it, or by passing it on.
inline Result<Value> call_lending(IlkCallback callback, void* context, const Arguments& arguments) {
  const auto expires = [](View value) { return (value.raw().tag & detail::Raw::movable) != 0; };
  if (std::ranges::none_of(arguments.values, expires)) return call_native(callback, context, arguments);
  std::vector<View> lent(arguments.values.begin(), arguments.values.end());
  for (View& value : lent) value = View(detail::Raw{value.raw().tag & ~detail::Raw::movable, value.raw().payload});
  return call_native(callback, context, {lent, arguments.names});
}

}  // namespace ilk::capi
