// The iterator that a class's `begin` returns. It is often a template instance that nobody would think to name, so it
// is given just what a loop needs.
#pragma once

#include <ilk/describe/cxx26/members.hpp>
#include <ilk/describe/cxx26/operators.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail::cxx26 {

struct Dereference {
  template <class Iterator>
  auto operator()(Iterator& iterator) const ILK_DETAIL_RETURNS(*iterator)
};

struct Advance {
  template <class Iterator>
  auto operator()(Iterator& iterator) const ILK_DETAIL_RETURNS(++iterator)
};

/// Whether the class that a `begin` returns is one that describing its header would not cover.
consteval bool returns_unlisted_class(const Filter& filter, info begin) {
  const info iterator = remove_cv(return_type_of(begin));
  if (!is_class_type(iterator) || !parameters_of(begin).empty()) return false;
  const bool is_in_instance = is_class_member(iterator) && has_template_arguments(parent_of(iterator));
  return has_template_arguments(iterator) || !filter.has_file_of(iterator) ||
         (is_class_member(iterator) && !is_public(iterator)) ||
         (is_in_instance && parent_of(iterator) != parent_of(begin));
}

template <class Iterator, class Range>
[[gnu::cold, gnu::noinline]] void add_iterator(IlkScope* module) {
  IlkScope* scope = add_type<Iterator>(module, keep_text(spelling(dealias(^^Iterator))), ILK_FLAG_HIDDEN_STATE);
  constexpr bool reads_when_const = Usable<Dereference, const Iterator&>;
  using Reader = std::conditional_t<reads_when_const, const Iterator, Iterator>;
  add_deduced<Dereference, Reader, ResultOf<Dereference, Reader&>>(scope, "operator*",
                                                                   reads_when_const ? ILK_FLAG_CONST : 0);
  add_deduced<Advance, Iterator, ResultOf<Advance, Iterator&>>(scope, "operator++", 0);
  using End = std::remove_cvref_t<decltype(std::declval<Range&>().end())>;
  add_deduced<NotEqual, const Iterator, ResultOf<NotEqual, const Iterator&, const End&>, const End&>(
      scope, "operator!=", ILK_FLAG_CONST);
}

template <class Iterator, class Range>
concept Walkable = !Shaped<Iterator> && Usable<Dereference, Iterator&> && Usable<Advance, Iterator&> &&
                   requires(const Iterator& iterator, Range& range) { iterator != range.end(); };

/// The ticket is the iterator's own, so that `begin` stays if its iterator does not compile.
template <class Selection, info subject, info begin, Ticket ticket>
ILK_INLINE void add_iterator_of([[maybe_unused]] IlkScope* module) {
  if constexpr (!reason_to_skip<Selection>(subject, begin, ticket)) {
    if constexpr (returns_unlisted_class(filter_of<Selection>, begin)) {
      using Iterator = std::remove_cv_t<typename[:return_type_of(begin):]>;
      using Range = [:is_const(begin) ? add_const(subject_type(subject)) : subject_type(subject):];
      if constexpr (Walkable<Iterator, Range>) add_iterator<Iterator, Range>(module);
    }
  }
}

template <class Selection, info subject>
ILK_INLINE void add_iterators(IlkScope* module) {
  constexpr Elements begins = contents_of<Selection, subject>.begins;
  template for (constexpr std::size_t place : batch(begins, 0)) {
    add_iterator_of<Selection, subject, begins.first[place], first_ticket<Selection, subject> + type_place - 1 - place>(
        module);
  }
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
