#include <ilk/core/binding.hpp>

#include <algorithm>

#include "core/call.hpp"
#include "core/ownership.hpp"

namespace ilk {

Result<Choice> Choice::among(std::span<const Overload* const> overloads, View object,
                             const Arguments& arguments) noexcept {
  return detail::guarded([&]() -> Result<Choice> {
    if (overloads.empty()) return Error(ErrorKind::no_matching_overload, "there is no overload to choose");
    if (arguments.names.size() > arguments.values.size())
      return Error(ErrorKind::wrong_arguments, "there are more names than arguments");
    detail::Function function;
    function.overloads.assign(overloads.begin(), overloads.end());
    const auto plan = std::make_shared<detail::CallPlan>();
    const detail::Raw chosen = detail::choose_overload(function, object.raw(), arguments, true, *plan);
    if (chosen.failed()) return Error::adopt(chosen);
    Choice choice;
    choice.plan_ = plan;
    return choice;
  });
}

const Overload& Choice::overload() const noexcept { return *plan_->overload; }

Result<Value> Choice::call(View object, std::span<const View> values) const noexcept {
  const detail::Raw self = plan_->overload->is_static ? detail::done() : object.raw();
  return Result<Value>(detail::guarded([&] { return detail::run(*plan_, self, self, values); }));
}

Result<void> Choice::check(std::span<const View> values) const noexcept {
  using namespace detail;
  const CallPlan& plan = *plan_;
  const auto is_left_out = [&](std::size_t position) {
    const Binding& binding = plan.bindings[position];
    return binding.mode == Binding::Mode::default_value || (values[binding.source].raw().tag & Raw::movable);
  };
  return Result<void>::adopt(guarded([&] {
    Temporaries temporaries;
    IlkWord words[ILK_MAX_PARAMETERS] = {};
    for (std::size_t position = 0; position < plan.bindings.size(); ++position) {
      if (is_left_out(position)) continue;
      const Binding& binding = plan.bindings[position];
      Raw passed = follow(binding.route, values[binding.source].raw(), temporaries);
      words[position] = passed.payload;
      if (!passed.failed() && binding.range) passed = check_range(passed, *binding.range);
      if (passed.failed()) return within_parameter(passed, *plan.overload, position);
    }
    return std::ranges::any_of(plan.extents, is_left_out, &Extent::buffer) ? done()
                                                                           : check_extents(plan, values, words);
  }));
}

bool Choice::checks_lengths() const noexcept { return !plan_->extents.empty(); }

std::optional<std::size_t> Choice::word_count() const noexcept {
  return plan_->extents.empty() ? std::optional(plan_->bindings.size()) : std::nullopt;
}

Result<Value> Choice::call_with_words(const IlkWord* words) const noexcept {
  using namespace detail;
  const Overload& chosen = *plan_->overload;
  const std::size_t extra = chosen.is_free_operator;
  try {
    return Result<Value>(
        invoke(chosen, pointer(words[0]), words + 1 - extra, plan_->bindings.size() + extra, {done(), {}, nullptr}));
  } catch (...) {
    return Result<Value>(fail_in(chosen));
  }
}

bool has_own_equality(const Type& type) noexcept { return detail::TypeState::of(type).slots->equal != nullptr; }

std::optional<int> conversion_cost(View value, PassedType to) {
  const detail::Route route = detail::find_route(value.raw(), to);
  if (!route) return std::nullopt;
  return route.rank.tier * 256 + route.rank.order;
}

bool is_aggregate(const Type& type) noexcept { return detail::TypeState::of(type).is_aggregate; }

Result<Value> value_at(View place) noexcept {
  using namespace detail;
  return Result<Value>(guarded([&] {
    const Raw found = place_of(place.raw());
    if (found.failed()) return found;
    if (!(found.tag & Raw::movable) || place.type().is_scalar() || place.kind() == Kind::interface)
      return present({found.tag & ~Raw::movable, found.payload}, Heap::owner_of(place.raw()));
    const Raw moved = make_copy(found);
    return !moved.failed() && points_to_object(place.type()) ? unwrap(moved) : moved;
  }));
}

Result<Value> held_by(View place, std::shared_ptr<void> owner) noexcept {
  using namespace detail;
  return Result<Value>(guarded([&] {
    const Raw found = place_of(place.raw());
    if (found.failed()) return found;
    void* const address = pointer(found.payload);
    if (const IlkLifecycle& lifecycle = place.type().lifecycle(); lifecycle.flags & ILK_CAN_SHARE)
      lifecycle.manage(&lifecycle, ILK_SHARE, address, &owner);
    Raw held = Heap::hold(place.type(), address, Holding::shared, Value::of(std::move(owner)).detach().object());
    held.tag |= found.tag & Raw::read_only;
    return held;
  }));
}

}  // namespace ilk
