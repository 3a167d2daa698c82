// The thunks and records of reflected functions.
#pragma once

#include <ilk/core/result_taker.hpp>
#include <ilk/core/type_use.hpp>
#include <ilk/describe/cxx26/names.hpp>
#include <ilk/describe/cxx26/undefined.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail::cxx26 {

/// A parameter's type and position.
template <class Parameter, std::size_t position>
struct Slot {
  using Type = Parameter;
  static constexpr std::size_t index = position;
};

template <IlkThunk target>
struct Shorter {
  static constexpr IlkThunk thunk = target;
};

/// The parameters that a caller gives, which leaves out one that is declared with `this`.
consteval Elements passed(Elements parameters) {
  if (parameters.size() != 0 && is_explicit_object_parameter(*parameters.first)) ++parameters.first;
  return parameters;
}

consteval bool omits_reference(info function, std::size_t given) {
  const std::vector<info> declared = parameters_of(function);
  const Elements parameters = passed(elements(declared));
  for (const info parameter : Elements{parameters.first + given, parameters.last}) {
    if (is_reference_type(type_of(parameter))) return true;
  }
  return false;
}

template <class Result>
constexpr bool is_read_only_borrow = false;
template <class Value>
constexpr bool is_read_only_borrow<const Value&> = true;
template <>
inline constexpr bool is_read_only_borrow<const char*> = true;

template <info function, class Result, std::size_t given>
concept MayLendDefault = is_read_only_borrow<Result> && omits_reference(function, given);

/// Runs within the expression that made `result`, and so while its default arguments last.
template <class Result>
IlkWord hand_over(void* out, Result result) {
  IlkWord word = 0;
  if constexpr (std::is_reference_v<Result>) {
    word = address_word(result);
  } else {
    word = to_word(result);
  }
  if (auto* taker = static_cast<ResultTaker*>(out)) taker->take(*taker, word);
  return word;
}

/// Calls `function` with one argument for each slot, or leaves a call with fewer to the Shorter thunk, if any. A call
/// through a splice applies the function's own default arguments. Object is a reference, or void if there is none.
template <info function, class Object, class Result, class Fewer, class... Slots>
IlkWord call([[maybe_unused]] void* self, [[maybe_unused]] const IlkWord* words, [[maybe_unused]] std::size_t count,
             [[maybe_unused]] void* out) {
  if constexpr (!std::is_void_v<Fewer>) {
    if (count < sizeof...(Slots)) return Fewer::thunk(self, words, count, out);
  }
  if constexpr (is_constructor(function)) {
    ::new (out) Result(take<typename Slots::Type>(words[Slots::index])...);
    return 0;
  } else if constexpr (MayLendDefault<function, Result, sizeof...(Slots)>) {
    if constexpr (std::is_void_v<Object>) {
      return hand_over<Result>(out, [:function:](take<typename Slots::Type>(words[Slots::index])...));
    } else {
      Object object = static_cast<Object>(*static_cast<std::remove_reference_t<Object>*>(self));
      return hand_over<Result>(
          out, static_cast<Object>(object).[:function:](take<typename Slots::Type>(words[Slots::index])...));
    }
  } else if constexpr (std::is_void_v<Object>) {
    ILK_DETAIL_RETURN(Result, out, [:function:](take<typename Slots::Type>(words[Slots::index])...))
  } else {
    ILK_DETAIL_RETURN(Result, out,
                      static_cast<Object>(*static_cast<std::remove_reference_t<Object>*>(self)).[:function:](
        take<typename Slots::Type>(words[Slots::index])...))
  }
}

/// As `call`, for a protected function that a using-declaration made public. Only its address is within reach, and
/// that has no default arguments.
template <info function, class Object, class Result, class Fewer, class... Slots>
IlkWord call_protected([[maybe_unused]] void* self, [[maybe_unused]] const IlkWord* words, std::size_t,
                       [[maybe_unused]] void* out) {
  constexpr auto address = &[:function:];
  if constexpr (std::is_void_v<Object>) {
    ILK_DETAIL_RETURN(Result, out, address(take<typename Slots::Type>(words[Slots::index])...))
  } else {
    ILK_DETAIL_RETURN(Result, out,
                      (static_cast<Object>(*static_cast<std::remove_reference_t<Object>*>(self)).*
                       address)(take<typename Slots::Type>(words[Slots::index])...))
  }
}

/// Calls a method that a using-declaration took from a base. Only a C cast reaches a private one.
template <class Derived, class Base, IlkThunk method>
IlkWord call_on_base(void* self, const IlkWord* words, std::size_t count, void* out) {
  return method((Base*)static_cast<Derived*>(self), words, count, out);
}

template <class T, class... Parameters>
concept Constructible = requires(void* storage) { ::new (storage) T(take<Parameters>(0)...); };

