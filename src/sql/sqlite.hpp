// The parts of the SQLite driver.
#pragma once

#include <sqlite3.h>

#include "driver.hpp"

namespace ilk::sql::sqlite {

struct Finalize {
  void operator()(sqlite3_stmt* statement) const noexcept { sqlite3_finalize(statement); }
};
using Compiled = std::unique_ptr<sqlite3_stmt, Finalize>;

/// Why the connection's last call failed with `code`.
[[gnu::cold]] Error last_error(sqlite3* db, int code);
inline void check(sqlite3* db, int code) {
  if (code != SQLITE_OK) [[unlikely]]
    throw Exception(last_error(db, code));
}

/// Compiles the first statement of `sql`, and takes it off the front. Null if there are only spaces and comments.
/// `sql` ends at its first null byte.
Compiled compile_first(sqlite3* db, std::string_view& sql);
void bind_cells(sqlite3_stmt* statement, std::span<const Cell> cells, sqlite3_destructor_type lifetime);
std::unique_ptr<Statement> make_statement(Compiled compiled);

/// How a column converts what it is given. It follows from the words in the column's declared type.
enum class Affinity : std::uint8_t { none, numeric, real, text };
Affinity affinity_of(std::string_view declared_type);

/// `sql` has one parameter for each of `affinities`.
std::unique_ptr<Inserter> make_inserter(sqlite3* db, const std::string& sql, std::vector<Affinity> affinities,
                                        bool has_rowid, const Options& options);

}  // namespace ilk::sql::sqlite
