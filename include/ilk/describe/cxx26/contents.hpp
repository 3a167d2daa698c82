// Lists what a class, an enum or a namespace has to describe.
#pragma once

#include <ilk/describe/cxx26/inherited.hpp>
#include <ilk/describe/notes.hpp>

namespace ilk::detail::cxx26 {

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

/// Whether a class is a template instance or lies in one, so that its functions are compiled only when they are used.
consteval bool is_templated(info scope) {
  return !is_namespace(scope) && (has_template_arguments(scope) || is_templated(parent_of(scope)));
}

/// Whether a base or a result is an instance of one of the library's own templates, which is of no use undescribed. Its
/// members may not compile, so this is for a build that can try again.
consteval bool is_described_unasked(const Filter& filter, info type) {
  return filter.is_retried && is_class_type(type) && has_template_arguments(type) &&
         filter.has_file_of(template_of(type));
}

/// A class of a private namespace, which users meet all the same when a public function returns one.
consteval bool is_private_class(info type) {
  return is_class_type(type) && !has_template_arguments(type) && is_namespace(parent_of(type)) &&
         is_private_namespace(parent_of(type));
}

consteval bool is_begin(info member) {
  return has_identifier(member) && __builtin_strcmp(identifier_of(member).data(), "begin") == 0 && is_function(member);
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
  std::vector<info> begins;   // The methods called `begin`, which are among the members too.
  std::vector<info> used;     // The types that a namespace takes from its private one.
  bool has_templated_members = false;
  bool has_own_destructor = false;
  bool has_hidden_state = false;
  bool skips_hidden_state = true;  // Whether each field that is hidden is marked `skip`, and no base is hidden.

  consteval Contents(const Filter& filter, info subject) : filter_(filter), subject_(subject) {
    if (is_namespace(subject)) {
      add_namespace(subject);
    } else if (const info type = subject_type(subject); is_enum_type(type)) {
      add_enumerators(type);
    } else {
      with_private_ = describes_private(type);
      has_templated_members = is_templated(type);
      is_private_class_ = filter.is_retried && is_private_class(type);
      add_bases(type);
      add_class(type);
      if (has_bases_) add_inherited(type);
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

  /// A type in a private namespace is public after all if a using-declaration names it.
  consteval void add_used_types(info scope) {
    if (filter_.spellings.size() == 0 || !filter_.has_namespace(subject_)) return;
    const std::vector<info> declarations = all_members_of(scope);
    for (const info type : elements(declarations)) {
      if (!is_type(type) || is_type_alias(type) || !has_identifier(type) || !filter_.has_file_of(type)) continue;
      for (const info spelling : filter_.spellings) {
        if (name_in(spelling) == identifier_of(type)) types.push_back(type), used.push_back(type);
      }
    }
  }

  consteval void add_inner_namespace(info scope) {
    if (is_anonymous(scope)) return add_namespace(scope);
    if (is_private_namespace(scope)) add_used_types(scope);
    if (filter_.leads_to_namespace(scope) || filter_.has_namespace(scope)) types.push_back(scope);
  }

  consteval void add_enumerators(info type) {
    if (is_enumerable_type(type)) members.append_range(enumerators_of(type));
  }

  consteval void add_bases(info type) {
    for (const info base : bases_of(type, meta::access_context::unchecked())) {
      has_bases_ = true;
      if (is_public(base)) members.push_back(base);
      if (is_public(base)) add_instance(type_of(base));
      if ((!is_public(base) || base_obstacle(base)) && has_state(type_of(base))) hide(base);
    }
  }

  consteval void add_class(info type) {
    const std::vector<info> declarations = members_of(type, meta::access_context::unchecked());
    members.reserve(members.size() + declarations.size());
    for (const info member : elements(declarations)) {
      if (is_nonstatic_data_member(member)) {
        add_field(member);
      } else if (is_destructor(member) && is_user_provided(member)) {
        has_own_destructor = true;
      } else if (is_public(member) || (with_private_ && is_type(member) && !is_type_alias(member))) {
        // GCC may list one constructor template several times.
        const bool repeated = is_constructor_template(member) && std::exchange(has_constructor_template_, true);
        if (!repeated && !is_lifecycle_function(member)) add(member);
        if (is_begin(member)) begins.push_back(member);
      }
    }
  }

  consteval void add_instance(info type) {
    if (!is_private_class_ && is_described_unasked(filter_, type)) add_once(type);
  }

  consteval void add_once(info type) {
    for (const info known : elements(types)) {
      if (known == type) return;
    }
    types.push_back(type);
  }

  consteval void add_result(info function) {
    if (is_constructor(function) || is_deleted(function)) return;
    try {
      const info result = remove_cv(return_type_of(function));
      if (!has_templated_members) add_instance(result);
      if (is_private_class(result) && filter_.has_file_of(result)) add_once(result);
    } catch (const meta::exception&) {  // Its obstacle says that it has no type yet.
    }
  }

  consteval void hide(info part) {
    has_hidden_state = true;
    skips_hidden_state =
        skips_hidden_state && !is_base(part) && !annotations_of_with_type(part, ^^MarkNote<ILK_NOTE_SKIP>).empty();
  }

  consteval void add_inherited(info type) {
    const std::size_t own_count = members.size();
    if (!is_abstract_type(type)) add_inherited_constructors(filter_, type, members);
    for (const info spelling : filter_.spellings) UsingSearch(spelling).add_members(type, members);
    for (std::size_t place = own_count; place < members.size(); ++place) {
      has_templated_members = has_templated_members || is_templated(parent_of(members[place]));
    }
  }

  consteval void add_field(info field) {
    if (!is_public(field) && !with_private_) {
      hide(field);
    } else if (!has_identifier(field)) {
      for (const info inner : nonstatic_data_members_of(type_of(field), meta::access_context::unchecked())) {
        add_field(inner);
      }
    } else {
      members.push_back(field);
      if (obstacle(filter_, subject_, field)) {
        hide(field);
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
      if (filter_.is_retried && !is_private_class_ && is_function(declaration)) add_result(declaration);
    } else if (!is_anonymous(declaration)) {
      types.push_back(declaration);
    } else if (is_enum_type(declaration)) {
      add_enumerators(declaration);
    }
  }

  const Filter& filter_;
  info subject_;
  bool with_private_ = false;
  bool has_bases_ = false;
  bool is_private_class_ = false;  // It leads to no other type, so that no description leads back to itself.
  bool has_constructor_template_ = false;
};

/// Contents that outlast their evaluation.
struct StaticContents {
  Elements types, members, begins, used;
  bool has_own_destructor, has_hidden_state, skips_hidden_state;
};

template <std::size_t count>
struct MemberArray {
  info items[count + 1] = {};

  consteval MemberArray(const Filter& filter, info subject) {
    const Contents contents(filter, subject);
    for (std::size_t place = 0; place < count; ++place) items[place] = contents.members[place];
  }
};

/// GCC compiles each constexpr function that is named in a constant expression, as `keep_list` would name it, even one
/// that is to be left out. Listing the members a second time, into an array of the right size, names none.
template <class Selection, info subject, std::size_t count>
constexpr MemberArray<count> member_array(filter_of<Selection>, subject);
template <class Selection, info subject, std::size_t count>
constexpr const info* first_member = member_array<Selection, subject, count>.items;

consteval Elements keep_members(info selection, info subject, const Contents& contents) {
  if (!contents.has_templated_members) return keep_list(elements(contents.members));
  const std::size_t count = contents.members.size();
  const info* first = extract<const info*>(
      substitute(^^first_member, {
                                     selection, meta::reflect_constant(subject), meta::reflect_constant(count)}));
  return {first, first + count};
}

consteval StaticContents list_contents(info selection, const Filter& filter, info subject) {
  const Contents contents(filter, subject);
  return {keep_list(elements(contents.types)),
          keep_members(selection, subject, contents),
          keep_list(elements(contents.begins)),
          keep_list(elements(contents.used)),
          contents.has_own_destructor,
          contents.has_hidden_state,
          contents.has_hidden_state && contents.skips_hidden_state};
}

/// Each is an evaluation of its own, so no library is too large for the compiler's limit on one.
template <class Selection, info subject>
constexpr StaticContents contents_of = list_contents(^^Selection, filter_of<Selection>, subject);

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
