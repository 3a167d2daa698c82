// Memory that is not ilk's, as an argument.
#pragma once

#include <cstddef>

namespace ilk {

/// Converts to a raw pointer of any type, as a `void*` would in C, and lets a call check a length against its size. It
/// is for a binding that has checked the type of the elements itself. As a C string, its last byte must be null.
struct Region {
  const void* address;
  std::size_t size;  ///< In bytes.
};

}  // namespace ilk
