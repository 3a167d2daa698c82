// Parts: fields, elements and the targets of unique pointers, which are found again from their owner on each use.
#include "classes.hpp"

#include "foreign.hpp"

namespace ilk::python {
namespace {

/// Each step from each parent has one instance at a time, so that pins and changes of position reach it.
constinit InstanceTable parts_by_step;

InstanceTable::Key step_key(const Instance& parent, Link link, std::uintptr_t step) noexcept {
  return {&parent, step * 8 + static_cast<std::uintptr_t>(link)};
}

/// Goes into optionals, variants and unique pointers. Void if one is empty.
View open_place(View place, bool& is_apart) noexcept {
  while (is_choice(place.type()) || (place.kind() == Kind::pointer && place.type().has_shape(ILK_SHAPE_UNIQUE))) {
    if (place.is_null()) return {};
    const Result<View> content = place.elem();
    if (!content) break;
    is_apart |= place.kind() == Kind::pointer;
    place = *content;
  }
  return place;
}

char* follow_step(Instance& part, char* parent_address) noexcept {
  View place(*part.slot, parent_address + (part.link == Link::offset ? part.step : 0));
  if (part.link != Link::offset) {
    const View container(part.parent().type(), parent_address);
    const Result<View> element = part.link == Link::index ? container.index(part.step) : container.at(part.extras->key);
    if (!element) return nullptr;
    place = *element;
  }
  if (*part.slot != part.type()) {
    bool is_apart = false;
    place = open_place(place, is_apart);
    // The target of a pointer never moves, so one at another address is another object.
    if (place.type() != part.type() || (is_apart && reinterpret_cast<IlkWord>(place.address()) != part.value.payload))
      return nullptr;
  }
  part.value.payload = reinterpret_cast<IlkWord>(place.address());
  return static_cast<char*>(place.address());
}

/// Whether a part is still where it was last found. Only one that is slow to find relies on this.
bool is_still_found(const Instance& part) noexcept { return part.found_in != 0 && part.found_in == Activity::lull(); }

/// Whether the parts of a whole can move only through the extension.
bool is_unshared(const Instance& whole) noexcept {
  return whole.link <= Link::lent && whole.is_counted() && whole.value.object()->is_sole_owner();
}

/// A chain of parts is as long as a linked list, so it is walked without recursion.
char* find_deep_part(Instance& part) noexcept {
  std::vector<Instance*> chain;
  Instance* top = &part;
  for (; top->is_part() && !is_still_found(*top); top = &top->parent()) chain.push_back(top);
  char* address = find_address(*top);
  const bool can_note = top->is_part() || is_unshared(*top);
  for (auto each = chain.rbegin(); address && each != chain.rend(); ++each) {
    address = follow_step(**each, address);
    if (address && can_note) (*each)->found_in = Activity::lull();
  }
  return address;
}

char* find_part(Instance& part, int depth) noexcept {
  if (is_still_found(part)) return reinterpret_cast<char*>(part.value.payload);
  if (depth == 16) return find_deep_part(part);
  char* parent = part.parent().is_part() ? find_part(part.parent(), depth + 1) : find_address(part.parent());
  return parent ? follow_step(part, parent) : nullptr;
}

[[noreturn]] void raise_gone(Instance& instance) {
  const char* reason = instance.link == Link::moved   ? " was moved into C++, which now owns it"
                       : instance.link == Link::given ? " was owned by C++, which has deleted it"
                       : instance.link == Link::lent  ? " refers into an object that is gone"
                       : instance.link == Link::gone  ? " is gone: it was removed or moved, or only lent for a callback"
                                                      : " is gone from the container or the field that held it";
  raise(Error(ErrorKind::lifetime, "this " + std::string(instance.type().name()) + reason));
}

Owned make_part(Instance& parent, Link link, std::uintptr_t step, const Type& declared, View content, View key) {
  Instance* known = existing_part(parent, link, step);
  const bool is_in_place = known && link != Link::key && *known->slot == known->type() && *known->slot == declared &&
                           known->value.payload == content.raw().payload;
  if (known && known->value.tag == content.raw().tag && (is_in_place || find_address(*known) == content.address()))
    return Owned(known->object());
  // Making a class runs Python code, after which `key` may be gone.
  Value kept_key = link == Link::key ? key.copy().value() : Value();
  Instance& part = new_instance(info_for(content.type()).python_class, content.raw());
  Owned result = Owned::adopt(part.object());
  if (link == Link::key) part.more().key = std::move(kept_key);
  part.link = link;
  part.slot = &declared;
  part.step = step;
  set_owner(part, parent.object());
  parts_by_step.put(step_key(parent, link, step), &part);
  return result;
}

bool lies_in(const void* address, const void* start, std::size_t size) noexcept {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) < size;
}

/// The position of the element of a contiguous sequence that `address` lies in.
std::optional<std::size_t> position_in(View sequence, const void* address) {
  const Type& type = sequence.type();
  const auto* operations = contiguous_operations(type);
  if (type.kind() != Kind::array && (!operations || type.is_borrowing())) return std::nullopt;
  const void* data = operations ? operations->data(operations, sequence.address()) : sequence.address();
  if (!lies_in(address, data, sequence.len().value() * type.elem()->size())) return std::nullopt;
  return (static_cast<const char*>(address) - static_cast<const char*>(data)) / type.elem()->size();
}

/// Whether `address` lies in what `place` holds, looking a few levels into fields but not into elements.
bool leads_to(View place, const void* address, int depth) {
  bool is_apart = false;
  place = open_place(place, is_apart);
  if (!place.address()) return false;
  if (lies_in(address, place.address(), place.type().size()) || position_in(place, address)) return true;
  if (depth == 0 || place.kind() != Kind::structure) return false;
  return std::ranges::any_of(info_for(place.type()).places, [&](const Member* field) {
    const Result<View> inner = field->view(place);
    return inner && leads_to(*inner, address, depth - 1);
  });
}

}  // namespace

