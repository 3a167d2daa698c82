// What row mapping needs of a database. A driver knows SQL and cells, and nothing of ilk's types.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ilk/sql.hpp>

namespace ilk::sql {

/// What a cell holds. A column that is declared with `null` may hold any.
enum class Storage : std::uint8_t { null, integer, real, text, blob };

/// One value on its way to or from a database. It borrows its bytes.
struct Cell {
  Storage storage = Storage::null;
  union {
    std::int64_t integer;
    double real;
    std::string_view bytes;
  };

  Cell() : integer(0) {}

  static Cell of_integer(std::int64_t number) { return Cell(number); }
  static Cell of_real(double number) { return Cell(number); }
  static Cell of_bytes(Storage storage, std::string_view bytes) { return {storage, bytes}; }

  [[nodiscard]] bool is_null() const { return storage == Storage::null; }
  [[nodiscard]] bool has_bytes() const { return storage >= Storage::text; }

 private:
  explicit Cell(std::int64_t number) : storage(Storage::integer), integer(number) {}
  explicit Cell(double number) : storage(Storage::real), real(number) {}
  Cell(Storage text_or_blob, std::string_view content) : storage(text_or_blob), bytes(content) {}
};

/// A parameter has a name, or else the position of its argument.
struct Placeholder {
  std::string name;
  std::size_t position = 0;
};

class Statement {
 public:
  virtual ~Statement() = default;

  [[nodiscard]] virtual std::span<const Placeholder> placeholders() const = 0;
  [[nodiscard]] virtual bool gives_rows() const = 0;
  /// Copies one cell for each placeholder, and runs up to the first row. Gives whether there is one. A statement that
  /// writes runs to its end, so that `finish` has nothing left to do that could fail.
  virtual bool start(std::span<const Cell> parameters) = 0;
  virtual bool next() = 0;
  /// Lets go of the result and its locks.
  virtual void finish() noexcept = 0;

  /// The names of the result's columns, once it has started, and a number that changes whenever they may have.
  [[nodiscard]] virtual std::vector<std::string> columns() const = 0;
  [[nodiscard]] virtual int columns_version() const = 0;
  /// The cells of the row, which last until it moves on.
  virtual void read(std::span<Cell> row) = 0;
};

/// A column that a table has, or is to have.
struct ColumnDefinition {
  std::string name;
  Storage storage = Storage::null;
  bool is_required = false;
  std::optional<Cell> initial = {};  ///< What a row that says nothing of it has.
};

struct TableDefinition {
  std::vector<ColumnDefinition> columns;  ///< None if there is no such table. They come without `initial`.
  std::vector<std::string> key;
};

/// Inserts into certain columns of one table.
class Inserter {
 public:
  virtual ~Inserter() = default;

  /// The position of the first cell that the database would store as another value, or else the size of the row.
  [[nodiscard]] virtual std::size_t find_change(std::span<const Cell> row) const = 0;
  [[nodiscard]] virtual std::string explain_change(std::span<const Cell> row, std::size_t position) const = 0;

  /// False if the schema is no longer the one that this was made for.
  [[nodiscard]] virtual bool insert(std::span<const Cell> row) = 0;
  /// The id of the row that has just been inserted, or 0 if it got none.
  [[nodiscard]] virtual std::int64_t last_id() const = 0;

  /// How many rows `insert_batch` takes, one after another. It may be 1, when there is nothing to gain.
  [[nodiscard]] virtual std::size_t batch_size() const = 0;
  /// The bytes of the cells must be out of reach of `Options::pause`.
  virtual void insert_batch(std::span<const Cell> rows) = 0;
};

/// Every function throws an ilk::Exception on failure. Its statements and inserters may outlive it, to be destroyed.
class Connection {
 public:
  virtual ~Connection() = default;

  /// `sql` is exactly one statement.
  virtual std::unique_ptr<Statement> prepare(std::string_view sql) = 0;
  virtual std::unique_ptr<Inserter> prepare_insert(std::string_view table, std::span<const std::string> columns) = 0;
  /// After a failure, no transaction that it began is left open.
  virtual void run_script(std::string_view sql) = 0;
  /// Runs a statement to its end, and gives how many rows it changed.
  virtual std::int64_t execute(Statement& statement, std::span<const Cell> parameters) = 0;

  /// The statement that begins an outermost transaction.
  [[nodiscard]] virtual std::string_view begin_statement() const = 0;
  [[nodiscard]] virtual bool is_in_transaction() const = 0;

  virtual TableDefinition describe_table(std::string_view table) = 0;
  virtual void create_table(std::string_view table, const TableDefinition& definition) = 0;
  virtual void add_column(std::string_view table, const ColumnDefinition& column) = 0;
};

std::unique_ptr<Connection> open_sqlite(std::string_view path, const Options& options);

/// In double quotes, as standard SQL has it.
std::string quoted_name(std::string_view name);
/// Names that differ only in the case of ASCII letters are one name. This is the form to compare.
std::string folded_name(std::string_view name);

}  // namespace ilk::sql
