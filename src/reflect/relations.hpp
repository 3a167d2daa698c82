// What explicit conversion needs to know of two types.
#pragma once

#include "reflect/composed.hpp"

namespace ilk::detail {

enum class Conversion : std::uint8_t {
  none,
  implicit,
  same_bytes,
  number,
  complex,
  to_text,    // From a code point, or a slice of bytes or of code points.
  from_text,  // To such a slice.
  to_array,
  to_array_pointer,
};

Conversion conversion_between(const Type& from, const Type& to);

/// The first method of `interface` that `type` lacks, or null.
const DeclaredMethod* missing_method(const Type& type, const Type& interface);

}  // namespace ilk::detail
