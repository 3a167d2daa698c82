// Calling a noexcept function that no library defines. The stand-in that `ilk build` gives it throws all the same, and
// the compiler has made no code to destroy the arguments then. So the thunk reaches the stand-in before it makes them.
#pragma once

#include <ilk/core/thunk.hpp>
#include <ilk/describe/cxx26/lists.hpp>

extern "C" {
// The linker defines these at the ends of the stand-ins, if there are any.
[[gnu::weak]] ILK_LOCAL extern const char __start_ilk_stand_ins[];
[[gnu::weak]] ILK_LOCAL extern const char __stop_ilk_stand_ins[];
}

ILK_DETAIL_BEGIN_DESCRIBING

// GCC can give the code that a pointer to a method leads to on some object.
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wpmf-conversions"

namespace ilk::detail::cxx26 {

/// Whether a throw from the function would leave an argument that its thunk has made undestroyed.
consteval bool strands_arguments(info function, Elements parameters) {
  if (!is_noexcept(function)) return false;
  for (const info parameter : parameters) {
    const info type = type_of(parameter);
    if (is_reference_type(type) ? has_default_argument(parameter) : !is_trivially_destructible_type(type)) return true;
  }
  return false;
}

/// Object is a reference, or void if there is none.
template <info function, class Object, IlkThunk thunk>
IlkWord call_if_defined(void* self, const IlkWord* words, std::size_t count, void* out) {
  using Code = void (*)();
  constexpr auto address = &[:function:];
  Code code = nullptr;
  if constexpr (std::is_member_pointer_v<decltype(address)>) {
    code = reinterpret_cast<Code>(static_cast<Object>(*static_cast<std::remove_reference_t<Object>*>(self)).*address);
  } else {
    code = reinterpret_cast<Code>(address);
  }
  const auto place = reinterpret_cast<IlkWord>(code);
  if (place >= reinterpret_cast<IlkWord>(__start_ilk_stand_ins) &&
      place < reinterpret_cast<IlkWord>(__stop_ilk_stand_ins)) {
    asm("" : "+r"(code));  // Or the optimiser would see whose code it is, and that it cannot throw.
    code();
  }
  return thunk(self, words, count, out);
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
