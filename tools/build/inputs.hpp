// What a module was built from, so that it is built again only when that changes.
#pragma once

#include "compiler.hpp"

namespace ilk::tool {

/// A short text that depends on the contents of the sources, on the settings, and on the size and time of this
/// program and of each library.
[[nodiscard]] std::string stamp(const Paths& sources, const Paths& libraries, std::string_view settings);

/// Source that puts the stamp in a module, where the next build looks for it.
[[nodiscard]] std::string stamp_source(std::string_view stamp);

/// The text of a depfile, as make, Ninja and CMake read it.
[[nodiscard]] std::string make_rule(const std::filesystem::path& target, const Paths& sources);

}  // namespace ilk::tool
