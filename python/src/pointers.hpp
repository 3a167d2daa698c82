// Python objects where C++ takes a raw pointer, a reference to write through, a stream or a function pointer.
#pragma once

#include <ilk/core/region.hpp>

#include "conversion.hpp"

namespace ilk::python {

/// Whether a parameter is one that a loose object reaches through `pass_pointed`.
bool is_pointed(PassedType parameter);
/// How far a loose object is from such a parameter. A `void*` also takes any other that is no instance.
std::optional<int> pointed_cost(PyObject* object, PassedType parameter);
/// A view that has the type and the flags of what `pass_pointed` gives.
View pointed_stand_in(PassedType parameter);
/// Adds what must stay alive to the conversion's referents.
View pass_pointed(Conversion& conversion, PyObject* object, PassedType parameter);

/// Whether the object would be passed as user data, which is of use only for as long as it is kept.
bool is_user_data(PyObject* object, const Type& pointer);
/// Notes that C++ has an instance as a `void*`.
void remember_user_data(PyObject* instance, const void* address);
/// The object that was passed as this `void*`, or null.
Owned user_data_at(const void* address);

/// What stands for a callable as a function pointer of this type. Both last for ever, so equal callables share one.
View lasting_callback(PyObject* callable, const Type& pointer);

inline bool is_void_pointer(const Type& type) noexcept {
  return is_raw_pointer(type) && type.elem() && type.elem()->kind() == Kind::none;
}

}  // namespace ilk::python
