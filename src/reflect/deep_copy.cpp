// deep_copy. Each object is first begun, as a default value or a shallow copy, and then filled in where it lies.
#include <algorithm>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include <ilk/reflect/values.hpp>

#include "reflect/composed.hpp"
#include "reflect/plan.hpp"

namespace ilk {
namespace detail {
namespace {

Value owned(Raw counted) { return Value::adopt(checked(counted)); }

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

void reset_to_default(Raw place) { replace_with(pointer(place.payload), owned(make_default(place.type()))); }

void copy_bit_field(const Declaration& field, char* to, const char* from) {
  for (unsigned bit = field.first_bit; bit < field.first_bit + field.bit_width; ++bit) {
    const int mask = 1 << bit % 8;
    to[bit / 8] = static_cast<char>((to[bit / 8] & ~mask) | (from[bit / 8] & mask));
  }
}

using Referents = std::unordered_set<Referent, HashReferent>;

class Copier {
 public:
  /// A weak pointer follows its target into the copy if that is copied already, or is among `expected`.
  explicit Copier(Referents expected) : expected_(std::move(expected)) {}

  /// Takes an unfinished copy apart from its far end, so that no cycle leaks and no destructor recurses.
  ~Copier() {
    for (; !links_.empty(); links_.pop_back()) {
      const Raw link = links_.back();
      const Value ignored = Value::adopt(guarded_walk([&] {
        is_keyed(link.type()) ? View(link).clear().value() : reset_to_default(link);
        return done();
      }));
    }
  }

  Value copy(Raw place) {
    Value root;
    try {
      root = copy_of(place);
      while (!tasks_.empty()) {
        const Task task = tasks_.back();
        tasks_.pop_back();
        field_ = task.field;
        (this->*task.action)(task);
      }
    } catch (Error& error) {
      checked(within_field(std::move(error).detach(), "copy", field_));
    } catch (const Exception& exception) {
      checked(within_field(Error(exception.error()).detach(), "copy", field_));
    }
    return root;
  }

  /// The targets of weak pointers that were met too early to follow them.
  [[nodiscard]] Referents missed() const {
    Referents missed;
    for (const Referent& target : weak_targets_) {
      if (copies_.contains(target)) missed.insert(target);
    }
    return missed;
  }

  void keep() noexcept { links_.clear(); }

 private:
  struct Task {
    void (Copier::*action)(const Task&);
    Raw target;
    Raw source;
    const Declaration* field;
    Raw value = {};              // Of an entry, whose key is the source.
    std::size_t link_count = 0;  // Before the entry was begun.
  };

  bool copies_itself(const Type& type) {
    const TypePlan& plan = plans_.of(type);
    if (!plan.copies_itself) {
      plan.copies_itself = false;  // A type that holds itself would recurse as deep as its data.
      plan.copies_itself = find_if_copies_itself(type, plan);
    }
    return *plan.copies_itself;
  }

  bool find_if_copies_itself(const Type& type, const TypePlan& plan) {
    if (plan.form == Form::pointer || plan.form == Form::weak) return type.elem()->kind() == Kind::none;
    if (is_leaf(plan.form)) return true;
    if (plan.form == Form::interface || shares_elements(type) || !type.is_copyable()) return false;
    if (plan.form == Form::record)
      return std::ranges::all_of(plan.fields, [&](const StateField& field) { return copies_itself(*field.type); });
    return std::ranges::all_of(structure_of(type).parts, [&](PassedType part) { return copies_itself(*part.type); });
  }

  /// A run-time class may have state beside its fields, which only its own copy knows of.
  bool begins_as_copy(const Type& type) {
    if (copies_itself(type)) return true;
    const bool is_runtime_class = is_class(type) && !TypeState::of(type).key;
    return type.is_copyable() && (is_runtime_class || !type.is_default_constructible());
  }

  Value begin(Raw source) {
    source.tag &= ~Raw::movable;
    return owned(begins_as_copy(source.type()) ? make_copy(source) : make_default(source.type()));
  }

  /// Turns what `begin` gave for `source` into its deep copy.
  void finish_later(void* begun, Raw source) {
    if (!copies_itself(source.type())) fill_later(begun, source, field_);
  }

  void fill_later(void* target, Raw source, const Declaration* field) {
    source.tag &= ~Raw::movable;
    tasks_.push_back({&Copier::fill, Raw::of(source.type(), 0, word(target)), source, field});
  }

  /// The one copy of the object at `place`.
  Value copy_of(Raw place) {
    const Referent referent{&place.type(), place.payload};
    if (const auto known = copies_.find(referent); known != copies_.end()) return known->second;
    Value copy = begin(checked(check_whole(place)));
    finish_later(copy.address(), place);
    return copies_.emplace(referent, std::move(copy)).first->second;
  }

