// Composing types, and the queries and relations on them.
#include <cstddef>
#include <map>
#include <memory>
#include <thread>
#include <tuple>

#include <ilk/describe.hpp>

#include "compose/shorthand.hpp"

namespace zoo {

struct Root {
  int n = 7;
};
struct Left : virtual Root {};
struct Right : virtual Root {};
struct Both : Left, Right {
  int own = 1;
};

struct Parrot {
  std::string heard;
  std::string say(const std::string& word) const { return heard + word; }
  void learn(const std::vector<std::string>& words) {
    for (const std::string& word : words) heard += word;
  }
  std::pair<int, long long> measure() const { return {3, 4}; }
};

}  // namespace zoo

ILK_MODULE(zoo_types, m) {
  using namespace zoo;
  m.type<Root>("zoo::Root").field<&Root::n>("n", ilk::FieldTag{R"(db:"number")"});
  m.type<Left>("zoo::Left").base<Root>();
  m.type<Right>("zoo::Right").base<Root>();
  m.type<Both>("zoo::Both").base<Left>().base<Right>().field<&Both::own>("own");
  m.type<Parrot>("zoo::Parrot")
      .field<&Parrot::heard>("heard")
      .method<&Parrot::say>("say")
      .method<&Parrot::learn>("learn")
      .method<&Parrot::measure>("measure");
}

