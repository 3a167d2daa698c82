// Making, changing and ending a class.
#include <algorithm>
#include <memory>

#include "classes/instance.hpp"
#include "core/immortal.hpp"

namespace ilk {
namespace detail {
namespace {

/// Runs `use` on the instance or class that `handle` leads to.
template <auto use, class... Rest>
Raw by_name(Raw handle, std::string_view name, Rest... rest) {
  return is_instance_handle(handle) ? use(as_instance(handle), Name(name), rest...) : fail_given_away(handle.type());
}

constexpr ClassHooks class_hooks{
    by_name<get_from>,   by_name<set_on, Raw>, by_name<call_on, const Arguments&>,
    call_class,          core_table_of,        [](Raw place) { return give_instance_away(as_instance(place)); },
    begin_instance_copy, pair_dicts,           [](Raw self) { return !copy_dict(self).empty(); }};

void end_class(const IlkLifecycle*, void* payload) {
  ClassState& state = state_of(*static_cast<const Type*>(static_cast<const Object*>(payload) - 1));
  const auto metaclass = Ref<const Type>::adopt(&state.type().type());
  {
    const auto lock = lock_registry();
    unlink_from_bases(state);
  }
  delete state.lookup.load();
  delete state.core_table.load();
  delete &state;
}

constexpr IlkLifecycle class_object_lifecycle{
    sizeof(Type) - sizeof(Object), alignof(Object), ILK_CAN_DESTROY, nullptr, end_class, nullptr};

/// As in Python, these two need not say how they bind.
void wrap_implicitly(Namespace& body) {
  if (const Value* make = body.find("__new__"); make && role_of(*make) == Role::method)
    body.set("__new__", static_method(*make));
  if (const Value* hook = body.find("__init_subclass__"); hook && role_of(*hook) == Role::method)
    body.set("__init_subclass__", class_method(*hook));
}

Raw announce_names(const Class& made) {
  std::vector<Attribute> descriptors;  // The hooks may change the class.
  for (const Attribute& attribute : state_of(made).attributes) {
    if (hook_of(attribute.value, Hook::set_name)) descriptors.push_back(attribute);
  }
  for (const auto& [name, descriptor] : descriptors) {
    const Entry* hook = hook_of(descriptor, Hook::set_name);
    if (!hook) continue;
    const Raw outcome = discard(call_hook(*hook, as_instance(descriptor.raw()), made, name));
    if (outcome.failed()) return within(outcome, {"attribute ", in_quotes(name), ": "});
  }
  return done();
}

Raw announce_subclass(const Class& made, const Arguments& keywords) {
  const auto listens = [](const Type* ancestor) {
    return !ancestor->is_immortal() && state_of(*ancestor).attributes.find("__init_subclass__");
  };
  if (keywords.values.empty() && std::ranges::none_of(std::span(state_of(made).mro).subspan(1), listens)) return done();
  return discard(detach(super(made, made).call_with("__init_subclass__", keywords)));
}

Error within_class(Error error, std::string_view name) {
  return Error::adopt(within(std::move(error).detach(), {"cannot make the class ", name, ": "}));
}

Result<Class> class_from(Raw made, const Type& metaclass) {
  const Result<Value> given(made);
  if (!given) return given.error();
  Result<Class> result = as_class(*given);
  if (result) return result;
  return Error::adopt(within(result.error().detach(), {"the result of the metaclass ", metaclass, ": "}));
}

}  // namespace

ClassState& ClassState::make(std::string_view name, const Type* metaclass, bool is_counted) {
  std::unique_ptr<ClassState> state(new ClassState);
  state->name = name;
  state->core.name = state->name.c_str();
  state->core.hooks = &class_hooks;
  if (metaclass) metaclass->retain();
  TypeState::make_class(state->storage, metaclass ? *metaclass : *reinterpret_cast<const Type*>(state->storage),
                        state->core, state->lifecycle, is_counted);
  return *state.release();
}

void finish_class(ClassState& state) {
  state.lifecycle = state.layout.is_metaclass ? class_object_lifecycle : instance_lifecycle(state.layout);
  state.weak_self = WeakRef::to(state.type()).value();
  const auto lock = lock_registry();
  for (const auto& [name, value] : state.attributes) name_methods(value, state.name, name);
  choose_type_slots(state);
  link_to_bases(state);
}

Result<const Type&> choose_metaclass(const Type& metaclass, const Bases& bases) {
  const auto derives = [](const Type& type, const Type& base) {
    return std::ranges::count(state_of(type).mro, &base) != 0;
  };
  if (!metaclass.is_run_time_class() || !state_of(metaclass).layout.is_metaclass)
    return Error::adopt(fail(ErrorKind::wrong_type, {metaclass, " is no metaclass, as it does not derive from type"}));
  const Type* chosen = &metaclass;
  for (const Type& base : bases) {
    if (!base.is_run_time_class() || derives(*chosen, base.type())) continue;
    if (!derives(base.type(), *chosen)) {
      return Error::adopt(fail(ErrorKind::wrong_type, {"the metaclasses ", *chosen, " and ", base.type(),
                                                       " conflict, as neither derives from the other"}));
    }
    chosen = &base.type();
  }
  return *chosen;
}

Result<Class> define_class(const Type& metaclass, std::string_view name, const Bases& bases, Namespace body,
                           const Arguments& keywords) {
  if (name.empty() || name.find('\0') != std::string_view::npos)
    return Error(ErrorKind::syntax,
                 "the name of a class cannot be empty or hold a null, as " + in_quotes(name) + " does");
  ClassState& state = ClassState::make(name, &metaclass, true);
  const auto reference = Ref<const Type>::adopt(&state.type());
  state.bases = bases.empty() ? Bases{object_class()} : bases;

  Result<std::vector<const Type*>> mro = linearise(state.type(), state.bases);
  if (!mro) return within_class(mro.error(), name);
  Result<Layout> layout = inherited_layout(state.bases);
  if (!layout) return within_class(layout.error(), name);
  if (const Result<void> added = add_slots(*layout, state.type(), body); !added)
    return within_class(added.error(), name);
  wrap_implicitly(body);
  state.mro = *std::move(mro);
  state.layout = *std::move(layout);
  state.attributes = std::move(body);
  finish_class(state);

  Class made(state.type());
  Raw announced = announce_names(made);
  if (!announced.failed()) announced = announce_subclass(made, keywords);
  if (announced.failed()) return within_class(Error::adopt(announced), name);
  return made;
}

Raw default_new_class(const Type& metaclass, const Arguments& arguments) {
  if (arguments.values.size() != 3 + arguments.names.size())
    return fail(ErrorKind::wrong_arguments, {"cannot call ", metaclass, ": it takes a name, bases and a namespace"});
  const Result<std::string> name = arguments.values[0].as<std::string>();
  if (!name) return within(name.error().detach(), {"the name of a class: "});
  const Result<Bases> bases = as_bases(arguments.values[1]);
  if (!bases) return within_class(bases.error(), *name).detach();
  const Result<const Namespace&> body = arguments.values[2].as<const Namespace&>();
  if (!body) return within_class(body.error(), *name).detach();
  const Result<const Type&> chosen = choose_metaclass(metaclass, *bases);
  if (!chosen) return within_class(chosen.error(), *name).detach();
  if (const Entry* make = *chosen == metaclass ? nullptr : lookup_of(*chosen).hook(Hook::make)) {
    return with_first(value_of(*chosen), arguments,
                      [&](const Arguments& all) { return call_entry(*make, absent, *chosen, all); });
  }
  return outcome_of(define_class(*chosen, *name, *bases, *body, {arguments.values.subspan(3), arguments.names}));
}

Raw check_changeable(const Type& type) {
  if (type.is_run_time_class() && !type.is_immortal()) return done();
  return fail(ErrorKind::unsupported, {type, " is not a class that can be changed"});
}

Raw change_class(const Type& type, std::string_view name, Raw value) {
  if (const Raw refusal = check_changeable(type); refusal.failed()) return refusal;
  ClassState& state = state_of(type);
  Value kept = is_absent(value) ? Value() : Value::adopt(keep_in(value_of(type), value));
  if (kept.raw().failed()) return within(kept.detach(), {"cannot set ", type, ".", name, ": "}, name);
  const Value* current = state.attributes.find(name);
  if (!current && is_absent(value)) return fail_no_attribute(value_of(type), name);

  const Value old = current ? *current : Value();  // It ends last, as that may run code that uses the class.
  // Tables point to the value, so they need not hear of it. Call sites do depend on whether it is plain.
  if (current && !is_absent(value) && role_of(old) == Role::none && role_of(kept) == Role::none &&
      is_plain_value(old) == is_plain_value(kept)) {
    const_cast<Value&>(*current) = std::move(kept);
    return done();
  }
  const auto lock = lock_registry();
  const std::string own_name(name);
  forget_lookups(type);
  name_methods(kept, state.name, own_name);
  if (is_absent(value)) {
    state.attributes.erase(own_name);
  } else {
    state.attributes.set(own_name, kept);
  }
  if (own_name == "__call__") choose_type_slots(state);
  return done();
}

Value list_of(const std::vector<Class>& classes) {
  return Value::of(std::vector<Value>(classes.begin(), classes.end()));
}

}  // namespace detail

using detail::Raw;

Result<Class> make_class(std::string_view name, const Bases& bases, Namespace body, const Type& metaclass) noexcept {
  return detail::guarded([&]() -> Result<Class> {
    const Result<const Type&> chosen = detail::choose_metaclass(metaclass, bases);
    if (!chosen) return detail::within_class(chosen.error(), name);
    if (chosen->is_immortal()) return detail::define_class(*chosen, name, bases, std::move(body), {});
    const std::string own_name(name);
    const Value list = detail::list_of(bases);
    return detail::class_from(detail::detach(chosen->create(own_name, list, body)), *chosen);
  });
}

Result<Class> as_class(const Handle& value) noexcept {
  if (const Type* type = detail::class_in(value.raw())) return Class(*type);
  if (value.kind() == Kind::interface) {
    if (const Result<View> held = View(value.raw()).elem()) return as_class(*held);
  }
  return Error::adopt(detail::fail(ErrorKind::wrong_type, {"expected a class, got ", value.type()}));
}

Result<Bases> as_bases(const Handle& value) noexcept {
  return detail::guarded([&]() -> Result<Bases> {
    if (value.type() == type_of<Bases>()) return value.as<Bases>();
    const Result<std::size_t> count = value.len();
    if (!count) return Error::adopt(detail::fail(ErrorKind::wrong_type, {"expected classes, got ", value.type()}));
    Bases bases;
    for (std::size_t position = 0; position < *count; ++position) {
      const Result<View> element = View(value.raw()).index(position);
      if (!element) return element.error();
      Result<Class> base = as_class(*element);
      if (!base) return base.error();
      bases.push_back(*std::move(base));
    }
    return bases;
  });
}

Result<void> Class::clear() const noexcept {
  return Result<void>::adopt(detail::guarded([&] {
    if (const Raw refusal = detail::check_changeable(*this); refusal.failed()) return refusal;
    detail::ClassState& state = detail::state_of(*this);
    Namespace kept;  // After the swap it has the old attributes, which end once the lock has.
    for (const Attribute& attribute : state.attributes) {
      if (role_of(attribute.value) == Role::slot) kept.set(attribute);
    }
    const auto lock = detail::lock_registry();
    detail::forget_lookups(*this);
    std::swap(state.attributes, kept);
    detail::choose_type_slots(state);
    return detail::done();
  }));
}

}  // namespace ilk
