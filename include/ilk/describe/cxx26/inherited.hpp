// What a class takes from its bases with using-declarations, which reflection does not list. Each member of a base is
// tried as a member of the class.
#pragma once

#include <ilk/describe/cxx26/obstacles.hpp>

/// In a Selection: some class or namespace has a using-declaration of this name. Reflection cannot spell a name, so
/// this does.
///
///     struct Selection { ILK_USING(resize); ILK_USING(operator[]); };
#define ILK_USING(name) ILK_DETAIL_USING(name, __COUNTER__)
#define ILK_DETAIL_USING(name, number) ILK_DETAIL_NUMBERED_USING(name, number)
#define ILK_DETAIL_NUMBERED_USING(name, number)                                                              \
  struct IlkUsing##number {                                                                                  \
    static constexpr const char* ilk_name = #name;                                                           \
    template <class IlkClass, class IlkPointer>                                                              \
    static constexpr bool ilk_finds = requires(void (*ilk_take)(IlkPointer)) { ilk_take(&IlkClass::name); }; \
  }

namespace ilk::detail::cxx26 {

consteval std::vector<info> all_bases_of(info type) { return bases_of(type, meta::access_context::unchecked()); }
consteval std::vector<info> all_members_of(info type) { return members_of(type, meta::access_context::unchecked()); }

/// Converts to a parameter of this type and to nothing else, so that no other overload takes it.
template <class Parameter, class Bare = std::remove_cvref_t<Parameter>>
struct Exactly {
  template <std::same_as<Bare> Same>
  operator Same&() const
    requires std::is_lvalue_reference_v<Parameter>;
  template <std::same_as<Bare> Same>
  operator Same() const
    requires(!std::is_lvalue_reference_v<Parameter>);
};

template <class Bare>
struct Exactly<const Bare&, Bare> {
  template <class Same>
    requires std::is_same_v<const Same, const Bare>
  operator const Same&() const;
};

template <class T, class... Parameters>
concept ConstructibleFromExactly = requires(void* storage) { ::new (storage) T(Exactly<Parameters>()...); };

/// Whether a call that fits `inherited` exactly would go to `own`.
consteval bool takes_the_place_of(info own, Elements inherited) {
  const std::vector<info> declared = parameters_of(own);
  const Elements parameters = elements(declared);
  if (parameters.size() < inherited.size()) return false;
  if (parameters.size() > inherited.size() && !has_default_argument(parameters.first[inherited.size()])) return false;
  for (std::size_t index = 0; index < inherited.size(); ++index) {
    if (remove_cvref(type_of(parameters.first[index])) != remove_cvref(type_of(inherited.first[index]))) return false;
  }
  return true;
}

consteval std::vector<info> constructors_of(const Filter& filter, info type);

/// Adds to `members`, which hold the class's own constructors. Those of a standard container are declared whether or
/// not they compile for its elements, so they are for a build that can try again.
consteval void add_inherited_constructors(const Filter& filter, info type, std::vector<info>& members) {
  if (is_aggregate_type(type)) return;
  const std::size_t own_count = members.size();
  for (const info base : all_bases_of(type)) {
    const info base_type = type_of(base);
    if (!filter.is_retried && has_template_arguments(base_type) && spelling(base_type).starts_with("std::")) continue;
    for (const info constructor : constructors_of(filter, base_type)) {
      const std::vector<info> parameters = parameters_of(constructor);
      bool is_inherited = true;
      for (const info own : Elements{members.data(), members.data() + own_count}) {
        is_inherited = is_inherited && !(is_constructor(own) && takes_the_place_of(own, elements(parameters)));
      }
      ArgumentList arguments{1, {type}};
      for (const info parameter : elements(parameters)) {
        is_inherited = is_inherited && !parameter_obstacle(type_of(parameter));
        arguments.add(type_of(parameter));
      }
      // Nothing can be tried on an abstract class, so it hands down all that it might have inherited.
      if (is_inherited &&
          (is_abstract_type(type) || extract<bool>(arguments.substitute_into(^^ConstructibleFromExactly))))
        members.push_back(constructor);
    }
  }
}

/// The public constructors that a class could hand down: its own, then those that it inherits.
consteval std::vector<info> constructors_of(const Filter& filter, info type) {
  std::vector<info> constructors;
  const std::vector<info> members = all_members_of(type);
  for (const info member : elements(members)) {
    if (is_constructor(member) && is_public(member) && !is_deleted(member) && !is_vararg_function(member) &&
        !is_copy_constructor(member) && !is_move_constructor(member)) {
      const std::size_t count = parameters_of(member).size();
      if (count != 0 && count <= ILK_MAX_PARAMETERS) constructors.push_back(member);
    }
  }
  add_inherited_constructors(filter, type, constructors);
  return constructors;
}

template <class Spelling>
constexpr const char* name_spelled_by = std::define_static_string(std::string_view(Spelling::ilk_name));

template <class Spelling, class T, class Owner, class Member>
concept FindsMember = Spelling::template ilk_finds<T, Member Owner::*>;
template <class Spelling, class T, class Owner, class Member>
concept FindsStatic = Spelling::template ilk_finds<T, Member*>;

consteval std::string_view name_in(info spelling) {
  return extract<const char*>(substitute(^^name_spelled_by, {
                                                                spelling}));
}

/// Finds the members of bases that go by the name of one ILK_USING in a class.
class UsingSearch {
 public:
  consteval explicit UsingSearch(info spelling) : spelling_(spelling), name_(name_in(spelling)) {}

