#include "layout.hpp"

#include <ilk/classes.hpp>
#include <ilk/json.hpp>
#include <ilk/reflect.hpp>

namespace ilk::sql {
namespace {

constexpr std::size_t max_parts = 10 * max_columns;
constexpr std::size_t max_names = 256;  // Of one column. Former names multiply with each struct on the way to it.

bool is_marked_key(const Member& member) {
  const FieldTag* tag = member.metadata().find<FieldTag>();
  const std::string options = tag ? tag_value(tag->text, "db").value_or("") + ',' : "";
  return member.metadata().find<Key>() || options.find(",key,") != options.npos;
}

class LayoutBuilder {
 public:
  /// What a part takes over from those around it.
  struct Context {
    std::vector<std::string> names = {""};
    std::optional<std::size_t> offset = 0;  // In the row.
    const Type* wrapper = nullptr;          // The optional that it is in, if that is what lies at the offset.
    std::size_t depth = 0;
    bool is_nullable = false;
    bool is_key = false;
  };

  explicit LayoutBuilder(Layout& layout) : layout_(layout) {}

  Part& add(const Type& type, const Part* parent, Context context) {
    if (++context.depth > max_composed_depth)
      refuse(ErrorKind::unsupported, "its structs nest more than {} deep", max_composed_depth);
    if (layout_.parts.size() == max_parts) refuse(ErrorKind::unsupported, "it has more than {} members", max_parts);
    Part& part = layout_.parts.emplace_back(Part{&type, parent, context.names.front()});
    part.first_column = layout_.columns.size();
    part.attempt([&] { check_data_form(type).value(); });
    if (const Type* data = part.attempt([&] { return own_form(type).value(); })) {
      context.offset.reset();
      add_content(part, Part::Shape::own_form, *data, context);
    } else if (type.kind() == Kind::optional || points_to_plain_value(type)) {
      if (std::exchange(context.wrapper, &type)) context.offset.reset();
      context.is_nullable = true;
      add_content(part, Part::Shape::nullable, *type.elem(), context);
    } else if (type.kind() == Kind::structure && (!is_tuple(type) || !parent)) {
      add_fields(part, context);
    } else {
      add_column(part, std::move(context));
    }
    part.end_column = layout_.columns.size();
    return part;
  }

 private:
  void add_content(Part& part, Part::Shape shape, const Type& content, Context& context) {
    part.shape = shape;
    part.parts = {&add(content, &part, std::move(context))};
  }

  void add_fields(Part& record, const Context& outer) {
    StoredClass stored = record.attempt([&] { return stored_class(*record.type, "db").value(); });
    record.shape = Part::Shape::record;
    record.has_dict = stored.has_dict;
    if (record.has_dict && record.parent)
      refuse(ErrorKind::unsupported, "{} has a dict, so it can only be a whole row", record.type->name());
    for (StoredField& field : stored.fields) {
      Context inner = outer;
      if (!is_tuple(*record.type)) inner.names = names_of(field, outer.names);
      inner.offset =
          outer.offset && !outer.wrapper && field.offset ? std::optional(*outer.offset + *field.offset) : std::nullopt;
      inner.is_key |= is_marked_key(*field.member);
      Part& part = add(field.type(), &record, std::move(inner));
      part.field = std::move(field);
      record.parts.push_back(&part);
    }
  }

  static std::vector<std::string> names_of(const StoredField& field, const std::vector<std::string>& outer) {
    std::vector<std::string> names;
    for (const std::string& around : outer) {
      const std::string prefix = around.empty() ? "" : around + '.';
      names.push_back(prefix + field.name);
      for (const std::string& former : field.former_names) names.push_back(prefix + former);
    }
    if (names.size() > max_names) refuse(ErrorKind::unsupported, "{} has more than {} names", names[0], max_names);
    return names;
  }

  void add_column(const Part& part, Context context) {
    if (layout_.columns.size() == max_columns)
      refuse(ErrorKind::unsupported, "it has more than {} columns", max_columns);
    const Form form = form_of(*part.type);
    if (form == Form::json) part.attempt([&] { json::check(*part.type).value(); });
    const bool is_nullable = context.is_nullable || form == Form::any || part.type->kind() == Kind::pointer;
    layout_.columns.push_back({&part, form, std::move(context.names), is_nullable, context.is_key, std::nullopt});
    if (context.offset)
      layout_.columns.back().shortcut =
          Shortcut::make(context.wrapper ? *context.wrapper : *part.type, *context.offset);
  }

