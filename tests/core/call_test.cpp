#include <stdexcept>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

int call_without_exceptions(ilk::View object, const char* name, int argument);

namespace calls {

using ilk::ErrorKind;
using ilk::named;
using ilk::overload;
using namespace ilk::testing;

struct Shape {};
struct Ring : Shape {};
struct Halo : Ring {};
enum Plain { one = 1 };

struct Meters {
  Meters(double value) : value(value) {}
  explicit Meters(const std::string& text) : value(std::stod(text)) {}
  operator double() const { return value; }
  Meters operator-() const { return -value; }
  double value;
};
Meters operator+(const Meters& a, Meters b) { return a.value + b.value; }

struct Depth : Meters {
  using Meters::Meters;
};
double operator-(const Depth& a, const Depth& b) { return a.value - b.value; }

struct Lease {
  explicit operator bool() const { return true; }
};

/// Each overload returns its own parameter list.
struct Picker {
  const char* show(Shape&) { return "Shape&"; }
  const char* show(Ring&) { return "Ring&"; }
  const char* put(int) { return "int"; }
  const char* put(bool) { return "bool"; }
  const char* put(double) { return "double"; }
  const char* put(Meters) { return "Meters"; }
  const char* go(int, int) { return "int, int"; }
  const char* go(int, std::string) { return "int, string"; }
  const char* wide(long) { return "long"; }
  const char* wide(double) { return "double"; }
  const char* wide(float) { return "float"; }
  const char* wide(short) { return "short"; }
  const char* text(const char*) { return "const char*"; }
  const char* text(const std::string&) { return "string"; }
  const char* text(std::string_view) { return "string_view"; }
  const char* take(const std::string&) { return "const&"; }
  const char* take(std::string&) { return "&"; }
  const char* take(std::string&&) { return "&&"; }
  const char* self() { return "mutable"; }
  const char* self() const { return "const"; }
  const char* aim(void*) { return "void*"; }
  const char* aim(Shape*) { return "Shape*"; }
  const char* aim(const Shape*) { return "const Shape*"; }
  int quick(int) { return 1; }
  int quick(int) const { return 2; }
  int quick(double) const { return 3; }
};

/// The same overloads in the opposite order.
struct Reversed : Picker {};

struct Tank {
  int level = 0;
};
void refill(Tank& tank) { tank.level = 9; }
void count(int& counter) { ++counter; }
void clear(int* counter) { *counter = 0; }
double stride(Meters meters) { return meters.value; }
double half(double number) { return number / 2; }
std::size_t length(const char* text) { return text ? std::strlen(text) : 99; }

struct Oven {
  int degrees = 0;
  int heat(int by) { return degrees += by; }
  int burn(int how) {
    if (how == 0) throw std::out_of_range("too hot");
    throw how;
  }
  std::string label(const std::string& text, int width, char fill) const { return text + std::string(width, fill); }
  int& dial() { return degrees; }
  int finish() && { return degrees; }
  int operator[](int index) const { return degrees + index; }
  static int limit(int scale) { return 250 * scale; }
};

struct Point {
  int x = 0;
  const int y = 0;
  std::string name = "unnamed";
};

template <class T>
void describe_picker(ilk::ClassBuilder<T> picker, bool reversed) {
  const auto both = [&](auto first, auto second) { reversed ? (second(), first()) : (first(), second()); };
  both([&] { picker.template method<overload<Shape&>(&Picker::show)>("show"); },
       [&] { picker.template method<overload<Ring&>(&Picker::show)>("show"); });
  both([&] { picker.template method<overload<int>(&Picker::put)>("put"); },
       [&] { picker.template method<overload<bool>(&Picker::put)>("put"); });
  both(
      [&] {
        picker.template method<overload<int, int>(&Picker::go)>("go", "a", ilk::parameter("b", ilk::default_value(0)));
      },
      [&] {
        picker.template method<overload<int, std::string>(&Picker::go)>("go", "a",
                                                                        ilk::parameter("b", ilk::default_value("")));
      });
}

ILK_MODULE(calls, m) {
  m.type<Shape>("calls::Shape");
  m.type<Ring>("calls::Ring").base<Shape>();
  m.type<Halo>("calls::Halo").base<Ring>();
  m.enumeration<Plain>("calls::Plain").value("one", one);
  m.type<Meters>("Meters")
      .constructor<double>("value")
      .constructor<const std::string&>("text")
      .field<&Meters::value>("value")
      .method<&Meters::operator double>("operator double")
      .method<&Meters::operator- >("operator-");
  m.function<&operator+ >("calls::operator+");
  describe_picker(m.type<Reversed>("Reversed"), true);
  describe_picker(m.type<Picker>("Picker"), false);
  m.type<Picker>("Picker")
      .method<overload<double>(&Picker::put)>("put")
      .method<overload<Meters>(&Picker::put)>("put")
      .method<overload<long>(&Picker::wide)>("wide")
      .method<overload<double>(&Picker::wide)>("wide")
      .method<overload<float>(&Picker::wide)>("wide")
      .method<overload<short>(&Picker::wide)>("wide")
      .method<overload<const char*>(&Picker::text)>("text")
      .method<overload<const std::string&>(&Picker::text)>("text")
      .method<overload<std::string_view>(&Picker::text)>("text")
      .method<overload<const std::string&>(&Picker::take)>("take")
      .method<static_cast<const char* (Picker::*)(std::string&)>(&Picker::take)>("take")
      .method<static_cast<const char* (Picker::*)(std::string&&)>(&Picker::take)>("take")
      .method<ilk::const_overload<>(&Picker::self)>("self")
      .method<overload<>(&Picker::self)>("self")
      .method<overload<void*>(&Picker::aim)>("aim")
      .method<overload<const Shape*>(&Picker::aim)>("aim")
      .method<overload<Shape*>(&Picker::aim)>("aim")
      .method<ilk::const_overload<int>(&Picker::quick)>("quick")
      .method<ilk::const_overload<double>(&Picker::quick)>("quick")
      .method<overload<int>(&Picker::quick)>("quick");
  m.type<Depth>("Depth").base<Meters>().constructor<double>();
  m.function<overload<const Depth&, const Depth&>(&operator-)>("calls::operator-");
  m.type<Lease>("Lease").method<&Lease::operator bool>("operator bool");
  m.type<Tank>("Tank").field<&Tank::level>("level");
  m.function<&refill>("refill", "tank").function<&count>("count").function<&clear>("clear");
  m.function<&stride>("stride").function<&half>("half").function<&length>("length");
  m.type<Oven>("Oven")
          .method<&Oven::heat>("heat", "degrees")
          .method<&Oven::burn>("burn")
          .method<&Oven::label>("label", "text", ilk::parameter("width", ilk::default_value(2), ilk::range(0, 10)),
                                ilk::parameter("fill", ilk::default_value('.')))
          .method<&Oven::dial>("dial")
          .method<&Oven::finish>("finish")
          .method < &Oven::operator[]>("operator[]").method<&Oven::limit>("limit");
  m.type<Point>("Point").field<&Point::x>("x").field<&Point::y>("y").field<&Point::name>("name");
}

ILK_TEST_FIXTURE(Call, calls);

template <class... Args>
std::string pick(const ilk::Handle& picker, const char* name, Args&&... arguments) {
  return as<std::string>(picker.call(name, std::forward<Args>(arguments)...));
}

TEST_F(Call, WorksByStringSymbolHandleAndArgumentList) {
  Oven oven;
  const ilk::View view(oven);
  const ilk::Member& heat = view.type().member("heat").value();
  const ilk::View arguments[] = {ilk::argument(8)};
  EXPECT_EQ(as<int>(view.call("heat", 1)), 1);
  EXPECT_EQ(as<int>(view.call(ilk::Symbol("heat"), 2)), 3);
  EXPECT_EQ(as<int>(heat.call(view, 4)), 7);
  EXPECT_EQ(as<int>(heat.call_with(view, {arguments})), 15);
  EXPECT_EQ(call_without_exceptions(view, "heat", 1), 16);
}

TEST_F(Call, PicksTheBestOverloadInEitherOrderOfDeclaration) {
  for (const char* type : {"Picker", "Reversed"}) {
    const ilk::Value picker = make(type);
    Shape shape;
    Ring ring;
    Halo halo;
    EXPECT_EQ(pick(picker, "show", shape), "Shape&");
    EXPECT_EQ(pick(picker, "show", ring), "Ring&");
    EXPECT_EQ(pick(picker, "show", halo), "Ring&");
    EXPECT_EQ(pick(picker, "put", true), "bool");
    EXPECT_EQ(pick(picker, "put", 1), "int");
    EXPECT_EQ(pick(picker, "go", 1, "b"), "int, string");
    EXPECT_TRUE(fails(picker.call("go", 1), ErrorKind::ambiguous,
                      {"go(int32 a, int32 b = ...)", "go(int32 a, std::string b = ...)"}));
  }
}

TEST_F(Call, RanksArgumentsAsTheCompilerDoes) {
  Picker picker;
  const ilk::View view(picker);
  std::string text;
  const std::string fixed;
  Ring ring;
  const Ring const_ring;
  int number = 0;
#define EXPECT_AS_COMPILED(name, argument) EXPECT_EQ(pick(view, #name, argument), picker.name(argument))
  EXPECT_AS_COMPILED(put, 'c');
  EXPECT_AS_COMPILED(put, short{1});
  EXPECT_AS_COMPILED(put, 1.5F);
  EXPECT_AS_COMPILED(put, one);
  EXPECT_AS_COMPILED(put, Meters(1));
  EXPECT_AS_COMPILED(wide, 1L);
  EXPECT_AS_COMPILED(wide, 1.5F);
  EXPECT_AS_COMPILED(text, "literal");
  EXPECT_AS_COMPILED(text, text);
  EXPECT_AS_COMPILED(text, text.data());
  EXPECT_AS_COMPILED(text, std::string_view());
  EXPECT_AS_COMPILED(take, text);
  EXPECT_AS_COMPILED(take, fixed);
  EXPECT_AS_COMPILED(take, std::string());
  EXPECT_AS_COMPILED(take, "literal");
  EXPECT_AS_COMPILED(aim, &ring);
  EXPECT_AS_COMPILED(aim, &const_ring);
  EXPECT_AS_COMPILED(aim, &number);
#undef EXPECT_AS_COMPILED
  EXPECT_TRUE(fails(view.call("wide", 1), ErrorKind::ambiguous));
}

TEST_F(Call, PicksByTheConstnessOfTheObject) {
  Picker picker;
  const ilk::View view(picker);
  EXPECT_EQ(pick(view, "self"), "mutable");
  EXPECT_EQ(pick(view.read_only(), "self"), "const");
  EXPECT_EQ(as<int>(view.call("quick", 0)), 1);
  EXPECT_EQ(as<int>(view.read_only().call("quick", 0)), 2);
  EXPECT_EQ(as<int>(view.read_only().call("quick", 0.5)), 3);
  EXPECT_TRUE(fails(view.call("quick", 0.5), ErrorKind::ambiguous));  // As in C++: each is better for one of the two.
}

TEST_F(Call, BlamesTheObjectOnlyIfTheArgumentsFit) {
  Picker picker;
  const ilk::View view = ilk::View(picker).read_only();
  EXPECT_TRUE(fails(view.call("quick", "text"), ErrorKind::no_matching_overload));
  EXPECT_TRUE(fails(view.call("put", 1), ErrorKind::read_only, {"not const"}));
}

TEST_F(Call, GivesAnUntypedNumberOrTextItsPreferredOverload) {
  const ilk::Value picker = make("Picker");
  const std::string_view text = "text";
  EXPECT_EQ(pick(picker, "put", ilk::View::untyped(std::int64_t{1})), "int");
  EXPECT_EQ(pick(picker, "put", ilk::View::untyped(std::int64_t{1} << 40)), "double");
  EXPECT_EQ(pick(picker, "wide", ilk::View::untyped(std::int64_t{1})), "long");
  EXPECT_EQ(pick(picker, "wide", ilk::View::untyped(~std::uint64_t{0})), "double");
  EXPECT_EQ(pick(picker, "wide", ilk::View::untyped(2.0)), "double");
  EXPECT_EQ(pick(picker, "text", ilk::View::untyped(text)), "string_view");
}

TEST_F(Call, ChangesTheCallersObjectThroughAReferenceOrAPointer) {
  Tank tank;
  const ilk::Value made = make("Tank");
  int counter = 1;
  module.call("refill", tank).value();
  module.call("refill", made).value();
  module.call("count", counter).value();
  EXPECT_EQ(tank.level, 9);
  EXPECT_EQ(as<int>(made.get("level")), 9);
  EXPECT_EQ(counter, 2);
  module.call("clear", &counter).value();
  EXPECT_EQ(counter, 0);
}

TEST_F(Call, RefusesATemporaryOrAConstObjectForAWritableReference) {
  long wide = 1;
  const Tank tank;
  EXPECT_TRUE(fails(module.call("count", wide), ErrorKind::wrong_type, {"int32&", "temporary"}));
  EXPECT_TRUE(fails(module.call("count", 1), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(module.call("refill", Tank{}), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(module.call("refill", tank), ErrorKind::read_only, {"tank"}));
  EXPECT_TRUE(fails(module.call("refill", static_cast<Tank*>(nullptr)), ErrorKind::null_value));
  EXPECT_TRUE(fails(module.call("refill", nullptr), ErrorKind::null_value));
}

TEST_F(Call, ThatIsWrongSaysHowInFourDifferentWays) {
  const ilk::Value oven = make("Oven");
  const ilk::Value tank = make("Tank");
  EXPECT_TRUE(fails(oven.call("heat", std::string("hot")), ErrorKind::wrong_type,
                    {"Oven::heat", "degrees", "expected int32", "got std::string"}));
  EXPECT_TRUE(
      fails(oven.call("heat"), ErrorKind::wrong_arguments, {"Oven::heat", "degrees", "expected int32", "no argument"}));
  EXPECT_TRUE(fails(oven.type().member("heat")->call(tank, 1), ErrorKind::wrong_receiver, {"Oven::heat", "got Tank"}));
  EXPECT_TRUE(fails(oven.call("haet", 1), ErrorKind::no_such_member, {"Oven", "\"haet\"", "did you mean \"heat\""}));
  EXPECT_TRUE(fails(oven.call("heat", 1, 2), ErrorKind::wrong_arguments, {"takes 1 argument,", "got 2"}));
  EXPECT_TRUE(fails(oven.call("heat", 1.5), ErrorKind::out_of_range, {"degrees", "1.5"}));
  EXPECT_TRUE(fails(oven.type().call("heat", 1), ErrorKind::wrong_receiver, {"needs an object"}));
  EXPECT_TRUE(
      fails(make("Picker").call("put", tank), ErrorKind::no_matching_overload, {"(Tank)", "put(bool)", "put(int32)"}));
}

TEST_F(Call, RefusesFarMoreArgumentsThanAnyFunctionTakes) {
  const std::vector<ilk::View> many(100'000, ilk::argument(1));
  EXPECT_TRUE(fails(make("Picker").call_with("put", {many}), ErrorKind::no_matching_overload));
}

TEST_F(Call, FillsInDefaultsAndTakesArgumentsByName) {
  const ilk::Value oven = make("Oven");
  EXPECT_EQ(pick(oven, "label", "a"), "a..");
  EXPECT_EQ(pick(oven, "label", "a", named("fill", '!')), "a!!");
  EXPECT_EQ(pick(oven, "label", named("width", 1), named("text", "b")), "b.");
  EXPECT_EQ(pick(oven, "label", named("text", "c"), named("width", 3)), "c...");
  EXPECT_TRUE(
      fails(oven.call("label", "a", named("widht", 1)), ErrorKind::wrong_arguments, {"did you mean \"width\""}));
  EXPECT_TRUE(fails(oven.call("label", "a", named("text", "b")), ErrorKind::wrong_arguments, {"two values"}));
  EXPECT_TRUE(fails(oven.call("label", "a", 11), ErrorKind::out_of_range, {"width", "0 to 10"}));
}

TEST_F(Call, PassesAnyTextAsACString) {
  const std::string_view part = std::string_view("abcdef").substr(0, 3);
  EXPECT_EQ(as<int>(module.call("length", part)), 3);
  EXPECT_EQ(as<int>(module.call("length", std::string("ab"))), 2);
  EXPECT_EQ(as<int>(module.call("length", nullptr)), 99);
  EXPECT_TRUE(fails(module.call("length", std::string("a\0b", 3)), ErrorKind::out_of_range, {"null byte"}));
  EXPECT_TRUE(fails(make("Oven").call("label", static_cast<const char*>(nullptr)), ErrorKind::null_value));
}

TEST_F(Call, AppliesOneImplicitConstructorOrConversionOperator) {
  EXPECT_EQ(as<double>(module.call("stride", 2)), 2);
  EXPECT_EQ(as<double>(module.call("half", Meters(3))), 1.5);
  EXPECT_TRUE(fails(module.call("stride", "2"), ErrorKind::wrong_type));  // That constructor is explicit.
  EXPECT_TRUE(fails(make("Lease").as<bool>(), ErrorKind::wrong_type));
  EXPECT_TRUE(as<bool>(make("Lease").call("operator bool")));
}

TEST_F(Call, ReachesMemberAndFreeOperatorsThroughTheObject) {
  const ilk::Value two = make("Meters", 2);
  EXPECT_EQ(as<double>(two.call("operator-")), -2);
  EXPECT_EQ(as<double>(two.call("operator+", 3)), 5);
  EXPECT_EQ(as<double>(module.call("calls::operator+", two, two)), 4);
  EXPECT_EQ(as<int>(make("Oven").call("operator[]", 4)), 4);
}

TEST_F(Call, AFreeOperatorDoesNotHideABasesOperator) {
  const ilk::Value depth = make("Depth", 3);
  EXPECT_EQ(as<double>(depth.call("operator-", make("Depth", 1))), 2);
  EXPECT_EQ(as<double>(depth.call("operator-")), -3);
}

TEST_F(Call, GivesAWritableReferenceAsABorrow) {
  Oven oven;
  ilk::View(oven).call("dial")->assign(180).value();
  EXPECT_EQ(oven.degrees, 180);
}

TEST_F(Call, OfAnRvalueMethodNeedsAMovableObject) {
  Oven oven{5};
  EXPECT_TRUE(fails(ilk::View(oven).call("finish"), ErrorKind::wrong_receiver, {"&&"}));
  EXPECT_EQ(as<int>(ilk::View(oven).movable().call("finish")), 5);
  EXPECT_EQ(as<int>(ilk::View(oven).movable().call("heat", 1)), 6);
}

TEST_F(Call, OfAStaticMethodWorksWithOrWithoutAnObject) {
  const ilk::Value oven = make("Oven");
  EXPECT_EQ(as<int>(oven.call("limit", 2)), 500);
  EXPECT_EQ(as<int>(oven.type().call("limit", 2)), 500);
  EXPECT_EQ(as<int>(oven.type().member("limit")->call({}, 2)), 500);
}

TEST_F(Call, TurnsAnExceptionIntoAnErrorThatCanRethrowIt) {
  const ilk::Value oven = make("Oven");
  for (const auto& result : {oven.call("burn", 0), oven.call("burn", 0L)}) {  // Inline, and through the library.
    EXPECT_TRUE(fails(result, ErrorKind::exception, {"Oven::burn", "std::out_of_range: too hot"}));
    EXPECT_THROW(result.error().rethrow(), std::out_of_range);
    EXPECT_THROW(result.value(), ilk::Exception);
  }
  EXPECT_THROW(oven.call("burn", 7).error().rethrow(), int);
  EXPECT_EQ(call_without_exceptions(oven, "burn", 0), -1);
  EXPECT_TRUE(fails(module.type("Meters")->create("wide"), ErrorKind::exception, {"invalid_argument"}));
}

TEST(InQuotes, GivesValidUtf8WhateverTheText) {
  EXPECT_EQ(ilk::in_quotes("é\n\xff"), R"("é\x0a\xff")");
  EXPECT_EQ(ilk::in_quotes(std::string(199, 'a') + "éé"), '"' + std::string(199, 'a') + "é...\"");
}

TEST(AsResult, GivesWhatItsBodyReturnsOrThrows) {
  const ilk::Result<int> busy = ilk::Error(ErrorKind::busy, "locked");

  EXPECT_EQ(ilk::as_result([] { return 3; }).value(), 3);
  EXPECT_EQ(ilk::as_result([&] { return busy; }).error().kind(), ErrorKind::busy);
  EXPECT_EQ(ilk::as_result([&] { return busy.value(); }).error().kind(), ErrorKind::busy);
  EXPECT_EQ(ilk::as_result([&] { throw busy.error(); }).error().kind(), ErrorKind::busy);
  EXPECT_THROW(ilk::as_result([] { throw std::range_error("far"); }).error().rethrow(), std::range_error);
}

TEST_F(Call, OfAConstructorPicksAnOverloadOrCopies) {
  const ilk::Value parsed = make("Meters", "1.5");
  EXPECT_EQ(as<double>(parsed.get("value")), 1.5);
  EXPECT_EQ(as<double>(make("Meters", named("value", 2)).get("value")), 2);
  EXPECT_EQ(as<double>(make("Meters", parsed).get("value")), 1.5);
  EXPECT_TRUE(fails(parsed.type().create(), ErrorKind::no_matching_overload, {"cannot create Meters"}));
  EXPECT_EQ(as<int>(ilk::type_of<int>().create(5.0)), 5);
}

TEST_F(Call, MakesAnAggregateFromItsFields) {
  const ilk::Type& type = module.type("Point").value();
  const auto point = as<Point>(type.create(1, named("y", 2)));
  EXPECT_EQ(std::tie(point.x, point.y, point.name), std::tuple(1, 2, "unnamed"));
  EXPECT_TRUE(fails(type.create(1, 2, "p", 4), ErrorKind::wrong_arguments, {"3 fields"}));
  EXPECT_TRUE(fails(type.create(1, named("x", 2)), ErrorKind::wrong_arguments, {"two values"}));
  EXPECT_TRUE(fails(type.create("one"), ErrorKind::wrong_type, {"cannot create Point", "field x"}));
}

}  // namespace calls
