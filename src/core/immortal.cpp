#include "core/immortal.hpp"

namespace ilk::detail {
namespace {

struct Immortals {
  std::recursive_mutex mutex;
  std::pmr::monotonic_buffer_resource memory{16384, std::pmr::new_delete_resource()};
};

}  // namespace

std::unique_lock<std::recursive_mutex> lock_registry() { return std::unique_lock(global<Immortals>().mutex); }

std::pmr::memory_resource& immortal_memory() { return global<Immortals>().memory; }

std::string_view copy_text(std::string_view text, std::pmr::memory_resource& memory) {
  auto* copy = static_cast<char*>(memory.allocate(text.size() + 1, 1));
  copy[text.copy(copy, text.size())] = '\0';
  return {copy, text.size()};
}

}  // namespace ilk::detail
