#include <malloc.h>

#include <algorithm>
#include <random>
#include <thread>

#include <ilk/ilk.h>
#include <ilk/classes.hpp>
#include <ilk/reflect/algorithms.hpp>

#include "support/expect.hpp"

namespace class_model {

using ilk::Arguments;
using ilk::Class;
using ilk::ErrorKind;
using ilk::Self;
using ilk::Site;
using ilk::Value;
using ilk::View;
using namespace ilk::testing;

Class define(std::string_view name, const ilk::Bases& bases = {}, ilk::Namespace body = {}) {
  return ilk::make_class(name, bases, std::move(body)).value();
}

/// A method "chain" that gives `letter`, and then what the next class gives.
ilk::Attribute chain(const std::string& letter) {
  return {"chain", [letter](Self self) {
            const ilk::Result<Value> next = self.super().call("chain");
            return letter + (next ? next->as<std::string>().value() : "");
          }};
}

TEST(Class, IsAnInstanceOfItsMetaclassAndTypeOfItself) {
  EXPECT_EQ(define("Plain").type(), ilk::type_class().as_type());
  EXPECT_EQ(ilk::class_of(ilk::type_class()), ilk::type_class());
}

TEST(Class, SuperFollowsTheMroOfADiamond) {
  const Class a = define("A", {}, {chain("a")});
  const Class d = define("D", {define("B", {a}, {chain("b")}), define("C", {a}, {chain("c")})}, {chain("d")});
  EXPECT_EQ(as<std::string>(d.create()->call("chain")), "dbca");
  EXPECT_EQ(a.subclasses().size(), 2U);
  EXPECT_TRUE(fails(ilk::make_class("E", {a, d}), ErrorKind::wrong_type, {"E", "A and D", "MRO"}));
}

TEST(Class, MetaclassHooksRunInOrderAndMayEditTheNamespace) {
  std::string log;
  const Class meta = define("Meta", {ilk::type_class()},
                            {{"__new__",
                              [&](Self self, const std::string& name, const ilk::Bases& bases, ilk::Namespace& body) {
                                log += "new ", body.set("tag", name);
                                return self.super().call("__new__", self, name, bases, body);
                              }},
                             {"__init__", [&](Self, const Arguments&) { log += "init"; }}});
  const Class base = define("Base", {}, {{"__init_subclass__", [&](Self) { log += "subclass "; }}});
  const Class named = define("Named", {}, {{"__set_name__", [&](Self, View, std::string name) { log += name + " "; }}});

  const Class made = ilk::make_class("Made", {base}, {{"part", named.create().value()}}, meta).value();

  EXPECT_EQ(log, "new part subclass init");
  EXPECT_EQ(made.get<std::string>("tag").value(), "Made");
}

TEST(Class, InitIsSkippedWhenNewGivesAForeignObject) {
  const Class odd = define("Odd", {}, {{"__new__", [](Self) { return 42; }}, {"__init__", [](Self) { FAIL(); }}});
  EXPECT_EQ(as<int>(odd.create()), 42);
}

TEST(Attribute, ComesFromADataDescriptorThenTheDictThenTheClassThenTheFallback) {
  const Class type = define("T", {},
                            {{"computed", ilk::property([](Self) { return 1; })},
                             {"plain", 3},
                             {"__getattr__", [](Self, std::string_view name) { return name.size(); }}});
  const Value object = type.create().value();
  ilk::dict_set(object, "computed", Value::of(2)).value();
  EXPECT_EQ(object.get<int>("computed").value(), 1);
  EXPECT_TRUE(fails(object.set("computed", 5), ErrorKind::read_only, {"T.computed", "no setter"}));
  object.set("plain", 2).value();
  EXPECT_EQ(object.get<int>("plain").value(), 2);
  ilk::remove_attribute(object, "plain").value();
  EXPECT_EQ(object.get<int>("plain").value(), 3);
  EXPECT_EQ(object.get<int>("four").value(), 4);
}

TEST(Attribute, IsReachedByAPathAndIsReadOnlyThroughAReadOnlyHandle) {
  const Class node = define("Node");
  const Value outer = node.create().value();
  outer.set("inner", node.create().value()).value();
  outer.set("inner.weight", 2.5).value();
  EXPECT_EQ(outer.get<double>("inner.weight").value(), 2.5);
  EXPECT_TRUE(fails(outer.view().read_only().set("inner.weight", 1), ErrorKind::read_only));
  EXPECT_TRUE(fails(outer.get("inner.wieght"), ErrorKind::no_such_member, {"Node", "did you mean \"weight\""}));
}

TEST(Method, ConvertsItsArgumentsAndSaysWhichIsWrong) {
  const Value oven = define("Oven", {}, {{"heat", [](Self, std::uint8_t by) { return by + 1; }}}).create().value();
  EXPECT_EQ(as<int>(oven.call("heat", 4L)), 5);
  EXPECT_TRUE(fails(oven.call("heat", 300), ErrorKind::out_of_range, {"Oven.heat", "parameter 2"}));
  EXPECT_TRUE(fails(oven.call("heat"), ErrorKind::wrong_arguments, {"Oven.heat"}));
}

TEST(Method, MayReplaceItselfWhileItRuns) {
  const Class type = define("T", {}, {{"once", [text = std::string(100, 'x')](Self self) {
                                         ilk::class_of(self).set("once", 0).value();
                                         return text;
                                       }}});
  EXPECT_EQ(as<std::string>(type.create()->call("once")), std::string(100, 'x'));
}

TEST(Method, EndlessRecursionThroughAHookIsAnError) {
  const Class type =
      define("T", {}, {{"__getattr__", [](Self self, std::string_view name) { return self.get(name); }}});
  const Value object = type.create().value();
  EXPECT_TRUE(fails(object.get("x"), ErrorKind::unsupported, {"T.__getattr__", "recursion"}));
  type.set("__call__", object).value();
  EXPECT_TRUE(fails(object.invoke(), ErrorKind::unsupported, {"recursion"}));
  type.clear().value();
}

TEST(Slots, AreTypedOrBoxedAndLeaveNoDict) {
  const Class point = define("Point", {}, {ilk::slots({"label", {"x", ilk::type_of<std::uint8_t>()}})});
  const Value object = point.create().value();
  EXPECT_TRUE(fails(object.get("label"), ErrorKind::no_such_member, {"empty"}));
  EXPECT_TRUE(fails(object.set("x", 300), ErrorKind::out_of_range, {"Point.x"}));
  EXPECT_TRUE(fails(object.set("y", 1), ErrorKind::no_such_member));
  object.set("x", 7).value();
  ASSERT_EQ(point.as_type().fields().size(), 2U);
  EXPECT_EQ(point.as_type().fields()[1]->get<int>(object).value(), 7);
  EXPECT_TRUE(fails(ilk::make_class("Both", {point, define("Other", {}, {ilk::slots({"z"})})}), ErrorKind::wrong_type,
                    {"Point", "Other"}));
}

TEST(Slots, TextStoredFromOneDoesNotChangeWithIt) {
  const Class type = define("T", {}, {ilk::slots({{"name", ilk::type_of<std::string>()}, "boxed", "__dict__"})});
  const Value object = type.create().value(), other = type.create().value();
  object.set("name", "old").value();
  const Value name = object.get("name").value();
  for (const char* place : {"boxed", "previous"}) other.set(place, name).value();
  ilk::dict_set(other, "direct", name).value();
  type.set("shared", name).value();

  object.set("name", "new").value();

  for (const char* place : {"boxed", "previous", "direct", "shared"})
    EXPECT_EQ(other.get<std::string>(place).value(), "old") << place;
}

TEST(Slots, OneStoredInItsOwnInstanceMakesNoCycle) {
  const int before = Tally::alive;
  {
    const ilk::Slot tally("tally", Value::of(Tally()).type());
    const Value object = define("T", {}, {ilk::slots({tally, "boxed", "__dict__"})}).create().value();
    for (const char* place : {"boxed", "previous"}) object.set(place, object.get("tally").value()).value();
    EXPECT_EQ(Tally::alive, before + 3);
  }
  EXPECT_EQ(Tally::alive, before);
}

TEST(Site, SeesEachChangeToABaseAndToTheInstance) {
  const Class base = define("Base", {}, {{"speak", [](Self) { return 1; }}});
  const Value object = define("Derived", {base}).create().value();
  const Site legs("legs"), speak("speak");
  const auto twice = [](auto use) { return use(), use(); };  // The first use fills the cache.
  twice([&] { legs.set(object, 4).value(); });
  ASSERT_EQ(twice([&] { return legs.get<int>(object).value(); }), 4);
  ASSERT_EQ(twice([&] { return as<int>(speak.call(object)); }), 1);

  base.set("legs", ilk::property([](Self) { return 2; })).value();
  base.set("speak", [](Self) { return 2; }).value();

  EXPECT_EQ(twice([&] { return legs.get<int>(object).value(); }), 2);
  EXPECT_TRUE(fails(legs.set(object, 4), ErrorKind::read_only));
  EXPECT_EQ(twice([&] { return as<int>(speak.call(object)); }), 2);
  object.set("speak", ilk::method([] { return 3; })).value();
  EXPECT_EQ(as<int>(speak.call(object)), 3);
}

TEST(Class, ChangingOnlyAValueKeepsItsVersion) {
  const Class counter = define("Counter", {}, {{"count", 0}});
  ASSERT_EQ(counter.get<int>("count").value(), 0);
  const std::uint64_t version = counter.as_type().version();
  counter.set("count", 1).value();
  EXPECT_EQ(counter.get<int>("count").value(), 1);
  EXPECT_EQ(counter.as_type().version(), version);
}

TEST(Class, AssigningBasesOrClassIsSeenThroughOlderHandles) {
  const Class a = define("A", {}, {chain("a")}), b = define("B", {}, {chain("b")}), c = define("C", {a});
  const Value object = c.create().value();
  object.set("kept", 1).value();
  ASSERT_TRUE(object.is_a(a));
  c.set("__bases__", ilk::Bases{b}).value();
  EXPECT_EQ(as<std::string>(object.call("chain")), "b");
  EXPECT_FALSE(object.is_a(a));
  EXPECT_TRUE(fails(b.set_bases({c}), ErrorKind::wrong_type, {"own ancestor"}));
  object.set("__class__", a).value();
  EXPECT_TRUE(object.is_a(a) && !object.is_a(b));
  EXPECT_EQ(object.get<int>("kept").value(), 1);
}

TEST(Class, AValueThatIsReplacedAfterAChangeOfClassEnds) {
  const int before = Tally::alive;
  const Class other = define("Other");
  const Site site("by_site");
  site.set(other.create().value(), 0).value();
  site.set(other.create().value(), 0).value();  // Fills the cache.
  const Value object = define("T").create().value();
  for (const char* name : {"by_name", "by_site"}) object.set(name, Value::of(Tally())).value();
  ilk::set_class(object, other).value();

  object.set("by_name", 1).value();
  site.set(object, 1).value();

  EXPECT_EQ(Tally::alive, before);
}

TEST(Namespace, OfManyNamesKeepsThemDistinctAndInOrder) {
  ilk::Namespace body;
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 300; ++i) body.set(std::to_string(i), i + round);
  }
  for (int i = 0; i < 300; i += 3) ASSERT_TRUE(body.erase(std::to_string(i)));

  const ilk::Namespace copy = body;
  ASSERT_EQ(copy.size(), 200U);
  auto next = copy.begin();
  for (int i = 0; i < 300; ++i) {
    const Value* found = copy.find(std::to_string(i));
    ASSERT_EQ(found, i % 3 == 0 ? nullptr : &next++->value);
    EXPECT_TRUE(!found || found->as<int>().value() == i + 1);
  }
  for (int i = 0; i < 299; ++i) body.erase(std::to_string(i));
  EXPECT_EQ(body.find("299"), &body.begin()->value);
}

