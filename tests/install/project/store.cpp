// Takes an object of the module argv[1] from JSON, through SQLite, and back to JSON.
#include <cstdio>

#include <ilk/json.hpp>
#include <ilk/sql.hpp>

int main(int, char** argv) {
  const ilk::Type& order = ilk::load(argv[1]).value().type("shop::Order").value();
  const ilk::sql::Database database = ilk::sql::Database::open(":memory:").value();
  database.create_table("orders", order).value();
  database.insert("orders", ilk::json::read(order, R"({"item": "tea", "count": 5})").value()).value();
  std::puts(ilk::json::write(database.query_one(order, "SELECT * FROM orders").value()).value().c_str());
}
