// Getting, setting and calling by name, in Python's order.
//
// `self` is an instance or a class, as `as_instance` gives it. An absent `value` asks for deletion.
#pragma once

#include "classes/class_state.hpp"

namespace ilk::detail {

/// These run the hooks.
Raw get_from(Raw self, const Name& name);
Raw set_on(Raw self, const Name& name, Raw value);
Raw call_on(Raw self, const Name& name, const Arguments& arguments);

/// What `object` and `type` do when the hooks pass it on.
Raw default_get(Raw self, const Name& name);
Raw default_set(Raw self, const Name& name, Raw value);

/// The value of `entry`, which was found in the table of `type`, for `instance` or, if that is absent, for the class.
Raw bind_entry(const Entry& entry, Raw instance, const Type& type);

Raw call_other_entry(const Entry& entry, Raw instance, const Type& type, const Arguments& arguments);

/// Calls what `bind_entry` would give, without making a bound method.
[[gnu::always_inline]] inline Raw call_entry(const Entry& entry, Raw instance, const Type& type,
                                             const Arguments& arguments) {
  if (entry.role == Role::method) [[likely]]
    return run_method(*entry.body, instance, entry.owner, arguments);
  return call_other_entry(entry, instance, type, arguments);
}

template <class... Args>
Raw call_hook(const Entry& hook, Raw self, Args&&... arguments) {
  return call_entry(hook, self, self.type(), ArgumentPack<Args...>(std::forward<Args>(arguments)...));
}

/// The hook that the class of `value` has. Null for a value of any other sort of type.
inline const Entry* hook_of(const Value& value, Hook which) {
  return is_instance_handle(value.raw()) ? lookup_of(as_instance(value.raw()).type()).hook(which) : nullptr;
}

/// Whether `entry` comes before an instance's dict.
bool is_data_descriptor(const Entry& entry);

/// Calls a compiled member on an instance. A virtual function runs as the compiled class has it, not as overridden.
Raw call_as_base(const Member& member, Raw receiver, Raw instance, const Arguments& arguments);

}  // namespace ilk::detail
