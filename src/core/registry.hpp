// The library's side of finding types: by key, by name, and from a polymorphic object.
#pragma once

#include "core/append_only_map.hpp"
#include "core/binary.hpp"

namespace ilk::detail {

/// Types by name. A name that is given to two types finds neither.
class TypeNames {
 public:
  /// Needs the lock. `name` and `origin`, which is where it came from, last for ever. The name lapses when its
  /// `giver`, which may be null, or the type is retired.
  void add(std::string_view name, const Type& type, std::string_view origin, const Binary* giver = nullptr);
  /// Forgets what has lapsed of each name that `names` has. Needs the lock.
  void drop_lapsed(const TypeNames& names);

  [[nodiscard, gnu::always_inline]] const Type* find(std::string_view name) const noexcept {
    const Entry* entry = entry_for(name);
    return entry ? entry->type.load(std::memory_order_acquire) : nullptr;
  }

  /// As `find`, with a failure that starts with `place`.
  Result<const Type&> get(std::string_view name, std::string_view place) const noexcept;

 private:
  struct Meaning {
    const Type* type;
    std::string_view origin;
    const Binary* giver;
    Meaning* next;
  };

  struct Entry {
    Name name;
    mutable std::atomic<const Type*> type;  // Null unless the meanings agree on one.
    mutable Meaning* meanings;              // Oldest first. Needs the lock.

    /// The first meaning that differs from the oldest, or null.
    [[nodiscard]] const Meaning* rival() const;
    void drop_lapsed() const;

    [[nodiscard]] std::uint64_t hash() const { return name.hash(); }
  };

  [[nodiscard, gnu::always_inline]] const Entry* entry_for(std::string_view text) const noexcept {
    const Name name(text);
    return entries_.find(name.hash(), [&](const Entry& entry) { return entry.name == name; });
  }

  AppendOnlyMap<Entry> entries_;
};

// These need the lock.

/// Gives `type` a name for the whole process.
void add_global_name(std::string_view name, const Type& type, std::string_view origin, const Binary* giver = nullptr);
/// Takes back those of a retired generation's `names` that the next has not given again.
void withdraw_global_names(const TypeNames& names);
/// Lists a class or an enum as described, and lets its objects be recognised by their type_info.
void add_described(const Type& type);
/// The classes or enums that `record` could mean, oldest first. Descriptions that disagree give a key several.
std::vector<const Type*> types_with_key(const IlkTypeRecord& record);
/// Makes one more of those.
const Type& add_type_with_key(const IlkTypeRecord& record);
/// Every type that a record has been resolved to.
std::vector<const Type*> compiled_types();
/// Makes `type` what `record` means from now on.
void bind(IlkTypeRecord& record, const Type& type);

PassedType passed_type(const IlkTypeUse& use);

bool same_key(const std::type_info& a, const std::type_info& b) noexcept;

/// The described class, `declared` or derived from it, whose type_info is `real`. Null if there is none.
const Type* real_class(const Type& declared, const std::type_info& real);

/// The polymorphic object at `place`, which is not counted, as its real class. If that class is not described, or the
/// object is not polymorphic, this is `place` itself.
Raw most_derived(Raw place);

/// A polymorphic object's own type_info, which is null if its code was compiled without RTTI.
inline const std::type_info* rtti_of_object(const void* object) noexcept {
  return (*static_cast<const std::type_info* const* const*>(object))[-1];
}

}  // namespace ilk::detail
