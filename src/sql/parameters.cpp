#include "parameters.hpp"

#include "layout.hpp"

namespace ilk::sql {

/// A type whose fields are parameters.
struct ParameterSource {
  explicit ParameterSource(const Type& type) : layout(type), index(layout, layout.row()) { layout.check_named(); }

  Layout layout;
  ColumnIndex index;
};

namespace {

ILK_INLINE void encode_parameter(View value, const Placeholder& placeholder, Cell& cell, Scratch& scratch) {
  try {
    encode_by_type(value, cell, scratch);
  } catch (const Exception& failure) {
    const std::string name = placeholder.name.empty() ? std::to_string(placeholder.position + 1) : placeholder.name;
    refuse_within(failure, fmt::format("parameter {}: ", name), placeholder.name);
  }
}

void add_by_position(std::span<const Placeholder> placeholders, const Arguments& arguments, std::vector<Cell>& cells,
                     Scratch& scratch) {
  std::size_t count = 0;
  for (const Placeholder& each : placeholders) count = std::max(count, each.position + 1);
  if (!arguments.names.empty())
    refuse(ErrorKind::wrong_arguments, "the statement has no parameter {}", in_quotes(arguments.names[0]));
  if (count != arguments.values.size())
    refuse(ErrorKind::wrong_arguments, "the statement takes {} parameter{}, and got {}", count, count == 1 ? "" : "s",
           arguments.values.size());
  for (const Placeholder& each : placeholders)
    encode_parameter(arguments.values[each.position], each, cells.emplace_back(), scratch);
}

/// The fields and loose values of the one object that is among the arguments, if there is one.
class ObjectArgument {
 public:
  ObjectArgument(Prepared& prepared, std::span<const View> positional, Scratch& scratch) : scratch_(scratch) {
    if (positional.empty()) return;
    object_ = open_row(positional[0]);
    if (positional.size() > 1 || (object_.kind() != Kind::structure && object_.kind() != Kind::map))
      refuse(ErrorKind::wrong_arguments, "named parameters take named arguments, or the fields of one object");
    loose_ = loose_values(object_);
    if (object_.kind() == Kind::map) return;
    if (!prepared.parameter_source || !prepared.parameter_source->layout.is_for(object_.type()))
      prepared.parameter_source = std::make_shared<ParameterSource>(object_.type());
    source_ = prepared.parameter_source.get();
  }

  Cell cell_for(const Placeholder& placeholder) {
    if (const std::optional<std::size_t> column = source_ ? source_->index.find(placeholder.name) : std::nullopt) {
      const Layout& layout = source_->layout;
      const std::optional<Shortcut>& shortcut = layout.columns[*column].shortcut;
      if (Cell cell; shortcut && shortcut->load(static_cast<char*>(object_.address()), cell)) return cell;
      Selection only(layout.columns.size(), false);
      only.set(*column);
      std::vector<Cell> cells(layout.columns.size());
      layout.write(layout.row(), object_, only, cells, scratch_);
      return cells[*column];
    }
    const auto loose = std::ranges::find(loose_, placeholder.name, &LooseValues::value_type::first);
    if (Cell cell; loose != loose_.end())
      return encode_parameter(scratch_.keep(loose->second), placeholder, cell, scratch_), cell;
    refuse(ErrorKind::wrong_arguments, "there is no value for the parameter {}{}", in_quotes(placeholder.name),
           source_ ? source_->index.suggestion(placeholder.name) : "");
  }

 private:
  Scratch& scratch_;
  View object_;
  LooseValues loose_;
  const ParameterSource* source_ = nullptr;
};

[[gnu::noinline]] void add_by_name(Prepared& prepared, const Arguments& arguments, Scratch& scratch) {
  const std::span<const Placeholder> placeholders = prepared.statement->placeholders();
  const std::span<const std::string_view> names = arguments.names;
  for (const std::string_view name : names) {
    if (std::ranges::count(placeholders, name, &Placeholder::name) == 0)
      refuse(ErrorKind::wrong_arguments, "the statement has no parameter {}", in_quotes(name));
    if (std::ranges::count(names, name) > 1)
      refuse(ErrorKind::wrong_arguments, "there are two values for {}", in_quotes(name));
  }
  const std::span<const View> named = arguments.values.last(names.size());
  ObjectArgument object(prepared, arguments.values.first(arguments.values.size() - names.size()), scratch);
  for (const Placeholder& each : placeholders) {
    const auto position = static_cast<std::size_t>(std::ranges::find(names, each.name) - names.begin());
    if (position < names.size()) {
      encode_parameter(named[position], each, prepared.parameters.emplace_back(), scratch);
    } else {
      prepared.parameters.push_back(object.cell_for(each));
    }
  }
}

}  // namespace

std::span<const Cell> parameter_cells(Prepared& prepared, const Arguments& arguments, Scratch& scratch) {
  if (arguments.names.size() > arguments.values.size())
    refuse(ErrorKind::wrong_arguments, "there are more names than arguments");
  const std::span<const Placeholder> placeholders = prepared.statement->placeholders();
  const auto is_positional = [](const Placeholder& each) { return each.name.empty(); };
  prepared.parameters.clear();
  if (std::ranges::all_of(placeholders, is_positional)) {
    add_by_position(placeholders, arguments, prepared.parameters, scratch);
  } else if (std::ranges::none_of(placeholders, is_positional)) {
    add_by_name(prepared, arguments, scratch);
  } else {
    refuse(ErrorKind::wrong_arguments, "a statement cannot have both named and positional parameters");
  }
  return prepared.parameters;
}

}  // namespace ilk::sql
