// A statement that is being read.
#pragma once

#include "reader.hpp"
#include "session.hpp"

namespace ilk::sql {

class Query {
 public:
  /// Runs up to the first row, so that the columns are known and most failures come at once.
  Query(std::shared_ptr<Session> session, std::string_view sql, const Arguments& arguments);
  Query(const Query&) = delete;
  ~Query();

  [[nodiscard]] std::span<const std::string> columns() const { return prepared_->columns; }

  void expect(const Type& type);
  inline bool next();  // These two are for rows.cpp alone.
  inline void fill(View blank);
  Value read(const Type& type);
  Value cell(std::size_t position) const;
  /// `fill` and then `next`, in the one call that a loop over many rows can afford.
  bool fill_and_advance(View blank);

 private:
  enum class Position : std::uint8_t { before_first, on_row, at_end, failed };

  void check_on_row() const;
  /// Calls `use` with the reader for `type`, and names the row in its failure.
  template <class Use>
  auto with_row(const Type& type, Use use);

  std::shared_ptr<Session> session_;
  Recent<Prepared>::Loan prepared_;
  std::size_t row_number_ = 0;
  Position position_ = Position::before_first;
  bool has_first_ = false;
  bool is_reading_ = false;
};

}  // namespace ilk::sql
