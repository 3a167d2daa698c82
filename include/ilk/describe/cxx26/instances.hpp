// Instances of function templates, and operators between two classes: what a user asks for one by one.
#pragma once

#include <ilk/describe/builder.hpp>
#include <ilk/describe/cxx26/members.hpp>
#include <ilk/describe/cxx26/operators.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk {
namespace detail::cxx26 {

/// Where the members of a namespace or a class go. Describing a class again adds to it.
template <info named>
IlkScope* scope_for(IlkScope* module) {
  if constexpr (is_namespace(named)) {
    return module;
  } else {
    return add_type<typename[:subject_type(named):]>(module, keep_text(qualified_name(named)), 0);
  }
}

template <info function>
void add_named_function(IlkScope* module) {
  constexpr info parent = parent_of(function);
  static_assert(function_obstacle(parent, function) == nullptr, "this function cannot be called at run time");
  add_usable_member<parent, function>(scope_for<parent>(module));
}

template <info scope, class AsFunction, class AsMethod, class... Parameters>
void add_instance(IlkScope* module, const Spelled<AsFunction, AsMethod>& spelled, void (*)(Parameters...)) {
  using Call = InScope<AsFunction, dealias(scope)>;
  constexpr const char* prefix = keep_text(is_namespace(scope) ? scope_prefix(dealias(scope)) : "");
  const std::string name = prefix + std::string(spelled.name);
  if constexpr (Accepts<Call, Parameters...>) {
    add_deduced<Call, void, ResultOf<Call, Parameters...>, Parameters...>(scope_for<scope>(module), name.c_str(),
                                                                          ILK_FLAG_STATIC);
  } else if constexpr (is_namespace(scope)) {
    static_assert(Accepts<Call, Parameters...>, "no function template of this name takes these parameters");
  } else {
    add_deduced_method<AsMethod, typename[:scope:], Parameters...>(scope_for<scope>(module), name.c_str());
  }
}

}  // namespace detail::cxx26

template <std::meta::info scope, class Signature, class Spelled>
const ModuleBuilder& ModuleBuilder::instance(const Spelled& name) const {
  detail::cxx26::add_instance<scope>(module_, name, static_cast<Signature*>(nullptr));
  return *this;
}

template <std::meta::info left, std::meta::info right, class Selection>
const ModuleBuilder& ModuleBuilder::operators() const {
  using namespace detail::cxx26;
  constexpr auto is_instance = [](info named) consteval {
    return is_type(named) && is_class_type(named) && has_template_arguments(dealias(named));
  };
  if constexpr (is_instance(left) && is_instance(right) && dealias(left) != dealias(right)) {
    defer_operators<Selection, typename[:left:], typename[:right:]>(module_);
  }
  return *this;
}

}  // namespace ilk

ILK_DETAIL_END_DESCRIBING
