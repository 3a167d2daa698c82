// The system's loader: the only place that knows about ELF and dlopen.
#pragma once

#include <ilk/describe/records.h>

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ilk/core/result.hpp>

namespace ilk::detail {

/// What one `stat` says of a file's version: its device, its inode, its size and its times.
using FileStamp = std::array<std::int64_t, 7>;

/// Empty if there is no such file.
std::optional<FileStamp> stamp_of(const std::filesystem::path& file) noexcept;

/// Checks the file at `path`, so that one that is no module, is cut short or is too new runs no code. Gives whether it
/// is reloadable.
Result<bool> inspect_module(const std::string& path);

/// The bytes of a reloadable module, which no build can change any more.
struct Snapshot {
  std::vector<char> bytes;
  std::size_t digest;
};

/// Reads a file that nobody is writing. `stamp` becomes the version that was tried, unless it is worth trying again.
Result<Snapshot> take_snapshot(const std::filesystem::path& file, std::optional<FileStamp>& stamp);

/// Whether `address` is that of a literal, a global or a static variable, which nothing can free.
bool is_static_storage(const void* address);

/// A module that is mapped for the rest of the process.
struct MappedModule {
  std::span<const IlkModulePart> parts;
  std::span<const char> extent;
};

/// Maps a file that has been inspected.
Result<MappedModule> map_module(const std::filesystem::path& file);

/// Checks the snapshot of `file`, and maps a private copy of it.
Result<MappedModule> map_snapshot(const Snapshot& snapshot, const std::filesystem::path& file);

}  // namespace ilk::detail
