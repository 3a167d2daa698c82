// Text as people write it, and what is said when it is wrong.
#include <fstream>
#include <random>

#include "fixture.hpp"

namespace saved {
namespace {

TEST_F(Json, ANumberOutOfRangeNamesItsField) {
  for (const auto& [key, number] : {std::pair<std::string, std::string>{"a", "300"},
                                    {"b", "-1"},
                                    {"b", "1.5"},
                                    {"c", "18446744073709551616"},
                                    {"c", "1e256"},
                                    {"c", "1e999"},
                                    {"c", "1.0000000000000000001"},
                                    {"c", "-9223372036854775809"}}) {
    const ilk::Result<Value> read = reading<Dial>("{\"" + key + "\":" + number + "}");
    ASSERT_TRUE(fails(read, ErrorKind::out_of_range, {number}));
    EXPECT_EQ(read.error().path(), "/" + key);
  }
  EXPECT_EQ(reprint<Dial>(R"({"c":18446744073709551615})"), R"({"a":0,"b":0,"c":18446744073709551615})");
}

TEST_F(Json, AWholeNumberMayBeWrittenAsAReal) {
  EXPECT_EQ(reprint<std::vector<std::int64_t>>("[12.0,1e3,-0.0,1200e-2,9007199254740993.0,0e99999999999999999999]"),
            "[12,1000,0,12,9007199254740993,0]");
  EXPECT_EQ(json::read<std::uint64_t>("1.8446744073709551615E19").value(), ~std::uint64_t{0});
}

TEST_F(Json, NothingIsGuessed) {
  EXPECT_TRUE(fails(reading<User>(R"({"ROLE":"admin"})"), ErrorKind::no_such_member, {"\"ROLE\""}));
  EXPECT_EQ(json::read<User>(R"({"ROLE":"admin"})", {.skips_unknown_keys = true})->role, "");
  EXPECT_TRUE(
      fails(reading<User>(R"({"role":"a","xy":[0,0],"role":"b"})"), ErrorKind::ambiguous, {"column 24", "repeated"}));
  EXPECT_TRUE(fails(reading<User>("{\"role\":\"a\xff\"}"), ErrorKind::syntax, {"column 11", "/role", "UTF-8"}));
  EXPECT_TRUE(fails(reading<User>(R"({"xy":[1,2,3]})"), ErrorKind::out_of_range, {"2 elements", "got 3"}));
  EXPECT_TRUE(fails(reading<User>(R"({"role":null})"), ErrorKind::wrong_type, {"got null"}));
  EXPECT_TRUE(fails(reading<bool>("1"), ErrorKind::wrong_type));
}

TEST_F(Json, AnErrorHasThePathTheLineAndTheColumn) {
  const ilk::Result<Value> read =
      reading<Order>("{\"lines\": [{}, {\"qty\": 2},\r\n  {\"item\": \"é\", \"qty\": \"many\"}]}");
  EXPECT_EQ(read.error().path(), "/lines/2/qty");
  EXPECT_EQ(read.error().message(),
            "line 2, column 24, at /lines/2/qty: expected a number for int32, got the string \"many\"");
  EXPECT_EQ(reading<Account>(R"({"login":5})").error().path(), "/login");
}

TEST_F(Json, MissingKeysKeepTheirInitialisers) {
  EXPECT_EQ(reprint<Config>("{}"),
            R"({"port":8080,"limits":{"clients":64,"percent":50},"hosts":["localhost"],"timeout":30})");
  EXPECT_EQ(reprint<Config>(R"({"timeout":null,"hosts":[],"limits":{"percent":1}})"),
            R"({"port":8080,"limits":{"clients":64,"percent":1},"hosts":[],"timeout":null})");
  EXPECT_TRUE(fails(reading<Config>(R"({"prot":80})"), ErrorKind::no_such_member, {"did you mean \"port\""}));
  EXPECT_EQ(json::read<Config>(R"({"prot":{"a":[1,{}]},"port":1})", {.skips_unknown_keys = true})->port, 1);
  EXPECT_FALSE(json::read<Config>(R"({"prot":[tru]})", {.skips_unknown_keys = true}));
}

TEST_F(Json, LongKeysThatBeginAlikeAreToldApart) {
  const std::string stem(40, 'k');
  const ilk::Type& type = ilk::struct_of({{stem + "a", type_of<int>()}, {stem + "b", type_of<int>()}}).value();
  EXPECT_EQ(reprint(type, "{\"" + stem + "b\":1}"), "{\"" + stem + "a\":0,\"" + stem + "b\":1}");
}

TEST_F(Json, TheWayAFileWasSavedMakesNoDifference) {
  const std::string clean = R"({"item":"é","qty":12})";
  EXPECT_EQ(reprint<Line>("\xef\xbb\xbf{\r\n\t\"qty\" : 12.0,\r\n\t\"\\u0069tem\": \"\\u00e9\"\r\n}\r\n"), clean);
}

TEST_F(Json, TextThatIsNotJsonGetsItsCause) {
  using namespace std::string_view_literals;
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", "line 1, column 1: the text is empty"},
      {"\xef\xbb\xbf \n", "the text is empty"},
      {"{\n  // why\n}", "line 2, column 3: JSON does not allow comments"},
      {R"({"qty": 1 /* each */})", "comments"},
      {R"({"qty": 1, })", "column 10: JSON does not allow a trailing comma"},
      {R"({"qty": NaN})", "at /qty: JSON does not allow NaN"},
      {R"({"qty": -Infinity})", "-Infinity"},
      {R"({'qty': 1})", "single quotes"},
      {R"({qty: 1})", "a key in double quotes"},
      {R"({"qty": 01})", "leading zero"},
      {R"({"qty": 0x1f})", "decimal digits"},
      {R"({"qty": True})", "got \"True\""},
      {R"({"qty": 1 "item": ""})", "expected a comma"},
      {R"({"item": "C:\data"})", "backslash"},
      {R"({"item": "\ud800"})", "surrogate"},
      {R"({"item": "\udc00"})", "surrogate"},
      {"{\"item\": \"a\nb\"}", "line break"},
      {R"({"item": "a)", "never closed"},
      {R"({"qty": 1)", "ends too soon"},
      {"{\u00a0}", "(U+00A0)"},
      {"{\u201cqty\u201d: 1}", "got \"\u201c\" (U+201C)"},
      {"{\xa0}", "not UTF-8"},
      {"```json\n{}\n```", "code fence"},
      {"{}\n{}", "JSON Lines"},
      {"\xff\xfe{\0}\0"sv, "UTF-16"},
  };
  for (const auto& [text, cause] : cases) EXPECT_TRUE(fails(reading<Line>(text), ErrorKind::syntax, {cause})) << text;
  EXPECT_TRUE(fails(reading<Line>(R"({"qty": "12"})"), ErrorKind::wrong_type, {"a number in quotes"}));
}

TEST_F(Json, NestingHasALimit) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + "1" + std::string(depth, ']'); };
  const Value deepest = json::read<Value>(nested(json::max_depth)).value();
  EXPECT_EQ(json::write(deepest).value(), nested(json::max_depth));
  EXPECT_TRUE(fails(json::write(ilk::Array::of(deepest)), ErrorKind::out_of_range, {"more than 500 deep"}));
  for (const std::size_t depth : {json::max_depth + 1, std::size_t{1'000'000}}) {
    const ilk::Result<Value> read = json::read<Value>(nested(depth));
    ASSERT_TRUE(fails(read, ErrorKind::out_of_range, {"column 501", "more than 500 deep"}));
    EXPECT_LT(read.error().message().size(), 400U);
  }
}

