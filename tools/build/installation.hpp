// Where the parts of this copy of ilk are: in a build tree, or in an installation that may have been moved.
#pragma once

#include <filesystem>

namespace ilk::tool {

[[nodiscard]] std::filesystem::path own_program();
/// The libilk that this program has loaded.
[[nodiscard]] std::filesystem::path own_library();
/// The folder that holds ilk/describe.hpp.
[[nodiscard]] std::filesystem::path own_include_folder();

}  // namespace ilk::tool
