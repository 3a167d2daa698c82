// The records by which a binary mentions C++ types. Include type_use.hpp, which has every Adapter.
#pragma once

#include <typeinfo>

#include <ilk/core/lifecycle.hpp>

#pragma GCC visibility push(hidden)  // GCC does not apply it to variable templates, which say ILK_LOCAL.

/// Its mangled name is T's key. Unlike T's own type_info, it exists for incomplete types and is never exported.
template <class T>
struct IlkKey {};

namespace ilk::detail {

/// Specialisations give the `shape` of a type that is not a plain class.
template <class T>
struct Adapter {};

template <class T>
concept Shaped = requires { Adapter<T>::shape; };

template <class T>
consteval IlkTypeRecord make_type_record() {
  IlkTypeRecord record{};
  if constexpr (Shaped<T>) record.shape = &Adapter<T>::shape;
#ifdef __cpp_rtti
  if constexpr (!Shaped<T> || !(std::is_pointer_v<T> || std::is_array_v<T>)) record.key = &typeid(IlkKey<T>);
#else
  static_assert(Shaped<T> && (std::is_pointer_v<T> || std::is_array_v<T>), "naming a class to ilk needs RTTI");
#endif
  return record;
}

template <class T>
ILK_LOCAL inline constinit IlkTypeRecord type_record = make_type_record<T>();

/// `by_value` says that T is complete here, so that its lifecycle can be offered.
template <class T, bool by_value>
consteval IlkTypeUse make_type_use() {
  using Referred = std::remove_reference_t<T>;
  using Bare = std::remove_cv_t<Referred>;
  IlkTypeUse use{};
  use.builtin = builtin_of<Bare>;
  use.is_const = std::is_const_v<Referred>;
  if (std::is_lvalue_reference_v<T>) use.passing = ILK_BY_REFERENCE;
  if (std::is_rvalue_reference_v<T>) use.passing = ILK_BY_RVALUE_REFERENCE;
  if constexpr (builtin_of<Bare> == ILK_BUILTIN_NONE) {
    use.record = &type_record<Bare>;
    if constexpr (Shaped<Bare> || by_value) use.lifecycle = lifecycle_of<Bare>();
  }
  return use;
}

/// T as a parameter, a result or a field: it may be const, and a reference. A T that is no reference is complete.
template <class T>
ILK_LOCAL inline constexpr IlkTypeUse type_use = make_type_use<T, !std::is_reference_v<T>>();

/// The parts of a shape, or the result and the parameters of a function. All that have the same ones share it.
template <class... Parts>
ILK_LOCAL inline constexpr IlkTypeUse type_uses[] = {type_use<Parts>...};

/// T as the target of a pointer: it may be incomplete.
template <class T>
ILK_LOCAL inline constexpr IlkTypeUse type_mention = make_type_use<T, false>();

}  // namespace ilk::detail

#pragma GCC visibility pop
