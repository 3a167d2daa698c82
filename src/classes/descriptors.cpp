#include "classes/descriptors.hpp"

#include <array>
#include <memory>

#include "classes/class_state.hpp"
#include "core/immortal.hpp"
#include "core/ownership.hpp"

namespace ilk {
namespace detail {
namespace {

template <class Payload>
constexpr IlkLifecycle descriptor_lifecycle{sizeof(Payload),
                                            alignof(Payload),
                                            ILK_CAN_DESTROY | ILK_STAYS_INLINE,
                                            nullptr,
                                            [](const IlkLifecycle*, void* payload) {
                                              if constexpr (std::is_same_v<Payload, MethodBody*>) {
                                                Frame::end(*static_cast<Payload*>(payload));
                                              } else {
                                                std::destroy_at(static_cast<Payload*>(payload));
                                              }
                                            },
                                            nullptr};

/// A method that is called by itself belongs to the first class that holds it, among those of its first argument.
const Type* find_holder(Raw method, const Arguments& arguments) {
  if (arguments.values.empty()) return nullptr;
  const Type* as_class = class_in(arguments.values[0].raw());
  const Class of_argument = class_of(arguments.values[0]);
  for (const Type* start : {as_class, &of_argument.as_type()}) {
    if (!start || !start->is_run_time_class()) continue;
    for (const Entry& entry : lookup_of(*start).entries) {
      if (entry.body == &body_of(View(method))) return entry.owner;
    }
  }
  return nullptr;
}

Raw call_plain_method(Raw method, const Arguments& arguments) {
  return run_method(body_of(View(method)), absent, find_holder(method, arguments), arguments);
}

Raw call_bound_method(Raw bound, const Arguments& arguments) {
  const auto [method, self, owner] = payload_of<BoundMethodState>(View(bound));
  return run_method(body_of(method), self.raw(), owner.get(), arguments);
}

constexpr TypeSlots plain_method_slots{.call = call_plain_method};
constexpr TypeSlots bound_method_slots{.call = call_bound_method};

const Type& make_role_type(const char* name, const IlkLifecycle& lifecycle, const TypeSlots* callable = nullptr) {
  const auto lock = lock_registry();
  const Type& type = TypeState::make();
  TypeState::offer(type, &lifecycle);
  if (callable) {
    TypeState::of(type).slots = callable;
    TypeState::define(type, {.kind = Kind::func, .flags = ILK_SHAPE_VARIADIC});
  }
  TypeState::complete(type, name, {});
  return type;
}

/// In the order of Role.
const std::array<const Type*, 7>& role_types() {
  static const std::array<const Type*, 7> types{
      nullptr,
      &make_role_type("ilk::Method", descriptor_lifecycle<MethodBody*>, &plain_method_slots),
      &make_role_type("ilk::ClassMethod", descriptor_lifecycle<Value>),
      &make_role_type("ilk::StaticMethod", descriptor_lifecycle<Value>),
      &make_role_type("ilk::Property", descriptor_lifecycle<PropertyState>),
      &make_role_type("ilk::SlotDescriptor", descriptor_lifecycle<SlotState>),
      &make_role_type("ilk::BoundMethod", descriptor_lifecycle<BoundMethodState>, &bound_method_slots)};
  return types;
}

template <class Payload, class... Parts>
Raw make_with_role(Role role, Parts&&... parts) noexcept {
  return guarded([&] {
    Blank blank(*role_types()[static_cast<std::size_t>(role)]);
    ::new (blank.storage()) Payload{std::forward<Parts>(parts)...};
    return blank.finish();
  });
}

Raw wrap_method(Role role, Raw method) noexcept {
  if (View(method).is_void()) return fail(ErrorKind::null_value, {"expected something to call, got no value"});
  return make_with_role<Value>(role, Value(View(method)));
}

}  // namespace

[[gnu::tls_model("initial-exec")]] thread_local constinit Frame* Frame::innermost = nullptr;

Raw Frame::fail_too_deep() noexcept {
  return guarded([] {
    return fail(ErrorKind::unsupported, {"cannot call ", running(), ": methods and hooks are nested more than ",
                                         std::size_t{max_method_depth}, " deep, which suggests endless recursion"});
  });
}

void Frame::end(MethodBody* body) noexcept {
  Frame* outermost = nullptr;
  for (Frame* frame = innermost; frame; frame = frame->caller_) {
    if (frame->body_ == body) outermost = frame;
  }
  if (outermost) {
    outermost->owns_body_ = true;
  } else {
    body->destroy(body);
  }
}

std::string Frame::running() {
  const auto lock = lock_registry();
  const MethodBody* body = innermost ? innermost->body_ : nullptr;
  return body && !body->name.empty() ? body->name : "a method";
}

Raw fail_in_method() noexcept {
  try {
    throw;
  } catch (const Exception& exception) {
    return Error(exception.error()).detach();
  } catch (...) {
    const Raw failure = Error::from_current_exception().detach();
    return guarded([&] { return within(failure, {"in ", Frame::running(), ": "}); });
  }
}

Raw fail_method_arity(std::size_t wanted, bool takes_more, Raw first, const Arguments& rest) noexcept {
  return guarded([&] {
    if (!takes_more && !rest.names.empty()) {
      return fail(ErrorKind::wrong_arguments,
                  {"cannot call ", Frame::running(), ": it has no parameter ", in_quotes(rest.names[0])});
    }
    const std::size_t given = rest.values.size() - rest.names.size() + !is_absent(first);
    return fail(
        ErrorKind::wrong_arguments,
        {"cannot call ", Frame::running(), ": it takes ", std::string_view(takes_more ? "at least " : ""), wanted,
         std::string_view(wanted == 1 ? " argument" : " arguments"), ", any self included, and got ", given});
  });
}

Raw fail_method_parameter(Error error, std::size_t position) noexcept {
  return guarded([&] {
    return within(Error(error).detach(), {"cannot call ", Frame::running(), ": parameter ", position + 1, ": "});
  });
}

Raw regroup_and_run(MethodBody& body, Raw first, const Type* owner, const Arguments& rest) noexcept {
  return guarded([&] {
    if (rest.names.size() > rest.values.size())
      return fail(ErrorKind::wrong_arguments, {"there are more names than arguments"});
    if (!is_absent(first))
      return with_first(first, rest, [&](const Arguments& all) { return run_body(body, absent, owner, all); });
    if (!body.takes_first || rest.values.size() == rest.names.size()) return run_body(body, absent, owner, rest);
    return run_body(body, rest.values[0].raw(), owner, {rest.values.subspan(1), rest.names});
  });
}

Raw make_method(MethodBody* body) noexcept {
  const Raw made = make_with_role<MethodBody*>(Role::method, body);
  if (made.failed()) body->destroy(body);
  return made;
}

Raw make_method_from(Raw callable) noexcept {
  return guarded([&] {
    Value kept = Value::adopt(keep(callable));
    if (kept.raw().failed() || kept.is_void() || role_of(kept) == Role::method) return kept.detach();
    if (!is_callable(kept.type())) return fail(ErrorKind::wrong_type, {kept.type(), " cannot be called"});
    return method([kept](const Arguments& arguments) { return kept.invoke_with(arguments); }).detach();
  });
}

Raw make_class_method(Raw method) noexcept { return wrap_method(Role::class_method, method); }
Raw make_static_method(Raw method) noexcept { return wrap_method(Role::static_method, method); }

Raw make_property(Raw getter, Raw setter, Raw deleter) noexcept {
  return make_with_role<PropertyState>(Role::property, Value(View(getter)), Value(View(setter)), Value(View(deleter)));
}

Value make_slot(const Slot& slot, std::size_t offset, std::size_t part) {
  return Result<Value>(make_with_role<SlotState>(Role::slot, slot, offset, part)).value();
}

Raw make_bound_method(const Value& method, Raw self, const Type& owner) {
  return make_with_role<BoundMethodState>(Role::bound_method, method, Value(View(self)), Ref<const Type>(owner));
}

Raw keep(Raw value) noexcept {
  return guarded([&] {
    if (is_instance_handle(value)) return Value(View(as_instance(value))).detach();
    return own(value);
  });
}

void name_methods(const Value& value, std::string_view class_name, std::string_view name) {
  const Role role = role_of(value);
  if (role == Role::method && body_of(value).name.empty()) {
    body_of(value).name.append(class_name).append(".").append(name);
  } else if (role == Role::class_method || role == Role::static_method) {
    name_methods(payload_of<Value>(value), class_name, name);
  } else if (role == Role::property) {
    const auto& [getter, setter, deleter] = payload_of<PropertyState>(value);
    for (const Value* accessor : {&getter, &setter, &deleter}) name_methods(*accessor, class_name, name);
  }
}

}  // namespace detail

Role role_of(const Handle& value) noexcept {
  if (!value.can_addr()) return Role::none;
  const auto& types = detail::role_types();
  for (std::size_t role = 1; role < types.size(); ++role) {
    if (types[role] == &value.type()) return static_cast<Role>(role);
  }
  return Role::none;
}

bool has_setter(const Handle& value) noexcept {
  return role_of(value) == Role::property && !detail::payload_of<detail::PropertyState>(value).setter.is_void();
}

Value bound_self(const Handle& value) noexcept {
  return role_of(value) == Role::bound_method ? detail::payload_of<detail::BoundMethodState>(value).self : Value();
}

}  // namespace ilk
