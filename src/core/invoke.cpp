// Calling a thunk, and working out who owns its result.
#include <algorithm>

#include "core/call.hpp"
#include "core/ownership.hpp"
#include "core/registry.hpp"

namespace ilk::detail {
namespace {

/// Keeps several objects alive for one borrow.
struct Owners {
  std::vector<Ref<const Object>> objects;
};

/// What a borrowed result depends on.
class Lenders {
 public:
  /// Notes that the result may be part of `value`, which will be gone after the call if it `expires`.
  void add(Raw value, bool expires) {
    if (const Object* owner = Heap::owner_of(value)) {
      add(*owner);
    } else {
      must_copy_ |= expires;
    }
  }

  Raw lend(Raw place) {
    if (must_copy_) return make_copy({place.tag & ~Raw::flags, place.payload});
    if (more_.empty()) return borrow(place, first_);
    more_.emplace_back(*first_);
    return borrow(place, Value::of(Owners{std::move(more_)}).raw().object());
  }

 private:
  /// Lists are flattened, so that feeding results back into calls builds no chain.
  void add(const Object& owner) {
    if (owner.type() == type_of<Owners>()) {
      for (const Ref<const Object>& each : static_cast<const Owners*>(Heap::address(owner))->objects) add(*each);
    } else if (!first_) {
      first_ = &owner;
    } else if (first_ != &owner && std::ranges::find(more_, &owner, &Ref<const Object>::get) == more_.end()) {
      more_.emplace_back(owner);
    }
  }

  const Object* first_ = nullptr;
  std::vector<Ref<const Object>> more_;
  bool must_copy_ = false;
};

/// Whether a value of `type` may own a `wanted` that lies outside its own bytes. A class may own anything too, but is
/// suspected only by a call that has no object: a method's result is taken to be its object's.
bool may_own(const Type& type, const Type& wanted, bool suspect_classes) {
  if (type.kind() == Kind::string) return wanted == type_of<char>();
  if (is_class(type)) return suspect_classes;
  if (type.is_scalar() || type.kind() == Kind::func) return false;
  return type.kind() == Kind::interface || !structure_of(type).parts.empty();
}

/// The value at `place`, which a call referred to, kept alive by whatever it may be part of.
Raw lend(Raw place, const CallSite& site) {
  if (place.type().is_run_time_class()) return borrow(place, nullptr);  // It has a count of its own.
  const auto holds_it = [&](Raw value) {
    char* address = nullptr;
    return !(value.tag & Raw::immediate) && value.locate(address) &&
           contains(value.type(), address, pointer(place.payload));
  };
  const auto for_each_source = [&](auto visit) {
    for (const View& value : site.values) visit(value.raw(), (value.raw().tag & Raw::movable) != 0);
    for (const Raw value : site.temporaries ? site.temporaries->values() : std::span<const Raw>()) visit(value, true);
  };
  if (holds_it(site.through)) return borrow(place, Heap::owner_of(site.through));

  Lenders lenders;
  bool is_found = site.temporaries && site.temporaries->holds_scalar(pointer(place.payload));
  if (is_found) lenders.add(done(), true);
  for_each_source([&](Raw value, bool expires) {
    if (!is_found && (is_found = holds_it(value))) lenders.add(value, expires);
  });
  if (!is_found) {
    const bool has_object = site.through.type().kind() != Kind::none;
    lenders.add(site.through, false);
    for_each_source([&](Raw value, bool expires) {
      // A copy would swallow writes, so only a read-only result is copied on mere suspicion.
      if (may_own(value.type(), place.type(), !has_object)) lenders.add(value, expires && (place.tag & Raw::read_only));
    });
  }
  return lenders.lend(place);
}

/// A result that is a reference, or a raw pointer. Only a reference to a scalar that can be written is worth borrowing.
Raw give_out(Raw result, const CallSite& site) {
  const Type& type = result.type();
  const bool is_copied = type.kind() == Kind::interface || (type.kind() == Kind::string && type.is_borrowing()) ||
                         (type.is_scalar() && (result.tag & (Raw::read_only | Raw::immediate)));
  const bool is_borrowed = points_to_object(type) ? !has_shape(type, ILK_SHAPE_SHARED | ILK_SHAPE_COUNTED) : !is_copied;
  if (!is_borrowed) return present(result, nullptr);
  const Raw place = points_to_object(type) ? present(result, nullptr) : most_derived(result);
  return place.tag & Raw::immediate ? place : lend(place, site);
}

}  // namespace

Raw invoke(const Overload& overload, void* self, const IlkWord* words, std::size_t count, const CallSite& site) {
  const auto [type, passing] = overload.result;
  if (passing != Passing::value) {
    const bool is_const = passing == Passing::const_reference && !points_to_object(*type);
    return give_out(Raw::of(*type, is_const ? Raw::read_only : 0, overload.thunk(self, words, count, nullptr)), site);
  }
  if (type->is_scalar()) {
    const bool is_owned = overload.metadata->owned && type->kind() == Kind::pointer;
    if (is_owned && !type->elem()->is_destructible()) return within_call(check_constructible(*type->elem()), overload);
    const IlkWord result = overload.thunk(self, words, count, nullptr);
    if (is_owned && result)
      return take_over(Raw::of(*type->elem(), type->is_elem_const() ? Raw::read_only : 0, result));
    return give_out(Raw::of(*type, Raw::immediate, result), site);
  }
  if (!type->is_destructible()) return within_call(check_constructible(*type), overload);
  Blank blank(*type);
  std::memset(blank.storage(), 0, type->size());
  overload.thunk(self, words, count, blank.storage());
  const Raw result = blank.finish();
  if (points_to_object(*type)) return unwrap(result);
  const bool is_opened = *type == type_of<std::string_view>() || type->kind() == Kind::interface;
  return is_opened ? present(place_of(Value::adopt(result).raw()), nullptr) : result;
}

}  // namespace ilk::detail