TEST_F(Json, AFailedReadLeavesTheTargetAsItWas) {
  Config config{.port = 1, .limits = {}, .hosts = {"a", "b"}};
  const std::string before = json::write(config).value();
  EXPECT_FALSE(json::read_into(View(config), R"({"port":2,"hosts":["c"],"timeout":"soon"})"));
  EXPECT_EQ(json::write(config).value(), before);
  EXPECT_TRUE(fails(json::read_into(View(std::as_const(config)), "{}"), ErrorKind::read_only));
  json::read_into(View(config), R"({"port":2})").value();
  EXPECT_EQ(json::write(config).value(), json::write(Config{.port = 2, .limits = {}}).value());
}

TEST_F(Json, ReadingIntoAnObjectKeepsWhatIsSkipped) {
  Account account;
  account.scores = {1};
  account.on_change = [] { return 5; };
  json::read_into(View(account), R"({"user_name":"ada","id":4})").value();
  EXPECT_EQ(json::write(account).value(), R"({"user_name":"ada","retries":3,"id":4})");
  EXPECT_EQ(account.on_change(), 5);
}

TEST_F(Json, SettersRunInTheOrderOfTheMembersWhateverThatOfTheKeys) {
  EXPECT_EQ(reprint<Valve>(R"({"stop":5,"stops":[5]})"), R"({"serial":null,"stops":[5],"name":"","stop":5,"note":""})");
  EXPECT_TRUE(fails(reading<Valve>(R"({"stop":0,"stop":0})"), ErrorKind::ambiguous, {"repeated"}));
}

