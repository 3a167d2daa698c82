// What a handle can do with the whole of its value: follow it, cast it and copy it.
#include <cxxabi.h>

#include "core/function.hpp"
#include "core/ownership.hpp"
#include "core/registry.hpp"

namespace ilk {
namespace detail {
namespace {

/// Asks the C++ run-time, which also knows the classes that nobody described. Null if the object is no `to`.
void* dynamic_cast_to(Raw place, const Type& to) {
  const auto class_info = [](const Type& type) {
    return static_cast<const abi::__class_type_info*>(TypeState::of(type).rtti.load());
  };
  if (!place.type().is_polymorphic() || !to.is_polymorphic() || !rtti_of_object(pointer(place.payload))) return nullptr;
  return abi::__dynamic_cast(pointer(place.payload), class_info(place.type()), class_info(to), -1);
}

Raw cast(Raw value, const Type& to) {
  const Raw place = place_of(value);
  if (place.failed()) return place;
  if (place.type() == to) return Value(View(value)).detach();
  const auto find_in = [&](Raw object) -> void* {
    const Upcast* upcast = table_of(object.type()).find_ancestor(to);
    return upcast && !upcast->is_repeated ? (*upcast)(static_cast<char*>(pointer(object.payload))) : nullptr;
  };
  const Raw real = most_derived(place);
  void* found = find_in(place);
  if (!found) found = find_in(real);
  if (!found) found = dynamic_cast_to(place, to);
  if (found) return borrow(Raw::of(to, place.tag & Raw::read_only, word(found)), Heap::owner_of(value));
  if (real.type().is_a(to))
    return fail(ErrorKind::ambiguous, {real.type(), " has more than one ", to, " among its bases"});
  return fail(ErrorKind::wrong_type, {"cannot cast ", real.type(), " to ", to});
}

}  // namespace

Raw indirect(Raw value) {
  if (value.type().kind() != Kind::pointer && !is_wrapper(value.type())) return Value(View(value)).detach();
  const Raw target = detach(View(value).elem());
  if (target.failed()) return target;
  return target.tag & (Raw::counted | Raw::immediate) ? Value(View(target)).detach()
                                                      : borrow(target, Heap::owner_of(value));
}

Raw open_up(Raw value, std::string_view name) {
  constexpr int max_hops = 100;
  Value at(View{value});
  // A pointer or an interface that is made at run time may have the member itself.
  for (int hops = 0; (at.kind() == Kind::pointer || is_wrapper(at.type())) && !at.type().find_member(name); ++hops) {
    if (hops == max_hops)
      return fail(ErrorKind::out_of_range, {"this ", value.type(), " still leads to a pointer after 100 steps"});
    at = Value::adopt(indirect(at.raw()));
    if (at.raw().failed()) break;
  }
  return at.detach();
}

bool is_instance(Raw value, const Type& type) noexcept {
  // An instance of a run-time class may have been given another class.
  if (value.type().is_run_time_class() && View(value).can_addr()) value = as_instance(value);
  const Type& own = value.type();
  try {
    if (table_of(own).find_ancestor(type)) return true;
    char* object = nullptr;
    const std::type_info* declared = TypeState::of(own).rtti.load(std::memory_order_acquire);
    const std::type_info* rtti = declared && value.locate(object) ? rtti_of_object(object) : nullptr;
    if (!rtti || rtti == declared) return false;
    const Type* real = real_class(own, *rtti);
    return real ? table_of(*real).find_ancestor(type) != nullptr
                : dynamic_cast_to(Raw::of(own, 0, word(object)), type) != nullptr;
  } catch (const std::bad_alloc&) {
    return own == type;
  }
}

}  // namespace detail

using detail::Raw;

bool Handle::is_null() const noexcept {
  char* address = nullptr;
  if (!raw_.locate(address)) return true;
  const Raw place{raw_.tag & ~(Raw::counted | Raw::indirect), detail::word(address)};
  if (kind() == Kind::chan) return !*reinterpret_cast<void* const*>(address);  // It is a counted Object*.
  if (kind() == Kind::func) return detail::is_null_function(place);
  if (detail::is_wrapper(type())) return View(detail::content_of(place)).is_void();
  return (kind() == Kind::pointer || type() == type_of<const char*>()) && !detail::target_of(place);
}

Result<std::size_t> Handle::alternative() const noexcept {
  if (kind() != Kind::variant) return Error::adopt(detail::fail(ErrorKind::wrong_type, {type(), " is not a variant"}));
  const auto& operations = detail::operations_of<IlkChoiceOperations>(type());
  std::size_t held = 0;
  if (address() && operations.get(&operations, address(), &held)) return held;
  return Error::adopt(detail::fail(ErrorKind::null_value, {"this ", type(), " holds nothing"}));
}

Result<Value> Handle::cast(const Type& type) const noexcept {
  return Result<Value>(detail::guarded([&] { return detail::cast(raw_, type); }));
}

Result<Value> Handle::dynamic() const noexcept {
  return Result<Value>(detail::guarded([&] {
    const Raw place = detail::place_of(raw_);
    if (place.failed()) return place;
    const Raw real = detail::most_derived({place.tag & ~Raw::movable, place.payload});
    return real.type() == type() ? Value(View(raw_)).detach() : detail::borrow(real, detail::Heap::owner_of(raw_));
  }));
}

Result<Value> Handle::copy() const noexcept {
  return Result<Value>(detail::guarded([&] {
    const Raw place = detail::place_of(raw_);
    return place.failed() ? place : detail::make_copy(place);
  }));
}

Result<View> View::elem() const noexcept {
  return Result<View>(detail::guarded([&] {
    if (detail::is_wrapper(type())) {
      const Raw content = detail::content_of(raw_);
      if (content.failed() || !View(content).is_void()) return content;
      return detail::fail(ErrorKind::null_value, {"this ", type(), " holds nothing"});
    }
    if (kind() != Kind::pointer) return detail::fail(ErrorKind::wrong_type, {type(), " is not a pointer"});
    const Raw place = detail::place_of(raw_);
    if (place.failed()) return place;
    void* target = detail::target_of(place);
    if (!target) return detail::fail(ErrorKind::null_value, {"the pointer is null"});
    if (type().elem()->kind() == Kind::none)
      return detail::fail(ErrorKind::wrong_type, {"a void pointer cannot be followed"});
    return detail::has_shape(type(), ILK_SHAPE_COUNTED) ? detail::counted_target(place)
                                                        : detail::pointee_of(place, target);
  }));
}

}  // namespace ilk
