#include <algorithm>
#include <memory>

#include <ilk/module/module.hpp>

#include "core/immortal.hpp"
#include "module/state.hpp"

namespace ilk {
namespace detail {
namespace {

using Modules = std::vector<std::unique_ptr<ModuleState>>;

const ModuleState* find_loaded(const IlkModulePart* first_part) {
  const auto lock = lock_registry();
  const auto is_it = [&](const auto& state) { return state->is_loaded && state->first_part == first_part; };
  const auto found = std::ranges::find_if(global<Modules>(), is_it);
  return found == global<Modules>().end() ? nullptr : found->get();
}

/// The parts' code is the user's and runs outside the lock, so two threads may both record. The first to finish wins.
Result<Module> load_parts(std::span<const IlkModulePart> parts, std::string_view path) {
  if (const ModuleState* loaded = find_loaded(parts.data())) return Module(*loaded);
  auto recorded = std::make_unique<ModuleState>(parts, path);
  const auto lock = lock_registry();
  if (const ModuleState* loaded = find_loaded(parts.data())) return Module(*loaded);
  ModuleState& state = keep_module(std::move(recorded));
  if (const Result<void> committed = state.recording.commit(state.origin); !committed) return committed.error();
  state.is_loaded = true;
  return Module(state);
}

Result<Module> load_file(const std::string& path) {
  if (path.find('\0') != std::string::npos) return Error(ErrorKind::bad_module, "the path holds a null byte");
  // Given a relative path, dlopen would search the library path, or give what that path meant in another folder.
  std::error_code unknown;
  const std::filesystem::path file = std::filesystem::absolute(path, unknown);
  if (const std::optional<Module> loaded = find_reloadable(file)) return *loaded;
  const Result<bool> is_reloadable = inspect_module(path);
  if (!is_reloadable) return is_reloadable.error();
  if (*is_reloadable) return load_reloadable(file, path);
  const Result<MappedModule> mapped = map_module(file);
  if (!mapped) return mapped.error();
  if (const auto lock = lock_registry(); !find_loaded(mapped->parts.data()))
    place_binary(add_binary(nullptr), mapped->extent);
  return load_parts(mapped->parts, path);
}

}  // namespace

ModuleState::ModuleState(std::span<const IlkModulePart> parts, std::string_view path)
    : first_part(parts.data()),
      path(path),
      origin(path.empty() ? "module " + std::string(first_part->name) : path),
      recording(parts) {
  // C names its types. The built-in names arrive at the first miss, which must not hold the lock.
  if (!recording.natives.empty()) static_cast<void>(ilk::find_type(""));
}

ModuleState& keep_module(std::unique_ptr<ModuleState> state) {
  return *global<Modules>().emplace_back(std::move(state));
}

}  // namespace detail

Result<Module> load(std::string_view path) noexcept {
  return detail::explained("load", path, [&] { return detail::load_file(std::string(path)); });
}

Result<Module> load(const IlkModulePart& part) noexcept {
  return detail::explained("load", part.name, [&] { return detail::load_parts({&part, 1}, {}); });
}

std::string_view Module::name() const noexcept { return state_->first_part->name; }
std::string_view Module::path() const noexcept { return state_->path; }
const Type* Module::find_type(std::string_view name) const noexcept { return state_->recording.names.find(name); }
std::span<const Type* const> Module::types() const noexcept { return state_->recording.described; }
const Type& Module::scope() const noexcept { return *state_->recording.globals.type; }

Result<const Type&> Module::type(std::string_view name) const noexcept {
  return state_->recording.names.get(name, state_->origin);
}

std::vector<Alias> Module::aliases() const {
  std::vector<Alias> aliases;
  for (const detail::Record& alias : state_->recording.aliases)
    aliases.push_back({alias.text(), &detail::resolve(alias.use())});
  return aliases;
}

std::vector<Skipped> Module::skipped() const {
  const auto lock = detail::lock_registry();
  std::vector<Skipped> skipped;
  const auto collect = [&](const detail::Record& record) {
    if (record.kind() == ILK_RECORD_SKIPPED)
      skipped.push_back({record.text(), static_cast<const char*>(record.detail)});
  };
  for (const detail::Scope* scope : state_->recording.types) scope->for_each(collect);
  for (const detail::Scope* scope : state_->recording.shims) scope->for_each(collect);
  state_->recording.globals.for_each(collect);
  return skipped;
}

std::vector<Module> modules() {
  const auto lock = detail::lock_registry();
  std::vector<Module> all;
  for (const auto& state : detail::global<detail::Modules>()) {
    if (state->is_loaded) all.emplace_back(*state);
  }
  return all;
}

}  // namespace ilk
