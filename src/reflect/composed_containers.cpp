// The storage that composed slices and maps share, and the operations that the core uses on it.
#include <algorithm>

#include <ilk/reflect/algorithms.hpp>

#include "core/immortal.hpp"
#include "reflect/composed.hpp"

namespace ilk::detail {
namespace {

/// The elements behind one or more slices. As in Go, those past a slice's length exist too.
struct SliceBacking {
  const Type* elem = nullptr;
  char* data = nullptr;
  std::size_t first = 0;  // The elements from `first` up to `end` have been made.
  std::size_t end = 0;

  SliceBacking() = default;
  SliceBacking(SliceBacking&&) = delete;
  ~SliceBacking() {
    if (!data) return;
    const IlkLifecycle& lifecycle = elem->lifecycle();
    while (lifecycle.destroy && end > first) lifecycle.destroy(&lifecycle, data + --end * lifecycle.size);
    ::operator delete(data, std::align_val_t{lifecycle.align});
  }
};

struct SliceOperations : IlkSequenceOperations {
  const Type* elem;
};

using SliceSelf = const IlkSequenceOperations*;

const Type& elem_of(SliceSelf self) { return *static_cast<const SliceOperations*>(self)->elem; }
SliceHeader& header_at(const void* slice) { return *static_cast<SliceHeader*>(const_cast<void*>(slice)); }

/// Gives the slice a backing of its own. False if there can be none of that size, or its elements have no default.
bool reallocate(SliceHeader& slice, const Type& elem, std::size_t capacity) {
  const IlkLifecycle& lifecycle = elem.lifecycle();
  if (!elem.is_default_constructible() || capacity > max_composed_size / lifecycle.size) return false;
  Ref<const Object> object = make_shared_state<SliceBacking>();
  SliceBacking& made = *shared_state_at<SliceBacking>(&object);
  made.elem = &elem;
  made.data = static_cast<char*>(::operator new(capacity * lifecycle.size, std::align_val_t{lifecycle.align}));
  std::memset(made.data, 0, capacity * lifecycle.size);
  const bool is_alone = slice.backing && slice.backing->type() == object->type() && slice.backing->is_sole_owner();
  // The new elements come first, so that the old ones have not been moved from if a constructor throws.
  for (made.first = made.end = slice.length; lifecycle.construct && made.end < capacity; ++made.end)
    lifecycle.construct(&lifecycle, made.data + made.end * lifecycle.size);
  made.end = capacity;
  if ((lifecycle.flags & ILK_TRIVIAL_COPY) && slice.length != 0) {
    std::memcpy(made.data, slice.data, slice.length * lifecycle.size);
    made.first = 0;
  }
  for (; made.first > 0; --made.first) {
    const std::size_t offset = (made.first - 1) * lifecycle.size;
    or_throw(construct_from(made.data + offset, Raw::of(elem, is_alone ? Raw::movable : 0, word(slice.data + offset))));
  }
  slice.capacity = capacity;
  slice.data = made.data;
  slice.backing = std::move(object);
  return true;
}

/// Doubles the capacity as it grows, so that growing by steps takes linear time.
bool make_room(SliceHeader& slice, const Type& elem, std::size_t length) {
  return length <= slice.capacity || reallocate(slice, elem, std::max(length, 2 * slice.capacity));
}

void append_to_slice(SliceSelf self, void* address, void* expiring) {
  SliceHeader& slice = header_at(address);
  const Type& elem = elem_of(self);
  if (!make_room(slice, elem, slice.length + 1)) or_throw(fail_without_default(elem));
  or_throw(assign_from(slice.data + slice.length * elem.size(), Raw::of(elem, Raw::movable, word(expiring))));
  ++slice.length;
}

int resize_slice(SliceSelf self, void* address, std::size_t length) {
  SliceHeader& slice = header_at(address);
  if (!make_room(slice, elem_of(self), length)) return false;
  slice.length = length;
  return true;
}

int set_slice_capacity(SliceSelf self, void* address, std::size_t capacity) {
  SliceHeader& slice = header_at(address);
  if (capacity > slice.capacity || !slice.backing) return reallocate(slice, elem_of(self), capacity);
  slice.capacity = capacity;
  return true;
}

/// Entries are kept in the order of their insertion, and never move.
struct MapStorage {
  struct Entry {
    Value key;
    Value value;
  };
  using Entries = std::list<Entry>;
  using Index = std::unordered_multimap<std::uint64_t, Entries::iterator>;

