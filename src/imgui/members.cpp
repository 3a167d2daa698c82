// The fields, properties, attributes and methods of an object.
#include <algorithm>

#include "editing.hpp"
#include "walk.hpp"

namespace ilk::imgui::detail {
namespace {

/// Puts the next button beside the last one, if it fits.
void flow(float width, float right_edge) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  if (ImGui::GetItemRectMax().x + gap + width <= right_edge) ImGui::SameLine(0, gap);
}

bool needs_form(const Signature& signature) { return !signature.parameters || !signature.parameters->empty(); }

std::string label_of(const Part& method, const Signature& signature) {
  return needs_form(signature) ? method.name + "..." : method.name;
}

/// What a form gives to a call. These are copies, so that the form keeps what was typed.
std::vector<Value> values_of(const std::vector<Argument>& arguments, const Signature& signature) {
  std::vector<Value> values;
  if (!signature.parameters) {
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

Result<Value> call_method(View object, const Part& method, const Signature& signature,
                          const std::vector<Value>& values) {
  std::vector<View> views;
  for (const Value& value : values) {
    const bool is_lent = !signature.parameters || (*signature.parameters)[views.size()].passing == Passing::reference;
    views.push_back(is_lent ? value.view() : value.view().movable());
  }
  // A run-time class may override a compiled method.
  if (object.type().is_run_time_class()) return object.call_with(method.name, {views});
  return method.member->call_with(object, {views});
}

}  // namespace

void Walk::draw_part(View object, const Part& part) {
  const Descent descent(*this, {Step::To::member, part.name}, hash_text(part.name));
  if (part.sort == Part::Sort::overlapping) return text_row(part.name, "in a union", false);
  const Result<Value> value = read_part(object, part);
  if (!value && part.sort == Part::Sort::held) return text_row(part.name, "empty", false);
  if (!value) return text_row(part.name, value.error().message(), true);

  Node node{*value, value->can_set(), part.member ? &part.member->metadata() : nullptr,
            part.sort == Part::Sort::computed};
  if (part.sort == Part::Sort::held) {
    node.is_settable = !object.is_read_only();
  } else if (is_written_back(part, *value) && !object.is_read_only()) {
    node.is_settable = true;
    if (value->can_addr()) node.value = View(value->type(), value->address());  // Its edits are made on a copy.
  }
  const bool is_removable = part.sort == Part::Sort::held && !part.member && !object.is_read_only();
  if (row(part.name, node, is_removable)) propose(Action::remove);
}

void Walk::draw_method(View object, const Part& method, const Signature& signature) {
  bool is_pressed = false;
  {
    const DisabledScope disabled(!signature.is_const && object.is_read_only());
    is_pressed = text_button(label_of(method, signature));
  }
  if (signature.overload && wants_tooltip())
    tooltip(signature.overload->metadata->doc, signature.overload->signature());

  std::vector<Value> values;
  if (needs_form(signature)) {
    const std::vector<Argument>* given =
        form(is_pressed, method.name, "Call", [&] { return arguments_for(signature); });
    if (!given) return;
    values = values_of(*given, signature);
  } else if (!is_pressed) {
    return;
  }
  if (Request* request = propose(Action::call)) {
    request->change.method = method.name;
    request->is_const = signature.is_const;
    request->call = [=](View self) { return call_method(self, method, signature, values); };
  }
}

void Walk::draw_add_attribute() {
  const IdScope id(1);
  begin_row("", false);
  ImGui::TableNextColumn();
  const std::vector<Argument>* given = form(text_button("add attribute..."), "New attribute", "Add", [] {
    return std::vector{blank_argument("name", type_of<std::string>()), blank_argument("value", any_type())};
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
    for (const Signature& signature : signatures_of(object, part)) {
      // A reload gives an overload a new address, and so a new form.
      const void* origin = signature.overload ? static_cast<const void*>(signature.overload) : part.member;
      const IdScope button_id(hash_text(part.name) + reinterpret_cast<std::uintptr_t>(origin));
      if (!std::exchange(is_first, false)) flow(button_width(label_of(part, signature)), right_edge);
      draw_method(object, part, signature);
    }
  }
  draw_notice();
}

}  // namespace ilk::imgui::detail
