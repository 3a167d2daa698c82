#include "schema.hpp"

#include <fmt/ranges.h>

namespace ilk::sql {
namespace {

class TableFitter {
 public:
  TableFitter(Connection& connection, std::string_view name, const Type& type, std::span<const std::string_view> key)
      : connection_(connection), name_(name), layout_(type) {
    layout_.check_named();
    if (layout_.columns.empty())
      refuse(ErrorKind::unsupported, "{} has no stored fields{}", type.name(),
             type.is_run_time_class() ? "; give it slots" : "");
    const ColumnIndex index(layout_, layout_.row());
    for (const std::string_view part : key) {
      const std::optional<std::size_t> column = index.find(part);
      if (!column)
        refuse(ErrorKind::no_such_member, "{} has no column {} to be the key{}", type.name(), in_quotes(part),
               index.suggestion(part));
      key_.push_back(layout_.columns[*column].name());
    }
    for (const Column& column : layout_.columns) {
      if (column.is_key && key.empty()) key_.push_back(column.name());
    }
  }

  void fit() {
    const Table table(connection_, name_);
    if (!table.exists()) return create();
    for (const Column& column : layout_.columns) {
      const ColumnDefinition* old = table.find(column.names);
      if (!old) continue;
      kept_.push_back(&column);
      if (folded_name(old->name) == folded_name(column.name())) continue;
      connection_.run_script(fmt::format("ALTER TABLE {} RENAME COLUMN {} TO {}", quoted_name(name_),
                                         quoted_name(old->name), quoted_name(column.name())));
    }
    check_key();
    for (const Column& column : layout_.columns) {
      if (!table.find(column.names)) column.part->attempt([&] { add(column); });
    }
  }

 private:
  /// A column that cannot be NULL has a default, so that the table still takes rows once the type has lost the field.
  void create() {
    TableDefinition definition{{}, key_};
    for (const Column& column : layout_.columns) {
      const bool is_key = std::ranges::count(key_, column.name()) != 0;
      definition.columns.push_back(
          {column.name(), storage_of(column.form), is_key || !column.is_nullable,
           is_key || column.is_nullable ? std::nullopt : initial_value(column, layout_.row())});
    }
    connection_.create_table(name_, definition);
  }

  void check_key() const {
    const Table table(connection_, name_);
    if (key_.empty() || std::ranges::is_permutation(key_, table.key(), {}, folded_name, folded_name)) return;
    refuse(ErrorKind::unsupported, "its key is ({}), which cannot be changed to ({})", fmt::join(table.key(), ", "),
           fmt::join(key_, ", "));
  }

  /// The rows that are there get the field's default value. Within an optional struct, only those that have one do.
  void add(const Column& column) {
    const Part* scope = column.part;
    std::vector<std::string> tests;
    for (; scope->parent; scope = scope->parent) {
      if (scope->parent->shape == Part::Shape::nullable && !(tests = presence_tests(*scope)).empty()) break;
    }
    const std::string rows = tests.empty() ? "" : fmt::format(" WHERE {}", fmt::join(tests, " OR "));
    const std::optional<Cell> initial = initial_value(column, *scope);
    if (!initial && connection_.prepare(fmt::format("SELECT 1 FROM {}{}", quoted_name(name_), rows))->start({})) {
      refuse(ErrorKind::unsupported, "the table has rows, and the field {}; add the column and its values yourself",
             is_required(column, *scope, false) ? "is required" : "has no default value that can be stored");
    }
    const bool has_default = initial && !column.is_nullable;
    connection_.add_column(name_,
                           {column.name(), storage_of(column.form), has_default, has_default ? initial : std::nullopt});
    if (!initial || has_default || initial->is_null()) return;
    const std::string update =
        fmt::format("UPDATE {} SET {} = ?{}", quoted_name(name_), quoted_name(column.name()), rows);
    connection_.execute(*connection_.prepare(update), {&*initial, 1});
  }

  [[nodiscard]] std::vector<std::string> presence_tests(const Part& part) const {
    std::vector<std::string> tests;
    for (const Column* column : kept_) {
      const std::size_t position = column->part->first_column;
      if (position >= part.first_column && position < part.end_column)
        tests.push_back(quoted_name(column->name()) + " IS NOT NULL");
    }
    return tests;
  }

  /// Whether the column lies in a required field that is new to the table. One in an absent struct does not count.
  [[nodiscard]] bool is_required(const Column& column, const Part& scope, bool is_null) const {
    bool found = false;
    for (const Part* part = column.part; part != &scope; part = part->parent) {
      if (is_null && part->shape == Part::Shape::nullable) found = false;
      found |= part->is_required() && presence_tests(*part).empty();
    }
    return found;
  }

  /// What the column holds for a new value of `scope`. Nothing if that is no default, or cannot be made or stored.
  std::optional<Cell> initial_value(const Column& column, const Part& scope) {
    Selection only(layout_.columns.size(), false);
    only.set(column.part->first_column);
    std::vector<Cell> cells(layout_.columns.size());
    try {
      Value& blank = blanks_[&scope];
      if (blank.is_void()) blank = blank_object(*scope.type);
      layout_.write(scope, blank, only, cells, scratch_);
    } catch (const Exception&) {
      return std::nullopt;
    }
    const Cell& cell = cells[column.part->first_column];
    return is_required(column, scope, cell.is_null()) ? std::nullopt : std::optional(cell);
  }

  Connection& connection_;
  std::string_view name_;
  Layout layout_;
  std::vector<std::string> key_;
  std::vector<const Column*> kept_;  // Those that the table had already.
  std::unordered_map<const Part*, Value> blanks_;
  Scratch scratch_;
};

}  // namespace

Table::Table(Connection& connection, std::string_view name) {
  quoted_name(name);  // Refuses one that SQLite would cut short.
  definition_ = connection.describe_table(name);
  for (const ColumnDefinition& column : definition_.columns)
    by_name_.emplace(folded_name(column.name), by_name_.size());
}

const ColumnDefinition* Table::find(std::span<const std::string> names) const {
  for (const std::string& name : names) {
    if (const auto found = by_name_.find(folded_name(name)); found != by_name_.end())
      return &definition_.columns[found->second];
  }
  return nullptr;
}

std::string Table::suggestion(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const ColumnDefinition& column : definition_.columns) names.push_back(column.name);
  return did_you_mean(name, names);
}

void fit_table(Connection& connection, std::string_view table, const Type& type,
               std::span<const std::string_view> key) {
  TableFitter(connection, table, type, key).fit();
}

}  // namespace ilk::sql
