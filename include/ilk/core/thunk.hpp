// How a thunk takes its arguments and gives its result, whichever front end wrote it. IlkThunk has the rules.
#pragma once

#include <cstdint>
#include <utility>

#include <ilk/core/adapters/adapter.hpp>

/// Hides the symbols that follow, and silences what a described declaration would make the compiler say about code
/// that the user did not write.
// clang-format off
#define ILK_DETAIL_BEGIN_DESCRIBING                               \
  _Pragma("GCC visibility push(hidden)")                          \
  _Pragma("GCC diagnostic push")                                  \
  _Pragma("GCC diagnostic ignored \"-Wdeprecated\"")              \
  _Pragma("GCC diagnostic ignored \"-Wdeprecated-copy\"")         \
  _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"") \
  _Pragma("GCC diagnostic ignored \"-Wignored-attributes\"")      \
  _Pragma("GCC diagnostic ignored \"-Wignored-qualifiers\"")
// clang-format on
#define ILK_DETAIL_END_DESCRIBING _Pragma("GCC diagnostic pop") _Pragma("GCC visibility pop")

/// Returns the value of `call` from a thunk. It is a macro because only the expression itself can construct an
/// immovable result in place, and because a function around each call would double the cost of compiling it.
#define ILK_DETAIL_RETURN(Result, storage, ...)                                       \
  if constexpr (std::is_void_v<Result>) {                                             \
    __VA_ARGS__;                                                                      \
    return 0;                                                                         \
  } else if constexpr (std::is_reference_v<Result>) {                                 \
    return ::ilk::detail::address_word<std::remove_reference_t<Result>>(__VA_ARGS__); \
  } else if constexpr (::ilk::detail::Scalar<std::remove_cv_t<Result>>) {             \
    return ::ilk::detail::to_word<std::remove_cv_t<Result>>(__VA_ARGS__);             \
  } else {                                                                            \
    ::new (storage) std::remove_cv_t<Result>(__VA_ARGS__);                            \
    return 0;                                                                         \
  }

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail {

template <class T>
ILK_INLINE IlkWord address_word(T& object) noexcept {
  return reinterpret_cast<IlkWord>(__builtin_addressof(object));
}

template <class T>
ILK_INLINE IlkWord address_word(T&& object) noexcept
  requires std::is_object_v<T>
{
  return reinterpret_cast<IlkWord>(__builtin_addressof(object));
}

/// Whether a thunk can initialise a parameter of this type from an object that libilk holds.
template <class Parameter>
concept Passable = std::is_reference_v<Parameter> || std::is_scalar_v<Parameter> ||
                   (lifecycle_flags<std::remove_cv_t<Parameter>>() & (ILK_CAN_MOVE | ILK_CAN_COPY)) != 0;

/// Whether a thunk can give a result of this type to libilk, which will have to destroy it.
template <class Result>
concept Returnable = !std::is_object_v<Result> || is_destructible<std::remove_cv_t<Result>>();

/// The argument that `word` stands for. One that is passed by value is built in the parameter itself.
template <class Parameter>
ILK_INLINE Parameter take(IlkWord word) {
  if constexpr (std::is_reference_v<Parameter>) {
    return static_cast<Parameter>(*reinterpret_cast<std::remove_reference_t<Parameter>*>(word));
  } else if constexpr (Scalar<Parameter>) {
    return from_word<Parameter>(word);
  } else if constexpr (lifecycle_flags<Parameter>() & ILK_CAN_MOVE) {
    return Parameter(static_cast<Parameter&&>(*reinterpret_cast<Parameter*>(word)));
  } else {
    return Parameter(*reinterpret_cast<const Parameter*>(word));
  }
}

template <class Derived, class Base>
void* upcast(void* derived) {
  return static_cast<Base*>(static_cast<Derived*>(derived));
}

}  // namespace ilk::detail

ILK_DETAIL_END_DESCRIBING
