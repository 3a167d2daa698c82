// Finding a call's plan, and running it.
#include "core/call.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "core/immortal.hpp"

namespace ilk::detail {
namespace {

using Mode = Binding::Mode;

/// Past this many, a function's further combinations of argument types are chosen afresh on each call.
constexpr std::size_t max_plans = 4096;

[[gnu::always_inline]] inline bool fits(const CallPlan& plan, Raw self, const Arguments& arguments) {
  if (plan.self != route_key(self) || plan.values.size() != arguments.values.size() ||
      plan.names.size() != arguments.names.size() || plan.version != tables_version.load(std::memory_order_relaxed)) {
    return false;
  }
  for (std::size_t source = 0; source < arguments.values.size(); ++source) {
    if (plan.values[source] != route_key(arguments.values[source].raw())) return false;
  }
  return arguments.names.empty() || std::ranges::equal(plan.names, arguments.names);
}

std::uint64_t hash_of(Raw self, const Arguments& arguments) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  std::uint64_t hash = route_key(self) * odd;
  for (const View& value : arguments.values) hash = (hash + route_key(value.raw())) * odd;
  for (const std::string_view name : arguments.names) hash = (hash + Name(name).hash()) * odd;
  return hash >> 32;
}

/// Fails only for a value that has been given away.
[[gnu::always_inline]] inline bool pass_directly(Mode mode, Raw from, IlkWord& passed) {
  char* address = nullptr;
  if (!from.locate(address)) return false;
  passed = mode == Mode::load ? load_scalar({from.tag, word(address)}) : word(address);
  return true;
}

Raw pass(const Binding& binding, Raw from, Temporaries& temporaries, IlkWord& passed) {
  if (binding.mode < Mode::follow)
    return pass_directly(binding.mode, from, passed) ? done() : fail_given_away(from.type());
  const Raw converted = follow(binding.route, from, temporaries);
  passed = converted.payload;
  return converted.failed() || !binding.range ? converted : check_range(converted, *binding.range);
}

/// `words` begins with the receiver's, which a free operator takes as its first argument.
[[gnu::always_inline]] inline Raw finish(const CallPlan& plan, const IlkWord* words, const CallSite& site) {
  const Overload& overload = *plan.overload;
  const std::size_t extra = overload.is_free_operator;
  try {
    if (!plan.word_result)
      return invoke(overload, pointer(words[0]), words + 1 - extra, plan.bindings.size() + extra, site);
    return {plan.word_result,
            overload.thunk(pointer(words[0]), words + 1 - extra, plan.bindings.size() + extra, nullptr)};
  } catch (...) {
    return fail_in(overload);
  }
}

/// The order in which arguments are converted: what is lost by it comes last, so that a refused call loses nothing.
enum Stage : std::uint8_t { harmless, moves, gives_away };

Stage stage_of(const Binding& binding, Raw from) {
  if (binding.route.consumes) return gives_away;
  return (from.tag & Raw::movable) && !binding.route.in_place ? moves : harmless;
}

/// Fails if the expiring argument at `source` is gone already, or if an earlier one is the same object.
Raw check_expiring(std::span<const View> values, std::size_t source) {
  const Raw value = values[source].raw();
  const auto is_same = [&](const View& other) {
    return other.raw().tag == value.tag && other.raw().payload == value.payload;
  };
  if (std::ranges::none_of(values.first(source), is_same)) return place_of(value);
  return fail(ErrorKind::lifetime, {"this ", value.type(), " cannot be moved into two parameters"});
}

[[gnu::always_inline]] inline Raw convert_and_run(const CallPlan& plan, Raw self, Raw through,
                                                  std::span<const View> values, Temporaries& temporaries) {
  const Overload& overload = *plan.overload;
  IlkWord words[ILK_MAX_PARAMETERS + 1];
  words[0] = 0;
  if (!overload.is_static) {
    if (const Raw passed = pass(plan.receiver, self, temporaries, words[0]); passed.failed())
      return within_call(passed, overload);
  }
  for (int stage = harmless, last = harmless; stage <= last; ++stage) {
    for (std::size_t position = 0; position < plan.bindings.size(); ++position) {
      const Binding& binding = plan.bindings[position];
      const View from =
          binding.mode == Mode::default_value ? overload.parameters[position].default_value : values[binding.source];
      const int own_stage = stage_of(binding, from.raw());
      last = std::max(last, own_stage);
      Raw passed = done();
      if (own_stage == stage) {
        passed = pass(binding, from.raw(), temporaries, words[position + 1]);
      } else if (stage == harmless && (from.raw().tag & Raw::movable)) {
        passed = check_expiring(values, binding.source);
      }
      if (passed.failed()) return within_parameter(passed, overload, position);
    }
    if (!plan.extents.empty() && stage == std::min<int>(last, moves)) {
      if (const Raw checked = check_extents(plan, values, words + 1); checked.failed()) return checked;
    }
  }
  return finish(plan, words, {through, values, &temporaries});
}

[[gnu::noinline]] Raw convert_and_run(const CallPlan& plan, Raw self, Raw through, std::span<const View> values) {
  Temporaries temporaries;
  return convert_and_run(plan, self, through, values, temporaries);
}

[[gnu::always_inline]] inline Raw run_inline(const CallPlan& plan, Raw self, Raw through,
                                             std::span<const View> values) {
  IlkWord words[ILK_MAX_PARAMETERS + 1];
  bool is_direct = plan.is_direct && pass_directly(plan.receiver.mode, self, words[0]);
  IlkWord* next = words;
  for (auto binding = plan.bindings.begin(); is_direct && binding != plan.bindings.end(); ++binding) {
    is_direct = pass_directly(binding->mode, values[binding->source].raw(), *++next);
  }
  return is_direct ? finish(plan, words, {through, values, nullptr}) : convert_and_run(plan, self, through, values);
}

/// Adds `plan` to the few that are tried before any other, if it is simple enough. Needs the lock.
void offer_as_quick(const Function& function, CallPlan& plan, Raw self, const Arguments& arguments) {
  constexpr std::size_t max_quick_calls = 4;
  const Overload& overload = *plan.overload;
  const std::size_t count = arguments.values.size();
  if (!arguments.names.empty() || count != plan.bindings.size() || count > QuickCall::max_arguments ||
      overload.is_free_operator || !plan.extents.empty())
    return;
  // A call with no object could choose otherwise than one with an object, if only some overloads are static.
  const bool is_mixed = self.type().kind() == Kind::none &&
                        !std::ranges::all_of(function.overloads, [](const Overload* each) { return each->is_static; });
  if (is_mixed || (!overload.is_static && plan.receiver.mode != Mode::address)) return;

  QuickCall& quick = plan.quick;
  for (std::size_t position = 0; position < count; ++position) {
    const Binding& binding = plan.bindings[position];
    const Raw from = arguments.values[position].raw();
    const Upcast* base = binding.route.upcast;
    const bool is_reference =
        binding.route.target.passing == Passing::reference || binding.route.target.passing == Passing::const_reference;
    const bool is_fixed_base = base && !base->virtual_root && is_reference && is_class(from.type()) &&
                               is_class(*binding.route.target.type) && std::in_range<std::int32_t>(base->offset);
    const bool is_number = binding.mode == Mode::follow && !binding.range &&
                           binding.route.target.passing == Passing::value &&
                           plain_builtin(*binding.route.target.type) && plain_builtin(from.type());
    if (!from.type().is_immortal() || (binding.mode >= Mode::follow && !is_fixed_base && !is_number)) return;
    quick.arguments[position] = {from.tag & ~QuickCall::ignored,
                                 is_fixed_base ? static_cast<std::int32_t>(base->offset) : 0,
                                 static_cast<std::uint8_t>(binding.mode == Mode::load ? from.type().size() : 0)};
    if (is_number) quick.converted |= 1U << position;
  }
  const CallPlan* latest = function.latest_quick_plan.load(std::memory_order_relaxed);
  quick.next = latest && latest->version == plan.version ? &latest->quick : nullptr;
  std::size_t listed = 0;
  for (const QuickCall* each = quick.next; each; each = each->next) ++listed;
  if (listed == max_quick_calls) return;
  quick.plan = &plan;
  quick.thunk = overload.thunk;
  quick.word_result = plan.word_result;
  quick.version = plan.version;
  quick.receiver_flags = static_cast<std::uint8_t>(self.tag & Raw::flags & ~QuickCall::ignored);
  quick.count = static_cast<std::uint8_t>(count);
  function.latest_quick_plan.store(&plan, std::memory_order_release);
}

/// Fills in `words` if the arguments are those of `quick`, but for the numbers that it converts.
[[gnu::always_inline]] inline bool pass_quickly(const QuickCall& quick, std::span<const View> values, IlkWord* words) {
  if (!ILK_LIKELY(quick.count == values.size())) return false;
  for (std::size_t position = 0; position < values.size(); ++position) {
    const Raw from = values[position].raw();
    const QuickCall::Argument& wanted = quick.arguments[position];
    char* address = nullptr;
    if (!ILK_LIKELY((from.tag & ~QuickCall::ignored) == wanted.tag) || !ILK_LIKELY(from.locate(address))) return false;
    words[position] = word(address) + static_cast<IlkWord>(wanted.offset);
    if (wanted.load_size) words[position] = load_scalar(address, wanted.load_size);
  }
  return true;
}

/// Gives false if a number does not fit, which is left for the general path to explain.
[[gnu::always_inline]] inline bool convert_numbers(const QuickCall& quick, std::span<const View> values,
                                                   IlkWord* words) noexcept {
  Temporaries unused;
  for (unsigned left = quick.converted; left != 0; left &= left - 1) {
    const auto position = static_cast<std::size_t>(std::countr_zero(left));
    const Route& route = quick.plan->bindings[position].route;
    const Raw number = guarded([&] { return route.step(route, values[position].raw(), unused); });
    if (!ILK_LIKELY(!number.failed())) return number.object()->release(), false;
    words[position] = number.payload;
  }
  return true;
}

[[gnu::always_inline]] inline Raw run_for_word(const QuickCall& quick, void* base, const IlkWord* words) noexcept {
  try {
    const IlkWord result = quick.thunk(base, words, quick.count, nullptr);
    return {quick.word_result, result};
  } catch (...) {
    return fail_in(*quick.plan->overload);
  }
}

/// The rest of a quick call that needs more than its thunk. It is apart so that the others keep all in registers.
[[gnu::noinline]] Raw finish_quickly(const Member& member, Raw self, const Arguments& arguments, const QuickCall& quick,
                                     IlkWord* words) noexcept {
  if (quick.converted && !convert_numbers(quick, arguments.values, words))
    return Members::slots(member).call(member, self, arguments);
  const bool is_static = MemberAccess::shortcut(member).is_static;
  void* const base = is_static ? nullptr : Members::upcast(member)(static_cast<char*>(View(self).address()));
  if (quick.word_result) return run_for_word(quick, base, words);
  try {
    return invoke(*quick.plan->overload, base, words, quick.count,
                  {is_static ? done() : self, arguments.values, nullptr});
  } catch (...) {
    return fail_in(*quick.plan->overload);
  }
}

[[gnu::noinline]] Raw plan_and_run(const Function& function, Raw self, Raw through, const Arguments& arguments) {
  if (arguments.names.size() > arguments.values.size())
    return fail(ErrorKind::wrong_arguments, {"there are more names than arguments"});
  auto plan = std::make_unique<CallPlan>();
  plan->key = hash_of(self, arguments);
  plan->version = tables_version.load(std::memory_order_relaxed);
  if (const Raw chosen = choose_overload(function, self, arguments, true, *plan); chosen.failed()) return chosen;
  plan->self = route_key(self);
  for (const View& value : arguments.values) plan->values.push_back(route_key(value.raw()));
  plan->names.assign(arguments.names.begin(), arguments.names.end());

  const CallPlan& chosen = *plan;
  if (const auto lock = lock_registry(); function.plans.size() < max_plans) {
    function.plans.insert(chosen);
    offer_as_quick(function, *plan.release(), self, arguments);
  }
  return run(chosen, self, through, arguments.values);
}

}  // namespace

