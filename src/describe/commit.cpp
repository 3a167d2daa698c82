// Registering a recording: deciding which Type each description is of.
#include <algorithm>
#include <unordered_map>

#include <ilk/classes/shim.hpp>

#include "core/contents.hpp"
#include "describe/native.hpp"
#include "describe/succession.hpp"

namespace ilk::detail {
namespace {

/// The Types that a class of this module could be, oldest first. When none is left, it needs a new one.
struct Candidates {
  std::vector<const Scope*> scopes;
  std::vector<const Type*> types;
};

/// Two descriptions are of one Type if size, alignment and every field that both list agree. A field agrees only if
/// its own type does, so one disagreement can cause others.
class Merger {
 public:
  void add(const Scope& scope, std::vector<const Type*> types) {
    Candidates& candidates =
        by_record_.try_emplace(scope.opening.use().record, Candidates{{}, std::move(types)}).first->second;
    candidates.scopes.push_back(&scope);
  }

  void settle() {
    for (bool changed = true; changed;) {
      changed = false;
      for (auto& [record, candidates] : by_record_) {
        const auto fits = [&](const Scope* scope) { return agrees(*scope, *candidates.types.front()); };
        while (!candidates.types.empty() && !std::ranges::all_of(candidates.scopes, fits)) {
          candidates.types.erase(candidates.types.begin());
          changed = true;
        }
      }
    }
  }

  /// The Type that `scope` agrees with, or null if it needs a new one.
  [[nodiscard]] const Type* choice_for(const Scope& scope) const {
    const auto found = by_record_.find(scope.opening.use().record);
    return found == by_record_.end() || found->second.types.empty() ? nullptr : found->second.types.front();
  }

  void bind_records() const {
    for (const auto& [record, candidates] : by_record_) {
      bind(*record, candidates.types.empty() ? add_type_with_key(*record) : *candidates.types.front());
    }
  }

 private:
  [[nodiscard]] bool agrees(const Scope& scope, const Type& type) const {
    const IlkLifecycle& lifecycle = *scope.opening.use().lifecycle;
    if (type.size() != 0 && (type.size() != lifecycle.size || type.align() != lifecycle.align)) return false;
    if (!TypeState::of(type).first_description) return true;
    const Contents& known = contents_of(type);
    bool agreed = true;
    scope.for_each([&](const Record& record) { agreed = agreed && agrees(record, known); });
    return agreed;
  }

  [[nodiscard]] bool agrees(const Record& record, const Contents& known) const {
    if (record.kind() == ILK_RECORD_BASE) {
      return std::ranges::all_of(known.bases, [&](const Base& base) {
        if (!same_key(*TypeState::of(*base.type).key, *static_cast<const std::type_info*>(record.use().record->key)))
          return true;
        const bool is_virtual = record.has(ILK_FLAG_VIRTUAL);
        return means(record.use(), *base.type) && base.is_virtual() == is_virtual &&
               (is_virtual || std::cmp_equal(base.offset, record.value));
      });
    }
    const bool is_enumerator = record.kind() == ILK_RECORD_CONSTANT && known.type->kind() == Kind::enumeration;
    if (record.kind() != ILK_RECORD_FIELD && !is_enumerator) return true;
    const auto found = known.by_name.find(record.text());
    if (found == known.by_name.end() || found->second->kind == MemberKind::property) return true;
    const Declaration& field = *found->second;
    return field.value == record.value && field.first_bit == record.a() && field.bit_width == record.b() &&
           means(record.use(), *field.type);
  }

  /// Whether `use` would resolve to `type`, as the choices now stand.
  [[nodiscard]] bool means(const IlkTypeUse& use, const Type& type) const {
    if (!use.record) return is_builtin(type, use.builtin);
    if (const auto own = by_record_.find(use.record); own != by_record_.end()) {
      return !own->second.types.empty() && *own->second.types.front() == type;
    }
    const TypeState& state = TypeState::of(type);
    const IlkShape* shape = use.record->shape;
    if (!state.key != !use.record->key) return false;
    if (state.key && !same_key(*state.key, *static_cast<const std::type_info*>(use.record->key))) return false;
    if (!shape) return true;
    return static_cast<Kind>(shape->kind) == type.kind() && shape->length == state.structure.length &&
           std::ranges::equal(
               std::span(shape->parts, shape->part_count), state.structure.parts,
               [&](const IlkTypeUse& mine, const PassedType& theirs) { return means(mine, *theirs.type); });
  }

