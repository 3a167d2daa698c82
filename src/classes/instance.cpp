#include "classes/instance.hpp"

#include <algorithm>
#include <memory>

#include "core/call.hpp"

namespace ilk {
namespace detail {
namespace {

Raw construct_default(const Type& type, void* storage) {
  const IlkLifecycle& lifecycle = type.lifecycle();
  if (!type.is_default_constructible()) return fail_without_default(type);
  if (lifecycle.construct) lifecycle.construct(&lifecycle, storage);
  return done();
}

/// Runs the constructor that fits best in `storage` itself, as the type may be immovable.
Raw construct_in_place(const Type& type, void* storage, const Arguments& arguments) {
  const Function& constructors = table_of(type).contents->constructors;
  if (arguments.values.empty() && (type.is_default_constructible() || constructors.overloads.empty()))
    return construct_default(type, storage);
  if (constructors.overloads.empty() || arguments.names.size() > arguments.values.size()) {
    Result<Value> made = type.create_with(arguments);
    return made ? construct_from(storage, place_of(made->view().movable().raw())) : made.error().detach();
  }
  CallPlan plan{};
  if (const Raw chosen = choose_overload(constructors, done(), arguments, true, plan); chosen.failed()) return chosen;
  Temporaries temporaries;
  IlkWord words[ILK_MAX_PARAMETERS];
  for (std::size_t position = 0; position < plan.bindings.size(); ++position) {
    const Binding& binding = plan.bindings[position];
    const View from = binding.mode == Binding::Mode::default_value ? plan.overload->parameters[position].default_value
                                                                   : arguments.values[binding.source];
    Raw passed = follow(binding.route, from.raw(), temporaries);
    words[position] = passed.payload;
    if (!passed.failed() && binding.range) passed = check_range(passed, *binding.range);
    if (passed.failed()) return within_parameter(passed, *plan.overload, position);
  }
  if (const Raw checked = check_extents(plan, arguments.values, words); checked.failed()) return checked;
  plan.overload->thunk(nullptr, words, plan.bindings.size(), storage);
  return done();
}

void end_parts(Raw self, std::span<const Part> parts) noexcept {
  for (const Part& part : parts) {
    if (part.shim) link_in(self, part).ilk_instance = nullptr;
  }
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    void* storage = pointer(self.payload + part->offset);
    if (!part->stored) {
      replace(*static_cast<Raw*>(storage), empty_cell());
    } else if (const IlkLifecycle& lifecycle = part->stored->lifecycle(); lifecycle.destroy) {
      // A release has nobody to tell that a destructor threw.
      static_cast<void>(Value::adopt(guarded([&] { return lifecycle.destroy(&lifecycle, storage), done(); })));
    }
  }
}

/// Frees the instance if it fails.
[[gnu::noinline]] Raw construct_parts(Raw self, const Layout& layout, const Arguments& arguments) noexcept {
  std::memset(pointer(self.payload + sizeof(InstanceHead)), 0, layout.size - sizeof(InstanceHead));
  std::size_t made = 0;
  const Raw outcome = guarded([&] {
    Arguments unused = arguments;
    for (; made < layout.parts.size(); ++made) {
      const Part& part = layout.parts[made];
      void* storage = pointer(self.payload + part.offset);
      if (!part.stored) {
        ::new (storage) Raw(empty_cell());
        continue;
      }
      const Raw constructed = part.is_base() ? construct_in_place(*part.stored, storage, std::exchange(unused, {}))
                                             : construct_default(*part.stored, storage);
      if (constructed.failed()) return constructed;
    }
    return layout.has_shim ? link_shims(self) : done();
  });
  if (!outcome.failed()) return self;
  const Raw failure = guarded([&] { return within(outcome, {"cannot create ", self.type(), ": "}); });
  end_parts(self, std::span(layout.parts).first(made));
  Heap::free(*self.object());
  return failure;
}

Raw instance_at(void* payload) { return as_instance({Raw::counted, word(payload)}); }

void end_instance(const IlkLifecycle*, void* payload) {
  const Raw self = instance_at(payload);
  const Layout& layout = state_of(self.type()).layout;
  if (!layout.parts.empty()) end_parts(self, layout.parts);
  const InstanceHead& head = head_of(self);
  for (const Raw& value : std::span(head.values, head.capacity)) {
    if (value.tag & Raw::counted) value.object()->release();
  }
  if (head.values != pointer(self.payload + layout.size)) delete[] head.values;
  delete head.extras;
}

void* manage_instance(const IlkLifecycle*, int operation, void* payload, void* source) {
  const Raw self = instance_at(payload);
  if (operation == ILK_DELETE) return self.object()->release(), nullptr;
  for (const Part& part : state_of(self.type()).layout.parts) {
    if (!part.is_base() || !(part.stored->lifecycle().flags & ILK_CAN_SHARE)) continue;
    const IlkLifecycle& lifecycle = part.stored->lifecycle();
    return lifecycle.manage(&lifecycle, ILK_SHARE, pointer(self.payload + part.offset), source);
  }
  return nullptr;
}

const Part* first_base_of(const Layout& layout) {
  const auto found = std::ranges::find_if(layout.parts, &Part::is_base);
  return found == layout.parts.end() ? nullptr : &*found;
}

[[gnu::always_inline]] inline Raw allocate_instance(const Type& type, const Arguments& arguments) {
  const ClassState& state = state_of(type);
  const Layout& layout = state.layout;
  const std::uint32_t capacity = state.keys.size();
  const Object& object = Heap::allocate(type, layout.size + capacity * sizeof(Raw), layout.align);
  const Raw self = Raw::of(type, Raw::counted, word(Heap::payload(object)));
  auto* values = static_cast<Raw*>(pointer(self.payload + layout.size));
  ::new (Heap::payload(object)) InstanceHead{values, capacity, nullptr};
  std::uninitialized_fill_n(values, capacity, empty_cell());
  return layout.parts.empty() ? self : construct_parts(self, layout, arguments);
}

/// Passes on the instance, or releases it if `__init__` fails.
[[gnu::always_inline]] inline Raw run_init(const Entry& init, Raw self, const Arguments& arguments) {
  Value made = Value::adopt(self);
  const Raw outcome = discard(call_entry(init, self, self.type(), arguments));
  return outcome.failed() ? outcome : made.detach();
}

[[gnu::noinline]] Raw construct_through_new(const Type& type, const Arguments& arguments) {
  const Entry* make = lookup_of(type).hook(Hook::make);
  const auto call_new = [&](const Arguments& all) { return call_entry(*make, absent, type, all); };
  Value made = Value::adopt(make                                 ? with_first(value_of(type), arguments, call_new)
                            : state_of(type).layout.is_metaclass ? default_new_class(type, arguments)
                                                                 : default_new(type, arguments));
  if (made.raw().failed() || !is_instance_handle(made.raw())) return made.detach();
  const Raw self = as_instance(made.raw());
  const Entry* init = lookup_of(self.type()).hook(Hook::init);
  if (!init || std::ranges::count(state_of(self.type()).mro, &type) == 0) return made.detach();
  return run_init(*init, share_from(absent, self), arguments);
}

}  // namespace

Raw default_new(const Type& type, const Arguments& arguments) {
  const Layout& layout = state_of(type).layout;
  if (layout.is_metaclass)
    return fail(ErrorKind::wrong_type, {type, " is a metaclass, so its instances are made by type.__new__"});
  const Lookup& lookup = lookup_of(type);
  const bool are_for_init = lookup.hook(Hook::init) && !lookup.hook(Hook::make);
  const Part* base = first_base_of(layout);
  if (!base && !arguments.values.empty() && !are_for_init)
    return fail(ErrorKind::wrong_arguments, {"cannot create ", type, ": it has nothing that takes these arguments"});
  const bool is_default = !base || (are_for_init && base->stored->is_default_constructible());
  return allocate_instance(type, is_default ? Arguments{} : arguments);
}

Raw construct(const Type& type, const Arguments& arguments) {
  const Layout& layout = state_of(type).layout;
  const Lookup& lookup = lookup_of(type);
  const Entry* init = lookup.hook(Hook::init);
  // With no parts, nothing of the user's runs before `__init__`.
  if (!init || lookup.hook(Hook::make) || layout.is_metaclass || !layout.parts.empty())
    return construct_through_new(type, arguments);
  return run_init(*init, allocate_instance(type, arguments), arguments);
}

Raw call_class(const Type& type, const Arguments& arguments) {
  const Entry* hook = lookup_of(type.type()).hook(Hook::call);
  return hook ? call_entry(*hook, value_of(type), type.type(), arguments) : construct(type, arguments);
}

IlkLifecycle instance_lifecycle(const Layout& layout) noexcept {
  std::uint32_t flags = ILK_CAN_DESTROY | ILK_CAN_DELETE;
  for (const Part& part : layout.parts) flags |= part.is_base() ? part.stored->lifecycle().flags & ILK_CAN_SHARE : 0;
  return {layout.size, static_cast<std::uint32_t>(layout.align), flags, nullptr, end_instance, manage_instance};
}

Raw give_instance_away(Raw self) {
  const Layout& layout = state_of(self.type()).layout;
  const auto lacks_shim = [](const Part& part) { return part.is_base() && part.owner->is_polymorphic() && !part.shim; };
  if (!layout.has_shim || std::ranges::any_of(layout.parts, lacks_shim)) {
    return fail(ErrorKind::lifetime,
                {"C++ can delete a ", self.type(), " only through a shim; pass it as a shared_ptr, or add one"});
  }
  self.object()->retain();
  return Raw::of(self.type(), 0, self.payload);
}

}  // namespace detail

