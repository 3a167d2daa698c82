// The types that the SQL tests store, and a database to store them in.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include <ilk/classes.hpp>
#include <ilk/reflect.hpp>
#include <ilk/sql.hpp>

#include "support/expect.hpp"

namespace storing {

using namespace ilk;
using ilk::sql::Database;
using ilk::testing::fails;
using ::testing::ElementsAre;

enum class Genre { poem, novel, play };
enum Access : std::uint8_t { may_read = 1, may_write = 2, may_run = 4 };

struct Author {
  int id = 0;
  std::string name;
  bool operator==(const Author&) const = default;
};

struct Book {
  int id = 0;
  std::string title = "untitled";
  int author_id = 0;
  bool operator==(const Book&) const = default;
};

struct Credit {
  Book book;
  Author author;
};

struct Pet {
  std::string name;
  int age = 1;
  bool operator==(const Pet&) const = default;
};

struct Owner {
  int id = 0;
  std::optional<Pet> pet;
  bool operator==(const Owner&) const = default;
};

struct Licence {
  int number = 0;  // It is required.
  int year = 0;
};

struct Stat {
  std::optional<std::uint64_t> big;
  std::int8_t tiny = 0;
};

struct Secret {
  int* raw;
};

/// A test chooses its default values.
struct Tunable {
  static inline std::string first_text;
  static inline double first_number = 0;

  std::string text = first_text;
  double number = first_number;
};

/// It is stored as its text.
struct Code {
  int number = 0;
  [[nodiscard]] std::string to_data() const { return "C" + std::to_string(number); }
  static Code from_data(const std::string& text) { return {std::stoi(text.substr(1))}; }
};

struct Everything : Author {
  bool flag = false;
  float ratio = 0;
  Genre genre = Genre::poem;
  Access access = {};
  std::vector<std::uint8_t> bytes;
  std::chrono::sys_time<std::chrono::milliseconds> when;
  std::chrono::seconds length{};
  char label[8] = {};
  std::map<std::string, std::vector<int>> lists;
  std::optional<std::string> remark = "none";
  std::unique_ptr<int> count;
  std::shared_ptr<Pet> friend_;
  Pet pet;
  Code code;
  unsigned mode : 3 = 0;
  int percent = 0;
  int cache = 7;
};

Result<Module> load_model();

class Sql : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void run(std::string_view script) const { db.execute_script(script).value(); }
  [[nodiscard]] std::string text(std::string_view sql) const { return db.query_one<std::string>(sql).value(); }
  [[nodiscard]] int count(const std::string& table) const {
    return db.query_one<int>("SELECT count(*) FROM " + table).value();
  }
  /// Each row as SQLite writes its values, which shows how each is stored.
  [[nodiscard]] std::vector<std::string> dump(const std::string& table) const;
  /// A path in a folder of this test's own.
  std::string file(std::string_view name = "test.db");

  const Module module = load_model().value();
  Database db = Database::open(":memory:").value();

 private:
  std::string folder_;
};

ILK_NO_DANGLING inline const Type& record(const std::vector<FieldSpec>& fields) { return struct_of(fields).value(); }
/// A struct whose one field is called "x".
template <class T>
ILK_NO_DANGLING const Type& holder() {
  return record({{"x", type_of<T>()}});
}
template <class T>
Value held(T value) {
  return holder<T>().create(std::move(value)).value();
}

}  // namespace storing
