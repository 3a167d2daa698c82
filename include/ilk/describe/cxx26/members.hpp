// The records of one reflected member: a base, a field, a variable, a constant or a function.
#pragma once

#include <ilk/describe/cxx26/contents.hpp>
#include <ilk/describe/cxx26/omissions.hpp>
#include <ilk/describe/emit_notes.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail::cxx26 {

template <info entity, Place place, class Subject>
void add_annotations([[maybe_unused]] IlkScope* scope) {
  template for (constexpr info annotation : keep_list(elements(annotations_of(entity)))) {
    if constexpr (place != Place::type || remove_cv(type_of(annotation)) != ^^DescribePrivateNote) {
      NoteWriter<place, Subject>(scope).add([:constant_of(annotation):]);
    }
  }
}

inline void add_skipped(IlkScope* scope, const char* name, const char* reason) {
  scope->add(scope, ILK_RECORD_SKIPPED, name, reason, 0);
}

/// Where a field begins in `type`, in bits. It may lie in anonymous unions and structs, or in a base.
consteval std::size_t bit_offset(info type, info field) {
  const std::size_t offset = offset_of(field).total_bits();
  const info holder = parent_of(field);
  if (holder == type) return offset;
  for (const info base : all_bases_of(type)) {
    if (is_base_of_type(holder, type_of(base))) return offset_of(base).total_bits() + bit_offset(type_of(base), field);
  }
  for (const info outer : nonstatic_data_members_of(parent_of(holder), meta::access_context::unchecked())) {
    if (remove_cv(type_of(outer)) == holder) return offset + bit_offset(type, outer);
  }
  std::unreachable();
}

consteval std::uint64_t field_head(info field, std::size_t offset) {
  if (!is_bit_field(field)) return ILK_RECORD_FIELD;
  const std::size_t declared = bit_size_of(field), most = bit_size_of(type_of(field));
  return ILK_HEAD(ILK_RECORD_FIELD, offset % 8, declared < most ? declared : most, 0);
}

/// Reaches data that has no fixed place: what a reference field refers to, or a thread's own variable.
template <info data, class Value = std::remove_reference_t<typename[:type_of(data):]>>
struct Indirect {
  using Bare = std::remove_cv_t<Value>;

  static Value& locate([[maybe_unused]] void* self) {
    if constexpr (is_variable(data)) {
      return [:data:];
    } else {
      return static_cast<[:parent_of(data):]*>(self)->[:data:];
    }
  }
  static IlkWord get(void* self, const IlkWord*, std::size_t, void*) { return address_word(locate(self)); }
  static IlkWord set(void* self, const IlkWord* words, std::size_t, void*) {
    locate(self) = take<const Bare&>(words[0]);
    return 0;
  }

  static void add_property(IlkScope* scope, const char* name) {
    constexpr unsigned flags = is_variable(data) ? ILK_FLAG_STATIC : 0;
    scope->add(scope, ILK_HEAD(ILK_RECORD_GETTER, 0, 0, flags ? flags : unsigned{ILK_FLAG_CONST}), name,
               type_uses<Value&>, reinterpret_cast<IlkWord>(&get));
    // A class that is only referred to may be incomplete, so it is changed through its own members.
    if constexpr (std::is_same_v<Value, Bare> && !std::is_array_v<Value> &&
                  (is_variable(data) || Scalar<Bare> || builtin_of<Bare> != ILK_BUILTIN_NONE)) {
      if constexpr (lifecycle_flags<Bare>() & ILK_CAN_COPY_ASSIGN) {
        scope->add(scope, ILK_HEAD(ILK_RECORD_SETTER, 1, 0, flags), name, type_uses<void, const Bare&>,
                   reinterpret_cast<IlkWord>(&set));
      }
    }
  }
};

/// A number or an enum whose value the compiler knows. It may have no definition to point to.
template <info variable, class Value>
concept ScalarConstant = std::is_const_v<Value> && Scalar<std::remove_const_t<Value>> && !std::is_pointer_v<Value> &&
                         requires { typename std::integral_constant<Value, ([:variable:])>; };

template <info variable>
void add_reflected_variable(IlkScope* scope, const char* name) {
  using Value = [:type_of(variable):];
  if constexpr (ScalarConstant<variable, Value>) {
    add_constant(scope, name, [:constant_of(variable):]);
  } else if constexpr (has_thread_storage_duration(variable)) {
    Indirect<variable>::add_property(scope, name);
  } else {
    scope->add(scope, ILK_RECORD_VARIABLE, name, &type_use<Value>, address_word<Value>([:variable:]));
  }
}

