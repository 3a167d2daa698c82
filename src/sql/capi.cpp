#include <ilk/sql.h>
#include <ilk/capi/boundary.hpp>
#include <ilk/sql.hpp>

struct IlkDatabase {
  ilk::sql::Database behind;
};
struct IlkRows {
  ilk::sql::Rows behind;
};
struct IlkTransaction {
  ilk::sql::Transaction behind;
};

namespace {

using ilk::capi::attempt;
using ilk::capi::CheckedArguments;
using ilk::capi::give;
using ilk::capi::need;
using ilk::capi::succeed;

template <class Handle>
auto& behind(Handle* handle, std::string_view what) {
  if (!handle) ilk::capi::refuse_null(what);
  return handle->behind;
}

ilk::sql::Rows start_query(IlkDatabase* database, const char* sql, const IlkArguments* arguments) {
  return behind(database, "the database").stream_with(need(sql, "the SQL"), CheckedArguments(arguments)).value();
}

}  // namespace

IlkDatabase* ilk_database_create(const char* path, uint32_t flags, int32_t busy_timeout_ms, IlkError** error) {
  return attempt(error, [&] {
    if (flags >= 2 * ILK_DATABASE_ALLOW_UNSIGNED_ZERO)
      ilk::capi::refuse(ilk::ErrorKind::unsupported, "a flag is unknown");
    ilk::sql::Options options{.read_only = (flags & ILK_DATABASE_READ_ONLY) != 0,
                              .skip_unknown_columns = (flags & ILK_DATABASE_SKIP_UNKNOWN_COLUMNS) != 0,
                              .allow_unsigned_zero = (flags & ILK_DATABASE_ALLOW_UNSIGNED_ZERO) != 0};
    if (busy_timeout_ms >= 0) options.busy_timeout = std::chrono::milliseconds(busy_timeout_ms);
    return new IlkDatabase{ilk::sql::Database::open(need(path, "the path"), options).value()};
  });
}

void ilk_database_release(IlkDatabase* database) { delete database; }

bool ilk_database_create_table(IlkDatabase* database, const char* table, const IlkType* type, const char* const* key,
                               IlkError** error) {
  return succeed(error, [&] {
    std::vector<std::string_view> names;
    while (key && *key) names.emplace_back(*key++);
    return behind(database, "the database").create_table(need(table, "the table"), need(type, "the type"), names);
  });
}

bool ilk_database_insert(IlkDatabase* database, const char* table, IlkValue row, int64_t* rowid, IlkError** error) {
  return give(rowid, error,
              [&] { return behind(database, "the database").insert(need(table, "the table"), need(row, "the row")); });
}

bool ilk_database_insert_all(IlkDatabase* database, const char* table, IlkValue rows, IlkError** error) {
  return succeed(error, [&] {
    return behind(database, "the database").insert_all(need(table, "the table"), need(rows, "the container"));
  });
}

bool ilk_database_insert_array(IlkDatabase* database, const char* table, const IlkType* type, const void* rows,
                               size_t count, IlkError** error) {
  return succeed(error, [&] {
    if (!rows && count != 0) ilk::capi::refuse_null("the array");
    const ilk::Type& row_type = need(type, "the type");
    const auto row_at = [&](std::size_t index) {
      return ilk::View(row_type, static_cast<const char*>(rows) + index * row_type.size(), true);
    };
    return behind(database, "the database").insert_each(need(table, "the table"), count, row_at);
  });
}

bool ilk_database_execute(IlkDatabase* database, const char* sql, const IlkArguments* arguments, int64_t* changed,
                          IlkError** error) {
  return give(changed, error, [&] {
    return behind(database, "the database").execute_with(need(sql, "the SQL"), CheckedArguments(arguments));
  });
}

bool ilk_database_execute_script(IlkDatabase* database, const char* sql, IlkError** error) {
  return succeed(error, [&] { return behind(database, "the database").execute_script(need(sql, "the SQL")); });
}

bool ilk_database_copy_all(IlkDatabase* database, const IlkType* type, const char* sql, const IlkArguments* arguments,
                           IlkValue* out, IlkError** error) {
  return give(out, error, [&] {
    const ilk::Type& row_type = need(type, "the type");
    return ilk::Result<ilk::Value>(start_query(database, sql, arguments).read_all(row_type).value());
  });
}

bool ilk_database_copy_one(IlkDatabase* database, const IlkType* type, const char* sql, const IlkArguments* arguments,
                           IlkValue* out, IlkError** error) {
  return give(out, error, [&] {
    const ilk::Type& row_type = need(type, "the type");
    return start_query(database, sql, arguments).read_one(row_type);
  });
}

IlkRows* ilk_rows_create(IlkDatabase* database, const char* sql, const IlkArguments* arguments, IlkError** error) {
  return attempt(error, [&] { return new IlkRows{start_query(database, sql, arguments)}; });
}

void ilk_rows_release(IlkRows* rows) { delete rows; }

size_t ilk_rows_get_column_count(const IlkRows* rows) { return rows ? rows->behind.columns().size() : 0; }

IlkText ilk_rows_get_column_name(const IlkRows* rows, size_t position) {
  return position < ilk_rows_get_column_count(rows) ? ilk::to_c(rows->behind.columns()[position]) : IlkText{};
}

bool ilk_rows_next(IlkRows* rows, bool* has_row, IlkError** error) {
  return give(has_row, error, [&] { return behind(rows, "the handle of the rows").next(); });
}

bool ilk_rows_copy_value(IlkRows* rows, const IlkType* type, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return behind(rows, "the handle of the rows").read(need(type, "the type")); });
}

bool ilk_rows_scan(IlkRows* rows, IlkValue target, IlkError** error) {
  return succeed(error, [&] { return behind(rows, "the handle of the rows").scan(need(target, "the target")); });
}

IlkTransaction* ilk_transaction_create(IlkDatabase* database, IlkError** error) {
  return attempt(error, [&] { return new IlkTransaction{behind(database, "the database").begin().value()}; });
}

bool ilk_transaction_commit(IlkTransaction* transaction, IlkError** error) {
  return succeed(error, [&] { return behind(transaction, "the transaction").commit(); });
}

void ilk_transaction_release(IlkTransaction* transaction) { delete transaction; }
