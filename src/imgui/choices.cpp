// Choosing what an optional, a variant, a pointer or an interface holds.
#include <algorithm>
#include <cfloat>

#include "walk.hpp"

namespace ilk::imgui::detail {
namespace {

/// The types that a new content may have.
std::vector<const Type*> candidates_for(const Type& wrapper) {
  std::vector<const Type*> found;
  if (wrapper.kind() == Kind::variant) {
    for (const PassedType& alternative : wrapper.alternatives()) found.push_back(alternative.type);
    return found;
  }
  if (wrapper == any_type())
    return {&type_of<bool>(), &type_of<std::int64_t>(), &type_of<double>(), &type_of<std::string>()};
  if (wrapper.kind() == Kind::interface) {
    found = implementers(wrapper).value_or({});
  } else if (!wrapper.is_borrowing() && !wrapper.has_shape(ILK_SHAPE_WEAK)) {
    // Nothing would own what the others pointed to, and only a polymorphic object is known by its real class.
    const Type& base = *wrapper.elem();
    if (base.is_polymorphic()) found = types();
    std::erase_if(found, [&](const Type* type) { return *type == base || !type->is_a(base); });
    found.push_back(&base);
  }
  std::erase_if(found, [](const Type* type) {
    return type->kind() == Kind::pointer || !(type->is_default_constructible() || type->is_run_time_class());
  });
  std::ranges::stable_sort(found, {}, &Type::name);
  return found;
}

/// A `wrapper` that holds a default `content`.
Result<Value> make_wrapped(const Type& wrapper, const Type& content) {
  Result<Value> made = content.create();
  return made ? wrapper.create(std::move(*made)) : made;
}

}  // namespace

std::optional<Result<Value>> Walk::choose_content(const Type& wrapper, const Type* held) {
  std::optional<Result<Value>> chosen;
  std::uint64_t position = 0;
  for (const Type* type : candidates_for(wrapper)) {
    const IdScope id(position++);
    if (choice(type->name(), type == held, type->metadata().doc) && type != held) chosen = make_wrapped(wrapper, *type);
  }
  if (wrapper.kind() != Kind::variant && choice("null", !held, {}) && held != nullptr) chosen = wrapper.create();
  return chosen;
}

void Walk::draw_selector(const Node& wrapper, bool shares_cell) {
  const Type& type = wrapper.value.type();
  const Result<View> content = wrapper.value.elem();
  const DisabledScope disabled(!wrapper.is_settable);
  if (type.kind() == Kind::optional) {
    if (bool is_present = content.ok(); ImGui::Checkbox("##present", &is_present))
      propose(Action::assign, is_present ? make_wrapped(type, *type.elem()) : type.create());
  } else {
    const std::string_view name = content ? content->type().name() : wrapper.value.is_null() ? "null" : type.name();
    const float fitting =
        std::min(button_width(name) + ImGui::GetFrameHeight(), ImGui::GetContentRegionAvail().x * 0.6F);
    ImGui::PushItemWidth(shares_cell ? fitting : -FLT_MIN);
    const bool is_open = begin_combo(name);
    if (is_open) {
      const std::optional<Result<Value>> chosen = choose_content(type, content ? &content->type() : nullptr);
      ImGui::EndCombo();
      if (chosen) propose(Action::assign, *chosen);
    }
    ImGui::PopItemWidth();
  }
  if (shares_cell) ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
}

}  // namespace ilk::imgui::detail