template <info function>
ILK_INLINE void add_reflected_parameters(IlkScope* scope) {
  unsigned index = 0;
  template for (constexpr info parameter : keep_list(passed(elements(parameters_of(function))))) {
    constexpr const char* name = has_identifier(parameter) ? identifier_of(parameter).data() : nullptr;
    scope->add(scope, ILK_HEAD(ILK_RECORD_PARAMETER, index++, 0, 0), name, nullptr, 0);
    if constexpr (is_annotated(parameter)) {
      add_annotations<parameter, Place::parameter, typename[:type_of(parameter):]>(scope);
    }
  }
}

template <class Selection, info base>
void add_reflected_base(IlkScope* scope) {
  add_base<typename[:parent_of(base):], typename[:type_of(base):]>(scope);
  if constexpr (has_template_arguments(type_of(base)) && !is_described_unasked(filter_of<Selection>, type_of(base))) {
    add_skipped(scope, keep_text(qualified_name(type_of(base))),
                "it is a base that is a template instance, whose members are described only if it is named");
  }
}

/// A range of numbers for `template for`, at a fraction of the cost of std::views::iota.
struct Places {
  struct Iterator {
    std::size_t place;

    consteval std::size_t operator*() const { return place; }
    consteval Iterator& operator++() { return ++place, *this; }
    consteval Iterator operator+(std::ptrdiff_t steps) const { return {place + static_cast<std::size_t>(steps)}; }
    consteval std::ptrdiff_t operator-(Iterator other) const {
      return static_cast<std::ptrdiff_t>(place - other.place);
    }
    consteval bool operator!=(Iterator other) const { return place != other.place; }
  } first, last;

  consteval Iterator begin() const { return first; }
  consteval Iterator end() const { return last; }
};

/// The most members that one function emits, as the time to optimise a function grows faster than its length.
inline constexpr std::size_t batch_size = 64;

/// The places of the batch that begins at `first`.
consteval Places batch(Elements list, std::size_t first) {
  return {{first}, {list.size() - first < batch_size ? list.size() : first + batch_size}};
}

template <info subject, info member>
ILK_INLINE void add_usable_member(IlkScope* scope) {
  if constexpr (is_function(member)) {
    constexpr FunctionRecord record = function_record(subject, member);
    constexpr const char* name = is_constructor(member) ? nullptr : record_name(subject, member);
    scope->add(scope, record.head, name, record.uses, reinterpret_cast<IlkWord>(record.thunk));
    if constexpr (is_annotated(member)) {
      add_annotations<member, Place::function, typename[:is_constructor(member) ? ^^void : return_type_of(member):]>(
          scope);
    }
    if constexpr (record.has_parameter_records) add_reflected_parameters<member>(scope);
  } else {
    using Value = [:type_of(member):];
    constexpr const char* name = record_name(subject, member);
    if constexpr (is_enumerator(member)) {
      // An anonymous enum has no Type to belong to, so its enumerators are the integers that they promote to.
      if constexpr (is_anonymous(parent_of(member))) {
        add_constant(scope, name, +[:member:]);
      } else {
        add_constant(scope, name, [:member:]);
      }
    } else if constexpr (is_variable(member)) {
      add_reflected_variable<member>(scope, name);
    } else if constexpr (std::is_reference_v<Value>) {
      Indirect<member>::add_property(scope, name);
    } else {
      constexpr std::size_t offset = bit_offset(subject_type(subject), member);
      scope->add(scope, field_head(member, offset), name, &type_use<Value>, offset / 8);
    }
    if constexpr (is_annotated(member)) {
      add_annotations<member, is_enumerator(member) ? Place::constant : Place::data, Value>(scope);
    }
  }
}

/// It is given the member's place, since naming a member may be enough to compile it.
template <class Selection, info subject, std::size_t place, Ticket ticket>
ILK_INLINE void add_member(IlkScope* scope) {
  constexpr const info* member = contents_of<Selection, subject>.members.first + place;
  if constexpr (constexpr const char* reason = reason_to_skip<Selection>(subject, *member, ticket); reason != nullptr) {
    add_skipped(scope, keep_text(full_name(subject, *member)), reason);
  } else if constexpr (is_base(*member)) {
    add_reflected_base<Selection, *member>(scope);
  } else {
    add_usable_member<subject, *member>(scope);
  }
}

/// Emits the members of `subject` from the `first` on. It is the function of a deferred record.
template <class Selection, info subject, std::size_t first>
[[gnu::cold, gnu::noinline]] void add_members([[maybe_unused]] IlkScope* scope, const void*) {
  constexpr Elements members = contents_of<Selection, subject>.members;
  template for (constexpr std::size_t place : batch(members, first)) {
    if constexpr (is_in_share<Selection>(subject, place, members.size())) {
      add_member<Selection, subject, place, first_ticket<Selection, subject> + place>(scope);
    }
  }
  if constexpr (first + batch_size < members.size()) {
    add_members<Selection, subject, first + batch_size>(scope, nullptr);
  }
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
