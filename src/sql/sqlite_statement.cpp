// Compiling, binding and stepping SQLite's statements.
#include <algorithm>
#include <charconv>

#include "failure.hpp"
#include "sqlite.hpp"

namespace ilk::sql::sqlite {
namespace {

ErrorKind kind_of_code(int code) {
  switch (code & 0xff) {
    case SQLITE_ERROR:
      return ErrorKind::syntax;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      return ErrorKind::busy;
    case SQLITE_CONSTRAINT:
      return ErrorKind::constraint;
    case SQLITE_READONLY:
      return ErrorKind::read_only;
    case SQLITE_MISMATCH:
      return ErrorKind::wrong_type;
    case SQLITE_TOOBIG:
      return ErrorKind::out_of_range;
    case SQLITE_NOMEM:
      return ErrorKind::out_of_memory;
    default:
      return ErrorKind::io;
  }
}

/// `?`, `?2` and `$2` go by position. In a name, `::` stands for the dot that SQLite's syntax does not allow.
Placeholder placeholder_at(sqlite3_stmt* statement, int index) {
  const char* spelling = sqlite3_bind_parameter_name(statement, index + 1);
  if (!spelling) return {{}, static_cast<std::size_t>(index)};
  std::string name = spelling + 1;
  unsigned number = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ptr == name.data() + name.size() && number != 0)
    return {{}, number - 1};
  for (std::size_t at = 0; (at = name.find("::", at)) != name.npos;) name.replace(at, 2, ".");
  return {name};
}

template <class T>
const T* allocated(const T* text) {
  if (!text) throw std::bad_alloc();
  return text;
}

/// The size is right only once the bytes have been asked for. An empty blob has a null pointer.
ILK_INLINE Cell bytes_of(Storage storage, const void* data, sqlite3_value* value) {
  const auto size = static_cast<std::size_t>(sqlite3_value_bytes(value));
  return Cell::of_bytes(storage, {size == 0 ? "" : allocated(static_cast<const char*>(data)), size});
}

/// The getters convert silently, so each value is read as the type that it has.
ILK_INLINE void read_cell(sqlite3_value* value, Cell& cell) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      cell = Cell::of_integer(sqlite3_value_int64(value));
      break;
    case SQLITE_FLOAT:
      cell = Cell::of_real(sqlite3_value_double(value));
      break;
    case SQLITE_TEXT:
      cell = bytes_of(Storage::text, allocated(sqlite3_value_text(value)), value);
      break;
    case SQLITE_BLOB:
      cell = bytes_of(Storage::blob, sqlite3_value_blob(value), value);
      break;
    default:
      cell = {};
  }
}

class SqliteStatement : public Statement {
 public:
  explicit SqliteStatement(Compiled compiled) : compiled_(std::move(compiled)) {
    for (int index = 0; index < sqlite3_bind_parameter_count(get()); ++index)
      placeholders_.push_back(placeholder_at(get(), index));
  }

  std::span<const Placeholder> placeholders() const override { return placeholders_; }
  bool gives_rows() const override { return sqlite3_column_count(get()) != 0; }

  bool start(std::span<const Cell> parameters) override {
    holds_bytes_ = std::ranges::any_of(parameters, &Cell::has_bytes);
    bind_cells(get(), parameters, SQLITE_TRANSIENT);
    return SqliteStatement::next();
  }

  bool next() override {
    const int code = sqlite3_step(get());
    if (code != SQLITE_ROW && code != SQLITE_DONE) [[unlikely]]
      fail(code);
    return code == SQLITE_ROW;
  }

  void finish() noexcept override {
    sqlite3_reset(get());
    if (holds_bytes_) sqlite3_clear_bindings(get());
  }

  std::vector<std::string> columns() const override {
    std::vector<std::string> names;
    for (int index = 0; index < sqlite3_column_count(get()); ++index)
      names.emplace_back(allocated(sqlite3_column_name(get(), index)));
    return names;
  }

  int columns_version() const override { return sqlite3_stmt_status(get(), SQLITE_STMTSTATUS_REPREPARE, false); }

  // A connection that has no mutex may use its values directly, which saves finding the column for each call.
  void read(std::span<Cell> row) override {
    for (int index = 0; Cell& cell : row) read_cell(sqlite3_column_value(get(), index++), cell);
  }

 protected:
  [[nodiscard]] sqlite3_stmt* get() const { return compiled_.get(); }

