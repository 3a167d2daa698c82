// Reading and writing one field of an object.
#include <cstddef>
#include <string>
#include <vector>

#include "harness.hpp"
#include "model/entt_model.hpp"
#include "model/ilk_model.hpp"
#include "model/inputs.hpp"

namespace bench {
namespace {

constexpr Shape every_field{.inputs = field_count};

bool is_entt_field(const entt::meta_any& got, std::size_t i) {
  const auto* text = got.try_cast<std::string>();
  return (text ? static_cast<double>(text->size()) : got.allow_cast<double>().cast<double>()) == field_value(i);
}

bool is_ilk_field(const ilk::Value& got, std::size_t i) {
  const bool is_text = got.kind() == ilk::Kind::string;
  return (is_text ? static_cast<double>(got.len().value()) : got.as<double>().value()) == field_value(i);
}

auto has_new_charge(const Particle& particle) {
  return [&particle](bool succeeded, std::size_t) { return succeeded && particle.charge == new_charge; };
}

std::ptrdiff_t offset_of_charge(Particle& particle) {
  return reinterpret_cast<char*>(&particle.charge) - reinterpret_cast<char*>(&particle);
}

/// Times EnTT reading a double through a handle that it found on `type`.
template <class T>
void read_with_entt(benchmark::State& state, const char* type, const char* name, double expected) {
  T object;
  const entt::meta_data field = entt_type(type).data(entt_id(name));
  measure(state, [&](std::size_t) { return field.get(object).template cast<double>(); }, equals(expected));
}

/// The same for ilk.
template <class T>
void read_with_ilk(benchmark::State& state, const char* type, const char* name, double expected) {
  T object;
  const ilk::Member& field = ilk_member(type, name);
  const ilk::View view(object);
  measure(state, [&](std::size_t) { return field.get<double>(view).value(); }, equals(expected));
}

BENCH(field_get, floor) {
  Particle particle;
  char* address = reinterpret_cast<char*>(&particle);
  std::ptrdiff_t offset = offset_of_charge(particle);
  measure(state, [&](std::size_t) { return *reinterpret_cast<double*>(address + offset); }, equals(particle.charge));
}

BENCH(field_get, entt) { read_with_entt<Particle>(state, "Particle", "charge", Particle().charge); }
BENCH(field_get, ilk) { read_with_ilk<Particle>(state, "Particle", "charge", Particle().charge); }

BENCH(field_set, floor) {
  Particle particle;
  char* address = reinterpret_cast<char*>(&particle);
  std::ptrdiff_t offset = offset_of_charge(particle);
  auto write = [&](std::size_t) {
    *reinterpret_cast<double*>(address + offset) = new_charge;
    return true;
  };
  measure(state, write, has_new_charge(particle));
}

BENCH(field_set, entt) {
  Particle particle;
  const entt::meta_data charge = entt_type("Particle").data(entt_id("charge"));
  measure(state, [&](std::size_t) { return charge.set(particle, new_charge); }, has_new_charge(particle));
}

BENCH(field_set, ilk) {
  Particle particle;
  const ilk::Member& charge = ilk_member("Particle", "charge");
  const ilk::View view(particle);
  measure(state, [&](std::size_t) { return charge.set(view, new_charge).ok(); }, has_new_charge(particle));
}

BENCH(get_by_name, entt) {
  Particle particle;
  const entt::meta_type type = entt_type("Particle");
  auto read = [&](std::size_t i) { return type.get(entt_id(field_names[i % field_count]), particle); };
  measure(state, read, is_entt_field, every_field);
}

BENCH(get_by_name, ilk) {
  Particle particle;
  const ilk::View view(ilk_type("Particle"), &particle);
  auto read = [&](std::size_t i) { return view.get(field_names[i % field_count]).value(); };
  measure(state, read, is_ilk_field, every_field);
}

BENCH(get_by_symbol, entt) {
  Particle particle;
  const entt::meta_type type = entt_type("Particle");
  std::vector<entt::id_type> ids;
  for (const std::string& name : field_names) ids.push_back(entt_id(name));
  measure(state, [&](std::size_t i) { return type.get(ids[i % field_count], particle); }, is_entt_field, every_field);
}

BENCH(get_by_symbol, ilk) {
  Particle particle;
  const ilk::View view(ilk_type("Particle"), &particle);
  const std::vector<ilk::Symbol> symbols(field_names.begin(), field_names.end());
  measure(state, [&](std::size_t i) { return view.get(symbols[i % field_count]).value(); }, is_ilk_field, every_field);
}

BENCH(field_get_owned, entt) {
  entt::meta_any particle = entt_type("Particle").construct();
  const entt::meta_data charge = particle.type().data(entt_id("charge"));
  measure(state, [&](std::size_t) { return charge.get(particle).cast<double>(); }, equals(Particle().charge));
}

BENCH(field_get_owned, ilk) {
  const ilk::Value particle = ilk_type("Particle").create().value();
  const ilk::Member& charge = ilk_member("Particle", "charge");
  measure(state, [&](std::size_t) { return charge.get<double>(particle).value(); }, equals(Particle().charge));
}

BENCH(get_by_name_owned, entt) {
  entt::meta_any particle = entt_type("Particle").construct();
  auto read = [&](std::size_t i) { return particle.get(entt_id(field_names[i % field_count])); };
  measure(state, read, is_entt_field, every_field);
}

BENCH(get_by_name_owned, ilk) {
  const ilk::Value particle = ilk_type("Particle").create().value();
  auto read = [&](std::size_t i) { return particle.get(field_names[i % field_count]).value(); };
  measure(state, read, is_ilk_field, every_field);
}

BENCH(field_get_inherited, entt) { read_with_entt<Particle>(state, "Particle", "created_at", Particle().created_at); }
BENCH(field_get_inherited, ilk) { read_with_ilk<Particle>(state, "Particle", "created_at", Particle().created_at); }

// The handle was found on the base, and is used on a derived object.
BENCH(field_get_base_handle, entt) { read_with_entt<Particle>(state, "Entity", "created_at", Particle().created_at); }
BENCH(field_get_base_handle, ilk) { read_with_ilk<Particle>(state, "Entity", "created_at", Particle().created_at); }

BENCH(field_get_second_base, entt) { read_with_entt<Radio>(state, "Radio", "range", Radio().range); }
BENCH(field_get_second_base, ilk) { read_with_ilk<Radio>(state, "Radio", "range", Radio().range); }

BENCH(field_get_virtual_base, entt) { read_with_entt<Radio>(state, "Radio", "voltage", Radio().voltage); }
BENCH(field_get_virtual_base, ilk) { read_with_ilk<Radio>(state, "Radio", "voltage", Radio().voltage); }

BENCH(get_by_long_name, entt) {
  Radio radio;
  const entt::meta_type type = entt_type("Radio");
  auto read = [&](std::size_t) { return type.get(entt_id(long_name), radio).cast<double>(); };
  measure(state, read, equals(radio.calibrated_signal_to_noise_ratio_in_decibels));
}

BENCH(get_by_long_name, ilk) {
  Radio radio;
  const ilk::View view(ilk_type("Radio"), &radio);
  auto read = [&](std::size_t) { return view.get<double>(long_name).value(); };
  measure(state, read, equals(radio.calibrated_signal_to_noise_ratio_in_decibels));
}

BENCH(get_missing, entt) {
  Particle particle;
  const entt::meta_type type = entt_type("Particle");
  measure(state, [&](std::size_t) { return bool(type.get(entt_id(missing_name), particle)); }, equals(false));
}

BENCH(get_missing, ilk) {
  Particle particle;
  const ilk::View view(ilk_type("Particle"), &particle);
  measure(state, [&](std::size_t) { return view.get(missing_name).ok(); }, equals(false));
}

// Unlike get_missing, this asks only whether the member exists, so there is no error to make.
BENCH(find_missing, entt) {
  const entt::meta_type type = entt_type("Particle");
  measure(state, [&](std::size_t) { return bool(type.data(entt_id(missing_name))); }, equals(false));
}

BENCH(find_missing, ilk) {
  const ilk::Type& type = ilk_type("Particle");
  measure(state, [&](std::size_t) { return type.find_member(missing_name); }, equals(nullptr));
}

}  // namespace
}  // namespace bench
