// What the library keeps of each module.
#pragma once

#include <memory>
#include <mutex>

#include <ilk/module/module.hpp>

#include "core/failure.hpp"
#include "describe/recording.hpp"
#include "module/loader.hpp"

namespace ilk::detail {

struct ModuleState {
  /// Runs the parts' code, which is the user's, so the lock must not be held.
  ModuleState(std::span<const IlkModulePart> parts, std::string_view path);

  const IlkModulePart* first_part;
  std::string path;
  std::string origin;  // How messages name it.
  Recording recording;
  bool is_loaded = false;  // One that failed to load is kept too, as types may already refer to it. Needs the lock.

  // These are for a reloadable module.
  Binary* binary = nullptr;
  std::size_t generation = 1;
  std::size_t digest = 0;  // Of the file that it was loaded from.
};

/// Its members need the lock, but for `file`, which never changes.
struct Lineage {
  std::filesystem::path file;
  std::optional<FileStamp> tried = {};
  std::optional<Error> refusal = {};                 // Of the version that was tried, if it had been mapped by then.
  std::vector<const ModuleState*> generations = {};  // Oldest first, and never empty once it can be found.
};

/// Keeps `state` for ever. Needs the lock.
ModuleState& keep_module(std::unique_ptr<ModuleState> state);

/// The newest generation of the reloadable module that was loaded from `file`, if there is one.
std::optional<Module> find_reloadable(const std::filesystem::path& file);

/// Loads the first generation of `file`, which the user calls `path`.
Result<Module> load_reloadable(const std::filesystem::path& file, std::string_view path);

/// Runs `load`, and puts "cannot `verb` `what`" before its failure.
template <class Load>
Result<Module> explained(std::string_view verb, std::string_view what, Load load) noexcept {
  return guarded([&]() -> Result<Module> {
    Result<Module> module = guarded(load);
    if (module) return module;
    return Error::adopt(within(module.error().detach(), {"cannot ", verb, " ", in_quotes(what), ": "}));
  });
}

}  // namespace ilk::detail
