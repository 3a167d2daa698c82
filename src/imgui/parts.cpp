#include "parts.hpp"

#include <algorithm>
#include <unordered_set>

namespace ilk::imgui::detail {
namespace {

bool is_operator(std::string_view name) {
  constexpr std::string_view word = "operator";
  constexpr std::string_view signs = " +-*/%^&|~!=<>,([";
  return name.size() > word.size() && name.starts_with(word) && signs.find(name[word.size()]) != signs.npos;
}

/// `get` and `set` would take such a name for a path.
bool looks_like_path(std::string_view name) { return name.find_first_of(".[") != name.npos; }

void add_member(std::vector<Part>& parts, const Member& member) {
  const auto add = [&](Part::Sort sort) {
    parts.push_back({std::string(member.name()), sort, &member, !member.is_read_only()});
  };
  if (member.kind() == MemberKind::function) {
    if (!is_operator(member.name())) add(Part::Sort::method);
  } else if (member.kind() == MemberKind::constant || (member.is_static() && member.is_read_only())) {
    return;
  } else if (member.is_overlapping()) {
    add(Part::Sort::overlapping);
  } else if (member.owner().is_run_time_class() && member.type() == any_type()) {
    add(Part::Sort::held);
  } else {
    add(member.kind() == MemberKind::property || member.bit_width() != 0 ? Part::Sort::computed : Part::Sort::placed);
  }
}

bool is_settable_descriptor(const Value& value) {
  return has_setter(value) || (value.type().is_run_time_class() && class_of(value).get("__set__").ok());
}

/// Adds what look-up finds beside the compiled members and the slots, in its order of precedence.
void add_attributes(std::vector<Part>& parts, View instance) {
  std::unordered_set<std::string> known;
  for (const Part& part : parts) known.insert(part.name);
  const Namespace own = dict_of(instance).value_or({});
  for (const Class& each : class_of(instance).mro()) {
    if (!each.as_type().is_run_time_class()) continue;
    for (const auto& [name, value] : dict_of(each).value_or({})) {
      const Role role = role_of(value);
      const bool is_settable = is_settable_descriptor(value);
      const bool is_hidden = role != Role::property && !is_settable && own.find(name);
      if (name.starts_with("__") || looks_like_path(name) || is_hidden || !known.insert(name).second) continue;
      const bool is_method = role == Role::method || role == Role::class_method || role == Role::static_method;
      parts.push_back({name, is_method ? Part::Sort::method : Part::Sort::computed, nullptr, is_settable});
    }
  }
  const auto first_own = static_cast<std::ptrdiff_t>(parts.size());
  for (const Attribute& attribute : own) {
    if (!known.contains(attribute.name)) parts.push_back({attribute.name, Part::Sort::held, nullptr, true});
  }
  std::ranges::sort(parts.begin() + first_own, parts.end(), {}, &Part::name);
}

/// Only the methods that take a copy of their object are in the method set of the type itself.
Signature composed_signature(const Type& owner, const Member& method) {
  if (is_variadic(method.type()).value_or(true)) return {};
  std::vector<Parameter> parameters;
  for (const PassedType& each : method.type().parameters()) parameters.push_back({each, {}, false, {}, nullptr});
  return {std::move(parameters), method_by_name(owner, method.name()).ok()};
}

}  // namespace

bool is_leaf(const Type& type) {
  const Kind kind = type.kind();
  return kind == Kind::boolean || kind == Kind::string || kind == Kind::enumeration || is_number(kind) ||
         is_complex(kind);
}

bool is_record(const Type& type) {
  return type.kind() == Kind::structure || type.is_run_time_class() ||
         (type.kind() == Kind::opaque && !type.members().empty());
}

Value real_object(View object) {
  return object.type().is_polymorphic() ? object.dynamic().value_or(Value(object)) : Value(object);
}

std::vector<Part> parts_of(View object) {
  std::vector<Part> parts;
  // Unlike `members`, `fields` does not repeat what an embedded field promotes.
  for (const Member* field : object.type().fields()) add_member(parts, *field);
  for (const Member* member : object.type().members()) {
    if (member->is_static() || member->kind() == MemberKind::function) add_member(parts, *member);
  }
  if (object.type().is_run_time_class()) add_attributes(parts, object);
  return parts;
}

Result<Value> read_part(View object, const Part& part) {
  if (part.sort == Part::Sort::placed) {
    const Result<View> place = part.member->view(object);
    if (!place) return place.error();
    return Value(*place);
  }
  if (!object.type().is_run_time_class()) return part.member->get(object);
  Result<Value> value = looks_like_path(part.name) ? dict_get(object, part.name) : object.get(part.name);
  // Nothing says whether such a getter gave a copy, in which an edit would be lost.
  const bool may_be_copy = part.sort == Part::Sort::computed && !part.member && !part.is_settable;
  if (value && may_be_copy && !value->type().is_run_time_class()) return Value(value->view().read_only());
  return value;
}

Result<void> write_part(View object, const Part& part, View value) {
  if (part.sort == Part::Sort::computed) {
    const Result<Value> present = read_part(object, part);
    if (present && !is_written_back(part, *present)) return present->assign(value);
  }
  if (!object.type().is_run_time_class()) return part.member->set(object, value);
  return looks_like_path(part.name) ? dict_set(object, part.name, value) : object.set(part.name, value);
}

std::vector<Signature> signatures_of(View object, const Part& method) {
  if (!method.member) return {Signature()};
  if (method.member->overloads().empty()) return {composed_signature(object.type(), *method.member)};
  std::vector<Signature> found;
  for (const Overload* overload : method.member->overloads()) {
    if (overload->is_rvalue_only) continue;
    Signature signature{overload->parameters, overload->is_const || overload->is_static, overload};
    const auto twin = std::ranges::find_if(found, [&](const Signature& other) {
      return std::ranges::equal(*other.parameters, overload->parameters, std::equal_to<PassedType>());
    });
    if (twin == found.end()) {
      found.push_back(std::move(signature));
    } else if (overload->is_const == object.is_read_only()) {
      *twin = std::move(signature);
    }
  }
  return found;
}

bool is_written_back(const Part& part, View value) {
  const bool is_target = part.member && part.member->type().kind() == Kind::pointer;
  return part.sort == Part::Sort::computed && part.is_settable && !is_target && value.type().is_copyable();
}

}  // namespace ilk::imgui::detail
