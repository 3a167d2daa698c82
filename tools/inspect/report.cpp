#include "report.hpp"

#include <algorithm>
#include <set>

#include "../text.hpp"

namespace ilk::tool {
namespace {

Json report_enumerator_value(const Type& type, std::int64_t value) {
  return type.elem()->kind() == Kind::uint64 ? Json(static_cast<std::uint64_t>(value)) : Json(value);
}

/// The value of a constant, a default argument or a note. Null for one that cannot be read safely.
Json report_value(View value) {
  const Kind kind = value.kind();
  if (kind == Kind::boolean) return value.as<bool>().value();
  if (is_signed_integer(kind)) return value.as<std::int64_t>().value();
  if (is_integer(kind)) return value.as<std::uint64_t>().value();
  if (is_floating(kind)) return value.as<double>().value();
  if (kind == Kind::string && !value.is_null()) return value.as<std::string>().value();
  if (kind == Kind::enumeration) {
    const Result<std::int64_t> number = value.as<std::int64_t>();
    return number ? Json(*number) : Json(value.as<std::uint64_t>().value());
  }
  if (kind != Kind::structure) return nullptr;
  Json fields = Json::object();
  for (const Member* field : value.type().fields()) {
    if (const Result<View> part = field->view(value)) fields[std::string(field->name())] = report_value(*part);
  }
  return fields;
}

/// Only what the description has set.
Json report_metadata(const Metadata& metadata) {
  Json report = Json::object();
  if (!metadata.doc.empty()) report["doc"] = metadata.doc;
  if (!metadata.rename.empty()) report["rename"] = metadata.rename;
  if (!metadata.former_names.empty()) report["former_names"] = metadata.former_names;
  if (metadata.skip) report["skip"] = true;
  if (metadata.skip_hidden) report["skip_hidden"] = true;
  if (metadata.required) report["required"] = true;
  if (metadata.omit_empty) report["omit_empty"] = true;
  if (metadata.read_only) report["read_only"] = true;
  if (metadata.adopts) report["adopts"] = true;
  if (!metadata.length_of.empty()) report["length_of"] = metadata.length_of;
  if (metadata.borrowed) report["borrowed"] = true;
  if (metadata.owned) report["owned"] = true;
  if (!metadata.minimum.is_void()) report["minimum"] = report_value(metadata.minimum);
  if (!metadata.maximum.is_void()) report["maximum"] = report_value(metadata.maximum);
  for (const View& value : metadata.custom) {
    report["custom"].push_back({{"type", value.type().name()}, {"value", report_value(value)}});
  }
  return report;
}

Json report_overloads(std::span<const Overload* const> overloads) {
  Json reports = Json::array();
  for (const Overload* overload : overloads) {
    Json parameters = Json::array();
    for (const Parameter& parameter : overload->parameters) {
      Json report = {{"name", parameter.name}, {"type", parameter.spelling()}, {"has_default", parameter.has_default}};
      if (!parameter.default_value.is_void()) report["default"] = report_value(parameter.default_value);
      report["metadata"] = report_metadata(*parameter.metadata);
      parameters.push_back(report);
    }
    reports.push_back({{"signature", overload->signature()},
                       {"result", overload->result.spelling()},
                       {"parameters", parameters},
                       {"static", bool{overload->is_static}},
                       {"const", bool{overload->is_const}},
                       {"virtual", bool{overload->is_virtual}},
                       {"pure", bool{overload->is_pure}},
                       {"explicit", bool{overload->is_explicit}},
                       {"metadata", report_metadata(*overload->metadata)}});
  }
  return reports;
}

Json report_member(const Module& module, const Member& member) {
  Json report = {{"name", member.name()}, {"kind", to_string(member.kind())}};
  if (member.owner() != module.scope()) report["owner"] = member.owner().name();
  if (member.kind() == MemberKind::function) {
    report["overloads"] = report_overloads(member.overloads());
    return report;
  }
  report["type"] = member.type().name();
  report["read_only"] = member.is_read_only();
  if (member.kind() == MemberKind::field) report["offset"] = member.offset();
  if (member.bit_width()) report["bit_width"] = member.bit_width();
  if (member.kind() == MemberKind::constant) {
    const Value value = member.get(View()).value();
    report["value"] = report_value(value);
  }
  report["metadata"] = report_metadata(member.metadata());
  return report;
}

Json report_heading(const Type& type) {
  return {{"name", type.name()}, {"kind", to_string(type.kind())}, {"size", type.size()}, {"align", type.align()}};
}

Json report_enum(const Type& type) {
  Json report = report_heading(type);
  report["underlying"] = type.elem()->name();
  report["metadata"] = report_metadata(type.metadata());
  report["enumerators"] = Json::array();
  for (const Enumerator& enumerator : type.enumerators()) {
    report["enumerators"].push_back({{"name", enumerator.name},
                                     {"value", report_enumerator_value(type, enumerator.value)},
                                     {"metadata", report_metadata(*enumerator.metadata)}});
  }
  return report;
}

Json report_class(const Module& module, const Type& type) {
  Json report = report_heading(type);
  report["traits"] = {{"default_constructible", type.is_default_constructible()},
                      {"copyable", type.is_copyable()},
                      {"movable", type.is_movable()},
                      {"destructible", type.is_destructible()},
                      {"polymorphic", type.is_polymorphic()},
                      {"abstract", type.is_abstract()},
                      {"hidden_state", type.has_hidden_state()}};
  report["metadata"] = report_metadata(type.metadata());
  report["bases"] = Json::array();
  for (const Base& base : type.bases()) {
    report["bases"].push_back({{"name", base.type->name()}, {"virtual", base.is_virtual()}});
  }
  report["constructors"] = report_overloads(type.constructors());
  report["members"] = Json::array();
  for (const Member* member : type.members()) report["members"].push_back(report_member(module, *member));
  return report;
}

std::vector<const Type*> types_by_name(const Module& module) {
  std::vector<const Type*> types(module.types().begin(), module.types().end());
  std::ranges::sort(types, {}, &Type::name);
  return types;
}

/// The scope that directly holds a qualified name: "a::b" for "a::b::c<d::e>", and "" for a global name.
std::string_view scope_of(std::string_view name) {
  constexpr std::string_view unnamed = "decltype(";  // The type of a field belongs where the field does.
  if (name.starts_with(unnamed) && name.find(')') == name.size() - 1) return scope_of(name.substr(unnamed.size()));
  std::size_t end = 0;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    depth += (name[at] == '<' || name[at] == '(') - (name[at] == '>' || name[at] == ')');
    if (depth != 0 || !name.substr(at).starts_with("::")) continue;
    end = at;
    if (name.substr(at).starts_with("::operator ")) break;  // What follows is a type, with scopes of its own.
  }
  return name.substr(0, end);
}

/// The names of the module's types, aliases, and free functions, variables and constants.
Strings declared_names(const Module& module) {
  Strings names;
  for (const Type* type : module.types()) names.emplace_back(type->name());
  for (const Alias& alias : module.aliases()) names.emplace_back(alias.name);
  for (const Member* member : module.scope().members()) names.emplace_back(member->name());
  return names;
}

std::set<std::string_view> namespaces_of(const Module& module, const Strings& names) {
  std::set<std::string_view> namespaces;
  for (const std::string& name : names) {
    for (std::string_view scope = scope_of(name); !scope.empty(); scope = scope_of(scope)) {
      if (!module.find_type(scope)) namespaces.insert(scope);
    }
  }
  return namespaces;
}

Json report_namespace(const Module& module, std::string_view name, const std::set<std::string_view>& namespaces) {
  Json report = {{"name", name}, {"kind", "namespace"}};
  for (const char* list : {"namespaces", "types", "aliases", "members"}) report[list] = Json::array();
  for (const std::string_view inner : namespaces) {
    if (scope_of(inner) == name) report["namespaces"].push_back(inner);
  }
  for (const Type* type : types_by_name(module)) {
    if (scope_of(type->name()) == name) report["types"].push_back(type->name());
  }
  for (const Alias& alias : module.aliases()) {
    if (scope_of(alias.name) == name) report["aliases"].push_back({{"name", alias.name}, {"type", alias.type->name()}});
  }
  for (const Member* member : module.scope().members()) {
    if (scope_of(member->name()) == name) report["members"].push_back(report_member(module, *member));
  }
  return report;
}

}  // namespace

