// ModuleBuilder::reflect: describes types and namespaces from their declarations.
#pragma once

#include <ilk/describe/cxx26/instances.hpp>
#include <ilk/describe/cxx26/iterators.hpp>
#include <ilk/describe/cxx26/virtuals.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk {
namespace detail::cxx26 {

template <class Selection, info subject, std::size_t first = 0>
void add_types(IlkScope* module);

/// Registers the types in `subject` now, and its other members when `scope` is first used.
template <class Selection, info subject>
ILK_INLINE void add_contents(IlkScope* module, IlkScope* scope) {
  if constexpr (contents_of<Selection, subject>.members.size() != 0) {
    constexpr void (*emit)(IlkScope*, const void*) = &add_members<Selection, subject, 0>;
    scope->add(scope, ILK_RECORD_DEFERRED, nullptr, nullptr, reinterpret_cast<IlkWord>(emit));
  }
  if constexpr (contents_of<Selection, subject>.types.size() != 0) add_types<Selection, subject>(module);
  if constexpr (contents_of<Selection, subject>.used.size() != 0 && is_in_share<Selection>(subject, 0, 1)) {
    template for (constexpr info type : contents_of<Selection, subject>.used) {
      ModuleBuilder(module).alias<typename[:type:]>(keep_text(full_name(subject, type)));
    }
  }
}

template <class Selection, info subject>
ILK_INLINE void add_reflected_type(IlkScope* module) {
  using T = [:subject_type(subject):];
  constexpr bool hides_state =
      contents_of<Selection, subject>.has_hidden_state ||
      omits_state<Selection>(subject, contents_of<Selection, subject>.members, first_ticket<Selection, subject>);
  constexpr unsigned flags = ILK_FLAG_REFLECTED | (hides_state ? ILK_FLAG_HIDDEN_STATE : 0) |
                             (contents_of<Selection, subject>.has_own_destructor ? ILK_FLAG_OWN_DESTRUCTOR : 0);
  IlkScope* scope = add_type<T>(module, keep_text(type_name(subject)), flags);
  if constexpr (is_annotated(subject_type(subject))) add_annotations<subject_type(subject), Place::type, T>(scope);
  if constexpr (contents_of<Selection, subject>.skips_hidden_state) NoteWriter<Place::type, T>(scope).add(skip_hidden);
  add_contents<Selection, subject>(module, scope);
  if constexpr (Retried<Selection> && std::is_polymorphic_v<T>) {
    outline_shim<Selection, subject, first_ticket<Selection, subject> + shim_place>(module);
  }
  if constexpr (contents_of<Selection, subject>.begins.size() != 0) add_iterators<Selection, subject>(module);
  if constexpr (std::is_class_v<T> && (has_template_arguments(subject_type(subject)) || HasFriendlyOperators<T>)) {
    defer_operators<Selection, T>(module);
  }
}

/// Whether an alias only repeats its type's name, as in C's `typedef struct Point Point;`.
consteval bool repeats_name(info alias) {
  const info type = dealias(alias);
  return (is_record_type(type) || is_enum_type(type)) && has_identifier(type) &&
         identifier_of(type) == identifier_of(alias) && parent_of(type) == parent_of(alias);
}

/// Every share visits a namespace, and takes its part of it. Anything else is described by the share that `owns` it.
template <class Selection, info subject, info type, Ticket ticket, bool owns>
ILK_INLINE void add_declared_type([[maybe_unused]] IlkScope* module) {
  if constexpr (constexpr const char* reason = reason_to_skip<Selection>(subject, type, ticket); reason != nullptr) {
    if constexpr (omission<Selection>(subject, type, ticket) != nullptr) {
      if (owns) add_skipped(module, keep_text(full_name(subject, type)), reason);
    } else if constexpr (owns && is_selected<Selection, type>()) {
      add_skipped(module, keep_text(full_name(subject, type)), reason);
    }
  } else if constexpr (is_namespace(type)) {
    add_contents<Selection, type>(module, module);
  } else if constexpr (!is_type_alias(type)) {
    add_reflected_type<Selection, type>(module);
  } else if constexpr (!repeats_name(type)) {
    ModuleBuilder(module).alias<typename[:type:]>(keep_text(full_name(subject, type)));
  }
}

template <class Selection, info subject, std::size_t first>
[[gnu::cold, gnu::noinline]] void add_types([[maybe_unused]] IlkScope* module) {
  constexpr Elements types = contents_of<Selection, subject>.types;
  template for (constexpr std::size_t place : batch(types, first)) {
    constexpr bool owns = is_in_share<Selection>(subject, place, types.size());
    if constexpr (owns || is_namespace(types.first[place])) {
      constexpr Ticket ticket = first_ticket<Selection, subject> + type_place + place;
      add_declared_type<Selection, subject, types.first[place], ticket, owns>(module);
    }
  }
  if constexpr (first + batch_size < types.size()) {
    add_types<Selection, subject, first + batch_size>(module);
  }
}

template <class Selection, info named>
void add_named_type(IlkScope* module) {
  using T = [:subject_type(named):];
  constexpr const char* name = keep_text(qualified_name(named));
  if constexpr (Filter::lists(filter_of<Selection>.excluded, name)) {
    add_skipped(module, name, excluded_reason);
  } else if constexpr (!Enum<T> && (!is_record_type(^^T) || Shaped<T> || builtin_of<T> != ILK_BUILTIN_NONE)) {
    ModuleBuilder(module).alias<T>(name);  // ilk knows its structure already.
  } else if constexpr (!Complete<T>) {
    add_skipped(module, name, type_obstacle(subject_type(named)));
  } else if constexpr (is_type_alias(named) && has_identifier(subject_type(named))) {
    add_reflected_type<Selection, subject_type(named)>(module);
    if constexpr (!repeats_name(named)) ModuleBuilder(module).alias<T>(name);
  } else {
    add_reflected_type<Selection, named>(module);
  }
}

}  // namespace detail::cxx26

template <std::meta::info entity, class Selection>
const ModuleBuilder& ModuleBuilder::reflect() const {
  static_assert(is_namespace(entity) || is_type(entity) || is_function(entity),
                "expected a type, a namespace or a function, as in reflect<^^game>(); a template needs its arguments");
  if constexpr (is_namespace(entity)) {
    detail::cxx26::add_contents<Selection, dealias(entity)>(module_, module_);
  } else if constexpr (is_type(entity)) {
    detail::cxx26::add_named_type<Selection, entity>(module_);
  } else if constexpr (is_function(entity)) {
    detail::cxx26::add_named_function<entity>(module_);
  }
  return *this;
}

template <class Selection>
const ModuleBuilder& ModuleBuilder::reflect() const {
  static_assert(
      requires { Selection::headers; } || requires { Selection::folders; } || requires { Selection::namespaces; },
      "a Selection needs headers, folders or namespaces; to describe a type, write reflect<^^T>()");
  return reflect<detail::cxx26::global_namespace, Selection>();
}

}  // namespace ilk

ILK_DETAIL_END_DESCRIBING
