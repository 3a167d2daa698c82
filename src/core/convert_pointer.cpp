// Routes to raw and smart pointers, from other pointers and from objects.
#include <memory>

#include "core/ownership.hpp"

namespace ilk::detail {
namespace {

using Refusal = Route::Refusal;

void* as_target(const Route& route, void* object) {
  return object && route.upcast ? (*route.upcast)(static_cast<char*>(object)) : object;
}

/// The route's pointer, to `object`. A smart one is made before the object is asked for, since that can give it away.
template <class Find>
Raw make_pointer(const Route& route, Temporaries& temporaries, Find find_object) {
  const Type& type = *route.target.type;
  const Raw smart = type.is_scalar() ? done() : temporaries.keep(make_default(type));
  if (smart.failed()) return smart;
  std::shared_ptr<void> owner;
  const Raw object = find_object(owner);
  if (object.failed()) return object;
  void* target = as_target(route, pointer(object.payload));
  if (type.is_scalar()) return Raw::of(type, Raw::immediate, word(target));
  if (!target) return smart;
  const auto& operations = operations_of<IlkPointerOperations>(type);
  operations.adopt(&operations, pointer(smart.payload), target, &owner);
  return smart;
}

Raw from_null(const Route& route, Raw, Temporaries& temporaries) {
  return make_pointer(route, temporaries, [](auto&) { return done(); });
}

Raw from_address(const Route& route, Raw from, Temporaries& temporaries) {
  return make_pointer(route, temporaries, [&](auto&) { return place_of(from); });
}

/// Takes the pointer's ownership too if the route has need of it.
Raw from_pointer(const Route& route, Raw from, Temporaries& temporaries) {
  return make_pointer(route, temporaries, [&](std::shared_ptr<void>& owner) {
    const Raw place = place_of(from);
    if (place.failed()) return place;
    void* target = target_of(place);
    if (route.consumes || is_shared(*route.target.type)) {
      const auto& operations = operations_of<IlkPointerOperations>(from.type());
      operations.yield(&operations, pointer(place.payload), &owner);
    }
    return Raw::of(*from.type().elem(), 0, word(target));
  });
}

Raw shared_from_object(const Route& route, Raw from, Temporaries& temporaries) {
  // An expiring object that ilk does not own is moved into one that it does.
  const bool is_foreign = (from.tag & (Raw::movable | Raw::counted)) == Raw::movable;
  const Value moved = Value::adopt(is_foreign ? make_copy(from) : done());
  if (moved.raw().failed()) return Value(moved).detach();
  return make_pointer(route, temporaries, [&](auto& owner) { return share(is_foreign ? moved.raw() : from, owner); });
}

Raw shared_from_unique(const Route& route, Raw from, Temporaries& temporaries) {
  return make_pointer(route, temporaries, [&](std::shared_ptr<void>& owner) {
    const Raw place = place_of(from);
    if (place.failed()) return place;
    void* target = target_of(place);
    const Raw moved = make_copy(place);
    if (moved.failed()) return moved;
    const Value object = Value::adopt(unwrap(moved));
    const Raw shared = target ? share(object.raw(), owner) : done();
    return shared.failed() ? shared : Raw::of(*from.type().elem(), 0, word(target));
  });
}

Raw unique_from_object(const Route& route, Raw from, Temporaries& temporaries) {
  const Type& type = *route.target.type;
  // An object that came in just this sort of pointer goes back in it, with its deleter.
  Holder* holder = from.tag & Raw::counted ? Heap::holder(*from.object()) : nullptr;
  if (holder && holder->address && holder->owner && holder->owner->type() == type && from.object()->is_sole_owner()) {
    const Raw moved = temporaries.keep(make_copy(Raw::of(type, Raw::movable, word(Heap::address(*holder->owner)))));
    if (!moved.failed()) holder->address = nullptr;
    return moved;
  }
  if (!type.is_scalar() && !operations_of<IlkPointerOperations>(type).adopt) {
    return fail(ErrorKind::lifetime, {"expected a ", *type.elem(), " that came with the deleter of ", type});
  }
  return make_pointer(route, temporaries, [&](auto&) { return give_away(from); });
}

/// A pointer that is an Object* retains its target's Object, or a holder that keeps the target's owner alive.
Raw to_counted(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw made = temporaries.keep(make_default(*route.target.type));
  if (made.failed() ||
      (from.type() != *route.target.type->elem() && from.type().kind() == Kind::pointer && View(from).is_null()))
    return made;
  const Type& elem = *route.target.type->elem();
  Raw object = from.type().kind() == Kind::pointer && from.type() != elem ? detach(View(from).elem()) : from;
  if (object.failed()) return object;
  if (!(object.tag & Raw::counted)) {
    // A host's own object has no owner to keep, and an immortal Object stands in.
    object = object.tag & Raw::movable ? make_copy(object) : borrow(object, &type_of<void>());
  } else {
    object.object()->retain();
  }
  if (object.failed()) return object;
  const Value whole = Value::adopt(object);
  const Raw target = detach(whole.cast(elem));
  if (!target.failed()) *static_cast<const Object**>(pointer(made.payload)) = target.object();
  return target.failed() ? target : made;
}

/// Completes `route`, which leads from an object of type `object` to a pointer of type `to`, or refuses it.
Route aim(Route route, const Type& object, bool is_const, const Type& to) {
  const Type& elem = *to.elem();
  route.rank.base = &elem;
  if (object != elem) {
    route.rank.tier = std::max(route.rank.tier, Rank::conversion);
    if (elem.kind() == Kind::none && !is_unique(to)) {
      route.rank.base = nullptr;
      route.rank.order += 2;
    } else if (route.upcast = is_class(object) ? table_of(object).find_ancestor(elem) : nullptr; !route.upcast) {
      return {};
    } else if (route.upcast->is_repeated) {
      return Route::refused(Refusal::ambiguous);
    } else if (route.consumes && !is_shared(to) &&
               !(elem.is_polymorphic() && (elem.lifecycle().flags & ILK_CAN_DELETE))) {
      return {};  // It would be deleted as the base, which has no virtual destructor.
    }
  }
  if (is_const && !to.is_elem_const()) return Route::refused(Refusal::read_only);
  route.rank.binding = !is_const && to.is_elem_const() ? 2 : 0;
  return route;
}

bool can_adopt(const Type& smart) { return operations_of<IlkPointerOperations>(smart).adopt != nullptr; }

Route needing_ownership(Route route, Raw from) {
  return route && !(from.tag & Raw::movable) ? Route::refused(Refusal::not_movable) : route;
}

Route route_from_pointer(Raw from, const Type& to) {
  const Type& type = from.type();
  const auto via = [&](Route route) { return aim(route, *type.elem(), type.is_elem_const(), to); };
  if (has_shape(to, ILK_SHAPE_COUNTED)) {
    const bool keeps_target = has_shape(type, ILK_SHAPE_COUNTED | ILK_SHAPE_BORROWS);
    return keeps_target ? via({.step = to_counted, .rank = {Rank::extension}}) : Route{};
  }
  if (to.is_scalar()) return via({.step = from_pointer, .rank = {type.is_scalar() ? Rank::exact : Rank::extension}});
  if (is_shared(type) && is_shared(to)) return via({.step = from_pointer, .rank = {Rank::conversion}});
  if (!is_unique(type)) return {};
  if (is_shared(to))
    return needing_ownership(via({.step = shared_from_unique, .rank = {Rank::extension}, .consumes = true}), from);
  if (!can_adopt(type) || !can_adopt(to)) return {};
  return needing_ownership(via({.step = from_pointer, .rank = {Rank::conversion}, .consumes = true}), from);
}

Route route_from_object(Raw from, const Type& to) {
  const Type& type = from.type();
  const auto via = [&](Route route) { return aim(route, type, from.tag & Raw::read_only, to); };
  if (from.tag & Raw::immediate) return {};
  if (has_shape(to, ILK_SHAPE_COUNTED)) return via({.step = to_counted, .rank = {Rank::extension, 1}});
  if (is_shared(to)) return via({.step = shared_from_object, .rank = {Rank::extension, 1}});
  if (is_unique(to))
    return needing_ownership(via({.step = unique_from_object, .rank = {Rank::extension, 1}, .consumes = true}), from);
  if (to.elem()->kind() == Kind::none && !is_class(type) && !type.is_scalar())
    return {};  // Its address is not its data's.
  return via({.step = from_address, .rank = {Rank::extension}});
}

}  // namespace

void* target_of(Raw place) noexcept {
  if (place.type().is_scalar()) return pointer(load_scalar(place));
  if (has_shape(place.type(), ILK_SHAPE_COUNTED)) {
    const Object* object = *static_cast<const Object* const*>(pointer(place.payload));
    return object ? Heap::address(*object) : nullptr;
  }
  const auto& operations = operations_of<IlkPointerOperations>(place.type());
  return operations.get(&operations, pointer(place.payload));
}

Route route_to_pointer(Raw from, const Type& to) {
  const Type& type = from.type();
  if (to == type_of<std::nullptr_t>()) return {};
  if (type == type_of<std::nullptr_t>())
    return {.step = from_null, .rank = {to.is_scalar() ? Rank::conversion : Rank::extension}};
  Route route;
  if (type.kind() == Kind::pointer) route = route_from_pointer(from, to);
  if ((type.kind() == Kind::array || (type.kind() == Kind::string && type.len() != 0)) && to.is_scalar()) {
    route = aim({.step = from_address}, *type.elem(), from.tag & Raw::read_only, to);
  }
  const auto is_open = [&] { return !route && route.refusal == Refusal::wrong_type; };
  if (is_open() && to.is_scalar()) route = route_to_elements(from, to);
  return is_open() ? route_from_object(from, to) : route;
}

Route route_to_adopted(Raw from, PassedType to) {
  const Type& type = from.type();
  if (to.type->kind() != Kind::pointer || !to.type->is_scalar() || (type.kind() == Kind::pointer && type.is_scalar())) {
    return find_route(from, to, false);
  }
  Route route;
  if (is_unique(type) && can_adopt(type)) {
    route = aim({.step = from_pointer, .rank = {Rank::extension}, .consumes = true}, *type.elem(), type.is_elem_const(),
                *to.type);
  } else if (is_class(type)) {
    route = aim({.step = unique_from_object, .rank = {Rank::extension}, .consumes = true}, type,
                from.tag & Raw::read_only, *to.type);
  }
  route = needing_ownership(route, from);
  route.target = to;
  return route;
}

}  // namespace ilk::detail
