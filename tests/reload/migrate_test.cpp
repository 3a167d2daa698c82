// Carrying values into the types of a new build.
#include <memory>

#include "fixture.hpp"

namespace farm {
namespace {

using Migrate = WithFarm;

std::string text(const ilk::Handle& value) { return ilk::describe(value).value(); }

TEST_F(Migrate, FieldsMatchByNameOrFormerNameAndNewOnesTakeTheirInitialisers) {
  const Value hen = make("farm::Hen", "Ada", 200, "cross", 3, 9);
  const std::string before = text(hen);
  install(2);
  const Value migrated = ilk::migrate(hen).value();
  EXPECT_EQ(&migrated.type(), module.find_type("farm::Hen"));
  EXPECT_TRUE(ilk::equal(migrated, make("farm::Hen", 2.5, "Ada", 200, "angry", 2 | 4, 9)).value()) << text(migrated);
  EXPECT_EQ(text(hen), before);
  EXPECT_EQ(as<int>(ilk::migrate(hen.get("mood").value())), 2);
}

TEST_F(Migrate, EveryValueThatNoLongerFitsIsNamed) {
  const Value hen = make("farm::Hen", "Ada", 300, "wild", 1, 40);
  install(2);
  EXPECT_TRUE(fails(ilk::migrate(hen), ErrorKind::out_of_range,
                    {"farm::Hen::eggs", "300", "farm::Hen::mood", "\"wild\"", "farm::Hen::age", "40"}));
  std::vector<ilk::Error> losses;
  const Value migrated = ilk::migrate(hen, {.allow_loss = true, .losses = &losses}).value();
  EXPECT_TRUE(ilk::equal(migrated, make("farm::Hen", 2.5, "Ada")).value()) << text(migrated);
  ASSERT_EQ(losses.size(), 3U);
  EXPECT_EQ(losses[0].path(), "eggs");
  EXPECT_EQ(as<int>(hen.get("eggs")), 300);
}

TEST_F(Migrate, RemovedFieldsUnlistedStateAndOldCodeAreLosses) {
  const Value barn = make("farm::Barn"), safe = make("farm::Safe"), coop = make("farm::Coop");
  barn.set("doors", 2).value();
  module.call("hang_bell", barn).value();
  safe.set("shown", 5).value();
  install(2);
  std::vector<ilk::Error> losses;
  EXPECT_TRUE(fails(ilk::migrate(barn, {.losses = &losses}), ErrorKind::no_such_member,
                    {"farm::Barn::hay", "farm::Barn::bell", "a function of the old build"}));
  EXPECT_EQ(losses.size(), 2U);  // The field that is marked `skip` is not missed.
  EXPECT_EQ(text(ilk::migrate(barn, {.allow_loss = true}).value()), "farm::Barn{doors: 2, bell: null}");
  EXPECT_TRUE(fails(ilk::migrate(safe), ErrorKind::unsupported, {"farm::Safe has state that"}));
  EXPECT_TRUE(fails(ilk::migrate(coop), ErrorKind::unsupported, {"farm::Coop has state that"}));
  EXPECT_EQ(as<int>(ilk::migrate(safe, {.allow_loss = true})->get("shown")), 5);
}

TEST_F(Migrate, ContainersWrappersAndDynamicTypesAreCarried) {
  const Module old = module;
  const Value farm = module.call("make_farm").value();
  const auto radio = std::make_shared<Radio>();
  farm.set("radio", radio).value();
  farm.set("anything", ilk::Array::of(make("farm::Hen", "Bea"), farm.get("hens[0].mood").value())).value();
  install(2);
  const Value migrated = ilk::migrate(farm).value();
  for (const auto& [place, number] : {std::pair{"hens[1].eggs", 11},
                                      {"animals[0].milk", 14},
                                      {"animals[0].hunger", 15},
                                      {"animals[0].tag", 7},
                                      {"animals[0].brand", 3},
                                      {"guest.eggs", 17},
                                      {"prize.eggs", 18},
                                      {"roost[0].eggs", 19},
                                      {"roost[1].eggs", 0},
                                      {"yields[1]", 21},
                                      {"debt", 22},
                                      {"gate.y", 24},
                                      {"anything[1]", 1}}) {
    EXPECT_EQ(as<int>(migrated.get(place)), number) << place;
  }
  EXPECT_EQ(as<int>(migrated.field("by_name")->at("Ada")->get("eggs")), 12);
  EXPECT_EQ(text(migrated.field("moods").value()), "{calm: 13}");
  EXPECT_EQ(migrated.get("animals[0]")->type().name(), "farm::Cattle");
  EXPECT_EQ(as<int>(migrated.get("animals[0]")->call("legs")), 8);
  EXPECT_EQ(as<std::string>(migrated.get("anything[0].title")), "Bea");
  EXPECT_EQ(as<unsigned long>(module.call("roll", migrated)), as<unsigned long>(old.call("roll", farm)));
  EXPECT_EQ(migrated.get("radio")->address(), radio.get());
  EXPECT_EQ(as<int>(module.call("count", ilk::migrate(farm.get("hens").value()).value())), 3);
}

TEST_F(Migrate, RawPointersFollowWhatTheValueOwnsAndNothingElse) {
  const Value farm = module.call("make_farm").value();
  const Value stray = make("farm::Hen");
  install(2);
  const Value migrated = ilk::migrate(farm).value();
  EXPECT_EQ(migrated.get("favourite")->address(), migrated.get("hens[1]")->address());
  EXPECT_EQ(as<int>(module.call("ration", migrated)), 16);
  farm.set("favourite", stray).value();
  EXPECT_TRUE(fails(ilk::migrate(farm), ErrorKind::lifetime, {"farm::Farm::favourite"}));
  EXPECT_TRUE(ilk::migrate(farm, {.allow_loss = true})->get("favourite")->is_null());
}

TEST_F(Migrate, ViewsFollowTheContentsOfPlainContainers) {
  const Value ledger = make("farm::Ledger");
  ledger.call("open").value();
  install(2);
  EXPECT_TRUE(as<bool>(ilk::migrate(ledger).value().call("is_its_own")));
}

TEST_F(Migrate, AnIteratorIsALoss) {
  const Value ledger = make("farm::Ledger");
  ledger.call("begin_chore").value();
  install(2);
  EXPECT_TRUE(fails(ilk::migrate(ledger), ErrorKind::lifetime, {"farm::Ledger::chore:"}));
}

TEST_F(Migrate, APointerThatADestructorMightFreeIsSharedOnlyIfItIsBorrowedOrStatic) {
  // So the fields' types are the same in every build.
  static_cast<void>(ilk::type_of<Radio*>()), static_cast<void>(ilk::type_of<const Radio*>());
  Radio neighbours;
  const Value trough = make("farm::Trough"), bucket = make("farm::Bucket");
  trough.call("furnish").value();
  trough.set("neighbours", &neighbours).value();
  install(2);
  EXPECT_TRUE(
      fails(ilk::migrate(trough), ErrorKind::lifetime, {"farm::Trough::radio", "farm::Shelf::radio", "might free"}));
  std::vector<ilk::Error> losses;
  const Value migrated = ilk::migrate(trough, {.allow_loss = true, .losses = &losses}).value();
  EXPECT_EQ(losses.size(), 2U);
  EXPECT_NE(as<Radio*>(migrated.get("radio")), as<Radio*>(trough.get("radio")));
  EXPECT_TRUE(migrated.get("shelf.radio")->is_null());
  EXPECT_EQ(as<Radio*>(migrated.get("neighbours")), &neighbours);
  EXPECT_EQ(as<std::string>(migrated.get("motto")), "drink up");
  EXPECT_TRUE(fails(ilk::migrate(bucket), ErrorKind::lifetime, {"farm::Bucket::radio", "might free"}));
}

TEST_F(Migrate, APointerWithNoDestructorAroundItIsShared) {
  const Radio radio;
  const Value shelf = make("farm::Shelf", &radio);
  install(2);
  EXPECT_EQ(as<const Radio*>(ilk::migrate(shelf)->get("radio")), &radio);
}

TEST_F(Migrate, AnObjectOfARemovedClassIsALoss) {
  const Value farm = module.call("make_farm").value();
  module.call("add_dodo", farm).value();
  install(2);
  EXPECT_TRUE(fails(ilk::migrate(farm), ErrorKind::no_such_type, {"farm::Farm::animals", "farm::Dodo"}));
  const Value migrated = ilk::migrate(farm, {.allow_loss = true}).value();
  EXPECT_EQ(as<int>(migrated.get("animals[0].milk")), 14);
  EXPECT_TRUE(migrated.get("animals[1]")->is_null());
}

TEST_F(Migrate, AGraphKeepsItsSharingAndCycles) {
  const Value root = make("farm::Pen"), leaf = make("farm::Pen");
  leaf.set("number", 2).value();
  for (const Value& pen : {leaf, leaf, root}) root.field("gates")->append(pen).value();
  leaf.set("parent", root).value();
  install(2);
  const Value migrated = ilk::migrate(root).value();
  const auto address = [&](std::string_view place) { return migrated.get(place)->address(); };
  EXPECT_EQ(address("gates[0]"), address("gates[1]"));
  EXPECT_EQ(address("gates[2]"), migrated.address());
  EXPECT_EQ(address("gates[0].parent"), migrated.address());
  EXPECT_EQ(as<std::string>(migrated.get("gates[0].label")), "new");
  EXPECT_EQ(as<int>(migrated.get("gates[1].number")), 2);
  EXPECT_TRUE(as<bool>(module.call("knows_itself", migrated.get("gates[0]").value())));
  EXPECT_TRUE(fails(ilk::migrate(leaf), ErrorKind::lifetime, {"farm::Pen::parent"}));
  for (const Value& pen : {root, migrated}) pen.field("gates")->clear().value();
}

TEST_F(Migrate, ALongChainNeedsNoStack) {
  const Value chain = module.call("make_chain", 100'000).value();
  install(2);
  EXPECT_EQ(as<long>(module.call("sum", ilk::migrate(chain).value())), 100'000L * 99'999 / 2);
}

TEST_F(Migrate, WhatAUniquePointerOwnsIsConstructedWhereItStays) {
  const Value chain = module.call("make_chain", 2).value();
  install(2);
  const Value migrated = ilk::migrate(chain).value();
  EXPECT_EQ(migrated.get("next.self")->address(), migrated.get("next")->address());
}

TEST_F(Migrate, AClassWithNoDefaultConstructorIsMadeFromItsFields) {
  const Value plough = make("farm::Plough", "Ransome");
  install(2);
  EXPECT_EQ(text(ilk::migrate(plough).value()), R"(farm::Plough{make: "Ransome", blades: 3})");
}

TEST_F(Migrate, ComposedTypesAreMadeAgain) {
  const Type& hen = module.type("farm::Hen").value();
  const Type &coop = ilk::declare_type("Coop").value(), &perch = ilk::declare_type("Perch").value();
  ilk::define_type(perch, ilk::struct_of({{"home", ilk::pointer_to(coop).value()}}).value()).value();
  ilk::define_type(coop, ilk::struct_of({{"hens", ilk::slice_of(hen).value()}, {"perch", perch}}).value()).value();
  const Value old = coop.create().value();
  old.field("hens")->append(make("farm::Hen", "Ada")).value();
  old.set("perch.home", old).value();
  install(2);
  const Type& new_perch = ilk::newest(perch).value();
  EXPECT_EQ(&new_perch, ilk::find_type("Perch"));
  const Value migrated = ilk::migrate(old).value();
  EXPECT_EQ(&migrated.type(), ilk::find_type("Coop"));
  EXPECT_EQ(migrated.get("hens")->type(), ilk::slice_of(module.type("farm::Hen").value()).value());
  EXPECT_EQ(as<std::string>(migrated.get("hens[0].title")), "Ada");
  EXPECT_EQ(migrated.get("perch.home")->address(), migrated.address());
  for (const Value& each : {old, migrated}) each.set("perch.home", nullptr).value();
}

TEST_F(Migrate, ARunTimeSubclassIsMadeAgainOnTheNewBase) {
  const Type& hen = module.type("farm::Hen").value();
  const auto boast = [](ilk::Self self) { return "best of " + as<std::string>(self.call("cluck")); };
  const ilk::Class champion =
      ilk::make_class("Champion", {hen}, {ilk::slots({{"chick", hen}, "medal", "__dict__"}), {"boast", boast}}).value();
  const Value old = ilk::make_class("Veteran", {champion})->create().value();
  old.set("name", "Ada").value();
  old.set("chick.name", "Bea").value();
  old.set("medal", "gold").value();
  old.set("rival", make("farm::Hen", "Cleo")).value();
  install(2, 1);
  const Value migrated = ilk::migrate(old).value();
  EXPECT_TRUE(migrated.is_a(module.type("farm::Hen").value()) && migrated.is_a(ilk::newest(champion).value()));
  EXPECT_EQ(ilk::migrate(old)->type(), migrated.type());
  EXPECT_EQ(as<std::string>(migrated.call("boast")), "best of " + edition(1));
  for (const auto& [place, word] :
       {std::pair{"title", "Ada"}, {"chick.title", "Bea"}, {"medal", "gold"}, {"rival.title", "Cleo"}}) {
    EXPECT_EQ(as<std::string>(migrated.get(place)), word);
  }
  EXPECT_EQ(as<std::string>(old.call("boast")), "best of " + edition(0));
}

TEST_F(Migrate, AnInstanceOfARunTimeClassIsCopiedDeeplyAndMayBeZero) {
  const ilk::Class tagged =
      ilk::make_class("Tagged", {ilk::type_of<Spot>()}, {ilk::slots({"tag", "__dict__"})}).value();
  const Value instance = tagged.create().value();
  EXPECT_TRUE(ilk::is_zero(instance).value());
  instance.set("list", ilk::Array::of(1)).value();
  EXPECT_FALSE(ilk::is_zero(instance).value());
  instance.set("x", 2).value();
  instance.set("tag", instance).value();
  const Value copy = ilk::deep_copy(instance).value();
  copy.get("list")->append(2).value();
  EXPECT_EQ(text(instance.get("list").value()), "[1]");
  EXPECT_EQ(as<int>(copy.get("x")), 2);
  EXPECT_EQ(copy.get("tag")->address(), copy.address());
  for (const Value& each : {instance, copy}) each.set("tag", 0).value();
}

}  // namespace
}  // namespace farm
