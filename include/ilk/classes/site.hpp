// Call-site caches.
#pragma once

#include <cstring>

#include <ilk/core/access.hpp>

namespace ilk {
namespace detail {

struct InstanceExtras;

/// What every instance of a run-time class begins with. Its compiled bases and its slots follow.
struct InstanceHead {
  /// How many names the dicts of one class's instances share. Further ones go in `extras`.
  static constexpr std::uint32_t max_shared_keys = 32;

  Raw* values;  // By the index of their shared key.
  std::uint32_t capacity;
  InstanceExtras* extras;  // Null for most.
};

/// How to use one name on the instances of one class. Added to the class's version it is one word, so threads can share
/// it, and once the version changes it matches nothing.
struct SitePlan {
  static constexpr unsigned place_bits = 18;
  static constexpr unsigned bits = place_bits + 6;  // A version has zeros here.
  static constexpr std::uint64_t places = 1 << place_bits;
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  // A place is the index of a shared key, an offset, or the index of a class attribute. The ways between `boxed_slot`
  // and `method` are the IlkBuiltin of an unboxed number.
  enum Way : std::uint8_t { shared_key, boxed_slot, method = 32, getter };

  static constexpr std::uint64_t first(unsigned way) { return std::uint64_t{way} << place_bits; }
};

}  // namespace detail

/// One name, with a memory of where it was last found. Keep one at each place that uses a name often. It gives the same
/// answers as Handle's functions on any value, sees every change to a class at once, and may be shared by threads.
///
///     static const ilk::Site charge("charge");
///     double total = charge.get<double>(particle).value();
class Site {
 public:
  /// The name is interned, and is never a path.
  explicit Site(std::string_view name) : name_(name) {}

  ILK_INLINE Result<Value> get(const Handle& object) const noexcept {
    const Raw self = object.raw();
    const Raw* cell = cell_of(self, plan_for(get_, self, Raw::read_only));
    if (cell && &cell->type() != &type_of<void>()) [[likely]]
      return Value(View(*cell));
    return Result<Value>(get_in_library(self.tag, self.payload));
  }

  template <class T>
  ILK_INLINE Result<T> get(const Handle& object) const {
    const Raw self = object.raw();
    if constexpr (detail::Plain<T>) {
      const std::uint64_t plan = plan_for(get_, self, 0);
      if (const Raw* cell = cell_of(self, plan); cell && cell->tag == tag_of<T>()) [[likely]]
        return detail::from_word<T>(cell->payload);
      if (const std::uint64_t offset = plan - Plan::first(detail::builtin_of<T>); offset < Plan::places) {
        T number;
        std::memcpy(&number, reinterpret_cast<const char*>(self.payload) + offset, sizeof number);
        return number;
      }
    }
    return detail::MemberAccess::take<T>(get_in_library(self.tag, self.payload));
  }

  template <class T>
  ILK_INLINE Result<void> set(const Handle& object, T&& value) const {
    using Bare = std::remove_cvref_t<T>;
    const Raw self = object.raw();
    if constexpr (detail::Plain<Bare>) {
      const Bare number = value;
      const std::uint64_t plan = plan_for(set_, self, Raw::read_only);
      if (Raw* cell = cell_of(self, plan); cell && !(cell->tag & Raw::counted)) [[likely]] {
        cell->tag = tag_of<Bare>();
        cell->payload = detail::to_word(number);
        return {};
      }
      if (const std::uint64_t offset = plan - Plan::first(detail::builtin_of<Bare>); offset < Plan::places) {
        std::memcpy(reinterpret_cast<char*>(self.payload) + offset, &number, sizeof number);
        return {};
      }
      return Result<void>::adopt(set_in_library(self.tag, self.payload, argument(Bare(number)).raw()));
    } else {
      return Result<void>::adopt(set_in_library(self.tag, self.payload, argument(std::forward<T>(value)).raw()));
    }
  }

  template <class... Args>
  ILK_INLINE Result<Value> call(const Handle& object, Args&&... arguments) const {
    return call_with(object, detail::ArgumentPack<Args...>(std::forward<Args>(arguments)...));
  }
  ILK_INLINE Result<Value> call_with(const Handle& object, const Arguments& arguments) const noexcept {
    return Result<Value>(call_in_library(object.raw().tag, object.raw().payload, arguments));
  }

 private:
  using Raw = detail::Raw;
  using Plan = detail::SitePlan;
  using Cache = detail::Atomic<std::uint64_t>;

  template <class T>
  ILK_INLINE static std::uintptr_t tag_of() noexcept {
    return Raw::of(type_of<T>(), Raw::immediate, 0).tag;
  }

  /// The way and the place, if `cache` was made for the class of `self` as that is now; otherwise something larger.
  ILK_INLINE static std::uint64_t plan_for(const Cache& cache, Raw self, std::uintptr_t refused) noexcept {
    if ((self.tag & (Raw::counted | Raw::indirect | refused)) != Raw::counted) [[unlikely]]
      return Plan::none;
    return cache.load(detail::MemoryOrder::relaxed) ^ self.object()->type().version();
  }

  /// Where the boxed value lies, if the plan leads to one. An empty cell has the type void.
  ILK_INLINE static Raw* cell_of(Raw self, std::uint64_t plan) noexcept {
    if (plan < detail::InstanceHead::max_shared_keys) {
      const auto& head = *reinterpret_cast<const detail::InstanceHead*>(self.payload);
      return plan < head.capacity ? head.values + plan : nullptr;
    }
    const std::uint64_t offset = plan - Plan::first(Plan::boxed_slot);
    return offset < Plan::places ? reinterpret_cast<Raw*>(self.payload + offset) : nullptr;
  }

  // The object comes as two words, which keeps it in registers on the hit paths.
  ILK_API Raw get_in_library(std::uintptr_t tag, IlkWord payload) const noexcept;
  ILK_API Raw set_in_library(std::uintptr_t tag, IlkWord payload, Raw value) const noexcept;
  ILK_API Raw call_in_library(std::uintptr_t tag, IlkWord payload, const Arguments& arguments) const noexcept;

  mutable Cache get_ = Plan::none;
  mutable Cache set_ = Plan::none;
  mutable Cache call_ = Plan::none;
  Symbol name_;
};

}  // namespace ilk
