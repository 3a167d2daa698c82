// The Inspector, and making the edit that a walk has noted.
#include "editing.hpp"
#include "walk.hpp"

namespace ilk::imgui {
namespace detail {

Request* Walk::propose(Action action, const Result<Value>& value, std::optional<Step> last) {
  const auto refuse = [&](const Error& error) -> Request* {
    panel_.notice = {row_, error.message(), true};
    return nullptr;
  };
  if (!value) return refuse(value.error());
  Change change{.action = action, .steps = steps_, .after = *value};
  if (last) change.steps.push_back(std::move(*last));
  for (Step& step : change.steps) {
    if (step.to != Step::To::entry) continue;
    Result<Value> key = step.key.copy();  // Until now it lay in its map or its form.
    if (!key) return refuse(key.error());
    step.key = std::move(*key);
  }
  return &request_.emplace(Request{std::move(change), row_, ImGui::GetID("##widget")});
}

Result<void> Walk::make_edit(Change& change) {
  Result<void> made = change.redo(root_);
  // A setter may have stored something other than what it was given.
  if (made && change.action != Action::remove && !change.after.is_void()) {
    if (Value stored = snapshot(root_, change.steps); !stored.is_void()) change.after = std::move(stored);
  }
  return made;
}

Result<void> Walk::make_call(Request& request) {
  Change& change = request.change;
  return reach(root_, change.steps, request.is_const ? Intent::read : Intent::write, [&](View object) -> Result<void> {
    const bool is_restorable = !request.is_const && (object.type().lifecycle().flags & ILK_CAN_COPY_ASSIGN);
    if (is_restorable) change.before = object.copy().value_or({});
    const Result<Value> result = request.call(object);
    if (!result) return result.error();
    if (is_restorable) change.after = object.copy().value_or({});
    if (result->is_void()) return {};
    const Result<std::string> text = describe(*result, {.max_depth = 3, .max_elements = 20, .max_length = 500});
    panel_.notice = {request.row, change.method + " gave " + (text ? *text : text.error().message()), false};
    return {};
  });
}

std::optional<Change> Walk::finish() {
  if (!request_) return {};
  Change& change = request_->change;
  panel_.notice = {};
  if (const Result<void> made = change.action == Action::call ? make_call(*request_) : make_edit(change); !made) {
    panel_.notice = {request_->row, made.error().message(), true};
    return {};
  }
  if (change.action == Action::assign) {
    if (is_leaf(change.after.type()) && equal(change.before, change.after).value_or(false)) return {};
    change.continues = std::exchange(panel_.gesture, request_->widget) == request_->widget;
  }
  if (request_->is_const) return {};
  return std::move(change);
}

}  // namespace detail

Inspector::Inspector(const InspectorOptions& options) : panel_(new detail::Panel{options}) {}
Inspector::Inspector(Inspector&&) noexcept = default;
Inspector& Inspector::operator=(Inspector&&) noexcept = default;
Inspector::~Inspector() = default;

std::optional<Change> Inspector::draw(View value) {
  const Value object = detail::real_object(value);
  detail::Walk walk(*panel_, object);
  if (detail::begin_rows()) {
    walk.draw_root();
    ImGui::EndTable();
  }
  std::optional<Change> change = walk.finish();
  if (!ImGui::IsAnyItemActive()) panel_->gesture = 0;
  std::erase_if(panel_->forms, [](const auto& form) { return form.second.last_frame < ImGui::GetFrameCount() - 1; });
  return change;
}

void Inspector::set_widget(const Type& type, Widget widget) {
  panel_->widgets.insert(panel_->widgets.begin(), {Ref<const Type>(type), {}, std::move(widget)});
}

void Inspector::set_widget(std::string_view type_name, Widget widget) {
  panel_->widgets.insert(panel_->widgets.begin(), {{}, std::string(type_name), std::move(widget)});
}

}  // namespace ilk::imgui
