// Reloading: what is in service afterwards, and what goes on working.
#include <ilk/ilk.h>

#include <atomic>
#include <thread>

#include <ilk/capi/casts.hpp>
#include <ilk/describe.hpp>

#include "fixture.hpp"

ILK_MODULE(farm_host, m) { m.type<farm::Spot>("farm::Spot").field<&farm::Spot::x>("x").field<&farm::Spot::y>("y"); }

namespace farm {

ilk::Result<Module> describe_host() { return ILK_LOAD(farm_host); }

namespace {

using Reload = WithFarm;

TEST_F(Reload, EachOfAHundredShowsItsFieldsAndRunsItsCode) {
  std::vector<Value> hens;
  const std::size_t first = module.generation();
  for (int number = 1; number <= 100; ++number) {
    const int version = 1 + number / 2 % 2;  // Every other time, only a method's result changes.
    install(version, number);
    const Type& hen = ilk::type("farm::Hen").value();
    ASSERT_EQ(&hen, module.find_type("farm::Hen"));
    ASSERT_EQ(hen.find_member("weight") != nullptr, version == 2);
    ASSERT_TRUE(hens.empty() || hens.back().type() != hen);
    ASSERT_EQ(as<std::string>(hens.emplace_back(hen.create().value()).call("cluck")), edition(number));
  }
  EXPECT_EQ(module.generation(), first + 100);
  for (int number = 1; number <= 100; ++number) {
    EXPECT_EQ(as<std::string>(hens[number - 1].call("cluck")), edition(number));
    EXPECT_EQ(&ilk::newest(hens[number - 1].type()).value(), module.find_type("farm::Hen"));
  }
  EXPECT_EQ(std::ranges::count(ilk::types(), "farm::Hen", &Type::name), 1);
  for (const auto& entry : std::filesystem::directory_iterator(folder())) EXPECT_EQ(entry.path().extension(), ".so");
}

TEST_F(Reload, AnUnchangedFileAddsNothing) {
  EXPECT_FALSE(module.has_changed());
  EXPECT_EQ(ilk::reload(module).value(), module);
  write("farm.so", build(1));
  EXPECT_TRUE(module.has_changed());
  EXPECT_EQ(ilk::reload(module).value(), module);
  EXPECT_FALSE(module.has_changed());
}

TEST_F(Reload, AnOldHandleKeepsItsOwnTypesAndLeadsToTheNewest) {
  install(1, 1);
  const Module old = module;
  install(2);
  EXPECT_TRUE(old.has_changed());
  EXPECT_EQ(old.newest(), module);
  EXPECT_EQ(ilk::reload(old).value(), module);
  EXPECT_EQ(ilk::load((folder() / "." / "farm.so").string()).value(), module);

  // Nothing of the old generation has been used so far.
  const Value farm = old.call("make_farm").value();
  EXPECT_EQ(&farm.get("hens[0]")->type(), old.find_type("farm::Hen"));
  EXPECT_EQ(&farm.get("animals[0]")->type(), old.find_type("farm::Cow"));
  EXPECT_EQ(as<int>(farm.get("animals[0]")->call("legs")), 4);
  EXPECT_EQ(as<int>(module.call("make_farm")->get("animals[0]")->call("legs")), 8);
  EXPECT_TRUE(fails(module.call("roll", farm), ErrorKind::wrong_type, {"migrate"}));
}

TEST_F(Reload, ANameThatTheNewBuildLacksIsGone) {
  const Type& dodo = ilk::type("farm::Dodo").value();
  install(2);
  EXPECT_TRUE(fails(ilk::type("farm::Dodo"), ErrorKind::no_such_type));
  EXPECT_TRUE(fails(ilk::newest(dodo), ErrorKind::no_such_type, {"the new build has no farm::Dodo"}));
  install(1);
  EXPECT_EQ(&ilk::newest(dodo).value(), ilk::find_type("farm::Dodo"));
}

TEST_F(Reload, ABrokenFileLeavesTheOldVersionInService) {
  const Value hen = make("farm::Hen");
  const std::string next = build(2);
  const std::string half = next.substr(0, next.size() / 2);
  for (const std::string& broken :
       {std::string(), std::string("error: expected ';'"), next.substr(0, 100), half, next.substr(0, next.size() - 1),
        half + std::string(next.size() - half.size(), 0), bytes_of("filter_base")}) {
    write("farm.so", broken);
    EXPECT_EQ(as<std::string>(hen.call("cluck")), edition(0));
    EXPECT_TRUE(module.has_changed());
    EXPECT_TRUE(fails(ilk::reload(module), ErrorKind::bad_module, {"cannot reload", "farm.so"}));
    EXPECT_FALSE(module.has_changed());
    EXPECT_EQ(ilk::find_type("farm::Hen"), &hen.type());
  }
  std::filesystem::remove(path);
  EXPECT_FALSE(module.has_changed());
  EXPECT_TRUE(fails(ilk::reload(module), ErrorKind::bad_module, {"No such file"}));
  install(2);
  EXPECT_EQ(as<double>(make("farm::Hen").get("weight")), 2.5);
}

TEST_F(Reload, AFileThatIsOpenForWritingIsTriedAgain) {
  std::ofstream linker(path, std::ios::binary);
  linker << build(2) << std::flush;
  EXPECT_TRUE(fails(ilk::reload(module), ErrorKind::bad_module, {"still being written"}));
  linker.close();
  EXPECT_TRUE(module.has_changed());
  EXPECT_EQ(ilk::reload(module)->generation(), module.generation() + 1);
}

TEST_F(Reload, OnlyAReloadableModuleIsReloaded) {
  EXPECT_TRUE(module.is_reloadable());
  const Module linked = describe_host().value(), loaded = ilk::load(ILK_TEST_MODULES "/filter_base.so").value();
  for (const Module fixed : {linked, loaded}) {
    EXPECT_FALSE(fixed.is_reloadable() || fixed.has_changed());
    EXPECT_TRUE(fails(ilk::reload(fixed), ErrorKind::unsupported, {"--reloadable"}));
  }
}

TEST_F(Reload, AClassThatTheHostSharesKeepsItsTypeAndGetsTheNewMethods) {
  Spot spot{1, 2};
  EXPECT_EQ(as<double>(View(spot).call("length")), 3);
  install(2);
  EXPECT_EQ(module.find_type("farm::Spot"), &ilk::type_of<Spot>());
  EXPECT_EQ(as<double>(View(spot).call("length")), 6);
  // The host may first name a class after any number of reloads.
  EXPECT_EQ(as<int>(module.call("forecast", Weather{5})), 10);
  install(1);
  EXPECT_EQ(as<int>(module.call("forecast", Weather{5})), 5);
}

TEST_F(Reload, ALayoutChangeInASharedClassIsRefused) {
  EXPECT_EQ(as<int>(module.call("forecast", Weather{5})), 5);
  const std::vector<Module> loaded = ilk::modules();
  write("farm.so", bytes_of("farm_misfit"));
  EXPECT_TRUE(fails(ilk::reload(module), ErrorKind::bad_module, {"the layout of farm::Weather has changed"}));
  EXPECT_EQ(module.newest(), module);
  EXPECT_EQ(ilk::modules(), loaded);
  EXPECT_EQ(ilk::find_type("farm::Hen"), module.find_type("farm::Hen"));
  install(2);
  EXPECT_EQ(as<int>(module.call("forecast", Weather{5})), 10);
}

TEST_F(Reload, ARefusedFileIsMappedOnlyOnce) {
  const auto mapped_copies = [] {
    std::ifstream maps("/proc/self/maps");
    std::size_t count = 0;
    for (std::string line; std::getline(maps, line);) count += line.find(".farm.so.") != std::string::npos;
    return count;
  };
  module.call("forecast", Weather{5}).value();
  write("farm.so", bytes_of("farm_misfit"));
  EXPECT_FALSE(ilk::reload(module));
  const std::size_t before = mapped_copies();
  EXPECT_TRUE(fails(ilk::reload(module), ErrorKind::bad_module, {"the layout of farm::Weather has changed"}));
  EXPECT_GT(before, 0U);
  EXPECT_EQ(mapped_copies(), before);
}

TEST_F(Reload, ReloadsRaceWithCallsAndMigrations) {
  std::atomic<bool> is_over = false;
  std::atomic<int> rounds = 0;
  const Module first = module;
  const auto work = [&] {
    const Value old = first.call("make_farm").value();
    while (!is_over) {
      const Value hen = ilk::type("farm::Hen").value().create().value();
      EXPECT_TRUE(as<std::string>(hen.call("cluck")).starts_with("edition-"));
      EXPECT_EQ(as<int>(old.get("animals[0]")->call("legs")), 4);
      EXPECT_EQ(as<int>(ilk::migrate(old).value().get("favourite.eggs")), 11);
      Spot spot{1, 2};
      EXPECT_GE(as<double>(View(spot).call("length")), 3);
      if (first.has_changed()) static_cast<void>(ilk::reload(first));
      ++rounds;
    }
  };
  std::vector<std::jthread> threads;
  for (int count = 0; count < 3; ++count) threads.emplace_back(work);
  for (int number = 1; number <= 12; ++number) {
    install(1 + number % 2, number);
    EXPECT_EQ(as<std::string>(make("farm::Hen").call("cluck")), edition(number));
    for (const int seen = rounds; rounds == seen;) std::this_thread::yield();
  }
  is_over = true;
}

TEST(ReloadFromC, AModuleInCIsReloadedAndItsValuesMigrate) {
  const IlkModule* first = ilk_module_load(write("meter.so", bytes_of("meter_1")).c_str(), nullptr);
  ASSERT_TRUE(ilk_module_is_reloadable(first));
  const Value meter = ilk::type("Meter").value().create(42).value();
  write("meter.so", "");
  IlkError* error = nullptr;
  EXPECT_EQ(ilk_module_reload(first, &error), nullptr);
  ASSERT_NE(error, nullptr);
  ilk_error_release(error);

  write("meter.so", bytes_of("meter_2"));
  EXPECT_TRUE(ilk_module_has_changed(first));
  const IlkModule* second = ilk_module_reload(first, nullptr);
  EXPECT_EQ(ilk_module_get_generation(second), 2U);
  EXPECT_EQ(ilk_type_get_newest(ilk::to_c(&meter.type()), nullptr), ilk_get_type("Meter", nullptr));
  IlkValue migrated;
  ASSERT_TRUE(ilk_value_migrate(ilk::to_c(meter.view()), false, &migrated, nullptr));
  EXPECT_EQ(ilk::describe(ilk::from_c(migrated)).value(), "Meter{peak: 0, reading: 42}");

  write("meter.so", bytes_of("meter_1"));
  ASSERT_NE(ilk_module_reload(second, nullptr), nullptr);
  EXPECT_FALSE(ilk_value_migrate(migrated, false, nullptr, nullptr));
  EXPECT_TRUE(ilk_value_migrate(migrated, true, nullptr, nullptr));
  ilk_value_release(migrated);
}

}  // namespace
}  // namespace farm
