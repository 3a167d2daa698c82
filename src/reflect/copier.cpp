// The run of a deep copy, and how it fills classes, optionals and variants.
#include "reflect/copier.hpp"

#include <algorithm>

namespace ilk {
namespace detail {

void Copier::replace_with(void* target, const Value& value) {
  const IlkLifecycle& lifecycle = value.type().lifecycle();
  if ((lifecycle.flags & ILK_CAN_MOVE_ASSIGN) || !(lifecycle.flags & ILK_CAN_MOVE)) {
    checked(assign_from(target, expiring(value)));
    return;
  }
  if (lifecycle.destroy) lifecycle.destroy(&lifecycle, target);
  checked(construct_from(target, expiring(value)));
}

Copier::~Copier() {
  for (; !links_.empty(); links_.pop_back()) {
    const Raw link = links_.back();
    const Value ignored = Value::adopt(guarded_walk([&] {
      if (!View(link).is_void()) is_keyed(link.type()) ? View(link).clear().value() : reset_to_default(link);
      return done();
    }));
  }
}

std::optional<Value> Copier::try_copy(Raw value) {
  const Raw place = subject_of(value);
  if (View(place).is_void() || plans_.of(place.type()).form == Form::identity) return Value(View(value));
  if (place.tag & Raw::immediate) return owned(make_copy(copy_of_immediate(place)));
  const Value root = copy_of(place, type_for(place.type()));
  while (!tasks_.empty()) {
    const Task task = tasks_.back();
    tasks_.pop_back();
    run(task);
  }
  // Only the end shows which targets of weak pointers are copied.
  bool is_final = settle();
  for (const Referent& target : weak_targets_) {
    if (copies_.contains(target)) is_final &= !hindsight_.weak_targets.insert(target).second;
  }
  if (!is_final) return std::nullopt;
  for (const Task& entry : entries_) run(entry);
  return root;
}

void Copier::run(const Task& task) {
  context_ = task.context;
  try {
    (this->*task.action)(task);
  } catch (Error& error) {
    report(std::move(error));
  } catch (const Exception& exception) {
    report(exception.error());
  }
}

void Copier::report(Error failure) { checked(within_field(std::move(failure).detach(), "copy", context_.field)); }

bool Copier::copies_itself(const Type& type) {
  const TypePlan& plan = plans_.of(type);
  if (!plan.copies_itself) {
    plan.copies_itself = false;  // A type that holds itself would recurse as deep as its data.
    plan.copies_itself = has_deep_copy(type, plan);
  }
  return *plan.copies_itself;
}

bool Copier::has_deep_copy(const Type& type, const TypePlan& plan) {
  if (type.is_run_time_class()) return false;
  if (plan.form == Form::pointer || plan.form == Form::weak) return type.elem()->kind() == Kind::none;
  if (is_leaf(plan.form)) return true;
  if (plan.form == Form::interface || shares_elements(type) || !type.is_copyable()) return false;
  if (plan.form == Form::record)
    return std::ranges::all_of(plan.fields, [&](const StateField& field) { return copies_itself(*field.type); });
  return std::ranges::all_of(structure_of(type).parts, [&](PassedType part) { return copies_itself(*part.type); });
}

Value Copier::begin(Raw source, const Type& type) {
  source.tag &= ~Raw::movable;
  if (type.is_run_time_class()) return owned(TypeState::of(type).hooks->begin_copy(type));
  // A class with no key may have state beside its fields, which only its own copy knows of.
  const auto needs_copy = [&] {
    return (is_class(type) && !TypeState::of(type).key) || !type.is_default_constructible();
  };
  const bool copies = type == source.type() && (copies_itself(type) || (type.is_copyable() && needs_copy()));
  return owned(copies ? make_copy(source) : make_default(type));
}

void Copier::finish_later(Raw begun, Raw source) {
  if (begun.type() != source.type() || !copies_itself(source.type())) fill_later(begun, source, context_.field);
}

void Copier::fill_later(Raw target, Raw source, const Declaration* field) {
  source.tag &= ~Raw::movable;
  tasks_.push_back({&Copier::run_fill, Raw::of(target.type(), 0, target.payload), source, context_});
  tasks_.back().context.field = field;
}

/// The one copy of the object at `place`.
Value Copier::copy_of(Raw place, const Type& type) {
  const Referent referent{&place.type(), place.payload};
  if (const auto known = copies_.find(referent); known != copies_.end()) return known->second;
  Value copy = begin(checked(check_whole(place)), type);
  const bool will_move = std::exchange(context_.will_move, false);
  finish_later(writable_place(copy), place);
  context_.will_move = will_move;
  return copies_.emplace(referent, std::move(copy)).first->second;
}

void Copier::fill(Raw target, Raw source) {
  const Type& type = source.type();
  const TypePlan& plan = plans_.of(type);
  if (copies_itself(type) && (plan.form != Form::record || (type.lifecycle().flags & ILK_CAN_COPY_ASSIGN)))
    return overwrite(target, source);
  if (plan.form == Form::record || type.is_run_time_class()) return fill_fields(plan, target, source);
  if (plan.form == Form::interface) return fill_interface(target, source);
  if (has_elements(type)) return fill_container(target, source);
  if (plan.form != Form::choice) return fill_pointer(target, source);
  if (const std::size_t alternative = alternative_of(source))
    return fill_alternative(target, alternative, content_of(source));
  if (type.kind() != Kind::optional) checked(fail(ErrorKind::null_value, {"this ", type, " holds nothing"}));
  reset_to_default(target);
}

void Copier::overwrite(Raw target, Raw source) {
  if (source.type().lifecycle().flags & ILK_CAN_COPY_ASSIGN) {
    checked(assign_from(pointer(target.payload), source));
  } else {
    replace_with(pointer(target.payload), owned(make_copy(source)));
  }
}

void Copier::reset_to_default(Raw place) { replace_with(pointer(place.payload), owned(make_default(place.type()))); }

void Copier::fill_fields(const TypePlan& plan, Raw target, Raw source) {
  const bool has_sealed_base = std::ranges::count(plan.fields, nullptr, &StateField::declaration) != 0;
  const bool copies_bases = has_sealed_base && source.type().is_copyable();
  if (copies_bases) overwrite(target, source);
  if (source.type().is_run_time_class()) fill_dict(target, source);
  for (auto field = plan.fields.rbegin(); field != plan.fields.rend(); ++field) {
    char* to = field->location.in(pointer(target.payload));
    const char* from = field->location.in(pointer(source.payload));
    const Raw part = Raw::of(*field->type, 0, word(from));
    if (!field->declaration) {
      if (!copies_bases) checked(assign_from(to, part));
    } else if (field->is_bit_field()) {
      write_bit_field(*field->declaration, to, read_bit_field(*field->declaration, from));
    } else if (field->is_overlapping() || field->type->is_scalar()) {
      std::memcpy(to, from, field->type->size());
    } else {
      fill_later(Raw::of(*field->type, 0, word(to)), part, field->declaration);
    }
  }
}

void Copier::fill_dict(Raw target, Raw source) {
  for (const auto& [to, from] : TypeState::of(source.type()).hooks->pair_dicts(target, source))
    fill_later(Raw::of(type_of<Value>(), 0, word(to)), Raw::of(type_of<Value>(), 0, word(from)), context_.field);
}

/// `alternative` counts from 1.
void Copier::fill_alternative(Raw target, std::size_t alternative, Raw content) {
  if (alternative_of(target) == alternative) return fill_later(content_of(target), content, context_.field);
  const auto& operations = operations_of<IlkChoiceOperations>(target.type());
  const Type& type = *structure_of(target.type()).parts[alternative - 1].type;
  Blank blank(target.type());
  if (!operations.construct(&operations, blank.storage(), alternative - 1, begin(content, type).address()))
    checked(fail(ErrorKind::unsupported, {type, " cannot be moved into a ", target.type()}));
  replace_with(pointer(target.payload), owned(blank.finish()));
  finish_later(content_of(target), content);
}

}  // namespace detail

Result<Value> deep_copy(const Handle& value) noexcept {
  using namespace detail;
  return Result<Value>(guarded_walk([&] {
    for (Copier::Hindsight hindsight;;) {
      Copier copier(hindsight);
      if (std::optional<Value> copy = copier.try_copy(value.raw())) return copier.keep(), copy->detach();
    }
  }));
}

}  // namespace ilk
