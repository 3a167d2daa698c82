// Reading a new value, and handing its state to one that exists.
#include <algorithm>

#include "reader.hpp"

namespace ilk::json {
namespace detail {
namespace {

void hand_over_attributes(View from, View to) {
  const Namespace kept = checked(dict_of(from));
  for (const Attribute& attribute : checked(dict_of(to))) {
    if (!kept.find(attribute.name)) checked(dict_remove(to, attribute.name));
  }
  for (const Attribute& attribute : kept) checked(dict_set(to, attribute.name, attribute.value));
}

void hand_over_slot(std::string_view name, View from, View to) {
  if (const Result<Value> value = from.get(name)) return checked(to.set(name, *value));
  if (to.get(name)) checked(remove_attribute(to, name));
}

bool skips_state(const Plan& plan) {
  return plan.skips_state ||
         std::ranges::any_of(plan.fields, [](const Field& field) { return skips_state(*field.plan); });
}

bool moves_whole(const Plan& plan) {
  return plan.form != Form::record || (!skips_state(plan) && (plan.lifecycle->flags & ILK_CAN_MOVE_ASSIGN));
}

/// Goes field by field where some state must stay, or the class cannot be assigned.
void hand_over(const Plan& plan, View from, View to) {
  if (moves_whole(plan)) return checked(to.assign(from.movable()));
  for (const Field& field : plan.fields) {
    if (field.may_be_unset) {
      hand_over_slot(field.stored.member->name(), from, to);
      continue;
    }
    const Value value = checked(field.stored.load(from));
    const bool is_in_place = field.stored.member->kind() == MemberKind::field && value.can_addr();
    if (is_in_place) {  // Through its address, as it may be const.
      hand_over(*field.plan, field.plan->view(value.address()),
                field.plan->view(checked(field.stored.load(to)).address()));
    } else {
      checked(field.stored.store(to, value));
    }
  }
  if (plan.has_dict) hand_over_attributes(from, to);
}

/// So that `hand_over` does not stop half way.
void check_assignable(const Plan& plan) {
  if (!moves_whole(plan)) {
    for (const Field& field : plan.fields) check_assignable(*field.plan);
  } else if (!(plan.lifecycle->flags & (ILK_CAN_MOVE_ASSIGN | ILK_CAN_COPY_ASSIGN))) {
    throw Error(ErrorKind::unsupported, words(plan.type->name(), " cannot be assigned, so read a new value instead"));
  }
}

}  // namespace

Value read_from_line(const Type& type, Text text, const ReadOptions& options, std::size_t first_line) {
  const PerThread<Plans> plans;
  plans->refresh();
  return Reader(*plans, text, options, first_line).read_document(type);
}

}  // namespace detail

using detail::checked;

Result<Value> read(const Type& type, Text text, const ReadOptions& options) noexcept {
  return as_result([&]() -> Result<Value> { return detail::read_from_line(type, text, options, 1); });
}

Result<void> read_into(const Handle& target, Text text, const ReadOptions& options) noexcept {
  return as_result([&]() -> Result<void> {
    if (!target.can_set())
      return Error(ErrorKind::read_only, detail::words("this ", target.type().name(), " is read-only"));
    const View whole = checked(whole_object(View(target.raw())));
    const detail::PerThread<detail::Plans> plans;
    plans->refresh();
    const detail::Plan& plan = plans->of(whole.type());
    detail::check_assignable(plan);
    const Value made = detail::Reader(*plans, text, options, 1).read_document(whole.type());
    if (made.type() != whole.type()) {
      return Error(ErrorKind::wrong_type, detail::words("the text holds a ", made.type().name(),
                                                        ", and the target is a ", whole.type().name()));
    }
    detail::hand_over(plan, made, whole);
    return {};
  });
}

}  // namespace ilk::json