char* find_address(Instance& instance) noexcept {
  if (instance.is_part()) return find_part(instance, 0);
  bool is_there = instance.link <= Link::lent || (instance.link == Link::given && !instance.extras->given.is_expired());
  if (instance.link == Link::lent)
    for_each_in(instance.owner, [&](Instance& lender) { is_there &= !!find_address(lender); });
  if (instance.value.tag & Raw::immediate) return is_there ? reinterpret_cast<char*>(&instance.value.payload) : nullptr;
  char* address = nullptr;
  return is_there && instance.value.locate(address) ? address : nullptr;
}

View view_of(Instance& instance) {
  if (instance.link == Link::unmade) construct_unmade(instance);
  if (!find_address(instance)) raise_gone(instance);
  return View(instance.value);
}

Owned read_part(Instance& parent, Link link, std::uintptr_t step, View place, View key) {
  bool is_apart = false;
  const View content = open_place(place, is_apart);
  if (Owned plain = plain_to_python(content)) return plain;
  if (PyObject* known = python_object_in(content)) return Owned(known);
  if (content.kind() == Kind::func && content.is_null()) return none();
  if (content.kind() == Kind::pointer || content.kind() == Kind::interface || content.type().is_scalar()) {
    const Pin pin(parent, Pin::reading_call);
    return to_python(value_at(content).value(), {&parent});
  }
  Owned part = make_part(parent, link, step, place.type(), in_place(content), key);
  return is_tuple(content.type()) ? tuple_of_parts(instance_at(part.get())) : part;
}

void note_found(Instance& part) noexcept {
  if (is_unshared(whole_of(part))) part.found_in = Activity::lull();
}

Owned read_field(Instance& parent, View whole, View place) {
  const std::uintptr_t offset = static_cast<char*>(place.address()) - static_cast<char*>(whole.address());
  return read_part(parent, Link::offset, offset, place);
}

