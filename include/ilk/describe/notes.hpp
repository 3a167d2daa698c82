// Notes: what a description says beyond a declaration. Each serves as an argument of the builder and as a C++26
// annotation, and is read back through ilk::Metadata. A value of any other class is kept as the user's own note.
//
//     .field<&Player::hp>("hp", ilk::doc("Hit points."), ilk::range(0, 100))
//     [[=ilk::doc("Hit points."), =ilk::range(0, 100)]] int hp;
#pragma once

#include <type_traits>
#include <utility>

#ifdef __cpp_impl_reflection
#include <meta>
#endif

#include <ilk/core/api.h>
#include <ilk/describe/records.h>

namespace ilk {
namespace detail {

template <IlkRecordKind kind>
struct TextNote {
  const char* text;
};

template <IlkRecordKind kind>
struct MarkNote {};

template <class Minimum, class Maximum>
struct RangeNote {
  Minimum minimum;
  Maximum maximum;
};

template <class T>
struct DefaultNote {
  T value;
};

struct DescribePrivateNote {};

#ifdef __cpp_impl_reflection
template <std::size_t size>
struct Text {
  char letters[size];
};

template <std::meta::info array>
ILK_LOCAL inline constexpr auto local_text = __builtin_bit_cast(Text<size_of(type_of(array))>, [:array:]);

template <std::meta::info array>
constexpr const char* local_letters = local_text<array>.letters;

/// As std::define_static_string, whose arrays a module would export, each under a name many times its own length.
consteval const char* keep_text(std::string_view text) {
  const std::meta::info array = std::meta::reflect_constant_string(text);
  return extract<const char*>(substitute(^^local_letters, {
                                                              std::meta::reflect_constant(array)}));
}
#endif

/// An annotation may not point to a string literal, so it is given a copy.
ILK_INLINE constexpr const char* note_text(const char* text) {
#ifdef __cpp_impl_reflection
  if consteval {
    return keep_text(text);
  }
#endif
  return text;
}

}  // namespace detail

ILK_INLINE constexpr detail::TextNote<ILK_NOTE_DOC> doc(const char* text) { return {detail::note_text(text)}; }

/// The name to use in stored data. Look-up still goes by the declared name.
ILK_INLINE constexpr detail::TextNote<ILK_NOTE_RENAME> rename(const char* name) { return {detail::note_text(name)}; }

/// A name that stored data may still use. There may be several.
ILK_INLINE constexpr detail::TextNote<ILK_NOTE_FORMER_NAME> former_name(const char* name) {
  return {detail::note_text(name)};
}

/// To be left out of stored data.
constexpr detail::MarkNote<ILK_NOTE_SKIP> skip;

/// On a class that is listed by hand: it has state that the list leaves out, even if ilk cannot tell.
constexpr detail::MarkNote<ILK_NOTE_HIDDEN_STATE> hidden_state;

/// On a class: it may be stored without the state that its description does not list, such as private fields.
constexpr detail::MarkNote<ILK_NOTE_SKIP_HIDDEN> skip_hidden;

/// On a field or a property: stored data must have it.
constexpr detail::MarkNote<ILK_NOTE_REQUIRED> required;

/// On a field or a property: to be left out of stored data while it is zero, empty or null.
constexpr detail::MarkNote<ILK_NOTE_OMIT_EMPTY> omit_empty;

/// On a field, a property or a variable: it cannot be changed through ilk.
constexpr detail::MarkNote<ILK_NOTE_READ_ONLY> read_only;

/// On a field: no destructor frees what its raw pointers and views lead to, so a migrated object may share that.
constexpr detail::MarkNote<ILK_NOTE_BORROWED> borrowed;

/// On a raw pointer parameter: the callee will delete the object.
constexpr detail::MarkNote<ILK_NOTE_ADOPTS> adopts;

/// On an integer parameter: it is the length of the buffer that the parameter called `buffer` points to. There may be
/// several. Without this note ilk goes by the parameters' names.
ILK_INLINE constexpr detail::TextNote<ILK_NOTE_LENGTH_OF> length_of(const char* buffer) {
  return {detail::note_text(buffer)};
}

/// On an integer parameter: whatever its name suggests, it is the length of no buffer.
ILK_INLINE constexpr detail::TextNote<ILK_NOTE_LENGTH_OF> not_a_length() { return length_of(""); }

/// On a function that returns a raw pointer: the object is the caller's to delete.
constexpr detail::MarkNote<ILK_NOTE_OWNED> owned;

/// On a class, as an annotation: its private and protected fields are described too.
constexpr detail::DescribePrivateNote describe_private;

/// On a field, a property, a variable or a parameter: the numbers that it accepts, both ends included.
template <class Minimum, class Maximum>
ILK_INLINE constexpr detail::RangeNote<Minimum, Maximum> range(Minimum minimum, Maximum maximum) {
  static_assert(std::is_arithmetic_v<Minimum> && std::is_arithmetic_v<Maximum>, "ilk::range takes two numbers");
  return {minimum, maximum};
}

/// On a parameter: the argument to use when a call leaves it out. A C string must last for ever, as a literal does.
template <class T>
ILK_INLINE constexpr detail::DefaultNote<T> default_value(T value) {
  if constexpr (std::is_same_v<T, const char*>) value = value ? detail::note_text(value) : nullptr;
  return {std::move(value)};
}

}  // namespace ilk
