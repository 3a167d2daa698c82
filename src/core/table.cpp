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

/// A declaration, in one subobject.
struct Candidate {
  const Declaration* declaration;
  const Upcast* subobject;
};

std::uintptr_t tag_of(const Type& type, std::uintptr_t flags) { return Raw::of(type, flags, 0).tag; }

void add_field_shortcut(Shortcut& shortcut, const Declaration& field) {
  const Type& type = *field.type;
  const bool read_only = field.is_const || field.metadata->read_only;
  const bool is_presented =
      type.kind() == Kind::pointer || (type.kind() == Kind::string && type != type_of<std::string>());
  shortcut.offset += static_cast<std::ptrdiff_t>(field.value);
  if (field.bit_width != 0 || is_presented) return;
  shortcut.tag = tag_of(type, type.is_scalar() ? Raw::immediate : read_only ? Raw::read_only : 0);
  shortcut.load = type.is_scalar() ? static_cast<std::uint8_t>(type.size()) : Shortcut::borrow;
  shortcut.readable = plain_builtin(type);
  shortcut.writable = read_only || field.metadata->has_range() ? 0 : shortcut.readable;
}

/// Given arguments of exactly its types, an overload wins unless another takes those too, or suits the object better.
/// The first that takes only plain values and has no such rival gets the shortcut.
void add_call_shortcut(Shortcut& shortcut, const Function& function) {
  const auto is_plain = [](const Parameter& parameter) {
    return parameter.passing == Passing::value && plain_builtin(*parameter.type) && !parameter.metadata->has_range();
  };
  for (const Overload* overload : function.overloads) {
    const Type& result = *overload->result.type;
    const bool gives_word =
        overload->result.passing == Passing::value &&
        (result.kind() == Kind::none || result.kind() == Kind::enumeration || plain_builtin(result));
    const auto is_rival = [&](const Overload* other) {
      if (overload->is_const && !other->is_const) return true;
      const auto& mine = overload->parameters;
      return other != overload && other->parameters.size() >= mine.size() &&
             std::ranges::equal(mine, std::span(other->parameters).first(mine.size()), {}, &Parameter::type,
                                &Parameter::type);
    };
    if (!gives_word || overload->is_free_operator || overload->is_rvalue_only ||
        overload->parameters.size() > max_signature_length || !std::ranges::all_of(overload->parameters, is_plain) ||
        std::ranges::any_of(function.overloads, is_rival)) {
      continue;
    }
    shortcut.signature = empty_signature;
    for (const Parameter& parameter : overload->parameters) {
      shortcut.signature = add_to_signature(shortcut.signature, plain_builtin(*parameter.type));
    }
    shortcut.tag = tag_of(result, Raw::immediate);
    shortcut.thunk = overload->thunk;
    if (!overload->is_static && !overload->is_const) shortcut.refused = Raw::read_only | Raw::movable;
    return;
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
    state.for_each_description([&](const Description& description) { description.declare(contents); });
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
    index_ancestors();
    table_.all_members.reserve(meanings_.size());
    for (const Candidate& candidate : candidates_) add_if_chosen(candidate);
    index_members();
  }

 private:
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
    member.shortcut_.holder = tag_of(type_, 0);
    if (meanings.size() > 1) {
      member.slots_ = &ambiguous_slots;
      member.declaration_ = &table_.ambiguities.emplace_back(
          declaration.kind, declaration.name, &branch(meanings[0], meanings[1]), &branch(meanings[1], meanings[0]));
      return;
    }
    member.slots_ = &slots_for(declaration);
    member.declaration_ = &declaration;
    if (!candidate.subobject->virtual_root && !type_.is_scalar()) {
      member.shortcut_.offset = candidate.subobject->offset;
      if (declaration.kind == MemberKind::field) add_field_shortcut(member.shortcut_, declaration);
      if (declaration.kind == MemberKind::function) add_call_shortcut(member.shortcut_, declaration.function);
    }
    table_.visible.push_back(&member);
    const bool is_state = declaration.kind == MemberKind::field || declaration.kind == MemberKind::property;
    if (is_state && !declaration.is_static) table_.fields.push_back(&member);
    if (declaration.kind == MemberKind::function && declaration.function.overloads[0]->is_conversion) {
      table_.conversions.push_back(&member);
    }
  }

  /// The nearest class on the way to `mine` that tells it from `other`: its owner, unless that base is repeated.
  static const Type& branch(const Candidate& mine, const Candidate& other) {
    const Upcast* a = mine.subobject;
    for (const Upcast* b = other.subobject; a->type == b->type && a->parent && b->parent; b = b->parent) a = a->parent;
    return *a->type;
  }

  /// With at most a quarter of the slots in use, few look-ups need a second probe.
  static std::size_t capacity_for(std::size_t count) { return std::bit_ceil(count * 4); }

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

  void index_ancestors() {
    table_.ancestor_slots.resize(capacity_for(table_.subobjects.size()));
    table_.upcasts.resize(table_.ancestor_slots.size());
    table_.ancestors = table_.ancestor_slots.data();
    table_.ancestor_mask = table_.ancestor_slots.size() - 1;
    for (Upcast& subobject : table_.subobjects) {
      std::size_t slot = subobject.type->id() & table_.ancestor_mask;
      while (table_.ancestors[slot] && table_.ancestors[slot] != subobject.type)
        slot = (slot + 1) & table_.ancestor_mask;
      subobject.is_repeated = table_.ancestors[slot] != nullptr;
      table_.ancestor_slots[slot] = subobject.type;
      table_.upcasts[slot] = &subobject;
    }
  }

  const Type& type_;
  Table& table_;
  std::unordered_set<const Type*> virtual_bases_;
  std::vector<Candidate> candidates_;
  std::unordered_map<const Name*, std::vector<Candidate>> meanings_;  // What is not hidden so far.
};

const Table& build_table(const Type& type) {
  const auto lock = lock_registry();
  if (&type.table() == &empty_table) {
    std::list<Table> made(1);
    TableBuilder(type, made.front()).build();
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
