// Types and functions that are written in C.
#pragma once

#include <ilk/describe/native_class.h>
#include <ilk/core/access.hpp>

namespace ilk {

/// Makes an immortal Type of a C struct, which can then be found by its name. Fails, with the reason, if `spec` is
/// inconsistent or its name is taken.
ILK_API Result<const Type&> register_class(const IlkClassSpec& spec) noexcept;

/// Runs `callback`, and takes over its result or its error.
ILK_API Result<Value> call_native(IlkCallback callback, void* self, const Arguments& arguments) noexcept;

/// `value`, converted as for `set`, as a new value of `type`.
ILK_API Result<Value> copy_as(View value, const Type& type) noexcept;

}  // namespace ilk