TEST(Namespace, AgreesWithAListAsNamesComeAndGo) {
  ilk::Namespace body;
  std::vector<std::string> names;
  std::mt19937 random(1);
  for (int turn = 0; turn < 3000; ++turn) {
    const std::string name = std::to_string(random() % 80);
    const bool was_there = std::ranges::count(names, name) != 0;
    ASSERT_EQ(body.find(name) != nullptr, was_there);
    if (random() % 10 < (turn / 300 % 2 == 0 ? 1U : 9U)) {  // It grows and shrinks by turns.
      ASSERT_EQ(body.erase(name), was_there);
      std::erase(names, name);
    } else {
      body.set(name, turn);
      if (!was_there) names.push_back(name);
    }
    ASSERT_EQ(body.size(), names.size());
    ASSERT_TRUE(std::ranges::equal(body, names, {}, &ilk::Attribute::name));
    for (std::size_t position = 0; position < names.size(); ++position) ASSERT_EQ(body[position].name, names[position]);
  }
}

TEST(Class, SpecialMethodsServeEqualHashDescribeAndInvoke) {
  const Class type = define("T", {},
                            {{"__eq__", [](Self, View) { return true; }},
                             {"__repr__", [](Self) { return "a T"; }},
                             {"__call__", [](Self, int n) { return 2 * n; }}});
  const Value object = type.create().value();
  EXPECT_TRUE(ilk::equal(object, type.create().value()).value());
  EXPECT_TRUE(fails(ilk::hash(object), ErrorKind::unsupported, {"__hash__"}));
  type.set("__hash__", [](Self) { return 7; }).value();
  EXPECT_TRUE(ilk::hash(object).ok());
  EXPECT_EQ(ilk::describe(object).value(), "a T");
  EXPECT_EQ(as<int>(object.invoke(4)), 8);
}

