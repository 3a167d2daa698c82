// The way between C's handles and C++'s objects. They are the same pointers, so no cast costs anything or changes a
// count, but for those that say so.
#pragma once

#include <bit>

#include <ilk/ilk.h>
#include <ilk/ilk.hpp>

namespace ilk {
namespace detail {

template <class Handle>
struct Behind;
template <class Class>
struct HandleOf;

}  // namespace detail

/// Declares, in namespace ilk, that the C handle `Handle` is a pointer to a `Class`.
#define ILK_DETAIL_BRIDGE(Handle, Class) \
  template <>                            \
  struct detail::Behind<Handle> {        \
    using type = Class;                  \
  };                                     \
  template <>                            \
  struct detail::HandleOf<Class> {       \
    using type = Handle;                 \
  }

ILK_DETAIL_BRIDGE(IlkType, Type);
ILK_DETAIL_BRIDGE(IlkMember, Member);
ILK_DETAIL_BRIDGE(IlkOverload, Overload);
ILK_DETAIL_BRIDGE(IlkParameter, Parameter);
ILK_DETAIL_BRIDGE(IlkMetadata, Metadata);

template <class Class>
[[nodiscard]] const typename detail::HandleOf<Class>::type* to_c(const Class* object) noexcept {
  return reinterpret_cast<const typename detail::HandleOf<Class>::type*>(object);
}
template <class Handle>
[[nodiscard]] const typename detail::Behind<Handle>::type* from_c(const Handle* handle) noexcept {
  return reinterpret_cast<const typename detail::Behind<Handle>::type*>(handle);
}

/// An Object of any class.
[[nodiscard]] inline IlkObject* to_c(const Object* object) noexcept {
  return reinterpret_cast<IlkObject*>(const_cast<Object*>(object));
}
[[nodiscard]] inline const Object* from_c(const IlkObject* object) noexcept {
  return reinterpret_cast<const Object*>(object);
}

[[nodiscard]] inline const IlkModule* to_c(Module module) noexcept { return std::bit_cast<const IlkModule*>(module); }
/// `module` is not null.
[[nodiscard]] inline Module from_c(const IlkModule* module) noexcept { return std::bit_cast<Module>(module); }

[[nodiscard]] inline IlkText to_c(std::string_view text) noexcept { return {text.data(), text.size()}; }

/// Lends the value. A Value converts to a View.
[[nodiscard]] ILK_INLINE IlkValue to_c(View value) noexcept { return std::bit_cast<IlkValue>(value.raw()); }
/// `value` is not the null handle.
[[nodiscard]] ILK_INLINE View from_c(IlkValue value) noexcept { return View(std::bit_cast<detail::Raw>(value)); }

/// These hand a reference to C.
[[nodiscard]] ILK_INLINE IlkValue give_to_c(Value value) noexcept { return std::bit_cast<IlkValue>(value.detach()); }
[[nodiscard]] inline IlkError* give_to_c(Error error) noexcept {
  return reinterpret_cast<IlkError*>(to_c(std::move(error).detach().object()));
}

/// These take over C's reference, which is not null.
[[nodiscard]] ILK_INLINE Value take_from_c(IlkValue value) noexcept { return Value::adopt(from_c(value).raw()); }
[[nodiscard]] inline Error take_from_c(IlkError* error) noexcept {
  return Error::adopt({detail::Raw::counted, reinterpret_cast<IlkWord>(error) + sizeof(Object)});
}

}  // namespace ilk
