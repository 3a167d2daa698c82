// Arrays, slices, maps and sets. A long one is drawn as ranges within ranges, so a frame costs only what is open.
#include <algorithm>

#include "editing.hpp"
#include "walk.hpp"

namespace ilk::imgui::detail {
namespace {

/// The most rows that one level of a container has.
constexpr std::size_t max_rows = 100;

bool is_keyed(View container) { return container.kind() == Kind::map || container.kind() == Kind::set; }

/// Its keys do not tell its entries apart, so they go by position, and adding or removing one replaces it whole.
bool is_multi(View container) { return container.type().has_shape(ILK_SHAPE_MULTI); }

bool is_resizable(View container) {
  return !container.is_read_only() && (is_keyed(container) || can_shrink(container.type()));
}

/// Calls `use(position, key, element)` for a range. The key is void in a sequence, and is the element in a set.
template <class UseElement>
void for_range(View container, std::size_t first, std::size_t count, UseElement use) {
  const auto go_through = [&](auto items, auto split) {
    if (!items) return;
    items->skip(first);
    std::size_t position = first;
    for (auto item = items->begin(); position < first + count && item != items->end(); ++item) {
      const Entry entry = split(*item);
      use(position++, entry.key, entry.value);
    }
  };
  if (container.kind() == Kind::map) return go_through(container.entries(), [](Entry entry) { return entry; });
  go_through(container.elements(), [&](View each) { return Entry{is_keyed(container) ? each : View(), each}; });
}

/// An entry keeps its id, and so its focus, while the program adds others before it. Keys with hidden state may all
/// hash alike, so only a leaf can be trusted to.
std::uint64_t id_of(View key, std::size_t position) {
  const View plain = key.kind() == Kind::interface ? key.elem().value_or(key) : key;
  return is_leaf(plain.type()) ? hash(plain).value_or(position) + plain.type().id() : position;
}

Result<void> add_entry(const Value& container, View key, View value) {
  return container.kind() == Kind::set ? container.insert(key) : container.put(key, value);
}

Result<Value> with_entry(View container, View key, View value) {
  Result<Value> copy = container.copy();
  if (!copy) return copy;
  const Result<void> added = add_entry(*copy, key, value);
  return added ? copy : added.error();
}

Result<Value> without_entry(View container, std::size_t left_out) {
  Result<Value> copy = container.copy();  // A new one would lack its comparator's state.
  if (!copy) return copy;
  Result<void> filled = copy->clear();
  for_range(container, 0, container.len().value_or(0), [&](std::size_t position, View key, View value) {
    if (filled && position != left_out) filled = add_entry(*copy, key, value);
  });
  return filled ? copy : filled.error();
}

}  // namespace

void Walk::draw_container_header(View container) {
  const std::size_t length = container.len().value_or(0);
  ImGui::AlignTextToFramePadding();
  dim_text(std::to_string(length) + (length == 1 ? " item" : " items"));
  if (!is_resizable(container)) return;
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight());
  is_keyed(container) ? draw_add_entry(container) : draw_add_element(container, length);
}

void Walk::draw_add_element(View slice, std::size_t length) {
  const Type& type = *slice.type().elem();
  const Step end{.to = Step::To::element, .index = length};
  // A running program may not expect a null among its pointers, so the class is chosen before anything is added.
  const bool has_choice =
      type.kind() == Kind::pointer || type.kind() == Kind::variant || type.kind() == Kind::interface;
  if (add_button())
    has_choice ? ImGui::OpenPopup("##new") : static_cast<void>(propose(Action::insert, type.create(), end));
  if (!has_choice || !ImGui::BeginPopup("##new")) return;
  if (const auto chosen = choose_content(type, &type_of<void>())) propose(Action::insert, *chosen, end);
  ImGui::EndPopup();
}

void Walk::draw_add_entry(View container) {
  const Type& type = container.type();
  const IdScope id(type.id());
  const std::vector<Argument>* given = form(add_button(), "New entry", "Add", [&] {
    std::vector<Argument> arguments{blank_argument("key", *type.key())};
    if (type.kind() == Kind::map) arguments.push_back(blank_argument("value", *type.elem()));
    return arguments;
  });
  if (!given) return;
  const Value &key = given->front().value, &value = given->back().value;
  if (is_multi(container)) {
    propose(Action::assign, with_entry(container, key, value));
  } else {
    propose(Action::insert, to_pass(value).copy(), Step{.to = Step::To::entry, .key = key});
  }
}

void Walk::draw_element(View container, std::size_t position, View key, View element) {
  const bool goes_by_key = is_keyed(container) && !is_multi(container);
  const std::string name = container.kind() == Kind::map
                               ? describe(key, {.max_depth = 2, .max_elements = 4, .max_length = 100}).value_or("?")
                               : "[" + std::to_string(position) + "]";
  const bool is_settable = container.type().has_shape(ILK_SHAPE_PACKED) ? container.can_set() : element.can_set();
  {
    const Descent descent(
        *this,
        goes_by_key ? Step{.to = Step::To::entry, .key = Value(key)} : Step{.to = Step::To::element, .index = position},
        goes_by_key ? id_of(key, position) : position);
    if (!row(name, {element, is_settable}, is_resizable(container))) return;
    if (!is_multi(container)) return static_cast<void>(propose(Action::remove));
  }
  propose(Action::assign, without_entry(container, position));
}

void Walk::draw_range(View container, std::size_t first, std::size_t count) {
  if (count <= max_rows) {
    return for_range(container, first, count, [&](std::size_t position, View key, View element) {
      draw_element(container, position, key, element);
    });
  }
  std::size_t stride = max_rows;
  while ((count - 1) / stride >= max_rows) stride *= max_rows;
  for (std::size_t start = first; start < first + count; start += stride) {
    const IdScope id(start);
    const std::size_t length = std::min(stride, first + count - start);
    const std::string name = "[" + std::to_string(start) + ".." + std::to_string(start + length - 1) + "]";
    if (!begin_row(name, true, start == first && ancestors_.size() <= panel_.options.open_levels)) continue;
    draw_range(container, start, length);
    ImGui::TreePop();
  }
}

}  // namespace ilk::imgui::detail
