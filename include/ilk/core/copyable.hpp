// Whether making, copying or destroying a type would really compile.
//
// The standard traits read only declarations. A vector claims to be copyable whatever it holds, a unique_ptr claims to
// be destructible when its target is incomplete, and a class repeats its members' claims. This finds the false ones.
#pragma once

#include <utility>

#ifdef __cpp_impl_reflection
#include <meta>
#endif

#include <ilk/core/builtin.hpp>

namespace ilk {

/// Specialise as false for a class that claims to be copyable but is not, where ilk cannot see that. In C++20 that is a
/// class that is no aggregate, holds something like a vector of unique_ptr, and declares no copy constructor.
template <class T>
inline constexpr bool enable_copy = true;

namespace detail {

inline constexpr std::uint32_t copy_claims = ILK_CAN_COPY | ILK_CAN_COPY_ASSIGN;
inline constexpr std::uint32_t all_claims =
    copy_claims | ILK_CAN_MOVE | ILK_CAN_MOVE_ASSIGN | ILK_CAN_CONSTRUCT | ILK_CAN_DESTROY;

template <class T, class... Open>
constexpr std::uint32_t find_false_claims();

/// The lifecycle flags of the operations that would not compile, whatever the traits say of them. Open lists the
/// containers that the search is already inside, which ends it for a recursive type.
template <class T, class... Open>
inline constexpr std::uint32_t false_claims =
    find_false_claims<std::remove_cv_t<std::remove_all_extents_t<T>>, Open...>();

template <class T>
concept Container = requires {
  typename T::allocator_type;
  typename T::value_type;
};

template <class T, class... Open>
constexpr std::uint32_t container_false_claims() {
  using Element = typename T::value_type;
  if constexpr (!Complete<Element>) {
    return all_claims;
  } else {
    constexpr std::uint32_t inner = false_claims<Element, T, Open...>;
    constexpr bool assigns_elements = !requires { typename T::key_type; };
    if (!std::is_destructible_v<Element> || (inner & ILK_CAN_DESTROY)) return all_claims;
    if (!std::is_copy_constructible_v<Element> || (inner & ILK_CAN_COPY)) return copy_claims;
    if (assigns_elements && (!std::is_copy_assignable_v<Element> || (inner & ILK_CAN_COPY_ASSIGN))) {
      return ILK_CAN_COPY_ASSIGN;
    }
    return 0;
  }
}

/// Specialised for a class that holds its template arguments, and passes each operation on to them.
template <class T>
struct Wrapper {};

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

// An optional is known by its members and a variant by valueless_by_exception, which saves including their headers.
template <template <class...> class Template, class... Parts>
  requires(
      TupleLike<Template<Parts...>> || requires(Template<Parts...>& wrapper) { wrapper.valueless_by_exception(); } ||
      requires(Template<Parts...>& wrapper) { wrapper.reset(), wrapper.has_value(), *wrapper; } ||
      requires { typename Template<Parts...>::container_type; })
struct Wrapper<Template<Parts...>> {
  template <class... Open>
  static constexpr std::uint32_t claims = (false_claims<Parts, Open...> | ... | 0);
};

template <template <class...> class Template, class Target, class Deleter>
  requires(standard_family<Template<Target, Deleter>> == Family::unique_ptr &&
           std::is_same_v<Template<Target, Deleter>, Template<Target>>)
struct Wrapper<Template<Target, Deleter>> {
  template <class... Open>
  static constexpr std::uint32_t find() {
    using Element = std::remove_extent_t<Target>;
    if constexpr (Complete<Element>) {
      if (std::is_destructible_v<Element> && !(false_claims<Element, Template<Target>, Open...> & ILK_CAN_DESTROY)) {
        return 0;
      }
    }
    return all_claims;
  }
  template <class... Open>
  static constexpr std::uint32_t claims = find<Open...>();
};

/// Initialises any member of an aggregate, except one that makes any of the `refused` claims falsely. The refusal is a
/// private function, as a missing one would make the compiler try the member's own members.
template <std::uint32_t refused, class... Open>
struct MemberProbe {
  // These are never called, but Clang wants a definition for a type that is local to its source.
  template <class Member>
  operator Member&() const& {
    __builtin_unreachable();
  }
  template <class Member>
  operator Member() const&& {
    __builtin_unreachable();
  }

