// Inserting rows, and foreseeing what a column's affinity would do to them.
#include <algorithm>
#include <cmath>

#include "failure.hpp"
#include "sqlite.hpp"

namespace ilk::sql::sqlite {
namespace {

/// Whether it is a decimal literal, with any spaces around it.
[[gnu::noinline]] bool looks_like_number(std::string_view text) {
  const auto take = [&](std::string_view letters, std::size_t most = std::string_view::npos) {
    const std::size_t count = std::min({text.find_first_not_of(letters), text.size(), most});
    text.remove_prefix(count);
    return count;
  };
  constexpr std::string_view spaces = " \t\n\v\f\r", digits = "0123456789";
  take(spaces), take("+-", 1);
  std::size_t digit_count = take(digits);
  if (take(".", 1) != 0) digit_count += take(digits);
  if (digit_count == 0 || (take("eE", 1) != 0 && (take("+-", 1), take(digits)) == 0)) return false;
  take(spaces);
  return text.empty() || text.front() == '\0';
}

bool fits_a_double(std::int64_t number) {
  const auto rounded = static_cast<double>(number);
  return rounded < 0x1p63 && static_cast<std::int64_t>(rounded) == number;
}

/// The later forms of this call would compile it again for a changed table, whose affinities have not been checked.
Compiled compile_for_this_schema(sqlite3* db, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  check(db, sqlite3_prepare(db, sql.c_str(), -1, &statement, nullptr));
  return Compiled(statement);
}

class SqliteInserter final : public Inserter {
 public:
  SqliteInserter(sqlite3* db, Compiled compiled, std::vector<Affinity> affinities, bool has_rowid,
                 const Options& options)
      : db_(db),
        compiled_(std::move(compiled)),
        affinities_(std::move(affinities)),
        has_rowid_(has_rowid),
        allow_unsigned_zero_(options.allow_unsigned_zero),
        lifetime_(options.pause ? SQLITE_TRANSIENT : SQLITE_STATIC) {}

  std::size_t find_change(std::span<const Cell> row) const override {
    std::size_t position = 0;
    while (position < row.size() && is_kept(row[position], affinities_[position])) ++position;
    return position;
  }

  std::string explain_change(std::span<const Cell> row, std::size_t position) const override {
    const Cell& cell = row[position];
    if (affinities_[position] == Affinity::text)
      return "the column is declared as text, so SQLite would turn a number into text";
    if (cell.storage == Storage::text)
      return fmt::format("the column is numeric, so SQLite would turn the text {} into a number",
                         in_quotes(cell.bytes));
    if (cell.storage == Storage::integer)
      return fmt::format("the column is REAL, so SQLite would round {}", cell.integer);
    return "SQLite would store -0.0 as 0.0; the option allow_unsigned_zero lets it";
  }

  bool insert(std::span<const Cell> row) override {
    bind_cells(compiled_.get(), row, lifetime_);
    sqlite3_step(compiled_.get());
    const int code = sqlite3_reset(compiled_.get());
    if (code != SQLITE_SCHEMA) check(db_, code);
    return code != SQLITE_SCHEMA;
  }

  // Where no rowid was made, SQLite still gives that of an earlier row.
  std::int64_t last_id() const override {
    return has_rowid_ && sqlite3_changes64(db_) != 0 ? sqlite3_last_insert_rowid(db_) : 0;
  }

  // Starting and ending a statement takes longer than storing a row.
  std::size_t batch_size() const override {
    if (affinities_.empty()) return 1;
    return std::clamp<std::size_t>(1000 / affinities_.size(), 1, 50);
  }

  void insert_batch(std::span<const Cell> rows) override {
    if (!batch_) {
      std::string sql = sqlite3_sql(compiled_.get());
      const std::string values = ", " + sql.substr(sql.rfind('('));
      for (std::size_t count = 1; count < batch_size(); ++count) sql += values;
      batch_ = compile_for_this_schema(db_, sql);
    }
    bind_cells(batch_.get(), rows, SQLITE_STATIC);
    sqlite3_step(batch_.get());
    check(db_, sqlite3_reset(batch_.get()));
  }

 private:
  [[nodiscard]] bool is_kept(const Cell& cell, Affinity affinity) const {
    if ((cell.storage == Storage::integer && affinity == Affinity::numeric) || affinity == Affinity::none) [[likely]]
      return true;
    switch (cell.storage) {
      case Storage::integer:
        return affinity == Affinity::real && fits_a_double(cell.integer);
      case Storage::real:
        return affinity != Affinity::text && (cell.real != 0 || !std::signbit(cell.real) || allow_unsigned_zero_);
      case Storage::text:
        return affinity == Affinity::text || !looks_like_number(cell.bytes);
      default:
        return true;
    }
  }

  sqlite3* db_;
  Compiled compiled_;
  Compiled batch_;
  std::vector<Affinity> affinities_;
  bool has_rowid_;
  bool allow_unsigned_zero_;
  sqlite3_destructor_type lifetime_;  // What runs in a pause may change the object that a row borrows from.
};

}  // namespace

Affinity affinity_of(std::string_view declared_type) {
  const std::string words = folded_name(declared_type);
  const auto has = [&](std::string_view part) { return words.find(part) != words.npos; };
  if (has("int")) return Affinity::numeric;
  if (has("char") || has("clob") || has("text")) return Affinity::text;
  if (has("blob") || words.empty()) return Affinity::none;
  return has("real") || has("floa") || has("doub") ? Affinity::real : Affinity::numeric;
}

std::unique_ptr<Inserter> make_inserter(sqlite3* db, const std::string& sql, std::vector<Affinity> affinities,
                                        bool has_rowid, const Options& options) {
  return std::make_unique<SqliteInserter>(db, compile_for_this_schema(db, sql), std::move(affinities), has_rowid,
                                          options);
}

}  // namespace ilk::sql::sqlite
