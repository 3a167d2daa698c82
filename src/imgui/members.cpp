// The fields, properties, attributes and methods of an object.
#include <algorithm>

#include "editing.hpp"
#include "walk.hpp"

namespace ilk::imgui::detail {
namespace {

bool take_the_same(const Overload& a, const Overload& b) {
  return std::ranges::equal(a.parameters, b.parameters, std::equal_to<PassedType>());
}

/// The overloads that get a button. Of a const and non-const pair, only the one that C++ would call does.
std::vector<const Overload*> offered_overloads(const Part& method, bool is_read_only) {
  if (!method.member) return {nullptr};
  std::vector<const Overload*> offered;
  for (const Overload* overload : method.member->overloads()) {
    if (overload->is_rvalue_only) continue;
    const auto twin = std::ranges::find_if(offered, [&](auto* other) { return take_the_same(*other, *overload); });
    if (twin == offered.end()) {
      offered.push_back(overload);
    } else if (overload->is_const == is_read_only) {
      *twin = overload;
    }
  }
  return offered;
}

/// Puts the next button beside the last one, if it fits.
void flow(float width, float right_edge) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  if (ImGui::GetItemRectMax().x + gap + width <= right_edge) ImGui::SameLine(0, gap);
}

std::string label_of(const Part& method, const Overload* overload) {
  return overload && overload->parameters.empty() ? method.name : method.name + "...";
}

/// The values that a form gives to a call. A method with no signature takes the elements of the form's one list.
std::vector<Value> values_of(const std::vector<Argument>& arguments, const Overload* overload) {
  std::vector<Value> values;
  if (!overload) {
    const Result<Array> list = Array::from(arguments.front().value);
    for (const View each : *list) values.push_back(each.copy().value_or(Value(each)));
    return values;
  }
  for (const Argument& argument : arguments) {
    if (argument.is_left_out) break;
    values.push_back(to_pass(argument.value).copy().value_or(argument.value));
  }
  return values;
}

}  // namespace

void Walk::draw_part(View object, const Part& part) {
  const Descent descent(*this, {Step::To::member, part.name}, hash_text(part.name));
  if (part.sort == Part::Sort::overlapping) return text_row(part.name, "in a union", false);
  const Result<Value> value = read_part(object, part);
  if (!value && part.sort == Part::Sort::held) return text_row(part.name, "empty", false);
  if (!value) return text_row(part.name, value.error().message(), true);

  Node node{*value, value->can_set(), part.member ? &part.member->metadata() : nullptr,
            part.sort != Part::Sort::placed};
  if (part.sort == Part::Sort::held) {
    node.is_settable = !object.is_read_only();
  } else if (is_written_back(part, *value) && !object.is_read_only()) {
    node.is_settable = true;
    if (value->can_addr()) node.value = View(value->type(), value->address());  // Its edits are made on a copy.
  }
  const bool is_removable = part.sort == Part::Sort::held && !part.member && !object.is_read_only();
  if (row(part.name, node, is_removable)) propose(Action::remove);
}

void Walk::draw_method(View object, const Part& method, const Overload* overload) {
  const bool is_const = overload && (overload->is_const || overload->is_static);
  bool is_pressed = false;
  {
    const DisabledScope disabled(!is_const && object.is_read_only());
    is_pressed = text_button(label_of(method, overload));
  }
  if (overload && wants_tooltip()) tooltip(overload->metadata->doc, overload->signature());

  const std::vector<Argument> none;
  const auto make_arguments = [&] { return arguments_for(overload); };
  const bool needs_form = !overload || !overload->parameters.empty();
  const std::vector<Argument>* given = needs_form   ? form(is_pressed, "Call", make_arguments)
                                       : is_pressed ? &none
                                                    : nullptr;
  Request* request = given ? propose(Action::call) : nullptr;
  if (!request) return;
  request->change.method = method.name;
  request->is_const = is_const;
  request->call = [method, overload, values = values_of(*given, overload)](View self) {
    std::vector<View> views;
    for (const Value& value : values) {
      const bool is_kept = !overload || overload->parameters[views.size()].passing == Passing::reference;
      views.push_back(is_kept ? value.view() : value.view().movable());
    }
    // An instance of a run-time class may override a compiled method.
    return self.type().is_run_time_class() ? self.call_with(method.name, {views})
                                           : method.member->call_with(self, {views});
  };
}

void Walk::draw_add_attribute() {
  const IdScope id(1);
  begin_row("", false);
  ImGui::TableNextColumn();
  const std::vector<Argument>* given = form(text_button("add attribute..."), "Add", [] {
    return std::vector{blank_argument("name", type_of<std::string>()), blank_argument("value", type_of<Value>())};
  });
  if (given) {
    const Result<View> content = given->back().value.elem();
    propose(Action::insert, content ? content->copy() : Value(),
            Step{Step::To::member, given->front().value.as<std::string>().value_or({})});
  }
  draw_notice();
}

void Walk::draw_members(View object) {
  const std::vector<Part> parts = parts_of(object);
  for (const Part& part : parts) {
    if (part.sort != Part::Sort::method) draw_part(object, part);
  }
  if (object.type().is_run_time_class() && !object.is_read_only() && dict_of(object)) draw_add_attribute();
  if (std::ranges::count(parts, Part::Sort::method, &Part::sort) == 0) return;

  const IdScope id(0);
  begin_row("", false);
  ImGui::TableNextColumn();
  const float right_edge = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  bool is_first = true;
  for (const Part& part : parts) {
    if (part.sort != Part::Sort::method) continue;
    for (const Overload* overload : offered_overloads(part, object.is_read_only())) {
      // A reload gives an overload a new address, and so a new form.
      const IdScope button_id(hash_text(part.name) + reinterpret_cast<std::uintptr_t>(overload));
      if (!std::exchange(is_first, false)) flow(button_width(label_of(part, overload)), right_edge);
      draw_method(object, part, overload);
    }
  }
  draw_notice();
}

}  // namespace ilk::imgui::detail
