#include "annotations.hpp"

#include <algorithm>

namespace ilk::tool {

Annotations::Annotations(const python::Scope& root) {
  for (const python::Scope& child : root.children) top_level_.insert(child.name);
  add_paths(root, "");
}

void Annotations::add_paths(const python::Scope& scope, const std::string& prefix) {
  for (const python::Scope& child : scope.children) {
    everywhere_.insert(child.name);
    if (child.is_alias) continue;
    add_paths(child, prefix + child.name + ".");
    if (!child.type) continue;
    paths_[child.type] = prefix + child.name;
    for (const python::NamedMember& member : python::named_members(*child.type)) everywhere_.insert(member.name);
  }
}

std::string Annotations::alias_for(const std::string& name) const {
  // Two underscores at the start would be mangled in a class.
  std::string alias = (name.starts_with('_') ? "_alias" : "_") + name;
  while (everywhere_.contains(alias)) alias += '_';
  return alias;
}

std::string Annotations::imported(const std::string& module, const std::string& name) {
  if (top_level_.contains(name) || local_.contains(name)) {
    std::string alias = alias_for(module.substr(0, module.find('.')) + (module.empty() ? "module_" : "_") + name);
    imports_[module].insert(name + " as " + alias);
    return alias;
  }
  if (module != "builtins") imports_[module].insert(name);
  return name;
}

std::string Annotations::declared(const Type& type) {
  const std::string& path = paths_.at(&type);
  const std::string first = path.substr(0, path.find('.'));
  if (!local_.contains(first)) return path;
  const std::string alias = alias_for(first);
  aliases_.insert(alias + " = " + first);
  return alias + path.substr(first.size());
}

Strings Annotations::imports() const {
  Strings lines;
  for (const auto& [module, names] : imports_) {
    lines.push_back((module.empty() ? "" : "from " + module + " ") + "import " +
                    join({names.begin(), names.end()}, ", "));
  }
  return lines;
}

std::string Annotations::given(const Type& type) { return spell(type, false); }

std::string Annotations::taken(PassedType passed) {
  const Type& type = *passed.type;
  if (passed.passing != Passing::reference) return spell(type, true);
  // What the callee may change must be a C++ object, as a converted copy would lose the change.
  return type.is_scalar() || type.kind() == Kind::string ? from_ilk("ref") : given(type);
}

std::string Annotations::spell_container(const Type& type, bool is_taken) {
  if (type.kind() == Kind::map) {
    const std::string arguments = "[" + given(*type.key()) + ", " + spell(*type.elem(), is_taken) + "]";
    return (is_taken ? imported("collections.abc", "Mapping") : from_ilk("Mapping")) + arguments;
  }
  const bool is_set = type.kind() == Kind::set;
  const std::string argument = "[" + spell(is_set ? *type.key() : *type.elem(), is_taken) + "]";
  return (is_taken ? imported("collections.abc", "Iterable") : from_ilk(is_set ? "Set" : "Sequence")) + argument;
}

std::string Annotations::spell_function(const Type& type, bool is_taken) {
  Strings parameters;
  for (const PassedType parameter : type.parameters()) {
    parameters.push_back(is_taken ? given(*parameter.type) : taken(parameter));
  }
  const std::string result = !type.results().empty() ? spell(*type.results()[0].type, is_taken)
                             : is_taken              ? builtin("object")
                                                     : "None";
  return imported("collections.abc", "Callable") + "[[" + join(parameters, ", ") + "], " + result + "]";
}

std::string Annotations::spell(const Type& type, bool is_taken) {
  // The values of an enum that names none are plain integers.
  if (declares(type) && (type.kind() != Kind::enumeration || !type.enumerators().empty())) return declared(type);
  if (type == type_of<std::nullptr_t>() || type.name() == "std::monostate") return "None";
  if (type == type_of<char>() && is_taken) return either({builtin("int"), builtin("str")});
  // Typeshed's MaybeNone says that None is possible but rare, and spares callers the check.
  const auto rarely_none = [&](const std::string& usual) {
    return either({usual, is_taken ? "None" : imported("_typeshed", "MaybeNone")});
  };
  Strings parts;
  switch (const Kind kind = type.kind()) {
    case Kind::none:
      return "None";
    case Kind::boolean:
      return builtin("bool");
    case Kind::enumeration:
      return builtin("int");
    case Kind::string:
      return type == type_of<const char*>() && !is_taken ? rarely_none(builtin("str")) : builtin("str");
    case Kind::pointer:
      if (!declares(*type.elem())) return typing("Any");
      [[fallthrough]];
    case Kind::optional:
      return either({spell(*type.elem(), is_taken), "None"});
    case Kind::array:
    case Kind::slice:
    case Kind::map:
    case Kind::set:
      return spell_container(type, is_taken);
    case Kind::variant:
      for (const PassedType alternative : type.alternatives()) parts.push_back(spell(*alternative.type, is_taken));
      return either(parts);
    case Kind::func:
      return type.is_scalar() ? typing("Any") : rarely_none(spell_function(type, is_taken));
    case Kind::structure:
      if (!type.operations<IlkTupleOperations>()) return typing("Any");
      for (const Member* field : type.fields()) parts.push_back(spell(field->type(), is_taken));
      return builtin("tuple") + "[" + (parts.empty() ? "()" : join(parts, ", ")) + "]";
    default:
      if (is_integer(kind)) return builtin("int");
      if (is_floating(kind)) return builtin("float");
      return is_complex(kind) ? builtin("complex") : typing("Any");
  }
}

std::string either(const Strings& annotations) {
  constexpr std::string_view bar = " | ";
  const std::string all = join(annotations, bar) + std::string(bar);
  Strings members;
  int depth = 0;
  for (std::size_t start = 0, at = 0; at < all.size(); ++at) {
    depth += (all[at] == '[') - (all[at] == ']');
    if (depth != 0 || all.compare(at, bar.size(), bar) != 0) continue;
    std::string member = all.substr(start, at - start);
    if (!std::ranges::count(members, member)) members.push_back(std::move(member));
    start = at + bar.size();
  }
  std::ranges::stable_partition(members, [](const std::string& member) { return member != "None"; });
  return join(members, bar);
}

}  // namespace ilk::tool
