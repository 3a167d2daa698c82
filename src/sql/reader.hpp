// From the rows of one result to values of one type.
#pragma once

#include "layout.hpp"

namespace ilk::sql {

class Reader {
 public:
  /// Matches the result's columns with the type's, or fails.
  Reader(const Type& type, std::span<const std::string> columns, bool skip_unknown);

  [[nodiscard]] bool is_for(const Type& type) const { return layout_.is_for(type); }

  [[nodiscard]] Value make(std::span<const Cell> row) const;
  /// `blank` has just been made, and has the type.
  ILK_INLINE void fill(View blank, std::span<const Cell> row) const {
    char* const object = static_cast<char*>(blank.address());
    for (const Step& step : steps_) {
      if (!step.shortcut.store(object, row[step.source])) [[unlikely]]
        return fill_slowly(blank, row, selected_);
    }
    if (needs_more_) fill_slowly(blank, row, without_shortcut_);
  }

 private:
  struct Step {
    Shortcut shortcut;
    std::size_t source;
  };

  /// A column that goes into a Dict or an instance's dict.
  struct Loose {
    String name;
    std::size_t source;
  };

  void match_elements(std::span<const std::string> columns);
  void match(const Part& part, std::span<const std::string> columns, std::size_t first_source, bool skip_unknown);
  void check_required(const Part& part) const;
  void take(std::size_t column, std::size_t source);

  void fill_slowly(View blank, std::span<const Cell> row, const Selection& chosen) const;
  void fill_record(const Part& record, View object, std::span<const Cell> row, const Selection& chosen) const;
  [[nodiscard]] Value make_part(const Part& part, std::span<const Cell> row) const;
  [[nodiscard]] Value make_collection(std::span<const Cell> row) const;

  Layout layout_;
  bool is_collection_;                               // A Dict or an Array, which takes the columns as they come.
  std::vector<std::optional<std::size_t>> sources_;  // For each of the layout's columns.
  Selection selected_;
  Selection without_shortcut_;
  std::vector<Step> steps_;
  std::vector<Loose> loose_;
  bool needs_more_ = false;  // Than the steps.
};

}  // namespace ilk::sql
