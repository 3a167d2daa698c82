// A virtual call from C++ that a run-time class answers, beside one that goes on to a std::function.
#include <cstddef>
#include <functional>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

#include "harness.hpp"
#include "model/inputs.hpp"

namespace bench {
namespace {

struct Task {
  virtual ~Task() = default;
  virtual int cost(int size) const { return size; }
};

struct TaskShim : ilk::Shim<Task> {
  ILK_OVERRIDE(int, cost, (int size) const, (size));
};

struct ForwardingTask : Task {
  int cost(int size) const override { return body(size); }

  std::function<int(int)> body = [](int size) { return size + 1; };
};

}  // namespace
}  // namespace bench

ILK_MODULE(tasks, m) { m.type<bench::Task>("Task").method<&bench::Task::cost>("cost"); }

static void load_tasks() { ILK_LOAD(tasks).value(); }

namespace bench {
namespace {

void call_cost(benchmark::State& state, const Task* task) {
  measure(state, [&](std::size_t) { return task->cost(steps); }, equals(steps + 1));
}

BENCH(override_call, floor) {
  const ForwardingTask task;
  call_cost(state, &task);
}

BENCH(override_call, ilk) {
  load_tasks();
  ilk::add_shim<TaskShim>().value();
  const ilk::Class chore =
      ilk::make_class("Chore", {ilk::type_of<Task>()}, {{"cost", [](ilk::Self, int size) { return size + 1; }}})
          .value();
  const ilk::Value object = chore.create().value();
  call_cost(state, &object.as<const Task&>().value());
}

}  // namespace
}  // namespace bench
