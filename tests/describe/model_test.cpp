// What must hold of the model in model.hpp, however it was described.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ilk/ilk.hpp>

#include "dump.hpp"
#include "unit.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ilk::Module load_model(const std::string& way) {
  return ilk::load(ILK_TEST_MODULES "/describe_" + way + ".so").value();
}

class Model : public testing::TestWithParam<std::string> {
 protected:
  static std::string qualified(const char* name) { return GetParam() + "::" + name; }

  const ilk::Type& type(const char* name) const { return module_.type(qualified(name)).value(); }
  ilk::Value create(const char* name) const { return type(name).create().value(); }

  template <class... Args>
  ilk::Value call(const char* name, Args&&... arguments) const {
    return module_.call(qualified(name), std::forward<Args>(arguments)...).value();
  }

  ilk::Module module_ = load_model(GetParam());
};

#ifdef ILK_TEST_REFLECTION
INSTANTIATE_TEST_SUITE_P(Described, Model, testing::Values("listed", "reflected"));

TEST(BothWays, GiveTheSameDescription) {
  const std::string listed = dump(load_model("listed"), "listed");
  ASSERT_THAT(listed, HasSubstr("field hp: int32"));  // Two empty dumps would be equal too.
  EXPECT_EQ(dump(load_model("reflected"), "reflected"), listed);
}
#else
INSTANTIATE_TEST_SUITE_P(Described, Model, testing::Values("listed"));
#endif

TEST_P(Model, FieldsOfEachBaseAreFound) {
  const ilk::Value player = create("Player");
  EXPECT_EQ(player.get<int>("id").value(), 1);
  EXPECT_EQ(player.get<std::string>("tag").value(), "new");
  EXPECT_EQ(player.get<int>("scores[2]").value(), 3);
}

TEST_P(Model, ABitFieldIsSetWithoutTouchingItsNeighbour) {
  const ilk::Value player = create("Player");
  player.set("tilt", -64).value();
  EXPECT_EQ(player.get<int>("tilt").value(), -64);
  EXPECT_EQ(player.get<int>("mode").value(), 5);
  EXPECT_FALSE(player.set("mode", 8));
}

TEST_P(Model, AConstFieldIsReadOnly) {
  EXPECT_EQ(create("Player").set("born", 2000).error().kind(), ilk::ErrorKind::read_only);
}

TEST_P(Model, ConstructorsTakeNamedArguments) {
  const ilk::Value green = type("Colour").get("green").value();
  const ilk::Value player = type("Player").create(ilk::named("worn", green), ilk::named("called", "ada")).value();
  EXPECT_EQ(player.get<std::string>("name").value(), "ada");
}

TEST_P(Model, EachOverloadHasItsOwnThunk) {
  const ilk::Value player = create("Player");
  EXPECT_EQ(player.call("greet", 2).value().as<std::string>().value(), "int 2");
  EXPECT_EQ(player.call("greet", "you").value().as<std::string>().value(), "hello you");
}

TEST_P(Model, AVirtualMethodOfTheBaseReachesTheOverride) {
  const ilk::Value player = create("Player");
  EXPECT_EQ(type("Entity").member("kind").value().call(player).value().as<std::string>().value(), "player");
}

TEST_P(Model, AnRvalueMethodMovesFromItsObject) {
  const ilk::Value player = create("Player");
  player.set("name", "ada").value();
  EXPECT_EQ(player.view().movable().call("surrender").value().as<std::string>().value(), "ada");
}

TEST_P(Model, AReferenceResultIsTheObjectItself) {
  const ilk::Value player = create("Player");
  EXPECT_EQ(player.call("where").value().address(), player.field("position").value().address());
}

TEST_P(Model, OperatorsAreCalledByName) {
  const ilk::Value point = type("Point").create(1, 2).value();
  EXPECT_EQ(point.call("operator+", point).value().get<float>("y").value(), 4);
  EXPECT_TRUE(create("Player").call("operator bool").value().as<bool>().value());
}

