// What is stored of a value, and under what names. Every format follows these rules, so notes mean the same in each.
#pragma once

#include <optional>
#include <vector>

#include <ilk/core/access.hpp>

namespace ilk {

/// Fails, saying why, for a type whose values cannot be stored: one that borrows, a weak pointer, a function, a
/// channel, or a class that nothing describes. It does not look at elements or fields.
ILK_API Result<void> check_data_form(const Type& type) noexcept;

/// Whether it has only one value, as nullptr_t and std::monostate have.
[[nodiscard]] ILK_API bool is_unit(const Type& type);
/// Whether it is a std::pair or a std::tuple, whose fields are known by position.
[[nodiscard]] ILK_API bool is_tuple(const Type& type) noexcept;
/// Whether it is a slice of uint8 or std::byte whose elements lie side by side.
[[nodiscard]] ILK_API bool is_bytes(const Type& type);

namespace detail {
class StoredFieldFinder;
}

/// A field, or a property that has a setter. It lasts as long as the type that it was found in.
class StoredField {
 public:
  const Member* member;
  std::string name;
  std::vector<std::string> former_names;
  bool is_required;
  bool omits_empty;
  /// Where it lies in an object, if it may be read and written there as its type. If not, use `load` and `store`.
  std::optional<std::size_t> offset;

  [[nodiscard]] const Type& type() const noexcept { return member->type(); }

  /// The value, as its declared type unless it is a property. `object` has the type that this was found in.
  ILK_API Result<Value> load(View object) const noexcept;
  /// Converts, checks the range and stores. It sets even a const field, since that is how an object is restored.
  ILK_API Result<void> store(View object, View value) const noexcept;

 private:
  friend detail::StoredFieldFinder;

  [[nodiscard]] View owner_in(View object) const;

  std::vector<Base> way_;  // To the part of an object that declares the member.
};

struct StoredClass {
  /// Those of bases and embedded structs are among them, in their place. No two share a name or a former name.
  std::vector<StoredField> fields;
  /// Whether some state is left out, as it is marked `skip` or `skip_hidden`.
  bool skips_state = false;
  /// Whether it is a run-time class whose instances also have a dict, which `dict_of` gives.
  bool has_dict = false;
};

/// The members of a struct that are stored. `format` is the key to read in a field's tag, such as "json" in
/// `json:"id,required,omitempty,former=key"`; the name "-" skips the field.
///
/// Fails, naming the member, for hidden state, members of a union, two members of one name, and a member that fails
/// `check_data_form`, unless they are marked to be skipped. It is worked out on each call, so keep the answer while
/// `descriptions_version()` stays the same.
ILK_API Result<StoredClass> stored_class(const Type& type, std::string_view format) noexcept;

/// The name of a type or an enumerator in stored data, and whether `name` is that or a former one.
[[nodiscard]] ILK_API std::string_view stored_name(const Type& type);
[[nodiscard]] ILK_API std::string_view stored_name(const Enumerator& enumerator) noexcept;
[[nodiscard]] ILK_API bool answers_to(const Type& type, std::string_view name);
[[nodiscard]] ILK_API bool answers_to(const Enumerator& enumerator, std::string_view name) noexcept;
/// The enumerator that answers to `name`, or an error that suggests the nearest.
ILK_API Result<const Enumerator&> stored_enumerator(const Type& type, std::string_view name) noexcept;

/// The object as its real class. Fails if that class is not described, since only a part of it could be stored.
ILK_API Result<View> whole_object(View object) noexcept;

/// A class chooses its own form with a method `to_data()` and a static method `from_data(data)`. This gives the type of
/// that data, which is `any` where the method has no signature, and null if the class has no form of its own. A
/// compiled class does not inherit one. Fails if it has only `to_data`, or only `from_data`.
ILK_API Result<const Type*> own_form(const Type& type) noexcept;
ILK_API Result<Value> to_own_form(const Handle& object) noexcept;
ILK_API Result<Value> from_own_form(const Type& type, View data) noexcept;

/// Whether it is a time point of the system clock that counts whole ticks, and so has an exact form in ISO 8601.
[[nodiscard]] ILK_API bool is_calendar_time(const Type& type);
/// "2024-05-17T09:30:00.25Z", or "2024-05-17" for a type that counts days. The year must be from 0 to 9999.
ILK_API Result<std::string> format_time(const Handle& time) noexcept;
/// Takes a date, or a date and a time with "Z" or an offset. Fails unless `type` holds that instant exactly.
ILK_API Result<Value> parse_time(const Type& type, std::string_view text) noexcept;

}  // namespace ilk
