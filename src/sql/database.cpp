// The entry points of a Database and a Transaction.
#include <fmt/ranges.h>

#include "parameters.hpp"
#include "query.hpp"
#include "schema.hpp"
#include "table_writer.hpp"

namespace ilk::sql {
namespace {

std::string inserting_into(std::string_view table) { return fmt::format("cannot insert into {}: ", in_quotes(table)); }

/// Finds the row that a batch failed on, by inserting them one at a time in a transaction that is never committed.
template <class Pass>
Error blame_row(const Database& database, Session& session, std::string_view table, Pass pass, const Error& failure) {
  const bool is_about_a_row = failure.kind() != ErrorKind::io && failure.kind() != ErrorKind::busy;
  const Result<Transaction> trial = is_about_a_row ? database.begin() : failure;
  if (!trial) return failure;
  std::size_t index = 0;
  const Result<void> inserted =
      as_result([&] { pass([&](View row) { session.writer(table)->insert(session.connection(), row), ++index; }); });
  return inserted ? failure : inserted.error().within(fmt::format("element {}: ", index), fmt::format("[{}]", index));
}

/// Each call of `pass` gives all the rows to its argument.
template <class Pass>
void insert_rows(const Database& database, Session& session, std::string_view table, Pass pass) {
  const Session::Call call(session);
  try {
    Transaction transaction = database.begin().value();
    const Recent<TableWriter>::Loan writer = session.writer(table);
    TableWriter::Batch batch(*writer, session.connection());
    pass([&](View row) { batch.add(row); });
    batch.flush();
    transaction.commit().value();
  } catch (const Exception& failure) {
    const Error blamed = blame_row(database, session, table, pass, failure.error());
    throw Exception(blamed.within(inserting_into(table)));
  }
}

}  // namespace

Result<Database> Database::open(std::string_view path, const Options& options) noexcept {
  return as_result([&] {
    try {
      return Database(std::make_shared<Session>(open_sqlite(path, options), options));
    } catch (const Exception& failure) {
      refuse_within(failure, fmt::format("cannot open the database {}: ", in_quotes(path)));
    }
  });
}

Result<void> Database::close() const noexcept {
  return as_result([&] { session_->close(); });
}

Result<void> Database::create_table(std::string_view table, const Type& type,
                                    std::span<const std::string_view> key) const noexcept {
  return as_result([&] {
    try {
      const Session::Call call(*session_);
      Transaction transaction = begin().value();
      fit_table(session_->connection(), table, type, key);
      transaction.commit().value();
    } catch (const Exception& failure) {
      refuse_within(failure, fmt::format("cannot create or update the table {}: ", in_quotes(table)));
    }
  });
}

Result<std::int64_t> Database::insert_view(std::string_view table, View row) const noexcept {
  return as_result([&] {
    try {
      const Session::Call call(*session_);
      return session_->writer(table)->insert(session_->connection(), row);
    } catch (const Exception& failure) {
      refuse_within(failure, inserting_into(table));
    }
  });
}

Result<void> Database::insert_elements(std::string_view table, View rows) const noexcept {
  if (const Result<Elements> elements = rows.elements(); !elements)
    return elements.error().within(inserting_into(table));
  return as_result([&] {
    insert_rows(*this, *session_, table, [&](auto insert) {
      for (const View row : rows.elements().value()) insert(row);
    });
  });
}

Result<void> Database::insert_each(std::string_view table, std::size_t count,
                                   const std::function<View(std::size_t)>& row_at) const noexcept {
  return as_result([&] {
    insert_rows(*this, *session_, table, [&](auto insert) {
      for (std::size_t index = 0; index < count; ++index) insert(row_at(index));
    });
  });
}

Result<std::int64_t> Database::execute_with(std::string_view sql, const Arguments& arguments) const noexcept {
  return as_result([&] {
    const Session::Call call(*session_);
    Scratch scratch;
    const Recent<Prepared>::Loan prepared = session_->prepare(sql);
    const std::span<const Cell> parameters = parameter_cells(*prepared, arguments, scratch);
    return session_->connection().execute(*prepared->statement, parameters);
  });
}

Result<void> Database::execute_script(std::string_view sql) const noexcept {
  return as_result([&] {
    const Session::Call call(*session_);
    session_->connection().run_script(sql);
  });
}

Result<Rows> Database::stream_with(std::string_view sql, const Arguments& arguments) const noexcept {
  return as_result([&] { return Rows(std::make_unique<Query>(session_, sql, arguments)); });
}

Result<Transaction> Database::begin() const noexcept {
  return as_result([&] {
    const Session::Call call(*session_);
    return Transaction(session_, session_->begin());
  });
}

Transaction::~Transaction() { static_cast<void>(rollback()); }

Result<void> Transaction::commit() noexcept {
  return as_result([&] {
    if (!session_) refuse(ErrorKind::null_value, "this transaction has been moved from");
    const Session::Call call(*session_);
    session_->commit(id_);
  });
}

Result<void> Transaction::rollback() noexcept {
  return as_result([&] {
    if (session_) session_->rollback(id_);
  });
}

Result<std::string> quote_name(std::string_view name) noexcept {
  return as_result([&] { return quoted_name(name); });
}

Result<std::string> column_list(const Type& type, std::string_view table, std::string_view field) noexcept {
  return as_result([&] {
    const Layout layout(type);
    layout.check_named();
    std::vector<std::string> items;
    for (const Column& column : layout.columns) {
      const std::string alias = field.empty() ? column.name() : fmt::format("{}.{}", field, column.name());
      items.push_back(fmt::format("{}{} AS {}", table.empty() ? "" : quoted_name(table) + '.',
                                  quoted_name(column.name()), quoted_name(alias)));
    }
    return fmt::to_string(fmt::join(items, ", "));
  });
}

}  // namespace ilk::sql
