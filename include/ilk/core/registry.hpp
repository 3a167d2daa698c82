// Finding types: by C++ type, and by name. Any thread may do so at any time, and a hit takes no lock.
#pragma once

#include <vector>

#include <ilk/core/type.hpp>
#include <ilk/core/type_use.hpp>

namespace ilk {
namespace detail {

/// The Type that `use` mentions, which is made if this is its first mention in the process.
ILK_API const Type& resolve(const IlkTypeUse& use);

}  // namespace detail

/// The Type of T, less const and references. A class that nothing has described yet is opaque; the same Type gains its
/// members when a description is loaded.
template <class T>
[[nodiscard]] ILK_LOCAL ILK_INLINE const Type& type_of() {
  using Bare = std::remove_cvref_t<T>;
  if constexpr (detail::builtin_of<Bare> != ILK_BUILTIN_NONE) {
    return detail::builtin_types[detail::builtin_of<Bare>];
  } else {
    if (const void* type = __atomic_load_n(&detail::type_record<Bare>.resolved, __ATOMIC_ACQUIRE)) [[likely]]
      return *static_cast<const Type*>(type);
    return detail::resolve(detail::type_mention<Bare>);
  }
}

/// Finds a built-in or described type by its qualified name or an alias. Null if there is none, or if two modules
/// give that name to different types.
[[nodiscard]] ILK_API const Type* find_type(std::string_view name) noexcept;

/// The same, with an error that suggests the nearest name or names both modules.
ILK_API Result<const Type&> type(std::string_view name) noexcept;

/// Every type that has been described so far.
[[nodiscard]] ILK_API std::vector<const Type*> types();

/// Changes whenever a description adds to a type that is in use. What was worked out before may then be out of date.
[[nodiscard]] ILK_API std::uint32_t descriptions_version() noexcept;

}  // namespace ilk
