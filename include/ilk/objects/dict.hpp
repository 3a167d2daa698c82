// A counted hash table that keeps the order of insertion.
#pragma once

#include <optional>
#include <vector>

#include <ilk/objects/string.hpp>

namespace ilk {
namespace detail {

struct DictEntry {
  std::uint64_t hash;  // 0 once it has been erased.
  Value key;
  Value value;

  /// Whether the key is a String with this text.
  [[nodiscard]] ILK_INLINE bool is_for(std::string_view text) const noexcept {
    return key.type() == string_type && reinterpret_cast<const StringState*>(key.raw().payload)->has_text(text);
  }
};

/// Entries in the order of insertion, and an open-addressed index of them that is at most half full.
struct DictState {
  std::vector<DictEntry> entries;
  std::vector<std::uint32_t> index;  // An entry's position plus one, or 0. Empty until the first insertion.
  std::size_t mask = 0;
  std::uint64_t seed = 0;
  std::size_t size = 0;
  std::size_t first = 0;    // Of the entries that have not been erased.
  std::size_t version = 0;  // Changes whenever entries come or go.

  /// Mixing in a secret keeps a type's own weak hash from being used to crowd the index.
  [[nodiscard]] ILK_INLINE std::size_t home_of(std::uint64_t hash) const noexcept {
    const auto product = static_cast<__uint128_t>(hash ^ seed) * 0x9e3779b97f4a7c15;
    return (static_cast<std::size_t>(product) ^ static_cast<std::size_t>(product >> 64)) & mask;
  }

  /// The first entry that has this hash, which nearly always has the key that is wanted.
  [[nodiscard]] ILK_INLINE const DictEntry* first_with(std::uint64_t hash) const noexcept {
    if (size == 0) [[unlikely]]
      return nullptr;
    for (std::size_t slot = home_of(hash); index[slot] != 0; slot = (slot + 1) & mask) {
      if (const DictEntry& entry = entries[index[slot] - std::size_t{1}]; entry.hash == hash) [[likely]]
        return &entry;
    }
    return nullptr;
  }
};

/// Null if the text is no key, or if comparing it with one fails.
ILK_API const DictEntry* dict_find_text(const DictState& dict, std::string_view text, std::uint64_t hash) noexcept;
/// Its payload is the address of the entry, or null.
ILK_API Raw dict_find(Raw dict, Raw key) noexcept;
ILK_API Raw dict_put(Raw dict, Raw key, Raw value) noexcept;
/// Its payload is the number of entries that were erased.
ILK_API Raw dict_erase(Raw dict, Raw key) noexcept;

}  // namespace detail

/// A map from `any` to `any`, whose keys are compared by `object_equal`. A key that is compared by its contents is kept
/// as a frozen copy, and text as a String. Keys are never interned, and their hashes cannot be foreseen, so they may
/// come from untrusted data. It holds at most 2^30 entries.
class Dict : public detail::TypedValue<Dict, detail::DictState> {
 public:
  /// Stays safe if the Dict changes, though it may then miss entries.
  class Iterator {
   public:
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;

    Entry operator*() const noexcept {
      const detail::DictEntry& entry = dict_->state().entries[position_];
      return {entry.key, detail::element_of(dict_->raw(), entry.value)};
    }
    Iterator& operator++() noexcept { return ++position_, skip_erased(), *this; }
    void operator++(int) noexcept { ++*this; }
    bool operator==(End) const noexcept { return position_ >= dict_->state().entries.size(); }

   private:
    friend Dict;

    explicit Iterator(const Dict& dict) noexcept : dict_(&dict), position_(dict.state().first) {}

    void skip_erased() noexcept {
      while (*this != End{} && dict_->state().entries[position_].hash == 0) ++position_;
    }

    const Dict* dict_;
    std::size_t position_;
  };

  /// Empty and mutable. Throws for want of memory.
  Dict() : TypedValue(make_empty()) {}

  [[nodiscard]] ILK_API static const Type& class_type();

  [[nodiscard]] std::size_t size() const noexcept { return state().size; }
  [[nodiscard]] Iterator begin() const noexcept { return Iterator(*this); }
  [[nodiscard]] End end() const noexcept { return {}; }

  /// The value for a key that is text, which lasts while it is in the Dict.
  [[nodiscard]] ILK_INLINE std::optional<View> find(const String& key) const noexcept {
    return find(key.text(), key.hash());
  }
  [[nodiscard]] std::optional<View> find(std::string_view key) const noexcept {
    return find(key, detail::hash_text(key));
  }

  /// The same for any key. It fails if the key cannot be hashed or compared.
  template <class Key>
  Result<std::optional<View>> look_up(Key&& key) const {
    const Raw found = detail::dict_find(raw_, argument(key).raw());
    if (found.failed()) return Error::adopt(found);
    const auto* entry = reinterpret_cast<const detail::DictEntry*>(found.payload);
    return entry ? std::optional(detail::element_of(raw_, entry->value)) : std::nullopt;
  }

  /// As Handle's, with less work. A key that is there already keeps its place in the order.
  template <class Key, class T>
  Result<void> put(Key&& key, T&& value) const {
    return Result<void>::adopt(
        detail::dict_put(raw_, argument(std::forward<Key>(key)).raw(), argument(std::forward<T>(value)).raw()));
  }
  template <class Key>
  Result<bool> erase(Key&& key) const {
    const Raw erased = detail::dict_erase(raw_, argument(key).raw());
    if (erased.failed()) return Error::adopt(erased);
    return erased.payload != 0;
  }

 private:
  friend TypedValue;

  explicit Dict(Raw adopted) noexcept : TypedValue(adopted) {}

  [[nodiscard]] ILK_INLINE std::optional<View> find(std::string_view text, std::uint64_t hash) const noexcept {
    const detail::DictEntry* entry = state().first_with(hash);
    if (!entry) return std::nullopt;
    if (!entry->is_for(text)) [[unlikely]] {
      entry = detail::dict_find_text(state(), text, hash);
      if (!entry) return std::nullopt;
    }
    return detail::element_of(raw_, entry->value);
  }
};

}  // namespace ilk
