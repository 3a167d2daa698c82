#include <algorithm>
#include <memory>

#include <ilk/module/module.hpp>

#include "core/failure.hpp"
#include "core/immortal.hpp"
#include "describe/recording.hpp"
#include "module/loader.hpp"

namespace ilk {
namespace detail {

struct ModuleState {
  ModuleState(std::span<const IlkModulePart> parts, std::string_view path)
      : first_part(parts.data()),
        path(path),
        origin(path.empty() ? "module " + std::string(first_part->name) : path),
        recording(parts) {}

  const IlkModulePart* first_part;
  std::string path;
  std::string origin;  // How messages name it.
  Recording recording;
};

namespace {

using Modules = std::vector<std::unique_ptr<ModuleState>>;

const ModuleState* find_loaded(const IlkModulePart* first_part) {
  const auto lock = lock_registry();
  const auto found = std::ranges::find(global<Modules>(), first_part, &ModuleState::first_part);
  return found == global<Modules>().end() ? nullptr : found->get();
}

/// The parts' code is the user's and runs outside the lock, so two threads may both record. The first to finish wins.
Result<Module> load_parts(std::span<const IlkModulePart> parts, std::string_view path) {
  if (const ModuleState* loaded = find_loaded(parts.data())) return Module(*loaded);
  auto recorded = std::make_unique<ModuleState>(parts, path);
  // C names its types. The built-in names arrive at the first miss, which must not hold the lock.
  if (!recorded->recording.natives.empty()) static_cast<void>(ilk::find_type(""));
  const auto lock = lock_registry();
  if (const ModuleState* loaded = find_loaded(parts.data())) return Module(*loaded);
  ModuleState& state = *global<Modules>().emplace_back(std::move(recorded));
  if (const Result<void> committed = guarded([&] { return state.recording.commit(state.origin); }); !committed) {
    state.first_part = nullptr;  // Types may already refer to it, so it stays; but the next load starts afresh.
    return committed.error();
  }
  return Module(state);
}

template <class Load>
Result<Module> explained(std::string_view what, Load load) noexcept {
  return guarded([&]() -> Result<Module> {
    Result<Module> module = guarded(load);
    if (module) return module;
    return Error::adopt(within(module.error().detach(), {"cannot load ", in_quotes(what), ": "}));
  });
}

}  // namespace
}  // namespace detail

Result<Module> load(std::string_view path) noexcept {
  return detail::explained(path, [&]() -> Result<Module> {
    const auto parts = detail::open_module(std::string(path));
    if (!parts) return parts.error();
    return detail::load_parts(*parts, path);
  });
}

Result<Module> load(const IlkModulePart& part) noexcept {
  return detail::explained(part.name, [&]() -> Result<Module> { return detail::load_parts({&part, 1}, {}); });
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
  state_->recording.globals.for_each(collect);
  return skipped;
}

}  // namespace ilk