/// A constructor cannot be spliced, so it is reached by overload resolution, which may be ambiguous.
consteval bool can_construct(info type, Elements parameters) {
  ArgumentList arguments{1, {type}};
  for (const info parameter : parameters) arguments.add(type_of(parameter));
  return extract<bool>(arguments.substitute_into(^^Constructible));
}

/// The flags that say what a method asks of its object.
consteval unsigned object_flags(info method, Elements parameters) {
  if (passed(parameters).first != parameters.first) {
    const info object = type_of(*parameters.first);
    if (!is_reference_type(object)) return is_copy_constructible_type(object) ? ILK_FLAG_CONST : ILK_FLAG_RVALUE;
    return (is_const_type(remove_reference(object)) ? ILK_FLAG_CONST : 0) |
           (is_rvalue_reference_type(object) ? ILK_FLAG_RVALUE : ILK_FLAG_LVALUE);
  }
  return (is_const(method) ? ILK_FLAG_CONST : 0) | (is_lvalue_reference_qualified(method) ? ILK_FLAG_LVALUE : 0) |
         (is_rvalue_reference_qualified(method) ? ILK_FLAG_RVALUE : 0);
}

consteval unsigned function_flags(info function, Elements parameters) {
  const unsigned flags = is_explicit(function) ? ILK_FLAG_EXPLICIT : 0;
  if (is_constructor(function)) return flags;
  if (!is_class_member(function) || is_static_member(function)) return ILK_FLAG_STATIC;
  return flags | object_flags(function, parameters) | (is_virtual(function) ? ILK_FLAG_VIRTUAL : 0) |
         (is_pure_virtual(function) ? ILK_FLAG_PURE : 0) | (is_conversion_function(function) ? ILK_FLAG_CONVERSION : 0);
}

/// How many arguments a call needs at the least.
consteval std::size_t required_count(info subject, info function, Elements parameters) {
  for (; parameters.size() != 0 && has_default_argument(parameters.last[-1]); --parameters.last) {
    if (is_constructor(function) && !can_construct(subject_type(subject), {parameters.first, parameters.last - 1}))
      break;
  }
  return parameters.size();
}

template <class Result, class... Parameters>
constexpr const IlkTypeUse* first_use = type_uses<Result, Parameters...>;

consteval bool is_annotated(info entity) { return annotations_of(entity).size() != 0; }

struct FunctionRecord {
  std::uint64_t head;
  const IlkTypeUse* uses;
  IlkThunk thunk;
  bool has_parameter_records;  // Whether any parameter has a name or notes.
};

/// `subject` is what the function is described as a member of, which may have inherited it.
consteval FunctionRecord function_record(info subject, info function) {
  const std::vector<info> declared = parameters_of(function);
  const Elements all = elements(declared);
  const Elements parameters = passed(all);
  const std::size_t count = parameters.size();
  const bool is_by_address = is_protected(function) && !is_constructor(function);
  const std::size_t required = is_by_address ? count : required_count(subject, function, parameters);
  const unsigned flags = function_flags(function, all);
  const bool constructs = is_constructor(function);
  const info result = constructs ? ^^void : return_type_of(function);

  info object = ^^void;
  if (!constructs && !(flags & ILK_FLAG_STATIC)) {
    const info owner = parent_of(function);
    object = flags & ILK_FLAG_RVALUE ? add_rvalue_reference(owner) : add_lvalue_reference(owner);
  }

  FunctionRecord record{};
  record.head = ILK_HEAD(constructs ? ILK_RECORD_CONSTRUCTOR : ILK_RECORD_FUNCTION, count, count - required, flags);
  ArgumentList signature{1, {result}};
  ArgumentList thunk{4,
                     {meta::reflect_constant(function), object, constructs ? subject_type(subject) : result, ^^void}};
  info& shorter = thunk.items[3];
  for (std::size_t index = 0; index < count; ++index) {
    if (index >= required)
      shorter = substitute(^^Shorter, {
                                          thunk.substitute_into(^^call)});
    const info parameter = parameters.first[index];
    signature.add(type_of(parameter));
    thunk.add(ArgumentList{2, {type_of(parameter), meta::reflect_constant(index)}}.substitute_into(^^Slot));
    record.has_parameter_records = record.has_parameter_records || has_identifier(parameter) || is_annotated(parameter);
  }
  record.uses = extract<const IlkTypeUse*>(signature.substitute_into(^^first_use));
  info whole = thunk.substitute_into(is_by_address ? ^^call_protected : ^^call);
  if (!constructs && strands_arguments(function, parameters)) {
    whole = ArgumentList{3, {thunk.items[0], object, whole}}.substitute_into(^^call_if_defined);
  }
  if (!is_void_type(object) && parent_of(function) != subject && parent_of(function) != subject_type(subject)) {
    whole = ArgumentList{3, {subject_type(subject), parent_of(function), whole}}.substitute_into(^^call_on_base);
  }
  record.thunk = extract<IlkThunk>(whole);
  return record;
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
