// From objects to the rows of one table.
#pragma once

#include "layout.hpp"

namespace ilk::sql {

class TableWriter {
 public:
  explicit TableWriter(std::string_view table) : table_(table) {}

  /// Gives the row's id.
  std::int64_t insert(Connection& connection, View row);

  /// Inserts many rows in fewer statements, inside a transaction. A failure does not say which row is at fault.
  class Batch {
   public:
    Batch(TableWriter& writer, Connection& connection) : writer_(writer), connection_(connection) {}

    /// The row must not change until `flush`.
    void add(View row);
    void flush();

   private:
    TableWriter& writer_;
    Connection& connection_;
    const Type* type_ = nullptr;  // Of the rows that can wait, once one of them has shown that its plan is current.
    std::size_t full_size_ = 0;
    std::vector<Cell> waiting_;
    Scratch scratch_;
  };

 private:
  /// How rows of one type, with one list of loose names, go into the table as it was when this was made.
  struct Plan {
    std::optional<Layout> layout;  // None for a Dict.
    bool is_plain = false;         // Every value of the type is a whole row, with nothing loose.
    bool needs_more = false;
    Selection all;
    Selection without_shortcut;
    std::vector<std::string> names;  // The layout's columns and then the loose ones, as the row has them.
    std::vector<bool> takes_any;     // Whether each one's column may hold any value.
    std::unique_ptr<Inserter> inserter;
    std::vector<Cell> cells;

    [[nodiscard]] std::size_t field_count() const { return layout ? layout->columns.size() : 0; }
    [[nodiscard]] bool fits(const Type& row_type, const LooseValues& loose) const;
    void encode_row(View row, const LooseValues& loose, Scratch& scratch);
  };

  static constexpr std::size_t max_plans = 16;

  [[nodiscard]] std::unique_ptr<Plan> make_plan(Connection& connection, const Type& type,
                                                const LooseValues& loose) const;

  std::string table_;
  std::vector<std::unique_ptr<Plan>> plans_;  // The one that was used last is first.
};

}  // namespace ilk::sql
