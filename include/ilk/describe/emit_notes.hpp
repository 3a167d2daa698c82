// Checks that each note is where it means something, and makes its records.
#pragma once

#include <ilk/describe/emit.hpp>
#include <ilk/describe/notes.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail {

/// What a note is on. Data is a field, a property or a variable.
enum class Place { type, data, constant, function, parameter };

/// Writes the notes of one declaration. Subject is its type, or a function's result.
template <Place place, class Subject>
class NoteWriter {
 public:
  explicit NoteWriter(IlkScope* scope) : scope_(scope) {}

  template <IlkRecordKind kind>
  void add(TextNote<kind> note) const {
    static_assert(
        kind != ILK_NOTE_LENGTH_OF ||
            (place == Place::parameter && std::is_integral_v<std::remove_pointer_t<std::remove_reference_t<Subject>>>),
        "ilk::length_of goes on a parameter that is an integer, or points to one");
    scope_->add(scope_, head(kind), note.text, nullptr, 0);
  }

  template <IlkRecordKind kind>
  void add(MarkNote<kind>) const {
    static_assert(kind != ILK_NOTE_READ_ONLY || place == Place::data,
                  "ilk::read_only goes on a field, a property or a variable");
    static_assert((kind != ILK_NOTE_SKIP_HIDDEN && kind != ILK_NOTE_HIDDEN_STATE) || place == Place::type,
                  "ilk::skip_hidden and ilk::hidden_state go on a class");
    static_assert(kind != ILK_NOTE_BORROWED || place == Place::data, "ilk::borrowed goes on a field");
    static_assert((kind != ILK_NOTE_REQUIRED && kind != ILK_NOTE_OMIT_EMPTY) || place == Place::data,
                  "ilk::required and ilk::omit_empty go on a field or a property");
    static_assert(kind != ILK_NOTE_ADOPTS || (place == Place::parameter && std::is_pointer_v<Subject>),
                  "ilk::adopts goes on a parameter that is a raw pointer");
    static_assert(kind != ILK_NOTE_OWNED || (place == Place::function && std::is_pointer_v<Subject>),
                  "ilk::owned goes on a function that returns a raw pointer");
    scope_->add(scope_, head(kind), nullptr, nullptr, 0);
  }

  template <class Minimum, class Maximum>
  void add(RangeNote<Minimum, Maximum> range) const {
    static_assert(
        (place == Place::data || place == Place::parameter) && std::is_arithmetic_v<std::remove_reference_t<Subject>>,
        "ilk::range goes on a field, a property, a variable or a parameter that is a number");
    add_value(scope_, head(ILK_NOTE_MINIMUM), nullptr, range.minimum);
    add_value(scope_, head(ILK_NOTE_MAXIMUM), nullptr, range.maximum);
  }

  template <class T>
  void add(DefaultNote<T> note) const {
    static_assert(place == Place::parameter, "ilk::default_value goes on a parameter: ilk::parameter(name, note)");
    static_assert(place != Place::parameter || std::is_convertible_v<T, Subject>,
                  "this ilk::default_value does not convert to its parameter");
    add_value(scope_, head(ILK_NOTE_DEFAULT), nullptr, std::move(note.value));
  }

  template <class T>
  void add(T custom) const {
    static_assert(!std::is_same_v<T, DescribePrivateNote>, "ilk::describe_private is an annotation for a class");
    static_assert(!std::is_same_v<T, const char*>, "a bare string is no note: write ilk::doc(\"...\")");
    add_value(scope_, head(ILK_NOTE_CUSTOM), nullptr, std::move(custom));
  }

 private:
  static constexpr std::uint64_t head(IlkRecordKind kind) {
    return ILK_HEAD(kind, 0, 0, place == Place::type ? ILK_FLAG_ON_SCOPE : 0);
  }

  IlkScope* scope_;
};

}  // namespace ilk::detail

ILK_DETAIL_END_DESCRIBING
