// Loading the generations of a reloadable module.
#include <algorithm>
#include <list>

#include <ilk/module/reload.hpp>

#include "core/immortal.hpp"
#include "module/state.hpp"

namespace ilk {
namespace detail {
namespace {

struct Lineages {
  std::recursive_mutex loading;  // Held from reading a file until it is in service, and never taken under the lock.
  std::list<Lineage> all;        // Needs the lock.
};

/// Maps a snapshot, with what its static constructors ask for counted as its own.
Result<MappedModule> open_as(const Binary& binary, const Snapshot& snapshot, const std::filesystem::path& file) {
  const Binary* const outer = std::exchange(binary_being_opened, &binary);
  Result<MappedModule> mapped = guarded([&] { return map_snapshot(snapshot, file); });
  binary_being_opened = outer;
  return mapped;
}

Result<Module> put_in_service(Binary& binary, const Snapshot& snapshot, std::string_view path) {
  Lineage& lineage = *binary.lineage;
  const Result<MappedModule> mapped = open_as(binary, snapshot, lineage.file);
  if (!mapped) return mapped.error();
  auto lock = lock_registry();
  place_binary(binary, mapped->extent);
  lock.unlock();
  auto recorded = std::make_unique<ModuleState>(mapped->parts, path);

  lock.lock();
  ModuleState& state = keep_module(std::move(recorded));
  state.binary = &binary;
  state.generation = lineage.generations.size() + 1;
  state.digest = snapshot.digest;
  lineage.generations.reserve(state.generation);
  const Recording* previous = lineage.generations.empty() ? nullptr : &lineage.generations.back()->recording;
  const Result<void> committed = state.recording.commit(state.origin, &binary, previous);
  if (!committed) return lineage.refusal.emplace(committed.error());
  state.is_loaded = true;
  lineage.generations.push_back(&state);
  return Module(state);
}

/// Needs `loading`, which is enough to read the lineage.
Result<Module> load_generation(Lineage& lineage, std::string_view path) {
  std::optional<FileStamp> tried = lineage.tried;
  const Result<Snapshot> snapshot = take_snapshot(lineage.file, tried);
  auto lock = lock_registry();
  if (std::exchange(lineage.tried, tried) != tried) lineage.refusal.reset();
  if (!snapshot) return snapshot.error();
  if (lineage.refusal) return *lineage.refusal;  // Each try would keep another copy mapped.
  if (!lineage.generations.empty() && lineage.generations.back()->digest == snapshot->digest)
    return Module(*lineage.generations.back());
  Binary& binary = add_binary(&lineage);
  lock.unlock();
  Result<Module> module = guarded([&] { return put_in_service(binary, *snapshot, path); });
  lock.lock();
  if (!module) binary.retired_at = 0;
  return module;
}

}  // namespace

std::optional<Module> find_reloadable(const std::filesystem::path& file) {
  const auto lock = lock_registry();
  std::error_code missing;
  for (const Lineage& lineage : global<Lineages>().all) {
    if (!lineage.generations.empty() && (lineage.file == file || equivalent(lineage.file, file, missing)))
      return Module(*lineage.generations.back());
  }
  return std::nullopt;
}

Result<Module> load_reloadable(const std::filesystem::path& file, std::string_view path) {
  auto& [loading, all] = global<Lineages>();
  const std::lock_guard one_at_a_time(loading);
  if (const std::optional<Module> loaded = find_reloadable(file)) return *loaded;
  auto lock = lock_registry();
  const auto failed_before = std::ranges::find(all, file, &Lineage::file);
  Lineage& lineage = failed_before != all.end() ? *failed_before : all.emplace_back(Lineage{file});
  lock.unlock();
  return load_generation(lineage, path);
}

}  // namespace detail

Result<Module> reload(Module module) noexcept {
  return detail::explained("reload", module.state_->origin, [&]() -> Result<Module> {
    if (!module.is_reloadable()) {
      return Error(ErrorKind::unsupported,
                   "it is not reloadable; build it with `ilk build --reloadable`, or RELOADABLE in ilk_add_module");
    }
    const std::lock_guard one_at_a_time(detail::global<detail::Lineages>().loading);
    return detail::load_generation(*module.state_->binary->lineage, module.path());
  });
}

bool Module::is_reloadable() const noexcept { return state_->binary != nullptr; }
std::size_t Module::generation() const noexcept { return state_->generation; }

Module Module::newest() const noexcept {
  if (!is_reloadable()) return *this;
  const auto lock = detail::lock_registry();
  return Module(*state_->binary->lineage->generations.back());
}

bool Module::has_changed() const noexcept {
  if (!is_reloadable()) return false;
  const detail::Lineage& lineage = *state_->binary->lineage;
  const std::optional<detail::FileStamp> stamp = detail::stamp_of(lineage.file);
  const auto lock = detail::lock_registry();
  return lineage.generations.back() != state_ || (stamp && stamp != lineage.tried);
}

}  // namespace ilk
