// The part of std::atomic that the inline hit paths need. <atomic> would add a tenth to the cost of including ilk.
#pragma once

#include <ilk/core/api.h>

namespace ilk::detail {

/// As std::memory_order.
enum class MemoryOrder {
  relaxed = __ATOMIC_RELAXED,
  acquire = __ATOMIC_ACQUIRE,
  release = __ATOMIC_RELEASE,
  acq_rel = __ATOMIC_ACQ_REL
};

/// As std::atomic, for an integer, an enum or a pointer.
template <class T>
class Atomic {
 public:
  constexpr Atomic(T value) noexcept : value_(value) {}
  Atomic(const Atomic&) = delete;
  Atomic& operator=(const Atomic&) = delete;

  [[nodiscard]] ILK_INLINE T load(MemoryOrder order) const noexcept {
    T value;
    __atomic_load(&value_, &value, static_cast<int>(order));
    return value;
  }
  ILK_INLINE void store(T value, MemoryOrder order) noexcept {
    __atomic_store(&value_, &value, static_cast<int>(order));
  }

  ILK_INLINE T fetch_add(T operand, MemoryOrder order) noexcept {
    return __atomic_fetch_add(&value_, operand, static_cast<int>(order));
  }
  ILK_INLINE T fetch_sub(T operand, MemoryOrder order) noexcept {
    return __atomic_fetch_sub(&value_, operand, static_cast<int>(order));
  }
  ILK_INLINE T fetch_and(T operand, MemoryOrder order) noexcept {
    return __atomic_fetch_and(&value_, operand, static_cast<int>(order));
  }
  ILK_INLINE T fetch_or(T operand, MemoryOrder order) noexcept {
    return __atomic_fetch_or(&value_, operand, static_cast<int>(order));
  }

  /// `order` is that of a success. A failure is relaxed.
  ILK_INLINE bool compare_exchange_weak(T& expected, T desired, MemoryOrder order) noexcept {
    return __atomic_compare_exchange(&value_, &expected, &desired, true, static_cast<int>(order), __ATOMIC_RELAXED);
  }

 private:
  T value_;
};

}  // namespace ilk::detail