TEST(Class, EndsWithItsLastInstanceUnlessItHoldsOne) {
  const int before = Tally::alive;
  Value object = define("D", {define("B", {}, {chain("b")})}, {chain("d"), {"tally", Tally()}}).create().value();
  ASSERT_EQ(as<std::string>(object.call("chain")), "db");
  ilk::class_of(object).set("own", object).value();
  ilk::remove_attribute(ilk::class_of(object), "own").value();
  EXPECT_EQ(Tally::alive, before + 1);
  object = {};
  EXPECT_EQ(Tally::alive, before);
  {
    const Class cyclic = define("Cyclic");
    const Value own = cyclic.create().value();
    own.set("tally", Value::of(Tally())).value();
    cyclic.set("own", own).value();
    cyclic.clear().value();
  }
  EXPECT_EQ(Tally::alive, before);
}

/// How many more bytes are allocated after `count` runs than after the first hundred.
template <class Run>
long growth(int count, Run run) {
  for (int i = 0; i < 100; ++i) run(i);
  const auto before = static_cast<long>(mallinfo2().uordblks);
  for (int i = 100; i < count; ++i) run(i);
  return static_cast<long>(mallinfo2().uordblks) - before;
}

TEST(Memory, StaysFlatOverManyClassesWithDistinctNames) {
  const auto make_and_drop = [](int i) {
    const std::string name = "name" + std::to_string(i);
    define(name, {}, {{name, i}}).create()->set(name + "_own", i).value();
  };
  EXPECT_LT(growth(100'000, make_and_drop), 100'000);
}

TEST(Memory, StaysFlatOverTenMillionChangesToOneClass) {
  const Class type = define("T");
  const Value computed = ilk::property([](Self) { return 1; });
  const auto change = [&](int i) {
    type.set("x", i).value();
    if (i % 1000 == 0) type.set("x", computed).value(), type.get("x").value();
  };
  EXPECT_LT(growth(10'000'000, change), 100'000);
}

TEST(Class, ThreadsShareABaseASiteAndTheKeysOfDicts) {
  const Class base = define("Base", {}, {chain("b")});
  const Site site("value");
  const auto work = [&](int number) {
    for (int i = 0; i < 50; ++i) {
      const Value object = (i % 2 ? base : define("Derived", {base})).create().value();
      object.set("key" + std::to_string(i), i).value();
      site.set(object, number).value();
      EXPECT_EQ(site.get<int>(object).value(), number);
      EXPECT_LE(base.subclasses().size(), 64U);
    }
  };
  const std::jthread threads[] = {std::jthread(work, 1), std::jthread(work, 2), std::jthread(work, 3)};
}

TEST(Site, ThatThreadsFillJustAfterAChangeServesNoOtherType) {
  const Class type = define("T", {}, {ilk::slots({{"x", ilk::type_of<int>()}})});
  const Value object = type.create().value(), text = Value::of(std::string("text"));
  for (int i = 0; i < 200; ++i) {
    type.set("changed", [](Self) {}).value();
    const Site x("x");
    const auto read = [&] {
      EXPECT_EQ(x.get<int>(object).value(), 0);
      EXPECT_TRUE(fails(x.get<int>(text), ErrorKind::no_such_member));
    };
    const std::jthread threads[] = {std::jthread(read), std::jthread(read)};
  }
}

TEST(ClassFromC, HasMethodsThatCallSuper) {
  const auto add_one = [](void*, const IlkType* owner, const IlkArguments* all, IlkValue* result, IlkError** error) {
    IlkValue inherited;
    std::int32_t number = 0;
    if (!ilk_super_copy_attr(owner, all->values[0], ilk_text("size"), &inherited, error)) return false;
    return ilk_value_to_int32(inherited, &number, error) && (*result = ilk_int32(number + 1), true);
  };
  IlkAttribute size{"size", ilk_int32(4)};
  IlkClassDefinition definition{"Base", nullptr, 0, &size, 1, nullptr, 0, nullptr};
  const IlkType* base = ilk_class_create(&definition, nullptr);
  ASSERT_TRUE(ilk_method_create(add_one, nullptr, nullptr, &size.value, nullptr));
  definition = {"Derived", &base, 1, &size, 1, nullptr, 0, nullptr};
  const IlkType* derived = ilk_class_create(&definition, nullptr);
  IlkSite* site = ilk_site_create(ilk_text("size"), nullptr);
  IlkValue object, result;
  ASSERT_TRUE(ilk_value_create(derived, nullptr, &object, nullptr));

  ASSERT_TRUE(ilk_site_call(site, object, nullptr, &result, nullptr));

  EXPECT_EQ(result.payload, 5U);
  EXPECT_EQ(ilk_value_get_class(object), derived);
  EXPECT_FALSE(ilk_class_set_bases(base, &derived, 1, nullptr));
  EXPECT_EQ(ilk_class_create(nullptr, nullptr), nullptr);
  ilk_site_release(site);
  ilk_value_release(object), ilk_value_release(size.value);
  ilk_class_release(derived), ilk_class_release(base);
}

}  // namespace class_model
