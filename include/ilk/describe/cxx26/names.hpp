// The names under which reflected declarations are recorded.
#pragma once

#include <string>

#include <ilk/describe/cxx26/lists.hpp>
#include <ilk/describe/notes.hpp>

namespace ilk::detail::cxx26 {

consteval std::string qualified_name(info entity);

/// An anonymous union, struct, enum or namespace, whose members belong to the scope around it.
consteval bool is_anonymous(info scope) { return !has_identifier(scope) && !has_template_arguments(scope); }

/// As the compiler spells it, less the explanation that it adds to an alias.
consteval std::string spelling(info entity) {
  const std::string_view text = display_string_of(entity);
  return std::string(text.substr(0, text.find(" {aka")));
}

consteval std::string own_name(info entity);

/// Such as "as<std::string>".
consteval std::string instance_name(info function) {
  std::string arguments;
  for (const info argument : template_arguments_of(function)) {
    arguments += arguments.empty() ? "" : ", ";
    arguments += is_type(argument) && dealias(argument) == dealias(^^std::string) ? "std::string" : spelling(argument);
  }
  return own_name(template_of(function)) + "<" + arguments + ">";
}

consteval std::string own_name(info entity) {
  if (is_literal_operator(entity)) return "operator\"\"" + std::string(identifier_of(entity));
  if (has_identifier(entity)) return std::string(identifier_of(entity));
  if (is_constructor(entity) || is_constructor_template(entity)) {
    const info owner = parent_of(entity);
    return own_name(has_template_arguments(owner) ? template_of(owner) : owner);
  }
  if (is_function(entity) && has_template_arguments(entity) && has_identifier(template_of(entity)))
    return instance_name(entity);
  if (is_conversion_function(entity)) return "operator " + spelling(return_type_of(entity));
  if (is_conversion_function_template(entity)) return "operator T";
  if (is_operator_function(entity) || is_operator_function_template(entity)) {
    const std::string symbol(symbol_of(operator_of(entity)));
    const bool is_word = symbol[0] >= 'a' && symbol[0] <= 'z';
    return (is_word ? "operator " : "operator") + symbol;
  }
  return is_destructor(entity) ? "~" + own_name(parent_of(entity)) : spelling(entity);
}

constexpr info global_namespace = ^^::;

/// What the names of the members of `scope` begin with.
consteval std::string scope_prefix(info scope) {
  while (scope != global_namespace && is_anonymous(scope)) scope = parent_of(scope);
  return scope == global_namespace ? "" : qualified_name(scope) + "::";
}

/// Of a type, a namespace or a field. An `extern "C"` function or variable has no parent to ask.
consteval std::string qualified_name(info entity) {
  if (is_type(entity) && !is_type_alias(entity) && has_template_arguments(entity)) return spelling(entity);
  return scope_prefix(parent_of(entity)) + own_name(entity);
}

/// A subject is a namespace, or what `type_name` takes. This is the type that it stands for.
consteval info subject_type(info subject) {
  return remove_cv(is_type(subject) ? dealias(subject) : remove_all_extents(type_of(subject)));
}

/// The name of the type that `subject` stands for: a type itself, an alias, or a field whose type has no name.
consteval std::string type_name(info subject) {
  return is_type(subject) ? qualified_name(subject) : "decltype(" + qualified_name(subject) + ")";
}

/// The full name of `member` as part of `subject`, which may know its class by an alias.
consteval std::string full_name(info subject, info member) {
  if (is_base(member)) return qualified_name(type_of(member));
  return (is_namespace(subject) ? scope_prefix(subject) : type_name(subject) + "::") + own_name(member);
}

/// The name in a member's record: qualified in a module's scope, and plain in a type's.
consteval const char* record_name(info subject, info member) {
  if (is_namespace(subject)) return keep_text(full_name(subject, member));
  return has_identifier(member) ? identifier_of(member).data() : keep_text(own_name(member));
}

}  // namespace ilk::detail::cxx26
