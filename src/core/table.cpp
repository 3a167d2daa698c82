#include "core/table.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "core/immortal.hpp"

namespace ilk::detail {
namespace {

/// Everything that was ever built. Readers take no lock, so nothing here can be freed.
struct Built {
  std::list<Contents> contents;
  std::list<Table> tables;
};

/// With at most a quarter of the slots in use, few look-ups need a second probe.
std::size_t capacity_for(std::size_t count) { return std::bit_ceil(count * 4); }

/// Finds the members of unions, named or not. An empty class may share an address without being one.
void mark_overlaps(Contents& contents) {
  std::vector<Declaration*> fields;
  for (Declaration& each : contents.declarations) {
    const bool may_be_empty = each.type->size() == 0 || (is_class(*each.type) && each.type->size() == 1);
    if (each.kind == MemberKind::field && !each.is_promoted && !may_be_empty) fields.push_back(&each);
  }
  const auto first_bit = [](const Declaration* field) { return field->value * 8 + field->first_bit; };
  const auto end_bit = [&](const Declaration* field) {
    return first_bit(field) + (field->bit_width ? field->bit_width : field->type->size() * 8);
  };
  std::ranges::sort(fields, {}, first_bit);
  Declaration* furthest = nullptr;
  for (Declaration* field : fields) {
    if (furthest && first_bit(field) < end_bit(furthest)) field->is_overlapping = furthest->is_overlapping = true;
    if (!furthest || end_bit(field) > end_bit(furthest)) furthest = field;
  }
}

}  // namespace

constinit std::atomic<std::uint32_t> tables_version = 0;

const Metadata& no_metadata() { return global<Metadata>(); }

const Contents& contents_of(const Type& type) {
  TypeState& state = TypeState::of(type);
  if (!state.contents) {
    std::list<Contents> made;
    Contents& contents = made.emplace_back(&type);
    if (const Description* implied = description_by_structure(type)) implied->declare(contents);
    state.for_each_description([&](const Description& description) { description.declare(contents); });
    mark_overlaps(contents);
    if (contents.survey == Survey::listed) contents.has_hidden_state |= has_unlisted_state(contents);
    global<Built>().contents.splice(global<Built>().contents.end(), made);
    state.contents = &contents;
  }
  return *state.contents;
}

/// Finds names as C++ does: a declaration hides those of its class's bases, and two that are left are ambiguous.
class TableBuilder {
 public:
  TableBuilder(const Type& type, Table& table) : type_(type), table_(table) {}

  void build() {
    table_.contents = &contents_of(type_);
    visit(table_.subobjects.emplace_back(Upcast{&type_, nullptr, nullptr, nullptr, 0, false}));
    table_.index_ancestors();
    table_.all_members.reserve(meanings_.size());
    for (const Candidate& candidate : candidates_) add_if_chosen(candidate);
    index_members();
  }

 private:
  /// A declaration, in one subobject.
  struct Candidate {
    const Declaration* declaration;
    const Upcast* subobject;
  };

  /// Bases come first, so a declaration is visited after all that it hides.
  void visit(const Upcast& subobject) {
    const Contents& contents = contents_of(*subobject.type);
    for (const Base& base : contents.bases) {
      if (base.is_virtual() && !virtual_bases_.insert(base.type).second) continue;
      Upcast& next = table_.subobjects.emplace_back(
          Upcast{base.type, &subobject, subobject.virtual_root, base.upcast, subobject.offset + base.offset, false});
      if (base.is_virtual()) next.virtual_root = &next, next.offset = 0;
      visit(next);
    }
    const bool is_unknown_base = subobject.parent && subobject.type->kind() == Kind::opaque;
    table_.has_hidden_state |= contents.has_hidden_state || is_unknown_base;
    for (const Declaration& declaration : contents.declarations) {
      const Candidate candidate{&declaration, &subobject};
      std::vector<Candidate>& meanings = meanings_[&declaration.name.name()];
      std::erase_if(meanings, [&](const Candidate& earlier) { return is_base_of(*earlier.subobject, subobject); });
      const auto is_same = [&](const Candidate& other) {
        return declaration.is_static && other.declaration == &declaration;
      };
      if (std::ranges::any_of(meanings, is_same)) continue;
      meanings.push_back(candidate);
      candidates_.push_back(candidate);
    }
  }

  static bool has_virtual_base(const Type& type, const Type& wanted) {
    return std::ranges::any_of(contents_of(type).bases, [&](const Base& base) {
      return (base.is_virtual() && *base.type == wanted) || has_virtual_base(*base.type, wanted);
    });
  }

