// The dict of an instance. Its class holds the first names once for all, and the instance only their values.
#pragma once

#include <array>
#include <memory>

#include <ilk/classes/site.hpp>
#include <ilk/objects/string.hpp>

#include "classes/descriptors.hpp"

namespace ilk::detail {

/// A cell that holds nothing is a valid void Value, but for its payload.
inline Raw empty_cell() noexcept { return {done().tag, 1}; }
inline bool is_empty(const Raw& cell) noexcept { return cell.tag == done().tag && cell.payload == 1; }

/// Gives `cell` the reference of `value`, and only then releases what it held.
inline void replace(Raw& cell, Raw value) noexcept { discard(std::exchange(cell, value)); }

/// A new reference to `value`, which was reached through `self` and so is read-only if that is.
inline Raw share_from(Raw self, Raw value) noexcept {
  if (value.tag & Raw::counted) value.object()->retain();
  if (!(value.tag & Raw::immediate)) value.tag |= self.tag & Raw::read_only;
  return value;
}

/// `value` as an attribute of `self` keeps it. As `keep`, but it copies borrowed text, which would change along with
/// its field, and a part of `self`, which would keep `self` alive for ever.
Raw keep_in(Raw self, Raw value);

/// The names that a class's instances share. They are only ever added, by any thread, and read with no lock.
class SharedKeys {
 public:
  static constexpr std::uint32_t none = InstanceHead::max_shared_keys;

  [[nodiscard]] std::uint32_t size() const noexcept { return size_.load(std::memory_order_acquire); }
  std::string_view operator[](std::uint32_t index) const noexcept { return keys_[index]->text; }

  [[nodiscard]] std::uint32_t find(const Name& name) const noexcept {
    for (std::size_t slot = name.hash();; ++slot) {
      const std::uint32_t number = numbers_[slot % numbers_.size()].load(std::memory_order_acquire);
      if (number == 0) return none;
      if (keys_[number - 1]->name == name) return number - 1;
    }
  }

  /// Gives `none` if there is no more room.
  std::uint32_t add(const Name& name);

 private:
  struct Key {
    std::string text;
    Name name{text};
  };

  std::atomic<std::uint32_t> size_ = 0;
  std::array<std::atomic<std::uint8_t>, std::size_t{4} * none> numbers_ = {};  // By hash: an index plus one.
  std::array<std::unique_ptr<Key>, none> keys_;
};

/// What few instances need.
struct InstanceExtras {
  Namespace unshared;                           // The rest of the dict. A shared value hides one of these.
  std::vector<Ref<const Type>> former_classes;  // Older handles still name them.
  Namespace lent;                               // What each override last returned to C++ by pointer or reference.
};

// In these, `self` is an instance that is not a class, with the class that it has now.

inline InstanceHead& head_of(Raw self) noexcept { return *static_cast<InstanceHead*>(pointer(self.payload)); }
InstanceExtras& extras_of(Raw self);

/// The value, not retained, or `absent`.
Raw find_in_dict(Raw self, const Name& name) noexcept;
void store_in_dict(Raw self, const Name& name, Value value);
/// Gives whether the name was there.
bool erase_from_dict(Raw self, const Name& name) noexcept;
/// Where a name comes twice, the later counts.
std::vector<Attribute> copy_dict(Raw self);

}  // namespace ilk::detail
