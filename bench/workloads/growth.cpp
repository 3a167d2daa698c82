// The cost of one item at ten times the size. The peer is ilk itself, at the small size.
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <ilk/ilk.hpp>

#include "harness.hpp"
#include "model/growth.hpp"
#include "model/inputs.hpp"
#include "model/widgets.hpp"

namespace bench {
namespace {

constexpr std::size_t round_length = 1024;

/// Which of `count` things is asked for in turn `i` of a round. The stride visits them all, out of order.
std::size_t asked_in_turn(std::size_t i, std::size_t count) { return i * 387 % count; }

template <class NameOf>
std::vector<std::string> round_of_names(std::size_t count, NameOf name_of) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < round_length; ++i) names.push_back(name_of(asked_in_turn(i, count)));
  return names;
}

void find_among(benchmark::State& state, const char* path, std::size_t count, std::string (*name_of)(std::size_t)) {
  const ilk::Module module = ilk::load(path).value();
  const std::vector<std::string> names = round_of_names(count, name_of);
  auto find = [&](std::size_t i) { return &module.type(names[i % round_length]).value(); };
  auto is_named = [&](const ilk::Type* found, std::size_t i) { return found->name() == names[i]; };
  measure(state, find, is_named, {.inputs = round_length});
}

BENCH(many_types, small) { find_among(state, ILK_BENCH_GROWTH, app::level_count, app::level_name); }
BENCH(many_types, ilk) { find_among(state, ILK_BENCH_WIDGETS, app::widget_count, app::widget_name); }

std::string wide_field_name(std::size_t number) {
  return field_names[number % field_count] + "_" + std::to_string(number / field_count);
}

/// A struct of `count` doubles.
const ilk::Type& wide_type(std::size_t count) {
  std::vector<std::string> names(count);
  std::vector<ilk::FieldSpec> fields;
  for (std::size_t i = 0; i < count; ++i) fields.push_back({names[i] = wide_field_name(i), ilk::type_of<double>()});
  return ilk::struct_of(fields).value();
}

void get_among_fields(benchmark::State& state, std::size_t count) {
  const ilk::Value object = wide_type(count).create().value();
  for (std::size_t i = 0; i < count; ++i) object.set(wide_field_name(i), i).value();
  const std::vector<std::string> names = round_of_names(count, wide_field_name);
  auto get = [&](std::size_t i) { return object.get<double>(names[i % round_length]).value(); };
  auto is_its_number = [&](double got, std::size_t i) { return got == static_cast<double>(asked_in_turn(i, count)); };
  measure(state, get, is_its_number, {.inputs = round_length});
}

BENCH(wide_get_by_name, small) { get_among_fields(state, field_count); }
BENCH(wide_get_by_name, ilk) { get_among_fields(state, 10 * field_count); }

void walk_fields(benchmark::State& state, std::size_t count) {
  constexpr std::size_t all_fields = 32'000;
  const ilk::Type& type = wide_type(count);
  const std::size_t length = all_fields / count;
  const ilk::Value rows = ilk::make_slice(ilk::slice_of(type).value(), length, length).value();
  const std::span<const ilk::Member* const> fields = type.fields();
  for (const ilk::View row : rows.elements().value()) {
    for (const ilk::Member* field : fields) field->set(row, 1.0).value();
  }
  auto walk = [&](std::size_t) {
    double total = 0;
    for (const ilk::View row : rows.elements().value()) {
      for (const ilk::Member* field : fields) total += field->get<double>(row).value();
    }
    return total;
  };
  measure(state, walk, equals(double{all_fields}), {.items = all_fields});
}

BENCH(wide_walk, small) { walk_fields(state, field_count); }
BENCH(wide_walk, ilk) { walk_fields(state, 10 * field_count); }

constexpr std::size_t shallow = 5, deep = 50;

const ilk::Type& level_type(std::size_t depth) {
  return ilk::load(ILK_BENCH_GROWTH).value().type(app::level_name(depth)).value();
}

/// Asks about each ancestor in turn.
void test_ancestors(benchmark::State& state, std::size_t depth) {
  const ilk::Value object = level_type(depth).create().value();
  std::vector<const ilk::Type*> ancestors, asked;
  for (std::size_t i = 0; i < depth; ++i) ancestors.push_back(&level_type(i));
  for (std::size_t i = 0; i < round_length; ++i) asked.push_back(ancestors[asked_in_turn(i, depth)]);
  auto test = [&](std::size_t i) { return object.is_a(*asked[i % round_length]); };
  measure(state, test, equals(true), {.inputs = round_length});
}

BENCH(deep_is_a, small) { test_ancestors(state, shallow); }
BENCH(deep_is_a, ilk) { test_ancestors(state, deep); }

void get_from_root(benchmark::State& state, std::size_t depth) {
  const ilk::Value object = level_type(depth).create().value();
  const std::string name = "mass";
  measure(state, [&](std::size_t) { return object.get<double>(name).value(); }, equals(app::Level<0>().mass));
}

BENCH(deep_get, small) { get_from_root(state, shallow); }
BENCH(deep_get, ilk) { get_from_root(state, deep); }

void call_in_root(benchmark::State& state, std::size_t depth) {
  const ilk::Value object = level_type(depth).create().value();
  const std::string name = "weigh";
  auto call = [&](std::size_t) { return object.call(name, dt).value().as<double>().value(); };
  measure(state, call, equals(app::Level<0>().weigh(dt)));
}

BENCH(deep_call, small) { call_in_root(state, shallow); }
BENCH(deep_call, ilk) { call_in_root(state, deep); }

/// Calls `super` from each run-time class in turn. The next one gives its own depth, so no call nests in another.
void call_through_supers(benchmark::State& state, std::size_t depth) {
  std::vector<ilk::Class> levels{ilk::object_class()}, asked;
  for (std::size_t i = 0; i <= depth; ++i)
    levels.push_back(ilk::make_class("Level", {levels.back()}, {{"depth", [i](ilk::Self) { return i; }}}).value());
  for (std::size_t i = 0; i < round_length; ++i) asked.push_back(levels[2 + asked_in_turn(i, depth)]);
  const ilk::Value object = levels.back().create().value();
  auto call = [&](std::size_t i) {
    return ilk::super(asked[i % round_length], object).call("depth").value().as<std::size_t>().value();
  };
  auto is_its_depth = [&](std::size_t got, std::size_t i) { return got == asked_in_turn(i, depth); };
  measure(state, call, is_its_depth, {.inputs = round_length});
}

BENCH(deep_super, small) { call_through_supers(state, shallow); }
BENCH(deep_super, ilk) { call_through_supers(state, deep); }

void make_wide_class(benchmark::State& state, std::size_t count) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < count; ++i) names.push_back(wide_field_name(i));
  auto make_and_use = [&](std::size_t) {
    const ilk::Class made = ilk::make_class("Wide", {}, {ilk::slots({names.begin(), names.end()})}).value();
    return made.create().value().set(names.back(), 1).ok();
  };
  measure(state, make_and_use, equals(true), {.items = count});
}

BENCH(wide_class_create, small) { make_wide_class(state, field_count); }
BENCH(wide_class_create, ilk) { make_wide_class(state, 10 * field_count); }

}  // namespace
}  // namespace bench
