// A connection to SQLite, and its dialect of the statements that define tables.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <thread>

#include "failure.hpp"
#include "sqlite.hpp"

namespace ilk::sql {
namespace sqlite {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int steps_between_pauses = 200'000;  // A few milliseconds.

void roll_back(sqlite3* db) noexcept {
  if (!sqlite3_get_autocommit(db)) sqlite3_exec(db, "ROLLBACK", nullptr, nullptr, nullptr);
}

/// Statements may be left, so this cannot count on closing to roll back and unlock.
struct Close {
  void operator()(sqlite3* db) const noexcept {
    sqlite3_busy_handler(db, nullptr, nullptr);
    sqlite3_progress_handler(db, 0, nullptr, nullptr);
    for (sqlite3_stmt* each = nullptr; (each = sqlite3_next_stmt(db, each));) sqlite3_reset(each);
    roll_back(db);
    sqlite3_close_v2(db);
  }
};

/// SQLite would ignore all that follows a null byte.
std::string terminated(std::string_view text, std::string_view what) {
  if (text.find('\0') != text.npos) refuse(ErrorKind::syntax, "{} has a null byte: {}", what, in_quotes(text));
  return std::string(text);
}

/// Compiling a PRAGMA can already carry it out, so this only skips spaces and comments.
bool has_statement(std::string_view sql) {
  while (!sql.empty()) {
    const std::size_t skipped = sql.starts_with("--")   ? sql.find('\n')
                                : sql.starts_with("/*") ? std::min(sql.find("*/", 2), sql.size()) + 2
                                                        : sql.find_first_not_of("; \t\n\f\r");
    if (skipped == 0) return true;
    sql.remove_prefix(std::min(skipped, sql.size()));
  }
  return false;
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(const std::string& path, const Options& options) : options_(options) {
    sqlite3* opened = nullptr;
    const int access = options.read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    const int code = sqlite3_open_v2(path.c_str(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
    db_.reset(opened);
    check(db(), code);
    // Or a misspelt name in double quotes would be taken for text.
    check(db(), sqlite3_db_config(db(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr));
    check(db(), sqlite3_db_config(db(), SQLITE_DBCONFIG_DQS_DDL, 0, nullptr));
    check(db(), sqlite3_db_config(db(), SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr));
    sqlite3_busy_handler(db(), wait_for_lock, this);
    if (options.pause) sqlite3_progress_handler(db(), steps_between_pauses, should_stop, this);
    // The first read is what finds out that a file is no database.
    check(db(), sqlite3_exec(db(), "PRAGMA schema_version", nullptr, nullptr, nullptr));
  }

  std::unique_ptr<Statement> prepare(std::string_view sql) override {
    const std::string text = terminated(sql, "the SQL");
    std::string_view rest = text;
    Compiled compiled = compile_first(db(), rest);
    if (!compiled) refuse(ErrorKind::syntax, "there is no statement in {}", in_quotes(sql));
    if (has_statement(rest))
      refuse(ErrorKind::syntax, "expected one statement, but {} follows it; execute_script runs several",
             in_quotes(rest));
    return make_statement(std::move(compiled));
  }

  std::unique_ptr<Inserter> prepare_insert(std::string_view table, std::span<const std::string> columns) override {
    std::map<std::string, Affinity> declared;
    for (const DeclaredColumn& column : declared_columns(table)) declared[folded_name(column.name)] = column.affinity;
    std::vector<std::string> names;
    std::vector<Affinity> affinities;
    for (const std::string& column : columns) {
      names.push_back(quoted_name(column));
      affinities.push_back(declared[folded_name(column)]);
    }
    const std::string values = columns.empty() ? "DEFAULT VALUES"
                                               : fmt::format("({}) VALUES ({})", fmt::join(names, ", "),
                                                             fmt::join(std::string(names.size(), '?'), ", "));
    const bool has_rowid = sqlite3_table_column_metadata(db(), nullptr, std::string(table).c_str(), "_rowid_", nullptr,
                                                         nullptr, nullptr, nullptr, nullptr) == SQLITE_OK;
    return make_inserter(db(), fmt::format("INSERT INTO {} {}", quoted_name(table), values), std::move(affinities),
                         has_rowid, options_);
  }

  void run_script(std::string_view sql) override {
    const std::string text = terminated(sql, "the SQL");
    const bool was_in_transaction = is_in_transaction();
    try {
      for (std::string_view rest = text; Compiled compiled = compile_first(db(), rest);) {
        const std::unique_ptr<Statement> statement = make_statement(std::move(compiled));
        if (!statement->placeholders().empty()) refuse(ErrorKind::wrong_arguments, "a script cannot have parameters");
        execute(*statement, {});
      }
    } catch (...) {
      // Nothing would reach its COMMIT, so all later changes would be lost with it.
      if (!was_in_transaction) roll_back(db());
      throw;
    }
  }

  std::int64_t execute(Statement& statement, std::span<const Cell> parameters) override {
    // Any other kind of statement leaves the count of the last INSERT, UPDATE or DELETE.
    const std::int64_t before = sqlite3_total_changes64(db());
    for (bool more = statement.start(parameters); more;) more = statement.next();
    statement.finish();
    return sqlite3_total_changes64(db()) == before ? 0 : sqlite3_changes64(db());
  }

  // A reader that later asks to write may be refused at once, with no wait.
  std::string_view begin_statement() const override { return options_.read_only ? "BEGIN" : "BEGIN IMMEDIATE"; }
  bool is_in_transaction() const override { return !sqlite3_get_autocommit(db()); }

  TableDefinition describe_table(std::string_view table) override {
    constexpr std::array storages{Storage::null, Storage::integer, Storage::real, Storage::text};
    TableDefinition definition;
    for (const DeclaredColumn& column : declared_columns(table)) {
      definition.columns.push_back({column.name, storages[static_cast<int>(column.affinity)], column.is_required});
      if (column.is_key) definition.key.push_back(column.name);
    }
    return definition;
  }

  void create_table(std::string_view table, const TableDefinition& definition) override {
    std::vector<std::string> parts, key;
    for (const ColumnDefinition& column : definition.columns) parts.push_back(declaration(column));
    for (const std::string& name : definition.key) key.push_back(quoted_name(name));
    if (!key.empty()) parts.push_back(fmt::format("PRIMARY KEY ({})", fmt::join(key, ", ")));
    run_script(fmt::format("CREATE TABLE {} ({})", quoted_name(table), fmt::join(parts, ", ")));
  }

  // The rows that are there get the value by an UPDATE too, as SQLite does not read every decimal literal exactly.
  void add_column(std::string_view table, const ColumnDefinition& column) override {
    run_script(fmt::format("ALTER TABLE {} ADD COLUMN {}", quoted_name(table), declaration(column)));
    if (!column.initial || column.initial->storage != Storage::real) return;
    execute(
        *prepare(fmt::format("UPDATE {0} SET {1} = ?1 WHERE {1} <> ?1", quoted_name(table), quoted_name(column.name))),
        {&*column.initial, 1});
  }

 private:
  struct DeclaredColumn {
    std::string name;
    Affinity affinity;
    bool is_required;
    bool is_key;
  };

  [[nodiscard]] sqlite3* db() const { return db_.get(); }

  static int wait_for_lock(void* connection, int attempts) {
    auto& self = *static_cast<SqliteConnection*>(connection);
    if (attempts == 0) self.wait_began_ = Clock::now();
    const auto waited = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - self.wait_began_);
    if (waited >= self.options_.busy_timeout) return false;
    const auto time =
        std::min(self.options_.busy_timeout - waited, std::chrono::milliseconds(std::min(attempts + 1, 20)));
    if (self.options_.pause) return self.options_.pause(time);
    std::this_thread::sleep_for(time);
    return true;
  }

  static int should_stop(void* connection) { return !static_cast<SqliteConnection*>(connection)->options_.pause({}); }

  /// In a STRICT table, and only there, ANY converts nothing.
  std::vector<DeclaredColumn> declared_columns(std::string_view table) {
    const std::unique_ptr<Statement> statement = prepare(
        "SELECT name, iif(type = 'ANY' AND (SELECT strict FROM pragma_table_list(?1)), '', type), \"notnull\", pk "
        "FROM pragma_table_xinfo(?1)");
    const Cell name = Cell::of_bytes(Storage::text, table);
    std::vector<DeclaredColumn> columns;
    for (bool more = statement->start({&name, 1}); more; more = statement->next()) {
      std::array<Cell, 4> row;
      statement->read(row);
      columns.push_back(
          {std::string(row[0].bytes), affinity_of(row[1].bytes), row[2].integer != 0, row[3].integer != 0});
    }
    return columns;
  }

  /// Only these four names have the affinity that they suggest. BLOB has none, so it serves for any value too.
  std::string declaration(const ColumnDefinition& column) {
    constexpr std::array names{"BLOB", "INTEGER", "REAL", "TEXT", "BLOB"};
    return fmt::format("{} {}{}{}", quoted_name(column.name), names[static_cast<int>(column.storage)],
                       column.is_required ? " NOT NULL" : "",
                       column.initial ? " DEFAULT " + literal(*column.initial) : "");
  }

  /// A definition takes no parameters, so SQLite writes the value out. Its `quote` would cut text at a null byte, and
  /// in older releases gives an infinity as a word.
  std::string literal(const Cell& cell) {
    const std::unique_ptr<Statement> statement = prepare(
        "SELECT CASE WHEN ?1 = 9e999 THEN '9e999' WHEN ?1 = -9e999 THEN '-9e999' "
        "WHEN typeof(?1) = 'text' AND ?2 THEN '(CAST(' || quote(CAST(?1 AS BLOB)) || ' AS TEXT))' ELSE quote(?1) END");
    statement->start(
        std::array{cell, Cell::of_integer(cell.has_bytes() && cell.bytes.find('\0') != std::string::npos)});
    Cell written;
    statement->read({&written, 1});
    return std::string(written.bytes);
  }

  Options options_;
  Clock::time_point wait_began_;
  std::unique_ptr<sqlite3, Close> db_;
};

}  // namespace
}  // namespace sqlite

std::unique_ptr<Connection> open_sqlite(std::string_view path, const Options& options) {
  // For an empty path SQLite makes a file that it later deletes, and some builds take "file:" to begin a URI.
  if (path.empty()) refuse(ErrorKind::io, "the path is empty; a database in memory is called \":memory:\"");
  return std::make_unique<sqlite::SqliteConnection>(
      (path.starts_with("file:") ? "./" : "") + sqlite::terminated(path, "the path"), options);
}

}  // namespace ilk::sql