 private:
  template <class Member>
    requires(refused != 0 && (false_claims<Member, Open...> & refused) != 0)
  operator Member() const&&;
};

template <class T, class Probe, std::size_t... index>
constexpr bool accepts_probes(std::index_sequence<index...>) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
  return requires { T{(void(index), Probe())...}; };
#pragma GCC diagnostic pop
}

template <class T, std::size_t count, class Probe = MemberProbe<0>>
concept Accepts = accepts_probes<T, Probe>(std::make_index_sequence<count>());

/// The most initialisers that an aggregate takes, given that it takes `known`. An array takes one for each element.
/// The step doubles until it is too long, and then halves.
template <class T, std::size_t known, std::size_t step = 4, bool doubling = true>
constexpr std::size_t initialiser_count() {
  if constexpr (step == 0 || known > 4096) {
    return known;
  } else if constexpr (Accepts<T, known + step>) {
    return initialiser_count<T, known + step, doubling ? step * 2 : step / 2, doubling>();
  } else {
    return initialiser_count<T, known, step / 2, false>();
  }
}

#ifdef __cpp_impl_reflection

/// A class that only derives from a container may have a copy constructor of its own, which its members will show.
template <class T>
inline constexpr bool sees_members = !has_template_arguments(^^T);

/// The operations that the class's author wrote, and so do not depend on its members' claims.
consteval std::uint32_t provided_operations(std::meta::info type) {
  std::uint32_t provided = 0;
  for (const std::meta::info member : members_of(type, std::meta::access_context::unchecked())) {
    if (!is_special_member_function(member) || !is_user_provided(member)) continue;
    if (is_destructor(member)) provided |= ILK_CAN_DESTROY;
    if (is_default_constructor(member)) provided |= ILK_CAN_CONSTRUCT;
    if (is_copy_constructor(member)) provided |= ILK_CAN_COPY;
    if (is_move_constructor(member)) provided |= ILK_CAN_MOVE;
    if (is_copy_assignment(member)) provided |= ILK_CAN_COPY_ASSIGN;
    if (is_move_assignment(member)) provided |= ILK_CAN_MOVE_ASSIGN;
  }
  return provided;
}

template <class T, class... Open>
consteval std::uint32_t member_false_claims() {
  std::uint32_t claims = 0;
  for (const std::meta::info part : subobjects_of(^^T, std::meta::access_context::unchecked())) {
    const std::meta::info type = type_of(part);
    if (is_scalar_type(type)) continue;
    claims |= extract<std::uint32_t>(substitute(^^false_claims, {
                                                                    type, ^^Open...}));
  }
  return claims ? claims & ~provided_operations(^^T) : 0;
}

#else

template <class T>
inline constexpr bool sees_members = false;

/// A member with no default value must be given one, so the fewest initialisers may be more than none.
template <class T, std::size_t count = 0>
constexpr std::size_t fewest_initialisers() {
  if constexpr (count == 64 || Accepts<T, count>) {
    return count;
  } else {
    return fewest_initialisers<T, count + 1>();
  }
}

template <class T, class... Open>
constexpr std::uint32_t member_false_claims() {
  if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T>) {
    constexpr std::size_t count = initialiser_count<T, fewest_initialisers<T>()>();
    if constexpr (Accepts<T, count> && !Accepts<T, count, MemberProbe<all_claims, Open...>>) {
      if constexpr (!Accepts<T, count, MemberProbe<ILK_CAN_DESTROY, Open...>>) return all_claims;
      if constexpr (!Accepts<T, count, MemberProbe<ILK_CAN_COPY, Open...>>) return copy_claims;
      return ILK_CAN_COPY_ASSIGN;
    }
  }
  return 0;
}

#endif

/// The false claims that a class has from what it holds.
template <class T, class... Open>
constexpr std::uint32_t inherited_false_claims() {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return 0;
  } else if constexpr (Container<T> && !sees_members<T>) {
    return container_false_claims<T, Open...>();
  } else if constexpr (requires { Wrapper<T>::template claims<Open...>; }) {
    return Wrapper<T>::template claims<Open...>;
  } else {
    return member_false_claims<T, Open...>();
  }
}

template <class T, class... Open>
constexpr std::uint32_t find_false_claims() {
  if constexpr (!std::is_class_v<T> || builtin_of<T> != ILK_BUILTIN_NONE || (std::is_same_v<T, Open> || ...)) {
    return 0;
  } else if constexpr (!Complete<T>) {
    return all_claims;
  } else if constexpr (enable_copy<T> && inherited_false_claims<T, Open...>() == 0) {
    return 0;
  } else {
    std::uint32_t claims = inherited_false_claims<T, Open...>() | (enable_copy<T> ? 0 : copy_claims);
    // A move that may throw is either a copy in disguise, or one that a growing vector passes over for the copy.
    if ((claims & ILK_CAN_COPY) && std::is_copy_constructible_v<T> && !std::is_nothrow_move_constructible_v<T>) {
      claims |= ILK_CAN_MOVE;
    }
    if ((claims & ILK_CAN_COPY_ASSIGN) && std::is_copy_assignable_v<T> && !std::is_nothrow_move_assignable_v<T>) {
      claims |= ILK_CAN_MOVE_ASSIGN;
    }
    return claims;
  }
}

template <class T>
constexpr bool is_copyable() {
  return std::is_copy_constructible_v<T> && !(false_claims<T> & ILK_CAN_COPY);
}

template <class T>
constexpr bool is_destructible() {
  return std::is_destructible_v<T> && !(false_claims<T> & ILK_CAN_DESTROY);
}

}  // namespace detail
}  // namespace ilk