  /// Adds nothing if the class only inherits the name, which look-up at run time does by itself.
  consteval void add_members(info type, std::vector<info>& members) const {
    std::vector<info> found;
    collect(type, type, found);
    if (!found.empty() && !is_simply_inherited(type, found)) members.append_range(found);
  }

 private:
  consteval bool has_the_name(info member) const {
    if (has_identifier(member)) return identifier_of(member) == name_;
    return name_[0] == 'o' && is_operator_function(member) && own_name(member) == name_;
  }

  consteval bool finds(info type, info member) const {
    const bool is_static = is_variable(member) || is_static_member(member);
    return extract<bool>(substitute(is_static ? ^^FindsStatic : ^^FindsMember,
                                    {
                                        spelling_, type, parent_of(member), type_of(member)}));
  }

  /// A field is given by its offset, which one in a virtual base does not have.
  consteval void collect(info type, info scope, std::vector<info>& found, bool is_virtual_part = false) const {
    for (const info base : all_bases_of(scope)) {
      const std::vector<info> members = all_members_of(type_of(base));
      for (const info member : elements(members)) {
        if (!has_the_name(member)) continue;
        const bool is_placed = is_nonstatic_data_member(member) && !is_reference_type(type_of(member)) &&
                               !is_virtual_part && !is_virtual(base);
        if ((is_placed || is_function(member) || is_variable(member)) && finds(type, member)) found.push_back(member);
      }
      collect(type, type_of(base), found, is_virtual_part || is_virtual(base));
    }
  }

  consteval bool is_simply_inherited(info type, const std::vector<info>& found) const {
    if (declares_the_name(type)) return false;
    std::size_t offering = 0;
    bool is_whole = false;
    for (const info base : all_bases_of(type)) {
      std::size_t count = 0;
      for (const info member : found) count += finds(type_of(base), member);
      offering += count != 0 || declares_the_name(type_of(base));
      is_whole = is_whole || (is_public(base) && count == found.size());
    }
    return offering == 1 && is_whole;
  }

  consteval bool declares_the_name(info type) const {
    const std::vector<info> members = all_members_of(type);
    for (const info member : elements(members)) {
      if (has_the_name(member)) return true;
    }
    return false;
  }

  info spelling_;
  std::string_view name_;
};

}  // namespace ilk::detail::cxx26
