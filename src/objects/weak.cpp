#include "objects/internal.hpp"

namespace ilk {

using detail::Heap;
using detail::Raw;

WeakRef::WeakRef(const WeakRef& other) noexcept : watch_(other.watch_), target_(other.target_) {
  if (watch_) Heap::watch_again(*watch_);
}

WeakRef::~WeakRef() {
  if (watch_) Heap::unwatch(*watch_);
}

Result<WeakRef> WeakRef::watching(const Object& object, Raw target) noexcept {
  return detail::guarded([&]() -> Result<WeakRef> {
    if (detail::Watch* watch = Heap::watch(object)) return WeakRef(watch, target);
    return Error::adopt(detail::fail(ErrorKind::unsupported,
                                     {object.type(), " keeps its own count, so it cannot have a weak reference"}));
  });
}

Result<WeakRef> WeakRef::to(const Object& object) noexcept { return watching(object, {Raw::counted, 0}); }

Result<WeakRef> WeakRef::to(const Handle& value) noexcept {
  const Object* owner = Heap::owner_of(value.raw());
  if (!owner) {
    return Error::adopt(detail::fail(ErrorKind::lifetime,
                                     {"this ", value.type(), " is not counted, so it cannot have a weak reference"}));
  }
  const Raw target = owner == value.raw().object() ? value.raw() : detail::place_of(value.raw());
  if (target.failed()) return Error::adopt(target);
  return watching(*owner, {target.tag & ~Raw::movable, target.payload});
}

Ref<const Object> WeakRef::lock_object() const noexcept {
  return watch_ ? Heap::retain_watched(*watch_) : Ref<const Object>();
}

Value WeakRef::lock() const {
  Ref<const Object> object = lock_object();
  if (!object) return {};
  if (!(target_.tag & Raw::counted)) return Value::adopt(detail::borrow(target_, object.get()));
  const View whole = view_of(*object);
  if (whole.raw().tag & Raw::counted) static_cast<void>(object.detach());  // The result takes the reference over.
  return Value::adopt((View(target_).is_read_only() && !whole.is_read_only() ? whole.read_only() : whole).raw());
}

}  // namespace ilk
