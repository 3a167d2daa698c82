#include "reflect/embedding.hpp"

#include <algorithm>

#include <ilk/reflect/queries.hpp>

#include "core/immortal.hpp"

namespace ilk::detail {
namespace {

/// Goes through the embedded types one depth at a time. A type is searched only at the least depth that has it.
class EmbeddingSearch {
 public:
  EmbeddingSearch(const Type& type, bool with_methods) : with_methods_(with_methods) {
    next_.push_back({{}, &type, {}, {}});
    depth_of_type_.emplace(&type, 0);
  }

  std::vector<Selection> run() && {
    for (; !next_.empty(); ++depth_) {
      first_at_depth_ = found_.size();
      for (const Selection& embedded : std::exchange(next_, {})) search(embedded);
    }
    return std::move(found_);
  }

 private:
  void search(const Selection& embedded) {
    const Type& type = *embedded.owner;
    if (with_methods_) search_methods(embedded);
    std::size_t position = 0;
    for (const DeclaredField& field : DeclaredFields(type)) {
      Selection selection = embedded;
      selection.name = field.name;
      selection.index.push_back(position++);
      selection.way.push_back(field);
      if (field.is_embedded) enqueue(selection, field);
      offer(std::move(selection));
    }
  }

  void search_methods(const Selection& embedded) {
    Selection selection = embedded;
    if (const Composed* composed = composed_of(*embedded.owner)) {
      if (embedded.owner->kind() == Kind::opaque && !composed->underlying) return;
      for (const DeclaredMethod& method : composed->methods) {
        selection.name = method.name;
        selection.method = &method;
        offer(selection);
      }
      return;
    }
    if (!is_class(*embedded.owner)) return;
    for (const Member* member : embedded.owner->members()) {
      if (member->owner() != *embedded.owner || member->is_static() || member->kind() == MemberKind::field) continue;
      selection.name = member->name();
      selection.member = member;
      offer(selection);
    }
  }

  void enqueue(Selection embedded, const DeclaredField& field) {
    const Type* parent = std::exchange(embedded.owner, &embedded_target(*field.type));
    embedded.is_behind_pointer |= field.type->kind() == Kind::pointer;
    const auto [known, is_new] = depth_of_type_.emplace(embedded.owner, depth_ + 1);
    if (is_new) return next_.push_back(std::move(embedded));
    if (known->second != depth_ + 1) return;
    Selection& twin = *std::ranges::find(next_, embedded.owner, &Selection::owner);
    if (twin.is_ambiguous() || is_one_virtual_base(twin, embedded)) return;
    twin.rivals = {twin.way.size() > 1 ? &embedded_target(*twin.way.end()[-2].type) : parent, parent};
  }

  void offer(Selection selection) {
    const auto [known, is_new] = position_of_name_.emplace(selection.name, found_.size());
    if (is_new) return found_.push_back(std::move(selection));
    Selection& earlier = found_[known->second];
    if (known->second >= first_at_depth_ && !earlier.is_ambiguous() && !is_one_virtual_base(earlier, selection))
      earlier.rivals = {earlier.owner, selection.owner};
  }

  /// Whether both are the same virtual base, reached by inheritance alone from one object.
  static bool is_one_virtual_base(const Selection& a, const Selection& b) {
    if (a.way.empty() || b.way.empty() || a.name != b.name || !a.way.back().upcast || !b.way.back().upcast)
      return false;
    const auto parting = std::ranges::mismatch(a.index, b.index).in1 - a.index.begin();
    return std::all_of(a.way.begin() + parting, a.way.end(), [](const DeclaredField& each) { return each.is_base; });
  }

  bool with_methods_;
  std::size_t depth_ = 0;
  std::size_t first_at_depth_ = 0;
  std::vector<Selection> found_;
  std::vector<Selection> next_;  // In each, the owner is an embedded type that is yet to be searched.
  std::unordered_map<const Type*, std::size_t> depth_of_type_;
  std::unordered_map<std::string_view, std::size_t> position_of_name_;
};

std::vector<DeclaredField> list_compiled_fields(const Type& type) {
  std::vector<DeclaredField> fields;
  for (const Base& base : underlying_type(type).bases()) {
    const std::size_t offset = base.is_virtual() ? 0 : static_cast<std::size_t>(base.offset);
    fields.push_back({short_name(*base.type), base.type, {}, offset, true, true, nullptr, true, base.upcast});
  }
  for (const Member* member : type.fields()) {
    if (member->owner() != type || member->kind() != MemberKind::field) continue;
    const auto* tag = member->metadata().find<FieldTag>();
    fields.push_back(
        {member->name(), &member->type(), tag && tag->text ? tag->text : "", member->offset(), false, true, member});
  }
  return fields;
}

/// A later description gives a type another table, and so another of these.
struct KnownFields {
  const Table* table;
  std::span<const DeclaredField> fields;