  Layout& layout_;
};

/// A property gives what its pointer points to, where a field gives the pointer.
View as_declared(const Part& part, View value, Scratch& scratch) {
  const bool is_opened = part.type->kind() == Kind::pointer && value.type() != *part.type;
  return is_opened && part.shape == Part::Shape::column ? scratch.keep(part.type->create(value).value()) : value;
}

}  // namespace

Layout::Layout(const Type& row_type) : type(row_type), version(descriptions_version()) {
  try {
    LayoutBuilder(*this).add(row_type, nullptr, {});
  } catch (const Exception& failure) {
    refuse_within(failure, fmt::format("{} has no form in SQL: ", row_type.name()));
  }
}

void Layout::check_named() const {
  if (is_tuple(*type) || (columns.size() == 1 && columns[0].name().empty()))
    refuse(ErrorKind::wrong_type, "expected a struct or a class, whose fields name the columns, got {}", type->name());
}

void Layout::write(const Part& part, View value, const Selection& chosen, std::span<Cell> cells,
                   Scratch& scratch) const {
  const std::span<Cell> own = cells.subspan(part.first_column, part.end_column - part.first_column);
  switch (part.shape) {
    case Part::Shape::column:
      own[0] = part.attempt(
          [&] { return encode(columns[part.first_column].form, as_declared(part, value, scratch), scratch); });
      return;
    case Part::Shape::record:
      for (const Part* inner : part.parts) {
        // An optional of a struct with no fields has no columns to choose, and still must not lose its value.
        if (!chosen.has_any_of(*inner) && !chosen.has_all_of(*inner)) continue;
        const View field = scratch.keep(inner->attempt([&] { return inner->field->load(value).value(); }));
        write(*inner, field, chosen, cells, scratch);
      }
      return;
    case Part::Shape::own_form:
      return write(*part.parts[0], scratch.keep(part.attempt([&] { return to_own_form(value).value(); })), chosen,
                   cells, scratch);
    case Part::Shape::nullable:
      if (value.is_void() || value.is_null()) return static_cast<void>(std::ranges::fill(own, Cell()));
      write(*part.parts[0], value.type() == *part.type ? value.elem().value() : value, chosen, cells, scratch);
      if (chosen.has_all_of(part) && std::ranges::all_of(own, &Cell::is_null)) {
        part.attempt([&] {
          refuse(ErrorKind::out_of_range, "this {} has only NULLs, so it would be read back as absent",
                 part.parts[0]->type->name());
        });
      }
  }
}

ColumnIndex::ColumnIndex(const Layout& layout, const Part& part) {
  for (std::size_t column = part.first_column; column < part.end_column; ++column) {
    names_.push_back(layout.columns[column].name());
    for (const std::string& name : layout.columns[column].names) {
      const std::size_t first = by_name_.emplace(folded_name(name), column).first->second;
      if (first == column) continue;
      refuse(ErrorKind::ambiguous, "{} and {} of {} would be one column, as SQL ignores case; rename one",
             in_quotes(layout.columns[first].name()), in_quotes(name), layout.type->name());
    }
  }
}

std::optional<std::size_t> ColumnIndex::find(std::string_view name) const {
  const auto found = by_name_.find(folded_name(name));
  return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

std::string ColumnIndex::suggestion(std::string_view name) const {
  const std::string ending = '.' + folded_name(name);
  const auto nested = std::ranges::find_if(names_, [&](auto each) { return folded_name(each).ends_with(ending); });
  return nested != names_.end() ? fmt::format("; did you mean {}?", in_quotes(*nested)) : did_you_mean(name, names_);
}

Value blank_object(const Type& type) {
  return (type.is_run_time_class() ? object_class().call("__new__", Class(type)) : type.create()).value();
}

View open_row(View value) {
  for (int depth = 0; depth < 100; ++depth) {
    const Kind kind = value.kind();
    if (value.is_void() || value.is_null()) refuse(ErrorKind::null_value, "expected an object, got null");
    if (kind != Kind::pointer && kind != Kind::optional && kind != Kind::interface) break;
    value = value.elem().value();
  }
  return value.kind() == Kind::structure ? whole_object(value).value() : value;
}

LooseValues loose_values(View row) {
  LooseValues values;
  const auto add_entries = [&](auto entries) {
    values.reserve(entries.size());
    for (const auto [key, value] : entries) {
      const bool is_string = key.type() == String::class_type();
      values.emplace_back(
          is_string ? std::string(String::from(key).value().text()) : key.template as<std::string>().value(), value);
    }
  };
  if (row.type() == Dict::class_type()) {
    add_entries(Dict::from(row).value());
  } else if (row.kind() == Kind::map) {
    add_entries(row.entries().value());
  } else if (row.type().is_run_time_class() && row.type().has_hidden_state()) {
    for (const Attribute& each : dict_of(row).value()) values.emplace_back(each.name, each.value);
    std::ranges::sort(values, {}, &LooseValues::value_type::first);
  }
  return values;
}

}  // namespace ilk::sql