  void fill(const Task& task) {
    const Raw target = task.target, source = task.source;
    const Type& type = source.type();
    const TypePlan& plan = plans_.of(type);
    if (copies_itself(type) && (plan.form != Form::record || (type.lifecycle().flags & ILK_CAN_COPY_ASSIGN)))
      return overwrite(target, source);
    if (plan.form == Form::record) return fill_fields(plan, target, source);
    if (plan.form == Form::choice) return fill_choice(target, source);
    if (plan.form == Form::interface) return fill_interface(target, source);
    if (!has_elements(type)) return fill_pointer(target, source);
    if (shares_elements(type)) return fill_shared_container(target, source);
    is_keyed(type) ? fill_entries(target, source) : fill_elements(target, source);
  }

  static void overwrite(Raw target, Raw source) {
    if (source.type().lifecycle().flags & ILK_CAN_COPY_ASSIGN) {
      checked(assign_from(pointer(target.payload), source));
    } else {
      replace_with(pointer(target.payload), owned(make_copy(source)));
    }
  }

  void fill_fields(const TypePlan& plan, Raw target, Raw source) {
    const bool has_sealed_base = std::ranges::count(plan.fields, nullptr, &StateField::declaration) != 0;
    const bool copies_bases = has_sealed_base && source.type().is_copyable();
    if (copies_bases) overwrite(target, source);
    for (auto field = plan.fields.rbegin(); field != plan.fields.rend(); ++field) {
      char* to = field->location.in(pointer(target.payload));
      const char* from = field->location.in(pointer(source.payload));
      const Raw part = Raw::of(*field->type, 0, word(from));
      if (!field->declaration) {
        if (!copies_bases) checked(assign_from(to, part));
      } else if (field->is_bit_field()) {
        copy_bit_field(*field->declaration, to, from);
      } else if (field->is_overlapping() || field->type->is_scalar()) {
        std::memcpy(to, from, field->type->size());
      } else {
        fill_later(to, part, field->declaration);
      }
    }
  }

  void fill_choice(Raw target, Raw source) {
    const std::size_t alternative = alternative_of(source);
    if (alternative == 0) {
      if (source.type().kind() == Kind::optional) return reset_to_default(target);
      checked(fail(ErrorKind::null_value, {"this ", source.type(), " holds nothing"}));
    }
    const Raw content = content_of(source);
    if (alternative_of(target) == alternative) return fill_later(pointer(content_of(target).payload), content, field_);
    const auto& operations = operations_of<IlkChoiceOperations>(source.type());
    Blank blank(source.type());
    if (!operations.construct(&operations, blank.storage(), alternative - 1, begin(content).address()))
      checked(fail(ErrorKind::unsupported, {content.type(), " cannot be moved into a ", source.type()}));
    replace_with(pointer(target.payload), owned(blank.finish()));
    finish_later(pointer(content_of(target).payload), content);
  }

  /// The copy of a counted value, as the same type. What has an identity and no content to copy is shared.
  Value copy_of_counted(Raw counted) {
    const Raw place = counted.type().kind() == Kind::interface ? checked(place_of(counted)) : subject_of(counted);
    const Type& type = place.type();
    if (plans_.of(type).form == Form::identity || (type.kind() == Kind::string && !type.is_copyable()))
      return Value(View(counted));
    return copy_of(place).cast(counted.type()).value();
  }

  void fill_interface(Raw target, Raw source) {
    const Value& held = *static_cast<const Value*>(pointer(source.payload));
    *static_cast<Value*>(pointer(target.payload)) =
        held.raw().tag & Raw::immediate ? held : copy_of_counted(held.raw());
    links_.push_back(target);
  }

  void fill_pointer(Raw target, Raw source) {
    const Type& type = source.type();
    const Raw object = owned_by(source);
    const Referent referent{&object.type(), object.payload};
    if (has_shape(type, ILK_SHAPE_WEAK) && !copies_.contains(referent) && !expected_.contains(referent)) {
      weak_targets_.push_back(referent);
      return overwrite(target, source);
    }
    if (target_of(target)) reset_to_default(target);
    if (View(object).is_void()) return;
    links_.push_back(target);
    if (has_shape(type, ILK_SHAPE_COUNTED)) {
      *static_cast<const Object**>(pointer(target.payload)) = copy_of_counted(counted_target(source)).detach().object();
      return;
    }
    const auto& operations = operations_of<IlkPointerOperations>(type);
    if (!operations.adopt) checked(fail(ErrorKind::unsupported, {type, " has a deleter of its own"}));
    if (object.type().kind() == Kind::opaque && (object.type().lifecycle().flags & ILK_CAN_DELETE))
      checked(fail(ErrorKind::unsupported, {object.type(), " is not described, so its real class is unknown"}));
    std::shared_ptr<void> owner;
    const Raw copy = is_shared(type) ? checked(share(copy_of(object).raw(), owner)) : begin_for_sole_owner(object);
    const IlkWord base_offset = word(target_of(source)) - object.payload;
    operations.adopt(&operations, pointer(target.payload), pointer(copy.payload + base_offset), &owner);
    if (!is_shared(type)) finish_later(pointer(copy.payload), object);
    if (has_shape(type, ILK_SHAPE_WEAK)) observed_.push_back(std::move(owner));
  }

