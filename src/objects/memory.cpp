#include <algorithm>
#include <map>

#include <ilk/objects/memory.hpp>

#include "core/heap.hpp"

namespace ilk {

using detail::Heap;

AllocatorScope::AllocatorScope(const Allocator& allocator, const Type& type) noexcept : allocator_(allocator) {
  const detail::Diversion outer = Heap::divert(type, allocator_);
  outer_type_ = outer.type;
  outer_allocator_ = outer.allocator;
  outer_lists_ = outer.lists;
}

AllocatorScope::~AllocatorScope() {
  Heap::restore({outer_type_, outer_allocator_, static_cast<detail::FreeLists*>(outer_lists_)});
}

void track_objects(bool on) noexcept { Heap::set_listing(on); }

std::vector<LiveObjects> live_objects() {
  std::map<std::uint32_t, LiveObjects> by_type;
  for (const auto& [type, object] : Heap::listed_objects()) {
    LiveObjects& group = by_type[type->id()];
    group.type = type;
    group.objects.push_back(object);
  }
  std::vector<LiveObjects> groups;
  groups.reserve(by_type.size());
  for (auto& [id, group] : by_type) groups.push_back(std::move(group));
  std::ranges::sort(groups, {},
                    [](const LiveObjects& group) { return std::pair(-std::ssize(group.objects), group.type->id()); });
  return groups;
}

}  // namespace ilk
