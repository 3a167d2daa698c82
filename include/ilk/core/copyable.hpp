// Whether copying or destroying a type would really compile.
#pragma once

#include <ilk/core/builtin.hpp>

namespace ilk {

/// Specialise as false for a class that claims to be copyable but is not, such as one that holds a vector of
/// unique_ptr and declares no copy constructor.
template <class T>
inline constexpr bool enable_copy = true;

namespace detail {

/// A container says that it is copyable whatever it holds, so this looks inside.
template <class T>
consteval bool is_copyable() {
  if constexpr (!enable_copy<T> || !std::is_copy_constructible_v<T>) {
    return false;
  } else if constexpr (requires {
                         typename T::allocator_type;
                         typename T::value_type;
                       }) {
    return is_copyable<std::remove_const_t<typename T::value_type>>();
  } else {
    return true;
  }
}

template <class T>
consteval bool is_destructible() {
  return std::is_destructible_v<T>;
}

}  // namespace detail
}  // namespace ilk
