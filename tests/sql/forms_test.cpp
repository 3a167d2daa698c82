// How each kind of value is stored, and what is refused.
#include <cmath>

#include "model.hpp"

namespace storing {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

// Databases outlive releases. This schema and this row must stay readable, and stay what is written.
constexpr const char* frozen_schema =
    R"(CREATE TABLE "things" ("id" INTEGER NOT NULL, "name" TEXT NOT NULL DEFAULT '', "flag" INTEGER NOT NULL DEFAULT 0, )"
    R"("ratio" REAL NOT NULL DEFAULT 0.0, "genre" TEXT NOT NULL DEFAULT 'poem', "access" TEXT NOT NULL DEFAULT '0', )"
    R"("bytes" BLOB NOT NULL DEFAULT X'', "when" TEXT NOT NULL DEFAULT '1970-01-01T00:00:00.000000000Z', )"
    R"("length" INTEGER NOT NULL DEFAULT 0, "label" TEXT NOT NULL DEFAULT '', "lists" TEXT NOT NULL DEFAULT '{}', )"
    R"("remark" TEXT, "count" INTEGER, "friend" TEXT, "pet.name" TEXT NOT NULL DEFAULT '', )"
    R"("pet.age" INTEGER NOT NULL DEFAULT 1, "code" TEXT NOT NULL DEFAULT 'C0', "mode" INTEGER NOT NULL DEFAULT 0, )"
    R"("percent" INTEGER NOT NULL DEFAULT 0, PRIMARY KEY ("id")))";
constexpr const char* frozen_row =
    R"(4,'Zoë',1,0.5,'drama','read|run',X'00FF','2024-05-17T09:30:00.250000000Z',90,'seven!!','{"a":[1,2]}',)"
    R"(NULL,12,'{"name":"Rex","age":3}','Tom',9,'C42',5,80)";

TEST_F(Sql, StoredFormsNeverChange) {
  run(frozen_schema + "; INSERT INTO things VALUES ("s + frozen_row + ")");
  const Everything read = db.query_one<Everything>("SELECT * FROM things").value();
  EXPECT_EQ(static_cast<const Author&>(read), (Author{4, "Zoë"}));
  EXPECT_TRUE(read.flag);
  EXPECT_EQ(read.ratio, 0.5F);
  EXPECT_EQ(read.genre, Genre::play);
  EXPECT_EQ(read.access, may_read | may_run);
  EXPECT_THAT(read.bytes, ElementsAre(0, 255));
  EXPECT_TRUE(read.when == std::chrono::sys_days(2024y / 5 / 17) + 9h + 30min + 250ms);
  EXPECT_EQ(read.length.count(), 90);
  EXPECT_STREQ(read.label, "seven!!");
  EXPECT_THAT(read.lists.at("a"), ElementsAre(1, 2));
  EXPECT_EQ(read.remark, std::nullopt);  // Its default is not null.
  EXPECT_EQ(*read.count, 12);
  EXPECT_EQ(*read.friend_, (Pet{"Rex", 3}));
  EXPECT_EQ(read.pet, (Pet{"Tom", 9}));
  EXPECT_EQ(read.code.number, 42);
  EXPECT_EQ(+read.mode, 5);
  EXPECT_EQ(read.percent, 80);
  EXPECT_EQ(read.cache, 7);

  run("DROP TABLE things");
  db.create_table<Everything>("things").value();
  db.insert("things", read).value();
  EXPECT_EQ(text("SELECT sql FROM sqlite_schema"), frozen_schema);
  EXPECT_THAT(dump("things"), ElementsAre(frozen_row));
}

TEST_F(Sql, NullPointersAreNull) {
  db.create_table<Everything>("things").value();
  db.insert("things", Everything()).value();
  EXPECT_EQ(count("things WHERE count IS NULL AND friend IS NULL"), 1);
  const Everything read = db.query_one<Everything>("SELECT * FROM things").value();
  EXPECT_FALSE(read.count || read.friend_);
  EXPECT_EQ(read.remark, "none");
  EXPECT_EQ(read.access, 0);
}

TEST_F(Sql, AnIntegerPastTheSignedOnesIsRefusedByName) {
  db.create_table<Stat>("stats").value();
  const Result<std::int64_t> refused = db.insert("stats", Stat{1ULL << 63, 0});
  ASSERT_TRUE(fails(refused, ErrorKind::out_of_range, {"\"stats\"", "column \"big\"", "9223372036854775808"}));
  EXPECT_EQ(refused.error().path(), "big");
  EXPECT_TRUE(fails(db.execute("SELECT ?", ~0ULL), ErrorKind::out_of_range, {"parameter 1"}));
  db.insert("stats", Stat{(1ULL << 63) - 1, -128}).value();
  EXPECT_THAT(dump("stats"), ElementsAre("9223372036854775807,-128"));
}

TEST_F(Sql, ACellIsNeverCoerced) {
  const auto read = [&](const std::string& columns) { return db.query_one<Stat>("SELECT " + columns); };
  EXPECT_TRUE(fails(read("300 AS tiny"), ErrorKind::out_of_range, {"row 1", "Stat", "\"tiny\"", "-128 to 127", "300"}));
  EXPECT_TRUE(fails(read("1.5 AS tiny"), ErrorKind::out_of_range, {"\"tiny\"", "1.5"}));
  EXPECT_TRUE(fails(read("'abc' AS tiny"), ErrorKind::wrong_type, {"\"tiny\"", "the text \"abc\""}));
  EXPECT_TRUE(fails(read("'12' AS tiny"), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(read("x'01' AS tiny"), ErrorKind::wrong_type, {"BLOB"}));
  EXPECT_TRUE(fails(read("NULL AS tiny"), ErrorKind::null_value, {"\"tiny\"", "got NULL"}));
  EXPECT_TRUE(fails(read("-1 AS big"), ErrorKind::out_of_range, {"\"big\""}));
  EXPECT_EQ(read("12.0 AS tiny").value().tiny, 12);
  EXPECT_TRUE(fails(db.query_one<std::string>("SELECT 5"), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(db.query_one<bool>("SELECT 2"), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(db.query_one<float>("SELECT 1e300"), ErrorKind::out_of_range));
  EXPECT_EQ(db.query_one<double>("SELECT 5").value(), 5);
}

TEST_F(Sql, EveryIntegerKeepsItsExtremesAndTakesNothingPastThem) {
  const auto check = [&]<class T>(T) {
    const Type& type = holder<T>();
    const std::uint64_t most_of_type = std::numeric_limits<T>::max();
    const std::int64_t least = std::is_signed_v<T> ? -1 - static_cast<std::int64_t>(most_of_type) : 0;
    const auto most = static_cast<std::int64_t>(std::min<std::uint64_t>(most_of_type, INT64_MAX));
    run("DROP TABLE IF EXISTS t; CREATE TABLE t (x)");
    for (const std::int64_t each : {least, most}) {
      db.insert("t", held(static_cast<T>(each))).value();
      EXPECT_EQ(db.query_one(type, "SELECT ? AS x", each).value().template get<T>("x").value(), static_cast<T>(each));
    }
    EXPECT_THAT(db.query<std::int64_t>("SELECT x FROM t").value(), ElementsAre(least, most));
    EXPECT_TRUE(least == INT64_MIN || !db.query_one(type, "SELECT ? - 1 AS x", least).ok());
    EXPECT_TRUE(most == INT64_MAX || !db.query_one(type, "SELECT ? + 1 AS x", most).ok());
  };
  check(bool{}), check(std::int8_t{}), check(std::uint8_t{}), check(std::int16_t{}), check(std::uint16_t{});
  check(std::int32_t{}), check(std::uint32_t{}), check(std::int64_t{}), check(std::uint64_t{});
}

TEST_F(Sql, RangesWidthsAndLengthsAreChecked) {
  const auto read = [&](const std::string& columns) { return db.query_one<Everything>("SELECT " + columns); };
  EXPECT_TRUE(fails(read("101 AS percent"), ErrorKind::out_of_range, {"\"percent\"", "0 to 100"}));
  EXPECT_TRUE(fails(read("8 AS mode"), ErrorKind::out_of_range, {"\"mode\""}));
  EXPECT_TRUE(fails(read("'eight!!!' AS label"), ErrorKind::out_of_range, {"\"label\""}));
  EXPECT_TRUE(fails(read("'{\"a\":[1,\"x\"]}' AS lists"), ErrorKind::wrong_type, {"\"lists\""}));
}

TEST_F(Sql, NanIsRefusedAndInfinityIsKept) {
  db.create_table("t", holder<double>()).value();
  EXPECT_TRUE(fails(db.insert("t", held(std::nan(""))), ErrorKind::out_of_range, {"\"x\"", "NaN"}));
  EXPECT_TRUE(fails(db.execute("INSERT INTO t VALUES (?)", std::nanf("")), ErrorKind::out_of_range, {"NaN"}));
  db.insert("t", held(-HUGE_VAL)).value();
  EXPECT_THAT(db.query<double>("SELECT x FROM t").value(), ElementsAre(-HUGE_VAL));
}

TEST_F(Sql, TheSignOfZeroIsLostOnlyOnRequest) {
  db.create_table("t", holder<double>()).value();
  EXPECT_TRUE(fails(db.insert("t", held(-0.0)), ErrorKind::out_of_range, {"\"x\"", "-0.0", "allow_unsigned_zero"}));

  db = Database::open(":memory:", {.allow_unsigned_zero = true}).value();
  db.create_table("t", holder<double>()).value();
  db.insert("t", held(-0.0)).value();
  EXPECT_FALSE(std::signbit(db.query_one<double>("SELECT x FROM t").value()));
}

TEST_F(Sql, EmptyTextAndBytesAreNotNull) {
  using Bytes = std::vector<std::uint8_t>;
  EXPECT_EQ(db.query_one<std::string>("SELECT typeof(?) || typeof(?)", std::string_view(), Bytes()).value(),
            "textblob");
  EXPECT_EQ(db.query_one<std::optional<Bytes>>("SELECT x''").value(), Bytes());
  EXPECT_EQ(db.query_one<std::optional<std::string>>("SELECT ''").value(), "");
}

TEST_F(Sql, AnyBytesInAStringComeBack) {
  for (const char* encoding : {"UTF-8", "UTF-16"}) {
    db = Database::open(":memory:").value();
    run("PRAGMA encoding = '"s + encoding + "'");
    db.create_table("t", holder<std::string>()).value();
    const std::vector<std::string> texts{"a\0b"s, "10.00", "007", "\xff\xfe", "naïve 🙂", "it's"};
    for (const std::string& each : texts) db.insert("t", held(each)).value();
    EXPECT_EQ(db.query<std::string>("SELECT x FROM t").value(), texts) << encoding;
    for (const std::string& each : texts)
      EXPECT_EQ(db.query_one<int>("SELECT count(*) FROM t WHERE x = ?", each).value(), 1);
  }
}

TEST_F(Sql, WhatAColumnsAffinityWouldChangeIsRefused) {
  run("CREATE TABLE s (x STRING); CREATE TABLE v (x VARCHAR(9)); CREATE TABLE d (x DOUBLE); CREATE TABLE a (x ANY) "
      "STRICT");
  for (const char* number : {"10.00", " 7 ", "-.5", "1e3", "+2."})
    EXPECT_TRUE(fails(db.insert("s", held(std::string(number))), ErrorKind::out_of_range, {"\"x\"", "into a number"}))
        << number;
  const std::vector<std::string> others{"", "-", ".", "1e", "0x10", "1 2", "2024-05-17", "Inf"};
  for (const std::string& each : others) db.insert("s", held(each)).value();
  EXPECT_EQ(db.query<std::string>("SELECT x FROM s").value(), others);

  EXPECT_TRUE(fails(db.insert("v", held(0.1)), ErrorKind::out_of_range, {"into text"}));
  EXPECT_TRUE(fails(db.insert("v", held(1)), ErrorKind::out_of_range, {"into text"}));
  EXPECT_TRUE(fails(db.insert("d", held((1LL << 53) + 1)), ErrorKind::out_of_range, {"round"}));
  db.insert("d", held(1LL << 53)).value();
  db.insert("a", held("10.00"s)).value();
  EXPECT_THAT(dump("a"), ElementsAre("'10.00'"));
}

TEST_F(Sql, AffinitiesFollowATableThatAnotherConnectionReplaces) {
  db = Database::open(file()).value();
  const Database other = Database::open(file()).value();
  run("CREATE TABLE t (x TEXT)");
  db.insert("t", held("10.00"s)).value();
  other.execute_script("DROP TABLE t; CREATE TABLE t (x NUMERIC)").value();
  EXPECT_TRUE(fails(db.insert("t", held("10.00"s)), ErrorKind::out_of_range));
  other.execute_script("DROP TABLE t; CREATE TABLE t (x TEXT)").value();
  db.insert("t", held("10.00"s)).value();
  EXPECT_THAT(dump("t"), ElementsAre("'10.00'"));
}

TEST_F(Sql, EnumsGoByName) {
  EXPECT_THAT(db.query<Genre>("VALUES ('story'), ('drama'), (0)").value(),
              ElementsAre(Genre::novel, Genre::play, Genre::poem));
  EXPECT_TRUE(fails(db.query_one<Genre>("SELECT 'novle'"), ErrorKind::out_of_range, {"did you mean \"novel\""}));
  EXPECT_TRUE(fails(db.query_one<Genre>("SELECT ''"), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(db.query_one<Genre>("SELECT 'poem|novel'"), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(db.execute("SELECT ?", static_cast<Genre>(3)), ErrorKind::out_of_range, {"no enumerator"}));
  EXPECT_TRUE(fails(db.execute("SELECT ?", static_cast<Access>(9)), ErrorKind::out_of_range));
}

TEST_F(Sql, TimesSortAsTextAndSuitSqlitesFunctions) {
  const std::chrono::sys_seconds whole = std::chrono::sys_days(2024y / 5 / 17) + 9h;
  EXPECT_TRUE(db.query_one<bool>("SELECT ? < ?", whole, whole + 500ms).value());
  EXPECT_TRUE(db.query_one<bool>("SELECT ? = ?", whole, whole + 0ms).value());
  EXPECT_TRUE(db.query_one<std::chrono::sys_seconds>("SELECT datetime(?, '+1 hour')", whole).value() == whole + 1h);
  EXPECT_TRUE(fails(db.query_one<std::chrono::sys_seconds>("SELECT ?", whole + 500ms), ErrorKind::out_of_range));
}

TEST_F(Sql, APresentValueThatWouldReadAsAbsentIsRefused) {
  const Type& type = holder<std::optional<std::optional<int>>>();
  db.create_table("t", type).value();
  const Value row = type.create().value();
  db.insert("t", row).value();
  row.field("x")->as<std::optional<std::optional<int>>&>().value().emplace();
  EXPECT_TRUE(fails(db.insert("t", row), ErrorKind::out_of_range, {"\"x\"", "read back as absent"}));
}

TEST_F(Sql, ATypeThatCannotBeStoredIsRefusedByName) {
  EXPECT_TRUE(fails(db.create_table<Secret>("t"), ErrorKind::unsupported, {"Secret::raw", "ilk::skip"}));
  EXPECT_TRUE(fails(db.create_table("t", holder<std::vector<Secret>>()), ErrorKind::unsupported, {"\"x\"", "raw"}));
  EXPECT_TRUE(fails(db.create_table<int>("t"), ErrorKind::wrong_type, {"expected a struct"}));
  EXPECT_TRUE(
      fails(db.create_table("t", record({{"a", type_of<int>()}, {"A", type_of<int>()}})), ErrorKind::ambiguous));

  const Type* wide = &type_of<char>();
  for (int depth = 0; depth < 40; ++depth) wide = &named_type("Wide", record({{"a", *wide}, {"b", *wide}})).value();
  EXPECT_TRUE(fails(db.create_table("t", *wide), ErrorKind::unsupported, {"more than 2000 columns"}));
}

}  // namespace
}  // namespace storing
