// Carrying objects into a new build of their module. A row gives the time for one object, with its destruction.
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <ilk/ilk.hpp>

#include "harness.hpp"

namespace bench {
namespace {

/// The first generation of a module that has since been reloaded.
ilk::Module load_and_replace_flock() {
  const std::filesystem::path file = ILK_BENCH_FLOCK "." + std::to_string(getpid());
  std::filesystem::copy_file(ILK_BENCH_FLOCK, file, std::filesystem::copy_options::overwrite_existing);
  const ilk::Module first = ilk::load(file.string()).value();
  std::ofstream(file, std::ios::app) << '\n';  // Any change makes it a new build, with new types.
  ilk::reload(first).value();
  std::filesystem::remove(file);
  return first;
}

/// `add` is the method that fills the flock.
ilk::Value old_flock(const char* add, std::size_t count) {
  static const ilk::Module first = load_and_replace_flock();
  ilk::Value flock = first.type("aviary::Flock")->create().value();
  flock.call(add, count).value();
  return flock;
}

std::size_t count_intact(const ilk::Value& flock) { return flock.call("count_intact")->as<std::size_t>().value(); }

void migrate_flock(benchmark::State& state, const char* add, std::size_t count) {
  const ilk::Value old = old_flock(add, count);
  auto is_right = [&](const ilk::Value& made, std::size_t) {
    return made.type() != old.type() && count_intact(made) == count;
  };
  measure(state, [&](std::size_t) { return ilk::migrate(old).value(); }, is_right, {.items = count});
}

void copy_flock(benchmark::State& state, const char* add, std::size_t count) {
  const ilk::Value old = old_flock(add, count);
  auto is_right = [&](const ilk::Value& made, std::size_t) { return count_intact(made) == count; };
  measure(state, [&](std::size_t) { return old.call("copy").value(); }, is_right, {.items = count});
}

constexpr std::size_t flock_size = 1'000;

BENCH(migrate, floor) { copy_flock(state, "add_birds", flock_size); }
BENCH(migrate, ilk) { migrate_flock(state, "add_birds", flock_size); }

BENCH(migrate_shared, floor) { copy_flock(state, "add_pairs", flock_size); }
BENCH(migrate_shared, ilk) { migrate_flock(state, "add_pairs", flock_size); }

BENCH(migrate_many_shared, small) { migrate_flock(state, "add_pairs", flock_size); }
BENCH(migrate_many_shared, ilk) { migrate_flock(state, "add_pairs", 10 * flock_size); }

}  // namespace
}  // namespace bench
