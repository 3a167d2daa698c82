#include "core/ownership.hpp"

#include <memory>

#include "core/immortal.hpp"
#include "core/lenders.hpp"
#include "core/registry.hpp"

namespace ilk::detail {
namespace {

/// The control block of each Object that C++ now shares. A block retains its Object.
struct ControlBlocks {
  std::mutex mutex;
  std::unordered_map<const Object*, std::weak_ptr<void>> by_object;
};

void end_sharing(const Object* object) noexcept {
  auto& [mutex, by_object] = global<ControlBlocks>();
  {
    const std::lock_guard lock(mutex);
    if (const auto found = by_object.find(object); found != by_object.end() && found->second.expired())
      by_object.erase(found);
  }
  object->release();
}

void manage_sharing(const Type& type, void* object, std::shared_ptr<void>& owner) {
  const IlkLifecycle& lifecycle = type.lifecycle();
  if (lifecycle.flags & ILK_CAN_SHARE) lifecycle.manage(&lifecycle, ILK_SHARE, object, &owner);
}

std::shared_ptr<void> control_block(const Object& object) {
  auto& [mutex, by_object] = global<ControlBlocks>();
  std::shared_ptr<void> made;  // If it is not needed, it must end after the lock does.
  for (;;) {
    {
      const std::lock_guard lock(mutex);
      std::weak_ptr<void>& known = by_object[&object];
      if (std::shared_ptr<void> live = known.lock()) return live;
      if (made) return known = made, made;
    }
    object.retain();
    made = {Heap::address(object), [&object](void*) { end_sharing(&object); }};
    manage_sharing(object.type(), Heap::address(object), made);
  }
}

Raw hold(Raw place, Holding holding, const Object* owner) {
  Raw held = Heap::hold(place.type(), pointer(place.payload), holding, owner);
  held.tag |= place.tag & Raw::read_only;
  return held;
}

Raw present_shared(Raw place) {
  const auto& operations = operations_of<IlkPointerOperations>(place.type());
  std::shared_ptr<void> shared;
  operations.yield(&operations, pointer(place.payload), &shared);
  if (!shared) return null();
  const Raw object = pointee_of(place, shared.get());
  return hold(object, Holding::shared, Value::of(std::move(shared)).detach().object());
}

}  // namespace

Raw pointee_of(Raw place, void* target) {
  const bool read_only = (place.tag & Raw::read_only) || place.type().is_elem_const();
  return most_derived(Raw::of(*place.type().elem(), read_only ? Raw::read_only : 0, word(target)));
}

Raw counted_target(Raw place) noexcept {
  const Object& object = **static_cast<const Object* const*>(pointer(place.payload));
  const std::uintptr_t read_only = object.is_read_only() ? Raw::read_only : place.tag & Raw::read_only;
  const std::uintptr_t flags = Raw::counted | (Heap::holder(object) ? Raw::indirect : 0) | read_only;
  return Raw::of(object.type(), flags, word(Heap::payload(object)));
}

Raw unwrap(Raw smart_pointer) {
  Value kept = Value::adopt(smart_pointer);
  const Raw place = place_of(smart_pointer);
  if (!is_unique(place.type())) return present(place, nullptr);
  void* target = target_of(place);
  return target ? hold(pointee_of(place, target), Holding::alone, kept.detach().object()) : null();
}

Raw take_over(Raw place) {
  const Raw real = most_derived(place);
  return hold(real.type().is_destructible() ? real : place, Holding::alone, nullptr);
}

Raw give_away(Raw value) {
  const Raw place = place_of(value);
  if (place.failed()) return place;
  const Type& type = place.type();
  if (type.is_run_time_class()) return TypeState::of(type).hooks->give_away(place);
  Holder* holder = value.tag & Raw::counted ? Heap::holder(*value.object()) : nullptr;
  if (holder && value.object()->is_sole_owner()) {
    if (holder->owner) {
      const auto& operations = operations_of<IlkPointerOperations>(holder->owner->type());
      if (!operations.yield)
        return fail(ErrorKind::lifetime, {"this ", type, " must be ended by the deleter that it came with"});
      operations.yield(&operations, Heap::address(*holder->owner), nullptr);
    }
    holder->address = nullptr;
    return place;
  }
  if (!type.is_destructible()) return check_constructible(type);
  const auto deallocate = [&](void* storage) { deallocate_as_new(type, storage); };
  std::unique_ptr<void, decltype(deallocate)> storage(allocate_as_new(type), deallocate);
  const Raw moved = construct_from(storage.get(), place);
  return moved.failed() ? moved : Raw::of(type, 0, word(storage.release()));
}

Raw share(Raw value, std::shared_ptr<void>& owner) {
  const Raw place = place_of(value);
  if (place.failed()) return place;
  manage_sharing(place.type(), pointer(place.payload), owner);
  if (owner) return place;
  const Object* root = Heap::owner_of(value);
  if (!root || !lies_in(*root, pointer(place.payload))) {
    return fail(ErrorKind::lifetime, {"this ", value.type(), " is only borrowed, so its ownership cannot be shared"});
  }
  const Holder* holder = Heap::holder(*root);
  if (holder && holder->owner && is_shared(holder->owner->type())) {
    const auto& operations = operations_of<IlkPointerOperations>(holder->owner->type());
    operations.yield(&operations, Heap::address(*holder->owner), &owner);
  } else {
    owner = control_block(*root);
  }
  return place;
}

Raw present(Raw place, const Object* owner) {
  const Type& type = place.type();
  if (type.kind() == Kind::interface || (type.kind() == Kind::string && type.is_borrowing())) {
    const Raw value = own(place);
    return value.failed() || value.type().kind() != Kind::none ? value : null();
  }
  if (!points_to_object(type)) {
    if (!type.is_scalar()) return borrow(place, owner);
    const Raw scalar = Raw::of(type, Raw::immediate, load_scalar(place));
    return owner && points_to_data(type) ? lend_handle(scalar, *owner) : scalar;
  }
  if (is_shared(type)) return present_shared(place);
  void* target = target_of(place);
  if (!target) return null();
  return has_shape(type, ILK_SHAPE_COUNTED) ? Value(View(counted_target(place))).detach()
                                            : borrow(pointee_of(place, target), owner);
}

}  // namespace ilk::detail
