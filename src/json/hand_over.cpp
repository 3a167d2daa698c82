#include "hand_over.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include "results.hpp"

namespace ilk::json::detail {
namespace {

bool skips_state(const Plan& plan) {
  return plan.skips_state ||
         std::ranges::any_of(plan.fields, [](const Field& field) { return skips_state(*field.plan); });
}

bool moves_whole(const Plan& plan) {
  if (plan.form == Form::record && (skips_state(plan) || !(plan.lifecycle->flags & ILK_CAN_MOVE_ASSIGN))) return false;
  if (plan.lifecycle->flags & (ILK_CAN_MOVE_ASSIGN | ILK_CAN_COPY_ASSIGN)) return true;
  throw Error(ErrorKind::unsupported, words(plan.type->name(), " cannot be assigned, so read a new value instead"));
}

/// Nothing stands for a slot or an attribute that is not set.
using Content = std::optional<Value>;

Content content_if_set(Result<Value> found) { return found ? Content(*std::move(found)) : std::nullopt; }

/// One part of the target that is to change.
struct Change {
  std::string path;
  std::function<Result<void>(const Content&)> put;
  Content next;
  Content previous = {};
  View place = {};  // If it has one, `previous` is moved out of it at the last moment.
};

/// Goes part by part, where some state must stay or the class cannot be assigned. Every getter runs before anything
/// changes, as it may look at other members.
class Changes {
 public:
  void add_fields(const Plan& plan, View from, View to, const std::string& path) {
    for (const Field& field : plan.fields) {
      const std::string inner = path + path_step(field.stored.name);
      field.may_be_unset ? add_slot(field.stored.member->name(), from, to, inner)
                         : add_field(field, plan.view(from.address()), plan.view(to.address()), inner);
    }
    if (!plan.has_dict) return;
    for (const Attribute& old : checked(dict_of(to))) {
      if (!dict_get(from, old.name)) add_attribute(old.name, std::nullopt, to, path);
    }
    for (const Attribute& fresh : checked(dict_of(from))) add_attribute(fresh.name, fresh.value, to, path);
  }

  /// Undoing goes backwards, so each setter is given its old value in the state that it last had it in.
  void apply() {
    for (auto change = changes_.begin(); change != changes_.end(); ++change) {
      const Result<void> made = as_result([&] {
        if (!change->place.is_void()) change->previous = checked(change->place.movable().copy());
        return change->put(change->next);
      });
      if (made) continue;
      const bool has_moved_out = !change->place.is_void() && change->previous;
      for (const Change& done : std::span(changes_.begin(), change + has_moved_out) | std::views::reverse)
        static_cast<void>(done.put(done.previous));
      throw failure_at(made.error(), "", change->path);
    }
  }

 private:
  void add_field(const Field& field, View from, View to, const std::string& path) {
    const StoredField& stored = field.stored;
    const Plan& plan = *field.plan;
    if (stored.member->kind() == MemberKind::property || stored.member->bit_width() != 0) {
      const auto put = [&stored, to](const Content& value) { return stored.store(to, value->view().movable()); };
      const auto current = [&](View object) {
        return checked(owned(as_declared(checked(stored.load(object)), *plan.type)));
      };
      return changes_.push_back({path, put, current(from), current(to)});
    }
    // Through their addresses, as they may be const.
    const View source = plan.view(checked(stored.load(from)).address());
    const View place = plan.view(checked(stored.load(to)).address());
    if (!moves_whole(plan)) return add_fields(plan, source, place, path);
    const auto put = [place](const Content& value) { return place.assign(value->view().movable()); };
    changes_.push_back({.path = path, .put = put, .next = Value(source), .place = place});
  }

  void add_slot(std::string_view name, View from, View to, const std::string& path) {
    const auto put = [=](const Content& value) {
      return value ? to.set(name, *value) : to.get(name) ? remove_attribute(to, name) : Result<void>();
    };
    changes_.push_back({path, put, content_if_set(from.get(name)), content_if_set(to.get(name))});
  }

  void add_attribute(const std::string& name, Content next, View to, const std::string& path) {
    const auto put = [=](const Content& value) { return value ? dict_set(to, name, *value) : dict_remove(to, name); };
    changes_.push_back({path + path_step(name), put, std::move(next), content_if_set(dict_get(to, name))});
  }

  std::vector<Change> changes_;
};

}  // namespace

void hand_over(const Plan& plan, View from, View to) {
  if (moves_whole(plan)) return checked(to.assign(from.movable()));
  Changes changes;
  changes.add_fields(plan, from, to, "");
  changes.apply();
}

}  // namespace ilk::json::detail
