// Values of composed types: fields, methods, slices, maps, funcs, conversion and channels.
#include <array>
#include <cmath>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>

#include "compose/shorthand.hpp"

namespace composing {
namespace {

std::vector<int> numbers(const Handle& sequence) { return sequence.as<std::vector<int>>().value(); }
Value numbers_of(std::vector<int> items) { return list(integer).create(std::move(items)).value(); }

const Type& tally_type() { return Value::of(Tally()).type(); }

Result<Value> sum(const Arguments& arguments) {
  int total = arguments.values[0].as<int>().value();
  for (const View each : arguments.values[1].elements().value()) total += each.as<int>().value();
  return Value::of(total);
}

TEST(Slice, ThatHoldsItselfCannotBeConvertedForEver) {
  const Type& nested = ilk::declare_type("Nested").value();
  ilk::define_type(nested, list(nested)).value();
  const Value loop = list(ilk::type_of<Value>()).create().value();
  loop.append(loop).value();
  EXPECT_TRUE(fails(nested.create()->assign(loop), ErrorKind::out_of_range, {"32 levels"}));
  loop.set_index(0, nullptr).value();
}

TEST(Struct, CopiesAndEndsEachPartOnce) {
  const int before = Tally::alive;
  {
    const Type& type = record({{"name", text}, {"pair", array_of(2, tally_type()).value()}});
    const Value first = type.create(std::string(50, 'a')).value();
    const Value second = first.copy().value();
    first.set("name", "b").value();
    EXPECT_EQ(second.get<std::string>("name").value(), std::string(50, 'a'));
    second.assign(first).value();
    EXPECT_EQ(second.get<std::string>("name").value(), "b");
    EXPECT_EQ(Tally::alive, before + 4);
  }
  EXPECT_EQ(Tally::alive, before);
}

TEST(Struct, EndsWhatItHadMadeWhenAPartThrows) {
  struct Brittle {
    Brittle() = default;
    Brittle(Brittle&&) = default;
    Brittle(const Brittle&) { throw std::runtime_error("snap"); }
  };
  const Value whole = record({{"a", tally_type()}, {"b", Value::of(Brittle()).type()}}).create().value();
  const int before = Tally::alive;
  EXPECT_TRUE(fails(whole.copy(), ErrorKind::exception, {"snap"}));
  EXPECT_EQ(Tally::alive, before);
}

TEST(Struct, UnexportedFieldsAreReadOnlyButWhatTheyPromoteIsNot) {
  const Type& inner = called("inner", record({{"Open", integer}}));
  const Value value =
      record({{"secret", integer, {}, false, Exported::no}, {"inner", inner, {}, true, Exported::if_capitalized}})
          .create(3)
          .value();
  const std::size_t index[] = {1, 0};

  EXPECT_TRUE(fails(value.set("secret", 4), ErrorKind::read_only, {"secret"}));
  EXPECT_TRUE(fails(field_of(value, 0).value().assign(4), ErrorKind::read_only));
  EXPECT_EQ(value.get<int>("secret").value(), 3);
  value.set("Open", 5).value();
  EXPECT_EQ(as<int>(field_of(value, index)), 5);
  EXPECT_TRUE(field_of(value, index).value().can_set());
  EXPECT_TRUE(fails(field_of(value, 2), ErrorKind::out_of_range));
}

TEST(Method, APointerReceiverChangesTheObjectThroughEmbeddingAndInterfaces) {
  const Value add = make_function([](const Arguments& arguments) -> Result<Value> {
    const View self = arguments.values[0];
    self.set("n", self.get<int>("n").value() + arguments.values[1].as<int>().value()).value();
    return self.get("n");
  });
  const Type& signature = func({&integer}, {&integer});
  const Type& counter = called("Counter", record({{"n", integer}}),
                               {{"add", signature, add, Receiver::pointer}, {"plus", signature, add}});
  const Value count = counter.create().value();
  const Value outer = record({embed(pointer(counter))}).create().value();
  EXPECT_TRUE(fails(outer.call("add", 1), ErrorKind::null_value, {"add"}));
  EXPECT_TRUE(fails(outer.set("n", 1), ErrorKind::null_value));

  outer.set("Counter", count).value();
  outer.call("add", 1).value();
  outer.get("add").value().invoke(2).value();
  counter.call("add", count, 3).value();
  interface_of({{"add", signature}}).value().create(address_of(count).value()).value().call("add", 4).value();

  EXPECT_EQ(as<int>(count.call("plus", 100)), 110);
  EXPECT_TRUE(fails(count.view().read_only().call("add", 1), ErrorKind::read_only));
  EXPECT_TRUE(fails(count.call("add", "x"), ErrorKind::wrong_type, {"Counter::add", "argument 1"}));
  EXPECT_TRUE(fails(count.call("add"), ErrorKind::wrong_arguments));
  EXPECT_TRUE(fails(counter.member("add")->call(outer.view().read_only(), 1), ErrorKind::wrong_receiver));
  EXPECT_EQ(outer.get<int>("n").value(), 10);
}

TEST(Method, OfANamedOptionalIsCalledThroughAnInterface) {
  const Type& getter = func({}, {&integer});
  const std::optional<int> none;
  const Type& maybe = called("Maybe", View(none).type(), {{"answer", getter, giving(42)}});
  const Value held = interface_of({{"answer", getter}}).value().create(maybe.create().value()).value();
  EXPECT_EQ(as<int>(held.call("answer")), 42);
}

TEST(Method, RefusesAReceiverThatLeadsToItself) {
  const Type& type = called("Plain", record({}), {{"answer", func({}, {&integer}), giving(42)}});
  const Value loop = type_of<Value>().create().value();
  loop.assign(address_of(loop).value()).value();
  EXPECT_TRUE(fails(type.member("answer")->call(loop), ErrorKind::wrong_receiver, {"Plain"}));
  loop.clear().value();
}

TEST(Pointer, KeepsTheOwnerOfAFieldAlive) {
  Value whole = record({{"a", text}, {"b", integer}}).create("x", 6).value();
  const Value address = address_of(field_of(whole, 1).value()).value();
  address.elem()->assign(7).value();
  EXPECT_EQ(whole.get<int>("b").value(), 7);

  whole = Value();

  EXPECT_EQ(address.elem()->as<int>().value(), 7);
  EXPECT_EQ(address.type(), pointer(integer));
  EXPECT_TRUE(fails(address_of(Value::of(1)), ErrorKind::read_only));
  const Value null = zero(pointer(integer)).value();
  EXPECT_TRUE(fails(null.elem(), ErrorKind::null_value));
}

TEST(Pointer, AListOfAMillionNodesIsFreed) {
  const Type& node = declare_type("Node").value();
  define_type(node, record({{"next", pointer(node)}, {"tally", tally_type()}})).value();
  const int before = Tally::alive;
  Value head = node.create().value();
  for (int count = 1; count < 1'000'000; ++count) {
    Value next = node.create().value();
    next.set("next", head).value();
    head = std::move(next);
  }
  EXPECT_EQ(Tally::alive, before + 1'000'000);
  head = Value();
  EXPECT_EQ(Tally::alive, before);
}

TEST(Slice, SharesItsBackingUntilItOutgrowsIt) {
  const Value whole = numbers_of({1, 2, 3, 4});
  const Value part = slice(whole, 1, 2, 3).value();
  EXPECT_EQ(part.cap().value(), 2U);

  part.append(30).value();
  part.append(40).value();
  part.set_index(0, 20).value();

  EXPECT_THAT(numbers(whole), ElementsAre(1, 2, 30, 4));
  EXPECT_THAT(numbers(part), ElementsAre(20, 30, 40));
  EXPECT_THAT(numbers(slice(slice(whole, 0, 1).value(), 1, 3).value()), ElementsAre(2, 30));
}

TEST(Slice, AnElementOutlivesTheGrowthOfItsSlice) {
  const Value words = list(text).create(std::vector<std::string>{std::string(40, 'a')}).value();
  const Value first = address_of(element_of(words, 0).value()).value();
  for (int count = 0; count < 100; ++count) words.append("b").value();
  EXPECT_EQ(first.elem()->as<std::string>().value(), std::string(40, 'a'));
  EXPECT_TRUE(fails(element_of(words, 101), ErrorKind::out_of_range));
}

TEST(Slice, BadBoundsAndWritesLeaveItAsItWas) {
  const Value whole = numbers_of({1, 2});
  EXPECT_TRUE(fails(slice(whole, 2, 1), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(slice(whole, 0, 9), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(slice(Value::of(std::list<int>{1}), 0, 1), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(whole.set_index(2, 0), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(whole.append("x"), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(whole.set_len(SIZE_MAX), ErrorKind::unsupported));
  EXPECT_TRUE(fails(slice(whole.view().read_only(), 0, 1).value().set_index(0, 5), ErrorKind::read_only));
  EXPECT_TRUE(fails(make_slice(list(integer), 2, 1), ErrorKind::out_of_range));
  EXPECT_THAT(numbers(whole), ElementsAre(1, 2));
}

TEST(Slice, KeepsItsElementsIfANewOneThrows) {
  static bool is_failing = false;
  struct Fussy {
    Fussy() {
      if (is_failing) throw std::runtime_error("snap");
    }
  };
  const Type& type = record({{"name", text}, {"fussy", Value::of(Fussy()).type()}});
  const Value items = make_slice(list(type), 1, 1).value();
  items.index(0)->set("name", "kept").value();

  is_failing = true;
  EXPECT_TRUE(fails(items.set_len(2), ErrorKind::exception, {"snap"}));
  is_failing = false;

  EXPECT_EQ(items.len().value(), 1U);
  EXPECT_EQ(items.index(0)->get<std::string>("name").value(), "kept");
}

TEST(Slice, OfAContainerWritesThroughAndKeepsItAlive) {
  std::array<int, 3> array{1, 2, 3};
  slice(View(array), 1, 3).value().set_index(0, 9).value();
  slice(View(std::as_const(array)), 0, 1).value().copy().value().set_index(0, 8).value();
  EXPECT_THAT(array, ElementsAre(1, 9, 3));

  const Value tail = slice(Value::of(std::vector<int>{4, 5, 6}), 1, 3).value();
  EXPECT_THAT(numbers(tail), ElementsAre(5, 6));
  EXPECT_EQ(as<std::string>(slice(Value::of("hello"), 1, 3)), "el");
}

TEST(Slice, CopiesOverlappingElements) {
  const Value words = list(text).create(std::vector<std::string>{"a", "b", "c"}).value();
  EXPECT_EQ(copy_elements(slice(words, 1, 3).value(), words).value(), 2U);
  EXPECT_THAT(words.as<std::vector<std::string>>().value(), ElementsAre("a", "a", "b"));
  EXPECT_TRUE(fails(copy_elements(words, numbers_of({1})), ErrorKind::wrong_type));
  EXPECT_TRUE(is_nil(zero(list(text)).value()).value());
  EXPECT_FALSE(is_nil(make_slice(list(text), 0, 0).value()).value());
}

TEST(Slice, CopiesBetweenTextListsAndPackedElements) {
  std::list<std::uint8_t> linked(3);
  std::vector<std::uint8_t> flat(2), all(9);
  std::vector<bool> packed(2);
  const std::array flags{true, false, true};
  EXPECT_EQ(copy_elements(View(linked), Value::of("abcd")).value(), 3U);
  EXPECT_EQ(copy_elements(View(flat), View(linked)).value(), 2U);
  EXPECT_EQ(copy_elements(View(all), Value::of("xy")).value(), 2U);
  EXPECT_EQ(copy_elements(View(packed), View(flags)).value(), 2U);
  EXPECT_THAT(linked, ElementsAre('a', 'b', 'c'));
  EXPECT_THAT(flat, ElementsAre('a', 'b'));
  EXPECT_THAT(std::span(all).first(3), ElementsAre('x', 'y', 0));
  EXPECT_THAT(packed, ElementsAre(true, false));
}

TEST(Map, TakesAnyComparableKeyAndIsShared) {
  const Type& key = record({{"name", text}, {"n", integer}});
  const Value map = make_map(map_of(key, text).value()).value();
  const Value same = map.copy().value();

  map.put(key.create("a", 1).value(), "first").value();
  map.put(key.create("a", 2).value(), "second").value();
  map.put(key.create("a", 1).value(), "again").value();

  std::vector<std::string> values;
  for (const auto [each, value] : same.entries().value()) values.push_back(value.as<std::string>().value());
  EXPECT_THAT(values, ElementsAre("again", "second"));
  EXPECT_TRUE(same.erase(key.create("a", 2).value()).value());
  EXPECT_EQ(map.len().value(), 1U);
}

TEST(Map, RefusesAnInterfaceKeyThatHoldsASlice) {
  const Value map = zero(map_of(type_of<Value>(), integer).value()).value();
  map.put("a", 1).value();
  map.put(2, 2).value();
  EXPECT_FALSE(map.put(numbers_of({1}), 3).ok());
  EXPECT_EQ(map.len().value(), 2U);
  EXPECT_EQ(map.at("a")->as<int>().value(), 1);
}

TEST(Func, GathersVariadicArgumentsAndReachesCppTyped) {
  const Value total = make_func(func_of({&integer, &list(integer)}, {&type_of<double>()}, true).value(), sum).value();
  const Value first = Value::of(1);
  const Value rest = numbers_of({2, 3});
  const View arguments[] = {first, rest};

  EXPECT_EQ(total.invoke(1).value().type(), type_of<double>());
  EXPECT_EQ(as<double>(invoke_spread(total, arguments)), 6);
  EXPECT_EQ((total.as<std::function<double(int, int, long)>>().value()(1, 2, 4)), 7);
  EXPECT_EQ(as<int>(make_func(func_of({&list(integer)}, {&integer}, true).value(), total).value().invoke(1, 2, 3)), 6);
  EXPECT_TRUE(fails(total.invoke(1, 2.5), ErrorKind::out_of_range, {"argument 2"}));
  EXPECT_TRUE(fails(total.invoke(), ErrorKind::wrong_arguments, {"at least 1"}));
  EXPECT_TRUE(fails(zero(total.type()).value().invoke(1), ErrorKind::null_value));
}

TEST(Func, WrapsWhatAnotherHoldsNow) {
  const Value narrow = make_func(func({}, {&integer}), giving(7)).value();
  const Value wide = make_func(func({}, {&type_of<double>()}), narrow).value();
  narrow.assign(wide).value();
  EXPECT_EQ(as<int>(narrow.invoke()), 7);
  narrow.assign(nullptr).value();
  EXPECT_EQ(as<double>(wide.invoke()), 7);
}

TEST(Func, ConvertsSeveralResults) {
  const Type& type = func({}, {&text, &type_of<std::uint8_t>()});
  const auto calling = [&](Value given) {
    return make_func(type, [=](const Arguments&) { return Result<Value>(given); }).value().invoke();
  };
  const Value results = calling(several("a", 2)).value();
  EXPECT_EQ(results.get<std::string>("0").value(), "a");
  EXPECT_EQ(results.get("1").value().type(), type_of<std::uint8_t>());
  const Value pair = make_func(type, [](const Arguments&) { return Result<Value>(several("b", 3)); }).value();
  EXPECT_EQ((pair.as<std::function<std::pair<std::string, int>()>>().value()().second), 3);
  EXPECT_TRUE(fails(calling(several("a", 300)), ErrorKind::out_of_range, {"result"}));
  EXPECT_TRUE(fails(calling(Value::of(1)), ErrorKind::wrong_type, {"2 values"}));
}

TEST(Convert, ChangesNumbersAndTextAsGoDoes) {
  EXPECT_EQ(as<int>(convert(Value::of(300), type_of<std::uint8_t>())), 44);
  EXPECT_EQ(as<int>(convert(Value::of(-1.9), integer)), -1);
  EXPECT_TRUE(std::isinf(as<float>(convert(Value::of(1e300), type_of<float>()))));
  EXPECT_TRUE(fails(convert(Value::of(1e300), integer), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(convert(Value::of(true), integer), ErrorKind::wrong_type, {"bool", "int32"}));

  const Value points = convert(Value::of("a\xe2\x82\xac\xff"), list(integer)).value();
  EXPECT_THAT(numbers(points), ElementsAre('a', 0x20ac, 0xfffd));
  EXPECT_EQ(as<std::string>(convert(points, text)), "a\xe2\x82\xac\xef\xbf\xbd");
  EXPECT_THAT(numbers(convert(Value::of("hi"), list(type_of<std::uint8_t>())).value()), ElementsAre('h', 'i'));
}

TEST(Convert, SharesWhatAPointerPointsTo) {
  const Value whole = numbers_of({1, 2, 3});
  const Type& pair = array_of(2, integer).value();
  const Value address = convert(whole, pointer(pair)).value();
  const Type& named = called("Pair", pair);
  const Value renamed = convert(address, pointer(named)).value();

  renamed.elem()->set_index(1, 20).value();

  EXPECT_EQ(renamed.elem()->type(), named);
  EXPECT_THAT(numbers(convert(whole, pair).value()), ElementsAre(1, 20));
  EXPECT_TRUE(fails(convert(numbers_of({1}), pair), ErrorKind::out_of_range, {"at least 2"}));
}

Channel make_channel(std::size_t capacity) {
  return Channel::make(chan_of(ChanDir::both, integer).value(), capacity).value();
}

TEST(Channel, IsBoundedAndDrainsAfterItIsClosed) {
  const Channel channel = make_channel(1);
  EXPECT_TRUE(channel.try_receive().value().value.is_void());
  EXPECT_TRUE(channel.try_send(1).value());
  EXPECT_FALSE(channel.try_send(2).value());
  EXPECT_TRUE(fails(channel.send("x"), ErrorKind::wrong_type));
  EXPECT_EQ(channel.len(), 1U);

  channel.close().value();

  EXPECT_TRUE(fails(channel.send(3), ErrorKind::unsupported, {"closed"}));
  EXPECT_TRUE(fails(channel.close(), ErrorKind::unsupported));
  EXPECT_EQ(channel.receive().value().value.as<int>().value(), 1);
  const Received last = channel.receive().value();
  EXPECT_FALSE(last.ok);
  EXPECT_EQ(last.value.as<int>().value(), 0);
}

TEST(Channel, GivesBackWhatItDoesNotSend) {
  for (const bool holds_any : {false, true}) {
    auto first = std::make_unique<int>(1), second = std::make_unique<int>(2);
    const Type& elem = holds_any ? type_of<Value>() : View(first).type();
    const Channel channel = Channel::make(chan_of(ChanDir::both, elem).value(), 1).value();

    EXPECT_TRUE(channel.try_send(View(first).movable()).value());
    EXPECT_FALSE(channel.try_send(View(second).movable()).value());
    channel.close().value();
    EXPECT_TRUE(fails(channel.send(View(second).movable()), ErrorKind::unsupported, {"closed"}));

    EXPECT_EQ(first, nullptr);
    EXPECT_THAT(second, ::testing::Pointee(2));
  }
}

TEST(Channel, KeepsToItsDirection) {
  const Channel both = make_channel(1);
  const Channel sink = Channel::of(chan_of(ChanDir::send, integer).value().create(both.value()).value()).value();
  sink.send(4).value();
  EXPECT_TRUE(fails(sink.receive(), ErrorKind::unsupported, {"only send"}));
  EXPECT_EQ(both.receive().value().value.as<int>().value(), 4);
  EXPECT_TRUE(fails(Channel::of(zero(both.value().type()).value())->receive(), ErrorKind::null_value));
}

TEST(Channel, SelectTakesEveryValueOnceAndInOrder) {
  const Channel channels[] = {make_channel(0), make_channel(3)};
  EXPECT_FALSE(channels[0].try_send(0).value());
  constexpr int count = 2000;
  std::vector<std::jthread> senders;
  for (const Channel& channel : channels) {
    senders.emplace_back([&channel] {
      for (int number = 0; number < count; ++number) channel.send(number).value();
    });
  }
  const SelectCase cases[] = {{channels[0]}, {channels[1]}};
  int next[2] = {};
  while (next[0] + next[1] < 2 * count) {
    const Selected selected = Channel::select(cases).value();
    EXPECT_EQ(selected.received.value.as<int>().value(), next[selected.index]++);
  }
  EXPECT_EQ(Channel::select(cases, false).value().index, 2U);
}

TEST(Channel, ClosingWakesThoseWhoWait) {
  const Channel idle = make_channel(0);
  const Channel full = make_channel(0);
  const std::jthread receiver([&] { EXPECT_FALSE(idle.receive().value().ok); });
  const std::jthread sender([&] { EXPECT_TRUE(fails(full.send(1), ErrorKind::unsupported, {"closed"})); });
  idle.close().value();
  full.close().value();
}

}  // namespace
}  // namespace composing
