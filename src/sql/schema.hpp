// Tables: what they have, and making them fit a type.
#pragma once

#include "layout.hpp"

namespace ilk::sql {

/// A table as it is now.
class Table {
 public:
  Table(Connection& connection, std::string_view name);

  [[nodiscard]] bool exists() const { return !definition_.columns.empty(); }
  [[nodiscard]] std::span<const std::string> key() const { return definition_.key; }
  /// The column with the first of these names that any has, or null.
  [[nodiscard]] const ColumnDefinition* find(std::span<const std::string> names) const;
  [[nodiscard]] std::string suggestion(std::string_view name) const;

 private:
  TableDefinition definition_;
  std::unordered_map<std::string, std::size_t> by_name_;
};

/// Creates the table, or renames and adds columns. It belongs in a transaction.
void fit_table(Connection& connection, std::string_view table, const Type& type, std::span<const std::string_view> key);

}  // namespace ilk::sql
