#include <algorithm>
#include <bit>

#include "objects/internal.hpp"

namespace ilk {
namespace detail {
namespace {

constexpr std::size_t max_dict_size = std::size_t{1} << 30;

/// A Dict's payload, with the operations that change it. Releasing a key or a value may run code that uses the Dict,
/// so each operation lets go of them last.
class OwnedDict : public DictState {
 public:
  OwnedDict() = default;
  OwnedDict(const OwnedDict&) = default;
  OwnedDict(OwnedDict&& other) noexcept { swap(other); }
  OwnedDict& operator=(OwnedDict other) noexcept { return swap(other), *this; }
  ~OwnedDict() = default;

  /// No key equals that of `entry`.
  Raw add(DictEntry entry) {
    if (size == max_dict_size)
      return fail(ErrorKind::out_of_range, {"an ilk::Dict holds at most ", max_dict_size, " entries"});
    if (2 * entries.size() >= index.size()) rebuild();
    entries.push_back(std::move(entry));
    link(entries.size() - 1);
    ++size;
    ++version;
    return done();
  }

  void remove(const DictEntry& entry) noexcept {
    const auto position = static_cast<std::size_t>(&entry - entries.data());
    std::size_t hole = home_of(entry.hash);
    while (index[hole] != position + 1) hole = (hole + 1) & mask;
    // Later slots move back into the hole, if it is on their way, so that no search ends too soon.
    for (std::size_t slot = (hole + 1) & mask; index[slot] != 0; slot = (slot + 1) & mask) {
      const std::size_t home = home_of(entries[index[slot] - 1].hash);
      if (((slot - home) & mask) >= ((slot - hole) & mask)) index[std::exchange(hole, slot)] = index[slot];
    }
    index[hole] = 0;
    --size;
    ++version;
    const DictEntry ended = std::exchange(entries[position], {});
    while (first < entries.size() && entries[first].hash == 0) ++first;
  }

 private:
  void swap(OwnedDict& other) noexcept {
    const std::size_t next = std::max(version, other.version) + 1;
    std::swap<DictState>(*this, other);
    version = other.version = next;
  }

  void link(std::size_t position) noexcept {
    std::size_t slot = home_of(entries[position].hash);
    while (index[slot] != 0) slot = (slot + 1) & mask;
    index[slot] = static_cast<std::uint32_t>(position + 1);
  }