Json report_types(const Module& module) {
  Json report = Json::array();
  for (const Type* type : types_by_name(module)) report.push_back(report_heading(*type));
  return report;
}

Json report_skipped(const Module& module) {
  Json report = Json::array();
  for (const Skipped& one : module.skipped()) report.push_back({{"name", one.name}, {"reason", one.reason}});
  return report;
}

Json report_summary(const Module& module) {
  return {{"name", module.name()},
          {"types", module.types().size()},
          {"globals", module.scope().members().size()},
          {"skipped", module.skipped().size()}};
}

Json report_entity(const Module& module, std::string_view name) {
  if (name.starts_with("::")) name.remove_prefix(2);
  if (const Type* type = module.find_type(name)) {
    return type->kind() == Kind::enumeration ? report_enum(*type) : report_class(module, *type);
  }
  if (const Member* global = module.scope().find_member(name)) return report_member(module, *global);

  const Strings names = declared_names(module);
  const std::set<std::string_view> namespaces = namespaces_of(module, names);
  if (name.empty() || namespaces.contains(name)) return report_namespace(module, name, namespaces);

  const Type* owner = module.find_type(scope_of(name));
  const std::string_view unqualified = owner ? name.substr(scope_of(name).size() + 2) : name;
  if (const Member* member = owner ? owner->find_member(unqualified) : nullptr) return report_member(module, *member);

  for (const Skipped& one : module.skipped()) {
    if (one.name == name) throw std::runtime_error(std::string(name) + " was left out: " + std::string(one.reason));
  }
  if (owner) owner->member(unqualified).error().rethrow();
  Strings candidates(namespaces.begin(), namespaces.end());
  candidates.insert(candidates.begin(), names.begin(), names.end());
  throw std::runtime_error("module " + std::string(module.name()) + " has nothing called \"" + std::string(name) +
                           "\"" + did_you_mean(name, candidates));
}

}  // namespace ilk::tool
