// Questions about any type, compiled or composed. One that does not suit the type's kind is a `wrong_type` error.
#pragma once

#include <optional>

#include <ilk/reflect/compose.hpp>

namespace ilk {

/// Whether it has a name of its own. Composed types have none unless they were given one, nor have raw pointers and C
/// arrays. `Type::name` spells out any type.
[[nodiscard]] ILK_API bool is_named_type(const Type& type) noexcept;
/// The two parts of a name such as "game::Player". Both are empty for a type that has no name.
[[nodiscard]] ILK_API std::string_view short_name(const Type& type);
[[nodiscard]] ILK_API std::string_view scope_name(const Type& type);
/// What a type from `named_type` was defined as, less any such names. Any other type is its own.
[[nodiscard]] ILK_API ILK_NO_DANGLING const Type& underlying_type(const Type& type) noexcept;

/// Its alignment as a field, which is its alignment.
[[nodiscard]] inline std::size_t field_align(const Type& type) noexcept { return type.align(); }
/// The size in bits of a number, a complex number or an enum.
ILK_API Result<std::size_t> bit_size(const Type& type) noexcept;
ILK_API Result<const Type&> elem_type(const Type& type) noexcept;
ILK_API Result<const Type&> key_type(const Type& type) noexcept;
ILK_API Result<std::size_t> array_len(const Type& type) noexcept;
ILK_API Result<ChanDir> chan_dir(const Type& type) noexcept;

ILK_API Result<std::size_t> parameter_count(const Type& func) noexcept;
ILK_API Result<std::size_t> result_count(const Type& func) noexcept;
ILK_API Result<const Type&> parameter_type(const Type& func, std::size_t position) noexcept;
ILK_API Result<const Type&> result_type(const Type& func, std::size_t position) noexcept;
ILK_API Result<bool> is_variadic(const Type& func) noexcept;

/// As a field's own metadata, this gives it a tag. The fields of a composed struct carry theirs so too.
struct FieldTag {
  const char* text;
};

/// The value of `key` in a tag such as `json:"id,omitempty" db:"key"`. Anything malformed ends the search.
[[nodiscard]] ILK_API std::optional<std::string> tag_value(std::string_view tag, std::string_view key);

/// A field as a struct declares it. A compiled class's bases are embedded fields, which come first.
struct StructField {
  std::string_view name;
  const Type* type;
  std::string_view tag;
  std::size_t offset;  ///< In the struct that declares it; 0 for a virtual base.
  bool is_embedded;
  bool is_exported;
  std::vector<std::size_t> index;  ///< The way to it from the struct that was asked, through embedded fields.
};

ILK_API Result<std::size_t> field_count(const Type& type) noexcept;
ILK_API Result<StructField> field_at(const Type& type, std::size_t position) noexcept;
ILK_API Result<StructField> field_at(const Type& type, std::span<const std::size_t> index) noexcept;

/// The only field of that name at the least depth of embedding that has one. Fails with `no_such_member` or
/// `ambiguous`.
ILK_API Result<StructField> field_by_name(const Type& type, std::string_view name) noexcept;
/// Every field that `field_by_name` finds, each embedded one just before those that it promotes.
ILK_API Result<std::vector<StructField>> visible_fields(const Type& type) noexcept;

namespace detail {
using NamePredicate = bool (*)(void* state, std::string_view name);
ILK_API Result<StructField> field_matching(const Type& type, NamePredicate matches, void* state) noexcept;
}  // namespace detail

/// As `field_by_name`, for the names that `matches(std::string_view)` accepts.
template <class Predicate>
Result<StructField> field_matching(const Type& type, Predicate matches) {
  const auto test = [](void* state, std::string_view name) -> bool { return (*static_cast<Predicate*>(state))(name); };
  return detail::field_matching(type, test, &matches);
}

struct MethodInfo {
  std::string_view name;
  const Type* type;   ///< A `func_of`, without the receiver or C++'s references.
  const Type* owner;  ///< The type that declares it.
};

/// The methods, promoted ones too, sorted by name, with an entry for each overload. Those with a pointer receiver
/// belong only to a pointer. A C++ class has all its methods, and a pointer to a const one has the const ones.
ILK_API Result<std::vector<MethodInfo>> method_set(const Type& type) noexcept;
ILK_API Result<MethodInfo> method_by_name(const Type& type, std::string_view name) noexcept;

}  // namespace ilk
