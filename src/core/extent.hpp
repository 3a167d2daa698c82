// Parameters that tell a function how far a buffer goes, and the check that it goes that far.
#pragma once

#include "core/convert.hpp"

namespace ilk::detail {

/// Positions of parameters. That of the `bound` says how much of the `buffer` the function will use.
struct Extent {
  enum class Form : std::uint8_t {
    count,    // A number of elements, or of bytes for a void*; or a pointer or a reference to one.
    product,  // The same, times the next parameter, as with fread.
    end,      // A pointer past the last element.
  };

  std::uint8_t buffer;
  std::uint8_t bound;
  Form form;
};

/// A raw pointer or a C string, passed by value.
inline bool is_raw_pointer(PassedType parameter) noexcept {
  const Type& type = *parameter.type;
  return parameter.passing == Passing::value && type.is_scalar() &&
         (type.kind() == Kind::string || (type.kind() == Kind::pointer && !is_builtin(type, ILK_BUILTIN_NULL)));
}

/// What a raw pointer or a C string points to.
inline const Type& target_type(const Type& pointer) noexcept {
  return pointer.kind() == Kind::string ? type_of<char>() : *pointer.elem();
}

/// What the function's notes say or, where there are none, what its parameters' names and types suggest.
std::vector<Extent> extents_of(const Overload& overload);

/// Fails if the call would go past the end of `given`, which is the caller's value for the buffer. `words` are the
/// converted arguments. A raw pointer has no known end, and passes.
Raw check_extent(const Extent& extent, const Overload& overload, Raw given, const IlkWord* words);

}  // namespace ilk::detail
