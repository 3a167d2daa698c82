// References that do not keep their object alive.
#pragma once

#include <ilk/core/access.hpp>

namespace ilk {
namespace detail {
struct Watch;
}

/// Leads to an object for as long as something else keeps it alive. Any thread may lock or copy one at any time, even
/// while another makes the last release. It has expired by the time the object's destructor runs.
class ILK_API WeakRef {
 public:
  /// One that has expired.
  WeakRef() = default;
  WeakRef(const WeakRef& other) noexcept;
  WeakRef(WeakRef&& other) noexcept : watch_(std::exchange(other.watch_, nullptr)), target_(other.target_) {}
  WeakRef& operator=(WeakRef other) noexcept {
    std::swap(watch_, other.watch_);
    target_ = other.target_;
    return *this;
  }
  ~WeakRef();

  /// Fails with `lifetime` for a value that is not counted, and with `unsupported` for one that keeps its own count.
  /// A member that was borrowed from an object lasts as long as that object.
  static Result<WeakRef> to(const Handle& value) noexcept;
  /// Refers to just this Object, which may be a Type.
  static Result<WeakRef> to(const Object& object) noexcept;

  /// The value, read-only if it was, or void if it has ended.
  [[nodiscard]] Value lock() const;
  /// The Object that is watched, or null if it has ended. For a borrowed member that is its owner.
  [[nodiscard]] Ref<const Object> lock_object() const noexcept;
  [[nodiscard]] bool is_expired() const noexcept { return !lock_object(); }

 private:
  WeakRef(detail::Watch* watch, detail::Raw target) noexcept : watch_(watch), target_(target) {}

  static Result<WeakRef> watching(const Object& object, detail::Raw target) noexcept;

  detail::Watch* watch_ = nullptr;
  detail::Raw target_{};  // The watched Object's value, or a place that it keeps alive.
};

}  // namespace ilk
