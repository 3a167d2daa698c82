// Types and classes that are made at run time.
#include <thread>

#include <ilk/describe.hpp>

#include "fixture.hpp"

namespace saved {
struct Late {
  int first = 1;
  int second = 2;
};
}  // namespace saved

ILK_MODULE(late_first, m) { m.type<saved::Late>("saved::Late").field<&saved::Late::first>("first"); }
ILK_MODULE(late_second, m) { m.type<saved::Late>("saved::Late").field<&saved::Late::second>("second"); }
static void describe_late(bool is_second) { is_second ? ILK_LOAD(late_second).value() : ILK_LOAD(late_first).value(); }

namespace saved {
namespace {

using ilk::Class;
using ilk::make_class;

TEST_F(Json, ALaterDescriptionIsSeen) {
  EXPECT_TRUE(fails(json::write(Late{}), ErrorKind::unsupported, {"nothing describes it"}));
  describe_late(false);
  EXPECT_TRUE(fails(json::write(Late{}), ErrorKind::unsupported, {"does not list"}));
  describe_late(true);
  EXPECT_EQ(json::write(Late{}).value(), R"({"first":1,"second":2})");
}

TEST_F(Json, ComposedStructsFollowTheirTags) {
  const ilk::Type& type =
      ilk::struct_of({{"Line", type_of<Line>(), "", true},
                      {"id", type_of<int>(), R"(json:"key,required,former=ident" db:"other")"},
                      {"note", type_of<std::string>(), R"(json:",omitempty")"},
                      {"jobs", ilk::chan_of(ilk::ChanDir::both, type_of<int>()).value(), R"(json:"-")"}})
          .value();
  EXPECT_EQ(reprint(type, R"({"ident":3,"qty":2})"), R"({"item":"","qty":2,"key":3})");
  EXPECT_TRUE(fails(json::read(type, "{}"), ErrorKind::no_such_key, {"\"key\""}));
}

TEST_F(Json, TypesMayMentionThemselves) {
  const ilk::Type& link = ilk::declare_type("JsonLink").value();
  ilk::define_type(link, ilk::struct_of({{"next", ilk::pointer_to(link).value()}}).value()).value();
  EXPECT_EQ(reprint(link, R"({"next":{"next":{}}})"), R"({"next":{"next":{"next":null}}})");
  EXPECT_THAT(json::schema(link).value(), testing::HasSubstr("#/$defs/JsonLink"));

  const ilk::Type& loop = ilk::declare_type("JsonLoop").value();
  ilk::define_type(loop, ilk::pointer_to(loop).value()).value();
  EXPECT_TRUE(fails(json::read(loop, "1"), ErrorKind::unsupported, {"only to itself"}));

  const ilk::Type& to_any = ilk::pointer_to(type_of<Value>()).value();
  for (const std::string text : {"null", "[null]", "[[5]]"}) EXPECT_EQ(reprint(to_any, text), text);
}

TEST_F(Json, AnInterfaceKeepsItsTypeByATag) {
  const ilk::Type& gives_int = ilk::func_of({}, {&type_of<int>()}).value();
  const Value body = ilk::make_function([](const ilk::Arguments&) -> ilk::Result<Value> { return Value::of(1); });
  ilk::named_type("JsonCount", type_of<int>(), {{"json_size", gives_int, body}}).value();
  ilk::named_type("JsonPile", type_of<Line>(), {{"json_size", gives_int, body, ilk::Receiver::pointer}}).value();
  const ilk::Type& sized = ilk::slice_of(ilk::interface_of({{"json_size", gives_int}}).value()).value();
  const std::string text = R"([{"$type":"JsonCount","$value":4},{"$type":"JsonPile","item":"a","qty":2},null])";
  EXPECT_EQ(reprint(sized, text), text);
  EXPECT_TRUE(fails(json::read(sized, R"([{"$type":"saved::Bomb"}])"), ErrorKind::no_such_type, {"implements"}));
}

TEST_F(Json, AnInstanceIsItsSlotsAndItsDict) {
  const Class point = make_class("Point", {},
                                 {ilk::slots({{"x", type_of<double>()}, "label", "__dict__"}),
                                  {"__init__", [](ilk::Self self, double x) { return self.set("x", x); }}})
                          .value();
  const Value made = point.create(2).value();
  EXPECT_EQ(json::write(made).value(), R"({"x":2.0})");
  made.set("label", "here").value();
  made.set("tags", ilk::Array::of(1, "a")).value();
  const std::string text = json::write(made).value();
  EXPECT_EQ(text, R"({"x":2.0,"label":"here","tags":[1,"a"]})");
  const Value back = json::read(point, text).value();
  EXPECT_EQ(ilk::class_of(back), point);
  EXPECT_EQ(back.get<std::string>("label").value(), "here");
  EXPECT_EQ(json::write(back).value(), text);
  EXPECT_TRUE(fails(json::read(point, R"({"a":1,"a":2})"), ErrorKind::ambiguous));

  json::read_into(made, R"({"x":3,"other":null})").value();
  EXPECT_EQ(json::write(made).value(), R"({"x":3.0,"other":null})");
  const Class closed = make_class("Closed", {}, {ilk::slots({"size"})}).value();
  EXPECT_TRUE(fails(json::read(closed, R"({"sise":1})"), ErrorKind::no_such_member, {"\"size\""}));
}

TEST_F(Json, AnInstanceThatRefusesASlotKeepsItsOthers) {
  const Class pair = make_class("Pair", {}, {ilk::slots({"first", "unset", "second", "__dict__"})}).value();
  const std::string text = R"({"first":1,"second":2,"more":3})";
  const Value made = json::read(pair, text).value();
  const auto refuse = [](ilk::Self, const std::string&) { throw std::invalid_argument("it stays"); };
  pair.set("__delattr__", refuse).value();
  EXPECT_TRUE(fails(json::read_into(made, R"({"first":5})"), ErrorKind::exception, {"/second", "it stays"}));
  EXPECT_EQ(json::write(made).value(), text);
}

TEST_F(Json, RunTimeSubclassesGoByTags) {
  const Class animal = make_class("Animal").value();
  const Class bird = make_class("Bird", {animal}).value();
  const ilk::Type& zoo = ilk::slice_of(ilk::pointer_to(animal).value()).value();
  const std::string text = R"([{"legs":4},{"$type":"Bird","legs":2}])";
  EXPECT_EQ(reprint(zoo, text), text);

  const Class halo = make_class("Halo", {type_of<Ring>()}, {ilk::slots({{"glow", type_of<int>()}})}).value();
  const std::string scene = R"({"$type":"Halo","label":"a","radius":1.0,"glow":3})";
  EXPECT_TRUE(fails(reading<Shape>(scene), ErrorKind::no_such_type));
  EXPECT_EQ(reprint<Shape>(scene, {.classes = {&halo, 1}}), R"({"label":"a","radius":1.0,"glow":3})");
}

TEST_F(Json, ARunTimeClassMayGainItsOwnForm) {
  const Class word = make_class("Word").value();
  const Value hello = json::read(word, R"({"text":"hello"})").value();
  word.set("to_data", [](ilk::Self self) { return json::write(self.get("text").value()); }).value();
  EXPECT_TRUE(fails(json::write(hello), ErrorKind::unsupported, {"both to_data and from_data"}));
  const auto from_data = [](const Class& own, const std::string& data) -> ilk::Result<Value> {
    Value made = own.create().value();
    made.set("text", json::read<std::string>(data).value()).value();
    return made;
  };
  word.set("from_data", ilk::class_method(ilk::method(from_data))).value();
  EXPECT_EQ(reprint(word, json::write(hello).value()), R"("\"hello\"")");
}

TEST_F(Json, AClassThatWasWrittenCanStillEnd) {
  ilk::WeakRef watched;
  {
    const Class brief = make_class("Brief").value();
    EXPECT_EQ(reprint(brief, R"({"a":1})"), R"({"a":1})");
    watched = ilk::WeakRef::to(brief).value();
  }
  EXPECT_TRUE(watched.is_expired());
}

TEST_F(Json, ThreadsReadAndWriteAtOnce) {
  const std::string text = json::write(Everything{}).value();
  std::vector<std::jthread> threads;
  for (int count = 0; count < 4; ++count) {
    threads.emplace_back([&] {
      for (int round = 0; round < 20; ++round) EXPECT_EQ(reprint<Everything>(text), text);
    });
  }
}

}  // namespace
}  // namespace saved
