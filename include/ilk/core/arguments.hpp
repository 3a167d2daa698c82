// The arguments of a call, and how C++ values become them.
#pragma once

#include <ilk/core/value.hpp>

namespace ilk {

/// Arguments that are put together at run time. The last `names.size()` of the values go to the parameters so named.
struct Arguments {
  std::span<const View> values;
  std::span<const std::string_view> names = {};
};

/// Views a C++ expression as a call would pass it: an lvalue in place, and an rvalue as something to move from.
/// An expiring Value is moved from only if nothing else can reach its object. The view must not outlive `value`.
template <class T>
[[nodiscard]] ILK_INLINE View argument(T&& value) {
  using detail::Raw;
  using Bare = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<T, Value>) {
    const bool alone = (value.raw().tag & Raw::counted) && value.raw().object()->is_sole_owner();
    return alone ? value.view().movable() : value.view();
  } else if constexpr (std::is_base_of_v<Handle, Bare>) {
    return View(value.raw());
  } else if constexpr (std::is_same_v<std::decay_t<T>, const char*> && std::is_array_v<Bare>) {
    return argument(static_cast<const char*>(value));
  } else if constexpr (std::is_function_v<Bare>) {
    return argument(&value);
  } else if constexpr (std::is_lvalue_reference_v<T>) {
    return View(value);
  } else if constexpr (detail::Scalar<Bare>) {
    return View(Raw::of(type_of<Bare>(), Raw::immediate, detail::to_word<Bare>(value)));
  } else {
    return View(value).movable();
  }
}

struct NamedArgument {
  std::string_view name;
  View value;
};

/// An argument for the parameter called `name`. Named arguments come after the others.
///
///     player.call("heal", ilk::named("amount", 5));
template <class T>
[[nodiscard]] NamedArgument named(std::string_view name, T&& value) {
  return {name, argument(std::forward<T>(value))};
}

namespace detail {

template <class T>
inline constexpr bool is_named = std::is_same_v<std::remove_cvref_t<T>, NamedArgument>;

/// Holds the Arguments of a call that is written out in C++.
template <class... Args>
class ArgumentPack {
 public:
  ILK_INLINE explicit ArgumentPack(Args&&... arguments) {
    static_assert(names_come_last(), "a positional argument follows a named one");
    [[maybe_unused]] std::size_t position = 0;
    (add(position++, std::forward<Args>(arguments)), ...);
  }

  ILK_INLINE operator Arguments() const noexcept { return {{values_, sizeof...(Args)}, {names_, name_count}}; }

 private:
  static constexpr std::size_t name_count = (std::size_t{is_named<Args>} + ... + 0);

  static consteval bool names_come_last() {
    [[maybe_unused]] bool seen = false;
    return (((seen |= is_named<Args>) == is_named<Args>) && ...);
  }

  template <class T>
  ILK_INLINE void add(std::size_t position, T&& value) {
    if constexpr (is_named<T>) {
      values_[position] = value.value;
      names_[position - (sizeof...(Args) - name_count)] = value.name;
    } else {
      values_[position] = argument(std::forward<T>(value));
    }
  }

  View values_[sizeof...(Args) + (sizeof...(Args) == 0)];
  std::string_view names_[name_count + (name_count == 0)];
};

}  // namespace detail
}  // namespace ilk
