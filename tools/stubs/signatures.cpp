#include "signatures.hpp"

#include <algorithm>

#include <ilk/core/binding.hpp>

#include "literals.hpp"

namespace ilk::tool {
namespace {

/// To a type checker a bool or an enum is an int, an int is a float, and a str is an iterable.
int breadth_of(const Type& type) {
  constexpr int of_a_root_class = 1000;
  const Kind kind = type.kind();
  if (kind == Kind::boolean || kind == Kind::enumeration) return 0;
  if (is_integer(kind) || kind == Kind::string) return 1;
  if (is_floating(kind)) return 2;
  if (kind == Kind::pointer || kind == Kind::optional) return type.elem() ? breadth_of(*type.elem()) : 0;
  if (kind == Kind::structure) {
    int breadth = of_a_root_class;
    for (const Base& base : type.bases()) breadth = std::min(breadth, breadth_of(*base.type) - 1);
    return breadth;
  }
  return of_a_root_class + 1 + (type.elem() ? breadth_of(*type.elem()) : 3 * of_a_root_class);
}

Signatures merged_and_ordered(Signatures all) {
  Signatures kept;
  for (Signature& signature : all) {
    const auto same = std::ranges::find(kept, signature.parameters, &Signature::parameters);
    if (same == kept.end()) {
      kept.push_back(std::move(signature));
    } else {
      same->result = either({same->result, signature.result});
      if (same->doc.empty()) same->doc = signature.doc;
    }
  }
  std::ranges::stable_sort(kept, {}, &Signature::breadths);
  return kept;
}

/// The parameters up to the last one that has no name are positional, as are all of them unless `takes_keywords`.
Signature signature_of(std::span<const Parameter> parameters, std::string result, std::string_view doc,
                       Annotations& annotations, bool takes_keywords = true) {
  Signature signature{{}, std::move(result), doc};
  NameSet used;
  for (const Parameter& parameter : parameters) used.insert(python::identifier(parameter.name));
  std::size_t positional = takes_keywords ? 0 : parameters.size();
  bool follows_default = false;
  for (const Parameter& parameter : parameters) {
    std::string name = python::identifier(parameter.name);
    if (parameter.name.empty()) {
      name = "arg" + std::to_string(signature.parameters.size());
      while (!used.insert(name).second) name += '_';
      positional = std::max(positional, signature.parameters.size() + 1);
    }
    std::string& text = signature.parameters.emplace_back(name + ": " + annotations.taken(parameter));
    follows_default |= parameter.has_default;
    if (follows_default) text += " = " + expression(parameter.default_value, annotations).value_or("...");
    signature.breadths.push_back(breadth_of(*parameter.type));
  }
  if (positional != 0) signature.parameters.insert(signature.parameters.begin() + positional, "/");
  return signature;
}

/// What a `for` loop gets from the iterator that `begin` returns.
std::string element_annotation(const Overload& begin, Annotations& annotations) {
  const Type& iterator = *begin.result.type;
  if (iterator.kind() == Kind::pointer) return annotations.given(*iterator.elem());
  if (iterator == type_of<const char*>()) return annotations.builtin("int");
  const std::vector<const Overload*> reads = python::methods_of(iterator, "operator*", 0);
  return reads.empty() ? annotations.typing("Any") : annotations.given(*reads[0]->result.type);
}

Signature protocol_signature(const python::Protocol& protocol, const Overload& overload, Annotations& annotations) {
  using enum python::Protocol::Form;
  const auto taking = [&](std::size_t count, std::string result) {
    const std::span<const Parameter> parameters = overload.parameters;
    return signature_of(parameters.first(count), std::move(result), overload.metadata->doc, annotations, false);
  };
  switch (protocol.form) {
    case call:
      if (protocol.name == "__call__") return function_signatures({{&overload}}, annotations)[0];
      if (protocol.name == "__str__") return taking(0, annotations.builtin("str"));
      return taking(protocol.name == "__contains__", annotations.given(*overload.result.type));
    case binary:
    case reflected:
    case get_item:
      return taking(1, annotations.given(*overload.result.type));
    case in_place:
      return taking(1, annotations.typing("Self"));
    case three_way:
      return taking(1, annotations.builtin("bool"));
    case length:
    case hash:
      return taking(0, annotations.builtin("int"));
    case stream:
      return taking(0, annotations.builtin("str"));
    case iterate: {
      const std::string element = element_annotation(overload, annotations);
      return taking(0, annotations.imported("collections.abc", "Iterator") + "[" + element + "]");
    }
    case set_item:
      break;
  }
  const Type& element = *overload.result.type;
  const bool is_proxy = overload.result.passing != Passing::reference;
  const std::string value = is_proxy ? annotations.typing("Any") : annotations.taken({&element, Passing::value});
  Signature signature = taking(1, "None");
  signature.parameters = {"key: " + annotations.taken(overload.parameters[0]), "value: " + value, "/"};
  return signature;
}

/// An aggregate takes its fields, each of which may be left out.
std::vector<Parameter> fields_as_parameters(const Type& type) {
  std::vector<Parameter> parameters;
  for (const Member* field : type.fields()) {
    if (field->kind() == MemberKind::field)
      parameters.push_back({{&field->type(), Passing::value}, field->name(), true, View(), &field->metadata()});
  }
  return parameters;
}

}  // namespace

Signatures function_signatures(std::span<const Overload* const> overloads, Annotations& annotations) {
  Signatures all;
  for (const Overload* overload : overloads) {
    std::string result = overload->is_constructor() ? "None" : annotations.given(*overload->result.type);
    all.push_back(signature_of(overload->parameters, std::move(result), overload->metadata->doc, annotations));
  }
  return merged_and_ordered(std::move(all));
}

Signatures protocol_signatures(const python::Protocol& protocol, Annotations& annotations) {
  if (protocol.name == "__hash__") return {{{}, annotations.builtin("int")}};
  if (protocol.name == "__eq__" || protocol.name == "__ne__")
    return {{{"other: " + annotations.builtin("object"), "/"}, annotations.builtin("bool")}};
  Signatures all;
  for (const Overload* overload : protocol.overloads)
    all.push_back(protocol_signature(protocol, *overload, annotations));
  return merged_and_ordered(std::move(all));
}

Signatures constructor_signatures(const Type& type, Annotations& annotations) {
  if (type.is_abstract()) {  // Its subclasses take whatever its shim does.
    const std::string any = annotations.typing("Any");
    return {{{"*args: " + any, "**kwargs: " + any}, "None"}};
  }
  Signatures all = function_signatures(type.constructors(), annotations);
  if (type.is_default_constructible()) {
    const std::vector<Parameter> fields = is_aggregate(type) ? fields_as_parameters(type) : std::vector<Parameter>();
    all.push_back(signature_of(fields, "None", {}, annotations));
  }
  if (type.is_copyable())
    all.push_back({{"other: " + annotations.declared(type), "/"}, "None", {}, {breadth_of(type)}});
  if (all.empty()) all.push_back({{"cannot_be_constructed: " + annotations.typing("Never"), "/"}, "None"});
  return merged_and_ordered(std::move(all));
}

std::optional<std::string> expression(View value, Annotations& annotations) {
  const Type& type = value.type();
  if (type.kind() != Kind::enumeration || !annotations.declares(type)) return literal(value);
  const Result<std::int64_t> number = value.as<std::int64_t>();
  const Strings names = python::enumerator_names(type);
  for (std::size_t at = 0; number && at < names.size(); ++at) {
    if (type.enumerators()[at].value == *number) return annotations.declared(type) + "." + names[at];
  }
  return std::nullopt;
}

}  // namespace ilk::tool
