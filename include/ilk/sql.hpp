// Values of any type as the rows of an SQLite database. Link to ilk::sql.
//
//     ilk::sql::Database db = ilk::sql::Database::open("shop.db").value();
//     db.create_table<Book>("books").value();
//     db.insert_all("books", books).value();
//     std::vector<Book> recent = db.query<Book>("SELECT * FROM books WHERE year > ?", 1990).value();
//
// A Database, with its Rows and Transactions, is for one thread at a time.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <ilk/ilk.hpp>
#include <ilk/objects.hpp>
#include <ilk/sql/notes.hpp>

namespace ilk::sql {

class Database;
class Query;
class Session;

/// The most columns that a type may have, with those of the structs in it.
inline constexpr std::size_t max_columns = 2000;

struct Options {
  /// The file must exist, and is never written.
  bool read_only = false;
  /// How long to wait for another connection's lock, before a `busy` error.
  std::chrono::milliseconds busy_timeout = std::chrono::seconds(5);
  /// Ignores a result's column that no field takes, which is otherwise an error.
  bool skip_unknown_columns = false;
  /// Inserts -0.0 where SQLite stores it as 0.0, which is otherwise an error.
  bool allow_unsigned_zero = false;
  /// Is called in place of sleeping while another connection has a lock, and with no time now and then in a long
  /// statement. Giving false ends the statement with an error. It must not throw, or use this Database.
  std::function<bool(std::chrono::milliseconds)> pause = {};
};

/// The result of a query, one row at a time. Until it has been read to the end or destroyed, it holds a read lock.
///
///     ilk::sql::Rows rows = db.stream("SELECT * FROM books").value();
///     while (rows.next().value()) print(rows.read<Book>().value());
class ILK_API Rows {
 public:
  Rows(Rows&&) noexcept;
  Rows& operator=(Rows&&) noexcept;
  ~Rows();

  /// The names of the columns.
  [[nodiscard]] std::span<const std::string> columns() const noexcept;
  /// Fails unless rows with these columns can be read as `type`, even if there are no rows.
  Result<void> expect(const Type& type) noexcept;

  /// Moves to the next row, which at first is the first. False at the end.
  Result<bool> next() noexcept;
  /// The same for a query that is to give one row. It fails as `read_one` does, unless whether there is a row is `row`.
  Result<void> demand(bool row) noexcept;

  /// The row as a new value. A struct, a class or a Dict takes columns by name, and a tuple or an Array by position.
  /// Any other type takes the only column.
  Result<Value> read(const Type& type) noexcept;
  template <class T>
  Result<T> read();
  /// One column of the row, as an `any` takes it, but that text is a std::string_view which lasts until `next`.
  Result<Value> cell(std::size_t position) noexcept;
  /// Assigns the row to `target`. After a failure the target is as it was.
  Result<void> scan(const Handle& target) noexcept;

  /// All the rows that are left.
  Result<Array> read_all(const Type& type) noexcept;
  template <class T>
  Result<std::vector<T>> read_all();

  /// The only row that is left. None is a `no_such_key` error, and more than one is `ambiguous`.
  Result<Value> read_one(const Type& type) noexcept;
  template <class T>
  Result<T> read_one();

 private:
  friend Database;

  explicit Rows(std::unique_ptr<Query> query) noexcept;

  /// Stores the row in a value that has just been made.
  Result<void> fill(View blank) noexcept;
  Result<bool> fill_and_advance(View blank) noexcept;

  template <class T>
  static const Type& row_type() {
    if constexpr (requires { T::class_type(); } && std::is_base_of_v<Value, T>) {
      return T::class_type();
    } else {
      return type_of<T>();
    }
  }

  std::unique_ptr<Query> query_;
};

/// Changes that happen together or not at all. It rolls back unless it is committed, and may be inside another.
class ILK_API Transaction {
 public:
  Transaction(Transaction&&) noexcept = default;
  ~Transaction();

  /// After a failure, such as `busy`, the transaction is still open.
  Result<void> commit() noexcept;
  /// Also ends the transactions inside this one. Does nothing if it has ended.
  Result<void> rollback() noexcept;

 private:
  friend Database;

  Transaction(std::shared_ptr<Session> session, std::uint64_t id) noexcept : session_(std::move(session)), id_(id) {}

  std::shared_ptr<Session> session_;
  std::uint64_t id_;
};

/// A connection. Copies share it, and it closes with the last of them and of its Rows and Transactions.
///
/// `sql` is one statement, which is compiled once and kept. Its parameters are either `?`, which take the arguments in
/// order, or `:name`, which take `ilk::named` arguments and then the fields of one object or the keys of one Dict.
class ILK_API Database {
 public:
  /// Opens a file, creating it if need be. ":memory:" is a new database in memory.
  static Result<Database> open(std::string_view path, const Options& options = {}) noexcept;

  Database(const Database&) = default;  // It has no moves, so no Database is ever empty.
  Database& operator=(const Database&) = default;

  /// Closes it now, and rolls back what is not committed. Whatever uses it afterwards fails.
  Result<void> close() const noexcept;

  /// Creates a table with a column for each stored field, or brings one up to date: a column with a field's former
  /// name is renamed, and one is added for each new field. Nothing is dropped. `key` names the columns of the primary
  /// key, in place of the fields that are marked `sql::key`.
  Result<void> create_table(std::string_view table, const Type& type,
                            std::span<const std::string_view> key = {}) const noexcept;
  template <class T>
  Result<void> create_table(std::string_view table, std::initializer_list<std::string_view> key = {}) const {
    return create_table(table, type_of<T>(), {key.begin(), key.size()});
  }

