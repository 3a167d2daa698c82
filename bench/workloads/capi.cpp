// Get, set and call through the C API, beside the rows of C++.
#include <cstddef>
#include <vector>

#include <ilk/capi/casts.hpp>

#include "capi_loops.h"
#include "harness.hpp"
#include "model/ilk_model.hpp"
#include "model/inputs.hpp"

namespace bench {
namespace {

constexpr std::size_t rounds = 16 * field_count;
constexpr Shape in_rounds{.items = rounds};

IlkValue lend_to_c(Particle& particle) { return ilk::to_c(ilk::View(ilk_type("Particle"), &particle)); }
const IlkMember* member_for_c(std::string_view name) { return ilk::to_c(&ilk_member("Particle", name)); }

BENCH(field_get, ilk_c) {
  Particle particle;
  const IlkMember* charge = member_for_c("charge");
  const IlkValue object = lend_to_c(particle);
  measure(state, [&](std::size_t) { return c_get_field(charge, object, rounds); }, equals(particle.charge), in_rounds);
}

BENCH(field_set, ilk_c) {
  Particle particle;
  const IlkMember* charge = member_for_c("charge");
  const IlkValue object = lend_to_c(particle);
  const auto is_set = [&](bool succeeded, std::size_t) { return succeeded && particle.charge == new_charge; };
  measure(state, [&](std::size_t) { return c_set_field(charge, object, &new_charge, rounds); }, is_set, in_rounds);
}

BENCH(get_by_name, ilk_c) {
  Particle particle;
  const IlkValue object = lend_to_c(particle);
  std::vector<IlkText> names;
  for (const std::string& name : field_names) names.push_back(ilk::to_c(name));
  const auto is_last_field = [&](IlkValue got, std::size_t) {
    std::int32_t number = 0;
    return ilk_value_to_int32(got, &number, nullptr) && number == particle.bounce_count;
  };
  measure(state, [&](std::size_t) { return c_get_by_name(names.data(), object, rounds); }, is_last_field, in_rounds);
}

BENCH(call, ilk_c) {
  Particle particle;
  const IlkMember* advance = member_for_c(advance_name);
  const IlkValue object = lend_to_c(particle);
  const auto call = [&](std::size_t) { return c_call(advance, object, &steps, &dt, rounds); };
  measure(state, call, equals(particle.advance(steps, dt)), in_rounds);
}

BENCH(call_by_name, ilk_c) {
  Particle particle;
  const IlkValue object = lend_to_c(particle);
  const IlkText name = ilk::to_c(advance_name);
  const auto call = [&](std::size_t) { return c_call_by_name(&name, object, &steps, &dt, rounds); };
  measure(state, call, equals(particle.advance(steps, dt)), in_rounds);
}

}  // namespace
}  // namespace bench
