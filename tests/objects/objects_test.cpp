#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include <ilk/describe.hpp>
#include <ilk/objects.hpp>

#include "support/expect.hpp"

namespace objects {

using ilk::Array;
using ilk::Dict;
using ilk::ErrorKind;
using ilk::String;
using ilk::Value;
using ilk::View;
using namespace ilk::testing;

struct Pos {
  int x = 1;
  Tally tally;
};

ILK_MODULE(objects, m) { m.type<Pos>("Pos").field<&Pos::x>("x"); }
ILK_TEST_FIXTURE(Objects, objects);

String string(std::string_view text) { return String::make(text).value(); }
bool same(const ilk::Handle& a, const ilk::Handle& b) { return ilk::object_equal(a, b).value(); }
std::uint64_t hash_of(const ilk::Handle& value) { return ilk::object_hash(value).value(); }
Value through_object(const ilk::Handle& value) { return ilk::value_of(*ilk::object_of(value).value()); }

TEST_F(Objects, ACountedValueIsItsOwnObject) {
  const Value pos = make("Pos");
  EXPECT_EQ(ilk::object_of(pos).value().get(), pos.raw().object());
  EXPECT_EQ(ilk::object_of(pos).value()->type(), ilk::type_of<Pos>());
  EXPECT_EQ(through_object(pos).address(), pos.address());
}

TEST_F(Objects, ScalarsBorrowsAndVoidHaveObjectsToo) {
  EXPECT_EQ(through_object(Value::of(2.5)).as<double>().value(), 2.5);
  EXPECT_TRUE(through_object(Value()).is_void());
  Pos pos;
  through_object(View(pos)).set("x", 9).value();
  EXPECT_EQ(pos.x, 9);
}

TEST_F(Objects, AnObjectRemembersThatItsValueWasReadOnly) {
  Value pos = make("Pos");
  const Value read_only = through_object(pos.view().read_only());
  pos.set("x", 4).value();
  EXPECT_TRUE(same(pos, read_only));
  pos = {};
  EXPECT_TRUE(fails(read_only.set("x", 2), ErrorKind::read_only));
  EXPECT_EQ(read_only.get<int>("x").value(), 4);
}

TEST_F(Objects, EachGroupOfValuesIsEqualAndHashesAlikeAndDiffersFromTheOthers) {
  const Value pos = make("Pos");
  Dict ab, ba;
  ab.put("a", 1).value(), ab.put("b", 2).value();
  ba.put("b", 2.0).value(), ba.put("a", 1L).value();
  const std::uint8_t bytes[] = {'h', 'i'};
  const std::vector<std::vector<Value>> groups = {
      {Value::of(1), Value::of(1.0F), Value::of(std::uint8_t{1}), ilk::Number::make(1L),
       ilk::Number::make_mutable(1.0)},
      {Value::of(0), Value::of(-0.0)},
      {Value::of(-1), Value::of(std::int8_t{-1}), Value::of(-1.0)},
      {Value::of(UINT64_MAX)},
      {Value::of(0x1p64)},
      {Value::of(1ULL << 53), Value::of(0x1p53)},
      {Value::of((1LL << 53) + 1)},
      {Value::of(0.5), Value::of(0.5F)},
      {Value::of(NAN), Value::of(-std::nan(""))},
      {Value::of(true), ilk::Number::make(true)},
      {Value(), Value::of(nullptr)},
      {Value::of("hi"), string("hi"), ILK_STRING("hi"), String::make_mutable("hi").value(),
       String::make_no_copy("hi").value(), Value(ilk::argument("hi"))},
      {ilk::Data(bytes), ilk::Data(bytes).frozen()},
      {Array::of(1, "hi", pos), Array::of(1.0, string("hi"), pos).frozen()},
      {Array::of("hi", 1, pos)},
      {ab, ba},
      {pos},
      {make("Pos")}};
  for (const auto& group : groups) {
    for (const auto& other : groups) {
      for (const Value& a : group) {
        for (const Value& b : other) {
          EXPECT_EQ(same(a, b), &group == &other) << &group - groups.data() << " and " << &other - groups.data();
          EXPECT_EQ(hash_of(a) == hash_of(b), &group == &other) << &group - groups.data();
        }
      }
    }
  }
}

TEST_F(Objects, ComparingCollectionsThatContainThemselvesIsAnError) {
  const Array a, b;
  a.append(a).value(), b.append(b).value();
  EXPECT_TRUE(same(a, a));
  EXPECT_TRUE(fails(ilk::object_equal(a, b), ErrorKind::out_of_range, {"contains itself"}));
  EXPECT_TRUE(fails(Value(Dict()).put(a, 1), ErrorKind::out_of_range, {"contains itself"}));
  EXPECT_TRUE(ilk::description(a).ok());
  a.clear().value(), b.clear().value();
}

TEST_F(Objects, ACollectionThatIsSharedIsComparedAndHashedOnce) {
  const auto doubled = [](int leaf) {  // It unfolds to 2^60 leaves.
    Value level = Value::of(leaf);
    for (int depth = 0; depth < 60; ++depth) {
      const Array pair;
      pair.append(level).value(), pair.append(level).value();
      level = pair;
    }
    return level;
  };
  EXPECT_TRUE(ilk::object_equal(doubled(1), doubled(1)).value());
  EXPECT_FALSE(ilk::object_equal(doubled(1), doubled(2)).value());
  EXPECT_EQ(ilk::object_hash(doubled(1)).value(), ilk::object_hash(doubled(1)).value());
  EXPECT_NE(ilk::object_hash(doubled(1)).value(), ilk::object_hash(doubled(2)).value());
}

TEST_F(Objects, ACopyIsTheSameObjectOnlyIfNothingCanChangeIt) {
  const String frozen = string("abc");
  EXPECT_EQ(ilk::object_copy(frozen)->address(), frozen.address());
  const Value pos = make("Pos");
  ilk::object_copy(pos)->set("x", 5).value();
  EXPECT_EQ(pos.get<int>("x").value(), 1);
  EXPECT_TRUE(fails(ilk::object_copy(Value::of(std::make_unique<int>())), ErrorKind::unsupported));
}

TEST_F(Objects, EveryObjectHasADescription) {
  EXPECT_EQ(ilk::description(string("a\"b")).value(), "a\"b");
  EXPECT_EQ(ilk::description(Array::of(1, string("x"))).value(), "[1, \"x\"]");
  EXPECT_THAT(ilk::description(make("Pos")).value(), testing::StartsWith("Pos{x: 1"));
  testing::internal::CaptureStderr();
  ilk::show(string("x"));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("\"x\""));
}