 private:
  [[noreturn, gnu::cold]] void fail(int code) {
    const Error error = last_error(sqlite3_db_handle(get()), code);
    finish();
    throw Exception(error);
  }

  Compiled compiled_;
  std::vector<Placeholder> placeholders_;
  bool holds_bytes_ = false;
};

/// One that writes and gives rows. SQLite commits, or fails to, only after the last row, so all are fetched at once.
class ReturningStatement final : public SqliteStatement {
 public:
  using SqliteStatement::SqliteStatement;

  bool start(std::span<const Cell> parameters) override {
    try {
      for (bool more = SqliteStatement::start(parameters); more; more = SqliteStatement::next()) {
        for (int index = 0; index < sqlite3_column_count(get()); ++index) {
          Copy copy(sqlite3_value_dup(sqlite3_column_value(get(), index)));
          allocated(copy.get());
          values_.push_back(std::move(copy));
        }
      }
    } catch (...) {
      finish();
      throw;
    }
    return !values_.empty();
  }

  bool next() override {
    return (row_start_ += static_cast<std::size_t>(sqlite3_column_count(get()))) < values_.size();
  }

  void finish() noexcept override {
    values_ = std::vector<Copy>();
    row_start_ = 0;
    SqliteStatement::finish();
  }

  void read(std::span<Cell> row) override {
    for (std::size_t index = row_start_; Cell& cell : row) read_cell(values_[index++].get(), cell);
  }

 private:
  struct Free {
    void operator()(sqlite3_value* value) const noexcept { sqlite3_value_free(value); }
  };
  using Copy = std::unique_ptr<sqlite3_value, Free>;

  std::vector<Copy> values_;
  std::size_t row_start_ = 0;
};

int bind_cell(sqlite3_stmt* statement, int index, const Cell& cell, sqlite3_destructor_type lifetime) {
  // A null pointer would bind NULL, whatever the size.
  const auto data = [&] { return cell.bytes.empty() ? "" : &cell.bytes.front(); };
  switch (cell.storage) {
    case Storage::integer:
      return sqlite3_bind_int64(statement, index, cell.integer);
    case Storage::real:
      return sqlite3_bind_double(statement, index, cell.real);
    case Storage::text:
      return sqlite3_bind_text64(statement, index, data(), cell.bytes.size(), lifetime, SQLITE_UTF8);
    case Storage::blob:
      return sqlite3_bind_blob64(statement, index, data(), cell.bytes.size(), lifetime);
    default:
      return sqlite3_bind_null(statement, index);
  }
}

}  // namespace

Error last_error(sqlite3* db, int code) {
  const bool is_recorded = (sqlite3_errcode(db) & 0xff) == (code & 0xff);
  return {kind_of_code(code), is_recorded ? sqlite3_errmsg(db) : sqlite3_errstr(code)};
}

Compiled compile_first(sqlite3* db, std::string_view& sql) {
  if (sql.empty()) return {};
  sqlite3_stmt* statement = nullptr;
  const char* tail = nullptr;
  // With the null that follows it, SQLite need not copy the rest of a script for each statement.
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  const int code = sqlite3_prepare_v2(db, sql.data(), -1, &statement, &tail);
  if (code != SQLITE_OK) {
    const int offset = sqlite3_error_offset(db);
    const std::string_view rest = sql.substr(offset < 0 ? 0 : std::min<std::size_t>(offset, sql.size()));
    throw Exception(last_error(db, code).within(fmt::format("cannot compile the SQL at {}: ", in_quotes(rest))));
  }
  sql.remove_prefix(static_cast<std::size_t>(tail - sql.data()));
  return Compiled(statement);
}

void bind_cells(sqlite3_stmt* statement, std::span<const Cell> cells, sqlite3_destructor_type lifetime) {
  int index = 0;
  for (const Cell& cell : cells) {
    if (const int code = bind_cell(statement, ++index, cell, lifetime); code != SQLITE_OK) [[unlikely]]
      check(sqlite3_db_handle(statement), code);
  }
}

std::unique_ptr<Statement> make_statement(Compiled compiled) {
  if (!sqlite3_stmt_readonly(compiled.get()) && sqlite3_column_count(compiled.get()) != 0)
    return std::make_unique<ReturningStatement>(std::move(compiled));
  return std::make_unique<SqliteStatement>(std::move(compiled));
}

}  // namespace ilk::sql::sqlite
