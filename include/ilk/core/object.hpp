// Counted objects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <ilk/core/api.h>
#include <ilk/core/type_record.h>
#include <ilk/core/atomic.hpp>

namespace ilk {

class Type;
namespace detail {
struct Heap;
}

/// The 16 bytes that stand before every counted value: its type, and one word of count and flags. What follows is the
/// value itself or, in a holder, the value's address and whatever keeps it alive.
///
/// Any thread may retain and release. The last release destroys the value at once, on that thread.
class Object {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  [[nodiscard]] const Type& type() const noexcept { return *type_; }

  ILK_INLINE void retain() const noexcept {
    const std::uint64_t word = word_.load(detail::MemoryOrder::relaxed);
    if (!(word & immortal)) [[likely]] {
      word_.fetch_add(one, detail::MemoryOrder::relaxed);
    } else if (word & own_count) [[unlikely]] {
      change_own_count(1);
    }
  }

  ILK_INLINE void release() const noexcept {
    const std::uint64_t word = word_.load(detail::MemoryOrder::acquire);
    if (word < 2 * one) {  // A sole owner that no weak reference watches has nobody to race with.
      destroy();
    } else if (!(word & immortal)) [[likely]] {
      if ((word_.fetch_sub(one, detail::MemoryOrder::acq_rel) & count) == one) destroy_shared();
    } else if (word & own_count) [[unlikely]] {
      change_own_count(-1);
    }
  }

  /// How many references there are, which other threads may change at once. The largest uint64 if it is immortal.
  [[nodiscard]] ILK_API std::uint64_t retain_count() const noexcept;

  [[nodiscard]] bool is_immortal() const noexcept {
    return (word_.load(detail::MemoryOrder::relaxed) & (immortal | own_count)) == immortal;
  }

  /// Whether the value may not be changed through this Object.
  [[nodiscard]] bool is_read_only() const noexcept { return word_.load(detail::MemoryOrder::relaxed) & read_only; }

  /// Whether the caller's reference is the only way to the value, weak references included, so that it may be moved
  /// from.
  [[nodiscard]] bool is_sole_owner() const noexcept {
    const std::uint64_t word = word_.load(detail::MemoryOrder::acquire);
    return word < 2 * one && !(word & lent);
  }

 protected:
  static constexpr std::uint64_t size_class = 0xff;  // The free list that the block returns to; 0 for none.
  static constexpr std::uint64_t holder = 1 << 8;
  static constexpr std::uint64_t lent = 1 << 9;         // A holder whose value others can reach too.
  static constexpr std::uint64_t borrowed = 1 << 10;    // A holder whose value was reached from its owner.
  static constexpr std::uint64_t holds_type = 1 << 11;  // Its type is not immortal, and it has retained it.
  static constexpr std::uint64_t unmanaged = 1 << 12;   // Its type's `destroy` frees it as well.
  static constexpr std::uint64_t read_only = 1 << 13;
  static constexpr std::uint64_t own_count = 1 << 14;   // With `immortal`: its CountingLifecycle keeps the count.
  static constexpr std::uint64_t has_origin = 1 << 15;  // The allocator that it goes back to is noted before it.
  static constexpr std::uint64_t listed = 1 << 16;      // It is in the list of live objects.
  static constexpr std::uint64_t plain = 1 << 17;  // Destroying its value would do nothing, so that may be left out.
  static constexpr std::uint64_t one = 1 << 19;
  static constexpr std::uint64_t immortal = 1ULL << 62;  // An overflowing count carries into it, and so saturates.
  static constexpr std::uint64_t watched = 1ULL << 63;   // A weak reference exists.
  static constexpr std::uint64_t count = immortal - one;

  constexpr Object(const Type* type, std::uint64_t word) noexcept : type_(type), word_(word) {}
  ~Object() = default;

 private:
  friend detail::Heap;

  ILK_API void destroy() const noexcept;
  ILK_API void destroy_shared() const noexcept;
  ILK_API void change_own_count(int change) const noexcept;

  const Type* type_;
  mutable detail::Atomic<std::uint64_t> word_;
};

/// The lifecycle of a run-time type whose objects keep their own counts. Its `flags` have `flag` set.
struct CountingLifecycle : IlkLifecycle {
  static constexpr std::uint32_t flag = 1 << 24;

  /// Adds `change`, which is 1, -1 or 0, to the count of the object whose value is at `value`, and gives the result.
  /// A value begins with a count of 1, and is destroyed when a release gives 0. Any thread may call it.
  std::uint64_t (*count)(const CountingLifecycle* self, void* value, int change);
};

/// A source of memory for objects. Each object keeps a copy, so `context` must last until they have all ended.
struct Allocator {
  void* context;
  /// Null if there is no memory. `align` is a power of two, and at least 16.
  void* (*allocate)(void* context, std::size_t size, std::size_t align);
  /// Runs on the thread of the last release. May be null, as for an arena.
  void (*deallocate)(void* context, void* block, std::size_t size, std::size_t align);
};

/// A counted reference to an Object, or null.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T& object) noexcept : object_(&object) { object.retain(); }
  Ref(const Ref& other) noexcept : object_(other.object_) {
    if (object_) object_->retain();
  }
  Ref(Ref&& other) noexcept : object_(other.detach()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ILK_INLINE ~Ref() {
    if (object_) object_->release();
  }

  /// Takes over a reference that the caller has.
  [[nodiscard]] static Ref adopt(T* object) noexcept {
    Ref ref;
    ref.object_ = object;
    return ref;
  }
  /// Gives the reference to the caller.
  [[nodiscard]] T* detach() noexcept { return std::exchange(object_, nullptr); }

  [[nodiscard]] T* get() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  T* operator->() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  T* object_ = nullptr;
};

}  // namespace ilk
