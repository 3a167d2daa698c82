// Lists what a class, an enum or a namespace has to describe.
#pragma once

#include <ilk/describe/cxx26/obstacles.hpp>
#include <ilk/describe/notes.hpp>

namespace ilk::detail::cxx26 {

/// A subject is a namespace, or what `type_name` takes. This is the type that it stands for.
consteval info subject_type(info subject) {
  return remove_cv(is_type(subject) ? dealias(subject) : remove_all_extents(type_of(subject)));
}

consteval bool describes_private(info type) { return !annotations_of_with_type(type, ^^DescribePrivateNote).empty(); }

/// Whether the class's lifecycle stands for this member, or it is one that the compiler declared and deleted.
consteval bool is_lifecycle_function(info member) {
  if (!is_special_member_function(member)) return false;
  if (!is_user_declared(member)) return true;
  if (is_deleted(member)) return false;
  if (!is_constructor(member)) return true;
  const std::vector<info> parameters = parameters_of(member);
  if (parameters.size() != 1 || is_default_constructor(member)) return parameters.empty();
  return is_move_constructor(member) || is_const_type(remove_reference(type_of(parameters[0])));
}

consteval bool has_state(info type) {
  for (const info part : subobjects_of(type, meta::access_context::unchecked())) {
    if (!is_base(part) || has_state(type_of(part))) return true;
  }
  return false;
}

/// What a subject declares, with the members of anonymous unions, structs and enums in their place.
class Contents {
 public:
  std::vector<info> types;    // Classes, enums, aliases and namespaces, which are visited when the module loads.
  std::vector<info> members;  // All else, which waits until its scope is used.
  bool has_hidden_state = false;

  consteval Contents(const Filter& filter, info subject) : filter_(filter), subject_(subject) {
    if (is_namespace(subject)) {
      add_namespace(subject);
    } else if (const info type = subject_type(subject); is_enum_type(type)) {
      add_enumerators(type);
    } else {
      with_private_ = describes_private(type);
      add_bases(type);
      add_class(type);
    }
  }

 private:
  consteval void add_namespace(info scope) {
    const bool wanted = filter_.has_namespace(scope);
    const std::vector<info> declarations = members_of(scope, meta::access_context::unchecked());
    for (const info declaration : elements(declarations)) {
      if (!is_namespace(declaration)) {
        if (wanted && filter_.has_file_of(declaration) && !is_reserved(declaration)) add(declaration);
      } else if (!is_namespace_alias(declaration) && !is_reserved(declaration)) {
        add_inner_namespace(declaration);
      }
    }
  }

  consteval void add_inner_namespace(info scope) {
    if (is_anonymous(scope)) return add_namespace(scope);
    if (filter_.leads_to_namespace(scope) || filter_.has_namespace(scope)) types.push_back(scope);
  }

  consteval void add_enumerators(info type) {
    if (is_enumerable_type(type)) members.append_range(enumerators_of(type));
  }

  consteval void add_bases(info type) {
    for (const info base : bases_of(type, meta::access_context::unchecked())) {
      if (is_public(base)) members.push_back(base);
      if (!is_public(base) || base_obstacle(base)) has_hidden_state |= has_state(type_of(base));
    }
  }

  consteval void add_class(info type) {
    const std::vector<info> declarations = members_of(type, meta::access_context::unchecked());
    members.reserve(members.size() + declarations.size());
    for (const info member : elements(declarations)) {
      if (is_nonstatic_data_member(member)) {
        add_field(member);
      } else if (is_public(member) || (with_private_ && is_type(member) && !is_type_alias(member))) {
        // GCC may list one constructor template several times.
        const bool repeated = is_constructor_template(member) && std::exchange(has_constructor_template_, true);
        if (!repeated && !is_lifecycle_function(member)) add(member);
      }
    }
  }

  consteval void add_field(info field) {
    if (!is_public(field) && !with_private_) {
      has_hidden_state = true;
    } else if (!has_identifier(field)) {
      for (const info inner : nonstatic_data_members_of(type_of(field), meta::access_context::unchecked())) {
        add_field(inner);
      }
    } else {
      members.push_back(field);
      if (obstacle(filter_, subject_, field)) {
        has_hidden_state = true;
      } else if (const info type = subject_type(field); is_record_type(type) && is_anonymous(type)) {
        types.push_back(field);
      }
    }
  }

  consteval void add(info declaration) {
    if (!is_type(declaration)) {
      const bool is_named_variable = is_variable(declaration) && has_identifier(declaration);
      if (is_function(declaration) || is_named_variable || (is_template(declaration) && !is_concept(declaration))) {
        members.push_back(declaration);
      }
    } else if (!is_anonymous(declaration)) {
      types.push_back(declaration);
    } else if (is_enum_type(declaration)) {
      add_enumerators(declaration);
    }
  }

  const Filter& filter_;
  info subject_;
  bool with_private_ = false;
  bool has_constructor_template_ = false;
};

/// Contents that outlast their evaluation.
struct StaticContents {
  Elements types, members;
  bool has_hidden_state;
};

consteval StaticContents list_contents(const Filter& filter, info subject) {
  const Contents contents(filter, subject);
  return {keep_list(elements(contents.types)), keep_list(elements(contents.members)), contents.has_hidden_state};
}

/// Each is an evaluation of its own, so no library is too large for the compiler's limit on one.
template <class Selection, info subject>
constexpr StaticContents contents_of = list_contents(filter_of<Selection>, subject);

/// Whether one of the `types` was asked for. A namespace may span many files, so only its contents can tell.
template <class Selection, info listed>
consteval bool is_selected() {
  if constexpr (is_namespace(listed)) {
    bool selected = contents_of<Selection, listed>.members.size() != 0;
    template for (constexpr info inner : contents_of<Selection, listed>.types) {
      selected |= is_selected<Selection, inner>();
    }
    return selected;
  } else {
    return true;
  }
}

}  // namespace ilk::detail::cxx26
