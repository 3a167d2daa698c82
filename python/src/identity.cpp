// The table through which an object that went to C++ comes back as the same Python object.
#include "classes.hpp"

namespace ilk::python {
namespace {

constinit InstanceTable listed_instances;

InstanceTable::Key identity_key(const void* address, std::uintptr_t tag) noexcept {
  return {address, tag & (~Raw::flags | Raw::read_only)};
}

Instance* listed_under(const void* address, std::uintptr_t tag) noexcept {
  Instance* found = listed_instances.find(identity_key(address, tag));
  // A part may have moved since it was listed, and an instance that is being ended must not come back.
  return found && Py_REFCNT(found->object()) > 0 && find_address(*found) == found->listed_at ? found : nullptr;
}

}  // namespace

void list(Instance& instance, View view) {
  if (instance.listed_at == view.address()) return;
  unlist(instance);
  // A pointer that C++ gave can no longer be found here, so it follows the part that has turned out to be its target.
  Instance* pointer = instance.is_part() ? listed_under(view.address(), instance.value.tag) : nullptr;
  if (pointer && pointer->is_borrowed() && !pointer->busy && pointer->type() == instance.type()) {
    const Owned held(pointer->object());
    unlist(*pointer);
    pointer->link = Link::offset;
    pointer->slot = &instance.type();
    set_owner(*pointer, instance.object());
  }
  listed_instances.put(identity_key(view.address(), instance.value.tag), &instance);
  instance.listed_at = view.address();
  instance.is_unlisted = false;
  const PyTypeObject* python_class = Py_TYPE(instance.object());
  const std::vector<const Type*> mirrored =
      is_native(python_class) ? std::vector<const Type*>() : silent_bases_of(view.type());
  for (const Type* base : is_native(python_class) ? native_info(python_class).silent_bases : mirrored) {
    const Result<Value> part = in_place(view).cast(*base);
    if (!part) continue;  // It is ambiguous.
    listed_instances.put(instance.more().base_keys.emplace_back(identity_key(part->address(), part->raw().tag)),
                         &instance);
  }
}

void unlist(Instance& instance) noexcept {
  instance.is_unlisted = true;
  if (!instance.listed_at) return;
  listed_instances.erase(identity_key(std::exchange(instance.listed_at, nullptr), instance.value.tag), &instance);
  if (!instance.extras) return;
  for (const InstanceTable::Key key : std::exchange(instance.extras->base_keys, {}))
    listed_instances.erase(key, &instance);
}

Instance* find_listed(View view) noexcept {
  if (Instance* found = listed_under(view.address(), view.raw().tag); found || !view.is_read_only()) return found;
  // What Python made is Python's to change, even if C++ only gives it back as const.
  Instance* writable = listed_under(view.address(), view.raw().tag & ~Raw::read_only);
  return writable && writable->is_made_here ? writable : nullptr;
}

}  // namespace ilk::python
