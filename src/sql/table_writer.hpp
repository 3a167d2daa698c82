// From objects to the rows of one table.
#pragma once

#include <memory_resource>

#include "layout.hpp"

namespace ilk::sql {

class TableWriter {
  struct Plan;

 public:
  explicit TableWriter(std::string_view table) : name(table) {}

  const std::string name;

  /// Gives the row's id.
  std::int64_t insert(Connection& connection, View row);

  /// Inserts many rows in fewer statements, inside a transaction. A failure does not say which row is at fault.
  class Batch {
   public:
    Batch(TableWriter& writer, Connection& connection) : writer_(writer), connection_(connection) {}

    void add(View row);
    void flush();

   private:
    /// Copies a row among those that wait, so that what it borrows from may change or end.
    void hold(std::span<const Cell> row);

    static constexpr std::size_t max_bytes = 1 << 16;

    TableWriter& writer_;
    Connection& connection_;
    Plan* plan_ = nullptr;  // Of the rows that can wait, once one of them has shown that it is current.
    std::size_t full_size_ = 0;
    std::vector<Cell> waiting_;
    std::pmr::monotonic_buffer_resource bytes_;
    std::size_t byte_count_ = 0;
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
    [[nodiscard]] inline bool fits(const Type& row_type, const LooseValues& loose) const;
    /// Fills `cells`. False if the table would store one of them as another value.
    [[nodiscard]] bool encode_row(View row, const LooseValues& loose, Scratch& scratch);
    void encode_loose(const LooseValues& loose, Scratch& scratch);
    [[noreturn]] void refuse_change() const;
  };

  static constexpr std::size_t max_plans = 64;

  /// Makes `row` the object that it leads to, and gives its loose values.
  [[nodiscard]] inline LooseValues open(View& row) const;
  inline std::int64_t insert(Connection& connection, View row, const LooseValues& loose);
  /// Puts the plan for such rows first. Gives whether it had to be made.
  bool choose_plan(Connection& connection, const Type& type, const LooseValues& loose);
  [[nodiscard]] std::unique_ptr<Plan> make_plan(Connection& connection, const Type& type,
                                                const LooseValues& loose) const;

  std::vector<std::unique_ptr<Plan>> plans_;  // The one that was used last is first.
};

}  // namespace ilk::sql
