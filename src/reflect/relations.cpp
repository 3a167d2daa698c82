// Which types are comparable, assignable and convertible, and which implement an interface.
#include <algorithm>
#include <set>

#include <ilk/reflect/queries.hpp>
#include <ilk/reflect/relations.hpp>

#include "core/function.hpp"
#include "core/immortal.hpp"
#include "reflect/embedding.hpp"
#include "reflect/relations.hpp"

namespace ilk {
namespace detail {
namespace {

using TypePairs = std::set<std::pair<const Type*, const Type*>>;

/// `seen` holds pairs that have been compared already, and so are alike.
bool alike_but_for_tags(const Type& a, const Type& b, TypePairs& seen) {
  if (a == b || !seen.emplace(&a, &b).second) return true;
  const Composed* first = composed_of(a);
  const Composed* second = composed_of(b);
  if (!first || !second || first->is_named || second->is_named) return false;
  const auto same_part = [&](const auto& x, const auto& y) { return alike_but_for_tags(*x.type, *y.type, seen); };
  const auto same_method = [&](const auto& x, const auto& y) { return x.name == y.name && same_part(x, y); };
  const auto same_field = [&](const DeclaredField& x, const DeclaredField& y) {
    return x.is_embedded == y.is_embedded && x.is_exported == y.is_exported && same_method(x, y);
  };
  const Structure& x = structure_of(a);
  const Structure& y = structure_of(b);
  return x.kind == y.kind && x.flags == y.flags && x.length == y.length &&
         std::ranges::equal(x.parts, y.parts, same_part) &&
         std::ranges::equal(first->fields, second->fields, same_field) &&
         std::ranges::equal(first->methods, second->methods, same_method);
}

bool same_underlying_but_for_tags(const Type& a, const Type& b) {
  TypePairs seen;
  return alike_but_for_tags(underlying_type(a), underlying_type(b), seen);
}

bool spells(const Type& compiled, const Type& wanted);

bool spell_parts(std::span<const PassedType> compiled, std::span<const PassedType> wanted) {
  return std::ranges::equal(
      compiled, wanted, spells, [](const PassedType& part) -> auto& { return *part.type; },
      [](const PassedType& part) -> auto& { return *part.type; });
}

/// Whether `compiled` is how C++ might write `wanted`.
bool spells(const Type& compiled, const Type& wanted) {
  if (compiled == wanted) return true;
  if (compiled.kind() != wanted.kind() || composed_of(compiled)) return false;
  if (!composed_of(wanted)) return wanted.kind() == Kind::string || (plain_builtin(compiled) && plain_builtin(wanted));
  if (is_named_type(wanted) || wanted.kind() == Kind::structure || wanted.kind() == Kind::interface) return false;
  return structure_of(compiled).length == structure_of(wanted).length &&
         spell_parts(structure_of(compiled).parts, structure_of(wanted).parts);
}

bool overload_fits(const Overload& overload, const Type& signature) {
  std::vector<PassedType> parameters;
  for (const Parameter& parameter : overload.parameters) {
    if (parameter.passing == Passing::reference && parameter.type->is_scalar()) return false;  // It is a result.
    parameters.push_back(parameter);
  }
  const Type& result = *overload.result.type;
  const bool is_tuple = result.kind() == Kind::structure && signature.results().size() > 1;
  const std::span<const PassedType> results =
      is_tuple ? structure_of(result).parts : std::span(&overload.result, result.kind() != Kind::none);
  return spell_parts(parameters, signature.parameters()) && spell_parts(results, signature.results());
}

/// The methods of a class that is made at run time have no signatures, so the name is enough.
bool has_untyped_method(const Type& type, std::string_view name) {
  if (!type.is_run_time_class()) return false;
  const Result<Value> method = type.get(name);
  return method && is_callable(method->type());
}

bool has_methods_of(const Type& type, const Type& interface) {
  if (interface.elem()) return type == *interface.elem() || type == interface;
  const Composed* wanted = composed_of(interface);
  if (!wanted || wanted->methods.empty()) return true;
  const auto is_this = [&](const Implementer& each) { return each.id == type.id(); };
  if (wanted->implementers.find(type.id(), is_this)) return true;
  if (missing_method(type, interface)) return false;
  if (const auto lock = lock_registry(); !embedded_target(type).is_run_time_class())
    wanted->implementers.insert(make_immortal<Implementer>(type.id()));
  return true;
}

/// Whether the two have one representation, and at least one has no name to keep them apart.
bool is_directly_assignable(const Type& from, const Type& to) {
  if (from == to) return true;
  if (is_named_type(from) && is_named_type(to)) return false;
  if (underlying_type(from) == underlying_type(to)) return true;
  return from.kind() == Kind::chan && to.kind() == Kind::chan && from.elem() == to.elem() &&
         from.has_shape(ILK_SHAPE_SENDS) && from.has_shape(ILK_SHAPE_RECEIVES);
}

bool is_comparable_type(const Type& type, std::set<const Type*>& seen) {
  if (!seen.insert(&type).second || TypeState::of(type).slots->equal) return true;
  const auto is_comparable = [&](const auto& part) { return is_comparable_type(*part.type, seen); };
  switch (type.kind()) {
    case Kind::none:
    case Kind::opaque:
    case Kind::slice:
    case Kind::map:
    case Kind::set:
    case Kind::func:
      return false;
    case Kind::array:
    case Kind::optional:
    case Kind::variant:
      return std::ranges::all_of(structure_of(type).parts, is_comparable);
    case Kind::structure:
      if (!composed_of(underlying_type(type)) && type.has_hidden_state())
        return type.find_member("operator==") != nullptr;
      return std::ranges::all_of(DeclaredFields(type), is_comparable);
    default:
      return true;
  }
}

Raw as_same_bytes(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  return place.failed() ? place : Raw::of(*route.target.type, place.tag & Raw::flags, place.payload);
}

Raw as_nil(const Route& route, Raw, Temporaries& temporaries) {
  return temporaries.keep(make_default(*route.target.type));
}

/// A func takes what another calls now. If it shared that variable, assigning to it could make each call the other.
Raw from_copy_of_func(const Route& route, Raw from, Temporaries& temporaries) {
  const Result<Value> copy = View(from).copy();
  if (!copy) return copy.error().detach();
  return route_to_function(copy->raw(), *route.target.type).step(route, copy->raw(), temporaries);
}

bool holds_characters(const Type& type) {
  return type.kind() == Kind::slice && !type.is_borrowing() &&
         (type.elem()->kind() == Kind::uint8 || type.elem()->kind() == Kind::int32);
}

bool is_arithmetic(const Type& type) { return is_number(type.kind()) || type.kind() == Kind::enumeration; }

}  // namespace

const DeclaredMethod* missing_method(const Type& type, const Type& interface) {
  if (!composed_of(interface)) return nullptr;
  const MethodSet set(type);
  for (const DeclaredMethod& wanted : composed_of(interface)->methods) {
    if (has_untyped_method(embedded_target(type), wanted.name)) continue;
    const auto found = std::ranges::find(set.methods, wanted.name, &Selection::name);
    if (found == set.methods.end()) return &wanted;
    const auto fits = [&](const Overload* each) { return set.includes(*each) && overload_fits(*each, *wanted.type); };
    if (found->method ? found->method->type != wanted.type : std::ranges::none_of(found->member->overloads(), fits))
      return &wanted;
  }
  return nullptr;
}

Route route_to_composed(Raw from, const Type& to) {
  const Type& type = from.type();
  const bool is_null = type == type_of<std::nullptr_t>();
  if (is_directly_assignable(type, to))
    return {.step = as_same_bytes, .rank = {Rank::conversion}, .in_place = !(from.tag & Raw::immediate)};
  if (to.kind() == Kind::interface && !to.elem())
    return is_null || has_methods_of(type, to) ? route_to_held_value() : Route{};
  if (is_counted(type, Kind::func) && is_counted(to, Kind::func)) {
    Route route = route_to_function(from, to);
    if (route) route.step = from_copy_of_func;
    return route;
  }
  return is_null && has_shape(to, ILK_SHAPE_COUNTED) ? Route{.step = as_nil, .rank = {Rank::extension}} : Route{};
}

Conversion conversion_between(const Type& from, const Type& to) {
  if (to.kind() == Kind::interface && has_methods_of(from, to)) return Conversion::implicit;
  if (is_directly_assignable(from, to) || same_underlying_but_for_tags(from, to)) return Conversion::same_bytes;
  if (is_arithmetic(from) && is_arithmetic(to)) return Conversion::number;
  if (is_complex(from.kind()) && is_complex(to.kind())) return Conversion::complex;
  if (from.kind() == Kind::boolean && to.kind() == Kind::boolean) return Conversion::same_bytes;
  if (to.kind() == Kind::string && !to.is_borrowing()) {
    if (from.kind() == Kind::string) return Conversion::implicit;
    if (is_integer(from.kind()) || holds_characters(from)) return Conversion::to_text;
  }
  if (from.kind() == Kind::string && holds_characters(to)) return Conversion::from_text;
  if (from.kind() == Kind::slice) {
    if (to.kind() == Kind::array && to.elem() == from.elem()) return Conversion::to_array;
    if (is_counted(to, Kind::pointer) && to.elem()->kind() == Kind::array && to.elem()->elem() == from.elem())
      return Conversion::to_array_pointer;
  }
  const auto is_plain_pointer = [](const Type& type) {
    return is_counted(type, Kind::pointer) && !is_named_type(type);
  };
  if (is_plain_pointer(from) && is_plain_pointer(to) && same_underlying_but_for_tags(*from.elem(), *to.elem()))
    return Conversion::same_bytes;
  return Conversion::none;
}

}  // namespace detail

bool comparable(const Type& type) {
  std::set<const Type*> seen;
  return detail::is_comparable_type(type, seen);
}

bool assignable_to(const Type& from, const Type& to) {
  return detail::is_directly_assignable(from, to) || (to.kind() == Kind::interface && detail::has_methods_of(from, to));
}

bool convertible_to(const Type& from, const Type& to) {
  return detail::conversion_between(from, to) != detail::Conversion::none;
}

Result<bool> implements(const Type& type, const Type& interface) noexcept {
  return detail::guarded([&]() -> Result<bool> {
    if (interface.kind() == Kind::interface) return detail::has_methods_of(type, interface);
    return detail::rejection(ErrorKind::wrong_type, {"expected an interface, got ", interface});
  });
}

Result<std::vector<const Type*>> implementers(const Type& interface) noexcept {
  return detail::guarded([&]() -> Result<std::vector<const Type*>> {
    if (const Result<bool> checked = implements(interface, interface); !checked) return checked.error();
    std::vector<const Type*> found;
    for (const Type* type : types()) {
      if (type->kind() == Kind::interface) continue;
      if (detail::has_methods_of(*type, interface)) {
        found.push_back(type);
      } else if (detail::composed_of(*type)) {
        const Result<const Type&> pointer = pointer_to(*type);
        if (pointer && detail::has_methods_of(*pointer, interface)) found.push_back(&*pointer);
      }
    }
    return found;
  });
}

}  // namespace ilk