TEST_F(Json, ASetterThatRefusesLeavesTheTargetAsItWas) {
  Valve valve;
  valve.most = 6;
  const std::string text =
      R"({"serial":1,"stops":[2,5],"name":"a name that is too long to be inline","stop":5,"note":"a"})";
  json::read_into(View(valve), text).value();
  ASSERT_EQ(json::write(valve).value(), text);
  const int* serial = valve.serial.get();

  const ilk::Result<void> read = json::read_into(View(valve), R"({"serial":2,"stops":[7],"name":"b","stop":7})");

  EXPECT_TRUE(fails(read, ErrorKind::exception, {"at /stop", "no such stop"}));
  EXPECT_EQ(json::write(valve).value(), text);
  EXPECT_EQ(valve.serial.get(), serial);
}

TEST_F(Json, APathHasKeysAsTheyAreAndNotAsTheyWereEscaped) {
  using Counts = std::map<std::string, int>;
  EXPECT_EQ(reading<Counts>(R"({"gr\u00f6\u00dfe\/\"": "x"})").error().path(), "/größe~1\"");
  EXPECT_EQ(reading<Counts>(R"({"\u00e9": x})").error().path(), "/é");
}

TEST_F(Json, LargeAndSmallTextsMayFollowOneAnother) {
  const std::string large(std::size_t{5} << 20, 'x');
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(json::read<std::string>('"' + large + '"').value() == large);
    for (int small = 0; small < 75 * round; ++small) ASSERT_EQ(json::read<int>(std::to_string(small)).value(), small);
  }
}

/// Whatever is wrong, the slow pass that explains it must agree with the parser.
TEST_F(Json, DamagedTextIsReadOrRefusedWithAPosition) {
  std::string whole;
  std::getline(std::ifstream(ILK_TEST_SOURCES "/everything.json"), whole, '\0');
  constexpr std::string_view bytes = "{}[],:\"\\ 0-.eEn1u\n\xc3\x80";
  std::mt19937 random(7);
  for (int round = 0; round < 2000; ++round) {
    std::string text = whole;
    for (unsigned edits = 1 + random() % 2; edits != 0; --edits) {
      const std::size_t at = random() % text.size(), removed = random() % 3, added = random() % 2;
      text.replace(at, removed, added, bytes[random() % bytes.size()]);
    }
    if (const ilk::Result<Value> read = reading<Everything>(text)) {
      const std::string written = json::write(*read).value();
      ASSERT_EQ(reprint<Everything>(written), written);
    } else {
      ASSERT_THAT(read.error().message(), testing::StartsWith("line ")) << text;
    }
  }
}

TEST_F(Json, TheCheckerFilesAreJudgedRightly) {
  const char* given = std::getenv("ILK_DATA");
  const std::filesystem::path folder = std::filesystem::path(given ? given : ILK_TEST_DATA) / "json-checker";
  if (!exists(folder)) GTEST_SKIP() << "there is no " << folder << "; ILK_DATA names the folder that has it";
  int judged = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    SCOPED_TRACE(file);
    const ilk::Result<Value> read = json::read_file<Value>(file);
    ++judged;
    if (file.filename().string().starts_with("fail")) {
      EXPECT_TRUE(fails(read, ErrorKind::syntax, {"line "}));
    } else {
      const Value back = json::read<Value>(json::write(read.value()).value()).value();
      EXPECT_TRUE(ilk::object_equal(*read, back).value());
    }
  }
  EXPECT_GE(judged, 60);
}

}  // namespace
}  // namespace saved
