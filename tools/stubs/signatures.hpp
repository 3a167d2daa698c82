// C++ overloads as the signatures of one Python function.
#pragma once

#include <ilk/python/protocols.hpp>

#include "annotations.hpp"

namespace ilk::tool {

struct Signature {
  Strings parameters;  ///< After `self`, with a "/" after those that have no name to be passed by.
  std::string result;
  std::string_view doc = {};
  std::vector<int> breadths = {};  ///< Of the parameters. One that takes fewer Python values has a smaller one.
};

/// A type checker takes the first that fits, so the narrowest come first. Those that Python cannot tell apart, such as
/// the overloads for int and long, become one.
using Signatures = std::vector<Signature>;

[[nodiscard]] Signatures function_signatures(std::span<const Overload* const> overloads, Annotations& annotations);
[[nodiscard]] Signatures protocol_signatures(const python::Protocol& protocol, Annotations& annotations);
/// Those of `__init__`. If Python cannot make the type, there is one that no call fits.
[[nodiscard]] Signatures constructor_signatures(const Type& type, Annotations& annotations);

/// The expression for a constant or a default argument, if it has a short one.
[[nodiscard]] std::optional<std::string> expression(View value, Annotations& annotations);

}  // namespace ilk::tool
