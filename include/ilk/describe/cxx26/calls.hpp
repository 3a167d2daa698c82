// The thunks and records of reflected functions.
#pragma once

#include <meta>
#include <vector>

#include <ilk/describe/cxx26/names.hpp>
#include <ilk/describe/thunk.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail::cxx26 {

/// Iterates with plain pointers, which the compiler evaluates far more quickly than a vector's own iterators.
struct Elements {
  const info* first;
  const info* last;

  consteval const info* begin() const { return first; }
  consteval const info* end() const { return last; }
};

consteval Elements elements(const std::vector<info>& list) { return {list.data(), list.data() + list.size()}; }

/// A parameter's type and position.
template <class Parameter, std::size_t position>
struct Slot {
  using Type = Parameter;
  static constexpr std::size_t index = position;
};

/// Calls `function` with one argument for each slot, or leaves a call with fewer to the thunk `shorter`. A call
/// through a splice applies the function's own default arguments. Object is a reference, or void if there is none.
template <info function, class Object, class Result, IlkThunk shorter, class... Slots>
IlkWord call([[maybe_unused]] void* self, [[maybe_unused]] const IlkWord* words, [[maybe_unused]] std::size_t count,
             [[maybe_unused]] void* out) {
  if constexpr (!std::is_same_v<std::integral_constant<IlkThunk, shorter>, std::integral_constant<IlkThunk, nullptr>>) {
    if (count < sizeof...(Slots)) return shorter(self, words, count, out);
  }
  if constexpr (is_constructor(function)) {
    ::new (out) Result(take<typename Slots::Type>(words[Slots::index])...);
    return 0;
  } else if constexpr (std::is_void_v<Object>) {
    ILK_DETAIL_RETURN(Result, out, [:function:](take<typename Slots::Type>(words[Slots::index])...))
  } else {
    ILK_DETAIL_RETURN(Result, out,
                      static_cast<Object>(*static_cast<std::remove_reference_t<Object>*>(self)).[:function:](
        take<typename Slots::Type>(words[Slots::index])...))
  }
}

template <class T, class... Parameters>
concept Constructible = requires(void* storage) { ::new (storage) T(take<Parameters>(0)...); };

/// A constructor cannot be spliced, so it is reached by overload resolution, which may be ambiguous.
consteval bool can_construct(info type, std::vector<info> parameters) {
  parameters.insert(parameters.begin(), type);
  return extract<bool>(substitute(^^Constructible, parameters));
}

/// The parameters that a caller gives, which leaves out one that is declared with `this`.
consteval std::vector<info> passed_parameters(info function) {
  std::vector<info> parameters = parameters_of(function);
  if (!parameters.empty() && is_explicit_object_parameter(parameters[0])) parameters.erase(parameters.begin());
  return parameters;
}

consteval std::vector<info> parameter_types(info function) {
  std::vector<info> types = passed_parameters(function);
  for (info& entry : types) entry = type_of(entry);
  return types;
}

/// The flags that say what a method asks of its object.
consteval unsigned object_flags(info method) {
  const std::vector<info> parameters = parameters_of(method);
  if (!parameters.empty() && is_explicit_object_parameter(parameters[0])) {
    const info object = type_of(parameters[0]);
    if (!is_reference_type(object)) return is_copy_constructible_type(object) ? ILK_FLAG_CONST : ILK_FLAG_RVALUE;
    return (is_const_type(remove_reference(object)) ? ILK_FLAG_CONST : 0) |
           (is_rvalue_reference_type(object) ? ILK_FLAG_RVALUE : ILK_FLAG_LVALUE);
  }
  return (is_const(method) ? ILK_FLAG_CONST : 0) | (is_lvalue_reference_qualified(method) ? ILK_FLAG_LVALUE : 0) |
         (is_rvalue_reference_qualified(method) ? ILK_FLAG_RVALUE : 0);
}

consteval unsigned function_flags(info function) {
  const unsigned flags = is_explicit(function) ? ILK_FLAG_EXPLICIT : 0;
  if (is_constructor(function)) return flags;
  if (!is_class_member(function) || is_static_member(function)) return ILK_FLAG_STATIC;
  return flags | object_flags(function) | (is_virtual(function) ? ILK_FLAG_VIRTUAL : 0) |
         (is_pure_virtual(function) ? ILK_FLAG_PURE : 0) | (is_conversion_function(function) ? ILK_FLAG_CONVERSION : 0);
}

/// How many arguments a call needs at the least.
consteval std::size_t required_count(info function, const std::vector<info>& parameters) {
  std::size_t count = parameters.size();
  for (; count > 0 && has_default_argument(parameters[count - 1]); --count) {
    if (!is_constructor(function)) continue;
    std::vector<info> fewer = parameter_types(function);
    fewer.resize(count - 1);
    if (!can_construct(parent_of(function), fewer)) break;
  }
  return count;
}

template <class Result, class... Parameters>
constexpr const IlkTypeUse* first_use = signature_uses<Result, Parameters...>;

struct FunctionRecord {
  std::uint64_t head;
  const IlkTypeUse* uses;
  IlkThunk thunk;
  bool has_parameter_records;  // Whether any parameter has a name or notes.
};

consteval FunctionRecord function_record(info function) {
  const bool constructs = is_constructor(function);
  const unsigned flags = function_flags(function);
  const std::vector<info> parameters = passed_parameters(function);
  const std::size_t count = parameters.size();
  const std::size_t required = required_count(function, parameters);
  const info result = constructs ? ^^void : return_type_of(function);

  info object = ^^void;
  if (!constructs && !(flags & ILK_FLAG_STATIC)) {
    object = (flags & ILK_FLAG_RVALUE ? meta::add_rvalue_reference : meta::add_lvalue_reference)(parent_of(function));
  }

  constexpr std::size_t shorter = 3;
  std::vector<info> arguments{meta::reflect_constant(function), object, constructs ? parent_of(function) : result,
                              meta::reflect_constant(IlkThunk{})};
  std::vector<info> signature{result};
  FunctionRecord record{};
  record.head = ILK_HEAD(constructs ? ILK_RECORD_CONSTRUCTOR : ILK_RECORD_FUNCTION, count, count - required, flags);
  for (std::size_t index = 0; index < count; ++index) {
    if (index >= required)
      arguments[shorter] = meta::reflect_constant(extract<IlkThunk>(substitute(^^call, arguments)));
    const info parameter = parameters[index];
    signature.push_back(type_of(parameter));
    arguments.push_back(substitute(^^Slot, {
                                               type_of(parameter), meta::reflect_constant(index)}));
    record.has_parameter_records |= has_identifier(parameter) || !annotations_of(parameter).empty();
  }
  record.uses = extract<const IlkTypeUse*>(substitute(^^first_use, signature));
  record.thunk = extract<IlkThunk>(substitute(^^call, arguments));
  return record;
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
