#include "classes/lookup.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "classes/class_state.hpp"
#include "core/immortal.hpp"

namespace ilk::detail {
namespace {

std::uint64_t last_class_version = 0;  // Needs the lock.

Entry entry_for(const Attribute& attribute, const Type& owner, std::uint32_t position, const Layout& layout) {
  const Value& value = attribute.value;
  Entry entry{Name(attribute.name), role_of(value), position, &owner, &value};
  if (entry.role == Role::bound_method) {
    entry.role = Role::none;
  } else if (entry.role == Role::method) {
    entry.body = &body_of(value);
  } else if (entry.role == Role::class_method || entry.role == Role::static_method) {
    entry.body = &body_of(payload_of<Value>(value));
  } else if (entry.role == Role::property) {
    if (const Value& getter = payload_of<PropertyState>(value).getter; !getter.is_void()) entry.body = &body_of(getter);
  } else if (entry.role == Role::slot) {
    const SlotState& slot = payload_of<SlotState>(value);
    if (slot.part < layout.parts.size() && layout.parts[slot.part].descriptor.address() == &slot) entry.slot = &slot;
  }
  return entry;
}

void list_ancestors(const ClassState& state, CoreTable& core) {
  core.table.index_ancestors(std::span(state.mro).subspan(1));
  core.contents.bases.clear();
  for (const Type& base : state.bases)
    core.contents.bases.push_back({&base, core.table.find_ancestor(base)->offset, nullptr});
}

std::string lacks_attribute(const Type& type, std::string_view name) {
  const auto lock = lock_registry();
  std::vector<std::string_view> names;
  for (const Entry& entry : lookup_of(type).entries) names.push_back(entry.name.text());
  const SharedKeys& keys = state_of(type).keys;
  for (std::uint32_t index = 0; index < keys.size(); ++index) names.push_back(keys[index]);
  std::erase(names, name);
  return std::string(type.name()) + " has no attribute " + in_quotes(name) + did_you_mean(name, names);
}

}  // namespace

Lookup::Lookup(std::span<const Type* const> mro) {
  for (std::uint32_t position = 0; position < mro.size(); ++position) {
    const Type& owner = *mro[position];
    if (owner.is_run_time_class()) {
      for (const Attribute& attribute : state_of(owner).attributes)
        entries.push_back(entry_for(attribute, owner, position, state_of(*mro[0]).layout));
      continue;
    }
    const Table& table = table_of(owner);
    for (const Member* member : std::span(table.members, table.member_mask + 1)) {
      if (member) entries.push_back({Name(member->name()), Role::none, position, &owner, nullptr, member});
    }
    const std::vector<Part>& parts = state_of(*mro[0]).layout.parts;
    const auto part = std::ranges::find(parts, &owner, &Part::owner);
    if (part == parts.end() || !part->shim) continue;
    const Table& added = table_of(*part->stored);
    for (const Member* member : std::span(added.members, added.member_mask + 1)) {
      if (!member || member->owner() != *part->stored || member->kind() != MemberKind::function) continue;
      entries.push_back({Name(member->name()), Role::none, position, &owner, nullptr, member});
      entries.back().is_of_shim = true;
    }
  }
  index_.resize(std::bit_ceil(entries.size() * 3));
  mask_ = index_.size() - 1;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    entry->hidden = std::exchange(index_[slot_of(entry->name)], &*entry);
  for (std::size_t which = 0; which < hook_names.size(); ++which) {
    const Entry* entry = find(Name(hook_names[which]));
    if (entry && !(entry->owner->is_run_time_class() && entry->owner->is_immortal())) hooks_[which] = entry;
  }
}

const Lookup& build_lookup(const Type& type) {
  ClassState& state = state_of(type);
  const auto lock = lock_registry();
  if (!state.lookup.load()) {
    const Lookup* made = new Lookup(state.mro);
    // Whoever sees the table may plan with the version, and a plan for version 0 would match other types.
    TypeState::set_version(type, ++last_class_version << SitePlan::bits);
    state.lookup.store(made, std::memory_order_release);
    for (const Type* ancestor : state.mro) {
      if (ancestor->is_run_time_class()) state_of(*ancestor).is_watched = true;
    }
  }
  return *state.lookup.load();
}

void forget_lookups(const Type& changed) noexcept {
  ClassState& state = state_of(changed);
  if (!std::exchange(state.is_watched, false)) return;
  TypeState::set_version(changed, 0);
  delete state.lookup.exchange(nullptr);
  for (const Type* subclass : state.subclasses) forget_lookups(*subclass);
}

const Table& core_table_of(const Type& type) {
  ClassState& state = state_of(type);
  if (const CoreTable* known = state.core_table.load(std::memory_order_acquire)) return known->table;
  const auto lock = lock_registry();
  if (!state.core_table.load()) {
    std::unique_ptr<CoreTable> made(new CoreTable{{&type}, {}});
    for (const Part& part : state.layout.parts) {
      if (part.is_base()) {
        made->contents.bases.push_back({part.owner, static_cast<std::ptrdiff_t>(part.base_offset()), nullptr});
      } else {
        const Type& stored = part.stored ? *part.stored : type_of<Value>();
        made->contents.declarations
            .emplace_back(MemberKind::field, Symbol::uninterned(part.slot().name), part.owner, &stored)
            .value = part.offset;
      }
    }
    made->contents.has_hidden_state = state.layout.has_dict;
    state.core.contents = &made->contents;
    fill_table(type, made->table);
    list_ancestors(state, *made);
    state.core_table.store(made.release(), std::memory_order_release);
  }
  return state.core_table.load()->table;
}

void update_ancestors(const Type& type) {
  if (CoreTable* known = state_of(type).core_table.load()) list_ancestors(state_of(type), *known);
}

Raw fail_no_attribute(Raw self, std::string_view name) {
  if (const Type* as_class = class_in(self)) {
    return fail_to_find(ErrorKind::no_such_member, *as_class, name, [](const Type& type, std::string_view missing) {
      return "the class " + lacks_attribute(type, missing);
    });
  }
  return fail_to_find(ErrorKind::no_such_member, self.type(), name, [](const Type& type, std::string_view missing) {
    return "this " + lacks_attribute(type, missing);
  });
}

}  // namespace ilk::detail
