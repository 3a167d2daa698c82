// What a subclass of a polymorphic class can override. Reflection cannot declare a function, so `ilk build` reads this
// list from an object file and writes the shim as text.
#pragma once

#include <ilk/classes/stand_in.hpp>
#include <ilk/describe/cxx26/members.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail::cxx26 {

/// Whether one declaration would override or hide both functions.
consteval bool have_one_signature(info left, info right) {
  if (has_identifier(left) != has_identifier(right) || own_name(left) != own_name(right)) return false;
  const std::vector<info> lefts = parameters_of(left), rights = parameters_of(right);
  if (lefts.size() != rights.size()) return false;
  for (std::size_t index = 0; index < lefts.size(); ++index) {
    if (type_of(lefts[index]) != type_of(rights[index])) return false;
  }
  return object_flags(left, elements(lefts)) == object_flags(right, elements(rights));
}

/// Whether a run-time override can be given this function's arguments, and give its result.
consteval bool is_overridable(info function) {
  if (is_final(function) || is_volatile(function) || function_obstacle(parent_of(function), function)) return false;
  const info result = return_type_of(function);
  return !is_record_type(result) || holds(^^Passable, result);
}

/// The final overrider of each virtual function of a class.
class Overriders {
 public:
  consteval explicit Overriders(info type) { add_class(type); }

  [[nodiscard]] consteval Elements overridable() const {
    std::vector<info> functions;
    for (const Found& found : found_) {
      if (!found.has_rival && is_overridable(found.function)) functions.push_back(found.function);
    }
    return keep_list(elements(functions));
  }

 private:
  struct Found {
    info function;
    bool has_rival;  // Two bases have their own, and one override could not fall back on both.
  };

  consteval void add_class(info type) {
    const std::vector<info> members = members_of(type, meta::access_context::unchecked());
    const std::size_t earlier = found_.size();
    for (const info member : elements(members)) {
      if (is_function(member) && is_virtual(member) && !is_destructor(member)) add(member, earlier);
    }
    for (const info base : bases_of(type, meta::access_context::unchecked())) {
      if (is_polymorphic_type(type_of(base))) add_class(type_of(base));
    }
  }

  consteval void add(info function, std::size_t earlier) {
    const bool is_named = has_identifier(function);
    const char* name = is_named ? identifier_of(function).data() : "";
    for (Found *found = found_.data(), *last = found + earlier; found != last; ++found) {
      info& known = found->function;
      if (is_named && (!has_identifier(known) || __builtin_strcmp(name, identifier_of(known).data()) != 0)) continue;
      if (!have_one_signature(known, function)) continue;
      if (is_base_of_type(parent_of(function), parent_of(known))) return;
      if (is_base_of_type(parent_of(known), parent_of(function)) || is_pure_virtual(function)) {
        *found = {function, false};
      } else {
        found->has_rival = !is_pure_virtual(known);
      }
      return;
    }
    found_.push_back({function, false});
  }

  std::vector<Found> found_;
};

template <info type>
constexpr Elements virtuals_of = Overriders(type).overridable();

/// Whether C++ would let a class derive from this one and be made.
consteval bool is_derivable(const Filter& filter, info type) {
  if (is_final(type)) return false;
  bool can_begin = false;
  const std::vector<info> members = members_of(type, meta::access_context::unchecked());
  for (const info member : elements(members)) {
    if (is_destructor(member) && (is_private(member) || is_deleted(member) || is_final(member))) return false;
    if (!is_constructor(member) || is_private(member) || is_deleted(member)) continue;
    can_begin = can_begin || !(is_copy_constructor(member) || is_move_constructor(member));
  }
  std::vector<info> inherited;
  if (!can_begin) add_inherited_constructors(filter, type, inherited);
  return can_begin || !inherited.empty();
}

/// A virtual base is constructed by the most derived class, and a shim would not know with what.
consteval bool has_virtual_base_with_arguments(info type) {
  for (const info base : all_bases_of(type)) {
    if (has_virtual_base_with_arguments(type_of(base))) return true;
    if (!is_virtual(base)) continue;
    for (const info member : all_members_of(type_of(base))) {
      if (is_constructor_template(member) || (is_constructor(member) && !is_special_member_function(member)))
        return true;
    }
  }
  return false;
}

/// The first of `virtuals` that could neither throw nor return if its override failed, or none.
consteval info first_without_stand_in(Elements virtuals) {
  for (const info function : virtuals) {
    if (is_pure_virtual(function) && is_noexcept(function) && !holds(^^HasStandIn, return_type_of(function)))
      return function;
  }
  return {};
}

consteval std::string list_ancestors(info type) {
  std::string lines = "base " + qualified_name(type) + "\\n";
  for (const info base : bases_of(type, meta::access_context::unchecked())) lines += list_ancestors(type_of(base));
  return lines;
}

/// Assembly for a section that the linker drops. Its lines are "ilk shim of NAME", "base NAME" for the class and each
/// ancestor, and "virtual PARAMETERS;QUALIFIERS;NAME" for each of `virtuals`, with a star for each parameter.
consteval std::string shim_outline(info subject, Elements virtuals) {
  std::string text = "ilk shim of " + type_name(subject) + "\\n" + list_ancestors(subject_type(subject));
  for (const info function : virtuals) {
    text += "virtual " + std::string(parameters_of(function).size(), '*') + ";";
    text += is_const(function) ? " const" : "";
    text += is_lvalue_reference_qualified(function) ? " &" : is_rvalue_reference_qualified(function) ? " &&" : "";
    text += (is_noexcept(function) ? " noexcept;" : ";") + own_name(function) + "\\n";
  }
  return text.contains('"') ? "" : ".pushsection .ilk.shims, \"e\"\n.asciz \"" + text + "\"\n.popsection";
}

/// Where the tickets of what concerns a class's shim begin, among those of the class.
inline constexpr Ticket shim_place = type_place / 2;

template <class Selection, info subject, Ticket ticket>
void outline_shim([[maybe_unused]] IlkScope* module) {
  if constexpr (constexpr const char* reason = omission<Selection>(subject, subject, ticket); reason != nullptr) {
    add_skipped(module, keep_text("the overrides of " + type_name(subject)), reason);
  } else if constexpr (!is_type(subject) || !is_derivable(filter_of<Selection>, subject_type(subject))) {
    return;
  } else if constexpr (has_virtual_base_with_arguments(subject_type(subject))) {
    add_skipped(module, keep_text("the overrides of " + type_name(subject)),
                "a subclass would have to pass arguments to a virtual base");
  } else if constexpr (constexpr info stuck = first_without_stand_in(virtuals_of<subject_type(subject)>);
                       stuck != info{}) {
    add_skipped(module, keep_text("the overrides of " + type_name(subject)),
                keep_text(own_name(stuck) + " is pure and noexcept, and its result has no default value, so an "
                                            "override that failed would end the program"));
  } else {
    constexpr Elements virtuals = virtuals_of<subject_type(subject)>;
    asm((std::string_view(std::define_static_string(shim_outline(subject, virtuals)))));
  }
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
