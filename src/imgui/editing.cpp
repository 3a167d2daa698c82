#include "editing.hpp"

#include <algorithm>

#include "parts.hpp"

namespace ilk::imgui::detail {
namespace {

bool is_move_only(const Type& type) { return !type.is_copyable() && type.is_movable(); }

Result<Value> borrowed(const Result<View>& view) {
  if (!view) return view.error();
  return Value(*view);
}

/// One step from an owner: a place that can be read and written and, in a container or a dict, made and taken out.
class Place {
 public:
  /// With no step, it is the owner itself.
  Place(View owner, const Step* step) : owner_(owner), step_(step) {
    if (!is_to(Step::To::member)) return;
    const std::vector<Part> parts = parts_of(owner);
    auto found = std::ranges::find(parts, step->name, &Part::name);
    if (found == parts.end()) {
      found = std::ranges::find_if(parts, [&](const Part& part) {
        return part.member && std::ranges::count(part.member->metadata().former_names, step->name) != 0;
      });
    }
    is_known_ = found != parts.end() && found->sort != Part::Sort::overlapping;
    part_ = is_known_ ? *found : Part{step->name, Part::Sort::held};
  }

  [[nodiscard]] bool is_written_back(View value) const { return detail::is_written_back(part_, value); }

  Result<Value> read() const {
    if (!step_) return Value(owner_);
    if (is_to(Step::To::content)) return borrowed(owner_.elem());
    if (is_to(Step::To::entry)) return borrowed(owner_.at(step_->key));
    if (is_to(Step::To::member)) return is_known_ ? read_part(owner_, part_) : no_such_member();
    Result<Elements> elements = owner_.elements();
    if (!elements) return elements.error();
    if (step_->index >= elements->size()) return no_such_element();
    elements->skip(step_->index);
    return Value(*elements->begin());
  }

  /// What it holds, as a value apart from it. With `Intent::write` that may be moved out.
  Result<Value> take(Intent intent) const {
    Result<Value> value = read();
    if (!value || part_.sort == Part::Sort::held) return value;
    return (intent == Intent::write ? to_pass(*value) : value->view()).copy();
  }

  Result<void> write(View value) const {
    if (is_to(Step::To::member)) return is_known_ ? write_part(owner_, part_, value) : no_such_member();
    if (is_to(Step::To::element) && owner_.kind() != Kind::map) return owner_.set_index(step_->index, value);
    const Result<Value> place = read();
    return place ? place->assign(value) : place.error();
  }

  Result<void> insert(View value) const {
    if (is_to(Step::To::element)) return insert_element(value);
    if (is_to(Step::To::member)) {
      if (is_known_) return Error(ErrorKind::ambiguous, "there is already an attribute " + in_quotes(part_.name));
      return owner_.type().is_run_time_class() ? write_part(owner_, part_, value) : no_such_member();
    }
    if (read()) return Error(ErrorKind::ambiguous, "that key is there already");
    return owner_.kind() == Kind::set ? owner_.insert(step_->key) : owner_.put(step_->key, value);
  }

  Result<void> remove() const {
    if (is_to(Step::To::element)) return remove_element();
    if (is_to(Step::To::member)) return remove_attribute(owner_, part_.name);
    const Result<bool> erased = owner_.erase(step_->key);
    return erased ? Result<void>() : erased.error();
  }

 private:
  [[nodiscard]] bool is_to(Step::To to) const { return step_ && step_->to == to; }

  [[nodiscard]] Error no_such_member() const {
    return {ErrorKind::no_such_member, std::string(owner_.type().name()) + " has no member " + in_quotes(part_.name)};
  }
  [[nodiscard]] Error no_such_element() const {
    return {ErrorKind::out_of_range,
            "index " + std::to_string(step_->index) + " is past the end of this " + std::string(owner_.type().name())};
  }

  /// The elements from the step's onwards. Having them all at once keeps the work on a list linear.
  [[nodiscard]] std::vector<View> tail() const {
    std::vector<View> views;
    if (Result<Elements> elements = owner_.elements()) {
      elements->skip(step_->index);
      for (const View element : *elements) views.push_back(element);
    }
    return views;
  }

