// The system's loader: the only place that knows about ELF and dlopen.
#pragma once

#include <ilk/describe/records.h>

#include <span>
#include <string>

#include <ilk/core/result.hpp>

namespace ilk::detail {

/// Maps the module at `path` for the rest of the process, and gives its parts. The file is read and checked first, so
/// one that is no module, is cut short or is too new runs no code.
Result<std::span<const IlkModulePart>> open_module(const std::string& path);

}  // namespace ilk::detail
