// Statements, their parameters, and the matching of columns with fields.
#include "model.hpp"

namespace storing {
namespace {

class Library : public Sql {
 protected:
  void SetUp() override {
    db.create_table<Author>("authors").value();
    db.create_table<Book>("books").value();
    db.insert_all("authors", std::vector{austen, Author{2, "Homer"}}).value();
    db.insert_all("books", std::vector{emma, iliad}).value();
  }

  const Author austen{1, "Austen"};
  const Book emma{10, "Emma", 1};
  const Book iliad{11, "Iliad", 2};
};

TEST_F(Library, ColumnsGoByNameInAnyOrderAndCase) {
  EXPECT_THAT(db.query<Book>("SELECT author_id, title AS TITLE, id FROM books").value(), ElementsAre(emma, iliad));
  EXPECT_EQ(db.query_one<Book>("SELECT 'Old' AS heading").value().title, "Old");
  EXPECT_EQ(db.query_one<Book>("SELECT 5 AS id").value(), (Book{5, "untitled", 0}));
  EXPECT_TRUE(
      fails(db.query<Book>("SELECT title, title AS heading FROM books"), ErrorKind::ambiguous, {"\"heading\""}));
}

TEST_F(Library, AColumnWithNoFieldIsAnErrorEvenWithNoRows) {
  EXPECT_TRUE(fails(db.query<Book>("SELECT title AS titel FROM books WHERE 0"), ErrorKind::no_such_member,
                    {"Book", "\"titel\"", "did you mean \"title\""}));
  EXPECT_TRUE(fails(db.query<Book>("SELECT max(id) FROM books"), ErrorKind::no_such_member, {"\"max(id)\""}));
  EXPECT_TRUE(fails(db.query<int>("SELECT 1, 2"), ErrorKind::wrong_type, {"expected 1 column, got 2"}));
  db = Database::open(":memory:", {.skip_unknown_columns = true}).value();
  EXPECT_EQ(db.query_one<Book>("SELECT 'x' AS other, 5 AS id").value().id, 5);
}

TEST_F(Library, AJoinNeverGuessesWhoseIdIsWhose) {
  const std::string join = " FROM books b JOIN authors a ON a.id = b.author_id WHERE b.id = 10";
  EXPECT_TRUE(fails(db.query<Credit>("SELECT *" + join), ErrorKind::ambiguous, {"two columns called \"id\"", "AS"}));
  EXPECT_TRUE(fails(db.query<Dict>("SELECT *" + join), ErrorKind::ambiguous));
  EXPECT_TRUE(
      fails(db.query<Credit>("SELECT title" + join), ErrorKind::no_such_member, {"did you mean \"book.title\""}));

  const std::string columns = sql::column_list(type_of<Book>(), "b", "book").value() + ", " +
                              sql::column_list(type_of<Author>(), "a", "author").value();
  const Credit credit = db.query_one<Credit>("SELECT " + columns + join).value();
  EXPECT_EQ(credit.book, emma);
  EXPECT_EQ(credit.author, austen);
  EXPECT_EQ((db.query_one<std::pair<Book, Author>>("SELECT *" + join).value()), std::pair(emma, austen));
}

TEST_F(Sql, ALeftJoinWithNoMatchLeavesTheOptionalEmpty) {
  run("CREATE TABLE owners (id); CREATE TABLE pets (owner, name, age);"
      "INSERT INTO owners VALUES (1), (2); INSERT INTO pets VALUES (1, 'Rex', 3)");
  const char* const join =
      R"(SELECT id, name AS "pet.name", age AS "pet.age" FROM owners LEFT JOIN pets ON owner = id)";
  EXPECT_THAT(db.query<Owner>(join).value(), ElementsAre(Owner{1, Pet{"Rex", 3}}, Owner{2, std::nullopt}));
  run("INSERT INTO pets VALUES (2, 'Tom', NULL)");
  const Result<std::vector<Owner>> half = db.query<Owner>(join);
  ASSERT_TRUE(fails(half, ErrorKind::null_value, {"row 2", "\"pet.age\""}));
  EXPECT_EQ(half.error().path(), "pet.age");
}

TEST_F(Library, RowsMayBeScalarsTuplesDictsOrArrays) {
  EXPECT_THAT(db.query<bool>("SELECT id > 10 FROM books").value(), ElementsAre(false, true));
  EXPECT_EQ(db.query_one<std::optional<int>>("SELECT max(id) FROM books WHERE 0").value(), std::nullopt);
  EXPECT_THAT(db.query_one<std::vector<int>>("SELECT json_group_array(id) FROM books").value(), ElementsAre(10, 11));
  EXPECT_EQ((db.query_one<std::pair<int, std::string>>("SELECT 1 + 1, 'x'").value()),
            (std::pair<int, std::string>(2, "x")));
  EXPECT_EQ(db.query_one<Value>("SELECT 1.5").value().as<double>().value(), 1.5);

  const Dict dict = db.query_one<Dict>("SELECT 1 AS a, 'x' AS b, NULL AS c, x'0102' AS d").value();
  EXPECT_EQ(dict.find("a")->as<int>().value(), 1);
  EXPECT_EQ(dict.find("b")->as<std::string>().value(), "x");
  EXPECT_TRUE(dict.find("c")->is_void());
  EXPECT_EQ(dict.find("d")->type(), Data::class_type());
  EXPECT_TRUE(object_equal(db.query_one<Array>("SELECT 1, 1, 'x'").value(), Array::of(1, 1, "x")).value());
}

TEST_F(Library, OneRowMeansExactlyOne) {
  EXPECT_TRUE(fails(db.query_one<Book>("SELECT * FROM books WHERE 0"), ErrorKind::no_such_key));
  EXPECT_TRUE(fails(db.query_one<Book>("SELECT * FROM books"), ErrorKind::ambiguous));
  EXPECT_TRUE(fails(db.query_one(type_of<Book>(), "SELECT * FROM books"), ErrorKind::ambiguous));
}

TEST_F(Library, AStreamOutlivesItsArgumentsAndCanNestInItself) {
  const char* const sql = "SELECT * FROM books WHERE title <> ?";
  sql::Rows rows = db.stream(sql, std::string(100, 'x')).value();
  EXPECT_THAT(rows.columns(), ElementsAre("id", "title", "author_id"));
  EXPECT_TRUE(fails(rows.read<Book>(), ErrorKind::null_value, {"next"}));
  for (const Book& book : {emma, iliad}) {
    ASSERT_TRUE(rows.next().value());
    EXPECT_THAT(db.query<Book>(sql, "Emma").value(), ElementsAre(iliad));
    EXPECT_EQ(rows.read<Book>().value(), book);
  }
  EXPECT_FALSE(rows.next().value());
  EXPECT_FALSE(rows.next().value());  // SQLite would start again.
}

TEST_F(Library, AQueryThatGivesNoRowsIsRefusedBeforeItRuns) {
  EXPECT_TRUE(fails(db.query<int>("DELETE FROM books"), ErrorKind::wrong_type, {"use execute"}));
  EXPECT_EQ(count("books"), 2);
}

TEST_F(Sql, CellsCanBeReadOneByOne) {
  sql::Rows rows = db.stream("SELECT 1, 'x', NULL").value();
  EXPECT_TRUE(fails(rows.cell(0), ErrorKind::null_value, {"next"}));
  ASSERT_TRUE(rows.next().value());
  EXPECT_EQ(rows.cell(0).value().as<int>().value(), 1);
  EXPECT_EQ(rows.cell(1).value().as<std::string>().value(), "x");
  EXPECT_TRUE(rows.cell(2).value().is_void());
  EXPECT_TRUE(fails(rows.cell(3), ErrorKind::out_of_range));
}

TEST_F(Sql, AFailureInTheMiddleOfAResultIsNotItsEnd) {
  sql::Rows rows = db.stream("SELECT json(column1) FROM (VALUES ('1'), ('{'))").value();
  EXPECT_TRUE(rows.next().value());
  EXPECT_FALSE(rows.next().ok());
  EXPECT_FALSE(rows.next().ok());
}

TEST_F(Library, AFailedScanLeavesItsTargetAsItWas) {
  sql::Rows rows = db.stream("SELECT 5 AS id, 0 AS title UNION ALL SELECT 6, 'Six'").value();
  Book book = emma;
  ASSERT_TRUE(rows.next().value());
  EXPECT_TRUE(fails(rows.scan(View(book)), ErrorKind::wrong_type));
  EXPECT_EQ(book, emma);
  ASSERT_TRUE(rows.next().value());
  rows.scan(View(book)).value();
  EXPECT_EQ(book, (Book{6, "Six", 0}));
}

TEST_F(Library, AKeptStatementSeesANewOrderOfColumns) {
  ASSERT_EQ(db.query<Book>("SELECT * FROM books").value().size(), 2);
  run("DROP TABLE books; CREATE TABLE books (author_id, id); INSERT INTO books VALUES (1, 2)");
  EXPECT_THAT(db.query<Book>("SELECT * FROM books").value(), ElementsAre(Book{2, "untitled", 1}));
}

TEST_F(Library, AStreamSurvivesMoreStatementsThanAreKept) {
  sql::Rows rows = db.stream("SELECT * FROM books").value();
  for (int n = 0; n < 300; ++n) EXPECT_EQ(db.query_one<int>("SELECT " + std::to_string(n)).value(), n);
  EXPECT_THAT(rows.read_all<Book>().value(), ElementsAre(emma, iliad));
}

TEST_F(Sql, NoParameterIsLeftUnboundOrKeepsAnOldValue) {
  EXPECT_EQ(db.query_one<int>("SELECT ? - ?", 5, 3).value(), 2);
  EXPECT_TRUE(
      fails(db.query_one<int>("SELECT ? - ?", 5), ErrorKind::wrong_arguments, {"takes 2 parameters, and got 1"}));
  EXPECT_TRUE(fails(db.execute("SELECT ?", 1, 2), ErrorKind::wrong_arguments));
  EXPECT_EQ(db.query_one<int>("SELECT $2 - $1", 5, 3).value(), -2);
  EXPECT_EQ(db.query_one<int>("SELECT ?2 - ?1 - ?1", 5, 3).value(), -7);
}

TEST_F(Sql, ParametersHaveTheFormsOfFields) {
  const auto quoted = [&](const auto& value) { return db.query_one<std::string>("SELECT quote(?)", value).value(); };
  EXPECT_EQ(quoted(nullptr) + quoted(std::nullopt) + quoted(std::optional<int>()), "NULLNULLNULL");
  EXPECT_EQ(quoted(std::optional(3)), "3");
  EXPECT_EQ(quoted(true), "1");
  EXPECT_EQ(quoted("'; DROP TABLE t; --"), "'''; DROP TABLE t; --'");
  EXPECT_EQ(quoted(Genre::play), "'drama'");
  EXPECT_EQ(quoted(Code{5}), "'C5'");
  EXPECT_EQ(quoted(std::vector{1, 2}), "'[1,2]'");
}

TEST_F(Library, NamedParametersComeFromArgumentsAndThenFromAnObject) {
  const char* const update = "UPDATE books SET title = :title WHERE id = :id";
  EXPECT_EQ(db.execute(update, Book{10, "Persuasion", 0}).value(), 1);
  EXPECT_EQ(db.execute(update, emma, named("id", 11)).value(), 1);
  EXPECT_THAT(db.query<std::string>("SELECT title FROM books").value(), ElementsAre("Persuasion", "Emma"));
  EXPECT_EQ(db.query_one<int>("SELECT @pet::age", Owner{1, Pet{"Rex", 3}}).value(), 3);
  EXPECT_EQ(db.query_one<int>("SELECT :tiny", Stat{~0ULL, 4}).value(), 4);  // What is not used need not be storable.
  const Dict dict;
  dict.put("n", 8).value();
  EXPECT_EQ(db.query_one<int>("SELECT :n + :n", dict).value(), 16);

  EXPECT_TRUE(fails(db.execute("SELECT :titel", emma), ErrorKind::wrong_arguments, {"did you mean \"title\""}));
  EXPECT_TRUE(fails(db.execute(update, named("id", 1)), ErrorKind::wrong_arguments, {"\"title\""}));
  EXPECT_TRUE(fails(db.execute(update, emma, named("other", 1)), ErrorKind::wrong_arguments, {"\"other\""}));
  EXPECT_TRUE(fails(db.execute(update, "Emma", 10), ErrorKind::wrong_arguments));
  EXPECT_TRUE(fails(db.execute("SELECT :a, ?", 1, named("a", 1)), ErrorKind::wrong_arguments, {"both"}));
}

TEST_F(Library, SqlIsExactlyOneStatement) {
  EXPECT_TRUE(fails(db.execute("DELETE FROM books; DELETE FROM authors"), ErrorKind::syntax, {"one statement"}));
  EXPECT_TRUE(fails(db.execute(std::string_view("DELETE FROM books\0 WHERE 0", 26)), ErrorKind::syntax, {"null byte"}));
  EXPECT_EQ(count("books"), 2);
  for (const char* nothing : {"", " ; ", "-- no", "/* no */"})
    EXPECT_TRUE(fails(db.execute(nothing), ErrorKind::syntax));
  EXPECT_EQ(db.query_one<int>("SELECT 1; -- one\n ; /* ; two */ /*/ three").value(), 1);
  EXPECT_TRUE(fails(db.execute("SELECT id FORM books"), ErrorKind::syntax, {"at \"books\""}));
  EXPECT_TRUE(fails(db.execute_script("SELECT ?"), ErrorKind::wrong_arguments));
  run("-- Empty statements do not end a script.\n;; DELETE FROM books;; DELETE FROM authors; -- done");
  EXPECT_EQ(count("books") + count("authors"), 0);
}

TEST_F(Library, AMisspeltNameInDoubleQuotesIsNotText) {
  EXPECT_TRUE(fails(db.query<std::string>(R"(SELECT "titel" FROM books)"), ErrorKind::syntax, {"no such column"}));
  EXPECT_TRUE(fails(db.execute(R"(CREATE INDEX i ON books ("titel"))"), ErrorKind::syntax, {"no such column"}));
}

TEST_F(Library, OnlyAStatementsOwnChangesAreCounted) {
  EXPECT_EQ(db.execute("UPDATE books SET author_id = 0").value(), 2);
  EXPECT_EQ(db.execute("CREATE TABLE other (x)").value(), 0);
}

}  // namespace
}  // namespace storing
