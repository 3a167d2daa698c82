// How a type spreads over columns.
#pragma once

#include <deque>
#include <unordered_map>

#include "failure.hpp"
#include "shortcut.hpp"

namespace ilk::sql {

[[gnu::cold]] inline Error within_column(const Error& error, std::string_view name) {
  return name.empty() ? error : error.within(fmt::format("column {}: ", in_quotes(name)), name);
}

/// Gives what `step` gives, and names the column in its failure.
template <class Step>
auto in_column(std::string_view name, Step step) {
  try {
    return step();
  } catch (const Exception& failure) {
    throw Exception(within_column(failure.error(), name));
  }
}

/// A value within a row, or the row itself. Its columns lie side by side.
struct Part {
  enum class Shape : std::uint8_t {
    column,
    record,    ///< It has a part for each field.
    nullable,  ///< It is null if all its columns are NULL, and otherwise holds its one part.
    own_form,  ///< It is made from its one part.
  };

  const Type* type;
  const Part* parent;
  std::string name;  ///< Such as "author.name". Empty for the row.
  Shape shape = Shape::column;
  std::optional<StoredField> field = {};  ///< In its parent, if that is a record.
  std::vector<const Part*> parts = {};
  bool has_dict = false;
  std::size_t first_column = 0;
  std::size_t end_column = 0;

  [[nodiscard]] bool is_required() const { return field && field->is_required; }

  template <class Step>
  auto attempt(Step step) const {
    return in_column(name, step);
  }
};

struct Column {
  const Part* part;
  Form form;
  std::vector<std::string> names;  ///< Its name, and then its former ones.
  bool is_nullable;
  bool is_key;
  std::optional<Shortcut> shortcut;

  [[nodiscard]] const std::string& name() const { return names.front(); }
};

/// Which of a layout's columns to work on.
class Selection {
 public:
  Selection() = default;
  Selection(std::size_t size, bool chosen) : chosen_(size, chosen) {}

  void set(std::size_t column, bool chosen = true) { chosen_[column] = chosen; }
  [[nodiscard]] bool has_any_of(const Part& part) const { return std::ranges::count(of(part), true) != 0; }
  [[nodiscard]] bool has_all_of(const Part& part) const { return std::ranges::count(of(part), false) == 0; }

 private:
  [[nodiscard]] std::span<const std::uint8_t> of(const Part& part) const {
    return std::span(chosen_).subspan(part.first_column, part.end_column - part.first_column);
  }

  std::vector<std::uint8_t> chosen_;
};

struct Layout {
  /// Fails, naming the member, for a type that cannot be stored. The elements of a tuple are each laid out as a row.
  explicit Layout(const Type& row_type);
  Layout(const Layout&) = delete;

  [[nodiscard]] const Part& row() const { return parts.front(); }
  [[nodiscard]] bool is_for(const Type& other) const { return *type == other && version == descriptions_version(); }
  /// Fails unless its columns have names, as those of a struct do.
  void check_named() const;

  /// Stores the chosen columns of `value`, which is what `part` stands for, in their places among `cells`.
  void write(const Part& part, View value, const Selection& chosen, std::span<Cell> cells, Scratch& scratch) const;

  Ref<const Type> type;
  std::uint32_t version;
  std::deque<Part> parts;
  std::vector<Column> columns;
};

/// Finds the columns of one part by any of their names. Two that share a name are an error.
class ColumnIndex {
 public:
  ColumnIndex(const Layout& layout, const Part& part);

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// For a name that was not found.
  [[nodiscard]] std::string suggestion(std::string_view name) const;

 private:
  std::vector<std::string_view> names_;
  std::unordered_map<std::string, std::size_t> by_name_;
};

/// An object to restore, as its default constructor leaves it. A run-time class's hooks are not called.
Value blank_object(const Type& type);
/// The object that `value` is or leads to, as its real class.
View open_row(View value);

/// What a map holds, or an instance holds in its dict. Other rows have none.
using LooseValues = std::vector<std::pair<std::string, Value>>;
LooseValues loose_values(View row);

}  // namespace ilk::sql
