// How instances begin and end, and what the core may ask of them.
#pragma once

#include "classes/attributes.hpp"

namespace ilk::detail {

/// `object.__new__`. The arguments go to the constructor of the first compiled base, unless `__init__` is to have them
/// and that base can do without.
Raw default_new(const Type& type, const Arguments& arguments);

/// `type.__call__`: `__new__`, and then `__init__`.
Raw construct(const Type& type, const Arguments& arguments);

/// Calls a class, through its metaclass's `__call__`.
Raw call_class(const Type& type, const Arguments& arguments);

/// `type.__new__`, given a name, the bases, a namespace and any keywords.
Raw default_new_class(const Type& metaclass, const Arguments& arguments);

IlkLifecycle instance_lifecycle(const Layout& layout) noexcept;

/// The place of an instance, with a reference that deleting one of its shims will end.
Raw give_instance_away(Raw self);

// For the hooks through which instances are copied.
Raw begin_instance_copy(const Type& type);
std::vector<std::pair<Value*, const Value*>> pair_dicts(Raw target, Raw source);

inline IlkShimLink& link_in(Raw self, const Part& part) noexcept {
  return *static_cast<IlkShimLink*>(pointer(self.payload + part.offset + part.shim->link_offset));
}

/// Ties the shims of a new instance to it. Fails if its class leaves a pure virtual function without an override.
Raw link_shims(Raw self);

/// For instances that can be called, and for the rest.
extern const TypeSlots callable_instance_slots;
extern const TypeSlots instance_slots;

// What `object` does for `__eq__`, `__hash__` and `__repr__`.
Raw default_equal(Raw self, Raw other);
Raw default_hash(Raw self);
Raw default_describe(Raw self, bool for_debugging);

}  // namespace ilk::detail
