// Creating tables, bringing them up to date, and inserting.
#include <cmath>

#include "model.hpp"

namespace storing {
namespace {

TEST_F(Sql, AKeyComesFromANoteATagOrTheCaller) {
  const auto key_of = [&](const char* table) {
    return db.query<std::string>("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table).value();
  };
  db.create_table<Author>("noted").value();
  db.create_table("tagged", record({{"a", type_of<int>()}, {"b", type_of<int>(), R"(db:"code,key")"}})).value();
  db.create_table<Book>("told", {"title", "id"}).value();
  EXPECT_THAT(key_of("noted"), ElementsAre("id"));
  EXPECT_THAT(key_of("tagged"), ElementsAre("code"));
  EXPECT_THAT(key_of("told"), ElementsAre("title", "id"));
  EXPECT_TRUE(fails(db.create_table<Book>("t", {"titel"}), ErrorKind::no_such_member, {"did you mean \"title\""}));
  EXPECT_TRUE(fails(db.create_table<Book>("told", {"id"}), ErrorKind::unsupported, {"cannot be changed"}));

  EXPECT_EQ(db.insert("noted", Author{7, "first"}).value(), 7);
  EXPECT_TRUE(fails(db.insert("noted", Author{7, "second"}), ErrorKind::constraint, {"noted.id"}));
  EXPECT_THAT(dump("noted"), ElementsAre("7,'first'"));
}

TEST_F(Sql, AnEmptyIntegerKeyIsChosenByTheDatabase) {
  db.create_table<Stat>("stats", {"big"}).value();
  EXPECT_EQ(db.insert("stats", Stat{40, 1}).value(), 40);
  EXPECT_EQ(db.insert("stats", Stat{std::nullopt, 2}).value(), 41);
}

TEST_F(Sql, ARowThatGetsNoRowidNeverGivesThatOfAnother) {
  run("CREATE TABLE once (x UNIQUE ON CONFLICT IGNORE); CREATE TABLE keyed (x PRIMARY KEY) WITHOUT ROWID");
  EXPECT_EQ(db.insert("once", held(7)).value(), 1);
  EXPECT_EQ(db.insert("once", held(7)).value(), 0);
  EXPECT_EQ(db.insert("keyed", held(7)).value(), 0);
}

TEST_F(Sql, NamesStayText) {
  const std::string table = R"(x"; DROP TABLE y; --)";
  const Type& type = record({{"select", type_of<int>()}, {"b", type_of<int>(), R"(db:"it's \"b\"")"}});
  db.create_table(table, type).value();
  db.insert(table, type.create(1, 2).value()).value();
  EXPECT_EQ(db.query_one(type, "SELECT * FROM " + sql::quote_name(table).value()).value().get<int>("b").value(), 2);
  EXPECT_TRUE(fails(db.insert(table + '\0' + "z", type.create().value()), ErrorKind::syntax, {"null byte"}));
  EXPECT_TRUE(fails(db.create_table("", type), ErrorKind::syntax));
}

TEST_F(Sql, ANewFieldGivesOldRowsItsDefault) {
  run("CREATE TABLE books (id INTEGER); INSERT INTO books VALUES (1)");
  EXPECT_TRUE(fails(db.insert("books", Book()), ErrorKind::no_such_member, {"no column \"title\""}));
  db.create_table<Book>("books").value();
  db.create_table<Book>("books").value();
  db.insert("books", Book{2, "Emma", 3}).value();
  EXPECT_THAT(dump("books"), ElementsAre("1,'untitled',0", "2,'Emma',3"));
}

TEST_F(Sql, EveryKindOfFieldCanBeAddedToATableWithRows) {
  db.create_table<Author>("things").value();
  db.insert("things", Author{1, ""}).value();
  db.create_table<Everything>("things").value();
  db.insert("things", Everything()).value();
  const std::vector<std::string> rows = dump("things");
  EXPECT_EQ(rows.at(0).substr(1), rows.at(1).substr(1));
}

TEST_F(Sql, AwkwardDefaultsAreAddedExactlyOrRefused) {
  const auto add_columns = [&] {
    run("DROP TABLE IF EXISTS t; CREATE TABLE t (id); INSERT INTO t VALUES (1)");
    return db.create_table<Tunable>("t");
  };
  Tunable::first_number = std::nan("");
  EXPECT_TRUE(fails(add_columns(), ErrorKind::unsupported, {"\"number\"", "no default value"}));
  for (const double each : {0.1, -HUGE_VAL, 5e-324, 1.7976931348623157e308, 2.2250738585072011e-308}) {
    Tunable::first_number = each;
    add_columns().value();
    EXPECT_EQ(db.query_one<double>("SELECT number FROM t").value(), each);
  }
  for (const std::string& each : {std::string("it's'); --"), std::string("a\0b", 3), std::string("1e3")}) {
    Tunable::first_text = each;
    add_columns().value();
    EXPECT_EQ(text("SELECT text FROM t"), each);
  }
}

TEST_F(Sql, ALostFieldKeepsItsColumnAndItsData) {
  db.create_table<Book>("books").value();
  db.insert("books", Book{1, "Emma", 3}).value();
  const Type& less = record({{"id", type_of<int>()}});
  db.create_table("books", less).value();
  db.insert("books", less.create(2).value()).value();
  EXPECT_THAT(db.query<Book>("SELECT * FROM books").value(), ElementsAre(Book{1, "Emma", 3}, Book{2, "untitled", 0}));
  EXPECT_TRUE(fails(db.query(less, "SELECT * FROM books"), ErrorKind::no_such_member, {"skip_unknown_columns"}));
  EXPECT_EQ(db.query(less, "SELECT " + sql::column_list(less).value() + " FROM books").value().size(), 2);
}

TEST_F(Sql, ARenamedFieldKeepsItsDataBeforeAndAfterTheTableIsUpdated) {
  run("CREATE TABLE books (id, heading, author_id); INSERT INTO books VALUES (1, 'Emma', 3)");
  db.insert("books", Book{2, "Iliad", 4}).value();
  const std::vector<Book> both{{1, "Emma", 3}, {2, "Iliad", 4}};
  EXPECT_EQ(db.query<Book>("SELECT * FROM books").value(), both);
  db.create_table<Book>("books").value();
  EXPECT_EQ(db.query<Book>("SELECT id, title, author_id FROM books").value(), both);
}

TEST_F(Sql, RenamingAStructRenamesAllItsColumns) {
  run(R"(CREATE TABLE t ("old.id", "old.heading", "old.author_id"); INSERT INTO t VALUES (1, 'Emma', 3))");
  db.create_table("t", record({{"book", type_of<Book>(), R"(db:",former=old")"}})).value();
  EXPECT_THAT(dump("t"), ElementsAre("1,'Emma',3"));
  EXPECT_EQ(text(R"(SELECT "book.title" FROM t)"), "Emma");
}

TEST_F(Sql, ANewFieldOfAnOptionalStructGoesOnlyToRowsThatHaveOne) {
  run(R"(CREATE TABLE owners (id, "pet.name"); INSERT INTO owners VALUES (1, 'Rex'), (2, NULL))");
  db.create_table<Owner>("owners").value();
  EXPECT_THAT(db.query<Owner>("SELECT * FROM owners").value(), ElementsAre(Owner{1, Pet{"Rex", 1}}, Owner{2, {}}));
}

TEST_F(Sql, AnUpdateThatFailsChangesNothing) {
  run("CREATE TABLE t (id); INSERT INTO t VALUES (1)");
  const Type& type =
      record({{"id", type_of<int>()}, {"a", type_of<int>()}, {"b", type_of<int>(), R"(db:",required")"}});
  EXPECT_TRUE(fails(db.create_table("t", type), ErrorKind::unsupported, {"\"b\"", "is required"}));
  EXPECT_TRUE(fails(db.query(type, "SELECT * FROM t"), ErrorKind::no_such_key, {"required column \"b\""}));
  EXPECT_TRUE(fails(db.create_table("t", type, std::vector<std::string_view>{"a"}), ErrorKind::unsupported, {"key"}));
  EXPECT_THAT(dump("t"), ElementsAre("1"));
}

TEST_F(Sql, ARequiredStructIsNeverMadeUp) {
  run("CREATE TABLE t (id); INSERT INTO t VALUES (1)");
  const Type& type = record({{"id", type_of<int>()}, {"pet", type_of<Pet>(), R"(db:",required")"}});
  EXPECT_TRUE(fails(db.query(type, "SELECT * FROM t"), ErrorKind::no_such_key, {"required column \"pet.name\""}));
  EXPECT_TRUE(fails(db.create_table("t", type), ErrorKind::unsupported, {"is required"}));
  run(R"(ALTER TABLE t ADD "pet.name" DEFAULT 'Rex')");
  db.create_table("t", type).value();
  EXPECT_THAT(dump("t"), ElementsAre("1,'Rex',1"));
}

TEST_F(Sql, AnAbsentStructLacksNoRequiredField) {
  run("CREATE TABLE t (id); INSERT INTO t VALUES (1)");
  const Type& type = record({{"id", type_of<int>()}, {"licence", type_of<std::optional<Licence>>()}});
  EXPECT_TRUE(db.query_one(type, "SELECT * FROM t").ok());
  EXPECT_TRUE(fails(db.query(type, R"(SELECT 1 AS "licence.year")"), ErrorKind::no_such_key, {"licence.number"}));
  db.create_table("t", type).value();
  EXPECT_THAT(dump("t"), ElementsAre("1,NULL,NULL"));
}

TEST_F(Sql, RowsOfAnySizeMayBeMadeOneAtATimeInOnePlace) {
  db.create_table<Book>("books").value();
  const auto book_at = [](std::size_t index) {
    return Book{static_cast<int>(index),
                std::string(index % 90 == 89 ? 100'000 : index, static_cast<char>('a' + index % 26)), 0};
  };
  Book place;
  db.insert_each("books", 200, [&](std::size_t index) { return View(place = book_at(index)); }).value();
  const std::vector<Book> read = db.query<Book>("SELECT * FROM books").value();
  ASSERT_EQ(read.size(), 200);
  for (std::size_t index = 0; index < read.size(); ++index) EXPECT_TRUE(read[index] == book_at(index)) << index;
  EXPECT_TRUE(fails(db.insert_all("books", 5), ErrorKind::wrong_type, {"cannot insert into \"books\""}));
}

TEST_F(Sql, ABulkInsertIsAllOrNothing) {
  db.create_table<Stat>("stats").value();
  const std::vector<Stat> stats{{1, 1}, {2, 2}, {~0ULL, 3}};
  const Result<void> refused = db.insert_all("stats", stats);
  ASSERT_TRUE(fails(refused, ErrorKind::out_of_range, {"element 2", "\"big\""}));
  EXPECT_EQ(refused.error().path(), "[2].big");
  EXPECT_EQ(count("stats"), 0);

  sql::Transaction outer = db.begin().value();
  db.insert("stats", stats[0]).value();
  EXPECT_FALSE(db.insert_all("stats", stats).ok());
  outer.commit().value();
  EXPECT_THAT(dump("stats"), ElementsAre("1,1"));
}

TEST_F(Sql, ALongBulkInsertKeepsEveryRowOrNamesTheOneAtFault) {
  db.create_table<Owner>("owners", {"id"}).value();
  std::vector<Owner> owners(333);
  for (int id = 0; id < 333; ++id)
    owners[id] = {id, id % 3 != 0 ? std::optional(Pet{std::to_string(id), id}) : std::nullopt};
  for (const int faulty : {120, 331}) {
    owners[faulty].id = 5;
    EXPECT_TRUE(fails(db.insert_all("owners", owners), ErrorKind::constraint, {"element " + std::to_string(faulty)}));
    EXPECT_EQ(count("owners"), 0);
    owners[faulty].id = faulty;
  }
  db.insert_all("owners", owners).value();
  EXPECT_TRUE(db.query<Owner>("SELECT * FROM owners").value() == owners);
}

TEST_F(Sql, RowsMayBeBehindPointersOrOfSeveralTypes) {
  db.create_table<Book>("books").value();
  const Dict dict;
  dict.put("title", "Dict").value();
  db.insert_all("books", Array::of(Book{1, "One", 0}, dict, std::make_shared<Book>(), Book{2, "Two", 0})).value();
  EXPECT_THAT(dump("books"), ElementsAre("1,'One',0", "0,'Dict',0", "0,'untitled',0", "2,'Two',0"));
  dict.put("TITLE", "again").value();
  EXPECT_TRUE(fails(db.insert("books", dict), ErrorKind::ambiguous, {"two values"}));
  EXPECT_TRUE(fails(db.insert("books", std::shared_ptr<Book>()), ErrorKind::null_value));
  EXPECT_TRUE(fails(db.insert("books", 5), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(db.insert("boks", Book()), ErrorKind::no_such_key, {"\"boks\"", "no such table"}));
}

}  // namespace
}  // namespace storing
