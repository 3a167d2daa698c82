#include "reflect/copier.hpp"

#include <algorithm>

#include <ilk/reflect/values.hpp>

#include "core/function.hpp"
#include "reflect/composed.hpp"

namespace ilk {
namespace detail {
namespace {

Value owned(Raw counted) { return Value::adopt(checked(counted)); }

Raw writable_place(const Handle& value) { return Raw::of(value.type(), 0, word(value.address())); }
Raw expiring(const Value& value) { return Raw::of(value.type(), Raw::movable, word(value.address())); }

/// Moves `value` to `target`, even if its type cannot be assigned.
void replace_with(void* target, const Value& value) {
  const IlkLifecycle& lifecycle = value.type().lifecycle();
  if ((lifecycle.flags & ILK_CAN_MOVE_ASSIGN) || !(lifecycle.flags & ILK_CAN_MOVE)) {
    checked(assign_from(target, expiring(value)));
    return;
  }
  if (lifecycle.destroy) lifecycle.destroy(&lifecycle, target);
  checked(construct_from(target, expiring(value)));
}

/// A default value that `delete` can end. It is made where it will stay, as its constructor may hand out `this`.
Raw new_default(const Type& type) {
  const IlkLifecycle& lifecycle = type.lifecycle();
  const auto deallocate = [&](void* storage) { deallocate_as_new(type, storage); };
  std::unique_ptr<void, decltype(deallocate)> storage(allocate_as_new(type), deallocate);
  std::memset(storage.get(), 0, lifecycle.size);
  if (lifecycle.construct) lifecycle.construct(&lifecycle, storage.get());
  return Raw::of(type, 0, word(storage.release()));
}

/// Whether an entry can be found again by its key, and never moves.
bool has_stable_entries(const Type& map) {
  const char* name = structure_of(map).template_name;
  return name && (name == std::string_view("std::map") || name == std::string_view("std::unordered_map"));
}

}  // namespace

void write_bit_field(const Declaration& field, void* address, IlkWord scalar) {
  auto* bytes = static_cast<char*>(address);
  for (unsigned bit = field.first_bit; bit < field.first_bit + field.bit_width; ++bit, scalar >>= 1) {
    const int mask = 1 << bit % 8;
    bytes[bit / 8] = static_cast<char>((bytes[bit / 8] & ~mask) | (scalar & 1 ? mask : 0));
  }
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

/// What has an identity, or no content that could be copied.
bool Copier::shares(Raw place) {
  const Type& type = place.type();
  const bool is_fixed = type.kind() == Kind::string || (is_callable(type) && !type.is_run_time_class());
  return plans_.of(type).form == Form::identity || (is_fixed && !type.is_copyable());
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

/// The copy of a counted value, seen as the same class of its hierarchy.
Value Copier::copy_of_counted(Raw counted) {
  const Raw place = counted.type().kind() == Kind::interface ? checked(place_of(counted)) : subject_of(counted);
  if (shares(place)) return Value(View(counted));
  return copy_of(place, type_for(place.type())).cast(type_for(counted.type())).value();
}

void Copier::fill_interface(Raw target, Raw source) {
  const Raw held = static_cast<const Value*>(pointer(source.payload))->raw();
  *static_cast<Value*>(pointer(target.payload)) =
      held.tag & Raw::immediate ? Value::adopt(copy_of_immediate(held)) : copy_of_counted(held);
  links_.push_back(target);
}

/// For shared or weak pointers.
void Copier::point_to_same(Raw target, Raw source) {
  if (target.type() == source.type()) return overwrite(target, source);
  reset_to_default(target);
  const auto &from = operations_of<IlkPointerOperations>(source.type()),
             &to = operations_of<IlkPointerOperations>(target.type());
  std::shared_ptr<void> owner;
  from.yield(&from, pointer(source.payload), &owner);
  if (!owner) return;
  if (target.type().elem() != source.type().elem())
    checked(fail(ErrorKind::lifetime, {"it refers to an old ", *source.type().elem(), " that the value does not own"}));
  to.adopt(&to, pointer(target.payload), owner.get(), &owner);
}

void Copier::fill_pointer(Raw target, Raw source) {
  const Type& type = target.type();
  const Raw object = owned_by(source);
  const Referent referent{&object.type(), object.payload};
  if (has_shape(type, ILK_SHAPE_WEAK) && !copies_.contains(referent) && !hindsight_.weak_targets.contains(referent)) {
    weak_targets_.push_back(referent);
    return point_to_same(target, source);
  }
  if (target_of(target)) reset_to_default(target);
  if (View(object).is_void()) return;
  links_.push_back(target);
  if (has_shape(type, ILK_SHAPE_COUNTED)) {
    Value copy = copy_of_counted(counted_target(source));
    if (type != source.type() && !copy.is_a(*type.elem()))
      checked(fail(ErrorKind::wrong_type, {"expected ", *type.elem(), ", got ", copy.type()}));
    *static_cast<const Object**>(pointer(target.payload)) = copy.detach().object();
    return;
  }
  if (is_shared(source.type()) && !copies_.contains(referent) && shares(object)) return point_to_same(target, source);
  const auto& operations = operations_of<IlkPointerOperations>(type);
  if (!operations.adopt) checked(fail(ErrorKind::unsupported, {type, " has a deleter of its own"}));
  if (object.type().kind() == Kind::opaque && (object.type().lifecycle().flags & ILK_CAN_DELETE))
    checked(fail(ErrorKind::unsupported, {object.type(), " is not described, so its real class is unknown"}));

  const Type& elem = *type.elem();
  const bool is_plain = object.type() == *source.type().elem() && !object.type().is_polymorphic();
  const Type& wanted = is_plain ? elem : type_for(object.type());
  const Value shared = is_shared(type) ? copy_of(object, wanted) : Value();
  const Type& real = is_shared(type) ? shared.type() : wanted;
  const bool is_alike = real == object.type() && elem == *source.type().elem();
  const Upcast* upcast = is_alike ? nullptr : table_of(real).find_ancestor(elem);
  if (!is_alike && (!upcast || upcast->is_repeated))
    checked(fail(ErrorKind::wrong_type, {"expected ", elem, ", got ", real}));
  std::shared_ptr<void> owner;
  const Raw copy = is_shared(type) ? checked(share(shared.raw(), owner)) : begin_for_sole_owner(object, real);
  auto* whole = static_cast<char*>(pointer(copy.payload));
  operations.adopt(&operations, pointer(target.payload),
                   upcast ? (*upcast)(whole) : whole + (word(target_of(source)) - object.payload), &owner);
  context_.will_move = false;
  if (!is_shared(type)) finish_later(copy, object);
  if (has_shape(type, ILK_SHAPE_WEAK)) observed_.push_back(std::move(owner));
}

/// The place of a begun copy that `delete` can end.
Raw Copier::begin_for_sole_owner(Raw object, const Type& type) {
  if (!solely_owned_.insert({&object.type(), object.payload}).second)
    checked(fail(ErrorKind::lifetime, {"this ", object.type(), " owns itself"}));
  checked(check_whole(object));
  if (type != object.type() && type.is_default_constructible() && !type.is_run_time_class()) return new_default(type);
  const Value begun = begin(object, type);
  return checked(give_away(begun.view().movable().raw()));
}

void Copier::fill_container(Raw target, Raw source) {
  const auto fill_content = [&] {
    is_keyed(source.type()) ? fill_entries(target, source) : fill_elements(target, source);
  };
  if (!shares_elements(source.type()) || !shares_elements(target.type())) return fill_content();
  const Referent referent = referent_of(source);
  if (const auto known = copies_.find(referent); known != copies_.end()) {
    links_.push_back(target);
    checked(assign(target, known->second.raw()));
    return;
  }
  reset_to_default(target);
  if (is_nil(View(source)).value()) return;
  if (is_keyed(source.type())) {
    start_map(pointer(target.payload));
  } else {
    links_.push_back(target);
    // Even an empty one is not nil. If there can be no room, filling it says why.
    static_cast<void>(View(target).set_cap(length_of(source)));
  }
  fill_content();
  copies_.emplace(referent, owned(make_copy(target)));
}

void Copier::fill_elements(Raw target, Raw source) {
  const Type& type = target.type();
  const std::size_t length = length_of(source);
  if (type.kind() == Kind::slice) {
    if (type != source.type()) static_cast<void>(View(target).set_len(0));
    if (length_of(target) != length && !View(target).set_len(length)) {
      View(target).set_len(0).value();
      for (const View element : elements_of(source))
        View(target).append(View(expiring(begin(element.raw(), *type.elem())))).value();
    }
  }
  const std::size_t room = length_of(target);
  Elements targets = elements_of(target);
  Elements::Iterator each = targets.begin();
  std::size_t filled = 0;
  for (const View element : elements_of(source)) {
    if (filled++ == room) checked(fail(ErrorKind::out_of_range, {type, " has no room for ", length, " elements"}));
    if (!element.address() || !(*each).address())
      checked(fail(ErrorKind::wrong_type, {"expected ", type, ", got ", source.type()}));
    fill_later(writable_place(*each), element.raw(), context_.field);
    ++each;
  }
}

void Copier::fill_entries(Raw target, Raw source) {
  View(target).clear().value();
  links_.push_back(target);
  const std::vector<KeyedEntry> entries = entries_of(source);
  if (!entries.empty() && !operations_of<IlkMapOperations>(target.type()).insert)
    checked(fail(ErrorKind::unsupported, {target.type(), " cannot grow"}));
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    tasks_.push_back({&Copier::begin_entry, target, entry->key, context_, entry->value});
}

/// A key's place in a map depends on its content, so unless the key is plain, an entry is made apart and moved in when
/// all else is finished.
void Copier::begin_entry(const Task& task) {
  const Type& type = task.target.type();
  const Value key = begin(task.source, *type.key());
  const Value value = View(task.value).is_void() ? Value() : begin(task.value, *type.elem());
  const bool is_plain = key.type() == task.source.type() && copies_itself(key.type());
  if (is_plain && has_stable_entries(type)) {
    const auto& operations = operations_of<IlkMapOperations>(type);
    context_.will_move = true;  // A plain key is finished already, but a migration must hear that it moves.
    finish_later(writable_place(key), task.source);
    context_ = task.context;
    insert_entry({nullptr, task.target, expiring(key), context_, expiring(value)});
    void* inserted = operations.find(&operations, pointer(task.target.payload), pointer(task.source.payload));
    if (!inserted) checked(fail(ErrorKind::unsupported, {"a key of this ", type, " differs from itself"}));
    return finish_later(Raw::of(value.type(), 0, word(inserted)), task.value);
  }
  kept_.insert(kept_.end(), {key, value});
  tasks_.push_back({&Copier::end_entry, task.target, expiring(key), context_, expiring(value), links_.size()});
  context_.will_move = true;
  finish_later(writable_place(key), task.source);
  if (!value.is_void()) finish_later(writable_place(value), task.value);
}

void Copier::end_entry(const Task& task) {
  entries_.push_back(task);
  entries_.back().action = &Copier::insert_entry;
  entries_.back().end_link = links_.size();
}

void Copier::insert_entry(const Task& task) {
  const auto& operations = operations_of<IlkMapOperations>(task.target.type());
  const std::size_t before = length_of(task.target);
  try {
    operations.insert(&operations, pointer(task.target.payload), pointer(task.source.payload),
                      pointer(task.value.payload));
    if (length_of(task.target) == before)
      checked(fail(ErrorKind::unsupported, {"two keys of this ", task.target.type(), " are alike once copied"}));
  } catch (...) {
    // They may have ended with the entry.
    std::ranges::fill(std::span(links_).subspan(task.first_link, task.end_link - task.first_link), done());
    throw;
  }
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
