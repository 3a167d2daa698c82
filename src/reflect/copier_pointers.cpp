// How a deep copy follows pointers and interfaces, so that what was shared is shared in the copy.
#include "core/function.hpp"
#include "reflect/copier.hpp"

namespace ilk::detail {
namespace {

/// A default value that `delete` can end. It is made where it will stay, as its constructor may hand out `this`.
Raw new_default(const Type& type) {
  const IlkLifecycle& lifecycle = type.lifecycle();
  const auto deallocate = [&](void* storage) { deallocate_as_new(type, storage); };
  std::unique_ptr<void, decltype(deallocate)> storage(allocate_as_new(type), deallocate);
  std::memset(storage.get(), 0, lifecycle.size);
  if (lifecycle.construct) lifecycle.construct(&lifecycle, storage.get());
  return Raw::of(type, 0, word(storage.release()));
}

}  // namespace

/// What has an identity, or no content that could be copied.
bool Copier::shares(Raw place) {
  const Type& type = place.type();
  const bool is_fixed = type.kind() == Kind::string || (is_callable(type) && !type.is_run_time_class());
  return plans_.of(type).form == Form::identity || (is_fixed && !type.is_copyable());
}

/// The copy of a counted value, seen as the same class of its hierarchy.
Value Copier::copy_of_counted(Raw counted) {
  const Raw place = counted.type().kind() == Kind::interface ? checked(place_of(counted)) : subject_of(counted);
  if (shares(place)) return Value(View(counted));
  return copy_of(place, type_for(place.type())).cast(type_for(counted.type())).value();
}

void Copier::fill_interface(Raw target, Raw source) {
  const Raw held = static_cast<const Value*>(pointer(source.payload))->raw();
  *static_cast<Value*>(pointer(target.payload)) =
      held.tag & Raw::immediate ? Value::adopt(copy_of_immediate(held)) : copy_of_counted(held);
  links_.push_back(target);
}

/// For shared or weak pointers.
void Copier::point_to_same(Raw target, Raw source) {
  if (target.type() == source.type()) return overwrite(target, source);
  reset_to_default(target);
  const auto &from = operations_of<IlkPointerOperations>(source.type()),
             &to = operations_of<IlkPointerOperations>(target.type());
  std::shared_ptr<void> owner;
  from.yield(&from, pointer(source.payload), &owner);
  if (!owner) return;
  if (target.type().elem() != source.type().elem())
    checked(fail(ErrorKind::lifetime, {"it refers to an old ", *source.type().elem(), " that the value does not own"}));
  to.adopt(&to, pointer(target.payload), owner.get(), &owner);
}

void Copier::fill_pointer(Raw target, Raw source) {
  const Type& type = target.type();
  const Raw object = owned_by(source);
  const Referent referent{&object.type(), object.payload};
  if (has_shape(type, ILK_SHAPE_WEAK) && !copies_.contains(referent) && !hindsight_.weak_targets.contains(referent)) {
    weak_targets_.push_back(referent);
    return point_to_same(target, source);
  }
  if (target_of(target)) reset_to_default(target);
  if (View(object).is_void()) return;
  links_.push_back(target);
  if (has_shape(type, ILK_SHAPE_COUNTED)) {
    Value copy = copy_of_counted(counted_target(source));
    if (type != source.type() && !copy.is_a(*type.elem()))
      checked(fail(ErrorKind::wrong_type, {"expected ", *type.elem(), ", got ", copy.type()}));
    *static_cast<const Object**>(pointer(target.payload)) = copy.detach().object();
    return;
  }
  if (is_shared(source.type()) && !copies_.contains(referent) && shares(object)) return point_to_same(target, source);
  const auto& operations = operations_of<IlkPointerOperations>(type);
  if (!operations.adopt) checked(fail(ErrorKind::unsupported, {type, " has a deleter of its own"}));
  if (object.type().kind() == Kind::opaque && (object.type().lifecycle().flags & ILK_CAN_DELETE))
    checked(fail(ErrorKind::unsupported, {object.type(), " is not described, so its real class is unknown"}));

  const Type& elem = *type.elem();
  const bool is_plain = object.type() == *source.type().elem() && !object.type().is_polymorphic();
  const Type& wanted = is_plain ? elem : type_for(object.type());
  const Value shared = is_shared(type) ? copy_of(object, wanted) : Value();
  const Type& real = is_shared(type) ? shared.type() : wanted;
  const bool is_alike = real == object.type() && elem == *source.type().elem();
  const Upcast* upcast = is_alike ? nullptr : table_of(real).find_ancestor(elem);
  if (!is_alike && (!upcast || upcast->is_repeated))
    checked(fail(ErrorKind::wrong_type, {"expected ", elem, ", got ", real}));
  std::shared_ptr<void> owner;
  const Raw copy = is_shared(type) ? checked(share(shared.raw(), owner)) : begin_for_sole_owner(object, real);
  auto* whole = static_cast<char*>(pointer(copy.payload));
  operations.adopt(&operations, pointer(target.payload),
                   upcast ? (*upcast)(whole) : whole + (word(target_of(source)) - object.payload), &owner);
  context_.will_move = false;
  if (!is_shared(type)) finish_later(copy, object);
  if (has_shape(type, ILK_SHAPE_WEAK)) observed_.push_back(std::move(owner));
}

/// The place of a begun copy that `delete` can end.
Raw Copier::begin_for_sole_owner(Raw object, const Type& type) {
  if (!solely_owned_.insert({&object.type(), object.payload}).second)
    checked(fail(ErrorKind::lifetime, {"this ", object.type(), " owns itself"}));
  checked(check_whole(object));
  if (type != object.type() && type.is_default_constructible() && !type.is_run_time_class()) return new_default(type);
  const Value begun = begin(object, type);
  return checked(give_away(begun.view().movable().raw()));
}

}  // namespace ilk::detail
