// The entry points of a Database and a Transaction.
#include <fmt/ranges.h>

#include <ranges>

#include "parameters.hpp"
#include "query.hpp"
#include "schema.hpp"
#include "table_writer.hpp"

namespace ilk::sql {
namespace {

/// Finds the row that a batch failed on, by inserting them one at a time in a transaction that is never committed.
template <class Views>
Error blame_row(const Database& database, Session& session, std::string_view table, Views rows, const Error& failure) {
  const bool is_about_a_row = failure.kind() != ErrorKind::io && failure.kind() != ErrorKind::busy;
  if (const Result<Transaction> trial = is_about_a_row ? database.begin() : failure) {
    for (std::size_t index = 0; const View row : rows) {
      const auto inserted = as_result([&] { session.writer(table)->insert(session.connection(), row); });
      if (!inserted) return inserted.error().within(fmt::format("element {}: ", index), fmt::format("[{}]", index));
      ++index;
    }
  }
  return failure;
}

/// Each call of `rows` starts a new pass over them.
template <class Pass>
Result<void> insert_each(const Database& database, Session& session, std::string_view table, Pass rows) noexcept {
  return as_result([&] {
    const Session::Call call(session);
    try {
      Transaction transaction = database.begin().value();
      const std::shared_ptr<TableWriter> writer = session.writer(table);
      TableWriter::Batch batch(*writer, session.connection());
      for (const View row : rows()) batch.add(row);
      batch.flush();
      transaction.commit().value();
    } catch (const Exception& failure) {
      const Error blamed = blame_row(database, session, table, rows(), failure.error());
      throw Exception(blamed.within(fmt::format("cannot insert into {}: ", in_quotes(table))));
    }
  });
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
      refuse_within(failure, fmt::format("cannot insert into {}: ", in_quotes(table)));
    }
  });
}

Result<void> Database::insert_elements(std::string_view table, View rows) const noexcept {
  return insert_each(*this, *session_, table, [&] { return rows.elements().value(); });
}

Result<void> Database::insert_array(std::string_view table, const Type& type, const void* rows,
                                    std::size_t count) const noexcept {
  const auto row_at = [&](std::size_t index) {
    return View(type, static_cast<const char*>(rows) + index * type.size(), true);
  };
  return insert_each(*this, *session_, table,
                     [&] { return std::views::iota(std::size_t{0}, count) | std::views::transform(row_at); });
}

Result<std::int64_t> Database::execute_with(std::string_view sql, const Arguments& arguments) const noexcept {
  return as_result([&] {
    const Session::Call call(*session_);
    Scratch scratch;
    const std::shared_ptr<Prepared> prepared = session_->prepare(sql);
    const std::vector<Cell> parameters = parameter_cells(*prepared, arguments, scratch);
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