  [[nodiscard]] std::uint64_t hash() const { return table->contents->type->id(); }
};

constinit AppendOnlyMap<KnownFields> known_fields;

}  // namespace

DeclaredFields::DeclaredFields(const Type& type) { span::operator=(find(type)); }

std::span<const DeclaredField> DeclaredFields::find(const Type& type) {
  if (type.kind() != Kind::structure) return {};
  if (const Composed* composed = composed_of(underlying_type(type))) return composed->fields;
  if (type.is_run_time_class()) return own_ = list_compiled_fields(type);
  const auto is_current = [&](const KnownFields& known) { return known.table == &type.table(); };
  if (const KnownFields* known = known_fields.find(type.id(), is_current)) return known->fields;
  const auto lock = lock_registry();
  const auto& made = make_immortal<KnownFields>(&table_of(type), copy_items<DeclaredField>(list_compiled_fields(type)));
  known_fields.insert(made);
  return made.fields;
}

std::vector<Selection> selections_of(const Type& type, bool with_methods) {
  return EmbeddingSearch(type, with_methods).run();
}

MethodSet::MethodSet(const Type& type) : is_const(type.kind() == Kind::pointer && type.is_elem_const()) {
  const bool is_pointer = type.kind() == Kind::pointer;
  const Type& target = embedded_target(type);
  if (is_pointer && ((composed_of(type) && is_named_type(type)) || target.kind() == Kind::interface)) return;
  methods = selections_of(target, true);
  std::erase_if(methods, [&](const Selection& each) {
    if (each.is_field() || each.is_ambiguous()) return true;
    if (each.member) return each.member->kind() != MemberKind::function;
    return each.method->receiver == Receiver::pointer && !each.is_behind_pointer && (!is_pointer || is_const);
  });
  std::ranges::sort(methods, {}, &Selection::name);
}

Result<std::vector<DeclaredField>> way_along(const Type& type, std::span<const std::size_t> index) {
  if (index.empty()) return rejection(ErrorKind::out_of_range, {"the index of a field cannot be empty"});
  std::vector<DeclaredField> way;
  for (const std::size_t position : index) {
    const Type& owner = way.empty() ? type : embedded_target(*way.back().type);
    if (owner.kind() != Kind::structure) return rejection(ErrorKind::wrong_type, {"expected a struct, got ", owner});
    const DeclaredFields fields(owner);
    if (position >= fields.size())
      return rejection(ErrorKind::out_of_range, {owner, " has no field ", position, ", as it has ", fields.size()});
    way.push_back(fields[position]);
  }
  return way;
}

Raw descend(Raw value, std::span<const DeclaredField> way, bool goes_on) {
  Value at{View(value)};
  for (const DeclaredField& field : way) {
    if (at.kind() == Kind::pointer) at = Value::adopt(indirect(at.raw()));
    if (at.raw().failed()) return within(at.detach(), {"on the way to ", in_quotes(field.name), ": "});
    if (field.member && field.member->bit_width() != 0) return detach(field.member->get(at));
    const Raw place = place_of(at.raw());
    if (place.failed()) return place;
    // As in Go, what an unexported embedded field exports can be written.
    const bool is_passed = field.is_embedded && (goes_on || &field != &way.back());
    const bool is_fixed = field.member ? field.member->is_read_only() : !field.is_exported && !is_passed;
    const IlkWord address = field.upcast ? word(field.upcast(pointer(place.payload))) : place.payload + field.offset;
    const Raw part = Raw::of(*field.type, is_fixed ? Raw::read_only : place.tag & Raw::read_only, address);
    at = Value::adopt(borrow(part, Heap::owner_of(at.raw())));
  }
  return at.detach();
}

}  // namespace ilk::detail