TEST_P(Model, StaticMembersAndGlobalsNeedNoObject) {
  EXPECT_EQ(type("Player").get("count").value().as<int>().value(), 4);
  EXPECT_EQ(type("Player").get("limit").value().as<int>().value(), 99);
  EXPECT_EQ(type("Player").call("spawn").value().get<int>("hp").value(), 7);
  EXPECT_EQ(module_.get(qualified("gravity")).value().as<double>().value(), -10);
  EXPECT_EQ(module_.get(qualified("max_players")).value().as<int>().value(), 8);
}

TEST_P(Model, NotesAreReadBackAsMetadata) {
  const ilk::Type& player = type("Player");
  EXPECT_EQ(player.metadata().doc, "Someone who plays.");
  const ilk::Metadata& hp = player.member("hp").value().metadata();
  EXPECT_EQ(hp.maximum.as<int>().value(), 100);
  ASSERT_NE(hp.find<Unit>(), nullptr);
  EXPECT_EQ(hp.find<Unit>()->symbol, '%');
  EXPECT_THAT(player.member("name").value().metadata().former_names, ElementsAre("alias"));
  EXPECT_EQ(type("Colour").enumerators()[1].metadata->rename, "lime");
}

TEST_P(Model, AFunctionsNoteAndItsParametersAreKeptApart) {
  const ilk::Overload& heal = *type("Player").member("heal").value().overloads()[0];
  EXPECT_EQ(heal.metadata->doc, "Restores health.");
  EXPECT_FALSE(heal.metadata->has_range());
  EXPECT_EQ(heal.parameters[0].metadata->doc, "");
  EXPECT_EQ(heal.parameters[0].metadata->maximum.as<int>().value(), 50);
}

TEST_P(Model, AUniquePointerFieldIsReachedInPlace) {
  const ilk::Value crate = create("Crate");
  crate.set("lid.size", 9).value();
  EXPECT_EQ(crate.call("take").value().get<int>("size").value(), 9);
}

TEST_P(Model, AUniquePointerIsHandedOverAndBack) {
  const ilk::Value crate = create("Crate");
  ilk::Value lid = crate.call("take").value();
  EXPECT_TRUE(crate.get("lid").value().is_null());
  crate.call("put", std::move(lid)).value();
  EXPECT_EQ(crate.get<int>("lid.size").value(), 3);
}

TEST_P(Model, CopyingAMoveOnlyClassIsAnErrorThatNamesIt) {
  for (const char* name : {"Crate", "Shelf"}) {
    const ilk::Result<ilk::Value> copy = create(name).copy();
    ASSERT_FALSE(copy);
    EXPECT_THAT(copy.error().message(), HasSubstr(qualified(name)));
  }
}

TEST_P(Model, AnImmovableResultIsBuiltInPlace) { EXPECT_EQ(call("drop_anchor", 12).get<int>("depth").value(), 12); }

TEST_P(Model, AParameterThatCannotBeMovedIsCopied) {
  EXPECT_EQ(call("open_copy", create("CopyOnly")).as<int>().value(), 6);
}

TEST_P(Model, AConstResultIsAValue) { EXPECT_EQ(call("motto").as<std::string>().value(), "onward"); }

TEST_P(Model, ArraysAndFunctionPointersArePassed) {
  const int numbers[3] = {1, 2, 4};
  EXPECT_EQ(call("sum", numbers).as<int>().value(), 7);
  EXPECT_EQ(call("apply", +[](int n) { return -n; }, 5).as<int>().value(), -5);
}

TEST_P(Model, AMisalignedFieldIsReadAndWritten) {
  const ilk::Value packet = create("Packet");
  packet.set("stamp", -3).value();
  EXPECT_EQ(packet.get<int>("stamp").value(), -3);
  EXPECT_EQ(type("Packet").member("stamp").value().offset(), 1U);
}

TEST_P(Model, AnOverAlignedResultIsAligned) {
  EXPECT_TRUE(call("widen").call("is_aligned").value().as<bool>().value());
}

TEST_P(Model, AClassWithAPrivateDestructorIsUsedByReference) {
  type("Registry").call("instance").value().set("uses", 5).value();
  const ilk::Value registry = type("Registry").call("instance").value();
  EXPECT_EQ(registry.get<int>("uses").value(), 5);
  EXPECT_TRUE(registry.call("is_stdin", stdin).value().as<bool>().value());
  EXPECT_FALSE(type("Registry").create());
}

}  // namespace