namespace composing {
namespace {

ILK_TEST_FIXTURE(Compiled, zoo_types);

std::vector<std::string_view> method_names(const Type& type) {
  std::vector<std::string_view> names;
  for (const MethodInfo& method : method_set(type).value()) names.push_back(method.name);
  return names;
}

TEST(Compose, GivesEveryThreadTheSameType) {
  const Type* made[8] = {};
  {
    std::vector<std::jthread> threads;
    for (const Type*& each : made) threads.emplace_back([&each] { each = &record({{"raced", list(pointer(text))}}); });
  }
  EXPECT_THAT(made, ::testing::Each(made[0]));
  EXPECT_NE(made[0], &record({{"raced", list(pointer(text)), "tag"}}));
}

TEST(Compose, SpellsTypesAsGoDoes) {
  const Type& sink = chan_of(ChanDir::send, array_of(2, integer).value()).value();
  const Type& signature = func_of({&sink, &list(integer)}, {&integer, &pointer(integer)}, true).value();
  EXPECT_EQ(signature.name(), "func(chan<- [2]int32, ...int32) (int32, *int32)");
  EXPECT_EQ(map_of(integer, record({{"a", integer}})).value().name(), "map[int32]struct { a int32 }");
  EXPECT_EQ(short_name(signature), "");
  EXPECT_EQ(chan_dir(sink).value(), ChanDir::send);
  EXPECT_TRUE(is_variadic(signature).value());
  EXPECT_EQ(result_type(signature, 1).value(), pointer(integer));
}

TEST(Compose, LaysStructsOutAsC) {
  struct Twin {
    char a;
    double b;
    short c[3];
  } twin{'x', 2.5, {1, 2, 3}};
  const Type& type =
      record({{"a", type_of<char>()}, {"b", type_of<double>()}, {"c", array_of(3, type_of<short>()).value()}});
  EXPECT_EQ(type.size(), sizeof(Twin));
  EXPECT_EQ(type.align(), alignof(Twin));
  EXPECT_EQ(field_at(type, 2).value().offset, offsetof(Twin, c));
  EXPECT_EQ(View(type, &twin).get<int>("c[2]").value(), 3);
  EXPECT_TRUE(type.lifecycle().flags & ILK_TRIVIAL_COPY);
}

TEST(Compose, RefusesIllegalTypes) {
  const Type& huge = array_of(max_composed_size / 4, integer).value();
  const Type& pending = declare_type("Pending").value();
  EXPECT_TRUE(fails(array_of(SIZE_MAX / 2, integer), ErrorKind::out_of_range, {"larger"}));
  EXPECT_TRUE(fails(struct_of({{"a", huge}, {"b", huge}}), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(struct_of({{"a", integer}, {"a", text}}), ErrorKind::ambiguous, {"twice"}));
  EXPECT_TRUE(fails(struct_of({{"a.b", integer}}), ErrorKind::syntax));
  EXPECT_TRUE(fails(struct_of({{"self", pending}}), ErrorKind::unsupported, {"self", "not defined yet"}));
  EXPECT_TRUE(fails(map_of(list(integer), integer), ErrorKind::wrong_type, {"not comparable"}));
  EXPECT_TRUE(fails(slice_of(type_of<void>()), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(func_of({&integer}, {}, true), ErrorKind::wrong_type, {"variadic"}));
  EXPECT_TRUE(fails(interface_of({{"m", integer}}), ErrorKind::wrong_type, {"func_of"}));
  EXPECT_TRUE(fails(named_type("int32", text), ErrorKind::ambiguous, {"compiled"}));
  EXPECT_TRUE(fails(define_type(called("Once", integer), text), ErrorKind::wrong_type, {"Once"}));
  EXPECT_TRUE(fails(pending.create(), ErrorKind::unsupported, {"Pending"}));
}

TEST(Compose, LimitsNesting) {
  Result<const Type&> type = integer;
  std::size_t depth = 0;
  while ((type = func_of({&*type, &*type}, {}))) ++depth;
  EXPECT_EQ(depth, max_composed_depth);
  EXPECT_TRUE(fails(type, ErrorKind::unsupported, {"nested"}));
}

TEST(Named, TypesOfAScriptAreDistinctFoundByNameAndUsableAnywhere) {
  const Type& goblin = called("Goblin", record({{"hp", integer}}));
  const Type& chest = called("Chest", record({{"gold", integer}}));
  const Type& link = declare_type("Link").value();
  define_type(link, record({{"next", pointer(link)}})).value();
  EXPECT_EQ(find_type("Goblin"), &goblin);
  EXPECT_EQ(find_type("Chest"), &chest);
  EXPECT_EQ(find_type("Link"), &link);

  const Value room = record({{"goblins", list(goblin)}, {"chest", chest}, {"link", link}}).create().value();
  room.field("goblins")->append(goblin.create(5).value()).value();
  room.set("link.next", link.create().value()).value();

  EXPECT_EQ(room.get<int>("goblins[0].hp").value(), 5);
  EXPECT_TRUE(room.get("link.next.next").value().is_null());
  EXPECT_TRUE(fails(room.set("chest", goblin.create().value()), ErrorKind::wrong_type, {"Chest", "Goblin"}));
  EXPECT_TRUE(deep_equal(room, deep_copy(room).value()).value());
}

TEST(Named, ANameMayBeUsedAgain) {
  EXPECT_NE(called("Again", integer), called("Again", integer));
  EXPECT_TRUE(fails(type("Again"), ErrorKind::ambiguous));
}

TEST(Named, ATypeEmbeddedBeforeItIsDefinedStillPromotes) {
  const Type& later = declare_type("Later").value();
  const Value early = record({embed(pointer(later))}).create().value();
  ASSERT_TRUE(early.get("Later").value().is_null());  // Builds the table while nothing is known of Later.

  define_type(later, record({{"x", integer}})).value();
  early.set("Later", later.create(4).value()).value();

  EXPECT_EQ(early.get<int>("x").value(), 4);
}

TEST(Named, NumbersTextAndCompiledContainersKeepTheirBehaviour) {
  const Value length = make_function(
      [](const Arguments& arguments) -> Result<Value> { return Value::of(arguments.values[0].len().value()); });
  const std::vector<MethodDefinition> methods = {{"size", func({}, {&integer}), length}};
  const Type& sized = interface_of({{"size", func({}, {&integer})}}).value();
  const Value word = called("Word", text, methods).create("four").value();
  const Value row = called("Row", type_of<std::vector<int>>(), methods).create().value();
  row.append(1).value();

  EXPECT_EQ(as<int>(sized.create(word).value().call("size")), 4);
  EXPECT_EQ(as<int>(sized.create(row).value().call("size")), 1);
  EXPECT_EQ(word.as<std::string>().value(), "four");
  EXPECT_TRUE(fails(called("Small", type_of<std::uint8_t>()).create(300), ErrorKind::out_of_range));
}

TEST(Queries, OfTheWrongKindOrPastTheEndAreErrors) {
  EXPECT_TRUE(fails(elem_type(integer), ErrorKind::wrong_type, {"int32"}));
  EXPECT_TRUE(fails(key_type(list(integer)), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(array_len(list(integer)), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(bit_size(text), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(field_count(pointer(record({}))), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(implements(integer, integer), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(field_at(record({}), 0), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(parameter_type(func({}, {}), 0), ErrorKind::out_of_range));
}

TEST(Queries, ReadTagsLeftToRight) {
  EXPECT_EQ(tag_value(R"(a:"1"  b:"x\"y" b:"z")", "b"), "x\"y");
  EXPECT_EQ(tag_value(R"(a:"")", "a"), "");
  EXPECT_EQ(tag_value(R"(a:"\\n\n")", "a"), "\\n\n");
  EXPECT_EQ(tag_value(R"(a:1 b:"2")", "b"), std::nullopt);
  EXPECT_EQ(tag_value(R"(a:"open\)", "a"), std::nullopt);
}

TEST(Embedding, TheShallowestNameWinsAndTwoAtOneDepthAreAmbiguous) {
  const Type& core = called("Core", record({{"deep", integer}}));
  const Type& up = called("Up", record({{"x", integer}, {"y", integer}, embed(core)}));
  const Type& down = called("Down", record({{"x", integer}, {"z", integer}, embed(core)}));
  const Type& type = record({embed(up), embed(pointer(down)), {"y", text}});

  EXPECT_THAT(field_by_name(type, "y").value().index, ElementsAre(2));
  EXPECT_THAT(field_matching(type, [](std::string_view name) { return name == "z"; }).value().index, ElementsAre(1, 1));
  EXPECT_TRUE(fails(field_by_name(type, "x"), ErrorKind::ambiguous, {"Up::x", "Down::x"}));
  EXPECT_TRUE(fails(field_by_name(type, "deep"), ErrorKind::ambiguous, {"Up", "Down"}));
  EXPECT_TRUE(fails(type.create().value().get("x"), ErrorKind::ambiguous, {"Up::x", "Down::x"}));
  std::vector<std::string_view> visible;
  for (const StructField& field : visible_fields(type).value()) visible.push_back(field.name);
  EXPECT_THAT(visible, ElementsAre("Up", "Down", "z", "y"));
  EXPECT_EQ(type.fields().size(), 3U);
}

TEST(MethodSet, HasPointerMethodsOnlyBehindAPointer) {
  const Type& getter = func({}, {&integer});
  const Type& inner =
      called("Inner", record({}), {{"set", getter, giving(1), Receiver::pointer}, {"get", getter, giving(2)}});
  const Type& setter = interface_of({{"set", getter}}).value();

  EXPECT_THAT(method_names(inner), ElementsAre("get"));
  EXPECT_THAT(method_names(pointer(inner)), ElementsAre("get", "set"));
  EXPECT_THAT(method_names(record({embed(inner)})), ElementsAre("get"));
  EXPECT_THAT(method_names(record({embed(pointer(inner)), {"get", integer}})), ElementsAre("set"));
  EXPECT_THAT(method_names(called("Renamed", inner)), IsEmpty());
  EXPECT_THAT(method_names(pointer(setter)), IsEmpty());
  EXPECT_FALSE(implements(inner, setter).value());
  EXPECT_FALSE(implements(pointer(inner), interface_of({{"set", func({}, {})}}).value()).value());
  EXPECT_THAT(implementers(setter).value(), ::testing::Contains(&pointer(inner)));
}

TEST(Relations, FollowGo) {
  const Type& numbers = called("Numbers", list(integer));
  const Type& tagged = record({{"a", integer, "x"}});
  const Type& plain = record({{"a", integer}});
  const Type& both = chan_of(ChanDir::both, integer).value();
  const Type& sink = chan_of(ChanDir::send, integer).value();

  EXPECT_TRUE(assignable_to(numbers, list(integer)));
  EXPECT_FALSE(assignable_to(numbers, called("Others", numbers)));
  EXPECT_FALSE(assignable_to(integer, called("Id", integer)));
  EXPECT_TRUE(assignable_to(both, sink));
  EXPECT_FALSE(convertible_to(sink, both));
  EXPECT_FALSE(assignable_to(tagged, plain));
  EXPECT_TRUE(convertible_to(list(tagged), list(plain)));
  EXPECT_TRUE(convertible_to(pointer(called("Tagged", tagged)), pointer(plain)));
  EXPECT_TRUE(convertible_to(numbers, array_of(2, integer).value()));
  EXPECT_FALSE(convertible_to(array_of(2, integer).value(), numbers));
  EXPECT_FALSE(convertible_to(type_of<bool>(), integer));
  EXPECT_TRUE(convertible_to(interface_of({{"m", func({&tagged}, {})}}).value(),
                             interface_of({{"m", func({&plain}, {})}}).value()));
  EXPECT_TRUE(comparable(record({{"a", pointer(numbers)}, {"b", both}})));
  EXPECT_FALSE(comparable(array_of(0, numbers).value()));
}

TEST_F(Compiled, BasesAreEmbeddedFieldsAndAVirtualOneCountsOnce) {
  const Type& type = type_of<zoo::Both>();
  EXPECT_EQ(scope_name(type), "zoo");
  EXPECT_EQ(field_count(type).value(), 3U);
  EXPECT_EQ(field_at(type, 1).value().name, "Right");
  EXPECT_TRUE(field_at(type, 1).value().is_embedded);

  const StructField n = field_by_name(type, "n").value();
  zoo::Both both;
  field_of(View(both), n.index).value().assign(9).value();

  EXPECT_EQ(both.n, 9);
  EXPECT_EQ(tag_value(n.tag, "db"), "number");
  EXPECT_EQ(record({embed(type)}).create().value().get<int>("n").value(), 7);
}

TEST_F(Compiled, AClassImplementsAnInterfaceInItsOwnSpelling) {
  const Type& talker = interface_of({{"say", func({&text}, {&text})},
                                     {"learn", func_of({&list(text)}, {}, true).value()},
                                     {"measure", func({}, {&integer, &type_of<std::int64_t>()})}})
                           .value();
  EXPECT_THAT(implementers(talker).value(), ElementsAre(&type_of<zoo::Parrot>()));
  EXPECT_FALSE(implements(type_of<const zoo::Parrot*>(), talker).value());

  zoo::Parrot parrot;
  const Value held = talker.create(&parrot).value();
  held.call("learn", "a", "b").value();

  EXPECT_EQ(parrot.heard, "ab");
  EXPECT_EQ(as<std::string>(held.call("say", "c")), "abc");
  EXPECT_EQ(held.call("measure").value().get<int>("1").value(), 4);
  EXPECT_TRUE(fails(held.assign(5), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(convert(Value::of(5), talker), ErrorKind::wrong_type, {"learn"}));
  held.assign(nullptr).value();
  EXPECT_TRUE(fails(held.call("say", "c"), ErrorKind::null_value));
}

TEST_F(Compiled, AClassCanBeEmbeddedOrNamed) {
  const Type& parrot = type_of<zoo::Parrot>();
  const Value cage = record({{"bars", integer}, embed(parrot)}).create().value();
  cage.set("heard", "hi").value();
  EXPECT_EQ(as<std::string>(cage.call("say", "!")), "hi!");

  const Type& macaw = called("Macaw", parrot, {{"age", func({}, {&integer}), giving(30)}});
  const Value bird = convert(cage.get("Parrot").value(), macaw).value();
  EXPECT_EQ(bird.get<std::string>("heard").value(), "hi");
  EXPECT_EQ(as<int>(bird.call("age")), 30);
  EXPECT_THAT(method_names(macaw), ElementsAre("age"));
}

}  // namespace
}  // namespace composing
