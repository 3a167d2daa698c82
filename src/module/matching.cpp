#include "module/matching.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace ilk::detail {
namespace {

bool has_virtual_base(const Type& type) {
  return std::ranges::any_of(type.bases(),
                             [](const Base& base) { return base.is_virtual() || has_virtual_base(*base.type); });
}

/// Whether some of a class's own bytes are neither listed nor padding, as when a description by hand leaves a field
/// out.
bool has_unlisted_bytes(const Type& type) {
  struct Stretch {
    std::size_t begin, end, align;
    bool is_open = false;  // Its end is unknown.
  };
  const bool is_dynamic = type.is_polymorphic() || has_virtual_base(type);
  std::vector<Stretch> listed{{0, is_dynamic ? sizeof(void*) : 0, is_dynamic ? alignof(void*) : 1}};
  const auto add = [&](std::size_t offset, const Type& part) {
    listed.push_back({offset, offset + part.size(), part.align() ? part.align() : type.align(), part.size() == 0});
  };
  for (const Base& base : type.bases()) {
    if (!base.is_virtual()) add(static_cast<std::size_t>(base.offset), *base.type);
  }
  for (const Declaration& field : table_of(type).contents->declarations) {
    if (field.kind == MemberKind::field)
      add(field.bit_width ? field.value / field.type->align() * field.type->align() : field.value, *field.type);
  }
  std::ranges::sort(listed, {}, &Stretch::begin);
  // Some field then has an `alignas`, and nothing says which.
  const bool is_over_aligned = type.align() > std::ranges::max(listed, {}, &Stretch::align).align;
  if (!has_virtual_base(type) && type.size() > 1) listed.push_back({type.size(), type.size(), type.align()});

  // A std::enable_shared_from_this need not be listed, and a base whose size is unknown speaks for itself.
  bool may_skip_self =
      (type.lifecycle().flags & ILK_CAN_SHARE) &&
      std::ranges::none_of(type.bases(), [](const Base& base) { return base.type->lifecycle().flags & ILK_CAN_SHARE; });
  bool is_open = false;
  std::size_t end = 0;
  for (const Stretch& stretch : listed) {
    const std::size_t padding = is_over_aligned ? type.align() : stretch.align;
    if (stretch.begin >= end + padding && !is_open) {
      if (!std::exchange(may_skip_self, false) || stretch.begin >= end + padding + sizeof(std::weak_ptr<void>))
        return true;
    }
    is_open = stretch.is_open || (is_open && stretch.begin == stretch.end);
    end = std::max(end, stretch.end);
  }
  return false;
}

bool hides_state(Plans& plans, const Type& type) {
  if (type.kind() == Kind::opaque) return plans.of(type).form == Form::sealed;
  if (type.is_run_time_class()) return false;
  const bool is_compiled_class = TypeState::of(type).key && !structure_of(type).operations;
  return table_of(type).contents->has_hidden_state || (is_compiled_class && has_unlisted_bytes(type));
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

const Enumerator* find_successor(const Type& type, const Enumerator& old) {
  const std::span<const Enumerator> all = type.enumerators();
  auto found = std::ranges::find(all, old.name, &Enumerator::name);
  if (found == all.end()) {
    found = std::ranges::find_if(
        all, [&](const Enumerator& each) { return std::ranges::count(each.metadata->former_names, old.name) != 0; });
  }
  return found == all.end() ? nullptr : &*found;
}

IlkWord bits_of(const Type& type, std::int64_t value) {
  return static_cast<IlkWord>(value) & (~IlkWord{0} >> (64 - 8 * type.size()));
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
      match.pairs.emplace_back(field, *old);
      match.removed.erase(old);
      return true;
    });
  };
  // A renamed field comes before a new one that has taken its name.
  pair_up([&](const FieldPath& field, const FieldPath& old) {
    return field.declaration && std::ranges::count(field.declaration->metadata->former_names, name_of(old)) != 0 &&
           std::ranges::count(match.removed, name_of(field), name_of) == 0;
  });
  pair_up(has_same_owner);
  pair_up(has_same_name);
  return match;
}

Raw match_enum(const Type& type, Raw old) {
  const IlkWord value = load_scalar(old);
  const Enumerator* gone = nullptr;
  const Enumerator* gone_flag = nullptr;
  IlkWord covered = 0, flags = 0;
  for (const Enumerator& each : old.type().enumerators()) {
    const IlkWord bits = bits_of(old.type(), each.value);
    if (bits & ~value) continue;
    const Enumerator* successor = find_successor(type, each);
    if (bits == value && successor) return Raw::of(type, Raw::immediate, bits_of(type, successor->value));
    if (bits == value) gone = &each;
    if (!std::has_single_bit(bits)) continue;
    covered |= bits;
    if (successor) flags |= bits_of(type, successor->value);
    if (!successor) gone_flag = &each;
  }
  const bool is_union = covered == value && value != 0;
  if (!gone && is_union) gone = gone_flag;
  if (gone) checked(fail(ErrorKind::out_of_range, {type, " no longer has the enumerator ", in_quotes(gone->name)}));
  if (is_union) return Raw::of(type, Raw::immediate, flags);

  // A number that had no name stays as it is, unless it would gain a meaning.
  Temporaries temporaries;
  const Raw number =
      checked(convert_to_store(Raw::of(*old.type().elem(), Raw::immediate, value), *type.elem(), temporaries));
  for (const Enumerator& each : type.enumerators()) {
    if (bits_of(type, each.value) == number.payload && value != 0)
      checked(fail(ErrorKind::out_of_range,
                   {text_of_number(number), " had no name, and would now be ", type, "::", each.name}));
  }
  return Raw::of(type, Raw::immediate, number.payload);
}

}  // namespace ilk::detail
