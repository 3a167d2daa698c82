// The hash table behind every look-up that takes no lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace ilk::detail {

/// A set of immutable entries that outlive it, each with a `hash()`. Any thread may `find` at any time; callers of
/// `insert` hold a lock. Nothing is ever removed, and outgrown arrays are kept, as a reader may still be in one.
/// It has no destructor, so that a global one works until the process ends.
template <class Entry>
class AppendOnlyMap {
 public:
  template <class Matches>
  [[gnu::always_inline]] const Entry* find(std::uint64_t hash, Matches matches) const {
    const Slots* slots = slots_.load(std::memory_order_acquire);
    if (!slots) return nullptr;
    for (;; ++hash) {
      const Entry* entry = slots->entries[hash & slots->mask].load(std::memory_order_acquire);
      if (!entry || matches(*entry)) return entry;
    }
  }

  void insert(const Entry& entry) {
    const Slots* slots = slots_.load(std::memory_order_relaxed);
    if (!slots || (size_ + 1) * max_sparseness > slots->mask + 1) slots = grow(slots);
    place(*slots, entry);
    ++size_;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    const Slots* slots = slots_.load(std::memory_order_acquire);
    for (std::size_t slot = 0; slots && slot <= slots->mask; ++slot) {
      if (const Entry* entry = slots->entries[slot].load(std::memory_order_acquire)) visit(*entry);
    }
  }

  /// Needs the lock.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr std::size_t max_sparseness = 4;  // A second probe is a mispredicted branch, so most slots are empty.

  struct Slots {
    std::size_t mask;
    std::unique_ptr<std::atomic<const Entry*>[]> entries;
    const Slots* outgrown;
  };

  static void place(const Slots& slots, const Entry& entry) {
    std::uint64_t slot = entry.hash();
    while (slots.entries[slot & slots.mask].load(std::memory_order_relaxed)) ++slot;
    slots.entries[slot & slots.mask].store(&entry, std::memory_order_release);
  }

  const Slots* grow(const Slots* old) {
    const std::size_t capacity = old ? (old->mask + 1) * 4 : 8;
    const auto* slots = new Slots{capacity - 1, std::make_unique<std::atomic<const Entry*>[]>(capacity), old};
    for_each([&](const Entry& entry) { place(*slots, entry); });
    slots_.store(slots, std::memory_order_release);
    return slots;
  }

  std::atomic<const Slots*> slots_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace ilk::detail
