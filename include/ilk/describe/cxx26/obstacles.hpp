// Why a declaration cannot be described. Each check keeps an error out of the build, and gives the user its reason.
#pragma once

#include <ilk/describe/cxx26/calls.hpp>
#include <ilk/describe/cxx26/selection.hpp>

namespace ilk::detail::cxx26 {

/// Evaluates a concept or a variable template of one type.
consteval bool holds(info test, info type) { return extract<bool>(substitute(test, {type})); }

template <class T>
concept Destructible = is_destructible<T>();

consteval bool is_record_type(info type) { return is_class_type(type) || is_union_type(type); }

consteval const char* parameter_obstacle(info type) {
  if (is_pointer_type(type) && type == decay(^^__builtin_va_list)) return "it takes a va_list";
  if (!is_record_type(type)) return nullptr;
  if (!is_complete_type(type)) return "it takes an incomplete type by value";
  return holds(^^Passable, type) ? nullptr : "it takes by value a type that can be neither moved nor copied";
}

consteval const char* result_obstacle(info type) {
  if (!is_record_type(type)) return nullptr;
  if (!is_complete_type(type)) return "it returns an incomplete type by value";
  if (is_abstract_type(type)) return "it returns an abstract class by value";
  return holds(^^Returnable, type) ? nullptr : "it returns by value a type that cannot be destroyed";
}

consteval const char* constructor_obstacle(info type, Elements parameters) {
  if (is_abstract_type(type)) return "its class is abstract";
  if (!holds(^^Destructible, type)) return "objects of its class cannot be destroyed";
  return can_construct(type, parameters) ? nullptr : "a call of it is ambiguous";
}

consteval bool is_allocation_function(info function) {
  if (!is_operator_function(function)) return false;
  using enum meta::operators;
  const meta::operators which = operator_of(function);
  return which == op_new || which == op_delete || which == op_array_new || which == op_array_delete;
}

/// There is no query for this, but the word begins the declaration that the compiler displays.
consteval bool is_consteval(info function) {
  const char* text = display_string_of(function).data();
  return __builtin_strncmp(text, "consteval ", 10) == 0 || __builtin_strncmp(text, "static consteval ", 17) == 0 ||
         __builtin_strncmp(text, "virtual consteval ", 18) == 0;
}

consteval const char* function_obstacle(info subject, info function) {
  if (is_deleted(function)) return "it is deleted";
  if (is_vararg_function(function)) return "it is C variadic";
  if (is_literal_operator(function)) return "it is a literal operator";
  if (is_allocation_function(function)) return "it is an allocation function, which ilk calls only to make objects";
  if (is_consteval(function)) return "it is consteval, so it cannot be called at run time";
  const std::vector<info> parameters = parameters_of(function);
  if (parameters.size() > ILK_MAX_PARAMETERS) return "it has too many parameters";
  for (const info parameter : elements(parameters)) {
    if (const char* reason = parameter_obstacle(type_of(parameter))) return reason;
  }
  if (is_constructor(function)) return constructor_obstacle(subject_type(subject), elements(parameters));
  return result_obstacle(return_type_of(function));
}

consteval const char* data_obstacle(info data) {
  const info type = type_of(data);
  // GCC 16 crashes when the reflection of such a variable is a template argument.
  if (is_reference_type(type) && is_variable(data)) return "it is a variable of reference type";
  if (is_reference_type(type)) return is_function_type(remove_reference(type)) ? "it refers to a function" : nullptr;
  if (is_unbounded_array_type(type)) return "it is an array of unknown length";
  if (!is_complete_type(type)) return "its type is incomplete";
  if (is_bit_field(data) && !holds(^^Scalar, remove_cv(type))) return "it is a bit-field of more than 64 bits";
  return nullptr;
}

consteval const char* type_obstacle(info type) {
  if (is_type_alias(type)) return is_reference_type(type) ? "it is an alias of a reference" : nullptr;
  if (is_enum_type(type)) return holds(^^Enum, type) ? nullptr : "it is an enum of more than 64 bits";
  return is_complete_type(type) ? nullptr : "it is declared but not defined";
}

consteval const char* base_obstacle(info base) {
  const bool reachable = is_convertible_type(add_pointer(parent_of(base)), add_pointer(type_of(base)));
  return reachable ? nullptr : "it is an ambiguous base";
}

constexpr const char* excluded_reason = "it was excluded";

/// Why `member` of `subject` is left out, or null if it is not.
consteval const char* obstacle(const Filter& filter, info subject, info member) {
  if (filter.excludes(subject, member)) return excluded_reason;
  try {
    if (is_nonstatic_data_member(member) || is_variable(member)) return data_obstacle(member);
    if (is_function(member)) return function_obstacle(subject, member);
    if (is_type(member)) return type_obstacle(member);
    if (is_base(member)) return base_obstacle(member);
  } catch (const meta::exception&) {
    return "the compiler cannot tell its type";
  }
  if (is_namespace(member) && is_private_namespace(member) && !filter.leads_to_namespace(member)) {
    return "it is a namespace of implementation details";
  }
  return is_template(member) ? "it is a template" : nullptr;
}

}  // namespace ilk::detail::cxx26