  Result<void> store(const std::vector<View>& tail, std::size_t offset, View value) const {
    return tail[offset].can_addr() ? tail[offset].assign(value) : owner_.set_index(step_->index + offset, value);
  }

  Result<void> insert_element(View value) const {
    if (step_->index > owner_.len().value_or(0)) return no_such_element();
    if (Result<void> appended = owner_.append(value); !appended) return appended;
    const std::vector<View> views = tail();
    if (views.size() == 1) return {};
    const Result<Value> added = views.back().movable().copy();
    if (!added) return added.error();
    for (std::size_t offset = views.size() - 1; offset > 0; --offset) {
      if (Result<void> moved = store(views, offset, views[offset - 1].movable()); !moved) return moved;
    }
    return store(views, 0, added->view().movable());
  }

  Result<void> remove_element() const {
    const std::vector<View> views = tail();
    if (views.empty()) return no_such_element();
    if (!can_shrink(owner_.type()))
      return Error(ErrorKind::unsupported, std::string(owner_.type().name()) + " cannot shrink");
    for (std::size_t offset = 1; offset < views.size(); ++offset) {
      if (Result<void> moved = store(views, offset - 1, views[offset].movable()); !moved) return moved;
    }
    return owner_.set_len(step_->index + views.size() - 1);
  }

  View owner_;
  const Step* step_;
  Part part_{{}, Part::Sort::placed};
  bool is_known_ = false;
};

Result<void> descend(View at, std::span<const Step> steps, Intent intent, const Use& use) {
  if (steps.empty()) return use(at);
  const Place place(at, &steps.front());
  const Result<Value> next = place.read();
  if (!next) return next.error();
  if (!place.is_written_back(*next)) return descend(*next, steps.subspan(1), intent, use);
  const Result<Value> copy = next->copy();
  if (!copy) return copy.error();
  Result<void> used = descend(*copy, steps.subspan(1), intent, use);
  return used && intent == Intent::write ? place.write(copy->view().movable()) : used;
}

template <class UsePlace>
Result<void> reach_place(View root, std::span<const Step> steps, Intent intent, UsePlace use) {
  const Step* last = steps.empty() ? nullptr : &steps.back();
  return reach(root, steps.first(steps.size() - (last ? 1 : 0)), intent,
               [&](View owner) { return use(Place(owner, last)); });
}

}  // namespace

View to_pass(const Value& value) {
  if (is_move_only(value.type())) return value.view().movable();
  // An interface would share a counted leaf, so that a later edit of the object changed the record of this one.
  return is_leaf(value.type()) && value.can_addr() ? View(value.type(), value.address(), true) : value.view();
}

bool can_shrink(const Type& type) {
  return type.kind() == Kind::slice && type.operations<IlkSequenceOperations>()->resize != nullptr;
}

Result<void> reach(View root, std::span<const Step> steps, Intent intent, const Use& use) {
  const Value object = real_object(root);
  return descend(object, steps, intent, use);
}

Result<void> exchange(View root, std::span<const Step> steps, Action action, Value& leaving, Value& arriving) {
  return reach_place(root, steps, Intent::write, [&](const Place& place) -> Result<void> {
    const bool takes = action != Action::insert && leaving.is_void();
    const Result<Value> left = takes ? place.take(Intent::write) : action == Action::insert ? Value() : place.read();
    if (!left) return left.error();
    Result<void> done = action == Action::assign   ? place.write(to_pass(arriving))
                        : action == Action::insert ? place.insert(to_pass(arriving))
                                                   : place.remove();
    if (!done) {
      if (takes && is_move_only(left->type())) static_cast<void>(place.write(to_pass(*left)));
      return done;
    }
    if (takes) leaving = *left;
    if (is_move_only(arriving.type())) arriving = {};
    return {};
  });
}

Value snapshot(View root, std::span<const Step> steps) {
  Value taken;
  static_cast<void>(reach_place(root, steps, Intent::read, [&](const Place& place) {
    taken = place.take(Intent::read).value_or({});
    return Result<void>();
  }));
  return taken;
}

}  // namespace ilk::imgui::detail
