// What the shims that `ilk build` writes are made of. The tool supplies the names, and reflection all the types:
//
//     struct JobShim final : ilk::detail::cxx26::GeneratedShim<Job> {
//       using GeneratedShim::GeneratedShim;
//       IlkOverride<0>::Result cost(IlkOverride<0>::Parameter<0> a0) const override { return ilk_call<0>(a0); }
//     };
#pragma once

#include <ilk/classes/shim_record.h>

#include <stdexcept>

#include <ilk/describe/builder.hpp>
#include <ilk/describe/cxx26/virtuals.hpp>

ILK_DETAIL_BEGIN_DESCRIBING
#pragma GCC diagnostic ignored "-Wpmf-conversions"

namespace ilk::detail::cxx26 {

/// One virtual function: the way to a run-time override, and the way back to the function itself.
template <info function, class R, class... Parameters>
struct Overrider {
  using Owner = [:parent_of(function):];
  using Result = R;
  using Stored = std::remove_cv_t<R>;
  template <std::size_t index>
  using Parameter = [:type_of(parameters_of(function)[index]):];

  static constexpr IlkVirtual record{keep_text(own_name(function)), type_uses<Result, Parameters...>,
                                     sizeof...(Parameters), is_pure_virtual(function)};

  static Stored call(const IlkShimLink& link, Owner* object, std::remove_reference_t<Parameters>&... arguments) {
    if (link.ilk_host) {
      Crossing crossing{{&Crossing::run, nullptr, nullptr}, &link};
      if constexpr (is_noexcept(function)) {
        try {
          if (goes_to_override(link)) return Adapter::cross(&crossing, arguments...);
        } catch (...) {
          link.ilk_host->report(&record);
        }
      } else if (goes_to_override(link)) {
        return Adapter::cross(&crossing, arguments...);
      }
    }
    return call_base(object, arguments...);
  }

 private:
  using Adapter = FunctionAdapter<Result (*)(Parameters...), 0, Result, Parameters...>;

  struct Crossing : IlkBridge {
    const IlkShimLink* link;

    static IlkWord run(void* self, const IlkWord* words, std::size_t, void* storage) {
      const IlkShimLink* link = static_cast<Crossing*>(static_cast<IlkBridge*>(self))->link;
      return link->ilk_host->call(link, &record, words, storage);
    }
  };

  static bool goes_to_override(const IlkShimLink& link) {
    return record.is_pure || link.ilk_host->is_overridden(&link, &record);
  }

  static Stored call_base([[maybe_unused]] Owner* object,
                          [[maybe_unused]] std::remove_reference_t<Parameters>&... arguments) {
    if constexpr (!is_pure_virtual(function)) {
      // GCC converts a constant pointer to a method into its address, which reaches even a private one directly.
      return reinterpret_cast<Result (*)(Owner*, Parameters...)>(&[:function:])(
          object, take<Parameters>(Adapter::template give<Parameters>(arguments))...);
    } else if constexpr (is_noexcept(function)) {
      return stand_in<Stored>();
    } else {
      throw std::logic_error("a pure virtual function was called while its object was being made");
    }
  }
};

consteval info overrider_for(info function) {
  ArgumentList arguments{2, {meta::reflect_constant(function), return_type_of(function)}};
  for (const info parameter : parameters_of(function)) arguments.add(type_of(parameter));
  return arguments.substitute_into(^^Overrider);
}

/// Only libilk makes one, and always in an instance.
template <class Base>
class GeneratedShim : public Base, public ShimLink {
 public:
  using IlkShimmed = Base;
  template <std::size_t index>
  using IlkOverride = [:overrider_for(virtuals_of<dealias(^^Base)>.first[index]):];

  GeneratedShim() = default;
  GeneratedShim(const GeneratedShim&) = delete;
  GeneratedShim& operator=(const GeneratedShim&) = delete;

  /// Unlike an inherited constructor, this is public when the base's is protected.
  template <class First, class... Rest>
    requires(!std::is_convertible_v<std::remove_reference_t<First>*, const IlkShimLink*>)
  explicit GeneratedShim(First&& first, Rest&&... rest)
      : Base(static_cast<First&&>(first), static_cast<Rest&&>(rest)...) {}

  virtual ~GeneratedShim() = default;

  /// C++ may own an instance through a unique_ptr. Deleting it then drops that reference.
  static void operator delete(GeneratedShim* shim, std::destroying_delete_t) noexcept { shim->ilk_host->release(shim); }

