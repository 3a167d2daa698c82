// The commands that put data through a module's types. Each prints on standard output, or throws.
#pragma once

#include <CLI/CLI.hpp>

namespace ilk::tool {

/// Adds `ilk json` and `ilk schema`.
void add_data_commands(CLI::App& app);

}  // namespace ilk::tool
