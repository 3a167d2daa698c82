// Go's embedding rule: which field or method a name selects.
#pragma once

#include "core/ownership.hpp"
#include "reflect/composed.hpp"

namespace ilk::detail {

/// The fields that a struct itself declares; for a compiled class, its bases and then its own. Empty for other kinds.
class DeclaredFields : public std::span<const DeclaredField> {
 public:
  explicit DeclaredFields(const Type& type);
  DeclaredFields(const DeclaredFields&) = delete;
  DeclaredFields& operator=(const DeclaredFields&) = delete;

 private:
  std::span<const DeclaredField> find(const Type& type);

  std::vector<DeclaredField> own_;  // Of a run-time class. Any other type's are kept for ever.
};

/// A field, a composed method or another compiled member, at the least depth of embedding that has its name.
struct Selection {
  std::string_view name;
  const Type* owner;
  std::vector<std::size_t> index;  // Of a field, or of the embedded field that has the method.
  std::vector<DeclaredField> way;  // The fields that the index leads through.
  const DeclaredMethod* method = nullptr;
  const Member* member = nullptr;
  bool is_behind_pointer = false;
  std::pair<const Type*, const Type*> rivals = {};  // Two types that both offer it, if it is ambiguous.

  [[nodiscard]] bool is_field() const noexcept { return !method && !member; }
  [[nodiscard]] bool is_ambiguous() const noexcept { return rivals.first != nullptr; }
  /// How many embedded fields lie between the type that was asked and the owner.
  [[nodiscard]] std::size_t depth() const noexcept { return way.size() - is_field(); }
};

/// One for each name, the shallowest first.
std::vector<Selection> selections_of(const Type& type, bool with_methods);

/// The methods of a value of `type`, sorted by name.
struct MethodSet {
  std::vector<Selection> methods;
  bool is_const;  // Only the const overloads of a compiled one count.

  explicit MethodSet(const Type& type);

  [[nodiscard]] bool includes(const Overload& overload) const noexcept {
    return !overload.is_static && (overload.is_const || !is_const);
  }
};

/// The struct that an embedded field of this type promotes from.
inline const Type& embedded_target(const Type& type) noexcept {
  return type.kind() == Kind::pointer ? *type.elem() : type;
}

/// The fields that an index path leads through, of which there is at least one.
Result<std::vector<DeclaredField>> way_along(const Type& type, std::span<const std::size_t> index);

/// The value that the fields of `way` lead to from `value`, in place. It keeps its owner alive. `goes_on` says that
/// the last field too is only passed through.
Raw descend(Raw value, std::span<const DeclaredField> way, bool goes_on = false);

}  // namespace ilk::detail
