// How composed structs and arrays begin, are copied and end: part by part, or as bytes where that is the same.
#include "core/immortal.hpp"
#include "reflect/composed.hpp"

namespace ilk::detail {
namespace {

struct RunsLifecycle : IlkLifecycle {
  std::span<const Run> runs;
};

std::span<const Run> runs_of(const IlkLifecycle* self) { return static_cast<const RunsLifecycle*>(self)->runs; }

char* part_of(void* object, const Run& run, std::size_t position) {
  return static_cast<char*>(object) + run.offset + position * run.type->size();
}

/// Ends the first `count` values of a run, last first.
void end_run(const Run& run, void* object, std::size_t count) {
  const IlkLifecycle& lifecycle = run.type->lifecycle();
  while (lifecycle.destroy && count > 0) lifecycle.destroy(&lifecycle, part_of(object, run, --count));
}

void end_runs(std::span<const Run> runs, void* object) {
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) end_run(*run, object, run->count);
}

/// Calls `begin(run, position)` for each part that `needs` it. If one throws, those before it are ended.
template <class Needs, class Begin>
void begin_runs(std::span<const Run> runs, void* object, Needs needs, Begin begin) {
  for (std::size_t index = 0; index < runs.size(); ++index) {
    std::size_t made = 0;
    try {
      for (; needs(runs[index]) && made < runs[index].count; ++made) begin(runs[index], made);
    } catch (...) {
      end_run(runs[index], object, made);
      end_runs(runs.first(index), object);
      throw;
    }
  }
}

void construct_runs(const IlkLifecycle* self, void* storage) {
  begin_runs(
      runs_of(self), storage, [](const Run& run) { return run.type->lifecycle().construct != nullptr; },
      [&](const Run& run, std::size_t position) {
        run.type->lifecycle().construct(&run.type->lifecycle(), part_of(storage, run, position));
      });
}

void destroy_runs(const IlkLifecycle* self, void* object) { end_runs(runs_of(self), object); }

void* manage_runs(const IlkLifecycle* self, int operation, void* target, void* source) {
  const std::uintptr_t flags = operation == ILK_MOVE || operation == ILK_MOVE_ASSIGN ? Raw::movable : 0;
  const auto from = [&](const Run& run, std::size_t position) {
    return Raw::of(*run.type, flags, word(part_of(source, run, position)));
  };
  if (operation == ILK_COPY || operation == ILK_MOVE) {
    begin_runs(
        runs_of(self), target, [](const Run&) { return true; },
        [&](const Run& run, std::size_t position) {
          or_throw(construct_from(part_of(target, run, position), from(run, position)));
        });
    return nullptr;
  }
  for (const Run& run : runs_of(self)) {
    for (std::size_t position = 0; position < run.count; ++position)
      or_throw(assign_from(part_of(target, run, position), from(run, position)));
  }
  return nullptr;
}

}  // namespace

const IlkLifecycle* lifecycle_of_runs(const std::vector<Run>& runs, std::size_t size, std::size_t align) {
  IlkLifecycle whole = plain_lifecycle<1, 1>;
  whole.size = size;
  whole.align = static_cast<std::uint32_t>(align);
  for (const Run& run : runs) {
    const IlkLifecycle& part = run.type->lifecycle();
    whole.flags &= part.flags | ILK_ZERO_FIRST;
    if (part.construct) whole.construct = construct_runs;
    if (part.destroy) whole.destroy = destroy_runs;
  }
  if (!(whole.flags & ILK_TRIVIAL_COPY)) whole.manage = manage_runs;
  return &make_immortal<RunsLifecycle>(whole, copy_items<Run>(runs));
}

}  // namespace ilk::detail
