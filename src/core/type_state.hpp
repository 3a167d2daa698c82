// The part of a Type that only the library sees.
#pragma once

#include <atomic>
#include <typeinfo>

#include <ilk/core/access.hpp>

namespace ilk::detail {

struct Contents;
struct Route;
struct Table;

/// One account of a type's members. A type may have several, which are merged.
class Description {
 public:
  /// Adds to `contents`. Runs under the registry's lock, when the type is first used.
  virtual void declare(Contents& contents) const = 0;

 protected:
  ~Description() = default;

 private:
  friend TypeState;
  mutable const Description* next_ = nullptr;
};

/// An IlkShape with its parts resolved. Types that are made at run time fill one in directly.
struct Structure {
  Kind kind = Kind::opaque;
  std::uint32_t flags = 0;
  const char* template_name = nullptr;
  std::size_t length = 0;
  std::span<const PassedType> parts = {};
  bool is_elem_const = false;
  const void* operations = nullptr;
  const IlkTypeUse* uses = nullptr;  // Of a compiled type's parts.

  [[nodiscard]] bool is_part_const(std::size_t position) const {
    return uses ? uses[position].is_const != 0 : position == 0 && is_elem_const;
  }
};

/// How a higher layer gives a type behaviour of its own. Any may be null, and all may throw.
struct TypeSlots {
  /// Calls a value of this type. Without it, a call goes to the member "operator()".
  Raw (*call)(Raw self, const Arguments& arguments) = nullptr;
  /// Chooses the route from a value of another type to this one. A `wrong_type` refusal leaves it to the usual rules.
  Route (*route_to)(Raw from, const Type& to) = nullptr;
  /// These give a bool, a uint64 and a std::string. `other` may have any type. Equal values hash alike.
  Raw (*equal)(Raw self, Raw other) = nullptr;
  Raw (*hash)(Raw self) = nullptr;
  Raw (*describe)(Raw self, bool for_debugging) = nullptr;
};

extern const TypeSlots no_slots;

/// How look-up reaches the classes that are made at run time. They publish no table, so every inline probe misses and
/// comes here. A name is never a path. All may throw.
struct ClassHooks {
  Raw (*get)(Raw self, std::string_view name);
  Raw (*set)(Raw self, std::string_view name, Raw value);
  Raw (*call)(Raw self, std::string_view name, const Arguments& arguments);
  Raw (*create)(const Type& type, const Arguments& arguments);
  /// Its ancestors, and the members that lie at fixed places in an instance.
  const Table& (*table)(const Type& type);
  /// Gives the place of an instance, with a reference that `delete` on a compiled base of it will end.
  Raw (*give_away)(Raw self);
  /// A new instance on which no hook has run.
  Raw (*begin_copy)(const Type& type);
  /// Gives the dict of `target` the names in that of `source`. Gives the two values of each, where they lie.
  std::vector<std::pair<Value*, const Value*>> (*pair_dicts)(Raw target, Raw source);
  bool (*has_attributes)(Raw self);
};

/// Finds the instance of a run-time class that the polymorphic `object`, whose type_info is `real`, is part of. Gives
/// its payload, or null. It is null itself until a program has a use for it.
using InstanceFinder = const void* (*)(const void* object, const std::type_info& real) noexcept;
extern std::atomic<InstanceFinder> instance_finder;

/// What a description says of a class as a whole.
struct ClassFacts {
  const std::type_info* rtti = nullptr;  // Null unless it is polymorphic.
  bool is_abstract = false;
  bool is_aggregate = false;
};

/// Atomic members may be read at any time. The others are fixed before other threads can reach the Type, or need the
/// registry's lock.
struct TypeState {
  std::atomic<const char*> name = nullptr;  // Null until it is described or asked for.
  Structure structure = {};
  const TypeSlots* slots = &no_slots;
  const void* context = nullptr;  // For the layer that made the type.
  const std::type_info* key = nullptr;
  std::atomic<const std::type_info*> rtti = nullptr;
  std::atomic<bool> is_abstract = false;
  std::atomic<bool> is_aggregate = false;
  const Description* first_description = nullptr;
  const Contents* contents = nullptr;  // Null until they are needed, and again after a new description.
  const ClassHooks* hooks = nullptr;   // Of a run-time class.

