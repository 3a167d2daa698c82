#include "core/function.hpp"

#include <algorithm>
#include <map>

#include <ilk/core/binding.hpp>

#include "core/container.hpp"
#include "core/immortal.hpp"
#include "core/ownership.hpp"
#include "core/trampoline.hpp"

namespace ilk {
namespace detail {
namespace {

constexpr std::string_view call_operator = "operator()";

Raw call_closure(Raw self, const Arguments& arguments) {
  const Raw place = place_of(self);
  if (place.failed()) return place;
  const auto& closure = *static_cast<const Closure*>(pointer(place.payload));
  return closure.call(closure.state, arguments);
}

/// What a C++ function that stands for a run-time callable keeps.
struct Bridge : IlkBridge {
  Value callable;
  const Type* type;
  std::atomic<std::size_t> count = 0;
};

void retain_bridge(IlkBridge* bridge) { static_cast<Bridge*>(bridge)->count.fetch_add(1, std::memory_order_relaxed); }

void release_bridge(IlkBridge* bridge) {
  auto* const counted = static_cast<Bridge*>(bridge);
  if (counted->count.fetch_sub(1, std::memory_order_acq_rel) == 1) delete counted;
}

/// C++ called this, so a failure can only be thrown.
IlkWord cross_bridge(void* self, const IlkWord* words, std::size_t count, void* storage) {
  const auto& bridge = static_cast<const Bridge&>(*static_cast<const IlkBridge*>(self));
  const Type* const type = bridge.type;
  alignas(View) char room[ILK_MAX_PARAMETERS * sizeof(View)];
  auto* views = reinterpret_cast<View*>(room);
  for (std::size_t position = 0; position < count; ++position)
    ::new (views + position) View(view_argument(type->parameters()[position], words[position]));
  Result<Value> result = bridge.callable.invoke_with({{views, count}});
  if (!result) result.error().rethrow();
  if (type->results().empty()) return 0;
  const Raw given = hand_back(*result, type->results()[0], storage);
  if (given.failed()) Error::adopt(within(given, {"the result of a ", *type, ": "})).rethrow();
  return given.payload;
}

Raw to_null_function(const Route& route, Raw, Temporaries& temporaries) {
  const Type& type = *route.target.type;
  return type.is_scalar() ? Raw::of(type, Raw::immediate, 0) : temporaries.keep(make_default(type));
}

Raw to_function_pointer(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  return place.failed() ? place : Raw::of(*route.target.type, Raw::immediate, load_scalar(place));
}

Raw to_bridged_function(const Route& route, Raw from, Temporaries& temporaries) {
  if (View(from).is_null()) return to_null_function(route, from, temporaries);
  const Type& type = *route.target.type;
  Value callable = Value::adopt(own(from));
  if (callable.raw().failed()) return callable.detach();
  const BridgeRef bridge(new Bridge{{cross_bridge, retain_bridge, release_bridge}, std::move(callable), &type});
  const auto& operations = operations_of<IlkFunctionOperations>(type);
  Blank blank(type);
  operations.wrap(&operations, blank.storage(), bridge.get());
  return temporaries.keep(blank.finish());
}

IlkWord cross_from_trampoline(void*, const IlkWord* words, std::size_t count, void* storage) {
  auto* const bridge = static_cast<IlkBridge*>(const_cast<void*>(trampoline_context()));
  return cross_bridge(bridge, words, count, storage);
}

/// The function pointers that stand for callables, by their type and the callable's Object. Nothing tells when C has
/// done with one, so they last for ever.
struct Callbacks {
  struct Callback {
    Bridge bridge;
    const void* address = nullptr;
  };
  std::map<std::pair<const Type*, IlkWord>, Callback> made;
};

Raw to_callback(const Route& route, Raw from, Temporaries& temporaries) {
  static constinit IlkBridge from_trampoline{cross_from_trampoline, [](IlkBridge*) {}, [](IlkBridge*) {}};
  if (View(from).is_null()) return to_null_function(route, from, temporaries);
  const Type& type = *route.target.type;
  const auto& operations = operations_of<IlkFunctionOperations>(type);
  if (!operations.wrap) return fail(ErrorKind::unsupported, {"a ", from.type(), " may fail, so it cannot be a ", type});
  Value callable = Value::adopt(own(from));
  if (callable.raw().failed()) return callable.detach();

  const auto lock = lock_registry();
  auto& [bridge, address] = global<Callbacks>().made[{&type, callable.raw().payload}];
  if (!address) {
    const void* entry = nullptr;
    operations.wrap(&operations, &entry, &from_trampoline);
    address = make_trampoline(entry, static_cast<IlkBridge*>(&bridge));
    if (!address) return fail(ErrorKind::unsupported, {"this system does not let ilk make a ", type});
    bridge.callable = std::move(callable);
    bridge.type = &type;
  }
  return Raw::of(type, Raw::immediate, word(address));
}

/// Where both have parameters, there must be as many, which also tells overloads on callbacks apart.
bool may_stand_for(const Type& callable, const Type& function) {
  if (callable.kind() != Kind::func) return is_callable(callable);
  return has_shape(callable, ILK_SHAPE_VARIADIC) || has_shape(function, ILK_SHAPE_VARIADIC) ||
         callable.parameters().size() == function.parameters().size();
}

}  // namespace

constinit const TypeSlots closure_slots{.call = call_closure};

View view_argument(PassedType parameter, IlkWord argument) {
  const auto [type, passing] = parameter;
  if (passing == Passing::value && type->is_scalar()) return View(Raw::of(*type, Raw::immediate, argument));
  const std::uintptr_t flag = passing == Passing::const_reference ? Raw::read_only
                              : passing == Passing::reference     ? 0
                                                                  : Raw::movable;
  return View(Raw::of(*type, flag, argument));
}

Raw hand_back(Value& value, PassedType result, void* storage) {
  const Raw from = argument(std::move(value)).raw();
  if (result.passing != Passing::value) {
    if (!(from.tag & Raw::movable)) return convert(from, *result.type, result.passing, true);
    return fail(ErrorKind::lifetime, {"a reference to it would dangle"});
  }
  Temporaries temporaries;
  const Raw converted = convert_to_store(from, *result.type, temporaries);
  return converted.failed() || result.type->is_scalar() ? converted : construct_from(storage, converted);
}

bool is_callable(const Type& type) { return TypeState::of(type).slots->call || type.find_member(call_operator); }

bool is_null_function(Raw place) noexcept {
  const Type& type = place.type();
  if (has_shape(type, ILK_SHAPE_COUNTED)) return static_cast<const Value*>(pointer(place.payload))->is_void();
  if (!structure_of(type).operations) return false;
  const auto& operations = operations_of<IlkFunctionOperations>(type);
  return operations.is_null(&operations, bytes_of(place));
}

Raw invoke_value(Raw callable, const Arguments& arguments) {
  const Type& type = callable.type();
  if (View(callable).is_null()) return fail(ErrorKind::null_value, {"cannot call a null ", type});
  if (const auto call = TypeState::of(type).slots->call) return call(callable, arguments);
  if (is_wrapper(type) || type.kind() == Kind::pointer) {
    Value content = Value::adopt(open_up(callable));
    return content.raw().failed() ? content.detach() : invoke_value(content.raw(), arguments);
  }
  if (!is_callable(type)) return fail(ErrorKind::wrong_type, {type, " cannot be called"});
  return call_attribute(callable, call_operator, arguments);
}

Raw make_function(Closure closure) noexcept {
  const Raw made = guarded([&] {
    Blank blank(builtin_types[builtin_function]);
    ::new (blank.storage()) Closure(closure);
    return blank.finish();
  });
  if (made.failed() && closure.destroy) closure.destroy(closure.state);
  return made;
}

Raw bind_method(const Member& member, Raw self) {
  return ilk::make_function([&member, object = Value(View(self))](const Arguments& arguments) {
           return member.call_with(object, arguments);
         })
      .detach();
}

Route route_to_function(Raw from, const Type& to) {
  const Type& type = from.type();
  // ilk's own closures and methods cannot stand for anything else.
  if (!structure_of(to).operations && !has_shape(to, ILK_SHAPE_COUNTED)) return {};
  if (type == type_of<std::nullptr_t>())
    return {.step = to_null_function, .rank = {to.is_scalar() ? Rank::conversion : Rank::extension}};
  if (to.is_scalar()) {
    const bool drops_noexcept = type.kind() == Kind::func && type.is_scalar() && has_shape(type, ILK_SHAPE_NOEXCEPT) &&
                                type.results().size() == to.results().size() &&
                                std::ranges::equal(structure_of(type).parts, structure_of(to).parts);
    if (drops_noexcept) return {.step = to_function_pointer, .rank = {Rank::exact, 1}};
    // It lasts for ever, so a std::function is better.
    const bool is_callback = !type.is_scalar() && may_stand_for(type, to);
    return is_callback ? Route{.step = to_callback, .rank = {Rank::extension, 1}} : Route{};
  }
  if (!may_stand_for(type, to)) return {};
  if (has_shape(to, ILK_SHAPE_COUNTED)) return route_to_held_value();
  return {.step = to_bridged_function, .rank = {Rank::extension}};
}

}  // namespace detail

WrappedCallable callable_in(View function) noexcept {
  const auto* operations =
      function.kind() == Kind::func ? function.type().operations<IlkFunctionOperations>() : nullptr;
  if (!operations || !operations->unwrap || !function.address()) return {};
  const IlkBridge* found = operations->unwrap(operations, function.address());
  if (!found || found->retain != detail::retain_bridge) return {};
  const auto& bridge = static_cast<const detail::Bridge&>(*found);
  return {bridge.callable, bridge.count.load(std::memory_order_acquire) != 1};
}

Result<Value> Handle::invoke_with(const Arguments& arguments) const noexcept {
  return Result<Value>(detail::guarded([&] { return detail::invoke_value(raw_, arguments); }));
}

}  // namespace ilk