  /// Drops the erased entries, and makes room for at least half as many again as are left.
  void rebuild() {
    std::vector<std::uint32_t> slots(std::bit_ceil(std::max<std::size_t>(3 * size + 1, 8)));
    entries.reserve(slots.size() / 2);
    std::erase_if(entries, [](const DictEntry& entry) { return entry.hash == 0; });
    first = 0;
    index = std::move(slots);
    mask = index.size() - 1;
    seed = hash_words(word(this), mask);
    for (std::size_t position = 0; position < entries.size(); ++position) link(position);
  }
};

/// The form in which a key is kept, which nothing can change behind the Dict's back.
Raw key_to_keep(Raw key) {
  if (key.type().kind() == Kind::interface) key = content_of(key);
  const Raw place = key.failed() ? key : place_of(key);
  if (place.failed()) return place;
  const Type& type = place.type();
  if (type == string_type || is_collection(type)) return freeze({key.tag & ~Raw::movable, key.payload});
  if (TypeState::of(type).slots->equal) return own(key);
  if (!is_plain_text(type) && (!is_text(type) || View(place).is_null())) return own(type.is_scalar() ? place : key);
  const std::string_view text = text_at(place);
  if (Value made = Value::adopt(make_frozen_string(text)); !made.raw().failed() || is_utf8(text)) return made.detach();
  const Value bytes = Value::adopt(make_string(text));
  return freeze(bytes.view().movable().raw());
}

Raw entry_for(const DictState& dict, Raw key) {
  const Raw hash = hash_object(key);
  return hash.failed() ? hash : find_entry(dict, key, hash.payload);
}

DictEntry* entry_in(Raw found) noexcept { return static_cast<DictEntry*>(pointer(found.payload)); }

Raw put_entry(OwnedDict& dict, Raw key, Value value) {
  const Raw hash = hash_object(key);
  const Raw found = hash.failed() ? hash : find_entry(dict, key, hash.payload);
  if (found.failed()) return within(found, {"the key: "});
  if (DictEntry* entry = entry_in(found)) return entry->value = std::move(value), done();
  Value kept = Value::adopt(key_to_keep(key));
  if (kept.raw().failed()) return within(kept.detach(), {"the key: "});
  if (!(key.tag & Raw::counted) && !is_text(key.type()) && plain_builtin(key.type()) == 0) {
    const Raw same = equal_objects(key, kept.raw());
    if (same.failed()) return same;
    if (!same.payload) {
      return fail(ErrorKind::lifetime,
                  {"the key: a ", key.type(), " is compared by identity, so it must be a counted object"});
    }
  }
  return dict.add({hash.payload, std::move(kept), std::move(value)});
}

Raw erase_entry(OwnedDict& dict, Raw key) {
  const Raw found = entry_for(dict, key);
  if (found.failed()) return within(found, {"the key: "});
  if (const DictEntry* entry = entry_in(found)) dict.remove(*entry);
  return Raw::of(type_of<std::size_t>(), Raw::immediate, found.payload != 0);
}

Raw or_relay(Raw result) {
  if (result.failed()) relay(Error::adopt(result));
  return result;
}

constexpr IlkMapOperations dict_operations{
    .size = sizeof(IlkMapOperations),
    .length = [](const IlkMapOperations*, const void* dict) { return static_cast<const OwnedDict*>(dict)->size; },
    .next =
        [](const IlkMapOperations*, void* dict, IlkCursor* cursor) {
          std::vector<DictEntry>& entries = static_cast<OwnedDict*>(dict)->entries;
          IlkWord& position = cursor->state[0];
          position = std::max<IlkWord>(position, static_cast<OwnedDict*>(dict)->first);
          while (position < entries.size() && entries[position].hash == 0) ++position;
          if (position >= entries.size()) return 0;
          cursor->key = &entries[position].key;
          cursor->value = &entries[position++].value;
          return 1;
        },
    .find = [](const IlkMapOperations*, void* dict, const void* key) -> void* {
      DictEntry* entry =
          entry_in(or_relay(entry_for(*static_cast<OwnedDict*>(dict), static_cast<const Value*>(key)->raw())));
      return entry ? &entry->value : nullptr;
    },
    .insert =
        [](const IlkMapOperations*, void* dict, void* key, void* value) {
          or_relay(put_entry(*static_cast<OwnedDict*>(dict), static_cast<Value*>(key)->raw(),
                             std::move(*static_cast<Value*>(value))));
        },
    .erase = [](const IlkMapOperations*, void* dict, const void* key) -> std::size_t {
      return or_relay(erase_entry(*static_cast<OwnedDict*>(dict), static_cast<const Value*>(key)->raw())).payload;
    },
    .clear = [](const IlkMapOperations*, void* dict) { *static_cast<OwnedDict*>(dict) = {}; }};

}  // namespace

Raw find_entry(const DictState& dict, Raw key, std::uint64_t hash) {
  const auto found = [](const DictEntry* entry) { return Raw::of(type_of<IlkWord>(), Raw::immediate, word(entry)); };
  if (dict.size == 0) return found(nullptr);
  const std::size_t version = dict.version;
  for (std::size_t slot = dict.home_of(hash); dict.index[slot] != 0; slot = (slot + 1) & dict.mask) {
    const DictEntry& entry = dict.entries[dict.index[slot] - 1];
    if (entry.hash != hash) continue;
    if (entry.key.type() == string_type && is_plain_text(key.type())) {
      if (entry.is_for(text_at(place_of(key)))) return found(&entry);
      continue;
    }
    const Raw same = equal_objects(Value(entry.key).raw(), key);
    if (same.failed()) return same;
    if (dict.version != version)
      return fail(ErrorKind::lifetime, {"the ilk::Dict changed while its keys were compared"});
    if (same.payload) return found(&entry);
  }
  return found(nullptr);
}

const DictEntry* dict_find_text(const DictState& dict, std::string_view text, std::uint64_t hash) noexcept {
  const Value found = Value::adopt(guarded([&] { return find_entry(dict, View(text).raw(), hash); }));
  return found.raw().failed() ? nullptr : entry_in(found.raw());
}

Raw dict_find(Raw dict, Raw key) noexcept {
  return guarded([&] {
    const Raw found = entry_for(state_at<DictState>(dict), key);
    return found.failed() ? within(found, {"the key: "}) : found;
  });
}

Raw dict_put(Raw dict, Raw key, Raw value) noexcept {
  return change_state<OwnedDict>(dict, [&](OwnedDict& state) {
    const Raw kept = own(value);
    return kept.failed() ? kept : put_entry(state, key, Value::adopt(kept));
  });
}

Raw dict_erase(Raw dict, Raw key) noexcept {
  return change_state<OwnedDict>(dict, [&](OwnedDict& state) { return erase_entry(state, key); });
}

}  // namespace detail

const Type& Dict::class_type() {
  static const PassedType parts[] = {{&detail::resolve(detail::type_use<Value>), Passing::value},
                                     {&type_of<Value>(), Passing::value}};
  static const Type& type =
      detail::make_object_type("ilk::Dict", {.kind = Kind::map, .parts = parts, .operations = &detail::dict_operations},
                               *detail::lifecycle_of<detail::OwnedDict>());
  return type;
}

}  // namespace ilk
