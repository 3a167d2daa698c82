// A type's flat table of own and inherited members, and of its ancestors.
#pragma once

#include "core/contents.hpp"

namespace ilk::detail {

/// The way from an object to one of its base subobjects: perhaps through a virtual base, and then a fixed offset.
struct Upcast {
  const Type* type;
  const Upcast* parent;        // The subobject that has this one as a direct base; null for the whole object.
  const Upcast* virtual_root;  // The nearest virtual base that this is, or is part of; null if there is none.
  void* (*find_virtual)(void* parent);
  std::ptrdiff_t offset;  // From the virtual root, or else from the whole object.
  bool is_repeated;       // The object has another subobject of this type, so the type alone is ambiguous.

  char* operator()(char* object) const {
    if (!virtual_root) [[likely]]
      return object + offset;
    return static_cast<char*>(virtual_root->find_virtual((*virtual_root->parent)(object))) + offset;
  }
};

struct Table : MemberTable {
  const Contents* contents;
  bool has_hidden_state = false;
  std::vector<const Member*> visible;
  std::vector<const Member*> fields;
  std::vector<const Member*> conversions;

  /// The subobject of type `base`, which may be the whole object. Null if there is none.
  [[nodiscard]] const Upcast* find_ancestor(const Type& base) const noexcept {
    for (std::size_t slot = base.id();; ++slot) {
      const Type* ancestor = ancestors[slot & ancestor_mask];
      if (!ancestor || ancestor == &base) return upcasts[slot & ancestor_mask];
    }
  }

  /// Lists the subobjects as ancestors, and also the run-time classes among `aliases`, each of which stands for the
  /// whole object. It allocates only when there are more than ever before.
  void index_ancestors(std::span<const Type* const> aliases = {});

 private:
  friend TableBuilder;

  std::list<Upcast> subobjects;
  std::vector<Member> all_members;
  std::list<Declaration> ambiguities;
  std::vector<const Member*> member_slots;
  std::vector<const Type*> ancestor_slots;
  std::vector<const Upcast*> upcasts;  // In step with the ancestors.
};

/// Fills in a new `table`, which the caller owns. Needs the lock.
void fill_table(const Type& type, Table& table);

const Table& build_table(const Type& type);

inline const Table& table_of(const Type& type) {
  const MemberTable& table = type.table();
  return &table != &empty_table ? static_cast<const Table&>(table) : build_table(type);
}

/// Makes `changed` and its subclasses build new tables. The old ones stay valid for whoever has them. Needs the lock.
void forget_tables_with(const Type& changed) noexcept;

/// Goes up whenever tables are forgotten. A choice that was made under an older version may no longer be the best.
extern std::atomic<std::uint32_t> tables_version;

/// The library's view of a Member.
struct Members {
  static const Declaration& declaration(const Member& member) noexcept { return *member.declaration_; }
  static const MemberSlots& slots(const Member& member) noexcept { return *member.slots_; }
  static const Upcast& upcast(const Member& member) noexcept { return *member.upcast_; }
  static std::uintptr_t holder(const Member& member) noexcept { return member.shortcut_.holder; }
};

/// For a member of `holder` that its subobject `owner` declares.
Shortcut shortcut_for(const Type& holder, const Declaration& declaration, const Upcast& owner);

const MemberSlots& slots_for(const Declaration& declaration) noexcept;

/// Sets a field of a new object, even if the field is const.
Raw initialise(const Member& field, Raw self, Raw value);

/// For a name that two bases give different meanings. Its declaration's `type` is the second base.
extern const MemberSlots ambiguous_slots;

}  // namespace ilk::detail
