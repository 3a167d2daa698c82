// What a pure virtual function that is noexcept returns when its override has failed: it cannot throw, and it has no
// base version to run.
#pragma once

#include <type_traits>

#include <ilk/core/api.h>

namespace ilk::detail {

template <class R>
concept HasStandIn = std::is_void_v<R> || requires { std::remove_cvref_t<R>(); };

/// A default value, or a reference to one that lasts as long as the thread. A C string is empty rather than null.
template <HasStandIn R>
ILK_LOCAL R stand_in() {
  if constexpr (std::is_reference_v<R>) {
    static thread_local auto referred = std::remove_cvref_t<R>();
    return static_cast<R>(referred);
  } else if constexpr (std::is_same_v<R, const char*>) {
    return "";
  } else {
    return R();
  }
}

}  // namespace ilk::detail
