// The ways in which C-style interfaces use pointers: results, buffers, user data and callbacks.
#include <array>
#include <cstring>
#include <numeric>
#include <span>
#include <thread>
#include <utility>

#include <ilk/ilk.h>
#include <ilk/capi/casts.hpp>
#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace pointer_test {

using ilk::ErrorKind;
using ilk::testing::as;
using ilk::testing::fails;

struct Point {
  double x, y;
};

struct Canvas {
  virtual ~Canvas() = default;
};

/// Refers to text that it does not own.
struct Piece {
  Piece(const std::string& text) : data(text.data()), size(text.size()) {}
  std::string text() const { return {data, size}; }

  const char* data;
  std::size_t size;
};

enum Mode { none, reading, writing };
Mode operator|(Mode a, Mode b) { return static_cast<Mode>(int{a} | int{b}); }

struct Hooks {
  int (*filter)(int) = nullptr;
};

void divide(int a, int b, int* quotient, int& remainder) { *quotient = a / b, remainder = a % b; }
double sum(const double* values, int count) { return std::accumulate(values, values + count, 0.0); }
double dot(const double* a, const double* b, std::size_t n) { return std::inner_product(a, a + n, b, 0.0); }
double sum_after(int n, const double* values) { return sum(values, n); }
void fill(void* data, std::size_t size, std::size_t count) { std::memset(data, 7, size * count); }
void write(char* out, std::size_t* out_len) { std::memset(out, 'x', *out_len); }
std::string copy(const char* text, std::size_t length) { return {text, length}; }
std::string between(const char* text, const char* text_end) { return text_end ? std::string(text, text_end) : text; }
std::size_t join(const char* const* words, int count) {
  return std::accumulate(words, words + count, std::size_t{0},
                         [](std::size_t total, const char* word) { return total + std::strlen(word); });
}
double last_x(const Point* points, int count) { return points[count - 1].x; }
int second(const char*, int number) { return number; }
int resize(Canvas*, int size) { return size; }
Piece piece_of(const std::string& text) { return text; }
std::string quote(Piece piece) { return piece.text(); }
int open(Mode mode) { return mode; }
int each(int (*visit)(int, void*), void* user) { return visit(1, user) + visit(2, user); }
std::string mixed(std::string (*make)(double, std::string, Point)) { return make(1.5, "text", {2, 3}); }
int quietly(int (*function)() noexcept) { return function(); }

}  // namespace pointer_test

ILK_MODULE(pointers, m) {
  using namespace pointer_test;
  m.type<Point>("Point").field<&Point::x>("x").field<&Point::y>("y");
  m.type<Canvas>("Canvas");
  m.type<Piece>("Piece").constructor<const std::string&>("text").method<&Piece::text>("text");
  m.type<Hooks>("Hooks").field<&Hooks::filter>("filter");
  m.enumeration<Mode>("Mode").value("none", none).value("reading", reading).value("writing", writing);
  m.function<static_cast<Mode (*)(Mode, Mode)>(&pointer_test::operator|)>("operator|");
  m.function<&divide>("divide").function<&sum>("sum", "values", "count").function<&dot>("dot", "a", "b", "n");
  m.function<&sum_after>("sum_after", "n", "values").function<&pointer_test::fill>("fill", "data", "size", "count");
  m.function<&pointer_test::write>("write", "out", "out_len").function<&pointer_test::copy>("copy", "text", "length");
  m.function<&between>("between", "text", "text_end").function<&join>("join", "words", "count");
  m.function<&last_x>("last_x", "points", "count").function<&second>("font", "name", "size");
  m.function<&resize>("resize", "canvas", "size")
      .function<&quote>("quote")
      .function<&piece_of>("piece_of")
      .function<&pointer_test::open>("open");
  m.function<&sum>("noted", "values", ilk::parameter("k", ilk::length_of("values")));
  m.function<&second>("unrelated", "text", ilk::parameter("length", ilk::not_a_length()));
  m.function<&each>("each").function<&mixed>("mixed").function<&quietly>("quietly");
}