Instance* existing_part(Instance& parent, Link link, std::uintptr_t step) noexcept {
  Instance* part = parent.dependents ? parts_by_step.find(step_key(parent, link, step)) : nullptr;
  return part && Py_REFCNT(part->object()) > 0 ? part : nullptr;
}

void unlist_part(Instance& part) noexcept { parts_by_step.erase(step_key(part.parent(), part.link, part.step), &part); }

void set_step(Instance& part, std::uintptr_t step) {
  unlist_part(part);
  part.step = step;
  parts_by_step.put(step_key(part.parent(), part.link, step), &part);
}

void detach_part(Instance& part, Value value) {
  std::vector<Owned> referents;
  if (!value.is_void()) add_referents(part, referents, value);
  unlist(part);
  unlist_part(part);
  part.link = Link::gone;
  if (value.type() == part.type()) settle(part, std::move(value));
  set_owner(part, nullptr);
  keep_all(&part, referents);
}

Owned locate_in(Instance& instance, View target) {
  if (!find_address(instance) || !View(instance.value).address()) return {};
  const View whole = in_place(View(instance.value));
  const bool is_same = whole.address() == target.address() && whole.type() == target.type();
  if (is_same && whole.is_read_only() == target.is_read_only()) return Owned(instance.object());
  const auto look_in = [&](const Owned& part) {
    Instance* inner = as_instance(part.get());
    return inner ? locate_in(*inner, target) : Owned();
  };
  if (const auto position = is_same ? std::nullopt : position_in(whole, target.address()))
    return look_in(read_part(instance, Link::index, *position, whole.index(*position).value()));
  if (!is_same && whole.kind() == Kind::structure) {
    for (const Member* field : info_for(whole.type()).places) {
      const Result<View> place = field->view(whole);
      if (!place || !leads_to(*place, target.address(), 3)) continue;
      if (Owned found = look_in(read_field(instance, whole, *place))) return found;
    }
  }
  if (!lies_in(target.address(), whole.address(), whole.type().size())) return {};
  // A private member, or a const view of the whole. Its step keeps clear of a described field's.
  const std::uintptr_t offset = static_cast<char*>(target.address()) - static_cast<char*>(whole.address());
  Instance* described = existing_part(instance, Link::offset, offset);
  const Owned held(described ? described->object() : nullptr);
  Owned part = make_part(instance, Link::offset, offset, target.type(), target, {});
  if (described) set_step(*described, offset);
  return part;
}

void check_replaceable(const Instance* part) {
  if (!part || !part->busy || (*part->slot == part->type() && (part->type().lifecycle().flags & ILK_TRIVIAL_COPY)))
    return;
  raise(PyExc_BufferError, "cannot replace this " + std::string(part->type().name()) +
                               (part->exports ? " while a buffer of it is exported" : " while a call is using it"));
}

void check_resizable(const Instance& container) {
  if (!container.frozen) return;
  raise(PyExc_BufferError, "cannot resize or reorder this " + std::string(container.type().name()) +
                               (container.exports ? " while a buffer of it is exported" : " while a call is using it"));
}

void Pin::change(int by) noexcept {
  const auto change_chain = [&](Instance& start, bool freezes) {
    for (Instance* at = &start;; at = &at->parent(), freezes = true) {
      at->busy += by;
      at->frozen += freezes ? by : 0;
      at->exports += reason_ == buffer ? by : 0;
      if (!at->is_part()) return;
    }
  };
  change_chain(instance_at(instance_.get()), reason_ != call);
  for_each_in(lenders_.get(), [&](Instance& lender) { change_chain(lender, true); });
}

Pin::Pin(Instance& instance, Reason reason) noexcept : instance_(instance.object()), reason_(reason) {
  if (const Instance& whole = whole_of(instance); whole.link == Link::lent) lenders_ = Owned(whole.owner);
  change(1);
}

}  // namespace ilk::python
