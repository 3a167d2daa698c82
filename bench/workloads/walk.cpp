// Visiting every field of every element of a vector, as a serializer does. The rows give the time for one field.
#include <cstddef>
#include <span>
#include <vector>

#include "harness.hpp"
#include "model/entt_model.hpp"
#include "model/ilk_model.hpp"
#include "model/model.hpp"

namespace bench {
namespace {

constexpr std::size_t sample_count = 10'000;
constexpr Shape every_field{.items = 4 * sample_count};

auto is_total() {
  const Sample sample;
  return equals(sample_count * (sample.x + sample.y + sample.z + sample.weight));
}

BENCH(walk, floor) {
  const std::vector<Sample> samples(sample_count);
  const std::vector<std::size_t> offsets = {offsetof(Sample, x), offsetof(Sample, y), offsetof(Sample, z),
                                            offsetof(Sample, weight)};
  auto walk = [&](std::size_t) {
    double total = 0;
    for (const Sample& sample : samples) {
      const char* address = reinterpret_cast<const char*>(&sample);
      for (std::size_t offset : offsets) total += *reinterpret_cast<const double*>(address + offset);
    }
    return total;
  };
  measure(state, walk, is_total(), every_field);
}

BENCH(walk, entt) {
  std::vector<Sample> samples(sample_count);
  std::vector<entt::meta_data> fields;
  for (const auto& [id, field] : entt_type("Sample").data()) fields.push_back(field);
  entt::meta_any sequence = entt::forward_as_meta(samples);
  auto walk = [&](std::size_t) {
    double total = 0;
    for (entt::meta_any sample : sequence.as_sequence_container()) {
      for (const entt::meta_data& field : fields) total += field.get(sample).cast<double>();
    }
    return total;
  };
  measure(state, walk, is_total(), every_field);
}

BENCH(walk, ilk) {
  std::vector<Sample> samples(sample_count);
  const std::span<const ilk::Member* const> fields = ilk_type("Sample").fields();
  const ilk::View sequence(samples);
  auto walk = [&](std::size_t) {
    double total = 0;
    for (const ilk::View sample : sequence.elements().value()) {
      for (const ilk::Member* field : fields) total += field->get<double>(sample).value();
    }
    return total;
  };
  measure(state, walk, is_total(), every_field);
}

}  // namespace
}  // namespace bench
