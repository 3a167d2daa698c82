#include <chrono>
#include <complex>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>
#include <variant>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace kinds {

/// A container with names of its own, as an engine's has.
template <class T>
struct Ring {
  T items[4] = {};
  int count = 0;
  int Num() const { return count; }
  void Add(T item) { items[count++] = std::move(item); }
};

struct Word {
  Word() = default;
  Word(const char* text, std::size_t size) : letters(text, text + size) {}
  const char* data() const { return letters.data(); }
  std::size_t size() const { return letters.size(); }
  std::vector<char> letters;
};

}  // namespace kinds

template <class T>
struct ilk::Adapt<kinds::Ring<T>> : ilk::AsSequence {
  static int size(const kinds::Ring<T>& ring) { return ring.Num(); }
  static T* data(kinds::Ring<T>& ring) { return ring.items; }
  static void append(kinds::Ring<T>& ring, T&& item) { ring.Add(std::move(item)); }
};

template <>
struct ilk::Adapt<kinds::Word> : ilk::AsString {};

namespace kinds {

using ilk::ErrorKind;
using ilk::Kind;
using ilk::type_of;
using ilk::View;
using testing::ElementsAre;
using namespace ilk::testing;
using namespace std::chrono_literals;

struct NoDefault {
  explicit NoDefault(int value) : value(value) {}
  int value;
};

struct Cell {
  int value = 0;
  int add(int more) { return value += more; }
  int operator()(int times) const { return value * times; }
};

struct Sheet {
  char title[8] = "sheet";
  std::optional<Cell> corner;
  std::variant<std::monostate, int, std::string, Cell> note;
  std::optional<std::string_view> hint;
  std::function<int(int)> on_change;
  int (*formula)(int) = nullptr;
  ilk::Value anything;
  std::weak_ptr<Cell> watched;
  union {
    int whole = 0;
    float real;
  };
};

int twice(int number) { return 2 * number; }
int total(std::span<const int> numbers) { return numbers[0] + numbers.back(); }
void zero(std::span<int> numbers) { numbers[0] = 0; }
std::size_t measure(std::optional<std::string_view> text) { return text ? text->size() : 0; }
std::string shout(const std::function<std::string(const std::string&, Cell&)>& voice) {
  Cell cell;
  const std::string said = voice("hey", cell);
  return said + std::to_string(cell.value);
}

ILK_MODULE(kinds, m) {
  m.type<Cell>("Cell").field<&Cell::value>("value").method<&Cell::add>("add").method<&Cell::operator()>("operator()");
  m.type<Sheet>("Sheet")
      .field<&Sheet::title>("title")
      .field<&Sheet::corner>("corner")
      .field<&Sheet::note>("note")
      .field<&Sheet::hint>("hint")
      .field<&Sheet::on_change>("on_change")
      .field<&Sheet::formula>("formula")
      .field<&Sheet::anything>("anything")
      .field<&Sheet::watched>("watched")
      .field<&Sheet::whole>("whole")
      .field<&Sheet::real>("real");
  m.function<&total>("total").function<&zero>("zero").function<&measure>("measure").function<&shout>("shout");
}

ILK_TEST_FIXTURE(Kinds, kinds);

template <class T>
void expect_type(Kind kind, std::string_view name) {
  EXPECT_EQ(to_string(type_of<T>().kind()), to_string(kind)) << name;
  EXPECT_EQ(type_of<T>().name(), name);
}

std::vector<int> numbers_in(View container) {
  std::vector<int> numbers;
  for (const View element : container.elements().value()) numbers.push_back(element.as<int>().value());
  return numbers;
}

TEST_F(Kinds, StandardTypesHaveTheirKindAndAReadableName) {
  expect_type<std::array<int, 3>>(Kind::array, "std::array<int32, 3>");
  expect_type<std::deque<float>>(Kind::slice, "std::deque<float32>");
  expect_type<std::span<const Cell>>(Kind::slice, "std::span<const Cell>");
  expect_type<std::unordered_map<std::string, bool>>(Kind::map, "std::unordered_map<std::string, bool>");
  expect_type<std::set<int>>(Kind::set, "std::set<int32>");
  expect_type<std::pair<int, Cell>>(Kind::structure, "std::pair<int32, Cell>");
  expect_type<std::optional<int>>(Kind::optional, "std::optional<int32>");
  expect_type<std::variant<int, bool>>(Kind::variant, "std::variant<int32, bool>");
  expect_type<std::function<void(const Cell&)>>(Kind::func, "std::function<void(const Cell&)>");
  expect_type<int (*)(int)>(Kind::func, "int32(*)(int32)");
  expect_type<std::complex<float>>(Kind::complex64, "complex64");
  expect_type<std::chrono::milliseconds>(Kind::int64, "std::chrono::milliseconds");
  expect_type<char[8]>(Kind::string, "char[8]");
  expect_type<ilk::Value>(Kind::interface, "ilk::Value");
  expect_type<std::weak_ptr<Cell>>(Kind::pointer, "std::weak_ptr<Cell>");
  EXPECT_EQ(type_of<std::filesystem::path>().kind(), Kind::string);
  EXPECT_EQ(type_of<std::vector<int>::iterator>().kind(), Kind::opaque);
  EXPECT_EQ((type_of<std::map<int, bool>>().key()), &type_of<int>());
}

TEST_F(Kinds, EverySequenceIsIndexedIteratedAndChangedAlike) {
  const auto check = [](auto sequence) {
    const View view(sequence);
    view.append(1).value();
    view.append(2.0).value();
    view.set_index(1, 5).value();
    EXPECT_THAT(numbers_in(view), ElementsAre(1, 5)) << view.type().name();
    EXPECT_EQ(as<int>(view.get("[1]")), 5);
    EXPECT_TRUE(fails(view.index(2), ErrorKind::out_of_range));
    EXPECT_TRUE(fails(view.set_index(0, "one"), ErrorKind::wrong_type));
    EXPECT_TRUE(fails(view.read_only().set_index(0, 2), ErrorKind::read_only));
    EXPECT_THAT(numbers_in(view), ElementsAre(1, 5));
  };
  check(std::vector<int>());
  check(std::deque<int>());
  check(std::list<int>());
  check(std::u32string());
  check(Ring<int>());
  std::forward_list<int> forward{3, 4};
  EXPECT_THAT(numbers_in(View(forward)), ElementsAre(3, 4));
}

TEST_F(Kinds, CapacityCanBeReadAndSet) {
  std::vector<int> numbers{1, 2};
  View(numbers).set_cap(10).value();
  EXPECT_EQ(View(numbers).cap().value(), 10U);
  EXPECT_TRUE(fails(View(numbers).set_cap(1), ErrorKind::out_of_range));
  EXPECT_FALSE(View(numbers).set_len(std::size_t{1} << 62).ok());
  EXPECT_THAT(numbers, ElementsAre(1, 2));
}

TEST_F(Kinds, APackedVectorIsReadByCopyAndWrittenByIndex) {
  std::vector<bool> bits{true, false};
  const View view(bits);
  view.set_index(1, true).value();
  view.append(false).value();
  EXPECT_THAT(bits, ElementsAre(true, true, false));
  EXPECT_TRUE(view.index(1)->as<bool>().value());
  EXPECT_FALSE(view.index(1)->can_addr());
  EXPECT_EQ(std::ranges::distance(view.elements().value()), 3);
  view.set("[0]", false).value();
  EXPECT_TRUE(fails(view.read_only().set("[1]", false), ErrorKind::read_only));
  EXPECT_THAT(bits, ElementsAre(false, true, false));
}

TEST_F(Kinds, OnlyTheOperationThatAnAwkwardElementCannotSupportFails) {
  std::vector<NoDefault> no_default(2, NoDefault(1));
  EXPECT_TRUE(fails(View(no_default).set_len(3), ErrorKind::unsupported));
  View(no_default).set_len(1).value();
  View(no_default).append(NoDefault(2)).value();
  EXPECT_EQ(no_default[1].value, 2);

  std::map<int, std::unique_ptr<Cell>> move_only;
  View(move_only).put(1, make("Cell")).value();
  EXPECT_TRUE(fails(View(move_only).copy(), ErrorKind::unsupported));

  std::deque<std::mutex> immovable(2);
  EXPECT_EQ(View(immovable).index(1)->address(), &immovable[1]);
  std::set<NoDefault> unordered;
  EXPECT_TRUE(fails(View(unordered).insert(NoDefault(1)), ErrorKind::unsupported, {"cannot be compared"}));
}

TEST_F(Kinds, AMapIsSearchedChangedAndIterated) {
  std::map<std::string, std::uint8_t> stock{{"nails", 3}};
  const View view(stock);
  view.put("bolts", 1).value();
  view.put("nails", 4).value();
  view.at("bolts")->assign(2).value();
  EXPECT_TRUE(fails(view.put("screws", 256), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.at("screws"), ErrorKind::no_such_key, {"\"screws\""}));
  EXPECT_TRUE(fails(view.at(1), ErrorKind::wrong_type, {"key"}));
  EXPECT_TRUE(fails(view.read_only().erase("nails"), ErrorKind::read_only));

  std::string listed;
  for (const auto [key, value] : view.entries().value()) {
    EXPECT_TRUE(key.is_read_only());
    listed += key.as<std::string>().value() + std::to_string(value.as<int>().value());
  }
  EXPECT_EQ(listed, "bolts2nails4");
  EXPECT_TRUE(view.erase("nails").value());
  EXPECT_FALSE(view.contains("nails").value());
  view.clear().value();
  EXPECT_TRUE(stock.empty());
}

TEST_F(Kinds, ASetHoldsAKeyOnceAndAMultisetEachTime) {
  std::set<int> once;
  std::multiset<int> often;
  for (const View view : {View(once), View(often), View(once), View(often)}) view.insert(7).value();
  EXPECT_THAT(numbers_in(View(once)), ElementsAre(7));
  EXPECT_THAT(numbers_in(View(often)), ElementsAre(7, 7));
  EXPECT_TRUE(View(once).at(7)->is_read_only());
}

TEST_F(Kinds, ContainersConvertElementByElement) {
  std::map<std::string, std::vector<short>> target;
  View(target).assign(std::unordered_map<std::string, std::list<int>>{{"a", {1, 2}}}).value();
  EXPECT_THAT(target["a"], ElementsAre(1, 2));
  const std::vector numbers{2, 1, 2};
  EXPECT_THAT(View(numbers).as<std::set<int>>().value(), ElementsAre(1, 2));
  EXPECT_TRUE(fails((View(numbers).as<std::array<int, 2>>()), ErrorKind::out_of_range, {"2 elements, got 3"}));
}

TEST_F(Kinds, ASpanBorrowsAnyContiguousSequence) {
  std::vector numbers{1, 2, 3};
  EXPECT_EQ(as<int>(module.call("total", std::array{4, 5})), 9);
  module.call("zero", numbers).value();
  EXPECT_EQ(numbers[0], 0);
  EXPECT_TRUE(fails(module.call("zero", std::as_const(numbers)), ErrorKind::read_only));
  std::span<const int> span;
  EXPECT_TRUE(fails(View(span).assign(std::vector{1}), ErrorKind::lifetime));
}

TEST_F(Kinds, PairsAndTuplesAreStructs) {
  std::tuple<char, double, std::string> row{'a', 1.5, "text"};
  View(row).set("1", 2).value();
  EXPECT_EQ(std::get<1>(row), 2);
  EXPECT_EQ(as<std::string>(View(row).get("2")), "text");
  EXPECT_EQ(as<int>(type_of<std::pair<bool, int>>().create(true, 4)->get("second")), 4);
}

TEST_F(Kinds, AConstPartOfATupleOrAVariantIsReadOnlyWhereverItStands) {
  std::pair<int, const int> pair{1, 2};
  std::variant<int, const float> variant(2.0F);

  EXPECT_TRUE(View(pair).set("first", 3).ok());
  EXPECT_TRUE(fails(View(pair).set("second", 3), ErrorKind::read_only));
  EXPECT_TRUE(View(variant).elem().value().is_read_only());
}

TEST_F(Kinds, APassSkipsElementsOfAnyContainer) {
  const std::vector<int> vector{1, 2, 3};
  const std::deque<int> deque{1, 2, 3};
  const std::set<int> set{1, 2, 3};
  for (const View container : {View(vector), View(deque), View(set)}) {
    for (const std::size_t count : {0, 2, 9}) {
      ilk::Elements elements = container.elements().value();
      elements.skip(count);
      int sum = 0;
      for (const View element : elements) sum += element.as<int>().value();
      EXPECT_EQ(sum, count == 0 ? 6 : count == 2 ? 3 : 0);
    }
  }
}

TEST_F(Kinds, ATupleTakesAnotherOrASequenceOfItsLength) {
  std::pair<short, std::string> pair;
  View(pair).assign(std::tuple(2.0, "two")).value();
  EXPECT_EQ(pair, std::pair(short{2}, std::string("two")));
  std::tuple<int, double> point;
  View(point).assign(std::vector{1, 2}).value();
  EXPECT_EQ(point, std::tuple(1, 2.0));
  EXPECT_TRUE(fails(View(point).assign(std::vector{1}), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(View(point).assign(pair), ErrorKind::wrong_type));
}

TEST_F(Kinds, AnOptionalTakesAValueOrNullAndIsOpenedByPaths) {
  Sheet sheet;
  const View view(sheet);
  EXPECT_TRUE(view.get("corner")->is_null());
  EXPECT_TRUE(fails(view.get("corner.value"), ErrorKind::null_value));
  view.set("corner", Cell{3}).value();
  view.set("corner.value", 4).value();
  EXPECT_EQ(sheet.corner->value, 4);
  EXPECT_EQ(&view.get("corner")->as<Cell&>().value(), &*sheet.corner);
  view.set("corner", nullptr).value();
  EXPECT_FALSE(sheet.corner);

  EXPECT_EQ(as<int>(module.call("measure", std::string("four"))), 4);
  EXPECT_TRUE(fails(view.set("hint", std::string("gone")), ErrorKind::lifetime));
  const std::optional<int> narrow = 2;
  EXPECT_EQ(View(narrow).as<std::optional<double>>().value(), 2.0);
}

TEST_F(Kinds, AVariantTakesTheAlternativeThatFitsBest) {
  Sheet sheet;
  const View note = View(sheet).field("note").value();
  note.assign("text").value();
  EXPECT_EQ(std::get<std::string>(sheet.note), "text");
  EXPECT_TRUE(fails(note.as<int>(), ErrorKind::wrong_type));
  note.assign(short{2}).value();
  EXPECT_EQ(note.alternative().value(), 1U);
  EXPECT_EQ(note.as<double>().value(), 2);
  EXPECT_TRUE(fails(note.assign(true), ErrorKind::wrong_type));
  note.assign(nullptr).value();
  EXPECT_EQ(sheet.note.index(), 0U);
}

TEST_F(Kinds, AValueFieldHoldsAnything) {
  Sheet sheet;
  const View view(sheet);
  const ilk::Value cell = make("Cell");
  EXPECT_TRUE(view.get("anything")->is_null());
  view.set("anything", "text").value();
  EXPECT_EQ(sheet.anything.as<std::string>().value(), "text");
  view.set("anything", cell).value();
  view.call("anything.add", 2).value();
  EXPECT_EQ(as<int>(cell.get("value")), 2);
}

TEST_F(Kinds, AValueThatPointsToItselfIsAnErrorToOpen) {
  Sheet sheet;
  sheet.anything = ilk::Value::of(&sheet.anything);
  const View loop = View(sheet).field("anything").value();
  EXPECT_TRUE(fails(loop.invoke(), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(loop.get("value"), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(type_of<Cell>().member("value")->get(loop), ErrorKind::out_of_range));
}

TEST_F(Kinds, TextGoesInAndOutOfBuffersPathsAndAdaptedStrings) {
  Sheet sheet;
  View(sheet).set("title", "seven77").value();
  EXPECT_STREQ(sheet.title, "seven77");
  EXPECT_TRUE(fails(View(sheet).set("title", "eight888"), ErrorKind::out_of_range, {"at most 7 bytes"}));

  std::filesystem::path path;
  Word word;
  View(path).assign(View(sheet).get("title").value()).value();
  View(word).assign(path).value();
  EXPECT_EQ(View(word).as<std::string>().value(), "seven77");
}

TEST_F(Kinds, TimesConvertOnlyExactly) {
  std::chrono::seconds timeout{};
  View(timeout).assign(3000ms).value();
  EXPECT_EQ(timeout, 3s);
  EXPECT_TRUE(fails(View(timeout).assign(1500ms), ErrorKind::out_of_range));
  EXPECT_EQ((View(timeout).as<std::chrono::duration<double, std::milli>>()->count()), 3000);
  EXPECT_EQ(View(timeout).as<int>().value(), 3);
  EXPECT_TRUE(fails(View(timeout).assign(std::chrono::sys_seconds()), ErrorKind::wrong_type));
  EXPECT_EQ(type_of<std::chrono::milliseconds>().time_unit()->denominator, 1000);
}

TEST_F(Kinds, AComplexNumberIsRealOnlyWithoutAnImaginaryPart) {
  std::complex<float> number;
  View(number).assign(2).value();
  EXPECT_EQ(View(number).as<int>().value(), 2);
  View(number).assign(std::complex(1.0, 0.5)).value();
  EXPECT_EQ(number, std::complex(1.0F, 0.5F));
  EXPECT_TRUE(fails(View(number).as<double>(), ErrorKind::out_of_range));
}

TEST_F(Kinds, AWeakPointerGivesItsObjectWhileThatLives) {
  Sheet sheet;
  auto cell = std::make_shared<Cell>();
  View(sheet).set("watched", cell).value();
  ilk::Value held = View(sheet).get("watched").value();
  cell.reset();
  EXPECT_EQ(as<int>(held.get("value")), 0);
  held = {};
  EXPECT_TRUE(View(sheet).get("watched")->is_null());
}

TEST_F(Kinds, FunctionsInFieldsAreCalledByName) {
  Sheet sheet;
  const View view(sheet);
  EXPECT_TRUE(fails(view.call("formula", 1), ErrorKind::null_value));
  EXPECT_TRUE(fails(view.call("on_change", 1), ErrorKind::null_value));
  view.set("formula", twice).value();
  view.set("on_change", view.get("formula").value()).value();
  EXPECT_EQ(as<int>(view.call("formula", 2)), 4);
  EXPECT_EQ(as<int>(view.call("on_change", 3.0)), 6);
  view.set("on_change", Cell{5}).value();
  EXPECT_EQ(sheet.on_change(2), 10);
  EXPECT_TRUE(fails(view.call("whole"), ErrorKind::wrong_type, {"cannot be called"}));
}

TEST_F(Kinds, AMethodValueKeepsItsObject) {
  const ilk::Value add = make("Cell").get("add").value();
  EXPECT_EQ(add.kind(), Kind::func);
  EXPECT_EQ(as<int>(add.invoke(2)), 2);
  EXPECT_EQ(add.as<std::function<int(int)>>().value()(3), 5);
}

TEST_F(Kinds, ARunTimeFunctionReachesCppAsATypedOne) {
  const auto returning = [](auto result) {
    return ilk::make_function([result](const ilk::Arguments& arguments) -> ilk::Result<ilk::Value> {
      EXPECT_EQ(arguments.values[0].as<std::string>().value(), "hey");
      arguments.values[1].set("value", 7).value();
      return result();
    });
  };
  EXPECT_EQ(as<std::string>(module.call("shout", returning([] { return ilk::Value::of("ho"); }))), "ho7");
  EXPECT_TRUE(fails(module.call("shout", returning([] { return ilk::Value::of(1); })), ErrorKind::exception,
                    {"expected std::string"}));
  EXPECT_THROW(module.call("shout", returning([]() -> ilk::Value { throw 5; })).error().rethrow(), int);
}

TEST_F(Kinds, TheMembersOfAUnionAreMarked) {
  const ilk::Type& sheet = type_of<Sheet>();
  EXPECT_TRUE(sheet.member("whole")->is_overlapping());
  EXPECT_TRUE(sheet.member("real")->is_overlapping());
  EXPECT_FALSE(sheet.member("watched")->is_overlapping());
}

}  // namespace kinds
