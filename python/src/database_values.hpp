// Python objects as the rows and parameters of a database, and its rows as Python objects.
#pragma once

#include "conversion.hpp"

#include <ilk/sql.hpp>

namespace ilk::python {

/// What a signal's handler raised during a statement comes before the failure that it caused.
template <class T>
T unless_signalled(Result<T> result) {
  if (PyErr_Occurred()) throw Raised();
  return std::move(result).value();
}

/// An object or a dict as a row to insert. It lasts as long as the conversion.
View database_row(Conversion& conversion, PyObject* object);

/// The arguments of a statement, from those of a vectorcall.
class SqlArguments {
 public:
  /// The last of the values go with `names`, which is a tuple or null.
  SqlArguments(std::span<PyObject* const> values, PyObject* names);

  operator Arguments() const noexcept { return {views_, names_}; }

 private:
  Conversion conversion_;
  std::vector<View> views_;
  std::vector<std::string_view> names_;
};

/// The rows of a query, as instances of one Python class.
class RowStream {
 public:
  RowStream(const sql::Database& database, PyObject* python_class, std::string_view sql, const Arguments& arguments);

  /// Null at the end.
  Owned next() { return unless_signalled(rows_.next()) ? current() : Owned(); }
  /// The only row.
  Owned only();

 private:
  enum class Shape : std::uint8_t { instance, plain, any, tuple, dict };

  static Shape shape_of(PyObject* python_class);
  Owned current();
  Owned cell(std::size_t position);

  const Type& type_;
  Shape shape_;
  sql::Rows rows_;
  std::vector<Owned> keys_;  // Of a dict.
};

}  // namespace ilk::python
