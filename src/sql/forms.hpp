// The stored form of a value that takes one column. Databases hold these forms, so none of them may ever change.
#pragma once

#include <forward_list>

#include "driver.hpp"

namespace ilk::sql {

enum class Form : std::uint8_t { boolean, integer, real, text, bytes, enumerator, time, any, json };

/// Keeps alive what cells borrow.
class Scratch {
 public:
  std::string_view keep(std::string text) { return texts_.emplace_front(std::move(text)); }
  View keep(Value value) { return values_.emplace_front(std::move(value)); }

 private:
  std::forward_list<std::string> texts_;
  std::forward_list<Value> values_;
};

/// Whatever has no plainer form is JSON.
Form form_of(const Type& type);
Storage storage_of(Form form);

/// The cell may borrow from `value`.
Cell encode(Form form, View value, Scratch& scratch);
/// The same by the value's own type, through any optional or pointer, as for a parameter.
void encode_by_type(View value, Cell& cell, Scratch& scratch);
/// A new value of `type`. For an interface, that is the content, which is void for NULL.
Value decode(Form form, const Type& type, const Cell& cell);
/// The same for `any`, but that text is a view of the cell.
Value borrow_any(const Cell& cell);

/// Whether a pointer is stored as what it points to, or NULL. One to anything else is JSON, which can recurse.
bool points_to_plain_value(const Type& type);

}  // namespace ilk::sql
