// A module cannot be unloaded, so each of these runs in a process of its own, to its exit. This program itself loads
// none.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <map>

#include "support/expect.hpp"

namespace {

using ilk::testing::as;

std::string path_of(const std::string& plugin) { return ILK_TEST_MODULES "/filter_" + plugin + ".so"; }
ilk::Module load(const std::string& plugin) { return ilk::load(path_of(plugin)).value(); }

/// Made before any plugin is loaded, so it is destroyed after all that they hold.
struct UntilExit {
  std::vector<ilk::Value> values;
  std::function<bool()> last_check = [] { return true; };

  ~UntilExit() {
    if (!last_check()) std::abort();
  }
} until_exit;

void expect_clean_exit(const std::function<void()>& scenario) {
  const auto run = [&] {
    scenario();
    std::exit(testing::Test::HasFailure() ? 1 : 0);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST(Plugin, ItsResultsWorkAtExitAfterEveryHandleToItIsGone) {
  expect_clean_exit([] {
    void* library = dlopen(path_of("base").c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr);
    {
      const ilk::Module base = load("base");
      until_exit.values = {base.call("make_mute").value(), base.call("presets").value(),
                           base.call("make_adder", 5).value()};
    }
    dlclose(library);

    until_exit.last_check = [] {
      const std::vector<ilk::Value>& values = until_exit.values;
      return as<int>(values[0].call("apply", 7)) == 0 && as<std::string>(values[1].get("[0]")) == "hall" &&
             as<int>(values[2].invoke(2)) == 7;
    };
    EXPECT_TRUE(until_exit.last_check());
  });
}

void use_filters_loaded_in(const std::array<std::string, 3>& order) {
  std::map<std::string, ilk::Value> filters;
  for (const std::string& plugin : order) {
    filters[plugin] = load(plugin).types()[0]->create().value();
    // Builds the type's table now, perhaps before its base is described.
    static_cast<void>(filters[plugin].type().members());
  }
  const ilk::Type& filter = ilk::type("audio::Filter").value();
  for (const auto& [plugin, expected] : {std::pair{"base", 2}, {"gain", 6}, {"shift", 102}}) {
    const ilk::Value& object = filters[plugin];
    EXPECT_TRUE(object.is_a(filter));
    EXPECT_EQ(object.type().member("label").value().owner(), filter);
    EXPECT_EQ(as<int>(object.call("apply", 2)), expected);
    EXPECT_EQ(as<int>(load("base").call("run", object, 2)), expected);
    until_exit.values.push_back(object);
  }
  EXPECT_EQ(filters["gain"].type().name(), "audio::Gain");
  EXPECT_FALSE(filters["gain"].is_a(filters["shift"].type()));
}

TEST(Plugins, ThatDeriveFromAThirdGiveTheSameTypesInEachOfTheSixOrders) {
  std::array<std::string, 3> order{"base", "gain", "shift"};
  do {
    SCOPED_TRACE(testing::PrintToString(order));
    expect_clean_exit([&] { use_filters_loaded_in(order); });
  } while (std::ranges::next_permutation(order).found);
}

void pass_vectors(const std::string& first_plugin, const std::string& second_plugin) {
  const ilk::Module first = load(first_plugin);
  const ilk::Value point = first.type("audio::Vec2").value().create(1.5F, 2.0F).value();
  const ilk::Module second = load(second_plugin);

  EXPECT_EQ(first.type("audio::Vec2").value(), second.type("audio::Vec2").value());
  EXPECT_EQ(first.type("audio::Path").value(), second.type("audio::Path").value());
  EXPECT_EQ(as<float>(first.call("sum", second.call("repeat", point).value())), 3.5F);
  EXPECT_EQ(as<float>(second.call("sum", first.call("repeat", point).value())), 3.5F);
}

TEST(Plugins, ThatDescribeOneHeaderAcceptEachOthersObjectsInEitherOrder) {
  expect_clean_exit([] { pass_vectors("gain", "shift"); });
  expect_clean_exit([] { pass_vectors("shift", "gain"); });
}

}  // namespace
