// `__call__`, `__eq__`, `__hash__` and `__repr__`, as the slots through which the rest of ilk reaches any type.
#include <algorithm>

#include "classes/instance.hpp"

namespace ilk::detail {
namespace {

template <class T>
Raw result_as(Raw result, Raw self, Hook hook) {
  const Value given = Value::adopt(result);
  if (result.failed()) return Value(given).detach();
  Result<T> converted = given.as<T>();
  if (converted) return outcome_of(*std::move(converted));
  return within(converted.error().detach(),
                {"the result of ", self.type(), ".", hook_names[static_cast<std::size_t>(hook)], ": "});
}

/// The first compiled base whose own slots have `slot`, as those of a C class may.
template <class Function>
const Part* base_with(Raw self, Function TypeSlots::* slot) {
  for (const Part& part : state_of(self.type()).layout.parts) {
    if (part.is_base() && TypeState::of(*part.owner).slots->*slot) return &part;
  }
  return nullptr;
}

const TypeSlots& slots_in_base(const Part& part) { return *TypeState::of(*part.owner).slots; }
Raw base_place(Raw self, const Part& part) {
  return Raw::of(*part.owner, self.tag & Raw::read_only, self.payload + part.base_offset());
}

/// Runs `use` on the instance that `handle` leads to, as one more level of nesting.
template <class Use>
Raw on_instance(Raw handle, Use use) {
  if (!is_instance_handle(handle)) return fail_given_away(handle.type());
  const Frame frame;
  return frame.is_too_deep() ? Frame::fail_too_deep() : use(as_instance(handle));
}

Raw call_instance(Raw handle, const Arguments& arguments) {
  return on_instance(handle, [&](Raw self) {
    if (const Type* as_class = class_in(self)) return call_class(*as_class, arguments);
    if (const Entry* hook = lookup_of(self.type()).hook(Hook::call))
      return call_entry(*hook, self, self.type(), arguments);
    if (const Part* base = base_with(self, &TypeSlots::call))
      return slots_in_base(*base).call(base_place(self, *base), arguments);
    return fail(ErrorKind::wrong_type, {self.type(), " cannot be called"});
  });
}

Raw equal_instance(Raw handle, Raw other) {
  return on_instance(handle, [&](Raw self) {
    const Entry* hook = lookup_of(self.type()).hook(Hook::equal);
    return hook ? result_as<bool>(call_hook(*hook, self, View(other)), self, Hook::equal) : default_equal(self, other);
  });
}

Raw hash_instance(Raw handle) {
  return on_instance(handle, [&](Raw self) {
    const Entry* hook = lookup_of(self.type()).hook(Hook::hash);
    const Entry* equal = lookup_of(self.type()).hook(Hook::equal);
    if (equal && (!hook || hook->position > equal->position))
      return fail(ErrorKind::unsupported, {self.type(), " cannot be hashed, as it has __eq__ without __hash__"});
    if (!hook) return default_hash(self);
    const Raw hash = call_hook(*hook, self);
    if (hash.failed() || !is_signed_integer(hash.type().kind()))
      return result_as<std::uint64_t>(hash, self, Hook::hash);
    return outcome_of(static_cast<std::uint64_t>(Value::adopt(hash).as<std::int64_t>().value()));
  });
}

Raw describe_instance(Raw handle, bool for_debugging) {
  return on_instance(handle, [&](Raw self) {
    const Entry* hook = lookup_of(self.type()).hook(Hook::repr);
    if (!hook) return default_describe(self, for_debugging);
    return result_as<std::string>(call_hook(*hook, self), self, Hook::repr);
  });
}

}  // namespace

constinit const TypeSlots instance_slots{.equal = equal_instance, .hash = hash_instance, .describe = describe_instance};
constinit const TypeSlots callable_instance_slots{
    .call = call_instance, .equal = equal_instance, .hash = hash_instance, .describe = describe_instance};

void choose_type_slots(ClassState& state) noexcept {
  const auto is_callable_base = [](const Type& base) { return TypeState::of(base).slots->call != nullptr; };
  const bool callable = state.attributes.find("__call__") || std::ranges::any_of(state.bases, is_callable_base);
  const TypeSlots* chosen = callable ? &callable_instance_slots : &instance_slots;
  if (state.core.slots == chosen) return;
  state.core.slots = chosen;
  for (const Type* subclass : state.subclasses) choose_type_slots(state_of(*subclass));
}

Raw default_equal(Raw self, Raw other) {
  if (const Part* base = base_with(self, &TypeSlots::equal)) {
    const Result<Value> alike = View(other).cast(*base->owner);
    return alike ? slots_in_base(*base).equal(base_place(self, *base), alike->raw()) : outcome_of(false);
  }
  return outcome_of(is_instance_handle(other) && as_instance(other).payload == self.payload);
}

Raw default_hash(Raw self) {
  if (const Part* base = base_with(self, &TypeSlots::hash)) return slots_in_base(*base).hash(base_place(self, *base));
  if (base_with(self, &TypeSlots::equal))
    return fail(ErrorKind::unsupported, {self.type(), " cannot be hashed, as its base has equality without a hash"});
  return outcome_of(Name({reinterpret_cast<const char*>(&self.payload), sizeof self.payload}).hash());
}

Raw default_describe(Raw self, bool for_debugging) {
  if (const Part* base = base_with(self, &TypeSlots::describe))
    return slots_in_base(*base).describe(base_place(self, *base), for_debugging);
  if (const Type* as_class = class_in(self)) return make_string("<class " + std::string(as_class->name()) + ">");
  return make_string("<" + std::string(self.type().name()) + " object>");
}

}  // namespace ilk::detail