  /// Inserts a struct, an instance or a Dict, and gives the rowid. That is 0 if the table has none, or if it has
  /// ignored the row.
  template <class Row>
  Result<std::int64_t> insert(std::string_view table, const Row& row) const {
    return insert_view(table, argument(row));
  }
  /// Inserts every element of a container or, after a failure, none.
  template <class Container>
  Result<void> insert_all(std::string_view table, const Container& rows) const {
    return insert_elements(table, argument(rows));
  }

  /// The same for the `count` rows that `row_at` gives, each of which need last only until the next call. After a
  /// failure it is asked for them again, to find the one at fault.
  Result<void> insert_each(std::string_view table, std::size_t count,
                           const std::function<View(std::size_t)>& row_at) const noexcept;

  /// Gives how many rows the statement inserted, changed or deleted.
  template <class... Args>
  Result<std::int64_t> execute(std::string_view sql, Args&&... arguments) const {
    return execute_with(sql, detail::ArgumentPack<Args...>(std::forward<Args>(arguments)...));
  }
  Result<std::int64_t> execute_with(std::string_view sql, const Arguments& arguments) const noexcept;
  /// Runs any number of statements that have no parameters, up to the first that fails. A transaction that they
  /// began is then rolled back.
  Result<void> execute_script(std::string_view sql) const noexcept;

  /// Starts a query. The arguments are copied, so they need not outlive the call. One that also writes has done so,
  /// and outside a transaction has committed, when this returns.
  template <class... Args>
  Result<Rows> stream(std::string_view sql, Args&&... arguments) const {
    return stream_with(sql, detail::ArgumentPack<Args...>(std::forward<Args>(arguments)...));
  }
  Result<Rows> stream_with(std::string_view sql, const Arguments& arguments) const noexcept;

  /// `stream`, and then `read_all` or `read_one`.
  template <class T, class... Args>
  Result<std::vector<T>> query(std::string_view sql, Args&&... arguments) const {
    Result<Rows> rows = stream(sql, std::forward<Args>(arguments)...);
    return rows ? rows->read_all<T>() : rows.error();
  }
  template <class... Args>
  Result<Array> query(const Type& type, std::string_view sql, Args&&... arguments) const {
    Result<Rows> rows = stream(sql, std::forward<Args>(arguments)...);
    return rows ? rows->read_all(type) : rows.error();
  }
  template <class T, class... Args>
  Result<T> query_one(std::string_view sql, Args&&... arguments) const {
    Result<Rows> rows = stream(sql, std::forward<Args>(arguments)...);
    return rows ? rows->read_one<T>() : rows.error();
  }
  template <class... Args>
  Result<Value> query_one(const Type& type, std::string_view sql, Args&&... arguments) const {
    Result<Rows> rows = stream(sql, std::forward<Args>(arguments)...);
    return rows ? rows->read_one(type) : rows.error();
  }

  /// Takes the write lock, unless the database is read-only.
  Result<Transaction> begin() const noexcept;

 private:
  explicit Database(std::shared_ptr<Session> session) noexcept : session_(std::move(session)) {}

  Result<std::int64_t> insert_view(std::string_view table, View row) const noexcept;
  Result<void> insert_elements(std::string_view table, View rows) const noexcept;

  std::shared_ptr<Session> session_;
};

/// `name` as an SQL identifier, whatever it holds, for a table or a column that is chosen at run time.
ILK_API Result<std::string> quote_name(std::string_view name) noexcept;

/// The columns of `type`, as a SELECT lists them. They are those of `table`, if there is one, and are named for the
/// nested struct `field`, if there is one: `"b"."id" AS "book.id", "b"."title" AS "book.title"`.
ILK_API Result<std::string> column_list(const Type& type, std::string_view table = {},
                                        std::string_view field = {}) noexcept;

template <class T>
Result<T> Rows::read() {
  if constexpr (std::is_same_v<T, Value>) {
    return read(row_type<T>());
  } else if constexpr (std::is_base_of_v<Value, T>) {
    const Result<Value> row = read(row_type<T>());
    return row ? T::from(*row) : row.error();
  } else {
    T row{};
    if (const Result<void> filled = fill(View(row)); !filled) return filled.error();
    return row;
  }
}

template <class T>
Result<std::vector<T>> Rows::read_all() {
  if (const Result<void> fits = expect(row_type<T>()); !fits) return fits.error();
  std::vector<T> all;
  for (Result<bool> more = next();;) {
    if (!more) return more.error();
    if (!*more) return all;
    if constexpr (std::is_base_of_v<Value, T> || std::is_same_v<T, bool>) {
      Result<T> row = read<T>();
      if (!row) return row.error();
      all.push_back(*std::move(row));
      more = next();
    } else {
      more = fill_and_advance(View(all.emplace_back()));
    }
  }
}

template <class T>
Result<T> Rows::read_one() {
  if (const Result<void> fits = expect(row_type<T>()); !fits) return fits.error();
  if (const Result<void> first = demand(true); !first) return first.error();
  Result<T> row = read<T>();
  if (const Result<void> last = row ? demand(false) : Result<void>(); !last) return last.error();
  return row;
}

}  // namespace ilk::sql
