#include "module/matching.hpp"

#include <algorithm>

namespace ilk::detail {
namespace {

bool hides_state(Plans& plans, const Type& type) {
  if (type.kind() == Kind::opaque) return plans.of(type).form == Form::sealed;
  return !type.is_run_time_class() && table_of(type).contents->has_hidden_state;
}

/// Adds those of `type` and its bases that hide something, but for the sealed bases that `other` has too.
void find_unseen(Plans& plans, const Type& type, const Type& other, std::vector<const Type*>& unseen) {
  const bool is_needed = other.is_a(type) || !type.metadata().skip_hidden;
  if (is_needed && hides_state(plans, type)) unseen.push_back(&type);
  for (const Base& base : type.bases()) {
    const bool stays_whole =
        !base.type->is_run_time_class() && other.is_a(*base.type) && plans.of(*base.type).form == Form::sealed;
    if (!stays_whole) find_unseen(plans, *base.type, other, unseen);
  }
}

/// Whether `type`, or one of its bases that has the fields of `owner`, may have a destructor of its own.
bool may_free_fields_of(const Type& owner, const Type& type) {
  const auto base_may = [&](const Base& base) { return may_free_fields_of(owner, *base.type); };
  return type.is_a(owner) &&
         (table_of(type).contents->may_have_own_destructor || std::ranges::any_of(type.bases(), base_may));
}

/// A sealed base stays whole if `other` has it too.
void list_fields(Plans& plans, const Type& type, const Type& other, const std::vector<Location>& way,
                 std::vector<FieldPath>& fields) {
  for (const StateField& field : plans.of(type).fields) {
    FieldPath path{field.type, field.declaration, way};
    path.way.push_back(field.location);
    if (field.declaration || other.is_a(*field.type)) {
      fields.push_back(std::move(path));
    } else {
      list_fields(plans, *field.type, other, path.way, fields);
    }
  }
}

std::string_view name_of(const FieldPath& field) { return field.declaration ? field.declaration->name.text() : ""; }

bool has_same_name(const FieldPath& a, const FieldPath& b) {
  return a.declaration && b.declaration ? name_of(a) == name_of(b)
                                        : !a.declaration && !b.declaration && a.type == b.type;
}

bool has_same_owner(const FieldPath& a, const FieldPath& b) {
  return has_same_name(a, b) && (!a.declaration || a.declaration->owner->name() == b.declaration->owner->name());
}

}  // namespace

Raw FieldPath::place_in(Raw object) const {
  void* address = pointer(object.payload);
  for (const Location& step : way) address = step.in(address);
  return Raw::of(*type, 0, word(address));
}

FieldMatch match_fields(Plans& plans, const Type& new_class, const Type& old_class) {
  FieldMatch match;
  std::vector<FieldPath> unmatched;
  list_fields(plans, new_class, old_class, {}, unmatched);
  list_fields(plans, old_class, new_class, {}, match.removed);
  find_unseen(plans, old_class, new_class, match.unseen);

  const auto pair_up = [&](auto are_alike) {
    std::erase_if(unmatched, [&](const FieldPath& field) {
      const auto old =
          std::ranges::find_if(match.removed, [&](const FieldPath& each) { return are_alike(field, each); });
      if (old == match.removed.end()) return false;
      const bool may_be_freed = field.declaration && (may_free_fields_of(*field.declaration->owner, new_class) ||
                                                      may_free_fields_of(*old->declaration->owner, old_class));
      match.pairs.push_back({field, *old, may_be_freed});
      match.removed.erase(old);
      return true;
    });
  };
  // A renamed field comes before a new one that has taken its name.
  pair_up([&](const FieldPath& field, const FieldPath& old) {
    return field.declaration && old.declaration &&
           std::ranges::count(field.declaration->metadata->former_names, name_of(old)) != 0 &&
           std::ranges::count(match.removed, name_of(field), name_of) == 0;
  });
  pair_up(has_same_owner);
  pair_up(has_same_name);
  return match;
}

}  // namespace ilk::detail