using detail::Raw;

Class class_of(const Handle& object) noexcept {
  return detail::is_instance_handle(object.raw()) ? detail::as_instance(object.raw()).type() : object.type();
}

Result<void> set_class(const Handle& instance, const Type& type) noexcept {
  using namespace detail;
  return Result<void>::adopt(guarded([&] {
    const Class old = class_of(instance);
    const auto refuse = [&](ErrorKind kind, std::string_view reason) {
      return fail(kind, {"cannot change the class of a ", old.as_type(), " to ", type, ": ", reason});
    };
    if (!is_instance_handle(instance.raw()) || !type.is_run_time_class() || old.as_type().is_immortal() ||
        type.is_immortal() || class_in(instance.raw())) {
      return refuse(ErrorKind::wrong_type, "both must come from make_class, and neither be a metaclass");
    }
    if (instance.is_read_only()) return refuse(ErrorKind::read_only, "the object is read-only");
    if (!are_interchangeable(state_of(old).layout, state_of(type).layout))
      return refuse(ErrorKind::wrong_type, "they differ in their slots, their compiled bases or having a dict");
    if (old.as_type() == type) return done();

    // The two classes number their keys differently, so the dict moves to where keys have no numbers.
    const Raw self = as_instance(instance.raw());
    InstanceExtras& extras = extras_of(self);
    if (std::ranges::count(extras.former_classes, &old.as_type(), &Ref<const Type>::get) == 0)
      extras.former_classes.emplace_back(old.as_type());
    const std::vector<Attribute> attributes = copy_dict(self);
    for (const Attribute& attribute : attributes) extras.unshared.set(attribute);
    for (Raw& cell : std::span(head_of(self).values, head_of(self).capacity)) replace(cell, empty_cell());
    Heap::retype(*self.object(), type);
    old.as_type().release();
    // Then it takes the new class's numbers. What lacks the memory for that is still found where it is.
    static_cast<void>(as_result([&] {
      for (const auto& [name, value] : attributes) store_in_dict(as_instance(self), Name(name), value);
    }));
    return done();
  }));
}

}  // namespace ilk
