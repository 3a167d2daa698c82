#include "core/registry.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/failure.hpp"
#include "core/immortal.hpp"
#include "core/table.hpp"

namespace ilk {
namespace detail {
namespace {

struct Registry {
  std::pmr::unordered_multimap<std::uint64_t, const Type*> by_key{&immortal_memory()};
  std::vector<const Type*> described;
};

/// A polymorphic class, under the hash of its type_info's address or of its name.
struct RttiEntry {
  std::uint64_t key;
  const std::type_info* rtti;
  const char* name;  // A second check, in case another library has since been mapped at that address.
  const Type* type;

  [[nodiscard]] std::uint64_t hash() const { return key; }
};

constinit TypeNames global_names;
constinit AppendOnlyMap<RttiEntry> by_rtti;

std::uint64_t hash_address(const void* address) { return reinterpret_cast<std::uintptr_t>(address) >> 3; }

const std::type_info* key_info(const IlkTypeRecord& record) { return static_cast<const std::type_info*>(record.key); }

/// A record with its parts resolved. They belong to its identity: its key cannot tell two versions of a part apart.
class Identity {
 public:
  explicit Identity(const IlkTypeRecord& record) : key_(key_info(record)) {
    if (const IlkShape* shape = record.shape) {
      for (const IlkTypeUse& part : std::span(shape->parts, shape->part_count)) parts_.push_back(passed_type(part));
      if (shape->kind == ILK_KIND_INTERFACE && shape->operations) {
        const void* content = static_cast<const IlkInterfaceOperations*>(shape->operations)->content_type();
        parts_.push_back({static_cast<const Type*>(content), Passing::value});
      }
      structure_ = {static_cast<Kind>(shape->kind),
                    shape->flags,
                    shape->name,
                    shape->length,
                    parts_,
                    shape->part_count != 0 && shape->kind != ILK_KIND_FUNC && shape->parts[0].is_const,
                    shape->operations,
                    shape->parts};
    }
  }

  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t hash = key_ ? Name(key_->name()).hash() : 0;
    for (const PassedType& part : parts_) hash = hash * 31 + hash_address(part.type);
    return hash;
  }

  [[nodiscard]] bool is_of(const Type& type) const {
    const TypeState& state = TypeState::of(type);
    const Structure& other = state.structure;
    if (!state.key != !key_ || (key_ && !same_key(*state.key, *key_))) return false;
    return other.kind == structure_.kind && other.flags == structure_.flags && other.length == structure_.length &&
           other.is_elem_const == structure_.is_elem_const && std::ranges::equal(other.parts, parts_);
  }

  [[nodiscard]] const Type& make_type() const {
    const Type& type = TypeState::make();
    Structure kept = structure_;
    kept.parts = copy_items<PassedType>(parts_);
    TypeState::of(type).key = key_;
    TypeState::define(type, kept);
    global<Registry>().by_key.emplace(hash(), &type);
    return type;
  }