namespace pointer_test {

ILK_TEST_FIXTURE(Pointers, pointers);

ilk::Value adding(int amount) {
  return ilk::make_function([amount](const ilk::Arguments& given) -> ilk::Result<ilk::Value> {
    return ilk::Value::of(given.values[0].as<int>().value() + amount);
  });
}

TEST_F(Pointers, ScalarsAreWrittenThroughPointersAndReferences) {
  int quotient = 0;
  const ilk::Value remainder = ilk::type_of<int>().create().value();
  module.call("divide", 17, 5, quotient, remainder).value();
  EXPECT_EQ(quotient, 3);
  EXPECT_EQ(remainder.as<int>().value(), 2);
}

TEST_F(Pointers, AnyContiguousSequenceIsABuffer) {
  std::array<double, 3> array{1, 2, 3};
  EXPECT_EQ(as<double>(module.call("sum", array, 3)), 6);
  EXPECT_EQ(as<double>(module.call("sum", std::span<const double>(array), 2)), 3);
  EXPECT_EQ(as<double>(module.call("sum", std::vector<double>{4, 5}, 2)), 9);
  EXPECT_EQ(as<double>(module.call("sum", nullptr, 0)), 0);
}

TEST_F(Pointers, ElementsAreConvertedOnlyForAFunctionThatReadsThem) {
  EXPECT_EQ(as<double>(module.call("sum", std::vector<int>{4, 5}, 2)), 9);
  EXPECT_EQ(as<std::size_t>(module.call("join", std::vector<std::string_view>(300, "abc"), 300)), 900u);
  std::vector<long> wide{0};
  int remainder = 0;
  EXPECT_TRUE(fails(module.call("divide", 1, 1, wide, remainder), ErrorKind::wrong_type));
}

TEST_F(Pointers, ALengthPastTheEndIsRefused) {
  std::vector<double> three{1, 2, 3}, two{1, 2};
  double one = 1;
  EXPECT_TRUE(fails(module.call("sum", three, 4), ErrorKind::out_of_range,
                    {"parameter 2 (count)", "at most 3, the length of \"values\", got 4"}));
  EXPECT_TRUE(fails(module.call("sum", three, -1), ErrorKind::out_of_range, {"got -1"}));
  EXPECT_TRUE(fails(module.call("sum", one, 2), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(module.call("sum", nullptr, 1), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(module.call("sum", std::vector<int>{1}, 2), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(module.call("sum", ilk::named("count", 4), ilk::named("values", three)), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(module.call("sum_after", 4, three), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(module.call("dot", two, three, 3), ErrorKind::out_of_range, {"\"a\""}));
  EXPECT_TRUE(fails(module.call("last_x", make("Point"), 2), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(module.call("noted", three, 4), ErrorKind::out_of_range));
}

TEST_F(Pointers, ALengthIsCheckedOnEveryCall) {
  double values[] = {1, 2, 3};
  for (int count = 0; count <= 3; ++count) EXPECT_TRUE(module.call("sum", values, count));
  EXPECT_FALSE(module.call("sum", values, 4));
}

TEST_F(Pointers, AVoidPointerIsMeasuredInBytes) {
  std::vector<std::uint16_t> words(3);
  EXPECT_TRUE(fails(module.call("fill", words, 2, 4), ErrorKind::out_of_range, {"at most 6", "got 8"}));
  EXPECT_TRUE(fails(module.call("fill", words, std::size_t{1} << 63, 2), ErrorKind::out_of_range));
  module.call("fill", words, 2, 3).value();
  EXPECT_EQ(words[2], 0x0707);
  EXPECT_TRUE(fails(module.call("fill", std::as_const(words), 1, 1), ErrorKind::read_only));
}

TEST_F(Pointers, ALengthMayBePassedByAddress) {
  std::string text = "abc";
  std::size_t room = 4;
  EXPECT_TRUE(fails(module.call("write", text, room), ErrorKind::out_of_range));
  module.call("write", text, --room).value();
  EXPECT_EQ(text, "xxx");
}

TEST_F(Pointers, TextWithALengthMayHoldNulls) {
  const std::string bytes("a\0b", 3);
  EXPECT_EQ(as<std::string>(module.call("copy", std::string_view(bytes), 3)), bytes);
  EXPECT_EQ(as<std::string>(module.call("copy", std::vector<std::uint8_t>{'a', 0, 'b'}, 3)), bytes);
  EXPECT_TRUE(fails(module.call("copy", bytes, 5), ErrorKind::out_of_range, {"at most 3"}));
  EXPECT_TRUE(fails(module.call("copy", "abc", 100), ErrorKind::out_of_range, {"at most 3"}));
}

TEST_F(Pointers, AnEndMustLieInItsBuffer) {
  const char* text = "abc";
  EXPECT_EQ(as<std::string>(module.call("between", text, text + 2)), "ab");
  EXPECT_EQ(as<std::string>(module.call("between", text, nullptr)), "abc");
  EXPECT_TRUE(fails(module.call("between", std::string(40, 'a'), std::string(40, 'b')), ErrorKind::out_of_range));
}

TEST_F(Pointers, ARawPointerIsTrusted) {
  const double values[] = {1, 2, 3};
  EXPECT_EQ(as<double>(module.call("sum", &values[0], 3)), 6);
}

TEST_F(Pointers, ANumberBesideALabelOrAHandleIsNoLength) {
  EXPECT_EQ(as<int>(module.call("font", "serif", 72)), 72);
  EXPECT_EQ(as<int>(module.call("resize", make("Canvas"), 72)), 72);
  EXPECT_EQ(as<int>(module.call("unrelated", "a", 72)), 72);
}

TEST_F(Pointers, AViewKeepsWhatWasConvertedForIt) {
  const std::string long_text(100, 'a');
  const ilk::Value piece = make("Piece", std::string_view(long_text));
  EXPECT_EQ(as<std::string>(module.call("quote", std::string_view(long_text))), long_text);
  EXPECT_EQ(as<std::string>(piece.call("text")), long_text);
  EXPECT_EQ(as<std::string>(module.call("piece_of", std::string_view(long_text)).value().call("text")), long_text);
}

TEST_F(Pointers, AViewOfATemporaryCannotBeStored) {
  const std::string first = "first", second = "second";
  Piece piece(first);
  EXPECT_TRUE(fails(ilk::View(piece).assign("converted"), ErrorKind::lifetime, {"would dangle"}));
  EXPECT_EQ(piece.text(), first);
  ilk::View(piece).assign(second).value();
  EXPECT_EQ(piece.data, second.data());
}

TEST_F(Pointers, AnEnumWithAnOrOperatorTakesUnions) {
  EXPECT_EQ(as<int>(module.call("open", 3)), 3);
  EXPECT_TRUE(fails(module.call("open", 4), ErrorKind::out_of_range));
}

TEST_F(Pointers, ACallbackGetsItsUserData) {
  const ilk::Value scale = ilk::make_function([](const ilk::Arguments& given) -> ilk::Result<ilk::Value> {
    return ilk::Value::of(given.values[0].as<int>().value() *
                          static_cast<Point*>(given.values[1].as<void*>().value())->x);
  });
  EXPECT_EQ(as<int>(module.call("each", scale, make("Point", 10, 0))), 30);
}

TEST_F(Pointers, ACallbackPassesEveryClassOfArgument) {
  const ilk::Value list = ilk::make_function([](const ilk::Arguments& given) -> ilk::Result<ilk::Value> {
    const double total = given.values[0].as<double>().value() + given.values[2].get<double>("y").value();
    return ilk::Value::of(given.values[1].as<std::string>().value() + std::to_string(total));
  });
  EXPECT_EQ(as<std::string>(module.call("mixed", list)), "text4.500000");
}

TEST_F(Pointers, EachCallableHasAFunctionPointerOfItsOwnInAnyThread) {
  std::vector<Hooks> hooks(300);
  for (int index = 0; index < 300; ++index) ilk::View(hooks[index]).set("filter", adding(index)).value();
  std::thread([&] {
    for (int index = 0; index < 300; ++index) EXPECT_EQ(hooks[index].filter(1), index + 1);
  }).join();
}

TEST_F(Pointers, OneCallableGivesTheSamePointerEachTime) {
  const ilk::Value callable = adding(1);
  EXPECT_EQ(callable.as<int (*)(int)>().value(), callable.as<int (*)(int)>().value());
}

TEST_F(Pointers, ResultsBuffersAndCallbacksArePassedFromC) {
  IlkValue result{};
  const auto call = [&](const char* name, std::initializer_list<IlkValue> values) {
    const IlkArguments arguments{values.begin(), values.size(), nullptr, 0};
    return ilk_type_call(ilk::to_c(&module.scope()), ilk_text(name), &arguments, &result, nullptr);
  };
  const auto at = [](int& number) { return ilk_value_at_address(ilk_builtin_types[ILK_BUILTIN_INT], &number, false); };
  int quotient = 0, remainder = 0;
  EXPECT_TRUE(call("divide", {ilk_int32(17), ilk_int32(5), at(quotient), at(remainder)}));
  EXPECT_EQ(quotient * 10 + remainder, 32);

  const double values[] = {1, 2, 3};
  IlkValue buffer{};
  ASSERT_TRUE(ilk_value_create_region(values, sizeof values, &buffer, nullptr));
  EXPECT_FALSE(call("sum", {buffer, ilk_int32(4)}));
  ASSERT_TRUE(call("sum", {buffer, ilk_int32(3)}));
  EXPECT_EQ(ilk::from_c(result).as<double>().value(), 6);
  ilk_value_release(buffer);

  const auto first = [](void*, const IlkArguments* given, IlkValue* out, IlkError**) {
    return *out = given->values[0], true;
  };
  IlkValue callback{};
  ASSERT_TRUE(ilk_value_create_function(first, nullptr, nullptr, &callback, nullptr));
  ASSERT_TRUE(call("each", {callback, at(quotient)}));
  EXPECT_EQ(ilk::from_c(result).as<int>().value(), 3);
  ilk_value_release(callback);
}

TEST_F(Pointers, AFailureInACallbackComesOutOfTheCall) {
  const ilk::Value failing = ilk::make_function(
      [](const ilk::Arguments&) -> ilk::Result<ilk::Value> { return ilk::Error(ErrorKind::syntax, "no good"); });
  EXPECT_THAT(module.call("each", failing, nullptr).error().message(), testing::HasSubstr("no good"));
  EXPECT_TRUE(fails(module.call("quietly", failing), ErrorKind::unsupported, {"may fail"}));
}

}  // namespace pointer_test
