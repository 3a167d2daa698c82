// A row: a name, a selector for each pointer, optional or variant on the way to the value, and the value.
#include <algorithm>
#include <cfloat>

#include "leaves.hpp"
#include "walk.hpp"

namespace ilk::imgui::detail {
namespace {

constexpr std::size_t max_layers = 8;
constexpr std::size_t max_depth = 100;

bool is_wrapper(View value) {
  const Kind kind = value.kind();
  return (kind == Kind::pointer && value.type() != type_of<std::nullptr_t>()) || kind == Kind::optional ||
         kind == Kind::variant || kind == Kind::interface;
}

bool is_container(View value) {
  const Kind kind = value.kind();
  return kind == Kind::array || kind == Kind::slice || kind == Kind::map || kind == Kind::set;
}

/// The first few fields that are plain values. It runs no getter.
std::string first_leaves(View record) {
  std::string text;
  int left = 4;
  for (const Member* field : record.type().fields()) {
    const Type& type = field->type();
    if (field->kind() != MemberKind::field || field->is_overlapping() || !is_leaf(type) || type.is_borrowing())
      continue;
    if (left-- == 0) return text + ", ...";
    const Result<Value> value = field->get(record);
    const std::string shown = value ? describe(*value, {.max_length = 60}).value_or("?") : "?";
    text.append(text.empty() ? "" : ", ").append(field->name()).append(": ").append(shown);
  }
  return text;
}

/// About a value that has no widget. It follows no raw pointer.
std::string summary_of(View value) {
  if (value.is_void()) return "none";
  const std::string type(value.type().name());
  if (value.kind() == Kind::string) return value.is_null() ? "null" : type;
  if (!is_record(value.type())) return describe(value, {.max_length = 100}).value_or(type);
  const std::string leaves = first_leaves(value);
  return leaves.empty() ? type : leaves;
}

void explain_row(const Node& node, View innermost) {
  const Type& type = node.value.type();
  std::string_view doc = node.metadata ? node.metadata->doc : "";
  if (doc.empty()) doc = innermost.type().metadata().doc;
  tooltip(doc, std::string(type.name()) + (node.is_settable || node.value.can_set() ? "" : ", read-only"));
}

}  // namespace

const Widget* Walk::widget_for(const Type& type) const {
  for (const Panel::CustomWidget& widget : panel_.widgets) {
    if (widget.type ? *widget.type == type : widget.type_name == type.name())
      return widget.draw && type.is_copyable() ? &widget.draw : nullptr;
  }
  return nullptr;
}

bool Walk::is_followed(const Node& node) const {
  return !node.value.type().is_borrowing() || node.is_vouched_for || panel_.options.follows_raw_pointers;
}

/// The node, what it holds, what that holds and so on.
std::vector<Node> Walk::layers_of(const Node& node) const {
  std::vector<Node> layers{node};
  while (layers.size() < max_layers) {
    const Node& outer = layers.back();
    if (!is_wrapper(outer.value) || !is_followed(outer) || widget_for(outer.value.type())) break;
    const Result<View> content = outer.value.elem();
    if (!content) break;
    const bool is_replaced = outer.value.kind() == Kind::interface && is_leaf(content->type());
    layers.push_back({*content, is_replaced ? outer.is_settable : content->can_set(), node.metadata});
  }
  return layers;
}

const Walk::Ancestor* Walk::find_ancestor(View value) const {
  const auto found = std::ranges::find_if(ancestors_, [&](const Ancestor& each) {
    return each.value.address() == value.address() && each.value.type() == value.type();
  });
  return found == ancestors_.end() ? nullptr : &*found;
}

bool Walk::has_children(const Node& node) const {
  const View value = node.value;
  if (!is_followed(node) || widget_for(value.type()) || ancestors_.size() == max_depth) return false;
  return (is_container(value) ? value.len().value_or(0) != 0 : is_record(value.type())) && !find_ancestor(value);
}

/// Draws the name. Gives whether the row is open, and the caller must then call ImGui::TreePop.
bool Walk::begin_row(std::string_view name, bool has_children, bool starts_open) {
  row_ = ImGui::GetID("##row");
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  const ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_SpanAvailWidth | ImGuiTreeNodeFlags_FramePadding |
                                   (has_children ? 0 : ImGuiTreeNodeFlags_Leaf | ImGuiTreeNodeFlags_NoTreePushOnOpen) |
                                   (starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  // This overload alone takes an id apart from the text, and shows all of the text.
  const int length = static_cast<int>(std::min<std::size_t>(name.size(), 200));
  return ImGui::TreeNodeEx("##name", flags, "%.*s", length, name.empty() ? "" : name.data()) && has_children;
}

void Walk::text_row(std::string_view name, std::string_view text, bool is_error) {
  begin_row(name, false);
  ImGui::TableNextColumn();
  is_error ? wrapped_text(text, true) : dim_text(text);
}

void Walk::draw_notice() {
  if (panel_.notice.row == row_) wrapped_text(panel_.notice.text, panel_.notice.is_error);
}

void Walk::draw_value(const Node& node) {
  static const Metadata no_metadata;
  const Metadata& metadata = node.metadata ? *node.metadata : no_metadata;
  const View value = node.value;
  if (const Widget* widget = widget_for(value.type())) {
    const DisabledScope disabled(!node.is_settable);
    const Result<Value> draft = value.copy();
    if (draft && (*widget)(*draft, metadata) && node.is_settable) propose(Action::assign, draft);
  } else if (is_leaf(value.type()) && is_followed(node)) {
    const DisabledScope disabled(!node.is_settable || value.type().is_borrowing());
    if (const std::optional<Value> edited = edit_leaf(value, metadata)) propose(Action::assign, *edited);
  } else if (const Ancestor* ancestor = find_ancestor(value)) {
    const auto end = steps_.begin() + static_cast<std::ptrdiff_t>(ancestor->steps);
    const std::string path = Change{.steps = {steps_.begin(), end}}.path();
    dim_line("cycle to " + (path.empty() ? "the top" : path));
  } else if (is_container(value) && is_followed(node)) {
    draw_container_header(value);
  } else {
    dim_line(ImGui::IsRectVisible({1, ImGui::GetFrameHeight()}) ? summary_of(value) : "");
  }
}

void Walk::draw_children(View value) {
  ancestors_.push_back({value, steps_.size()});
  is_container(value) ? draw_range(value, 0, value.len().value_or(0)) : draw_members(value);
  ancestors_.pop_back();
}

bool Walk::row(std::string_view name, const Node& node, bool is_removable) {
  const std::vector<Node> layers = layers_of(node);
  const Node& innermost = layers.back();
  const bool is_open = begin_row(name, has_children(innermost), ancestors_.size() <= panel_.options.open_levels);
  const ImGuiID own_row = row_;
  if (wants_tooltip()) explain_row(node, innermost.value);

  ImGui::TableNextColumn();
  const std::size_t own_steps = steps_.size();
  for (const Node& layer : layers) {
    const IdScope id(static_cast<std::uint64_t>(&layer - layers.data()));
    const bool has_selector = is_wrapper(layer.value) && !layer.value.type().is_borrowing();
    if (&layer == &innermost && (!has_selector || widget_for(layer.value.type()))) {
      ImGui::PushItemWidth(-FLT_MIN);
      draw_value(layer);
      ImGui::PopItemWidth();
    } else if (has_selector) {
      draw_selector(layer, &layer != &innermost);
    }
    if (&layer == &innermost) break;
    // A leaf in an interface may have no address, or be shared, so the interface is given a new one.
    const bool is_replaced = layer.value.kind() == Kind::interface && is_leaf((&layer + 1)->value.type());
    if (!is_replaced) steps_.push_back({Step::To::content});
  }
  draw_notice();

  const bool is_removed = is_removable && ImGui::TableNextColumn() && remove_button();
  if (is_open) {
    draw_children(innermost.value);
    ImGui::TreePop();
  }
  steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(own_steps), steps_.end());
  row_ = own_row;
  return is_removed;
}

void Walk::draw_root() {
  if (is_record(root_.type()) && !widget_for(root_.type())) return draw_children(root_);
  row(root_.type().name(), {root_, root_.can_set(), nullptr, true});
}

}  // namespace ilk::imgui::detail