  Entries entries;
  Index index;

  MapStorage() = default;
  MapStorage(MapStorage&&) = delete;

  Index::iterator find(View key) {
    const auto [first, last] = index.equal_range(or_throw(ilk::hash(key)));
    const auto found = std::find_if(first, last, [&](const Index::value_type& each) {
      return or_throw(ilk::equal(View(key.type(), each.second->key.address()), key));
    });
    return found == last ? index.end() : found;
  }
};

struct MapOperations : IlkMapOperations {
  const Type* key;
  const Type* elem;
};

using MapSelf = const IlkMapOperations*;

const MapOperations& types_of(MapSelf self) { return *static_cast<const MapOperations*>(self); }

std::size_t map_length(MapSelf, const void* map) {
  const auto* storage = shared_state_at<MapStorage>(map);
  return storage ? storage->entries.size() : 0;
}

int next_in_map(MapSelf, void* map, IlkCursor* cursor) {
  auto* storage = shared_state_at<MapStorage>(map);
  const auto* entry = storage ? advance_cursor(storage->entries, *cursor) : nullptr;
  if (!entry) return false;
  cursor->key = (*entry)->key.address();
  cursor->value = (*entry)->value.address();
  return true;
}

void* find_in_map(MapSelf self, void* map, const void* key) {
  auto* storage = shared_state_at<MapStorage>(map);
  if (!storage) return nullptr;
  const auto found = storage->find(View(*types_of(self).key, key));
  return found == storage->index.end() ? nullptr : found->second->value.address();
}

void insert_in_map(MapSelf self, void* map, void* key, void* value) {
  const auto boxed = [](const Type& type, void* expiring) {
    return Value::adopt(or_throw(make_copy(Raw::of(type, Raw::movable, word(expiring)))));
  };
  const std::uint64_t hash = or_throw(ilk::hash(View(*types_of(self).key, key)));
  MapStorage::Entries added;
  added.push_back({boxed(*types_of(self).key, key), boxed(*types_of(self).elem, value)});
  if (!shared_state_at<MapStorage>(map)) start_map(map);
  MapStorage& storage = *shared_state_at<MapStorage>(map);
  storage.index.emplace(hash, added.begin());
  storage.entries.splice(storage.entries.end(), added);
}

// What leaves a map is destroyed last, as its destructor may use the map or end it.

std::size_t erase_from_map(MapSelf self, void* map, const void* key) {
  auto* storage = shared_state_at<MapStorage>(map);
  if (!storage) return 0;
  const auto found = storage->find(View(*types_of(self).key, key));
  if (found == storage->index.end()) return 0;
  MapStorage::Entries removed;
  removed.splice(removed.end(), storage->entries, found->second);
  storage->index.erase(found);
  return 1;
}

void clear_map(MapSelf, void* map) {
  if (auto* storage = shared_state_at<MapStorage>(map)) {
    MapStorage::Entries removed;
    removed.swap(storage->entries);
    storage->index.clear();
  }
}

}  // namespace

const IlkSequenceOperations* make_slice_operations(const Type& elem) {
  IlkSequenceOperations made{};
  made.size = sizeof made;
  made.length = [](SliceSelf, const void* slice) { return header_at(slice).length; };
  made.capacity = [](SliceSelf, const void* slice) { return header_at(slice).capacity; };
  made.data = [](SliceSelf, void* slice) -> void* { return header_at(slice).data; };
  made.append = append_to_slice;
  made.resize = resize_slice;
  made.set_capacity = set_slice_capacity;
  return &make_immortal<SliceOperations>(made, &elem);
}

const IlkMapOperations* make_map_operations(const Type& key, const Type& elem) {
  IlkMapOperations made{};
  made.size = sizeof made;
  made.length = map_length;
  made.next = next_in_map;
  made.find = find_in_map;
  made.insert = insert_in_map;
  made.erase = erase_from_map;
  made.clear = clear_map;
  return &make_immortal<MapOperations>(made, &key, &elem);
}

void start_map(void* address) { *static_cast<Ref<const Object>*>(address) = make_shared_state<MapStorage>(); }

}  // namespace ilk::detail
