// The builder's functions: their thunks and records, made from function pointers.
#pragma once

#include <tuple>

#include <ilk/describe/emit_notes.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk {
namespace detail {

template <class... Notes>
struct NotedParameter {
  const char* name;
  std::tuple<Notes...> notes;
};

template <class T>
inline constexpr bool names_parameter = std::is_same_v<T, const char*>;
template <class... Notes>
inline constexpr bool names_parameter<NotedParameter<Notes...>> = true;

template <class... Parameters>
struct ParameterList {};

/// Of what follows a function's name, adds the records of those that name its parameters.
template <class... Parameters>
void add_parameters(IlkScope*, unsigned, ParameterList<Parameters...>) {}

template <class First, class... Parameters, class Extra, class... Extras>
void add_parameters(IlkScope* scope, unsigned index, ParameterList<First, Parameters...> all, Extra& extra,
                    Extras&... extras) {
  if constexpr (!names_parameter<Extra>) {
    add_parameters(scope, index, all, extras...);
  } else {
    const std::uint64_t head = ILK_HEAD(ILK_RECORD_PARAMETER, index, 0, 0);
    if constexpr (std::is_pointer_v<Extra>) {
      scope->add(scope, head, extra, nullptr, 0);
    } else {
      scope->add(scope, head, extra.name, nullptr, 0);
      std::apply([=](auto&... notes) { (NoteWriter<Place::parameter, First>(scope).add(std::move(notes)), ...); },
                 extra.notes);
    }
    add_parameters(scope, index + 1, ParameterList<Parameters...>(), extras...);
  }
}

template <class... Extras>
void add_parameters(IlkScope*, unsigned, ParameterList<>, Extras&...) {}

template <class Result, class Indices, class... Parameters>
struct IndexedSignature;

/// A function's result and parameters, less the object that it is called on.
template <class Result, class... Parameters>
using Signature = IndexedSignature<Result, std::index_sequence_for<Parameters...>, Parameters...>;

template <class R, std::size_t... index, class... Parameters>
struct IndexedSignature<R, std::index_sequence<index...>, Parameters...> {
  using Result = R;
  static constexpr unsigned arity = sizeof...(Parameters);
  static constexpr const IlkTypeUse* uses = type_uses<Result, Parameters...>;

  static_assert(arity <= ILK_MAX_PARAMETERS, "this function has more parameters than ilk can pass");
  static_assert((Passable<Parameters> && ...), "a parameter passed by value must be movable or copyable");
  static_assert(Returnable<Result>, "a result returned by value must have a public destructor");

  template <auto function>
  static IlkWord call_function(void*, [[maybe_unused]] const IlkWord* words, std::size_t, [[maybe_unused]] void* out) {
    ILK_DETAIL_RETURN(Result, out, function(take<Parameters>(words[index])...))
  }

  /// Object is a reference to T.
  template <auto method, class T, class Object>
  static IlkWord call_method(void* self, [[maybe_unused]] const IlkWord* words, std::size_t,
                             [[maybe_unused]] void* out) {
    ILK_DETAIL_RETURN(Result, out,
                      (static_cast<Object>(*static_cast<T*>(self)).*method)(take<Parameters>(words[index])...))
  }

  /// Object is a pointer or a reference to T.
  template <auto function, class Object>
  static IlkWord call_extension(void* self, [[maybe_unused]] const IlkWord* words, std::size_t,
                                [[maybe_unused]] void* out) {
    ILK_DETAIL_RETURN(Result, out,
                      function(take<Object>(reinterpret_cast<IlkWord>(self)), take<Parameters>(words[index])...))
  }

  template <class T>
  static IlkWord construct(void*, [[maybe_unused]] const IlkWord* words, std::size_t, void* out) {
    if constexpr (std::is_constructible_v<T, Parameters...>) {
      ::new (out) T(take<Parameters>(words[index])...);
    } else {
      ::new (out) T{take<Parameters>(words[index])...};
    }
    return 0;
  }

