// The same operations on a compiled struct and on its twin that is composed at run time.
#include <cstddef>
#include <span>
#include <vector>

#include <ilk/reflect.hpp>

#include "harness.hpp"
#include "model/ilk_model.hpp"
#include "model/model.hpp"

namespace bench {
namespace {

const ilk::Type& compiled_sample() { return ilk_type("Sample"); }

const ilk::Type& composed_sample() {
  const ilk::Type& real = ilk::type_of<double>();
  static const ilk::Type& fields = ilk::struct_of({{"x", real}, {"y", real}, {"z", real}, {"weight", real}}).value();
  static const ilk::Type& named = ilk::named_type("ComposedSample", fields).value();
  return named;
}

void get_weight(benchmark::State& state, const ilk::Type& type) {
  Sample sample;
  const ilk::View view(type, &sample);
  const ilk::Symbol name("weight");
  measure(state, [&](std::size_t) { return view.get<double>(name).value(); }, equals(sample.weight));
}

void create_sample(benchmark::State& state, const ilk::Type& type) {
  auto create = [&](std::size_t) { return type.create().value(); };
  measure(state, create, [&](const ilk::Value& made, std::size_t) { return made.type() == type; });
}

constexpr std::size_t walked_count = 10'000;

void walk_samples(benchmark::State& state, ilk::View sequence) {
  const std::span<const ilk::Member* const> fields = sequence.type().elem()->fields();
  for (const ilk::View sample : sequence.elements().value()) {
    for (const ilk::Member* field : fields) field->set(sample, 1.0).value();
  }
  auto walk = [&](std::size_t) {
    double total = 0;
    for (const ilk::View sample : sequence.elements().value()) {
      for (const ilk::Member* field : fields) total += field->get<double>(sample).value();
    }
    return total;
  };
  measure(state, walk, equals(4.0 * walked_count), {.items = 4 * walked_count});
}

BENCH(composed_get, compiled) { get_weight(state, compiled_sample()); }
BENCH(composed_get, ilk) { get_weight(state, composed_sample()); }

BENCH(composed_create, compiled) { create_sample(state, compiled_sample()); }
BENCH(composed_create, ilk) { create_sample(state, composed_sample()); }

BENCH(composed_walk, compiled) {
  compiled_sample();  // Loads its description.
  std::vector<Sample> samples(walked_count);
  walk_samples(state, ilk::View(samples));
}

BENCH(composed_walk, ilk) {
  const ilk::Type& type = ilk::slice_of(composed_sample()).value();
  const ilk::Value samples = ilk::make_slice(type, walked_count, walked_count).value();
  walk_samples(state, samples);
}

}  // namespace
}  // namespace bench
