// Members, and the table in which a type finds them. Their hit paths are defined in access.hpp.
#pragma once

#include <ilk/core/arguments.hpp>
#include <ilk/core/overload.hpp>
#include <ilk/core/shortcut.hpp>

namespace ilk {

enum class MemberKind : std::uint8_t {
  field,
  property,  ///< A getter, and perhaps a setter.
  variable,  ///< A static member or a global.
  constant,  ///< A scalar constant or an enumerator.
  function,  ///< All the overloads of one name.
};

[[nodiscard]] ILK_API std::string_view to_string(MemberKind kind) noexcept;

namespace detail {

struct Declaration;
struct MemberAccess;
struct Members;
class TableBuilder;
struct Upcast;

/// What makes a member a descriptor. Each checks its receiver, which is void for a static use.
struct MemberSlots {
  Raw (*get)(const Member& member, Raw self) noexcept;
  Raw (*set)(const Member& member, Raw self, Raw value) noexcept;
  Raw (*call)(const Member& member, Raw self, const Arguments& arguments) noexcept;
  Raw (*view)(const Member& member, Raw self) noexcept;
};

/// Tries the quick calls, and then the member's slot.
ILK_API Raw call_member(const Member& member, Raw self, const Arguments& arguments) noexcept;

}  // namespace detail

/// A named part of a type, own or inherited. Keep one to skip the look-up; it works on any object of its owner or of a
/// derived class, and is quickest on the type that it was found in. A static member takes `View()` as its object.
class Member {
 public:
  [[nodiscard]] std::string_view name() const noexcept { return name_.text(); }
  [[nodiscard]] ILK_API MemberKind kind() const noexcept;
  /// The class that declares it.
  [[nodiscard]] ILK_API const Type& owner() const noexcept;
  /// The type of its value; void for a function.
  [[nodiscard]] ILK_API const Type& type() const noexcept;
  [[nodiscard]] ILK_API bool is_static() const noexcept;
  [[nodiscard]] ILK_API bool is_read_only() const noexcept;
  /// Whether a field shares its bytes with another, as in a union. Generic code must not read such a field.
  [[nodiscard]] ILK_API bool is_overlapping() const noexcept;
  /// Where a field begins in its owner.
  [[nodiscard]] ILK_API std::size_t offset() const noexcept;
  /// The width of a bit-field, and 0 for any other member.
  [[nodiscard]] ILK_API unsigned bit_width() const noexcept;
  [[nodiscard]] ILK_API std::span<const Overload* const> overloads() const noexcept;
  /// For a function, its first overload's.
  [[nodiscard]] ILK_API const Metadata& metadata() const noexcept;

  /// As Handle's functions of the same names. `view` is View's `field`.
  Result<Value> get(View object) const noexcept;
  template <class T>
  Result<T> get(View object) const;
  template <class T>
  Result<void> set(View object, T&& value) const;
  template <class... Args>
  Result<Value> call(View object, Args&&... arguments) const;
  Result<Value> call_with(View object, const Arguments& arguments) const noexcept {
    return Result<Value>(detail::call_member(*this, object.raw(), arguments));
  }
  Result<View> view(View object) const noexcept { return Result<View>(slots_->view(*this, object.raw())); }

 private:
  friend detail::MemberAccess;
  friend detail::Members;
  friend detail::TableBuilder;

  explicit Member(Symbol symbol) noexcept : symbol_(&symbol.name()), name_(symbol.name()) {}

  const Name* symbol_;
  detail::Shortcut shortcut_;
  Name name_;
  const detail::MemberSlots* slots_ = nullptr;
  const detail::Declaration* declaration_ = nullptr;
  const detail::Upcast* upcast_ = nullptr;  // From the type whose table this is in, to the owner.
};

namespace detail {

/// A type's own and inherited members, and its ancestors, in two open hash tables that are never full. It is immutable
/// once published. A miss proves nothing, as the type may not have built its table yet.
struct MemberTable {
  std::size_t member_mask;
  const Member* const* members;
  std::size_t ancestor_mask;
  const Type* const* ancestors;  // By id. A type is among its own.
};

}  // namespace detail
}  // namespace ilk
