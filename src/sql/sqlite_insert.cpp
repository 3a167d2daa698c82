// Inserting rows, and foreseeing what a column's affinity would do to them.
#include <algorithm>
#include <cmath>

#include "failure.hpp"
#include "sqlite.hpp"

namespace ilk::sql::sqlite {
namespace {

/// Whether it is a decimal literal, with any spaces around it.
bool looks_like_number(std::string_view text) {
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

/// The later forms of this call would compile it again for a changed table, whose affinities have not been checked.
Compiled compile_for_this_schema(sqlite3* db, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  check(db, sqlite3_prepare(db, sql.c_str(), -1, &statement, nullptr));
  return Compiled(statement);
}

class SqliteInserter final : public Inserter {
 public:
  SqliteInserter(sqlite3* db, Compiled compiled, std::vector<Affinity> affinities, bool allow_unsigned_zero,
                 bool copies)
      : db_(db),
        compiled_(std::move(compiled)),
        affinities_(std::move(affinities)),
        allow_unsigned_zero_(allow_unsigned_zero),
        lifetime_(copies ? SQLITE_TRANSIENT : SQLITE_STATIC) {}

  std::optional<Change> find_change(std::span<const Cell> row) const override {
    for (std::size_t position = 0; position < row.size(); ++position) {
      if (!is_kept(row[position], affinities_[position])) [[unlikely]]
        return Change{position, explain(row[position], affinities_[position])};
    }
    return std::nullopt;
  }

  std::optional<std::int64_t> insert(std::span<const Cell> row) override {
    bind_cells(compiled_.get(), row, lifetime_);
    sqlite3_step(compiled_.get());
    const int code = sqlite3_reset(compiled_.get());
    if (code == SQLITE_SCHEMA) return std::nullopt;
    check(db_, code);
    return sqlite3_last_insert_rowid(db_);
  }

  // Starting and ending a statement takes longer than storing a row. Cells that must be copied at once cannot wait.
  std::size_t batch_size() const override {
    if (lifetime_ != SQLITE_STATIC || affinities_.empty()) return 1;
    return std::clamp<std::size_t>(1000 / affinities_.size(), 1, 50);
  }

  void insert_batch(std::span<const Cell> rows) override {
    if (!batch_) {
      std::string sql = sqlite3_sql(compiled_.get());
      const std::string values = ", " + sql.substr(sql.rfind('('));
      for (std::size_t count = 1; count < batch_size(); ++count) sql += values;
      batch_ = compile_for_this_schema(db_, sql);
    }
    bind_cells(batch_.get(), rows, lifetime_);
    sqlite3_step(batch_.get());
    check(db_, sqlite3_reset(batch_.get()));
  }

 private:
  [[nodiscard]] bool is_kept(const Cell& cell, Affinity affinity) const {
    if (affinity == Affinity::none) return true;
    switch (cell.storage) {
      case Storage::integer:
        if (affinity != Affinity::real) return affinity == Affinity::numeric;
        return static_cast<long double>(static_cast<double>(cell.integer)) == static_cast<long double>(cell.integer);
      case Storage::real:
        return affinity != Affinity::text && (cell.real != 0 || !std::signbit(cell.real) || allow_unsigned_zero_);
      case Storage::text:
        return affinity == Affinity::text || !looks_like_number(cell.bytes());
      default:
        return true;
    }
  }

  [[gnu::cold]] static std::string explain(const Cell& cell, Affinity affinity) {
    if (affinity == Affinity::text) return "the column is declared as text, so SQLite would turn a number into text";
    if (cell.storage == Storage::text)
      return fmt::format("the column is numeric, so SQLite would turn the text {} into a number",
                         in_quotes(cell.bytes()));
    if (cell.storage == Storage::integer)
      return fmt::format("the column is REAL, so SQLite would round {}", cell.integer);
    return "SQLite would store -0.0 as 0.0; the option allow_unsigned_zero lets it";
  }

  sqlite3* db_;
  Compiled compiled_;
  Compiled batch_;
  std::vector<Affinity> affinities_;
  bool allow_unsigned_zero_;
  sqlite3_destructor_type lifetime_;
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
                                        bool allow_unsigned_zero, bool copies) {
  return std::make_unique<SqliteInserter>(db, compile_for_this_schema(db, sql), std::move(affinities),
                                          allow_unsigned_zero, copies);
}

}  // namespace ilk::sql::sqlite