TEST_F(Objects, ABoxedNumberChangesOnlyIfItIsMutable) {
  const ilk::Number counter = ilk::Number::make_mutable(1);
  through_object(counter).assign(2).value();
  EXPECT_EQ(counter.as<int>().value(), 2);
  EXPECT_TRUE(fails(ilk::Number::make(1).assign(2), ErrorKind::read_only));
}

TEST_F(Objects, StringsOfEveryShortLengthKeepAndCompareEveryByte) {
  for (std::size_t length = 0; length < 40; ++length) {
    std::string text;
    while (text.size() < length) text += static_cast<char>('A' + text.size());
    const String made = string(text);
    ASSERT_EQ(made.c_str(), text);
    for (std::size_t at = 0; at < length; ++at) {
      std::string changed = text;
      changed[at] = '.';
      EXPECT_FALSE(made == string(changed));
      EXPECT_NE(made.hash(), string(changed).hash());
      changed[at] = '\xff';
      EXPECT_TRUE(fails(String::make(changed), ErrorKind::syntax, {"byte " + std::to_string(at)}));
    }
  }
}

TEST_F(Objects, EveryWayIntoAStringRefusesInvalidUtf8) {
  const String target = String::make_mutable("ok").value();
  for (const std::string bad : {"\x80", "\xc0\xaf", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"}) {
    EXPECT_TRUE(fails(String::make_mutable(bad), ErrorKind::syntax));
    EXPECT_TRUE(fails(String::make_no_copy(bad), ErrorKind::syntax));
    EXPECT_TRUE(fails(String::from(View(bad)), ErrorKind::syntax));
    EXPECT_TRUE(fails(target.append(bad), ErrorKind::syntax));
    EXPECT_TRUE(fails(target.assign(bad), ErrorKind::syntax));
  }
  EXPECT_EQ(target.text(), "ok");
  EXPECT_TRUE(String::make("\xc2\x80\xed\x9f\xbf\xf4\x8f\xbf\xbf").ok());
}

TEST_F(Objects, AStringOverACallersBytesGivesThemBackOnce) {
  const std::string_view bytes = "not copied";
  int returns = 0;
  {
    const ilk::Deallocator count{&returns,
                                 [](void* context, const char*, std::size_t) { ++*static_cast<int*>(context); }};
    const String over = String::make_no_copy(bytes, count).value();
    EXPECT_EQ(over.text().data(), bytes.data());
    EXPECT_EQ(over.c_str(), nullptr);
    EXPECT_EQ(over.mutable_copy(), over);
    EXPECT_EQ(returns, 0);
  }
  EXPECT_EQ(returns, 1);
}

TEST_F(Objects, AStringOverANullBufferGivesNullBack) {
  const char* returned = "nothing yet";
  const ilk::Deallocator note{
      &returned, [](void* context, const char* bytes, std::size_t) { *static_cast<const char**>(context) = bytes; }};
  EXPECT_EQ(String::make_no_copy({}, note).value().text(), "");
  EXPECT_EQ(returned, nullptr);
}

TEST_F(Objects, ChangingAStringChangesItsHash) {
  const String text = String::make_mutable("caf\xc3\xa9").value();
  ASSERT_NE(text.hash(), 0U);  // Fills the cache.
  text.append(text.text()).value();
  text.replace(0, 3, "").value();
  EXPECT_EQ(text.hash(), string("\xc3\xa9"
                                "caf\xc3\xa9")
                             .hash());
  EXPECT_TRUE(fails(text.replace(1, 0, "x"), ErrorKind::out_of_range, {"middle of a character"}));
  EXPECT_TRUE(fails(text.replace(2, SIZE_MAX, "x"), ErrorKind::out_of_range));
}

TEST_F(Objects, AStringIsAnOrdinaryValueOfTheStringKind) {
  const Value text = ilk::type("ilk::String")->create("abc").value();
  EXPECT_EQ(text.kind(), ilk::Kind::string);
  EXPECT_EQ(text.len().value(), 3U);
  EXPECT_EQ(text.index(1)->as<char>().value(), 'b');
  text.assign(std::string("xy")).value();
  EXPECT_EQ(text.as<std::string>().value(), "xy");
  EXPECT_EQ(String::from(text)->address(), text.address());
  EXPECT_TRUE(fails(String::from(Value::of(3)), ErrorKind::wrong_type, {"ilk::String"}));
}

TEST_F(Objects, ArraysAndDataAreOrdinarySlices) {
  const std::vector<int> numbers{1, 2};
  const Value array = Array::from(View(numbers)).value();
  array.append(3.0).value();
  array.set_index(0, 7).value();
  EXPECT_EQ(array.index(2)->as<int>().value(), 3);
  EXPECT_EQ(array.elements()->size(), 3U);
  EXPECT_THAT(array.as<std::vector<long>>().value(), testing::ElementsAre(7, 2, 3));

  const ilk::Data data = ilk::Data::from(array).value();
  data.append_bytes(data.bytes()).value();
  EXPECT_TRUE(fails(data.append(300), ErrorKind::out_of_range));
  EXPECT_THAT(data.as<std::vector<std::uint8_t>>().value(), testing::ElementsAre(7, 2, 3, 7, 2, 3));
}

TEST_F(Objects, AnArraySharesItsObjectsAndKeepsTheirOrder) {
  const Value pos = make("Pos");
  const Array array = Array::of(1, 2);
  array.insert_at(1, pos).value();
  EXPECT_EQ(array[1].address(), pos.address());
  EXPECT_EQ(array.remove_at(0)->as<int>().value(), 1);
  EXPECT_TRUE(fails(array.remove_at(2), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(array.insert_at(3, 0), ErrorKind::out_of_range));
  std::vector<std::string_view> types;
  for (const View element : array) types.push_back(element.type().name());
  EXPECT_THAT(types, testing::ElementsAre("Pos", "int32"));
}

TEST_F(Objects, AnElementThatEndsAsItsArrayIsClearedMayUseTheArray) {
  Array array;
  const ilk::Deallocator append_length{&array, [](void* context, const char*, std::size_t) {
                                         const Array& owner = *static_cast<Array*>(context);
                                         owner.append(owner.size()).value();
                                       }};
  for (const char* text : {"a", "b"}) array.append(String::make_no_copy(text, append_length).value()).value();
  array.clear().value();
  EXPECT_THAT(array.as<std::vector<int>>().value(), testing::ElementsAre(0, 1));
}

TEST_F(Objects, ADictIsAnOrdinaryMap) {
  const std::map<std::string, int> stock{{"a", 1}, {"b", 2}};
  const Value dict = Dict::from(View(stock)).value();
  dict.put("c", 3).value();
  dict.put(string("a"), 4).value();
  EXPECT_TRUE(dict.erase("b").value());
  EXPECT_EQ(dict.at("a")->as<int>().value(), 4);
  EXPECT_TRUE(fails(dict.at("b"), ErrorKind::no_such_key));
  std::string keys;
  for (const auto [key, value] : dict.entries().value()) keys += key.as<std::string>().value();
  EXPECT_EQ(keys, "ac");
  EXPECT_EQ((dict.as<std::map<std::string, int>>().value()), (std::map<std::string, int>{{"a", 4}, {"c", 3}}));
  dict.clear().value();
  EXPECT_EQ(dict.len().value(), 0U);
}

TEST_F(Objects, ADictTakesAnyHashableKey) {
  const Value pos = make("Pos");
  const Dict dict;
  const std::vector<Value> keys{pos, Value(), Value::of(1), Value::of(true), Array::of(1, "x"), Value::of("\xff")};
  for (std::size_t i = 0; i < keys.size(); ++i) dict.put(keys[i], i).value();
  for (std::size_t i = 0; i < keys.size(); ++i) EXPECT_EQ(dict.at(keys[i])->as<std::size_t>().value(), i);
  EXPECT_TRUE(dict.contains(1.0).value() && dict.find("\xff"));
  EXPECT_FALSE(dict.contains(make("Pos")).value());
  EXPECT_TRUE(fails(dict.put(Pos(), 0), ErrorKind::lifetime, {"identity"}));
}

TEST_F(Objects, LookingUpAnyKeyTellsAbsenceFromFailure) {
  const Dict dict;
  dict.put(1, "one").value();
  EXPECT_EQ(dict.look_up(1.0).value()->as<std::string>().value(), "one");
  EXPECT_FALSE(dict.look_up("1").value().has_value());
  const Array cycle;
  cycle.append(cycle).value();
  EXPECT_TRUE(fails(dict.look_up(cycle), ErrorKind::out_of_range, {"the key"}));
  cycle.clear().value();
}

TEST_F(Objects, ADictServesAsAQueue) {
  const Dict queue;
  for (int next = 0, oldest = 0; oldest < 200; ++oldest) {
    for (int more = oldest < 100 ? 2 : 0; more > 0; --more) queue.put(next++, true).value();
    ASSERT_EQ((*queue.begin()).key.as<int>().value(), oldest);
    ASSERT_EQ((*queue.entries().value().begin()).key.as<int>().value(), oldest);
    queue.erase(oldest).value();
  }
  EXPECT_TRUE(queue.begin() == queue.end());
}

TEST_F(Objects, ChangingAKeyAfterwardsDoesNotDisturbTheDict) {
  const String text = String::make_mutable("a").value();
  const Array array = Array::of(1);
  const ilk::Number number = ilk::Number::make_mutable(1);
  const Dict dict;
  dict.put(text, 0).value(), dict.put(array, 0).value(), dict.put(number, 0).value();
  text.append("b").value(), array.append(2).value(), number.assign(2).value();
  EXPECT_TRUE(dict.find(ILK_STRING("a")) && dict.contains(Array::of(1)).value() && dict.contains(1).value());
  EXPECT_FALSE(dict.find(text));
}

TEST_F(Objects, ADictAgreesWithAListOfPairsThroughRandomChanges) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const Dict dict;
  std::vector<std::pair<std::string, int>> model;
  for (int step = 0; step < 5000; ++step) {
    const std::string key = "key" + std::to_string(random() % 200);
    const auto known = std::ranges::find(model, key, &std::pair<std::string, int>::first);
    ASSERT_EQ(dict.find(string(key)).has_value(), known != model.end());
    if (random() % 3 == 0) {
      ASSERT_EQ(dict.erase(key).value(), known != model.end());
      if (known != model.end()) model.erase(known);
    } else {
      dict.put(key, step).value();
      (known != model.end() ? *known : model.emplace_back(key, 0)).second = step;
    }
  }
  std::vector<std::pair<std::string, int>> entries;
  for (const auto [key, value] : dict) entries.emplace_back(key.as<std::string>().value(), value.as<int>().value());
  EXPECT_EQ(entries, model);
}

TEST_F(Objects, KeysThatDefeatAnUnkeyedHashStillHashApart) {
  std::set<std::uint64_t> of_numbers, of_text;
  for (std::uint64_t i = 0; i < 256; ++i) {
    of_numbers.insert(hash_of(Value::of(i << 32)) & 0xffff);
    const std::uint64_t words[] = {0x9e3779b97f4a7c15, i};  // The first cancels the multiplier in the hash of a Name.
    of_text.insert(hash_of(Value::of(std::string(reinterpret_cast<const char*>(words), sizeof words))) & 0xffff);
  }
  EXPECT_GT(of_numbers.size(), 230U);
  EXPECT_GT(of_text.size(), 230U);
}

TEST_F(Objects, AFrozenObjectRefusesEveryChangeEvenThroughItsObject) {
  const Dict source;
  source.put("pos", make("Pos")).value();
  const Value dict = through_object(source.frozen());
  const Value array = through_object(Array::of(make("Pos")).frozen());
  for (const ilk::Result<void>& change :
       {dict.put("a", 1), dict.clear(), dict.at("pos")->set("x", 2), Dict::from(dict)->put("a", 1),
        Dict::from(dict)->find("pos")->set("x", 2), array.append(1), array.set_index(0, 1), array.set_len(0),
        Array::from(array)->append(1), (*Array::from(array))[0].set("x", 2), ilk::Data().frozen().append(1),
        through_object(string("a")).assign("b"), ILK_STRING("a").append("b")}) {
    EXPECT_TRUE(fails(change, ErrorKind::read_only));
  }
  EXPECT_TRUE(fails(dict.erase("pos"), ErrorKind::read_only));
  EXPECT_TRUE(Dict::from(dict)->mutable_copy().put("a", 1).ok());
}

TEST_F(Objects, FreezingCopiesUnlessTheHandleIsTheOnlyOne) {
  Array array = Array::of(1);
  const void* address = array.address();
  EXPECT_NE(Array(array).frozen().address(), address);
  EXPECT_FALSE(array.is_frozen());
  EXPECT_EQ(std::move(array).frozen().address(), address);
}

}  // namespace objects
