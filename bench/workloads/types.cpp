// Finding a type, and asking what an object is.
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness.hpp"
#include "model/entt_model.hpp"
#include "model/ilk_model.hpp"
#include "model/model.hpp"
#include "model/widgets.hpp"

namespace bench {
namespace {

constexpr std::size_t query_count = 1024;  // A power of two, so that choosing the next name is one instruction.
constexpr Shape every_query{.inputs = query_count};

/// The widget that query `i` asks for. The stride visits them all, in an order unrelated to their registration.
std::size_t queried_widget(std::size_t i) { return i * 387 % app::widget_count; }

std::vector<std::string> queries() {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < query_count; ++i) names.push_back(app::widget_name(queried_widget(i)));
  return names;
}

BENCH(type_by_name, unordered_map) {
  const std::vector<std::string> names = queries();
  const std::vector<std::string> keys = names;
  std::unordered_map<std::string_view, std::size_t> widgets;
  for (std::size_t i = 0; i < query_count; ++i) widgets[keys[i]] = queried_widget(i);
  auto find = [&](std::size_t i) { return widgets.find(names[i % query_count])->second; };
  measure(state, find, [](std::size_t found, std::size_t i) { return found == queried_widget(i); }, every_query);
}

BENCH(type_by_name, ilk) {
  [[maybe_unused]] static const ilk::Module widgets = ilk::load(ILK_BENCH_WIDGETS).value();
  const std::vector<std::string> names = queries();
  auto find = [&](std::size_t i) { return ilk::find_type(names[i % query_count]); };
  auto is_named = [&](const ilk::Type* found, std::size_t i) { return found && found->name() == names[i]; };
  measure(state, find, is_named, every_query);
}

// Each class lists its ancestors by depth, which is the least that a test for single inheritance can read.
BENCH(is_a, floor) {
  struct Class {
    std::array<const Class*, 4> ancestors;
    unsigned depth;
  };
  const Class entity{{}, 1};
  const Class particle{{nullptr, &entity}, 3};
  const Class* have = &particle;
  const Class* want = &entity;
  auto test = [&](std::size_t) { return want->depth <= have->depth && have->ancestors[want->depth] == want; };
  measure(state, test, equals(true));
}

template <class Target>
void test_with_dynamic_cast(benchmark::State& state, bool expected) {
  Particle particle;
  Root* root = &particle;
  measure(state, [&](std::size_t) { return dynamic_cast<Target*>(root) != nullptr; }, equals(expected));
}

void test_with_entt(benchmark::State& state, const char* target_name, bool expected) {
  const entt::meta_type particle = entt_type("Particle");
  const entt::meta_type target = entt_type(target_name);
  measure(state, [&](std::size_t) { return particle.can_cast(target); }, equals(expected));
}

/// Views a Particle as the type `seen_as`, which is its own or a base at the same address.
void test_with_ilk(benchmark::State& state, const char* seen_as, const char* target_name, bool expected) {
  Particle particle;
  const ilk::View view(ilk_type(seen_as), &particle);
  const ilk::Type& target = ilk_type(target_name);
  measure(state, [&](std::size_t) { return view.is_a(target); }, equals(expected));
}

BENCH(is_a, dynamic_cast) { test_with_dynamic_cast<Entity>(state, true); }
BENCH(is_a, entt) { test_with_entt(state, "Entity", true); }
BENCH(is_a, ilk) { test_with_ilk(state, "Particle", "Entity", true); }

BENCH(is_a_miss, dynamic_cast) { test_with_dynamic_cast<Other>(state, false); }
BENCH(is_a_miss, entt) { test_with_entt(state, "Other", false); }
BENCH(is_a_miss, ilk) { test_with_ilk(state, "Particle", "Other", false); }

// ilk starts from a base, as dynamic_cast always does, and has to find the object's real class first.
BENCH(is_a_from_base, dynamic_cast) { test_with_dynamic_cast<Entity>(state, true); }
BENCH(is_a_from_base, ilk) { test_with_ilk(state, "Root", "Entity", true); }

}  // namespace
}  // namespace bench