Raw fail_in(const Overload& overload) noexcept {
  return guarded([&] {
    const auto where = [&overload] { return "in " + qualified_name(*overload.owner, overload.name) + ": "; };
    return within(Error::from_current_exception().detach(), {where});
  });
}

Raw run(const CallPlan& plan, Raw self, Raw through, std::span<const View> values) {
  return run_inline(plan, self, through, values);
}

Raw run_constructor(const CallPlan& plan, const View& value, Temporaries& temporaries) {
  return convert_and_run(plan, done(), done(), {&value, 1}, temporaries);
}

Raw check_extents(const CallPlan& plan, std::span<const View> values, const IlkWord* words) {
  for (const Extent& extent : plan.extents) {
    const Raw checked = check_extent(extent, *plan.overload, values[plan.bindings[extent.buffer].source].raw(), words);
    if (checked.failed()) return within_parameter(checked, *plan.overload, extent.bound);
  }
  return done();
}

Raw call(const Function& function, Raw self, Raw through, const Arguments& arguments) noexcept {
  return guarded([&] {
    const auto is_for_call = [&](const CallPlan& plan) { return fits(plan, self, arguments); };
    const CallPlan* plan = function.plans.find(hash_of(self, arguments), is_for_call);
    return plan ? run_inline(*plan, self, through, arguments.values) : plan_and_run(function, self, through, arguments);
  });
}