  /// The place of a begun copy that `delete` can end.
  Raw begin_for_sole_owner(Raw object) {
    if (!solely_owned_.insert({&object.type(), object.payload}).second)
      checked(fail(ErrorKind::lifetime, {"this ", object.type(), " owns itself"}));
    const Value begun = begin(checked(check_whole(object)));
    return checked(give_away(begun.view().movable().raw()));
  }

  void fill_shared_container(Raw target, Raw source) {
    const Referent referent = referent_of(source);
    if (const auto known = copies_.find(referent); known != copies_.end()) {
      links_.push_back(target);
      return overwrite(target, place_of(known->second.raw()));
    }
    reset_to_default(target);
    if (is_nil(View(source)).value()) return;
    if (is_keyed(source.type())) {
      start_map(pointer(target.payload));
      fill_entries(target, source);
    } else {
      links_.push_back(target);
      // Even an empty one is not nil. If there can be no room, filling it says why.
      static_cast<void>(View(target).set_cap(length_of(source)));
      fill_elements(target, source);
    }
    copies_.emplace(referent, owned(make_copy(target)));
  }

  void fill_elements(Raw target, Raw source) {
    const std::size_t length = length_of(source);
    if (length_of(target) != length && !View(target).set_len(length)) {
      View(target).set_len(0).value();
      for (const View element : elements_of(source)) View(target).append(View(expiring(begin(element.raw())))).value();
    }
    Elements targets = elements_of(target);
    Elements::Iterator each = targets.begin();
    for (const View element : elements_of(source)) {
      fill_later((*each).address(), element.raw(), field_);
      ++each;
    }
  }

  void fill_entries(Raw target, Raw source) {
    View(target).clear().value();
    links_.push_back(target);
    const std::vector<KeyedEntry> entries = entries_of(source);
    if (!entries.empty() && !operations_of<IlkMapOperations>(source.type()).insert)
      checked(fail(ErrorKind::unsupported, {source.type(), " cannot grow"}));
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
      tasks_.push_back({&Copier::begin_entry, target, entry->key, field_, entry->value});
  }

  /// A key's place in a map depends on its content, so an entry is made apart and moved in when it is finished.
  void begin_entry(const Task& task) {
    const auto begin_apart = [&](Raw source) {
      return View(source).is_void() ? source : expiring(parts_of_entries_.emplace_back(begin(source)));
    };
    const Raw key = begin_apart(task.source), value = begin_apart(task.value);
    tasks_.push_back({&Copier::insert_entry, task.target, key, field_, value, links_.size()});
    finish_later(pointer(key.payload), task.source);
    finish_later(pointer(value.payload), task.value);
  }

  void insert_entry(const Task& task) {
    const auto& operations = operations_of<IlkMapOperations>(task.target.type());
    const std::size_t before = length_of(task.target);
    try {
      operations.insert(&operations, pointer(task.target.payload), pointer(task.source.payload),
                        pointer(task.value.payload));
      if (length_of(task.target) == before)
        checked(fail(ErrorKind::unsupported, {"two keys of this ", task.target.type(), " are alike once copied"}));
    } catch (...) {
      links_.resize(task.link_count);  // They may have ended with the entry.
      throw;
    }
  }

  Plans plans_;
  Referents expected_;
  std::vector<Task> tasks_;
  const Declaration* field_ = nullptr;  // The innermost one that the running task is part of.
  std::unordered_map<Referent, Value, HashReferent> copies_;
  Referents solely_owned_;
  std::vector<Referent> weak_targets_;
  std::vector<std::shared_ptr<void>> observed_;  // Keeps weak pointers alive until their owners are copied.
  std::vector<Value> parts_of_entries_;
  std::vector<Raw> links_;  // The places in the copy that keep other parts of it alive, oldest first.
};

}  // namespace
}  // namespace detail

Result<Value> deep_copy(const Handle& value) noexcept {
  using namespace detail;
  return Result<Value>(guarded_walk([&] {
    const Raw place = subject_of(value.raw());
    if (place.tag & Raw::immediate) return View(place).is_void() ? place : make_copy(place);
    if (Plans().of(place.type()).form == Form::identity) return Value(View(value.raw())).detach();
    // Only the end shows which targets of weak pointers are copied. If one was met too early, a second try knows.
    for (Referents expected;;) {
      Copier copier(expected);
      Value copy = copier.copy(place);
      Referents missed = copier.missed();
      if (missed.empty()) return copier.keep(), copy.detach();
      expected.merge(missed);
    }
  }));
}

}  // namespace ilk
