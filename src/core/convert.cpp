// Choosing a route, and what all routes share: binding the result to a value or a reference.
#include "core/convert.hpp"

#include <algorithm>

#include "core/binary.hpp"
#include "core/immortal.hpp"
#include "core/lenders.hpp"

namespace ilk::detail {
namespace {

using Refusal = Route::Refusal;

Raw as_base(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  if (place.failed() || !route.upcast) return place;
  return Raw::of(*route.target.type, place.tag & Raw::flags,
                 word((*route.upcast)(static_cast<char*>(pointer(place.payload)))));
}

Raw dereference(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  void* object = target_of(place);
  if (!object) return fail(ErrorKind::null_value, {"expected ", *route.target.type, ", got a null pointer"});
  return as_base(route, Raw::of(*from.type().elem(), from.type().is_elem_const() ? Raw::read_only : 0, word(object)),
                 temporaries);
}

/// Takes an object of type `object` as itself or as a base.
Route route_in_place(const Type& object, const Type& to, Route::Step step, Rank::Tier least) {
  if (object == to) return {.step = step, .rank = {least, 0, &to}, .in_place = true};
  const Upcast* upcast = is_class(object) ? table_of(object).find_ancestor(to) : nullptr;
  if (!upcast) return {};
  if (upcast->is_repeated) return Route::refused(Refusal::ambiguous);
  return {.step = step, .rank = {std::max(least, Rank::conversion), 0, &to}, .upcast = upcast, .in_place = true};
}

Route route_by_kind(Raw from, const Type& to, bool allow_user) {
  const Type& type = from.type();
  if (type == to && !(from.tag & Raw::untyped)) return {.step = as_base, .in_place = !(from.tag & Raw::immediate)};
  if (const auto own_route = TypeState::of(to).slots->route_to) {
    if (Route route = own_route(from, to); route || route.refusal != Refusal::wrong_type) return route;
  }
  if (is_class(type) && !is_class(to) && type.is_a(to)) return route_in_place(type, to, as_base, Rank::exact);
  switch (to.kind()) {
    case Kind::enumeration:
      return route_to_enum(from, to);
    case Kind::string:
      return route_to_text(from, to);
    case Kind::pointer:
      return route_to_pointer(from, to);
    case Kind::array:
    case Kind::slice:
    case Kind::map:
    case Kind::set:
      return route_to_container(from, to);
    case Kind::func:
      return route_to_function(from, to);
    case Kind::optional:
    case Kind::variant:
    case Kind::interface:
      return route_to_wrapper(from, to, allow_user);
    case Kind::structure:
    case Kind::opaque:
      if (type.kind() == Kind::pointer) return route_in_place(*type.elem(), to, dereference, Rank::extension);
      if (structure_of(to).operations && !type.is_a(to)) return route_to_tuple(from);
      return route_in_place(type, to, as_base, Rank::exact);
    default:
      return route_to_number(from, to);
  }
}

/// Applies C++'s rules on what each sort of reference may bind to.
Route bind_result(Route route, Raw from, Passing passing) {
  const bool pointee = route.step == dereference;
  const bool is_const = route.in_place && (pointee ? from.type().is_elem_const() : from.tag & Raw::read_only);
  const bool is_rvalue = !route.in_place || (!pointee && (from.tag & Raw::movable));
  switch (passing) {
    case Passing::reference:
      if (is_const) return Route::refused(Refusal::read_only);
      return is_rvalue ? Route::refused(Refusal::temporary) : route;
    case Passing::const_reference:
      route.rank.binding += !is_const;
      return route;
    case Passing::rvalue_reference:
      if (is_rvalue) return route;
      // A script has no std::move, so an lvalue is copied if no other overload takes it.
      if (!route.target.type->is_copyable()) return Route::refused(Refusal::not_movable);
      route.rank.tier = std::max(route.rank.tier, Rank::extension);
      route.rank.binding += 2;
      return route;
    case Passing::value:
      route.rank.binding += !is_const;
      return route;
  }
  return route;
}

std::string describe_source(const Type& type, std::uintptr_t tag) {
  if (tag & Raw::untyped)
    return type.kind() == Kind::string ? "text" : is_integer(type.kind()) ? "an integer" : "a number";
  if (type.kind() == Kind::none) return "no value";
  if (is_builtin(type, ILK_BUILTIN_NULL)) return "null";
  const auto lock = lock_registry();
  return std::string(type.name()) + (is_retired(type) ? " from before a reload (migrate it)" : "");
}

/// Whether a value of this type, once made from `from`, may point into `from` or into a temporary.
bool would_dangle(const Type& type, Raw from) {
  const Type& source = from.type();
  if (source == type_of<std::nullptr_t>() || type.kind() == Kind::func) return false;
  if (type.kind() == Kind::optional || type.kind() == Kind::variant) {
    const auto may_dangle = [](const PassedType& part) { return part.type->is_borrowing() || is_wrapper(*part.type); };
    if (is_wrapper(source) || std::ranges::none_of(structure_of(type).parts, may_dangle)) return false;
    const Route route = find_route(from, {&type, Passing::value});
    return would_dangle(*structure_of(type).parts[route.alternative].type, from);
  }
  return type.is_borrowing() && (type.kind() == Kind::string || (!source.is_borrowing() && (from.tag & Raw::movable)));
}

bool are_builtin_numbers(const Type& a, const Type& b) {
  return plain_builtin(a) > ILK_BUILTIN_BOOL && plain_builtin(b) > ILK_BUILTIN_BOOL;
}

}  // namespace

int compare(const Rank& a, const Rank& b) noexcept {
  if (a.tier != b.tier) return a.tier - b.tier;
  if (a.base && b.base && a.base != b.base) return b.base->is_a(*a.base) - a.base->is_a(*b.base);
  return a.order != b.order ? a.order - b.order : a.binding - b.binding;
}

Route find_route(Raw from, PassedType to, bool allow_user) {
  Route route = route_by_kind(from, *to.type, allow_user);
  const auto is_open = [&] { return !route && route.refusal == Refusal::wrong_type; };
  if (is_open() && is_wrapper(from.type())) route = route_from_wrapper(from, to);
  if (is_open() && allow_user) route = route_by_user(from, to);
  route.target = to;
  if (route) route = bind_result(route, from, to.passing);
  route.target = to;
  return route;
}

Raw follow(const Route& route, Raw from, Temporaries& temporaries) {
  Raw value = route.step(route, from, temporaries);
  if (value.failed()) return value;
  const auto [type, passing] = route.target;
  const bool may_be_changed = passing == Passing::value || passing == Passing::rvalue_reference;
  if (type->is_scalar()) {
    if (passing == Passing::value) return Raw::of(*type, Raw::immediate, load_scalar(value));
    const bool needs_own = (value.tag & Raw::immediate) || (may_be_changed && !(value.tag & Raw::movable));
    return needs_own ? temporaries.keep(*type, load_scalar(value)) : value;
  }
  if (!may_be_changed || (value.tag & Raw::movable)) return value;
  if (passing == Passing::value && (type->lifecycle().flags & ILK_TRIVIAL_COPY)) return value;
  return temporaries.keep(make_copy(value));
}

Raw explain(const Route& route, Raw from) {
  const auto got = [type = Ref<const Type>(from.type()), tag = from.tag] { return describe_source(*type, tag); };
  const auto expected = [type = Ref<const Type>(*route.target.type), passing = route.target.passing] {
    return "expected " +
           PassedType{type.get(), passing == Passing::const_reference ? Passing::value : passing}.spelling();
  };
  switch (route.refusal) {
    case Refusal::read_only:
      return fail(ErrorKind::read_only, {expected, ", got a read-only ", got});
    case Refusal::temporary:
      return fail(ErrorKind::wrong_type, {expected, ", which needs an existing ", *route.target.type,
                                          " to change; got ", got, ", which would give only a temporary"});
    case Refusal::not_movable:
      return fail(ErrorKind::lifetime, {expected, ", which takes ownership; pass the ", got,
                                        " with std::move, and keep no other reference to it"});
    case Refusal::ambiguous:
      return fail(ErrorKind::ambiguous, {expected, ", got ", got, ", which converts to it in more than one way"});
    case Refusal::wrong_type:
      break;
  }
  const bool is_null = is_builtin(from.type(), ILK_BUILTIN_NULL);
  return fail(is_null ? ErrorKind::null_value : ErrorKind::wrong_type, {expected, ", got ", got});
}

Raw convert_to_store(Raw from, const Type& to, Temporaries& temporaries) {
  // The commonest cases would spend most of their time on choosing a route.
  if (from.type() == to && !to.is_borrowing()) {
    const Raw place = place_of(from);
    return place.failed() || !to.is_scalar() ? place : Raw::of(to, Raw::immediate, load_scalar(place));
  }
  if (are_builtin_numbers(from.type(), to)) return to_builtin_number(from, to, temporaries);

  const Route route = find_route(from, {&to, to.is_scalar() ? Passing::value : Passing::const_reference});
  if (!route) return explain(route, from);
  const auto refuse = [&] {
    return fail(ErrorKind::lifetime,
                {to, " does not own what it refers to, and would dangle once this ", from.type(), " is gone"});
  };
  if (would_dangle(to, from)) return refuse();
  const Raw converted = follow(route, from, temporaries);
  const bool views_temporary = temporaries.values().size() > 1 && has_handle_on_another(temporaries.values());
  return views_temporary && !converted.failed() ? refuse() : converted;
}

Raw convert(Raw value, const Type& type, Passing passing, bool borrowed) noexcept {
  return guarded([&] {
    Temporaries temporaries;
    if (passing == Passing::value && are_builtin_numbers(value.type(), type))
      return to_builtin_number(value, type, temporaries);
    const Route route = find_route(value, {&type, passing});
    if (!route) return explain(route, value);
    const Raw result = follow(route, value, temporaries);
    if (result.failed()) return result;
    const std::span<const Raw> made = temporaries.values();
    const bool is_made = !made.empty() && !(result.tag & Raw::immediate);
    const bool dangles = passing == Passing::value ? type.is_borrowing() && made.size() > is_made
                                                   : is_made || temporaries.holds_scalar(pointer(result.payload));
    if (borrowed && dangles) {
      return fail(ErrorKind::lifetime, {"a ", value.type(), " gives a ", type,
                                        " only through a temporary, so it cannot be borrowed as one"});
    }
    if (!is_made) return result;
    // The last temporary is the result, or an object that has it as a base.
    Raw kept = borrow({result.tag & ~Raw::flags, result.payload}, Heap::owner_of(made.back()));
    kept.tag |= result.tag & Raw::movable;
    return kept;
  });
}

Raw take_scalar(Raw value, const Type& type) noexcept {
  return value.failed() ? value : convert(Value::adopt(value).raw(), type, Passing::value, true);
}

Raw assign(Raw target, Raw value) noexcept {
  return guarded([&] {
    if (target.tag & (Raw::read_only | Raw::immediate))
      return fail(ErrorKind::read_only, {"this ", target.type(), " is read-only"});
    const Raw place = place_of(target);
    if (place.failed()) return place;
    Temporaries temporaries;
    const Raw converted = convert_to_store(value, target.type(), temporaries);
    if (converted.failed()) return converted;
    // The source may be part of what the assignment destroys, as when a node is given the value of its own child.
    const bool may_overlap =
        temporaries.values().empty() && target.type().kind() != Kind::string &&
        !(target.type().lifecycle().flags & ILK_TRIVIAL_COPY) &&
        (converted.tag & Raw::movable ? target.type().is_movable() : target.type().is_copyable()) &&
        (target.type().lifecycle().flags & ILK_CAN_MOVE_ASSIGN);
    const Raw source = may_overlap ? temporaries.keep(make_copy(converted)) : converted;
    return source.failed() ? source : assign_from(pointer(place.payload), source);
  });
}

}  // namespace ilk::detail
