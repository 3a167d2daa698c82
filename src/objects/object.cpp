// Between Values and Objects; copying, freezing and showing them.
#include <cstdio>

#include <ilk/reflect/algorithms.hpp>

#include "objects/internal.hpp"

namespace ilk {
namespace detail {
namespace {

/// The Object for void.
struct NoValue : Object {
  constexpr NoValue() : Object(&builtin_types[ILK_BUILTIN_VOID], immortal) {}
};
constinit const NoValue no_value;

/// Freezes a new value, or passes a failure on.
Raw as_frozen(Raw made) noexcept {
  if (made.failed()) return made;
  Heap::freeze(*made.object());
  return {made.tag | Raw::read_only, made.payload};
}

/// A counted value whose Object alone says all that `value` does.
Raw in_own_object(Raw value) {
  if (value.type().kind() == Kind::none) return {value.tag, word(Heap::payload(no_value))};
  if (value.tag & Raw::immediate) return box(value, true);
  const bool is_read_only = value.tag & Raw::read_only;
  if ((value.tag & Raw::counted) && (!is_read_only || value.object()->is_read_only())) return retained(value);
  const Raw place = place_of(value);
  if (place.failed()) return place;
  // A host's own value has no owner to keep, and an immortal Object stands in.
  const Object* owner = value.tag & Raw::counted ? Heap::owner_of(value) : &no_value;
  owner->retain();
  const Raw held = Heap::hold(place.type(), pointer(place.payload), Holding::borrowed, owner);
  return is_read_only ? as_frozen(held) : held;
}

}  // namespace

Raw box(Raw scalar, bool frozen) noexcept {
  return guarded([&] { return frozen ? as_frozen(make_copy(scalar)) : make_copy(scalar); });
}

Raw as_object(Raw value, const Type& type) noexcept {
  if (value.type() == type && !(value.tag & Raw::indirect)) [[likely]]
    return retained(value);
  return guarded([&] {
    if (value.type().kind() == Kind::interface) value = content_of(value);
    if (value.failed()) return value;
    if (value.type() == type) return View(value).is_null() ? fail_given_away(type) : retained(value);
    Temporaries temporaries;
    const Raw converted = convert_to_store(value, type, temporaries);
    return converted.failed() ? converted : make_copy(converted);
  });
}

Raw freeze(Raw value) noexcept {
  if (is_frozen(value)) return retained(value);
  if ((value.tag & (Raw::movable | Raw::counted | Raw::indirect)) == (Raw::movable | Raw::counted))
    return as_frozen(retained(value));
  if (value.type() == string_type) return make_frozen_string(state_at<StringState>(value).text());
  return as_frozen(detach(View(value).copy()));
}

}  // namespace detail

using detail::Heap;
using detail::Raw;

Result<Ref<const Object>> object_of(const Handle& value) noexcept {
  const Raw counted = detail::guarded([&] { return detail::in_own_object(value.raw()); });
  if (counted.failed()) return Error::adopt(counted);
  return Ref<const Object>::adopt(counted.object());
}

View view_of(const Object& object) noexcept {
  if (&object == &detail::no_value) return {};
  const Type& type = object.type();
  const bool is_holder = Heap::holder(object) != nullptr;
  void* payload = Heap::payload(object);
  if (type.is_scalar() && object.is_read_only() && !is_holder)
    return View(Raw::of(type, Raw::immediate, detail::load_scalar(payload, type.size())));
  const View view(Raw::of(type, is_holder ? Raw::counted | Raw::indirect : Raw::counted, detail::word(payload)));
  return object.is_read_only() ? view.read_only() : view;
}

Result<Value> object_copy(const Handle& value) noexcept {
  const Raw raw = value.raw();
  const Type& type = value.type();
  const bool is_only_shared = (raw.tag & Raw::counted) && !type.is_copyable() &&
                              (type.kind() == Kind::func || detail::is_builtin(type, detail::builtin_error) ||
                               type.is_a(detail::builtin_types[detail::builtin_metaclass]));
  if ((raw.tag & Raw::immediate) || detail::is_frozen(raw) || is_only_shared) return Value(View(raw));
  return value.copy();
}

Result<std::string> description(const Handle& value) noexcept {
  const bool is_whole_text = value.kind() == Kind::string && !value.is_null();
  return detail::guarded([&] {
    return is_whole_text && !detail::TypeState::of(value.type()).slots->describe ? value.as<std::string>()
                                                                                 : describe(value);
  });
}

Result<std::string> debug_description(const Handle& value) noexcept { return describe(value, {.for_debugging = true}); }

void show(const Handle& value) noexcept {
  static_cast<void>(detail::guarded([&] {
    const Result<std::string> text = debug_description(value);
    const std::string line = (text ? *text : "<" + text.error().message() + ">") + '\n';
    std::fwrite(line.data(), 1, line.size(), stderr);
    return Result<void>();
  }));
}

}  // namespace ilk
