// What a shim adds to its base.
#pragma once

#include <vector>

#include <ilk/core/type.hpp>

namespace ilk {

/// The methods that a run-time subclass of `base` can call by name, and `base` itself cannot. None if it has no shim.
[[nodiscard]] ILK_API std::vector<std::string_view> protected_methods(const Type& base);

}  // namespace ilk
