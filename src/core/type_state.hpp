// The part of a Type that only the library sees, and the library's side of the registry.
#pragma once

#include <typeinfo>

#include <ilk/core/access.hpp>

namespace ilk::detail {

struct Contents;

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

/// What a description says of a class as a whole.
struct ClassFacts {
  const std::type_info* rtti = nullptr;  // Null unless it is polymorphic.
  bool is_abstract = false;
  bool is_aggregate = false;
};

/// Atomic members may be read at any time. The others are fixed when the Type is made, or need the registry's lock.
struct TypeState {
  std::atomic<const char*> name = nullptr;  // Null until it is described or asked for.
  const std::type_info* key = nullptr;
  const IlkShape* shape = nullptr;
  std::atomic<const std::type_info*> rtti = nullptr;
  std::atomic<bool> is_abstract = false;
  std::atomic<bool> is_aggregate = false;
  bool is_elem_const = false;
  const Description* first_description = nullptr;
  const Contents* contents = nullptr;  // Null until they are needed, and again after a new description.

  static TypeState& of(const Type& type) noexcept { return *type.state_; }

  /// Each of these needs the lock.
  static const Type& make(const std::type_info* key, const IlkShape* shape, const Type* elem);
  static void offer(const Type& type, const IlkLifecycle* lifecycle) noexcept;
  static void add_description(const Type& type, const Description& description) noexcept;
  /// Turns an opaque type into a structure. Its descriptions must be in place, as other threads may act on it at once.
  static void complete(const Type& type, std::string_view name, ClassFacts facts) noexcept;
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

inline std::uint32_t shape_flags(const Type& type) noexcept {
  const IlkShape* shape = TypeState::of(type).shape;
  return shape ? shape->flags : 0;
}

template <class Operations>
const Operations& operations_of(const Type& type) noexcept {
  return *static_cast<const Operations*>(TypeState::of(type).shape->operations);
}

/// The readable form of a mangled type name.
std::string demangle(const char* mangled);

}  // namespace ilk::detail
