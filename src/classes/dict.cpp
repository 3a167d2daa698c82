#include "classes/dict.hpp"

#include <algorithm>

#include "classes/class_state.hpp"
#include "core/immortal.hpp"

namespace ilk {
namespace detail {
namespace {

/// An instance is made with room for the keys that its class had then.
void grow_values(Raw self, std::uint32_t needed) {
  InstanceHead& head = head_of(self);
  const std::uint32_t capacity = std::min(std::max(needed, 2 * head.capacity + 2), SharedKeys::none);
  Raw* values = new Raw[capacity];
  std::fill(std::copy_n(head.values, head.capacity, values), values + capacity, empty_cell());
  if (head.values != pointer(self.payload + state_of(self.type()).layout.size)) delete[] head.values;
  head.values = values;
  head.capacity = capacity;
}

/// Takes `name` out of the part of the dict that is not shared.
std::optional<Value> take_unshared(const InstanceHead& head, const Name& name) noexcept {
  const Value* found = head.extras ? head.extras->unshared.find(name.text()) : nullptr;
  if (!found) return std::nullopt;
  Value taken = *found;
  head.extras->unshared.erase(name.text());
  return taken;
}

/// Runs `use` on an instance that has a dict.
template <class Use>
Raw with_dict(const Handle& object, bool changes, Use use) noexcept {
  return guarded([&] {
    if (!is_instance_handle(object.raw()) || class_in(object.raw()))
      return fail(ErrorKind::wrong_receiver, {"expected an instance of a run-time class, got ", object.type()});
    const Raw self = as_instance(object.raw());
    if (!state_of(self.type()).layout.has_dict)
      return fail(ErrorKind::no_such_member, {"this ", self.type(), " has only slots, and no dict"});
    if (changes && object.is_read_only()) return fail(ErrorKind::read_only, {"this ", self.type(), " is read-only"});
    return use(self);
  });
}

}  // namespace

Raw keep_in(Raw self, Raw value) {
  const Raw kept = keep(value);
  if (kept.failed() || !(kept.tag & Raw::indirect) || Heap::owner_of(kept) == kept.object()) return kept;
  Value borrowed = Value::adopt(kept);
  const bool is_part = word(borrowed.address()) - self.payload < self.type().size();
  return is_part || borrowed.kind() == Kind::string ? detach(borrowed.view().copy()) : borrowed.detach();
}

std::uint32_t SharedKeys::add(const Name& name) {
  if (size() == none) return find(name);
  const auto lock = lock_registry();
  const std::uint32_t index = size();
  if (const std::uint32_t known = find(name); known != none || index == none) return known;
  keys_[index].reset(new Key{std::string(name.text())});
  std::size_t slot = name.hash();
  while (numbers_[slot % numbers_.size()].load() != 0) ++slot;
  numbers_[slot % numbers_.size()].store(static_cast<std::uint8_t>(index + 1), std::memory_order_release);
  size_.store(index + 1, std::memory_order_release);
  return index;
}

InstanceExtras& extras_of(Raw self) {
  InstanceExtras*& extras = head_of(self).extras;
  return *(extras ? extras : extras = new InstanceExtras);
}

Raw find_in_dict(Raw self, const Name& name) noexcept {
  const InstanceHead& head = head_of(self);
  const std::uint32_t index = state_of(self.type()).keys.find(name);
  if (index < head.capacity && !is_empty(head.values[index])) return head.values[index];
  const Value* unshared = head.extras ? head.extras->unshared.find(name.text()) : nullptr;
  return unshared ? unshared->raw() : absent;
}

void store_in_dict(Raw self, const Name& name, Value value) {
  InstanceHead& head = head_of(self);
  SharedKeys& keys = state_of(self.type()).keys;
  std::uint32_t index = keys.find(name);
  if (index == SharedKeys::none) {
    // What hides a method stays unshared, so that a call site need only see that an instance has no extras.
    const Entry* hidden = lookup_of(self.type()).find(name);
    if (!hidden || hidden->role != Role::method) index = keys.add(name);
  }
  if (index == SharedKeys::none) return extras_of(self).unshared.set(name.text(), std::move(value));
  if (index >= head.capacity) grow_values(self, index + 1);
  const std::optional<Value> unshared = take_unshared(head, name);
  replace(head.values[index], value.detach());
}

bool erase_from_dict(Raw self, const Name& name) noexcept {
  const InstanceHead& head = head_of(self);
  const std::uint32_t index = state_of(self.type()).keys.find(name);
  const std::optional<Value> unshared = take_unshared(head, name);
  if (index >= head.capacity || is_empty(head.values[index])) return unshared.has_value();
  return replace(head.values[index], empty_cell()), true;
}

std::vector<Attribute> copy_dict(Raw self) {
  const InstanceHead& head = head_of(self);
  std::vector<Attribute> copy;
  if (head.extras) {
    for (const Attribute& attribute : head.extras->unshared) copy.push_back(attribute);
  }
  for (std::uint32_t index = 0; index < head.capacity; ++index) {
    if (!is_empty(head.values[index]))
      copy.emplace_back(state_of(self.type()).keys[index], Value(View(head.values[index])));
  }
  return copy;
}

}  // namespace detail

using detail::Raw;

Result<Namespace> dict_of(const Handle& object) noexcept {
  return detail::guarded([&]() -> Result<Namespace> {
    Namespace copy;
    if (const Type* type = detail::class_in(object.raw()); type && type->is_run_time_class()) {
      for (const Attribute& attribute : detail::state_of(*type).attributes) copy.set(attribute);
      return copy;
    }
    const Raw copied = detail::with_dict(object, false, [&](Raw self) {
      for (Attribute& attribute : detail::copy_dict(self)) copy.set(std::move(attribute));
      return detail::done();
    });
    if (copied.failed()) return Error::adopt(copied);
    return copy;
  });
}

Result<Value> dict_get(const Handle& instance, std::string_view name) noexcept {
  return Result<Value>(detail::with_dict(instance, false, [&](Raw self) {
    const Raw found = detail::find_in_dict(self, Name(name));
    return detail::is_absent(found) ? detail::fail_no_attribute(self, name) : detail::share_from(self, found);
  }));
}

Result<void> dict_set(const Handle& instance, std::string_view name, const Handle& value) noexcept {
  return Result<void>::adopt(detail::with_dict(instance, true, [&](Raw self) {
    const Raw kept = detail::keep_in(self, value.raw());
    if (kept.failed()) return kept;
    detail::store_in_dict(self, Name(name), Value::adopt(kept));
    return detail::done();
  }));
}

Result<void> dict_remove(const Handle& instance, std::string_view name) noexcept {
  return Result<void>::adopt(detail::with_dict(instance, true, [&](Raw self) {
    return detail::erase_from_dict(self, Name(name)) ? detail::done() : detail::fail_no_attribute(self, name);
  }));
}

}  // namespace ilk
