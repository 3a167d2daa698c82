#include "reader.hpp"

#include <unordered_set>

#include <ilk/classes.hpp>

namespace ilk::sql {
namespace {

void check_distinct(std::span<const std::string> columns) {
  std::unordered_set<std::string> seen;
  for (const std::string& name : columns) {
    if (seen.insert(folded_name(name)).second) continue;
    refuse(ErrorKind::ambiguous,
           "the result has two columns called {}; name each with AS, and a nested struct's as \"field.{}\"",
           in_quotes(name), name);
  }
}

Value loose_value(const String& name, const Cell& cell) {
  return in_column(name.text(), [&] { return decode(Form::any, type_of<Value>(), cell); });
}

/// An optional or a pointer that holds `content`. A pointer can own only what lies in an object.
Value holding(const Type& type, Value content) {
  if (type.kind() == Kind::pointer && !content.can_addr()) content = content.copy().value();
  return type.create(std::move(content)).value();
}

}  // namespace

Reader::Reader(const Type& type, std::span<const std::string> columns, bool skip_unknown)
    : layout_(type),
      is_collection_(type == Dict::class_type() || type == Array::class_type()),
      sources_(layout_.columns.size()),
      selected_(layout_.columns.size(), false),
      without_shortcut_(selected_) {
  if (is_collection_) {
    if (type == Dict::class_type()) check_distinct(columns);
    for (const std::string& name : columns) loose_.push_back({String::make(name).value(), loose_.size()});
  } else if (is_tuple(type)) {
    match_elements(columns);
  } else {
    match(layout_.row(), columns, 0, skip_unknown);
  }
  needs_more_ = !loose_.empty() || without_shortcut_.has_any_of(layout_.row());
}

void Reader::match_elements(std::span<const std::string> columns) {
  if (columns.size() != layout_.columns.size())
    refuse(ErrorKind::wrong_type, "expected {} columns, got {}", layout_.columns.size(), columns.size());
  for (const Part* element : layout_.row().parts) {
    const std::size_t first = element->first_column;
    match(*element, columns.subspan(first, element->end_column - first), first, false);
  }
}

void Reader::match(const Part& part, std::span<const std::string> columns, std::size_t first_source,
                   bool skip_unknown) {
  if (part.end_column - part.first_column == 1 && layout_.columns[part.first_column].name().empty()) {
    if (columns.size() != 1) refuse(ErrorKind::wrong_type, "expected 1 column, got {}", columns.size());
    return take(part.first_column, first_source);
  }
  check_distinct(columns);
  const ColumnIndex index(layout_, part);
  for (std::size_t position = 0; position < columns.size(); ++position) {
    const std::string& name = columns[position];
    if (const std::optional<std::size_t> column = index.find(name)) {
      if (const std::optional<std::size_t> other = sources_[*column]) {
        refuse(ErrorKind::ambiguous, "the columns {} and {} are both for one field",
               in_quotes(columns[*other - first_source]), in_quotes(name));
      }
      take(*column, first_source + position);
    } else if (part.has_dict) {
      loose_.push_back({String::make(name).value(), position});
    } else if (!skip_unknown) {
      const std::string hint = index.suggestion(name);
      refuse(ErrorKind::no_such_member, "no field takes the column {}{}", in_quotes(name),
             hint.empty() ? "; select only the fields' columns, or set skip_unknown_columns" : hint);
    }
  }
  check_required(part);
}

/// An optional struct that has no column is absent, and so lacks nothing.
void Reader::check_required(const Part& part) const {
  if (part.first_column != part.end_column && !selected_.has_any_of(part)) {
    if (part.is_required())
      refuse(ErrorKind::no_such_key, "the result lacks the required column {}",
             in_quotes(layout_.columns[part.first_column].name()));
    if (part.shape == Part::Shape::nullable) return;
  }
  for (const Part* inner : part.parts) check_required(*inner);
}

void Reader::take(std::size_t column, std::size_t source) {
  sources_[column] = source;
  selected_.set(column);
  const std::optional<Shortcut>& shortcut = layout_.columns[column].shortcut;
  shortcut ? steps_.push_back({*shortcut, source}) : without_shortcut_.set(column);
}

Value Reader::make(std::span<const Cell> row) const {
  if (is_collection_) return make_collection(row);
  if (layout_.row().shape != Part::Shape::record) return make_part(layout_.row(), row);
  Value object = blank_object(*layout_.type);
  fill(object, row);
  return object;
}

Value Reader::make_collection(std::span<const Cell> row) const {
  if (*layout_.type == Array::class_type()) {
    Array array;
    for (const auto& [name, source] : loose_) array.append(loose_value(name, row[source])).value();
    return array;
  }
  Dict dict;
  for (const auto& [name, source] : loose_) dict.put(name, loose_value(name, row[source])).value();
  return dict;
}

void Reader::fill_slowly(View blank, std::span<const Cell> row, const Selection& chosen) const {
  if (layout_.row().shape != Part::Shape::record) return blank.assign(make(row)).value();
  fill_record(layout_.row(), blank, row, chosen);
  for (const auto& [name, source] : loose_) dict_set(blank, name.text(), loose_value(name, row[source])).value();
}

void Reader::fill_record(const Part& record, View object, std::span<const Cell> row, const Selection& chosen) const {
  for (const Part* part : record.parts) {
    if (!chosen.has_any_of(*part)) continue;
    const StoredField& field = *part->field;
    if (part->shape == Part::Shape::record && field.offset) {
      fill_record(*part, View(*part->type, static_cast<char*>(object.address()) + *field.offset), row, chosen);
      continue;
    }
    Value value;
    if (part->shape == Part::Shape::record) {
      value = part->attempt([&] { return field.load(object).value().copy().value(); });
      fill_record(*part, value, row, chosen);
    } else {
      value = make_part(*part, row);
    }
    part->attempt(
        [&] { field.store(object, value.is_void() ? argument(nullptr) : argument(std::move(value))).value(); });
  }
}

Value Reader::make_part(const Part& part, std::span<const Cell> row) const {
  if (part.shape == Part::Shape::column) {
    const Cell& cell = row[*sources_[part.first_column]];
    return part.attempt([&] { return decode(layout_.columns[part.first_column].form, *part.type, cell); });
  }
  if (part.shape == Part::Shape::record) {
    Value object = part.attempt([&] { return blank_object(*part.type); });
    fill_record(part, object, row, selected_);
    return object;
  }
  const auto is_null = [&](std::optional<std::size_t> source) { return !source || row[*source].is_null(); };
  if (part.shape == Part::Shape::nullable &&
      std::all_of(sources_.data() + part.first_column, sources_.data() + part.end_column, is_null))
    return part.attempt([&] { return part.type->create().value(); });
  Value content = make_part(*part.parts[0], row);
  return part.attempt([&] {
    if (part.shape == Part::Shape::nullable) return holding(*part.type, std::move(content));
    return from_own_form(*part.type, argument(std::move(content))).value();
  });
}

}  // namespace ilk::sql