  std::unordered_map<IlkTypeRecord*, Candidates> by_record_;
};

/// Makes the module's C classes, and declares its C functions in `scope`.
Result<std::vector<const Type*>> describe_natives(std::span<const Record> records, const Type& scope) {
  std::vector<const IlkClassSpec*> classes;
  std::vector<const IlkFunctionSpec*> functions;
  for (const Record& record : records) {
    if (record.kind() == ILK_RECORD_NATIVE_CLASS) {
      classes.push_back(static_cast<const IlkClassSpec*>(record.detail));
    } else {
      functions.push_back(static_cast<const IlkFunctionSpec*>(record.detail));
    }
  }
  Result<std::vector<const Type*>> made = make_native_classes(classes);
  if (!made || functions.empty()) return made;
  const Result<void> declared = describe_native_functions(scope, functions, *made);
  if (!declared) return declared.error();
  return made;
}

/// A template instance goes by the alias that its library declares for it, if there is one outside any class.
const char* name_for(const Scope& first, const Recording& recording) {
  const auto is_plain = [](std::string_view name) { return name.find('<') == std::string_view::npos; };
  if (is_plain(first.opening.text())) return first.opening.name;
  for (const Scope* scope : recording.types) {
    if (scope->type == first.type && is_plain(scope->opening.text())) return scope->opening.name;
  }
  for (const Record& alias : recording.aliases) {
    if (alias.use().record != first.opening.use().record || !is_plain(alias.text())) continue;
    const std::string_view outer = alias.text().substr(0, alias.text().rfind("::"));
    if (std::ranges::none_of(recording.types, [&](const Scope* scope) { return scope->opening.text() == outer; }))
      return alias.name;
  }
  return first.opening.name;
}

ClassFacts facts_of(const Record& opening) {
  return {reinterpret_cast<const std::type_info*>(opening.value), opening.has(ILK_FLAG_ABSTRACT),
          opening.has(ILK_FLAG_AGGREGATE)};
}

/// A shim is a Type that has no name to be found by.
void register_shim(Scope& scope) {
  const auto& shim = *reinterpret_cast<const IlkShim*>(scope.opening.value);
  const Type& base = resolve(*shim.base);
  if (base.kind() != Kind::structure) return;
  scope.type = &resolve(scope.opening.use());
  TypeState::add_description(*scope.type, scope);
  TypeState::complete(*scope.type, scope.opening.name, {});
  const ShimRecord record{&base, scope.type,       static_cast<const std::type_info*>(shim.rtti),
                          0,     shim.link_offset, {shim.virtuals, shim.virtual_count}};
  Result<void>::adopt(add_shim(record)).value();
}

}  // namespace

Result<void> Recording::commit(const std::string& origin, Binary* binary, const Recording* previous) {
  generation = binary;
  globals.type = &TypeState::make();
  const Result<std::vector<const Type*>> native_classes = describe_natives(natives, *globals.type);
  if (!native_classes) return native_classes.error();

  const Succession succession(previous, *this);
  Merger merger;
  for (const Scope* scope : types) {
    std::vector<const Type*> known = types_with_key(*scope->opening.use().record);
    std::erase_if(known, [](const Type* type) { return is_retired(*type); });
    if (!known.empty()) merger.add(*scope, std::move(known));
  }
  merger.settle();
  const Result<void> allowed = succession.check([&](const Scope& scope) { return merger.choice_for(scope); });
  if (!allowed) return allowed;
  merger.bind_records();

  // Other threads can reach a type through its name or its new kind, so those come after every description.
  std::vector<const Scope*> firsts;
  for (Scope* scope : types) {
    scope->type = &resolve(scope->opening.use());
    if (!TypeState::of(*scope->type).first_description) firsts.push_back(scope);
    TypeState::add_description(*scope->type, *scope);
  }
  succession.take_over();
  TypeState::add_description(*globals.type, globals);
  TypeState::complete(*globals.type, origin.c_str(), {});
  for (const Scope* scope : firsts)
    TypeState::complete(*scope->type, name_for(*scope, *this), facts_of(scope->opening));
  for (const Scope* scope : firsts) add_described(*scope->type);
  for (Scope* scope : shims) register_shim(*scope);

  const auto add_name = [&](std::string_view name, const Type& type) {
    names.add(name, type, origin);
    add_global_name(name, type, origin, binary);
  };
  for (const Scope* scope : types) {
    const bool is_listed =
        names.find(scope->type->name()) == scope->type || names.find(scope->opening.text()) == scope->type;
    if (!is_listed) described.push_back(scope->type);
    if (scope->type->kind() == Kind::enumeration && !(has_shape(*scope->type, ILK_SHAPE_SCOPED)))
      unscoped_enums.push_back(scope);
    add_name(scope->opening.text(), *scope->type);
  }
  for (const Type* type : *native_classes) {
    if (binary) note_made(*type, *binary);
    add_described(*type);
    described.push_back(type);
    add_name(type->name(), *type);
  }
  for (const Record& alias : aliases) add_name(alias.text(), resolve(alias.use()));
  if (!previous) return {};
  withdraw_global_names(previous->names);
  for_each_use(resolve);  // So that whatever looks for the successor of an old type finds it.
  return {};
}

}  // namespace ilk::detail