 protected:
  template <std::size_t index>
  decltype(auto) ilk_call(auto&... arguments) const {
    // Only a C cast reaches a private base.
    return IlkOverride<index>::call(*this, (typename IlkOverride<index>::Owner*)this, arguments...);
  }
};

/// Unlike the standard trait, this holds for an abstract class.
template <class T>
concept ClaimsCopyTruly = !(false_claims<T> & ILK_CAN_COPY);

/// The constructors that a subclass can use, then the protected methods that it can call.
class SubclassInterface {
 public:
  std::vector<info> members;

  consteval explicit SubclassInterface(const Filter& filter, info type) {
    for (const info member : members_of(type, meta::access_context::unchecked())) {
      if (!is_constructor(member) || is_private(member) || is_deleted(member) || is_vararg_function(member)) continue;
      if (is_move_constructor(member) || parameters_of(member).empty() || !takes_passables(member)) continue;
      if (!is_copy_constructor(member) || holds(^^ClaimsCopyTruly, type)) members.push_back(member);
    }
    if (!is_abstract_type(type)) add_inherited_constructors(filter, type, members);
    add_methods(type);
  }

 private:
  static consteval bool takes_passables(info function) {
    for (const info parameter : parameters_of(function)) {
      if (parameter_obstacle(type_of(parameter))) return false;
    }
    return true;
  }

  /// A name in a class hides the same name in its bases.
  consteval void add_methods(info type) {
    const std::size_t earlier = names_.size();
    const std::vector<info> declarations = members_of(type, meta::access_context::unchecked());
    for (const info member : elements(declarations)) {
      if (!is_function(member) || !has_identifier(member)) continue;
      const char* name = identifier_of(member).data();
      bool is_wanted = is_protected(member);
      for (std::size_t index = 0; is_wanted && index < earlier; ++index) {
        is_wanted = __builtin_strcmp(names_.data()[index], name) != 0;
      }
      if (is_wanted) members.push_back(member);
      names_.push_back(name);
    }
    for (const info base : bases_of(type, meta::access_context::unchecked())) {
      if (!is_private(base) && !has_template_arguments(type_of(base))) add_methods(type_of(base));
    }
  }

  std::vector<const char*> names_;
};

template <class Selection, info subject>
constexpr Elements subclass_interface = keep_list(elements(SubclassInterface(filter_of<Selection>, subject).members));

template <class Selection, class Shim, info subject, std::size_t place, Ticket ticket>
ILK_INLINE void add_subclass_member(IlkScope* scope) {
  constexpr const info* member = subclass_interface<Selection, subject>.first + place;
  constexpr const char* reason = is_constructor(*member) ? omission<Selection>(subject, *member, ticket)
                                                         : reason_to_skip<Selection>(subject, *member, ticket);
  if constexpr (reason != nullptr) {
    add_skipped(scope, keep_text(full_name(subject, *member)), reason);
  } else if constexpr (!is_constructor(*member)) {
    add_usable_member<subject, *member>(scope);
  } else if constexpr (!filter_of<Selection>.excludes(subject, *member)) {
    add_usable_member<dealias(^^Shim), *member>(scope);
  }
}

template <class Selection, class Shim, info subject>
[[gnu::cold]] void add_subclass_interface([[maybe_unused]] IlkScope* scope, const void*) {
  template for (constexpr std::size_t place : Places{{0}, {subclass_interface<Selection, subject>.size()}}) {
    add_subclass_member<Selection, Shim, subject, place, first_ticket<Selection, subject> + shim_place + 1 + place>(
        scope);
  }
}

/// `overridden` lists which of the base's virtual functions the shim has.
template <class Selection, class Shim, std::size_t... overridden>
[[gnu::cold]] void add_shim(const ModuleBuilder& builder) {
  static_assert(!std::is_abstract_v<Shim>, "a pure virtual function cannot be overridden");
  using Base = Shim::IlkShimmed;
  static constexpr const IlkVirtual* virtuals[] = {&Shim::template IlkOverride<overridden>::record..., nullptr};
  static constexpr IlkShim record{
      &type_mention<Base>, &typeid(Shim),
      offset_of(bases_of(^^GeneratedShim<Base>, meta::access_context::unchecked())[1]).bytes, virtuals,
      sizeof...(overridden)};
  constexpr void (*emit)(IlkScope*, const void*) = &add_subclass_interface<Selection, Shim, dealias(^^Base)>;
  IlkScope* const module = builder.scope();
  IlkScope* scope = module->add(module, ILK_RECORD_SHIM, keep_text(qualified_name(dealias(^^Base))), &type_use<Shim>,
                                address_word(record));
  scope->add(scope, ILK_RECORD_DEFERRED, nullptr, nullptr, reinterpret_cast<IlkWord>(emit));
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