  /// Adds what follows a function's name: first its own notes, then its parameters with theirs.
  template <class... Extras>
  static void add_extras(IlkScope* scope, Extras... extras) {
    static_assert((unsigned{names_parameter<Extras>} + ...) <= arity, "there are more names than parameters");
    const auto add_note = [=]<class Extra>(Extra& extra) {
      if constexpr (!names_parameter<Extra>) NoteWriter<Place::function, Result>(scope).add(std::move(extra));
    };
    (add_note(extras), ...);
    add_parameters(scope, 0, ParameterList<Parameters...>(), extras...);
  }
};

/// The Signature of a pointer to a function or a method, and the flags of its record.
template <class Pointer>
struct Callable {
  static_assert(std::is_void_v<Pointer>, "expected a pointer to a function or a method that is not C variadic");
};

template <class Result, class... Parameters, bool nothrow>
struct Callable<Result (*)(Parameters...) noexcept(nothrow)> {
  using Type = Signature<Result, Parameters...>;
  static constexpr unsigned flags = ILK_FLAG_STATIC;
};

#define ILK_DETAIL_CALLABLE(qualifiers, qualifier_flags)                           \
  template <class Result, class Owner, class... Parameters, bool nothrow>          \
  struct Callable<Result (Owner::*)(Parameters...) qualifiers noexcept(nothrow)> { \
    using Type = Signature<Result, Parameters...>;                                 \
    static constexpr unsigned flags = qualifier_flags;                             \
  };
#define ILK_DETAIL_CALLABLES(cv, cv_flags)             \
  ILK_DETAIL_CALLABLE(cv, cv_flags)                    \
  ILK_DETAIL_CALLABLE(cv&, cv_flags | ILK_FLAG_LVALUE) \
  ILK_DETAIL_CALLABLE(cv&&, cv_flags | ILK_FLAG_RVALUE)
ILK_DETAIL_CALLABLES(, 0)
ILK_DETAIL_CALLABLES(const, ILK_FLAG_CONST)
ILK_DETAIL_CALLABLES(volatile, 0)
ILK_DETAIL_CALLABLES(const volatile, ILK_FLAG_CONST)
#undef ILK_DETAIL_CALLABLES
#undef ILK_DETAIL_CALLABLE

/// The same for a free function that serves as a method of T, with the way to pass it the object.
template <class T, class Pointer>
struct Extension {
  static_assert(std::is_void_v<Pointer>, "an extension is a free function whose first parameter is the object");
};

template <class T, class Result, class First, class... Parameters, bool nothrow>
struct Extension<T, Result (*)(First, Parameters...) noexcept(nothrow)> {
  static constexpr bool by_pointer = std::is_pointer_v<First>;
  static constexpr bool reads = std::is_convertible_v<std::conditional_t<by_pointer, const T*, const T&>, First>;
  static constexpr bool moves = !reads && !by_pointer && !std::is_lvalue_reference_v<First>;

  using Object = std::conditional_t<by_pointer, T*, std::conditional_t<moves, T&&, T&>>;
  using Type = Signature<Result, Parameters...>;
  static constexpr unsigned flags = reads ? ILK_FLAG_CONST : moves ? ILK_FLAG_RVALUE : 0;

  static_assert(std::is_convertible_v<Object, First>, "the first parameter of an extension must take the object");
};

/// Reads the bit by which the Itanium C++ ABI marks a pointer to a virtual method.
template <class Method>
ILK_INLINE bool points_to_virtual(Method method) {
  std::uintptr_t words[2];
  __builtin_memcpy(words, &method, sizeof words);
#if defined(__arm__) || defined(__aarch64__)
  return words[1] & 1;
#else
  return words[0] & 1;
#endif
}

template <class... Parameters>
struct OverloadPicker {
  template <class Result>
  constexpr auto operator()(Result (*function)(Parameters...)) const {
    return function;
  }
  template <class Result, class Owner>
  constexpr auto operator()(Result (Owner::*method)(Parameters...)) const {
    return method;
  }
  template <class Result, class Owner>
  constexpr auto operator()(Result (Owner::*method)(Parameters...) &) const {
    return method;
  }
};

template <class... Parameters>
struct ConstOverloadPicker {
  template <class Result, class Owner>
  constexpr auto operator()(Result (Owner::*method)(Parameters...) const) const {
    return method;
  }
  template <class Result, class Owner>
  constexpr auto operator()(Result (Owner::*method)(Parameters...) const&) const {
    return method;
  }
};

}  // namespace detail

/// Names a parameter and gives it notes. One with no notes needs only its name.
template <class... Notes>
detail::NotedParameter<Notes...> parameter(const char* name, Notes... notes) {
  return {name, {std::move(notes)...}};
}

/// Picks the function or non-const method that has these parameters.
///
///     .method<ilk::overload<int>(&Player::heal)>("heal")
template <class... Parameters>
ILK_LOCAL inline constexpr detail::OverloadPicker<Parameters...> overload{};

/// Picks the const method that has these parameters.
template <class... Parameters>
ILK_LOCAL inline constexpr detail::ConstOverloadPicker<Parameters...> const_overload{};

}  // namespace ilk

ILK_DETAIL_END_DESCRIBING
