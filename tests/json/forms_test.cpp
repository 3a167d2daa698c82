// What each kind of value is written as, and that it comes back.
#include <limits>

#include "fixture.hpp"
#include "support/random_values.hpp"

namespace saved {
namespace {

using namespace std::chrono_literals;

ilk::Result<Value> reading_field(const std::string& key, const std::string& value) {
  return reading<Everything>("{\"" + key + "\":" + value + "}");
}

std::string reprint_field(const std::string& key, const std::string& value) {
  const Value whole = reading_field(key, value).value();
  return json::write(whole.field(key).value()).value();
}

TEST_F(Json, EveryKindComesBackAsItWasWritten) {
  const std::filesystem::path file = std::filesystem::path(ILK_TEST_SOURCES) / "everything.json";
  const Everything all = json::read_file<Everything>(file).value();
  EXPECT_EQ(all.colour, Colour::blue);
  EXPECT_EQ(all.access, readable | runnable);
  EXPECT_EQ(all.bytes, (std::vector<std::uint8_t>{0, 255, 16, 32}));
  EXPECT_EQ(all.when, std::chrono::sys_days(2024y / 5 / 17) + 9h + 30min + 250ms);
  EXPECT_EQ(all.day.time_since_epoch().count(), -1);
  EXPECT_EQ(all.wave, std::complex<float>(1.5F, -0.1F));
  EXPECT_STREQ(all.code, "abc");
  EXPECT_EQ(all.by_number.at(-1), "minus");
  EXPECT_EQ(all.multi.count("a"), 2U);
  EXPECT_TRUE(all.twice && !*all.twice);
  EXPECT_EQ(std::get<Note>(all.tagged).text, "hi");
  EXPECT_EQ(all.stamped.serial + all.stamped.mode + all.stamped.doubled(), 9U + 5 + 8);
  EXPECT_EQ(all.extra.type(), ilk::Dict::class_type());
  EXPECT_EQ(json::write(all).value(), json::write(json::read_file<Value>(file).value()).value());
}

TEST_F(Json, RandomValuesOfRandomTypesComeBackEqual) {
  for (unsigned seed = 0; seed < 600; ++seed) {
    ilk::testing::RandomValues random(seed);
    const ilk::Type& type = random.type(4);
    const Value value = random.value(type);
    const std::string text = json::write(value).value();
    SCOPED_TRACE(std::string(type.name()) + " " + text);
    const ilk::Result<Value> back = json::read(type, json::write(value, {.indent = seed % 3}).value());
    ASSERT_TRUE(back) << back.error().message();
    EXPECT_TRUE(ilk::deep_equal(value, *back).value());
    EXPECT_EQ(json::write(*back).value(), text);
  }
}

TEST_F(Json, IndentedText) {
  const Order order{{{"a, \"b\": [", 2}}};
  EXPECT_EQ(json::write(order, {.indent = 1}).value(),
            "{\n \"lines\": [\n  {\n   \"item\": \"a, \\\"b\\\": [\",\n   \"qty\": 2\n  }\n ]\n}");
  EXPECT_EQ(json::write(Order{}, {.indent = 2}).value(), "{\n  \"lines\": []\n}");
}

TEST_F(Json, IntegersOfEveryLengthAreWrittenExactly) {
  for (std::uint64_t power = 1, digits = 0; digits < 20; ++digits, power *= 10) {
    for (const std::uint64_t number : {power - 1, power, power + 1, power / 7 * 9, ~power}) {
      EXPECT_EQ(json::write(number).value(), std::to_string(number));
      EXPECT_EQ(json::write(static_cast<std::int64_t>(0 - number)).value(),
                std::to_string(static_cast<std::int64_t>(0 - number)));
    }
  }
}

TEST_F(Json, RealsKeepTheirBitsAndStayReals) {
  EXPECT_EQ(json::write(std::vector<double>{1, -0.0, 1e16, 0.1, 5e-324}).value(), "[1.0,-0.0,1e+16,0.1,5e-324]");
  EXPECT_EQ(json::read<float>("7.038531e-26").value(), 7.038531e-26F);  // Through a double it is one bit off.
  EXPECT_EQ(json::read<float>("3.4028235e38").value(), std::numeric_limits<float>::max());
  EXPECT_EQ(json::read<float>("1e-45").value(), std::numeric_limits<float>::denorm_min());
  EXPECT_EQ(reprint<std::vector<double>>("[0,-0,-0.5,100000000000000000000]"), "[0.0,-0.0,-0.5,1e+20]");
  EXPECT_TRUE(fails(reading<float>("1e39"), ErrorKind::out_of_range, {"too large"}));
}

TEST_F(Json, EveryByteIsEscapedWhereverItLies) {
  for (const char letter : {'\0', '\x1f', '\n', '"', '\\', '\x7f'}) {
    for (std::size_t size = 1; size < 40; ++size) {
      for (std::size_t at = 0; at < size; ++at) {
        const std::string text = std::string(size, 'x').replace(at, 1, 1, letter);
        ASSERT_EQ(json::read<std::string>(json::write(text).value()).value(), text);
        ASSERT_FALSE(json::write(std::string(size, letter == '"' ? letter : 'x').replace(at, 1, "\xe9")));
      }
    }
  }
  EXPECT_EQ(json::write(Note{"\a\b\t\n\v\f\r\x1f", 1}).value(), R"({"text":"\u0007\b\t\n\u000b\f\r\u001f","w":1.0})");
  const std::string long_text(100'000, '\x01');
  EXPECT_EQ(json::read<std::string>(json::write(long_text).value()).value(), long_text);
}

TEST_F(Json, WideStringsAreText) {
  using Texts = std::tuple<std::wstring, std::u8string, std::u16string, std::u32string>;
  const Texts texts{L"a//\u00e9/", u8"\u20ac", u"\U0001f600", std::u32string(U"a\0b", 3)};
  const std::string text = json::write(texts).value();
  EXPECT_EQ(text, "[\"a//\u00e9/\",\"\u20ac\",\"\U0001f600\",\"a\\u0000b\"]");
  EXPECT_TRUE(json::read<Texts>(text).value() == texts);
  for (const char16_t half : {u'\xd800', u'\xdc00'})
    EXPECT_TRUE(fails(json::write(std::u16string{u'a', half}), ErrorKind::syntax));
}

TEST_F(Json, WhatJsonCannotHoldIsRefusedWithItsPath) {
  EXPECT_TRUE(
      fails(json::write(Note{"", std::numeric_limits<double>::quiet_NaN()}), ErrorKind::out_of_range, {"/w", "NaN"}));
  const std::map<std::string, std::vector<double>> readings{{"a\"/b", {0, std::numeric_limits<double>::infinity()}}};
  EXPECT_EQ(json::write(readings).error().path(), R"(/a"~1b/1)");
  EXPECT_TRUE(fails(json::write(Order{{{"ok"}, {"caf\xe9"}}}), ErrorKind::syntax, {"/lines/1/item", "UTF-8"}));
  EXPECT_TRUE(fails(json::write(static_cast<Colour>(9)), ErrorKind::out_of_range, {"no enumerator"}));
  Everything unended;
  std::ranges::fill(unended.code, 'x');
  EXPECT_TRUE(fails(json::write(unended), ErrorKind::out_of_range, {"/code", "null byte"}));
  std::string text = "old";
  const Note bad{"\xff"};
  EXPECT_FALSE(json::write_to(text, View(bad)));
  EXPECT_EQ(text, "");
}

TEST_F(Json, PointersKeepTheirRealClasses) {
  const auto ring = std::make_shared<Ring>();
  ring->radius = 1.5;
  Scene scene{{ring, std::make_shared<Box>(), nullptr}, std::make_unique<Box>()};
  scene.focus->label = "here";
  const std::string text = json::write(scene).value();
  EXPECT_EQ(text,
            R"({"items":[{"$type":"saved::Ring","label":"","radius":1.5},{"$type":"box","label":"","side":0},null],)"
            R"("focus":{"$type":"box","label":"here","side":0}})");
  const Scene back = json::read<Scene>(text).value();
  EXPECT_TRUE(ilk::deep_equal(View(scene), View(back)).value());
  EXPECT_EQ(json::read<Scene>(R"({"focus":{"side":3,"$type":"Crate"}})").value().focus->area(), 9);

  const Shape& shape = *ring;
  EXPECT_EQ(json::read(type_of<Shape>(), json::write(shape).value())->type(), type_of<Ring>());
}

TEST_F(Json, ATagMustNameASubclass) {
  EXPECT_TRUE(fails(reading<Scene>(R"({"items":[{"$type":"saved::Bomb"}]})"), ErrorKind::no_such_type,
                    {"/items/0/$type", "no subclass of saved::Shape"}));
  EXPECT_TRUE(
      fails(reading<Scene>(R"({"focus":{"$type":"saved::Rign"}})"), ErrorKind::no_such_type, {"\"saved::Ring\""}));
  EXPECT_TRUE(fails(reading<Scene>(R"({"focus":{}})"), ErrorKind::no_such_key, {"abstract", "$type"}));
  EXPECT_TRUE(fails(reading<Scene>(R"({"focus":{"$type":1}})"), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(reading<Scene>(R"({"focus":{"$type":"box","$type":"box"}})"), ErrorKind::ambiguous, {"repeated"}));
}

TEST_F(Json, ASubclassThatIsNotDescribedIsNotCutDown) {
  struct Oval : Ring {
    double stretch = 2;
  };
  EXPECT_TRUE(
      fails(json::write(Scene{{std::make_shared<Oval>()}, nullptr}), ErrorKind::unsupported, {"/items/0", "Oval"}));
}

TEST_F(Json, ACycleIsRefusedAndSharingIsNot) {
  const auto child = std::make_shared<Node>();
  const auto root = std::make_shared<Node>(Node{{{"a", child}, {"b", child}}});
  EXPECT_EQ(json::write(*root).value(), R"({"kids":{"a":{"kids":{}},"b":{"kids":{}}}})");
  child->kids["up"] = root;
  EXPECT_TRUE(fails(json::write(*root), ErrorKind::unsupported, {"contains itself"}));
  EXPECT_EQ(json::write(*root).error().path(), "/kids/a/kids/up");
  EXPECT_TRUE(ilk::deep_equal(View(*root), View(*root)).value());
  EXPECT_TRUE(ilk::describe(View(*root)));
  child->kids.clear();

  const ilk::Array array;
  array.append(array).value();
  EXPECT_TRUE(fails(json::write(array), ErrorKind::unsupported, {"/0", "contains itself"}));
  array.clear().value();
}

TEST_F(Json, AVariantIsTaggedOnlyWhereItsKindDoesNotTell) {
  for (const std::string text : {"null", "5", "\"5\""}) EXPECT_EQ(reprint_field("plain", text), text);
  for (const std::string text : {"true", R"({"$type":"int32","$value":5})", R"({"$type":"float64","$value":5.0})"})
    EXPECT_EQ(reprint_field("tagged", text), text);
  EXPECT_TRUE(fails(reading_field("tagged", "5"), ErrorKind::ambiguous, {"$type", "\"int32\""}));
  EXPECT_TRUE(fails(reading_field("tagged", R"({"$type":"saved::Bomb"})"), ErrorKind::no_such_type));
  EXPECT_TRUE(fails(reading_field("tagged", R"({"$type":"int32"})"), ErrorKind::wrong_type, {"$value"}));
  EXPECT_TRUE(fails(reading_field("plain", "[]"), ErrorKind::wrong_type, {"a string or a number or null"}));
  EXPECT_EQ((reprint<std::variant<int, int>>(R"({"$value":2,"$type":"int32#1"})")),
            R"({"$type":"int32#1","$value":2})");
}

TEST_F(Json, EnumsGoByName) {
  EXPECT_EQ(reprint<std::vector<Colour>>(R"(["red","azure",0])"), R"(["red","navy","green"])");
  EXPECT_TRUE(fails(reading<Colour>(R"("gren")"), ErrorKind::out_of_range, {"did you mean \"green\""}));
  EXPECT_TRUE(fails(reading<Colour>("7"), ErrorKind::out_of_range));
  const std::map<Reply, int> counts{{Reply::moved, 2}, {Reply::missing, 3}};
  EXPECT_EQ(json::write(counts).value(), R"({"1":2,"404":3})");
  EXPECT_EQ((json::read<std::map<Reply, int>>(R"({"1":2,"404":3})").value()), counts);
}

TEST_F(Json, TimesAreExactOrRefused) {
  EXPECT_EQ(reprint_field("when", R"("2024-02-29 01:00:00.500000+02:30")"), R"("2024-02-28T22:30:00.5Z")");
  EXPECT_EQ(reprint_field("when", R"("1969-12-31T23:59:59.999Z")"), R"("1969-12-31T23:59:59.999Z")");
  for (const std::string zone : {"-01:00", "-0100", "-01"})
    EXPECT_EQ(reprint_field("when", "\"2024-05-17T09:30:00" + zone + '"'), R"("2024-05-17T10:30:00Z")");
  EXPECT_EQ(reprint_field("when", R"("0000-01-01")"), R"("0000-01-01T00:00:00Z")");
  for (const std::string text : {"2023-02-29", "2024-05-17T09:30:00", "2024-05-17T24:00:00Z", "17/05/2024", ""})
    EXPECT_TRUE(fails(reading_field("when", '"' + text + '"'), ErrorKind::syntax, {"with its zone"})) << text;
  EXPECT_TRUE(fails(reading_field("when", R"("2024-05-17T09:30:00.0001Z")"), ErrorKind::out_of_range, {"exactly"}));
  EXPECT_TRUE(fails(reading<std::chrono::system_clock::time_point>(R"("9999-01-01")"), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(json::write(std::chrono::sys_seconds::max()), ErrorKind::out_of_range, {"9999"}));
}

TEST_F(Json, ContainersRefuseWhatTheyWouldLose) {
  EXPECT_EQ(reprint_field("bytes", "[102,111]"), R"("Zm8=")");
  EXPECT_EQ(reprint_field("bytes", R"("Zm8")"), R"("Zm8=")");
  EXPECT_TRUE(fails(reading_field("bytes", R"("Z!8=")"), ErrorKind::syntax, {"base64"}));
  EXPECT_TRUE(fails(reading_field("set", "[1,2,1]"), ErrorKind::ambiguous, {"/set/2", "repeated"}));
  EXPECT_TRUE(fails(reading_field("by_number", R"({"1":"a","01":"b"})"), ErrorKind::ambiguous, {"repeated"}));
  EXPECT_TRUE(fails(reading_field("by_number", R"({"one":"a"})"), ErrorKind::wrong_type, {"\"one\""}));
  EXPECT_TRUE(fails(reading_field("code", R"("abcd")"), ErrorKind::out_of_range, {"/code"}));
  EXPECT_TRUE(fails(reading_field("tuple", "[1]"), ErrorKind::out_of_range, {"2 elements"}));
  EXPECT_TRUE(fails(reading_field("stamped", R"({"mode":8})"), ErrorKind::out_of_range, {"/stamped/mode"}));
}

TEST_F(Json, AFailureInATypesOwnFormHasThePath) {
  const ilk::Result<Value> read = reading_field("prices", R"(["1.00","free"])");
  EXPECT_TRUE(fails(read, ErrorKind::exception, {"/prices/1", "no amount of money"}));
  EXPECT_THROW(read.error().rethrow(), std::invalid_argument);
}

TEST_F(Json, NotesDecideWhatIsStored) {
  EXPECT_EQ(reprint<Account>(R"({"login":"ada","id":7})"), R"({"user_name":"ada","retries":3,"id":7})");
  // Left out, a 0 would come back as 3.
  EXPECT_EQ(reprint<Account>(R"({"user_name":"","scores":[1],"retries":0})"),
            R"({"user_name":"","scores":[1],"retries":0,"id":0})");
  EXPECT_TRUE(fails(reading<Account>("{}"), ErrorKind::no_such_key, {"requires the key \"user_name\""}));
  EXPECT_TRUE(fails(reading<Account>(R"({"login":"a","user_name":"b"})"), ErrorKind::ambiguous, {"repeated"}));
  EXPECT_TRUE(fails(reading<Account>(R"({"login":"a","lock":1})"), ErrorKind::no_such_member));
  EXPECT_TRUE(fails(reading<Limits>(R"({"percent":101})"), ErrorKind::out_of_range, {"/percent", "0 to 100"}));
}

TEST_F(Json, StateWithNoDataFormIsNamed) {
  EXPECT_TRUE(fails(json::write(Kennel{}), ErrorKind::unsupported,
                    {"saved::Kennel::leashes", "saved::Leash::held", "ilk::skip"}));
  EXPECT_TRUE(fails(reading<Kennel>("{}"), ErrorKind::unsupported, {"saved::Leash::held"}));
  EXPECT_TRUE(fails(json::check(type_of<Either>()), ErrorKind::unsupported, {"saved::Either::whole", "union"}));
  EXPECT_TRUE(fails(json::check(type_of<Shadow>()), ErrorKind::ambiguous, {"saved::Line::qty", "saved::Shadow::qty"}));
  EXPECT_TRUE(fails(json::check(type_of<Heir>()), ErrorKind::unsupported, {"saved::Unlisted", "ilk::skip_hidden"}));
  EXPECT_EQ(json::write(ExcusedHeir{}).value(), R"({"known":0})");
}

TEST_F(Json, AFieldThatIsACountedCollectionIsNeverNull) {
  using Parts = std::tuple<ilk::String, std::optional<ilk::Array>, std::variant<std::monostate, ilk::Dict>>;
  for (const std::string text : {R"(["a",[2],{"b":3}])", R"(["",null,null])"}) EXPECT_EQ(reprint<Parts>(text), text);
  EXPECT_TRUE(fails(reading<Parts>("[null,null,null]"), ErrorKind::wrong_type, {"/0", "expected a string"}));
}

TEST_F(Json, UntypedDocumentsAreDictsAndArrays) {
  const ilk::Dict dict = json::read<ilk::Dict>(R"({"b":[1,2.5,"x",null],"a":18446744073709551615})").value();
  EXPECT_EQ(dict.find("b")->type(), ilk::Array::class_type());
  EXPECT_EQ(json::write(dict).value(), R"({"b":[1,2.5,"x",null],"a":18446744073709551615})");
  EXPECT_TRUE(json::read<Value>("null")->is_void());
  EXPECT_TRUE(fails(json::read<Value>(R"([{"a":1,"a":2}])"), ErrorKind::ambiguous, {"/0/a"}));
  EXPECT_TRUE(fails(json::read<Value>("[18446744073709551616]"), ErrorKind::out_of_range, {"64 bits"}));

  const ilk::Array mixed = ilk::Array::of(Line{"nut", 2});
  EXPECT_EQ(json::write(mixed).value(), R"([{"item":"nut","qty":2}])");
  EXPECT_TRUE(fails(json::write(mixed, {.keeps_types = true}), ErrorKind::unsupported, {"/0", "saved::Line"}));
  dict.put(5, "five").value();
  EXPECT_EQ(json::read<ilk::Dict>(json::write(dict).value())->view().at(5)->elem()->as<std::string>().value(), "five");
}

}  // namespace
}  // namespace saved
