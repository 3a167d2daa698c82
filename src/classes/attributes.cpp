#include "classes/attributes.hpp"

#include <algorithm>

#include "core/ownership.hpp"

namespace ilk {
namespace detail {
namespace {

Raw& boxed_cell(Raw self, const SlotState& slot) { return *static_cast<Raw*>(pointer(self.payload + slot.offset)); }

Raw slot_place(Raw self, const SlotState& slot) {
  return Raw::of(*slot.type, self.tag & Raw::read_only, self.payload + slot.offset);
}

[[gnu::cold]] Raw refuse_use(ErrorKind kind, std::string_view verb, Raw self, std::string_view name,
                             std::string_view reason) {
  const Type* as_class = class_in(self);
  return within(fail(kind, {"cannot ", verb, " ", as_class ? *as_class : self.type(), ".", name, ": ", reason}), {},
                name);
}

std::string_view verb_for(Raw value) { return is_absent(value) ? "delete" : "set"; }

/// Two compiled bases may have a base in common, so the one is picked out.
bool needs_own_receiver(const Entry& entry, Raw instance) {
  return state_of(instance.type()).layout.base_count != 1 || entry.is_of_shim;
}

/// What a compiled member is to be used on.
Value receiver_for(const Entry& entry, Raw instance) {
  if (is_absent(instance)) return {};
  if (!needs_own_receiver(entry, instance)) return Value(View(instance));
  const Part& part = *std::ranges::find(state_of(instance.type()).layout.parts, entry.owner, &Part::owner);
  const Raw place = Raw::of(entry.is_of_shim ? *part.stored : *part.owner, instance.tag & Raw::read_only,
                            instance.payload + (entry.is_of_shim ? part.offset : part.base_offset()));
  return Value::adopt(borrow(place, instance.object()));
}

/// A method that was read from a class takes its object as the first argument.
Raw call_unbound_member(const Member& member, const Arguments& arguments) {
  if (member.is_static() || arguments.values.size() <= arguments.names.size())
    return call_member(member, done(), arguments);
  const Raw first = arguments.values[0].raw();
  const Arguments rest{arguments.values.subspan(1), arguments.names};
  return is_instance_handle(first) ? call_as_base(member, first, as_instance(first), rest)
                                   : call_member(member, first, rest);
}

bool is_compiled_function(const Entry& entry) { return entry.member && entry.member->kind() == MemberKind::function; }

Raw get_member(const Entry& entry, Raw instance) {
  const Member& member = *entry.member;
  if (!is_compiled_function(entry)) {
    const auto get = Members::slots(member).get;
    if (!is_absent(instance) && !needs_own_receiver(entry, instance)) return get(member, instance);
    return get(member, receiver_for(entry, instance).raw());
  }
  const auto call = [&member, receiver = receiver_for(entry, instance), instance](const Arguments& arguments) {
    return Result<Value>(is_absent(instance) ? call_unbound_member(member, arguments)
                                             : call_as_base(member, receiver.raw(), instance, arguments));
  };
  return ilk::make_function(call).detach();
}

Raw get_slot(const Entry& entry, Raw self) {
  const std::string_view name = entry.name.text();
  if (!entry.slot) return refuse_use(ErrorKind::wrong_receiver, "get", self, name, "the slot is another class's");
  if (entry.slot->type) return present(slot_place(self, *entry.slot), self.object());
  const Raw& cell = boxed_cell(self, *entry.slot);
  return is_empty(cell) ? refuse_use(ErrorKind::no_such_member, "get", self, name, "the slot is empty")
                        : share_from(self, cell);
}

Raw set_slot(const Entry& entry, Raw self, std::string_view name, Raw value) {
  const SlotState* slot = entry.slot;
  if (!slot) return refuse_use(ErrorKind::wrong_receiver, verb_for(value), self, name, "the slot is another class's");
  if (is_absent(value)) {
    if (slot->type) return refuse_use(ErrorKind::unsupported, "delete", self, name, "a typed slot always has a value");
    if (is_empty(boxed_cell(self, *slot)))
      return refuse_use(ErrorKind::no_such_member, "delete", self, name, "the slot is empty");
    return replace(boxed_cell(self, *slot), empty_cell()), done();
  }
  const Raw stored = slot->type ? assign(slot_place(self, *slot), value) : keep_in(self, value);
  if (stored.failed()) return within(stored, {"cannot set ", self.type(), ".", name, ": "}, name);
  if (!slot->type) replace(boxed_cell(self, *slot), stored);
  return done();
}

Raw set_through(const Entry& entry, Raw self, std::string_view name, Raw value) {
  const View given(value);
  const std::span<const View> values(&given, is_absent(value) ? 0 : 1);
  if (entry.member) {
    if (is_absent(value)) return refuse_use(ErrorKind::unsupported, "delete", self, name, "it is a compiled member");
    return Members::slots(*entry.member).set(*entry.member, receiver_for(entry, self).raw(), value);
  }
  if (entry.role == Role::slot) return set_slot(entry, self, name, value);
  if (entry.role == Role::property) {
    const auto& property = payload_of<PropertyState>(*entry.value);
    const Value& accessor = is_absent(value) ? property.deleter : property.setter;
    if (!accessor.is_void()) return discard(run_method(body_of(accessor), self, entry.owner, {values}));
  } else if (const Entry* hook = hook_of(*entry.value, is_absent(value) ? Hook::remove : Hook::set)) {
    const Value descriptor = *entry.value;
    const View arguments[] = {View(self), given};
    const Raw on = as_instance(descriptor.raw());
    return discard(call_entry(*hook, on, on.type(), {{arguments, 1 + values.size()}}));
  }
  return refuse_use(ErrorKind::read_only, verb_for(value), self, name,
                    is_absent(value) ? "it has no deleter" : "it has no setter");
}

/// A user's descriptor that has only `__set__` or `__delete__` leaves reading to the instance's dict.
bool is_read_first(const Entry& entry) {
  return is_data_descriptor(entry) && (entry.role != Role::none || entry.member || hook_of(*entry.value, Hook::get));
}

bool is_function(const Entry& entry) {
  return (entry.body && entry.role != Role::property) || is_compiled_function(entry);
}

Raw invoke_and_release(Raw callable, const Arguments& arguments) {
  if (callable.failed()) return callable;
  const Value kept = Value::adopt(callable);
  const Frame frame;
  return frame.is_too_deep() ? Frame::fail_too_deep() : invoke_value(callable, arguments);
}

[[gnu::cold, gnu::noinline]] Raw fail_super(const Type& object) {
  return fail(ErrorKind::wrong_receiver,
              {"super needs an instance or a subclass of the class that it goes on from, and got a ", object});
}

[[gnu::cold, gnu::noinline]] Raw fail_after(const Type& after, const Type& type, std::string_view name) {
  return fail(ErrorKind::no_such_member,
              {"no class after ", after, " in the MRO of ", type, " has an attribute ", in_quotes(name)});
}

/// `super` searches the MRO of `type`, less its first classes. None is skipped if there is nowhere to start.
struct SuperStart {
  const Type* type;
  std::size_t skipped;
};

[[gnu::always_inline]] inline SuperStart start_of_super(const Type& type, const Type* after) {
  const std::vector<const Type*>& mro = state_of(type).mro;
  // Under single inheritance the rest of the MRO is that of `after`, which makes the cost the same at any depth.
  if (after && after->is_run_time_class()) {
    const std::size_t length = state_of(*after).mro.size();
    if (length <= mro.size() && mro[mro.size() - length] == after) return {after, 1};
  }
  for (std::size_t position = 0; position < mro.size(); ++position) {
    if (mro[position] == after) return {&type, position + 1};
  }
  return {};
}

/// Finds `name` after the class `after`, and gives `use(entry, instance, type)`.
template <class Use>
[[gnu::always_inline]] inline Raw through_super(const Type* after, Raw object, std::string_view name, Use use) {
  if (!is_instance_handle(object)) return fail_super(object.type());
  Raw instance = absent;
  const Type* type = class_in(object);
  SuperStart start = type ? start_of_super(*type, after) : SuperStart{};
  if (start.skipped == 0) {
    instance = as_instance(object);
    type = &instance.type();
    start = start_of_super(*type, after);
  }
  if (start.skipped == 0) return fail_super(*type);
  const Entry* entry = lookup_of(*start.type).find(Name(name));
  while (entry && entry->position < start.skipped) entry = entry->hidden;
  return entry ? use(*entry, instance, *type) : fail_after(*after, *type, name);
}

}  // namespace

bool is_data_descriptor(const Entry& entry) {
  if (entry.member) return entry.member->kind() != MemberKind::function && entry.member->kind() != MemberKind::constant;
  if (entry.role != Role::none) return entry.role == Role::property || entry.role == Role::slot;
  return hook_of(*entry.value, Hook::set) || hook_of(*entry.value, Hook::remove);
}

Raw bind_entry(const Entry& entry, Raw instance, const Type& type) {
  if (entry.member) return get_member(entry, instance);
  const Value& value = *entry.value;
  switch (entry.role) {
    case Role::method:
      return is_absent(instance) ? share_from(absent, value.raw()) : make_bound_method(value, instance, *entry.owner);
    case Role::class_method:
      return make_bound_method(payload_of<Value>(value), value_of(type), *entry.owner);
    case Role::static_method:
      return share_from(absent, payload_of<Value>(value).raw());
    case Role::property:
      if (is_absent(instance)) break;
      if (entry.body) return run_method(*entry.body, instance, entry.owner, {});
      return refuse_use(ErrorKind::no_such_member, "get", instance, entry.name.text(), "it has no getter");
    case Role::slot:
      if (is_absent(instance)) break;
      return get_slot(entry, instance);
    default:
      if (const Entry* hook = hook_of(value, Hook::get)) {
        const Value descriptor = value;
        const Frame frame;
        if (frame.is_too_deep()) return Frame::fail_too_deep();
        return call_hook(*hook, as_instance(descriptor.raw()), is_absent(instance) ? View() : View(instance),
                         View(value_of(type)));
      }
  }
  return share_from(instance, value.raw());
}

Raw call_other_entry(const Entry& entry, Raw instance, const Type& type, const Arguments& arguments) {
  if (entry.role == Role::class_method) return run_method(*entry.body, value_of(type), entry.owner, arguments);
  if (entry.role == Role::static_method) return run_method(*entry.body, absent, entry.owner, arguments);
  if (!is_compiled_function(entry)) return invoke_and_release(bind_entry(entry, instance, type), arguments);
  if (is_absent(instance)) return call_unbound_member(*entry.member, arguments);
  if (!needs_own_receiver(entry, instance)) return call_as_base(*entry.member, instance, instance, arguments);
  return call_as_base(*entry.member, receiver_for(entry, instance).raw(), instance, arguments);
}

Raw default_get(Raw self, const Name& name) {
  const Type& type = self.type();
  const Entry* entry = lookup_of(type).find(name);
  if (entry && is_read_first(*entry)) return bind_entry(*entry, self, type);
  if (const Type* as_class = class_in(self)) {
    if (const Entry* own = lookup_of(*as_class).find(name)) return bind_entry(*own, absent, *as_class);
  } else if (const Raw found = find_in_dict(self, name); !is_absent(found)) {
    return share_from(self, found);
  }
  return entry ? bind_entry(*entry, self, type) : fail_no_attribute(self, name.text());
}

Raw default_set(Raw self, const Name& name, Raw value) {
  const std::string_view text = name.text();
  if (self.tag & Raw::read_only)
    return refuse_use(ErrorKind::read_only, verb_for(value), self, text, "the object is read-only");
  const Entry* entry = lookup_of(self.type()).find(name);
  if (entry && is_data_descriptor(*entry)) return set_through(*entry, self, text, value);
  if (const Type* as_class = class_in(self)) return change_class(*as_class, text, value);
  if (!state_of(self.type()).layout.has_dict) {
    if (!entry) return fail_no_attribute(self, text);
    return refuse_use(ErrorKind::read_only, verb_for(value), self, text,
                      "it is the class's, and the object has no dict");
  }
  if (is_absent(value)) return erase_from_dict(self, name) ? done() : fail_no_attribute(self, text);
  const Raw kept = keep_in(self, value);
  if (kept.failed()) return within(kept, {"cannot set ", self.type(), ".", text, ": "}, text);
  store_in_dict(self, name, Value::adopt(kept));
  return done();
}

Raw get_from(Raw self, const Name& name) {
  const std::string_view text = name.text();
  const Entry* hook = lookup_of(self.type()).hook(Hook::getattribute);
  const Raw result = hook ? call_hook(*hook, self, text) : default_get(self, name);
  if (!result.failed()) return result;
  Error failure = Error::adopt(result);
  if (failure.kind() != ErrorKind::no_such_member) return std::move(failure).detach();
  self = as_instance(self);
  const Entry* fallback = lookup_of(self.type()).hook(Hook::getattr);
  return fallback ? call_hook(*fallback, self, text) : std::move(failure).detach();
}

Raw set_on(Raw self, const Name& name, Raw value) {
  const std::string_view text = name.text();
  const Entry* hook = lookup_of(self.type()).hook(is_absent(value) ? Hook::delattr : Hook::setattr);
  if (!hook || (self.tag & Raw::read_only)) return default_set(self, name, value);
  return discard(is_absent(value) ? call_hook(*hook, self, text) : call_hook(*hook, self, text, View(value)));
}

Raw call_on(Raw self, const Name& name, const Arguments& arguments) {
  const Lookup& lookup = lookup_of(self.type());
  if (!lookup.hook(Hook::getattribute)) {
    const Entry* entry = lookup.find(name);
    const Type* as_class = class_in(self);
    if (const Entry* own = as_class ? lookup_of(*as_class).find(name) : nullptr) {
      if (is_function(*own) && !(entry && is_read_first(*entry))) return call_entry(*own, absent, *as_class, arguments);
    } else if (entry && is_function(*entry) && (as_class || is_absent(find_in_dict(self, name)))) {
      return call_entry(*entry, self, self.type(), arguments);
    }
  }
  const Raw value = get_from(self, name);
  if (value.failed() || is_callable(value.type()) || value.type().kind() == Kind::pointer || is_wrapper(value.type()))
    return invoke_and_release(value, arguments);
  const Value found = Value::adopt(value);
  return refuse_use(ErrorKind::wrong_type, "call", self, name.text(), "it is a " + std::string(found.type().name()));
}

}  // namespace detail

using detail::Raw;

Result<Value> Super::get(std::string_view name) const noexcept {
  return Result<Value>(
      detail::guarded([&] { return detail::through_super(after_, {tag_, payload_}, name, detail::bind_entry); }));
}

Raw Super::call_in_library(const Type* after, std::uintptr_t tag, IlkWord payload, std::string_view name,
                           const Arguments& arguments) noexcept {
  const auto call = [&arguments](const detail::Entry& entry, Raw instance, const Type& type) {
    return detail::call_entry(entry, instance, type, arguments);
  };
  try {
    return detail::through_super(after, {tag, payload}, name, call);
  } catch (...) {
    return detail::fail_in_method();
  }
}

Result<void> remove_attribute(const Handle& object, std::string_view name) noexcept {
  return Result<void>::adopt(detail::guarded([&] {
    if (detail::is_instance_handle(object.raw()))
      return detail::set_on(detail::as_instance(object.raw()), Name(name), detail::absent);
    return detail::fail(ErrorKind::unsupported, {"cannot delete ", in_quotes(name), " from a ", object.type(),
                                                 ", which is not of a run-time class"});
  }));
}

}  // namespace ilk