 private:
  const std::type_info* key_;
  std::vector<PassedType> parts_;
  Structure structure_;
};

/// The first of `versions`, which a binary was compiled for, or what reloads have made of it if its layout has stayed.
const Type& latest_alike(const std::vector<const Type*>& versions) {
  const Type& first = *versions.front();
  if (!is_retired(first)) return first;
  const auto is_alike = [&](const Type* each) {
    const Binary* owner = owner_of(*each);
    return !is_retired(*each) && (!owner || owner->lineage == owner_of(first)->lineage) && same_layout(first, *each);
  };
  const auto found = std::ranges::find_if(versions, is_alike);
  return found == versions.end() ? first : **found;
}

/// Built-in names wait for the first miss, so that starting a program costs nothing.
void add_builtin_names() {
  static const bool added = [] {
    static constexpr std::pair<std::string_view, int> aliases[] = {{"signed char", ILK_BUILTIN_SIGNED_CHAR},
                                                                   {"unsigned char", ILK_BUILTIN_UNSIGNED_CHAR},
                                                                   {"short", ILK_BUILTIN_SHORT},
                                                                   {"unsigned short", ILK_BUILTIN_UNSIGNED_SHORT},
                                                                   {"int", ILK_BUILTIN_INT},
                                                                   {"unsigned", ILK_BUILTIN_UNSIGNED},
                                                                   {"unsigned int", ILK_BUILTIN_UNSIGNED},
                                                                   {"long", ILK_BUILTIN_LONG},
                                                                   {"unsigned long", ILK_BUILTIN_UNSIGNED_LONG},
                                                                   {"float", ILK_BUILTIN_FLOAT},
                                                                   {"double", ILK_BUILTIN_DOUBLE}};
    const auto lock = lock_registry();
    for (const Type& type : std::span(builtin_types).subspan(ILK_BUILTIN_VOID))
      global_names.add(type.name(), type, "ilk");
    global_names.add("any", type_of<Value>(), "ilk");
    for (const auto& [alias, builtin] : aliases) global_names.add(alias, builtin_types[builtin], "ilk");
    return true;
  }();
  static_cast<void>(added);
}

}  // namespace

const TypeNames::Meaning* TypeNames::Entry::rival() const {
  const Meaning* other = meanings;
  while (other && other->type == meanings->type) other = other->next;
  return other;
}

void TypeNames::Entry::drop_lapsed() const {
  for (Meaning** link = &meanings; *link;) {
    const Meaning& meaning = **link;
    if ((meaning.giver && meaning.giver->is_retired()) || is_retired(*meaning.type)) {
      *link = meaning.next;
    } else {
      link = &(*link)->next;
    }
  }
  type.store(meanings && !rival() ? meanings->type : nullptr, std::memory_order_release);
}

void TypeNames::add(std::string_view name, const Type& type, std::string_view origin, const Binary* giver) {
  const Entry* known = entry_for(name);
  Meaning& meaning = make_immortal<Meaning>(&type, origin, giver, nullptr);
  if (!known) return entries_.insert(make_immortal<Entry>(Name(name), &type, &meaning));
  Meaning** end = &known->meanings;
  while (*end) end = &(*end)->next;
  *end = &meaning;
  known->drop_lapsed();
}

void TypeNames::drop_lapsed(const TypeNames& names) {
  names.entries_.for_each([&](const Entry& each) {
    if (const Entry* entry = entry_for(each.name.text())) entry->drop_lapsed();
  });
}

Result<const Type&> TypeNames::get(std::string_view name, std::string_view place) const noexcept {
  if (const Type* type = find(name)) return *type;
  return Error::adopt(guarded([&] {
    const auto lock = lock_registry();
    if (const Entry* entry = entry_for(name); entry && entry->rival()) {
      return fail(ErrorKind::ambiguous,
                  {in_quotes(name), " is the name of different types in ", entry->meanings->origin, " and ",
                   entry->rival()->origin, "; look it up through its module"});
    }
    const auto suggest = [this, name = std::string(name)] {
      std::vector<std::string_view> names;
      entries_.for_each([&](const Entry& entry) {
        if (entry.name.text() != name) names.push_back(entry.name.text());
      });
      return in_quotes(name) + did_you_mean(name, names);
    };
    return fail(ErrorKind::no_such_type, {place, " has no type ", suggest});
  }));
}

void add_global_name(std::string_view name, const Type& type, std::string_view origin, const Binary* giver) {
  global_names.add(name, type, origin, giver);
}

void withdraw_global_names(const TypeNames& names) { global_names.drop_lapsed(names); }

void add_described(const Type& type) {
  global<Registry>().described.push_back(&type);
  if (const std::type_info* rtti = TypeState::of(type).rtti) {
    by_rtti.insert(make_immortal<RttiEntry>(hash_address(rtti), rtti, rtti->name(), &type));
    by_rtti.insert(make_immortal<RttiEntry>(Name(rtti->name()).hash(), rtti, rtti->name(), &type));
  }
}

bool same_key(const std::type_info& a, const std::type_info& b) noexcept {
  // GCC marks the name of a type that is private to one file so that it compares unequal. Clang does not.
  return &a == &b || (a == b && !std::strstr(a.name(), "_GLOBAL__N_"));
}

std::vector<const Type*> types_with_key(const IlkTypeRecord& record) {
  const Identity identity(record);
  const Binary& binary = binary_at(&record);
  std::vector<const Type*> types;
  const auto [first, last] = global<Registry>().by_key.equal_range(identity.hash());
  for (auto each = first; each != last; ++each) {
    if (identity.is_of(*each->second) && is_visible(*each->second, binary)) types.push_back(each->second);
  }
  std::ranges::sort(types, {}, &Type::id);
  return types;
}

const Type& add_type_with_key(const IlkTypeRecord& record) {
  const Identity identity(record);
  const Type& type = identity.make_type();
  note_made(type, binary_at(&record));
  return type;
}

std::vector<const Type*> compiled_types() {
  std::vector<const Type*> types;
  for (const auto& [hash, type] : global<Registry>().by_key) types.push_back(type);
  std::ranges::sort(types, {}, &Type::id);
  return types;
}

PassedType passed_type(const IlkTypeUse& use) {
  const Passing reference = use.is_const ? Passing::const_reference : Passing::reference;
  if (use.passing == ILK_BY_RVALUE_REFERENCE)
    return {&resolve(use), use.is_const ? reference : Passing::rvalue_reference};
  return {&resolve(use), use.passing == ILK_BY_REFERENCE ? reference : Passing::value};
}

void bind(IlkTypeRecord& record, const Type& type) {
  note_used(type, binary_at(&record));
  __atomic_store_n(&record.resolved, const_cast<Type*>(&type), __ATOMIC_RELEASE);
}

const Type& resolve(const IlkTypeUse& use) {
  if (!use.record) return builtin_types[use.builtin];
  const auto lock = lock_registry();
  const auto* type = static_cast<const Type*>(__atomic_load_n(&use.record->resolved, __ATOMIC_RELAXED));
  if (!type) {
    const std::vector<const Type*> known = types_with_key(*use.record);
    type = known.empty() ? &add_type_with_key(*use.record) : &latest_alike(known);
    TypeState::offer(*type, use.lifecycle);
    bind(*use.record, *type);
  }
  TypeState::offer(*type, use.lifecycle);
  return *type;
}

const Type* real_class(const Type& declared, const std::type_info& real) {
  const auto is_known = [&](const RttiEntry& entry) {
    return entry.rtti == &real && entry.name == real.name() && entry.type->is_a(declared);
  };
  if (const RttiEntry* found = by_rtti.find(hash_address(&real), is_known)) return found->type;

  // Each binary may have a type_info of its own for one class.
  const auto is_named = [&](const RttiEntry& entry) {
    return same_key(*TypeState::of(*entry.type).rtti.load(), real) && entry.type->is_a(declared);
  };
  if (!by_rtti.find(Name(real.name()).hash(), is_named)) return nullptr;
  const auto lock = lock_registry();
  const RttiEntry* found = by_rtti.find(Name(real.name()).hash(), [&](const RttiEntry& entry) {
    return is_named(entry) && is_visible(*entry.type, binary_at(&real));
  });
  if (!found) return nullptr;
  if (!by_rtti.find(hash_address(&real), is_known))
    by_rtti.insert(make_immortal<RttiEntry>(hash_address(&real), &real, real.name(), found->type));
  return found->type;
}

Raw most_derived(Raw place) {
  if (place.type().is_run_time_class()) return {as_instance(place).tag & ~Raw::counted, place.payload};
  const std::type_info* declared = TypeState::of(place.type()).rtti.load(std::memory_order_acquire);
  if (!declared) return place;
  const auto* object = reinterpret_cast<const char*>(place.payload);
  const std::type_info* rtti = rtti_of_object(object);
  if (!rtti || rtti == declared) return place;
  const InstanceFinder find_instance = instance_finder.load(std::memory_order_acquire);
  if (const void* instance = find_instance ? find_instance(object, *rtti) : nullptr) {
    return Raw::of(static_cast<const Object*>(instance)[-1].type(), place.tag & Raw::read_only,
                   reinterpret_cast<IlkWord>(instance));
  }
  const Type* real = real_class(place.type(), *rtti);
  if (!real) return place;
  const std::ptrdiff_t offset_to_top = (*reinterpret_cast<const std::ptrdiff_t* const*>(object))[-2];
  return Raw::of(*real, place.tag & Raw::flags, reinterpret_cast<IlkWord>(object + offset_to_top));
}

}  // namespace detail

const Type* find_type(std::string_view name) noexcept {
  if (const Type* found = detail::global_names.find(name)) [[likely]]
    return found;
  try {
    detail::add_builtin_names();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  return detail::global_names.find(name);
}

Result<const Type&> type(std::string_view name) noexcept {
  if (const Type* found = find_type(name)) return *found;
  return detail::global_names.get(name, "this program");
}

std::vector<const Type*> types() {
  const auto lock = detail::lock_registry();
  std::vector<const Type*> described = detail::global<detail::Registry>().described;
  std::erase_if(described, [](const Type* type) { return detail::is_retired(*type); });
  return described;
}

}  // namespace ilk