  static TypeState& of(const Type& type) noexcept { return *type.state_; }

  /// Constructs a run-time class in `storage`. If it is counted, it starts with one reference, and the lifecycle of
  /// its metaclass must free it.
  ILK_NO_DANGLING static const Type& make_class(void* storage, const Type& metaclass, TypeState& state,
                                                const IlkLifecycle& lifecycle, bool is_counted) noexcept;
  static void set_version(const Type& type, std::uint64_t version) noexcept {
    type.version_.store(version, MemoryOrder::release);
  }

  // Each of these needs the lock.

  /// An immortal type that is opaque so far.
  ILK_NO_DANGLING static const Type& make();
  /// Gives a new type its structure, whose parts and operations last for ever.
  static void define(const Type& type, const Structure& structure) noexcept;
  /// Gives a type its size and lifecycle, unless it has them.
  static void offer(const Type& type, const IlkLifecycle* lifecycle) noexcept;
  static void add_description(const Type& type, const Description& description) noexcept;
  /// For a type that outlives a generation of its module. A newer description has just been added.
  static void remove_description(const Type& type, const Description& description) noexcept;
  /// Its new lifecycle must be for the same layout.
  static void replace_lifecycle(const Type& type, const IlkLifecycle& lifecycle) noexcept;
  /// Names a type, and makes a structure of an opaque one. Its descriptions must be in place, as other threads may act
  /// on it at once. `name` lasts for ever.
  static void complete(const Type& type, const char* name, ClassFacts facts) noexcept;
  static void set_table(const Type& type, const MemberTable& table) noexcept;

  template <class Visit>
  void for_each_description(Visit visit) const {
    for (const Description* each = first_description; each; each = each->next_) visit(*each);
  }

  /// For the definition of `builtin_types`.
  static constexpr Type builtin(std::uint32_t id, Kind kind, std::uint8_t scalar_size, const IlkLifecycle* lifecycle,
                                const Type* elem, TypeState* state) noexcept;
};

/// The table of a type that has not built its own.
extern const MemberTable empty_table;

/// The lifecycle of a type whose size is unknown.
extern const IlkLifecycle no_lifecycle;

constexpr Type TypeState::builtin(std::uint32_t id, Kind kind, std::uint8_t scalar_size, const IlkLifecycle* lifecycle,
                                  const Type* elem, TypeState* state) noexcept {
  return {&builtin_types[builtin_metaclass], &empty_table, id, kind, scalar_size, lifecycle, elem, state};
}

inline bool is_builtin(const Type& type, int builtin) noexcept { return &type == &builtin_types[builtin]; }

/// Its IlkBuiltin if it is a bool or a built-in number, else 0.
inline std::uint8_t plain_builtin(const Type& type) noexcept {
  return type.id() >= ILK_BUILTIN_BOOL && type.id() <= ILK_BUILTIN_DOUBLE ? static_cast<std::uint8_t>(type.id()) : 0;
}

inline bool is_class(const Type& type) noexcept {
  return type.kind() == Kind::structure || type.kind() == Kind::opaque;
}

/// Whether its values hold one other value or none, which `elem` gives.
inline bool is_wrapper(const Type& type) noexcept {
  return type.kind() == Kind::optional || type.kind() == Kind::variant || type.kind() == Kind::interface;
}

inline const Structure& structure_of(const Type& type) noexcept { return TypeState::of(type).structure; }
inline bool has_shape(const Type& type, std::uint32_t flags) noexcept { return structure_of(type).flags & flags; }

template <class Operations>
const Operations& operations_of(const Type& type) noexcept {
  return *static_cast<const Operations*>(structure_of(type).operations);
}

/// The readable form of a mangled type name.
std::string demangle(const char* mangled);

/// The name of a type that no description has named.
std::string make_name(const Type& type);

/// The members that a tuple or a compiled function has from its structure alone; null for other types.
const Description* description_by_structure(const Type& type) noexcept;

}  // namespace ilk::detail
