// Calling a method and taking its result.
#include <cstddef>
#include <utility>

#include "harness.hpp"
#include "model/entt_model.hpp"
#include "model/ilk_model.hpp"
#include "model/inputs.hpp"

namespace bench {
namespace {

auto is_advanced() { return equals(Particle().advance(steps, dt)); }

[[gnu::always_inline]] inline double to_double(ilk::Result<ilk::Value>&& result) {
  return std::move(result).value().as<double>().value();
}

double advance_thunk(const void* particle, int count, double interval) {
  return static_cast<const Particle*>(particle)->advance(count, interval);
}

/// Times EnTT calling a method of Radio through a handle. The argument goes by reference, so that it is not copied.
template <class Argument>
void call_radio_with_entt(benchmark::State& state, const char* name, const Argument& argument, double expected) {
  Radio radio;
  const entt::meta_func method = entt_type("Radio").func(entt_id(name));
  auto call = [&](std::size_t) {
    return method.invoke(radio, entt::forward_as_meta(argument)).template cast<double>();
  };
  measure(state, call, equals(expected));
}

/// The same for ilk.
template <class Argument>
void call_radio_with_ilk(benchmark::State& state, const char* name, const Argument& argument, double expected) {
  Radio radio;
  const ilk::Member& method = ilk_member("Radio", name);
  const ilk::View view(radio);
  measure(state, [&](std::size_t) { return to_double(method.call(view, argument)); }, equals(expected));
}

BENCH(call, floor) {
  Particle particle;
  auto* thunk = &advance_thunk;
  measure(state, [&](std::size_t) { return thunk(&particle, steps, dt); }, is_advanced());
}

BENCH(call, entt) {
  Particle particle;
  const entt::meta_func advance = entt_type("Particle").func(entt_id(advance_name));
  measure(state, [&](std::size_t) { return advance.invoke(particle, steps, dt).cast<double>(); }, is_advanced());
}

BENCH(call, ilk) {
  Particle particle;
  const ilk::Member& advance = ilk_member("Particle", advance_name);
  const ilk::View view(particle);
  measure(state, [&](std::size_t) { return to_double(advance.call(view, steps, dt)); }, is_advanced());
}

BENCH(call_by_name, entt) {
  Particle particle;
  const entt::meta_type type = entt_type("Particle");
  // This is EnTT's fastest way: meta_type::invoke would also look among overloads.
  auto call = [&](std::size_t) { return type.func(entt_id(advance_name)).invoke(particle, steps, dt).cast<double>(); };
  measure(state, call, is_advanced());
}

BENCH(call_by_name, ilk) {
  Particle particle;
  const ilk::View view(ilk_type("Particle"), &particle);
  measure(state, [&](std::size_t) { return to_double(view.call(advance_name, steps, dt)); }, is_advanced());
}

BENCH(call_owned, entt) {
  entt::meta_any particle = entt_type("Particle").construct();
  const entt::meta_func advance = particle.type().func(entt_id(advance_name));
  measure(state, [&](std::size_t) { return advance.invoke(particle, steps, dt).cast<double>(); }, is_advanced());
}

BENCH(call_owned, ilk) {
  const ilk::Value particle = ilk_type("Particle").create().value();
  const ilk::Member& advance = ilk_member("Particle", advance_name);
  measure(state, [&](std::size_t) { return to_double(advance.call(particle, steps, dt)); }, is_advanced());
}

BENCH(call_second_base, entt) { call_radio_with_entt(state, "reach", dt, Radio().reach(dt)); }
BENCH(call_second_base, ilk) { call_radio_with_ilk(state, "reach", dt, Radio().reach(dt)); }

BENCH(call_virtual_base, entt) { call_radio_with_entt(state, "power", dt, Radio().power(dt)); }
BENCH(call_virtual_base, ilk) { call_radio_with_ilk(state, "power", dt, Radio().power(dt)); }

BENCH(call_overloaded, entt) {
  Radio radio;
  const entt::meta_type type = entt_type("Radio");
  auto call = [&](std::size_t) { return type.invoke(entt_id(tune_name), radio, dt).cast<double>(); };
  measure(state, call, equals(radio.tune(dt)));
}

BENCH(call_overloaded, ilk) {
  Radio radio;
  const ilk::View view(ilk_type("Radio"), &radio);
  measure(state, [&](std::size_t) { return to_double(view.call(tune_name, dt)); }, equals(radio.tune(dt)));
}

// An int goes to a parameter that is a double.
BENCH(call_converting, entt) {
  Particle particle;
  const entt::meta_func advance = entt_type("Particle").func(entt_id(advance_name));
  auto call = [&](std::size_t) { return advance.invoke(particle, steps, steps).cast<double>(); };
  measure(state, call, equals(particle.advance(steps, steps)));
}

BENCH(call_converting, ilk) {
  Particle particle;
  const ilk::Member& advance = ilk_member("Particle", advance_name);
  const ilk::View view(particle);
  auto call = [&](std::size_t) { return to_double(advance.call(view, steps, steps)); };
  measure(state, call, equals(particle.advance(steps, steps)));
}

BENCH(call_with_string, entt) { call_radio_with_entt(state, "send", message, Radio().send(message)); }
BENCH(call_with_string, ilk) { call_radio_with_ilk(state, "send", message, Radio().send(message)); }

BENCH(call_with_object, entt) { call_radio_with_entt(state, "weigh", Sample(), Radio().weigh(Sample())); }
BENCH(call_with_object, ilk) { call_radio_with_ilk(state, "weigh", Sample(), Radio().weigh(Sample())); }

BENCH(call_with_derived, entt) { call_radio_with_entt(state, "track", Particle(), Radio().track(Particle())); }
BENCH(call_with_derived, ilk) { call_radio_with_ilk(state, "track", Particle(), Radio().track(Particle())); }

}  // namespace
}  // namespace bench
