// The blocks of the pages about JSON and SQL.

#include <ilk/describe.hpp>
#include <ilk/json.hpp>
#include <ilk/sql.hpp>

#include "fixture.hpp"

namespace shop {

#include "json/notes-2.cpp"

std::string Money::to_data() const { return "nothing"; }

Money Money::from_data(const std::string& text) {
  if (text != "nothing") throw std::invalid_argument("unknown amount");
  return {};
}

#include "sql/reading-rows.cpp"

struct Limits {
  int clients = 0;
};

struct Config {
  int port = 0;
  Limits limits;
};

struct Stat {
  std::int8_t tiny = 0;
};

}  // namespace shop

ILK_MODULE(storage, m) {
  using namespace shop;
  m.type<Money>("Money").method<&Money::to_data>("to_data").method<&Money::from_data>("from_data");
  m.type<Credit>("Credit").field<&Credit::book>("book").field<&Credit::author>("author");
  m.type<Limits>("Limits").field<&Limits::clients>("clients");
  m.type<Config>("Config").field<&Config::port>("port").field<&Config::limits>("limits");
  m.type<Stat>("Stat").field<&Stat::tiny>("tiny");
}

namespace {

using namespace shop;

const std::vector<Book> books{{1, "Tides", 1850, Genre::novel, 5}, {7, "Ferries", 2001, Genre::poetry, 0}};

ilk::sql::Database library() {
  ILK_LOAD(storage).value();
  ilk::sql::Database db = ilk::sql::Database::open(":memory:").value();
  db.create_table<Book>("books").value();
  db.insert_all("books", books).value();
  db.create_table<Author>("authors").value();
  db.insert("authors", Author{5, "Anonymous"}).value();
  return db;
}

TEST_F(Manual, AnOrderGoesThroughJson) {
  const Order order{{{"fig", 2}}};
  std::ofstream("order.json") << R"({"lines": [{"item": "nut"}]})";
#include "json/intro.cpp"
  EXPECT_THAT(text, testing::StartsWith("{\n  \"lines\""));
  EXPECT_EQ(again.lines.at(0).qty, 2);
  EXPECT_EQ(loaded.get<std::string>("lines[0].item").value(), "nut");
}

TEST_F(Manual, AClassChoosesItsJsonForm) {
  ILK_LOAD(storage).value();
  EXPECT_EQ(ilk::json::write(Money{}).value(), R"("nothing")");
  const auto refused = ilk::json::read<std::vector<Money>>(R"(["nothing", "plenty"])");
  ASSERT_FALSE(refused.ok());
  EXPECT_EQ(refused.error().path(), "/1");
}

TEST_F(Manual, JsonErrorsReadAsShown) {
  ILK_LOAD(storage).value();
  std::string messages;
  for (const char* text : {"{\n  \"prot\": 80\n}", "{\n  \"port\": 80,\n  \"limits\": {\n  \"clients\": \"64\"}}",
                           "{\n  \"limits\": {\n  \"clients\": 64\n  },\n\n  \"port\": 8080,\n}"}) {
    std::ofstream("config.json") << text;
    const auto read = ilk::json::read_file(ilk::type_of<Config>(), "config.json");
    ASSERT_FALSE(read.ok());
    messages += read.error().message() + "\n";
  }
  EXPECT_EQ(messages, shown("json/reading.text"));
}

TEST_F(Manual, BooksGoThroughSql) {
#include "sql/intro.cpp"
  ASSERT_EQ(recent.size(), 1);
  EXPECT_EQ(recent[0].title, "Ferries");
}

TEST_F(Manual, AJoinIsReadByNameOrByPosition) {
  ilk::sql::Database db = library();
#include "sql/reading-rows-2.cpp"
  ASSERT_EQ(credits.size(), 2);
  EXPECT_EQ(credits[0].author.value().name, "Anonymous");
  EXPECT_FALSE(credits[1].author.has_value());
  ASSERT_EQ(pairs.size(), 2);
  EXPECT_EQ(pairs[0].second.value().name, "Anonymous");
  EXPECT_FALSE(pairs[1].second.has_value());
}

TEST_F(Manual, ACellThatDoesNotFitReadsAsShown) {
  const auto rows = library().query<Stat>("SELECT column1 AS tiny FROM (VALUES (1), (2), (300))");
  ASSERT_FALSE(rows.ok());
  EXPECT_EQ(rows.error().message() + "\n", shown("sql/reading-rows.text"));
}

TEST_F(Manual, ParametersAreBound) {
  ilk::sql::Database db = library();
  const Book book{3, "Piers"};
#include "sql/parameters.cpp"
  EXPECT_EQ(db.query<std::string>("SELECT title FROM books").value(), std::vector<std::string>{"Piers"});
}

}  // namespace
