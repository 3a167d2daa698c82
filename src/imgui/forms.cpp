// Popups in which the arguments of a call, or a new entry, are filled in.
#include <algorithm>

#include "walk.hpp"

namespace ilk::imgui::detail {
namespace {

/// The type that holds an argument while it is edited. A view would have nothing to refer to.
const Type& editable_type(const Type& type) {
  if (!type.is_borrowing() || type.kind() == Kind::pointer) return type;
  if (type.kind() == Kind::string) return type_of<std::string>();
  const Result<const Type&> slice = slice_of(*type.elem());
  return slice ? *slice : type;
}

Argument argument_for(const Parameter& parameter, std::size_t position) {
  const std::string numbered = "argument " + std::to_string(position + 1);
  Argument argument = blank_argument(parameter.name.empty() ? numbered : parameter.name, *parameter.type);
  argument.metadata = parameter.metadata;
  argument.may_be_null = parameter.has_default;
  if (parameter.has_default) {
    // A default that the form does not know or cannot hold, such as a null C string, is left to the call.
    argument.is_left_out = parameter.default_value.is_void() || !argument.value.assign(parameter.default_value);
    argument.may_be_left_out = argument.is_left_out;
  } else if (parameter.metadata && parameter.metadata->minimum.as<double>().value_or(0) > 0) {
    static_cast<void>(argument.value.assign(parameter.metadata->minimum));
  }
  return argument;
}

/// A callee that was not promised a null pointer or function would most likely crash on one.
bool is_missing(const Argument& argument) {
  const Value& value = argument.value;
  const bool is_null = (value.kind() == Kind::pointer || value.kind() == Kind::func) && value.is_null();
  return !argument.is_left_out && (value.is_void() || (is_null && !argument.may_be_null));
}

}  // namespace

Argument blank_argument(std::string_view name, const Type& type) {
  return {std::string(name), editable_type(type).create().value_or({})};
}

std::vector<Argument> arguments_for(const Signature& signature) {
  if (!signature.parameters) return {{"arguments", Array()}};
  std::vector<Argument> arguments;
  for (const Parameter& parameter : *signature.parameters)
    arguments.push_back(argument_for(parameter, arguments.size()));
  return arguments;
}

void Walk::draw_argument(Argument& argument, bool must_be_left_out) {
  argument.is_left_out |= must_be_left_out;
  if (argument.is_left_out) {
    text_row(argument.name, "default", false);
    if (!must_be_left_out && ImGui::TableNextColumn() && add_button()) argument.is_left_out = false;
  } else if (argument.value.is_void()) {
    text_row(argument.name, "its type has no default value", true);
  } else {
    Walk walk(panel_, argument.value);
    argument.is_left_out = walk.row(argument.name, {argument.value, true, argument.metadata}, argument.may_be_left_out);
    walk.finish();
  }
}

const std::vector<Argument>* Walk::form(bool opens, std::string_view title, std::string_view verb,
                                        const std::function<std::vector<Argument>()>& make_arguments) {
  const ImGuiID id = ImGui::GetID("##form");
  if (opens) ImGui::OpenPopup("##form");
  auto found = panel_.forms.find(id);
  if (found != panel_.forms.end()) found->second.last_frame = ImGui::GetFrameCount();
  if (!ImGui::IsPopupOpen("##form")) return nullptr;
  ImGui::SetNextWindowSize({ImGui::GetFontSize() * 26, 0});
  if (!ImGui::BeginPopup("##form")) return nullptr;

  Form& form =
      found != panel_.forms.end() ? found->second : panel_.forms[id] = {make_arguments(), ImGui::GetFrameCount()};
  dim_line(title);
  if (begin_rows()) {
    bool follows_left_out = false;
    for (Argument& argument : form.arguments) {
      const IdScope argument_id(static_cast<std::uint64_t>(&argument - form.arguments.data()));
      draw_argument(argument, follows_left_out);
      follows_left_out = argument.is_left_out;
    }
    ImGui::EndTable();
  }
  const auto missing = std::ranges::find_if(form.arguments, is_missing);
  bool is_submitted = false;
  {
    const DisabledScope disabled(missing != form.arguments.end());
    is_submitted = text_button(verb);
  }
  if (missing != form.arguments.end()) {
    ImGui::SameLine();
    dim_text(missing->name + " needs a value");
  }
  if (is_submitted) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return is_submitted ? &form.arguments : nullptr;
}

}  // namespace ilk::imgui::detail