Raw call_member(const Member& member, Raw self, const Arguments& arguments) noexcept {
  const Shortcut& shortcut = MemberAccess::shortcut(member);
  const CallPlan* latest =
      shortcut.function ? shortcut.function->latest_quick_plan.load(std::memory_order_acquire) : nullptr;
  char* object = nullptr;
  if (ILK_LIKELY(latest) && ILK_LIKELY(arguments.names.empty()) &&
      ILK_LIKELY(latest->quick.version == tables_version.load(std::memory_order_relaxed)) &&
      (shortcut.is_static || (ILK_LIKELY(MemberAccess::holds(member, self)) && ILK_LIKELY(self.locate(object))))) {
    const std::uintptr_t receiver_flags = (shortcut.is_static ? done() : self).tag & Raw::flags & ~QuickCall::ignored;
    IlkWord words[QuickCall::max_arguments];
    for (const QuickCall* quick = &latest->quick; quick; quick = quick->next) {
      if (!ILK_LIKELY(quick->receiver_flags == receiver_flags) || !pass_quickly(*quick, arguments.values, words))
        continue;
      const Upcast& upcast = Members::upcast(member);
      if (!ILK_LIKELY(quick->word_result) || !ILK_LIKELY(!quick->converted) || !ILK_LIKELY(!upcast.virtual_root))
        return finish_quickly(member, self, arguments, *quick, words);
      return run_for_word(*quick, object ? upcast(object) : nullptr, words);
    }
  }
  return Members::slots(member).call(member, self, arguments);
}

}  // namespace ilk::detail
