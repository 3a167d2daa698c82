#include <algorithm>

#include <ilk/reflect/queries.hpp>

#include "reflect/embedding.hpp"

namespace ilk {
namespace detail {
namespace {

Error not_a(std::string_view wanted, const Type& type) {
  return rejection(ErrorKind::wrong_type, {"expected ", wanted, ", got ", type});
}

/// Where the last "::" outside brackets is.
std::size_t end_of_scope(std::string_view name) {
  std::size_t end = std::string_view::npos;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    depth += (name[at] == '<' || name[at] == '(') - (name[at] == '>' || name[at] == ')');
    if (depth == 0 && name.substr(at).starts_with("::")) end = at;
  }
  return end;
}

std::string_view full_name(const Type& type) {
  if (!is_named_type(type)) return {};
  return is_complex(type.kind()) && !composed_of(type) ? to_string(type.kind()) : type.name();
}

Result<const Type&> part_at(const Type& func, std::span<const PassedType> parts, std::string_view what,
                            std::size_t position) {
  if (func.kind() != Kind::func) return not_a("a func", func);
  if (position >= parts.size())
    return rejection(ErrorKind::out_of_range, {func, " has no ", what, " ", position, ", as it has ", parts.size()});
  return *parts[position].type;
}

StructField public_field(const DeclaredField& field, std::vector<std::size_t> index) {
  return {field.name, field.type, field.tag, field.offset, field.is_embedded, field.is_exported, std::move(index)};
}

Result<const Type&> signature_of_overload(const Overload& overload) {
  std::vector<const Type*> parameters;
  std::vector<const Type*> results;
  for (const Parameter& parameter : overload.parameters) parameters.push_back(parameter.type);
  if (overload.result.type->kind() != Kind::none) results.push_back(overload.result.type);
  return func_of(parameters, results);
}

/// Only the signatures that are wanted are composed, as those last for ever.
template <class IsWanted>
Result<std::vector<MethodInfo>> methods_where(const Type& type, IsWanted is_wanted) {
  std::vector<MethodInfo> methods;
  const MethodSet set(type);
  for (const Selection& each : set.methods) {
    if (!is_wanted(each.name)) continue;
    if (each.method) {
      methods.push_back({each.name, each.method->type, each.owner});
      continue;
    }
    for (const Overload* overload : each.member->overloads()) {
      if (!set.includes(*overload)) continue;
      const Result<const Type&> signature = signature_of_overload(*overload);
      if (!signature) return signature.error();
      methods.push_back({each.name, &*signature, each.owner});
    }
  }
  return methods;
}

/// Reads the quoted text at the start of `tag`, and leaves what follows it.
std::optional<std::string> take_quoted(std::string_view& tag) {
  std::string text;
  for (std::size_t at = 1; at < tag.size(); ++at) {
    if (tag[at] == '"') return tag.remove_prefix(at + 1), text;
    if (tag[at] != '\\') {
      text += tag[at];
      continue;
    }
    const std::size_t escape = ++at < tag.size() ? std::string_view("\"\\nrt").find(tag[at]) : std::string_view::npos;
    if (escape == std::string_view::npos) break;
    text += "\"\\\n\r\t"[escape];
  }
  return std::nullopt;
}

}  // namespace

Result<StructField> field_matching(const Type& type, NamePredicate matches, void* state) noexcept {
  return guarded([&]() -> Result<StructField> {
    if (type.kind() != Kind::structure) return not_a("a struct", type);
    const Selection* found = nullptr;
    const std::vector<Selection> selections = selections_of(type, false);
    for (const Selection& each : selections) {
      if (found && each.depth() > found->depth()) break;
      if (!matches(state, each.name)) continue;
      if (found || each.is_ambiguous()) {
        const auto [first, second] = found ? std::pair(found->owner, each.owner) : each.rivals;
        return rejection(ErrorKind::ambiguous, {"in ", type, " the field is ambiguous between ", *first, "::",
                                                found ? found->name : each.name, " and ", *second, "::", each.name});
      }
      found = &each;
    }
    if (!found) return rejection(ErrorKind::no_such_member, {type, " has no such field"});
    return public_field(found->way.back(), found->index);
  });
}

}  // namespace detail

using detail::composed_of;
using detail::guarded;
using detail::not_a;

bool is_named_type(const Type& type) noexcept {
  if (const detail::Composed* composed = composed_of(type)) return composed->is_named;
  const bool is_c_array = type.kind() == Kind::array && !detail::structure_of(type).template_name;
  const bool is_raw_pointer = (type.kind() == Kind::pointer || type.kind() == Kind::func) && type.is_scalar();
  return !is_c_array && !is_raw_pointer && type.kind() != Kind::interface;
}

std::string_view short_name(const Type& type) {
  const std::string_view name = detail::full_name(type);
  const std::size_t end = detail::end_of_scope(name);
  return end == std::string_view::npos ? name : name.substr(end + 2);
}

std::string_view scope_name(const Type& type) {
  const std::string_view name = detail::full_name(type);
  const std::size_t end = detail::end_of_scope(name);
  return name.substr(0, end == std::string_view::npos ? 0 : end);
}

const Type& underlying_type(const Type& type) noexcept {
  const detail::Composed* composed = composed_of(type);
  return composed && composed->underlying ? *composed->underlying : type;
}

