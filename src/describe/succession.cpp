#include "describe/succession.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "core/failure.hpp"

namespace ilk::detail {
namespace {

/// The name, offset and first bit of each field, and the offset of each base, that some descriptions list.
using Listing = std::set<std::tuple<std::string_view, IlkWord, std::uint8_t>>;

void add_to_listing(Listing& listing, const Scope& scope) {
  scope.for_each([&](const Record& record) {
    if (record.kind() == ILK_RECORD_FIELD || (record.kind() == ILK_RECORD_BASE && !record.has(ILK_FLAG_VIRTUAL)))
      listing.emplace(record.text(), record.value, record.a());
  });
}

/// A class that the module does not describe is known only by its size. Gives one whose size `use` disputes, or null.
const Type* find_resized(const IlkTypeUse& use, const std::unordered_set<const IlkTypeRecord*>& described) {
  if (!use.record || described.contains(use.record)) return nullptr;
  if (const IlkShape* shape = use.record->shape) {
    for (const IlkTypeUse& part : std::span(shape->parts, shape->part_count)) {
      if (const Type* resized = find_resized(part, described)) return resized;
    }
    return nullptr;
  }
  const std::vector<const Type*> known = use.lifecycle ? types_with_key(*use.record) : std::vector<const Type*>();
  const auto is_resized = [&](const Type* type) {
    return type->size() != 0 && (type->size() != use.lifecycle->size || type->align() != use.lifecycle->align);
  };
  return !known.empty() && std::ranges::all_of(known, is_resized) ? known.front() : nullptr;
}

Error refuse_layout(const Type& type) {
  return Error::adopt(fail(ErrorKind::bad_module, {"the layout of ", type,
                                                   " has changed, and the program or another module uses that class; "
                                                   "undo the change, or restart"}));
}

}  // namespace

Succession::Succession(const Recording* previous, Recording& next) : previous_(previous), next_(next) {
  if (!previous) return;
  shared_ = previous->inherited;
  shared_.insert(shared_.end(), previous->types.begin(), previous->types.end());
  for (const Scope* scope : shared_) {
    if (!owner_of(*scope->type)) share_parts(*scope->type);
  }
  std::erase_if(shared_, [](const Scope* scope) { return owner_of(*scope->type) != nullptr; });
}

Result<void> Succession::check(const std::function<const Type*(const Scope&)>& choice_for) const {
  if (!previous_) return {};
  std::map<const Type*, Listing> before, after;
  for (const Scope* scope : shared_) add_to_listing(before[scope->type], *scope);
  std::unordered_set<const IlkTypeRecord*> described;
  for (const Scope* scope : next_.types) {
    described.insert(scope->opening.use().record);
    for (const Type* known : types_with_key(*scope->opening.use().record)) {
      if (!before.contains(known)) continue;
      if (choice_for(*scope) != known) return refuse_layout(*known);
      add_to_listing(after[known], *scope);
    }
  }
  for (const auto& [type, listing] : after) {
    if (listing != before[type]) return refuse_layout(*type);
  }

  const Type* resized = nullptr;
  next_.for_each_use([&](const IlkTypeUse& use) {
    if (!resized) resized = find_resized(use, described);
  });
  return resized ? Result<void>(refuse_layout(*resized)) : Result<void>();
}

void Succession::take_over() const {
  if (!previous_) return;
  retire(*previous_->generation);
  for (const Scope* old : shared_) {
    const Type& type = *old->type;
    const auto successor = std::ranges::find(next_.types, &type, &Scope::type);
    if (successor == next_.types.end()) {
      next_.inherited.push_back(old);
      continue;
    }
    // From now on it has the new build's methods and, unless another binary gave it those, its constructors.
    TypeState::remove_description(type, *old);
    const IlkLifecycle& lifecycle = *(*successor)->opening.use().lifecycle;
    if (binary_at(&type.lifecycle()).is_retired() && lifecycle.flags == type.lifecycle().flags)
      TypeState::replace_lifecycle(type, lifecycle);
  }
}

}  // namespace ilk::detail
