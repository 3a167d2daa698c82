// Checking, interning and spelling the composed types that have no names.
#include <algorithm>
#include <unordered_set>

#include <ilk/reflect/queries.hpp>
#include <ilk/reflect/relations.hpp>

#include "core/immortal.hpp"
#include "reflect/composed.hpp"

namespace ilk {
namespace detail {
namespace {

/// A spelling can double with each level of nesting, so a longer one is cut off.
constexpr std::size_t max_spelling = 1000;

struct Interned {
  std::unordered_map<std::string, const Type*> by_key;
};

std::string spelled(const Type& type) { return std::string(type.name()); }

std::size_t round_up(std::size_t size, std::size_t align) { return (size + align - 1) / align * align; }

/// An unnamed type that may not exist yet.
struct Recipe {
  Kind kind;
  std::vector<const Type*> parts;
  std::uint32_t flags = ILK_SHAPE_COUNTED;
  std::size_t length = 0;
  std::string labels = {};  // What else tells it from others: names and tags.
};

/// What `intern` leaves to each kind.
struct Completion {
  std::string spelling;
  const IlkLifecycle* lifecycle;
  const void* operations = nullptr;
};

/// The type that `recipe` stands for. If it is new, `complete(Composed&)` runs under the lock.
template <class Complete>
Result<const Type&> intern(const Recipe& recipe, Complete complete) {
  std::string key = std::to_string(static_cast<int>(recipe.kind)) + ' ' + std::to_string(recipe.flags) + ' ' +
                    std::to_string(recipe.length);
  const auto lock = lock_registry();
  std::size_t depth = 0;
  for (const Type* part : recipe.parts) {
    if (!part || part->kind() == Kind::none) return rejection(ErrorKind::wrong_type, {"void cannot be part of a type"});
    key += ' ' + std::to_string(part->id());
    // A counted reference to a named type is where recursion over types stops.
    if (!(recipe.flags & ILK_SHAPE_COUNTED) || !is_named_type(*part)) depth = std::max(depth, depth_of(*part));
  }
  key += ':' + recipe.labels;
  auto& by_key = global<Interned>().by_key;
  if (const auto found = by_key.find(key); found != by_key.end()) return *found->second;
  if (depth >= max_composed_depth)
    return rejection(ErrorKind::unsupported, {"types cannot be nested more than ", max_composed_depth, " deep"});

  const Type& type = TypeState::make();
  Composed& composed = make_composed(type);
  composed.underlying = &type;
  composed.depth = depth + 1;
  auto [spelling, lifecycle, operations] = complete(composed);
  if (spelling.size() > max_spelling) spelling = spelling.substr(0, max_spelling) + "...";
  TypeState::of(type).name = copy_text(spelling).data();
  std::vector<PassedType> parts;
  for (const Type* part : recipe.parts) {
    part->retain();
    if (recipe.kind != Kind::structure && recipe.kind != Kind::interface) parts.push_back({part, Passing::value});
  }
  publish(type, composed,
          {recipe.kind, recipe.flags, nullptr, recipe.length, copy_items<PassedType>(parts), false, operations},
          lifecycle);
  by_key.emplace(std::move(key), &type);
  return type;
}

Error too_large() {
  return rejection(ErrorKind::out_of_range, {"the type would be larger than ", max_composed_size, " bytes"});
}

/// Adds the name of a field or a method to those that are `taken`.
Raw take_name(std::string_view name, std::unordered_set<std::string_view>& taken) {
  if (name.empty() || name.find_first_of(std::string_view(".[\0", 3)) != std::string_view::npos)
    return fail(ErrorKind::syntax, {"expected a name with no dot or bracket, got ", in_quotes(name)});
  return taken.insert(name).second ? done() : fail(ErrorKind::ambiguous, {in_quotes(name), " is declared twice"});
}

std::string label(std::string_view text) { return std::to_string(text.size()) + '=' + std::string(text); }

std::string spelled_list(const std::vector<const Type*>& types, bool is_variadic) {
  std::string text;
  for (std::size_t position = 0; position < types.size(); ++position) {
    const bool gathers = is_variadic && position + 1 == types.size();
    text += position == 0 ? "" : ", ";
    text += gathers ? "..." + spelled(*types[position]->elem()) : spelled(*types[position]);
  }
  return text;
}

bool is_exported(const FieldSpec& field) {
  return field.exported == Exported::if_capitalized ? field.name[0] >= 'A' && field.name[0] <= 'Z'
                                                    : field.exported == Exported::yes;
}

Result<const Type&> compose_struct(const std::vector<FieldSpec>& fields) {
  Recipe recipe{Kind::structure, {}, 0};
  std::vector<Run> runs;
  std::unordered_set<std::string_view> taken;
  std::size_t size = 0;
  std::size_t align = 1;
  for (const FieldSpec& field : fields) {
    Raw checked = take_name(field.name, taken);
    if (!checked.failed()) checked = check_complete(field.type);
    if (checked.failed()) return Error::adopt(within(checked, {"field ", in_quotes(field.name), ": "}));
    const std::size_t offset = round_up(size, field.type.align());
    size = offset + field.type.size();
    align = std::max(align, field.type.align());
    if (size > max_composed_size) return too_large();
    runs.push_back({&field.type, offset, 1});
    recipe.parts.push_back(&field.type);
    recipe.labels +=
        label(field.name) + label(field.tag) + (field.is_embedded ? 'e' : '-') + (is_exported(field) ? 'x' : '-');
  }
  return intern(recipe, [&](Composed& composed) {
    std::string spelling;
    for (const FieldSpec& field : fields) {
      spelling += composed.fields.empty() ? " " : "; ";
      spelling += (field.is_embedded ? "" : std::string(field.name) + " ") + spelled(field.type);
      if (!field.tag.empty()) spelling += " " + in_quotes(field.tag);
      composed.fields.push_back({copy_text(field.name), &field.type, copy_text(field.tag),
                                 runs[composed.fields.size()].offset, field.is_embedded, is_exported(field)});
    }
    return Completion{"struct {" + spelling + (fields.empty() ? "}" : " }"),
                      lifecycle_of_runs(runs, round_up(std::max<std::size_t>(size, 1), align), align)};
  });
}

Result<const Type&> compose_interface(const std::vector<MethodSpec>& methods) {
  if (methods.empty()) return type_of<Value>();
  std::vector<DeclaredMethod> sorted;
  std::unordered_set<std::string_view> taken;
  for (const MethodSpec& method : methods) {
    const Raw checked = take_method(method.name, method.type, taken);
    if (checked.failed()) return Error::adopt(checked);
    sorted.push_back({method.name, &underlying_type(method.type)});
  }
  std::ranges::sort(sorted, {}, &DeclaredMethod::name);
  Recipe recipe{Kind::interface, {}, 0};
  for (const DeclaredMethod& method : sorted) {
    recipe.parts.push_back(method.type);
    recipe.labels += label(method.name);
  }
  return intern(recipe, [&](Composed& composed) {
    std::string spelling;
    for (const DeclaredMethod& method : sorted) {
      spelling += composed.methods.empty() ? " " : "; ";
      spelling.append(method.name).append(method.type->name().substr(std::strlen("func")));
      composed.methods.push_back({copy_text(method.name), method.type});
    }
    return Completion{"interface {" + spelling + " }", lifecycle_of<Value>()};
  });
}

Result<const Type&> compose_func(const std::vector<const Type*>& parameters, const std::vector<const Type*>& results,
                                 bool is_variadic) {
  if (std::max(parameters.size(), results.size()) > ILK_MAX_PARAMETERS) {
    return rejection(ErrorKind::out_of_range,
                     {"a func has at most ", std::size_t{ILK_MAX_PARAMETERS}, " parameters, and as many results"});
  }
  if (is_variadic && (parameters.empty() || !parameters.back() || !is_counted(*parameters.back(), Kind::slice)))
    return rejection(ErrorKind::wrong_type, {"the last parameter of a variadic func must come from slice_of"});
  Recipe recipe{Kind::func, results, ILK_SHAPE_COUNTED, results.size()};
  if (is_variadic) recipe.flags |= ILK_SHAPE_VARIADIC;
  recipe.parts.insert(recipe.parts.end(), parameters.begin(), parameters.end());
  return intern(recipe, [&](Composed&) {
    std::string spelling = "func(" + spelled_list(parameters, is_variadic) + ")";
    if (results.size() == 1) spelling += " " + spelled(*results[0]);
    if (results.size() > 1) spelling += " (" + spelled_list(results, false) + ")";
    return Completion{spelling, lifecycle_of<Value>()};
  });
}

}  // namespace

std::size_t depth_of(const Type& type) { return composed_of(type) ? composed_of(type)->depth : 0; }

Composed& make_composed(const Type& type) {
  Composed& composed = *::new (immortal_memory().allocate(sizeof(Composed), alignof(Composed))) Composed;
  composed.route_to = route_to_composed;
  TypeState::of(type).slots = &composed;
  return composed;
}

void publish(const Type& type, Composed& composed, const Structure& structure, const IlkLifecycle* lifecycle) {
  if (structure.kind == Kind::func && (structure.flags & ILK_SHAPE_COUNTED)) composed.call = call_composed_func;
  if (structure.kind == Kind::chan) add_channel_slots(composed);
  TypeState::add_description(type, composed);
  TypeState::offer(type, lifecycle);
  TypeState::define(type, structure);
}

Raw check_complete(const Type& type) {
  if (composed_of(type) && type.size() == 0)
    return fail(ErrorKind::unsupported, {type, " is not defined yet, so only a reference to it can be used"});
  return check_constructible(type);
}

Raw take_method(std::string_view name, const Type& type, std::unordered_set<std::string_view>& taken) {
  if (is_counted(type, Kind::func)) return take_name(name, taken);
  return fail(ErrorKind::wrong_type, {"method ", in_quotes(name), ": expected a type from func_of, got ", type});
}

}  // namespace detail

using detail::Completion;
using detail::Composed;
using detail::guarded;
using detail::intern;
using detail::lifecycle_of;
using detail::spelled;

Result<const Type&> pointer_to(const Type& elem) noexcept {
  return guarded([&] {
    return intern({Kind::pointer, {&elem}},
                  [&](Composed&) { return Completion{"*" + spelled(elem), lifecycle_of<Ref<const Object>>()}; });
  });
}

Result<const Type&> array_of(std::size_t length, const Type& elem) noexcept {
  return guarded([&]() -> Result<const Type&> {
    if (const detail::Raw checked = detail::check_complete(elem); checked.failed()) return Error::adopt(checked);
    if (length > max_composed_size / elem.size()) return detail::too_large();
    return intern({Kind::array, {&elem}, 0, length}, [&](Composed&) {
      return Completion{
          "[" + std::to_string(length) + "]" + spelled(elem),
          detail::lifecycle_of_runs({{&elem, 0, length}}, std::max(length * elem.size(), elem.align()), elem.align())};
    });
  });
}

Result<const Type&> slice_of(const Type& elem) noexcept {
  return guarded([&] {
    return intern({Kind::slice, {&elem}}, [&](Composed&) {
      return Completion{"[]" + spelled(elem), lifecycle_of<detail::SliceHeader>(), detail::make_slice_operations(elem)};
    });
  });
}

Result<const Type&> map_of(const Type& key, const Type& elem) noexcept {
  return guarded([&]() -> Result<const Type&> {
    if (!comparable(key))
      return detail::rejection(ErrorKind::wrong_type, {key, " is not comparable, so it cannot be the key of a map"});
    return intern({Kind::map, {&elem, &key}}, [&](Composed&) {
      return Completion{"map[" + spelled(key) + "]" + spelled(elem), lifecycle_of<Ref<const Object>>(),
                        detail::make_map_operations(key, elem)};
    });
  });
}

Result<const Type&> chan_of(ChanDir direction, const Type& elem) noexcept {
  return guarded([&] {
    detail::Recipe recipe{Kind::chan, {&elem}};
    if (direction != ChanDir::receive) recipe.flags |= ILK_SHAPE_SENDS;
    if (direction != ChanDir::send) recipe.flags |= ILK_SHAPE_RECEIVES;
    const char* prefix = direction == ChanDir::send ? "chan<- " : direction == ChanDir::receive ? "<-chan " : "chan ";
    return intern(recipe, [&](Composed&) {
      const bool needs_brackets = direction == ChanDir::both && elem.name().starts_with("<-");
      return Completion{prefix + (needs_brackets ? "(" + spelled(elem) + ")" : spelled(elem)),
                        lifecycle_of<Ref<const Object>>()};
    });
  });
}

Result<const Type&> func_of(const std::vector<const Type*>& parameters, const std::vector<const Type*>& results,
                            bool is_variadic) noexcept {
  return guarded([&] { return detail::compose_func(parameters, results, is_variadic); });
}

Result<const Type&> struct_of(const std::vector<FieldSpec>& fields) noexcept {
  return guarded([&] { return detail::compose_struct(fields); });
}

Result<const Type&> interface_of(const std::vector<MethodSpec>& methods) noexcept {
  return guarded([&] { return detail::compose_interface(methods); });
}

}  // namespace ilk