Result<std::size_t> bit_size(const Type& type) noexcept {
  if (is_number(type.kind()) || is_complex(type.kind()) || type.kind() == Kind::enumeration) return 8 * type.size();
  return not_a("a number", type);
}

Result<const Type&> elem_type(const Type& type) noexcept {
  if (type.elem()) return *type.elem();
  return not_a("a type that has elements", type);
}

Result<const Type&> key_type(const Type& type) noexcept {
  if (type.key()) return *type.key();
  return not_a("a map or a set", type);
}

Result<std::size_t> array_len(const Type& type) noexcept {
  if (type.kind() == Kind::array || type.len() != 0) return type.len();
  return not_a("an array", type);
}

Result<ChanDir> chan_dir(const Type& type) noexcept {
  if (type.kind() != Kind::chan) return not_a("a channel", type);
  if (!type.has_shape(ILK_SHAPE_RECEIVES)) return ChanDir::send;
  return type.has_shape(ILK_SHAPE_SENDS) ? ChanDir::both : ChanDir::receive;
}

Result<std::size_t> parameter_count(const Type& func) noexcept {
  if (func.kind() != Kind::func) return not_a("a func", func);
  return func.parameters().size();
}

Result<std::size_t> result_count(const Type& func) noexcept {
  if (func.kind() != Kind::func) return not_a("a func", func);
  return func.results().size();
}

Result<const Type&> parameter_type(const Type& func, std::size_t position) noexcept {
  return guarded([&] { return detail::part_at(func, func.parameters(), "parameter", position); });
}

Result<const Type&> result_type(const Type& func, std::size_t position) noexcept {
  return guarded([&] { return detail::part_at(func, func.results(), "result", position); });
}

Result<bool> is_variadic(const Type& func) noexcept {
  if (func.kind() != Kind::func) return not_a("a func", func);
  return func.has_shape(ILK_SHAPE_VARIADIC);
}

std::optional<std::string> tag_value(std::string_view tag, std::string_view key) {
  const auto ends_key = [](unsigned char letter) {
    return letter <= ' ' || letter == ':' || letter == '"' || letter == 0x7f;
  };
  for (;;) {
    tag.remove_prefix(std::min(tag.find_first_not_of(' '), tag.size()));
    const std::string_view name(tag.begin(), std::ranges::find_if(tag, ends_key));
    if (name.empty() || !tag.substr(name.size()).starts_with(":\"")) return std::nullopt;
    tag.remove_prefix(name.size() + 1);
    std::optional<std::string> value = detail::take_quoted(tag);
    if (!value || name == key) return value;
  }
}

Result<std::size_t> field_count(const Type& type) noexcept {
  return guarded([&]() -> Result<std::size_t> {
    if (type.kind() != Kind::structure) return not_a("a struct", type);
    return detail::DeclaredFields(type).size();
  });
}

Result<StructField> field_at(const Type& type, std::size_t position) noexcept { return field_at(type, {&position, 1}); }

Result<StructField> field_at(const Type& type, std::span<const std::size_t> index) noexcept {
  return guarded([&]() -> Result<StructField> {
    const Result<std::vector<detail::DeclaredField>> way = detail::way_along(type, index);
    if (!way) return way.error();
    return detail::public_field(way->back(), {index.begin(), index.end()});
  });
}

Result<StructField> field_by_name(const Type& type, std::string_view name) noexcept {
  return guarded([&]() -> Result<StructField> {
    // A field of the struct's own hides all that are promoted, so it needs no search.
    const detail::DeclaredFields own(type);
    if (std::ranges::count(own, name, &detail::DeclaredField::name) == 1)
      return field_at(type, std::ranges::find(own, name, &detail::DeclaredField::name) - own.begin());
    Result<StructField> found = field_matching(type, [&](std::string_view each) { return each == name; });
    if (found || found.error().kind() != ErrorKind::no_such_member) return found;
    std::vector<std::string_view> names;
    for (const detail::Selection& each : detail::selections_of(type, false)) names.push_back(each.name);
    return detail::rejection(ErrorKind::no_such_member,
                             {type, " has no field ", in_quotes(name), did_you_mean(name, names)});
  });
}

Result<std::vector<StructField>> visible_fields(const Type& type) noexcept {
  return guarded([&]() -> Result<std::vector<StructField>> {
    if (type.kind() != Kind::structure) return not_a("a struct", type);
    std::vector<StructField> fields;
    for (const detail::Selection& each : detail::selections_of(type, false)) {
      if (!each.is_ambiguous()) fields.push_back(detail::public_field(each.way.back(), each.index));
    }
    std::ranges::sort(fields, {}, &StructField::index);
    return fields;
  });
}

Result<std::vector<MethodInfo>> method_set(const Type& type) noexcept {
  return guarded([&] { return detail::methods_where(type, [](std::string_view) { return true; }); });
}

Result<MethodInfo> method_by_name(const Type& type, std::string_view name) noexcept {
  return guarded([&]() -> Result<MethodInfo> {
    const Result<std::vector<MethodInfo>> methods =
        detail::methods_where(type, [&](std::string_view each) { return each == name; });
    if (!methods) return methods.error();
    if (!methods->empty()) return methods->front();
    return detail::rejection(ErrorKind::no_such_member, {type, " has no method ", in_quotes(name)});
  });
}

}  // namespace ilk
