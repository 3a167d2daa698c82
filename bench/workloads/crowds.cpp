// The usual operations in less quiet company: many types in rotation, and a second thread doing the same.
#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "harness.hpp"
#include "model/entt_model.hpp"
#include "model/ilk_model.hpp"
#include "model/model.hpp"

namespace bench {
namespace {

constexpr std::size_t object_count = 1024;

/// Reads a field by name from each of the objects in turn. They are of `type_count` different types.
void read_in_rotation(benchmark::State& state, std::size_t type_count) {
  const std::string name = "value";
  const ilk::Type& number = ilk::type_of<std::size_t>();
  std::vector<ilk::Value> objects;
  for (std::size_t i = 0; i < object_count; ++i) {
    const std::string own_name = "own" + std::to_string(i % type_count);
    objects.push_back(ilk::struct_of({{own_name, number}, {name, number}})->create(0, i).value());
  }
  auto read = [&](std::size_t i) { return objects[i % object_count].get<std::size_t>(name).value(); };
  measure(state, read, [](std::size_t found, std::size_t i) { return found == i; }, {.inputs = object_count});
}

BENCH(get_in_rotation, one_type) { read_in_rotation(state, 1); }
BENCH(get_in_rotation, ilk) { read_in_rotation(state, object_count); }

/// As measure, while another thread runs the operation too.
template <class Operation, class Check>
void measure_in_company(benchmark::State& state, const Operation& operation, Check is_right) {
  std::atomic<bool> has_started = false;
  const std::jthread other([&](const std::stop_token& stop) {
    has_started = true;
    for (std::size_t i = 0; !stop.stop_requested(); ++i) consume(operation(i));
  });
  while (!has_started) std::this_thread::yield();
  measure(state, operation, is_right);
}

BENCH(create_two_threads, make_shared) {
  auto create = [](std::size_t) { return std::make_shared<Particle>(); };
  measure_in_company(state, create, [](const auto& made, std::size_t) { return made->charge == Particle().charge; });
}

BENCH(create_two_threads, ilk) {
  const ilk::Type& type = ilk_type("Particle");
  measure_in_company(
      state, [&](std::size_t) { return type.create().value(); },
      [](const ilk::Value& made, std::size_t) { return made.get<double>("charge").value() == Particle().charge; });
}

// The call converts an argument, so both threads use the plan that the function keeps.
BENCH(call_two_threads, entt) {
  Particle particle;
  const entt::meta_type type = entt_type("Particle");
  const std::string name = "advance";
  auto call = [&](std::size_t) { return type.invoke(entt_id(name), particle, 2, 2).cast<double>(); };
  measure_in_company(state, call, equals(particle.advance(2, 2)));
}

BENCH(call_two_threads, ilk) {
  Particle particle;
  const ilk::View view(ilk_type("Particle"), &particle);
  const std::string name = "advance";
  auto call = [&](std::size_t) { return view.call(name, 2, 2).value().as<double>().value(); };
  measure_in_company(state, call, equals(particle.advance(2, 2)));
}

}  // namespace
}  // namespace bench
