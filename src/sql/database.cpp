// The entry points of a Database and a Transaction.
#include <fmt/ranges.h>

#include <ranges>

#include "parameters.hpp"
#include "query.hpp"
#include "schema.hpp"
#include "table_writer.hpp"

namespace ilk::sql {
namespace {

template <class Views>
Result<void> insert_each(const Database& database, Session& session, std::string_view table, Views& rows) noexcept {
  return as_result([&] {
    std::optional<std::size_t> index;
    try {
      const Session::Call call(session);
      Transaction transaction = database.begin().value();
      const std::shared_ptr<TableWriter> writer = session.writer(table);
      index = 0;
      for (const View row : rows) {
        writer->insert(session.connection(), row);
        ++*index;
      }
      index.reset();
      transaction.commit().value();
    } catch (const Exception& failure) {
      if (!index) refuse_within(failure, fmt::format("cannot insert into {}: ", in_quotes(table)));
      refuse_within(failure, fmt::format("cannot insert element {} into {}: ", *index, in_quotes(table)),
                    fmt::format("[{}]", *index));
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
  Result<Elements> elements = rows.elements();
  return elements ? insert_each(*this, *session_, table, *elements) : elements.error();
}

Result<void> Database::insert_array(std::string_view table, const Type& type, const void* rows,
                                    std::size_t count) const noexcept {
  const auto row_at = [&](std::size_t index) {
    return View(type, static_cast<const char*>(rows) + index * type.size(), true);
  };
  auto views = std::views::iota(std::size_t{0}, count) | std::views::transform(row_at);
  return insert_each(*this, *session_, table, views);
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
