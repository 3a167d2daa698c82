// Everything that a class's MRO says about names, in one flat table.
#pragma once

#include <array>

#include "classes/descriptors.hpp"

namespace ilk::detail {

/// One class's attribute, or one compiled class's member. Any code of the user's may change a class and so end its
/// entries: take what is needed from one before running such code.
struct Entry {
  Name name;
  Role role;               // None for a compiled member.
  std::uint32_t position;  // Of `owner` in the MRO.
  const Type* owner;
  const Value* value = nullptr;  // In the owner's namespace, where a plain value is replaced without ending the entry.
  const Member* member = nullptr;
  MethodBody* body = nullptr;       // Of a method, wrapped or not, or of a property's getter.
  const SlotState* slot = nullptr;  // Null for a slot that belongs to an unrelated class.
  const Entry* hidden = nullptr;    // The next of the same name.
  bool is_of_shim = false;          // A method that only a subclass may call, whose object is the shim.
};

enum class Hook : std::uint8_t {
  getattribute,
  getattr,
  setattr,
  delattr,
  get,
  set,
  remove,
  set_name,
  make,
  init,
  call,
  equal,
  hash,
  repr,
};

inline constexpr std::array<std::string_view, 14> hook_names{
    "__getattribute__", "__getattr__", "__setattr__", "__delattr__", "__get__", "__set__",  "__delete__",
    "__set_name__",     "__new__",     "__init__",    "__call__",    "__eq__",  "__hash__", "__repr__"};

/// It is built on first use, and immutable until its class or an ancestor changes.
class Lookup {
 public:
  explicit Lookup(std::span<const Type* const> mro);

  [[nodiscard, gnu::always_inline]] const Entry* find(const Name& name) const noexcept { return index_[slot_of(name)]; }

  /// Null if there is none, or if it is that of `object` or `type`.
  [[nodiscard]] const Entry* hook(Hook which) const noexcept { return hooks_[static_cast<std::size_t>(which)]; }

  std::vector<Entry> entries;

 private:
  [[nodiscard, gnu::always_inline]] std::size_t slot_of(const Name& name) const noexcept {
    for (std::size_t slot = name.hash() & mask_;; slot = (slot + 1) & mask_) {
      if (!index_[slot] || index_[slot]->name == name) [[likely]]
        return slot;
    }
  }

  std::vector<const Entry*> index_;
  std::size_t mask_;
  std::array<const Entry*, hook_names.size()> hooks_ = {};
};

const Lookup& build_lookup(const Type& type);

/// Ends the tables and versions of `changed` and its subclasses. Needs the lock.
void forget_lookups(const Type& changed) noexcept;

/// The table that the core asks for: the ancestors, and the slots and compiled members.
const Table& core_table_of(const Type& type);

/// Brings that table, if it has been built, up to date with the bases and the MRO. Needs the lock.
void update_ancestors(const Type& type);

/// Such as `Bird has no attribute "lgs"; did you mean "legs"?`.
[[gnu::cold]] Raw fail_no_attribute(Raw self, std::string_view name);

}  // namespace ilk::detail
