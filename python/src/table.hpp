// The hash table behind identity and attribute stores. Those are on the path of every call, so it never allocates for
// one entry.
#pragma once

#include <cstdint>
#include <utility>

namespace ilk::python {

/// Maps a pointer, with one more word, to a pointer. It is never freed, so it works until the process ends.
template <class T>
class Table {
 public:
  struct Key {
    const void* first;
    std::uintptr_t second = 0;
    bool operator==(const Key&) const = default;
  };

  [[nodiscard]] T* find(Key key) const noexcept { return entries_ ? entries_[position_of(key)].value : nullptr; }

  void put(Key key, T* value) {
    if (size_ >= mask_ / 2) grow();
    Entry& entry = entries_[position_of(key)];
    size_ += !entry.value;
    entry = {key, value};
  }

  /// Does nothing unless the key leads to this very value.
  void erase(Key key, const T* value) noexcept {
    std::size_t hole = entries_ ? position_of(key) : 0;
    if (!entries_ || entries_[hole].value != value) return;
    for (std::size_t at = (hole + 1) & mask_; entries_[at].value; at = (at + 1) & mask_) {
      if (((at - home_of(entries_[at].key)) & mask_) >= ((at - hole) & mask_))
        entries_[std::exchange(hole, at)] = entries_[at];
    }
    entries_[hole].value = nullptr;
    --size_;
  }

 private:
  struct Entry {
    Key key;
    T* value;
  };

  [[nodiscard]] std::size_t home_of(Key key) const noexcept {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    return ((reinterpret_cast<std::uintptr_t>(key.first) + key.second * odd) * odd >> 32) & mask_;
  }

  [[nodiscard]] std::size_t position_of(Key key) const noexcept {
    std::size_t at = home_of(key);
    while (entries_[at].value && entries_[at].key != key) at = (at + 1) & mask_;
    return at;
  }

  void grow() {
    const std::size_t old_count = entries_ ? mask_ + 1 : 0;
    const std::size_t count = old_count ? 2 * old_count : 16;
    const Entry* old = std::exchange(entries_, new Entry[count]());
    mask_ = count - 1;
    for (std::size_t at = 0; at < old_count; ++at) {
      if (old[at].value) entries_[position_of(old[at].key)] = old[at];
    }
    delete[] old;
  }

  Entry* entries_ = nullptr;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
};

}  // namespace ilk::python