  static bool is_base_of(const Upcast& base, const Upcast& derived) {
    for (const Upcast* above = base.parent; above; above = above->parent) {
      if (above == &derived) return true;
    }
    return base.virtual_root && has_virtual_base(*derived.type, *base.virtual_root->type);
  }

  void add_if_chosen(const Candidate& candidate) {
    const Declaration& declaration = *candidate.declaration;
    const std::vector<Candidate>& meanings = meanings_[&declaration.name.name()];
    if (meanings[0].declaration != &declaration || meanings[0].subobject != candidate.subobject) return;

    Member& member = table_.all_members.emplace_back(Member(declaration.name));
    member.upcast_ = candidate.subobject;
    if (meanings.size() > 1) {
      member.slots_ = &ambiguous_slots;
      member.declaration_ = &table_.ambiguities.emplace_back(
          declaration.kind, declaration.name, &branch(meanings[0], meanings[1]), &branch(meanings[1], meanings[0]));
      return;
    }
    member.slots_ = declaration.slots ? declaration.slots : &slots_for(declaration);
    member.declaration_ = &declaration;
    member.shortcut_ = shortcut_for(type_, declaration, *candidate.subobject);
    if (declaration.slots == &ambiguous_slots) return;
    table_.visible.push_back(&member);
    const bool is_state = declaration.kind == MemberKind::field || declaration.kind == MemberKind::property;
    if (is_state && !declaration.is_static && !declaration.is_promoted) table_.fields.push_back(&member);
    if (declaration.kind == MemberKind::function && !declaration.slots &&
        declaration.function.overloads[0]->is_conversion) {
      table_.conversions.push_back(&member);
    }
  }

  /// The nearest class on the way to `mine` that tells it from `other`: its owner, unless that base is repeated.
  static const Type& branch(const Candidate& mine, const Candidate& other) {
    const Upcast* a = mine.subobject;
    for (const Upcast* b = other.subobject; a->type == b->type && a->parent && b->parent; b = b->parent) a = a->parent;
    return *a->type;
  }

  void index_members() {
    table_.member_slots.resize(capacity_for(table_.all_members.size()));
    table_.members = table_.member_slots.data();
    table_.member_mask = table_.member_slots.size() - 1;
    for (const Member& member : table_.all_members) {
      std::size_t slot = member.name_.hash();
      while (table_.member_slots[slot & table_.member_mask]) ++slot;
      table_.member_slots[slot & table_.member_mask] = &member;
    }
  }

  const Type& type_;
  Table& table_;
  std::unordered_set<const Type*> virtual_bases_;
  std::vector<Candidate> candidates_;
  std::unordered_map<const Name*, std::vector<Candidate>> meanings_;  // What is not hidden so far.
};

void Table::index_ancestors(std::span<const Type* const> aliases) {
  const std::size_t capacity = capacity_for(subobjects.size() + aliases.size());
  upcasts.reserve(capacity);
  ancestor_slots.assign(capacity, nullptr);
  upcasts.assign(capacity, nullptr);
  ancestors = ancestor_slots.data();
  ancestor_mask = capacity - 1;
  const auto add = [&](const Type* type, const Upcast& upcast) {
    std::size_t slot = type->id() & ancestor_mask;
    while (ancestors[slot] && ancestors[slot] != type) slot = (slot + 1) & ancestor_mask;
    upcasts[slot] = &upcast;
    return std::exchange(ancestor_slots[slot], type) != nullptr;
  };
  for (Upcast& subobject : subobjects) subobject.is_repeated = add(subobject.type, subobject);
  for (const Type* alias : aliases) {
    if (alias->is_run_time_class()) add(alias, subobjects.front());
  }
}

void fill_table(const Type& type, Table& table) { TableBuilder(type, table).build(); }

const Table& build_table(const Type& type) {
  if (type.is_run_time_class()) return TypeState::of(type).hooks->table(type);
  const auto lock = lock_registry();
  if (&type.table() == &empty_table) {
    std::list<Table> made(1);
    fill_table(type, made.front());
    TypeState::set_table(type, made.front());
    global<Built>().tables.splice(global<Built>().tables.end(), made);
  }
  return static_cast<const Table&>(type.table());
}

void forget_tables_with(const Type& changed) noexcept {
  for (const Table& table : global<Built>().tables) {
    if (table.find_ancestor(changed)) TypeState::set_table(*table.contents->type, empty_table);
  }
  tables_version.fetch_add(1, std::memory_order_relaxed);
}

bool derives(const Type& type, const Type& base) noexcept {
  try {
    return table_of(type).find_ancestor(base) != nullptr;
  } catch (const std::bad_alloc&) {
    return type == base;
  }
}

}  // namespace ilk::detail
