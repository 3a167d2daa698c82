// Making, sharing and destroying objects.
#include <atomic>
#include <cstddef>
#include <memory>

#include "harness.hpp"
#include "model/entt_model.hpp"
#include "model/ilk_model.hpp"
#include "model/model.hpp"

namespace bench {
namespace {

bool is_new(const Particle& particle) { return particle.charge == Particle().charge; }

BENCH(create, floor) {
  auto create = [](std::size_t) { return std::unique_ptr<Root>(new Particle); };
  measure(state, create, [](const auto& made, std::size_t) { return is_new(dynamic_cast<Particle&>(*made)); });
}

BENCH(create, make_shared) {
  auto create = [](std::size_t) { return std::make_shared<Particle>(); };
  measure(state, create, [](const auto& made, std::size_t) { return is_new(*made); });
}

BENCH(create, entt) {
  const entt::meta_type type = entt_type("Particle");
  auto create = [&](std::size_t) { return type.construct(); };
  measure(state, create, [](const entt::meta_any& made, std::size_t) { return is_new(made.cast<const Particle&>()); });
}

BENCH(create, ilk) {
  const ilk::Type& type = ilk_type("Particle");
  auto create = [&](std::size_t) { return type.create().value(); };
  measure(state, create,
          [](const ilk::Value& made, std::size_t) { return is_new(made.as<const Particle&>().value()); });
}

BENCH(retain_release, floor) {
  std::atomic<int> count = 1;
  auto retain_release = [&](std::size_t) {
    count.fetch_add(1, std::memory_order_relaxed);
    consume(&count);
    return count.fetch_sub(1, std::memory_order_acq_rel);
  };
  measure(state, retain_release, equals(2));
}

BENCH(retain_release, shared_ptr) {
  const auto particle = std::make_shared<Particle>();
  auto copy = [&](std::size_t) { return particle; };
  measure(state, copy, [&](const auto& shared, std::size_t) { return shared == particle && shared.use_count() == 2; });
}

BENCH(retain_release, ilk) {
  const ilk::Value particle = ilk_type("Particle").create().value();
  auto copy = [&](std::size_t) { return particle; };
  measure(state, copy, [&](const ilk::Value& shared, std::size_t) { return shared.address() == particle.address(); });
}

}  // namespace
}  // namespace bench
