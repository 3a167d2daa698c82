// Functions that reflection cannot name, and that are found by writing a call and letting the compiler choose.
#pragma once

#include <ilk/describe/cxx26/obstacles.hpp>

/// Spells the name of a function template for ModuleBuilder::instance, with any arguments that it cannot deduce.
#define ILK_TEMPLATE(...)                                                                                            \
  ::ilk::detail::cxx26::Spelled {                                                                                    \
    #__VA_ARGS__,                                                                                                    \
        []<::std::meta::info ilk_scope, class... IlkArguments>(IlkArguments&&... ilk_arguments)                      \
            ILK_DETAIL_RETURNS([:ilk_scope:] ::template __VA_ARGS__(static_cast<IlkArguments&&>(ilk_arguments)...)), \
        []<class... IlkArguments>(auto& ilk_object, IlkArguments&&... ilk_arguments)                                 \
            ILK_DETAIL_RETURNS(ilk_object.template __VA_ARGS__(static_cast<IlkArguments&&>(ilk_arguments)...))       \
  }

#define ILK_DETAIL_RETURNS(...) \
  ->decltype(__VA_ARGS__) { return __VA_ARGS__; }

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail::cxx26 {

template <class AsFunction, class AsMethod>
struct Spelled {
  const char* name;
  AsFunction as_function;
  AsMethod as_method;
};

template <class Call, class... Arguments>
using ResultOf = decltype(Call()(std::declval<Arguments>()...));

template <class Call, class... Arguments>
concept Accepts = requires { typename ResultOf<Call, Arguments...>; };

/// The thunk of a call whose first argument is the `Object`, unless that is void.
template <class Call, class Object, class Result, class... Parameters, std::size_t... index>
ILK_INLINE IlkWord call_deduced([[maybe_unused]] void* self, [[maybe_unused]] const IlkWord* words,
                                [[maybe_unused]] void* out, std::index_sequence<index...>) {
  if constexpr (std::is_void_v<Object>) {
    ILK_DETAIL_RETURN(Result, out, Call()(take<Parameters>(words[index])...))
  } else {
    ILK_DETAIL_RETURN(Result, out, Call()(*static_cast<Object*>(self), take<Parameters>(words[index])...))
  }
}

template <class Call, class Object, class Result, class... Parameters>
IlkWord deduced_thunk(void* self, const IlkWord* words, std::size_t, void* out) {
  return call_deduced<Call, Object, Result, Parameters...>(self, words, out, std::index_sequence_for<Parameters...>());
}

template <class Call, class Object, class Result, class... Parameters>
ILK_INLINE void add_deduced(IlkScope* scope, const char* name, unsigned flags) {
  scope->add(scope, ILK_HEAD(ILK_RECORD_FUNCTION, sizeof...(Parameters), 0, flags), name,
             type_uses<Result, Parameters...>,
             reinterpret_cast<IlkWord>(&deduced_thunk<Call, Object, Result, Parameters...>));
}

template <class AsFunction, info scope>
struct InScope {
  template <class... Arguments>
  auto operator()(Arguments&&... arguments) const
      ILK_DETAIL_RETURNS(AsFunction().template operator()<scope>(static_cast<Arguments&&>(arguments)...))
};

/// Adds the method for a const object and, if it gives something else, the one for any other.
template <class AsMethod, class T, class... Parameters>
void add_deduced_method(IlkScope* scope, const char* name) {
  static_assert(Accepts<AsMethod, T&, Parameters...>, "no function template of this name takes these parameters");
  if constexpr (Accepts<AsMethod, T&, Parameters...>) {
    using Result = ResultOf<AsMethod, T&, Parameters...>;
    if constexpr (Accepts<AsMethod, const T&, Parameters...>) {
      add_deduced<AsMethod, const T, ResultOf<AsMethod, const T&, Parameters...>, Parameters...>(scope, name,
                                                                                                 ILK_FLAG_CONST);
    }
    if constexpr (!requires { requires std::is_same_v<ResultOf<AsMethod, const T&, Parameters...>, Result>; }) {
      add_deduced<AsMethod, T, Result, Parameters...>(scope, name, 0);
    }
  }
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
