// What a run-time class is made of.
#pragma once

#include <list>

#include <ilk/objects/weak.hpp>

#include "classes/dict.hpp"
#include "classes/layout.hpp"
#include "classes/lookup.hpp"

namespace ilk::detail {

/// The core's account of a class, which few classes need.
struct CoreTable {
  Contents contents;
  Table table;
};

/// A class is one block that begins with its Type. The links between classes are changed under the registry's lock.
struct ClassState {
  using Subclasses = std::list<const Type*>;
  using Links = std::vector<Subclasses::iterator>;

  /// Makes a class with no bases. Unless it is counted, it lasts for ever; a null `metaclass` is the class itself.
  static ClassState& make(std::string_view name, const Type* metaclass, bool is_counted);

  [[nodiscard]] ILK_NO_DANGLING const Type& type() const noexcept {
    return *std::launder(reinterpret_cast<const Type*>(storage));
  }

  alignas(Type) char storage[sizeof(Type)];
  std::atomic<const Lookup*> lookup = nullptr;  // Owned.
  std::vector<const Type*> mro;                 // The bases keep these alive.
  Layout layout;
  IlkLifecycle lifecycle = {};
  TypeState core;
  std::string name;
  Namespace attributes;
  Bases bases;
  WeakRef weak_self;  // A subclass may be ending while another thread lists it.
  Subclasses subclasses;
  Links links;              // Its place among the subclasses of each run-time base.
  bool is_watched = false;  // It or a subclass may have a Lookup. If not, a change need tell nobody.
  std::atomic<CoreTable*> core_table = nullptr;  // Owned.
  SharedKeys keys;
  Ref<const Type> successor;  // The class that was made again from it after a reload. Needs the lock.
};

inline ClassState& state_of(const Type& type) noexcept {
  return *reinterpret_cast<ClassState*>(const_cast<Type*>(&type));
}

[[gnu::always_inline]] inline const Lookup& lookup_of(const Type& type) {
  const Lookup* lookup = state_of(type).lookup.load(std::memory_order_acquire);
  return lookup ? *lookup : build_lookup(type);
}

/// Whether `as_instance` may be used on `value`. A run-time class is an instance too.
inline bool is_instance_handle(Raw value) noexcept {
  char* address = nullptr;
  return value.type().is_run_time_class() && value.locate(address);
}

/// The class, run-time or compiled, that `value` is; else null.
inline const Type* class_in(Raw value) noexcept {
  const Type& type = value.type();
  const bool is_class =
      type.is_run_time_class() ? state_of(type).layout.is_metaclass : is_builtin(type, builtin_metaclass);
  char* payload = nullptr;
  return is_class && value.locate(payload) ? reinterpret_cast<const Type*>(payload - sizeof(Object)) : nullptr;
}

/// Whether `value` is no descriptor and can never become one.
inline bool is_plain_value(const Value& value) noexcept {
  return !value.type().is_run_time_class() && role_of(value) == Role::none;
}

/// What `type.__new__` does once the metaclass is settled. `keywords` go to `__init_subclass__`.
Result<Class> define_class(const Type& metaclass, std::string_view name, const Bases& bases, Namespace body,
                           const Arguments& keywords);

/// Gives a new class its place among its bases, and what follows from them and from its layout.
void finish_class(ClassState& state);

/// Fails for `object`, `type` and compiled types.
Raw check_changeable(const Type& type);

/// The most derived of `metaclass` and those of the bases.
Result<const Type&> choose_metaclass(const Type& metaclass, const Bases& bases);

/// The C3 linearisation of `type` and these bases.
Result<std::vector<const Type*>> linearise(const Type& type, const Bases& bases);

// These need the lock.
void link_to_bases(ClassState& state);
void unlink_from_bases(ClassState& state) noexcept;
/// Makes the instances of a class and of its subclasses callable or not, as the classes now say.
void choose_type_slots(ClassState& state) noexcept;

/// Sets one of a class's own attributes, or removes it if `value` is absent.
Raw change_class(const Type& type, std::string_view name, Raw value);

/// Classes as a value that any code can read: a slice of `any`.
Value list_of(const std::vector<Class>& classes);

}  // namespace ilk::detail
