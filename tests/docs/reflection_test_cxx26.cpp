// The blocks that need C++26, and the others of the page about describing types.

#include <functional>
#include <memory>

#include <ilk/describe.hpp>
#include <ilk/json.hpp>

#include "support/expect.hpp"

namespace game {
struct Player {
#include "describing/notes-2.cpp"
};
}  // namespace game

struct Order {
  int total = 0;
  void add(const std::string&, int count) { total += count; }
};

#include "describing/intro.cpp"

struct Player {
  int hp = 0;
  void heal(int amount) { hp += amount; }
};

class Barn {
  std::vector<std::unique_ptr<int>> stalls_;
};

#include "describing/limits.cpp"

namespace stored {
#include "json/notes.cpp"

#include "reloading/migrating.cpp"
}  // namespace stored

ILK_MODULE(noted, m) {
  m.reflect<^^stored>();
  m.type<Barn>("Barn");
  m.type<Player>("Player")
#include "describing/notes.cpp"
      ;
}

namespace {

using ilk::ErrorKind;
using ilk::testing::fails;

TEST(Manual, ModulesAreReflectedOrListed) {
  EXPECT_NE(ILK_LOAD(game)->find_type("game::Player"), nullptr);
  const ilk::Value order = ILK_LOAD(shop)->type("shop::Order").value().create().value();
  order.call("add", "fig", ilk::named("count", 2)).value();
  EXPECT_EQ(order.get<int>("total").value(), 2);
}

TEST(Manual, NotesAreListedOrAnnotated) {
  const ilk::Value listed = ILK_LOAD(noted)->type("Player").value().create().value();
  const ilk::Value annotated = ILK_LOAD(game)->type("game::Player").value().create().value();
  for (const ilk::Value& player : {listed, annotated}) {
    EXPECT_EQ(player.type().find_member("hp")->metadata().doc, "Hit points.");
    EXPECT_TRUE(fails(player.set("hp", 101), ErrorKind::out_of_range));
  }
  listed.call("heal").value();
  EXPECT_EQ(listed.get<int>("hp").value(), 5);
}

TEST(Manual, AClassThatOnlyClaimsToBeCopyableIsDescribed) {
  EXPECT_FALSE(ILK_LOAD(noted)->find_type("Barn")->is_copyable());
}

TEST(Manual, NotesShapeJson) {
  ILK_LOAD(noted).value();
  const auto account = ilk::json::read<stored::Account>(R"({"login": "ann"})").value();
  EXPECT_EQ(ilk::json::write(account).value(), R"({"user_name":"ann"})");
  EXPECT_FALSE(ilk::json::read<stored::Account>("{}").ok());
}

TEST(Manual, ARenamedFieldKeepsItsFormerName) {
  const ilk::Value player = ILK_LOAD(noted)->type("stored::Player").value().create().value();
  EXPECT_THAT(player.type().find_member("health")->metadata().former_names, testing::ElementsAre("hp"));
  EXPECT_EQ(player.get<int>("mana").value(), 30);
}

}  // namespace

#include "describing/by-reflection.cpp"

// Stands in for the header that the selection names.
#line 1 "/usr/include/pugixml.hpp"
namespace pugi {
struct xml_writer {};
struct xml_node {
  void print() {}
  void text() {}
};
}  // namespace pugi
#line 1 "reflection_test_cxx26.cpp, after the stand-in"

ILK_MODULE(selected, m) { m.reflect<Selection>(); }

TEST(Manual, ASelectionPicksAndExcludes) {
  const ilk::Module module = ILK_LOAD(selected).value();
  ASSERT_EQ(module.types().size(), 1);
  EXPECT_NE(module.types()[0]->find_member("text"), nullptr);
  EXPECT_EQ(module.types()[0]->find_member("print"), nullptr);
}
