// Routes into and out of optionals, variants and interfaces.
#include <algorithm>

#include "core/container.hpp"
#include "core/ownership.hpp"

namespace ilk::detail {
namespace {

/// Null for one that is empty.
Raw content_or_null(Raw wrapper) {
  const Raw content = content_of(wrapper);
  return !content.failed() && content.type().kind() == Kind::none ? null() : content;
}

/// What a wrapper holds is known only now, so the rest of the route is chosen now.
Raw through_content(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw content = content_or_null(from);
  if (content.failed()) return content;
  const Route rest = find_route(content, route.target);
  return rest ? rest.step(rest, content, temporaries) : explain(rest, content);
}

Raw to_empty(const Route& route, Raw, Temporaries& temporaries) {
  return temporaries.keep(make_default(*route.target.type));
}

/// The route's `alternative` of its target, made from `from`.
Raw to_alternative(const Route& route, Raw from, Temporaries& temporaries) {
  const Type& type = *route.target.type;
  const Type& content_type = *structure_of(type).parts[route.alternative].type;
  const Route inner = find_route(from, {&content_type, Passing::rvalue_reference});
  Raw content = inner ? follow(inner, from, temporaries) : explain(inner, from);
  if (content.failed()) return content;
  const auto& operations = operations_of<IlkChoiceOperations>(type);
  Blank blank(type);
  if (operations.construct(&operations, blank.storage(), route.alternative, bytes_of(content)))
    return temporaries.keep(blank.finish());
  return fail(ErrorKind::unsupported, {content_type, " cannot be moved into a ", type});
}

Raw to_monostate(const Route& route, Raw, Temporaries& temporaries) {
  const Raw state = temporaries.keep(make_default(*structure_of(*route.target.type).parts[route.alternative].type));
  return state.failed() ? state : to_alternative(route, state, temporaries);
}

/// What the interface `to` is to hold of `from`, with its reference.
Raw content_for(const Type& to, Raw from, Temporaries& temporaries) {
  if (!to.elem()) return own(from);
  if (from.type() == *to.elem()) return View(from).is_null() ? fail_given_away(from.type()) : own(from);
  const Raw converted = convert_to_store(from, *to.elem(), temporaries);
  return converted.failed() ? converted : make_copy(converted);
}

Raw to_held_value(const Route& route, Raw from, Temporaries& temporaries) {
  Value held = Value::adopt(content_for(*route.target.type, from, temporaries));
  if (held.raw().failed()) return held.detach();
  Blank blank(*route.target.type);
  ::new (blank.storage()) Value(std::move(held));
  return temporaries.keep(blank.finish());
}

/// To an interface that holds only its `elem`.
Route route_to_typed_handle(Raw from, const Type& to, bool allow_user) {
  if (is_wrapper(from.type())) return {};
  const Route inner = find_route(from, {to.elem(), Passing::const_reference}, allow_user);
  return inner ? Route{.step = to_held_value, .rank = inner.rank} : Route::refused(inner.refusal);
}

/// The alternative that a value converts to best.
Route best_alternative(Raw from, const Type& to, bool allow_user) {
  Route best;
  bool is_tied = false;
  const std::span<const PassedType> alternatives = structure_of(to).parts;
  for (std::size_t index = 0; index < alternatives.size(); ++index) {
    if (from.type() == type_of<std::nullptr_t>() && alternatives[index].type->name() == "std::monostate") {
      return {.step = to_monostate, .rank = {Rank::extension}, .alternative = index};
    }
    Route route = find_route(from, {alternatives[index].type, Passing::value}, allow_user);
    if (!route && !best && route.refusal != Route::Refusal::wrong_type) best = Route::refused(route.refusal);
    const int order = !route ? 1 : !best ? -1 : compare(route.rank, best.rank);
    if (order <= 0) is_tied = order == 0;
    if (order < 0)
      best = {.step = to_alternative, .rank = route.rank, .alternative = index, .consumes = route.consumes};
  }
  if (is_tied) return Route::refused(Route::Refusal::ambiguous);
  best.rank = {std::max(best.rank.tier, Rank::extension), static_cast<std::uint8_t>(32 + best.rank.tier)};
  return best;
}

}  // namespace

Raw content_of(Raw wrapper) {
  const Raw place = place_of(wrapper);
  if (place.failed()) return place;
  const Type& type = place.type();
  const std::uintptr_t read_only = place.tag & Raw::read_only;
  if (type.kind() == Kind::interface) {
    const Raw held = static_cast<const Value*>(pointer(place.payload))->raw();
    return {held.tag | (held.tag & Raw::immediate ? 0 : read_only), held.payload};
  }
  const auto& operations = operations_of<IlkChoiceOperations>(type);
  std::size_t alternative = 0;
  const void* content = operations.get(&operations, pointer(place.payload), &alternative);
  if (!content) return done();
  const bool is_const = structure_of(type).is_part_const(alternative);
  return Raw::of(*structure_of(type).parts[alternative].type, is_const ? Raw::read_only : read_only, word(content));
}

Raw own_other(Raw value) {
  const Type& type = value.type();
  if (type.kind() == Kind::interface) {
    const Raw content = content_of(value);
    return content.failed() ? content : own(content);
  }
  if (type == type_of<std::nullptr_t>() || type.kind() == Kind::none) return done();
  if (value.tag & Raw::counted) return Value(View(Raw{value.tag & ~Raw::untyped, value.payload})).detach();
  if (type.is_run_time_class()) return borrow(value, nullptr);
  if (type.kind() == Kind::string && (type.is_borrowing() || type.len() != 0)) {
    return text_at(value).data() || !type.is_scalar() ? make_string(text_at(value)) : done();
  }
  return type.is_scalar() ? Raw::of(type, Raw::immediate, load_scalar(value)) : make_copy(value);
}

Route route_to_held_value() { return {.step = to_held_value, .rank = {Rank::user, 64}}; }

Route route_to_wrapper(Raw from, const Type& to, bool allow_user) {
  if (to.kind() == Kind::interface && to.elem()) return route_to_typed_handle(from, to, allow_user);
  if (to.kind() == Kind::interface) return TypeState::of(to).slots->route_to ? Route{} : route_to_held_value();
  if (to.kind() == Kind::optional && from.type() == type_of<std::nullptr_t>())
    return {.step = to_empty, .rank = {Rank::extension}};
  return is_wrapper(from.type()) && to.elem() != &from.type() ? Route{} : best_alternative(from, to, allow_user);
}

Route route_from_wrapper(Raw from, PassedType to) {
  const auto leads_there = [&](const PassedType& part) {
    return static_cast<bool>(find_route(Raw::of(*part.type, 0, 0), to));
  };
  if (from.type().kind() != Kind::interface && std::ranges::none_of(structure_of(from.type()).parts, leads_there))
    return {};
  return {.step = through_content, .rank = {Rank::extension, 64}, .in_place = true};
}

}  // namespace ilk::detail
