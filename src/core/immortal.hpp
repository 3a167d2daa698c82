// The lock and the memory behind everything that lives as long as the process.
#pragma once

#include <memory>
#include <memory_resource>
#include <mutex>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include <ilk/core/api.h>

namespace ilk::detail {

/// Held while types, names and tables are made or changed. Nothing that a user wrote runs under it.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_registry();

/// Memory that is never given back. Needs the lock.
std::pmr::memory_resource& immortal_memory();

template <class T, class... Args>
ILK_NO_DANGLING T& make_immortal(Args&&... arguments) {
  return *::new (immortal_memory().allocate(sizeof(T), alignof(T))) T{std::forward<Args>(arguments)...};
}

/// Copies `text` into `memory`, with a null after it.
std::string_view copy_text(std::string_view text, std::pmr::memory_resource& memory = immortal_memory());

/// Copies `items`, which need no destructor, into immortal memory.
template <class T>
std::span<const T> copy_items(std::span<const T> items) {
  if (items.empty()) return {};
  auto* copy = static_cast<T*>(immortal_memory().allocate(items.size_bytes(), alignof(T)));
  return {copy, std::uninitialized_copy(items.begin(), items.end(), copy)};
}

/// A global that is made on first use and never destroyed, so that objects can still be released during exit.
template <class T>
T& global() {
  static T* const instance = new T;
  return *instance;
}

}  // namespace ilk::detail
