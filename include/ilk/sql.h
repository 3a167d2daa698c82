/* Values of any type as the rows of an SQLite database, from C. Link to ilk::sql.
 *
 * Each function is the one of the same name in <ilk/sql.hpp>, with the ownership and the errors of <ilk/ilk.h>.
 * A database, with its rows and transactions, is for one thread at a time. They may be released in any order. */
#pragma once

#include <ilk/ilk.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct IlkDatabase IlkDatabase;
typedef struct IlkRows IlkRows;
typedef struct IlkTransaction IlkTransaction;

enum IlkDatabaseFlags {
  ILK_DATABASE_READ_ONLY = 1 << 0,
  ILK_DATABASE_SKIP_UNKNOWN_COLUMNS = 1 << 1,
  ILK_DATABASE_ALLOW_UNSIGNED_ZERO = 1 << 2,
};

/* Opens a file, creating it if need be, or ":memory:". A negative timeout is the default, of five seconds. */
ILK_API IlkDatabase* ilk_database_create(const char* path, uint32_t flags, int32_t busy_timeout_ms, IlkError** error);
/* The connection closes once its rows and transactions have been released too. */
ILK_API void ilk_database_release(IlkDatabase* database);

/* Creates the table, or brings it up to date. `key` is null, or names columns and ends with null. */
ILK_API bool ilk_database_create_table(IlkDatabase* database, const char* table, const IlkType* type,
                                       const char* const* key, IlkError** error);
ILK_API bool ilk_database_insert(IlkDatabase* database, const char* table, IlkValue row, int64_t* rowid,
                                 IlkError** error);
/* Inserts every element of a container or, after a failure, none. */
ILK_API bool ilk_database_insert_all(IlkDatabase* database, const char* table, IlkValue rows, IlkError** error);
/* The same for a C array of `count` values of `type`. */
ILK_API bool ilk_database_insert_array(IlkDatabase* database, const char* table, const IlkType* type, const void* rows,
                                       size_t count, IlkError** error);

ILK_API bool ilk_database_execute(IlkDatabase* database, const char* sql, const IlkArguments* arguments,
                                  int64_t* changed, IlkError** error);
ILK_API bool ilk_database_execute_script(IlkDatabase* database, const char* sql, IlkError** error);

/* An Array of all the rows, and the only row. */
ILK_API bool ilk_database_copy_all(IlkDatabase* database, const IlkType* type, const char* sql,
                                   const IlkArguments* arguments, IlkValue* out, IlkError** error);
ILK_API bool ilk_database_copy_one(IlkDatabase* database, const IlkType* type, const char* sql,
                                   const IlkArguments* arguments, IlkValue* out, IlkError** error);

/* Starts a query, whose rows come one at a time. */
ILK_API IlkRows* ilk_rows_create(IlkDatabase* database, const char* sql, const IlkArguments* arguments,
                                 IlkError** error);
ILK_API void ilk_rows_release(IlkRows* rows);
ILK_API size_t ilk_rows_get_column_count(const IlkRows* rows);
ILK_API IlkText ilk_rows_get_column_name(const IlkRows* rows, size_t position);
/* `*has_row` is false at the end. */
ILK_API bool ilk_rows_next(IlkRows* rows, bool* has_row, IlkError** error);
/* The row as a new value, or assigned to `target`, which may come from ilk_value_at_address. */
ILK_API bool ilk_rows_copy_value(IlkRows* rows, const IlkType* type, IlkValue* out, IlkError** error);
ILK_API bool ilk_rows_scan(IlkRows* rows, IlkValue target, IlkError** error);

ILK_API IlkTransaction* ilk_transaction_create(IlkDatabase* database, IlkError** error);
ILK_API bool ilk_transaction_commit(IlkTransaction* transaction, IlkError** error);
/* Rolls it back, unless it has been committed. */
ILK_API void ilk_transaction_release(IlkTransaction* transaction);

#ifdef __cplusplus
}
#endif
