// Where things lie in an instance.
#pragma once

#include <ilk/classes/shim.hpp>
#include <ilk/classes/site.hpp>

#include "classes/descriptors.hpp"

namespace ilk::detail {

/// A compiled base or a slot.
struct Part {
  const Type* owner;       // The compiled class itself, or the class that declares the slot.
  const Type* stored;      // The compiled class or its shim, or the slot's type. Null for a boxed slot.
  std::size_t offset;      // Of what is stored.
  const ShimRecord* shim;  // May be null.
  Value descriptor;        // Void for a compiled base.

  [[nodiscard]] bool is_base() const noexcept { return descriptor.is_void(); }
  [[nodiscard]] const SlotState& slot() const noexcept { return payload_of<SlotState>(descriptor); }
  [[nodiscard]] std::size_t base_offset() const noexcept { return offset + (shim ? shim->base_offset : 0); }

  bool operator==(const Part& other) const noexcept {
    return owner == other.owner && stored == other.stored && offset == other.offset;
  }
};

/// The layout of a class begins with that of each run-time base, so an instance has one address under all of them.
/// It never changes.
struct Layout {
  std::vector<Part> parts;
  std::size_t size = sizeof(InstanceHead);  // A multiple of a Raw's alignment, as the values of a dict follow.
  std::size_t align = alignof(InstanceHead);
  std::size_t base_count = 0;
  bool has_shim = false;
  bool has_dict = false;
  bool is_metaclass = false;  // Its instances are classes, and have no head.
};

/// What a class with these bases has before its own slots.
Result<Layout> inherited_layout(const Bases& bases);

/// Adds the `__slots__` of `body` to the layout of `owner`, and their descriptors to `body`.
Result<void> add_slots(Layout& layout, const Type& owner, Namespace& body);

/// Whether an instance with one layout can be taken for one with the other.
bool are_interchangeable(const Layout& a, const Layout& b) noexcept;

/// Null if `base` has none.
const ShimRecord* find_shim(const Type& base) noexcept;

}  // namespace ilk::detail
