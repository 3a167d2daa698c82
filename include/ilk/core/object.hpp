// Counted objects.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include <ilk/core/api.h>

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
    if (!(word_.load(std::memory_order_relaxed) & immortal)) word_.fetch_add(one, std::memory_order_relaxed);
  }

  ILK_INLINE void release() const noexcept {
    const std::uint64_t word = word_.load(std::memory_order_acquire);
    if (word >= 2 * one) {  // A sole owner has nobody to race with.
      if (word & immortal) return;
      if (word_.fetch_sub(one, std::memory_order_acq_rel) >= 2 * one) return;
    }
    destroy();
  }

  [[nodiscard]] bool is_immortal() const noexcept { return word_.load(std::memory_order_relaxed) & immortal; }

  /// Whether the caller's reference is the only way to the value, so that it may be moved from.
  [[nodiscard]] bool is_sole_owner() const noexcept {
    const std::uint64_t word = word_.load(std::memory_order_acquire);
    return word < 2 * one && !(word & lent);
  }

 protected:
  static constexpr std::uint64_t size_class = 0xff;  // The free list that the block returns to; 0 for none.
  static constexpr std::uint64_t holder = 1 << 8;
  static constexpr std::uint64_t lent = 1 << 9;         // A holder whose value others can reach too.
  static constexpr std::uint64_t borrowed = 1 << 10;    // A holder whose value was reached from its owner.
  static constexpr std::uint64_t holds_type = 1 << 11;  // Its type is not immortal, and it has retained it.
  static constexpr std::uint64_t unmanaged = 1 << 12;   // Its type's `destroy` frees it as well.
  static constexpr std::uint64_t one = 1 << 16;
  static constexpr std::uint64_t immortal = 1ULL << 63;  // An overflowing count carries into it, and so saturates.

  constexpr Object(const Type* type, std::uint64_t word) noexcept : type_(type), word_(word) {}
  ~Object() = default;

 private:
  friend detail::Heap;

  ILK_API void destroy() const noexcept;

  const Type* type_;
  mutable std::atomic<std::uint64_t> word_;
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
