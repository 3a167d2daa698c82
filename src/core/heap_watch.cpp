// The heap's side of weak references. A lock guards each Watch, and the last release takes it before the Object ends,
// so whoever holds the lock and finds the Object there may read its count.
#include <memory>
#include <unordered_map>

#include "core/heap.hpp"
#include "core/immortal.hpp"

namespace ilk::detail {

struct alignas(64) WatchStripe {
  std::mutex mutex;
  std::unordered_map<const Object*, Watch*> by_object;
};

struct Watch {
  WatchStripe& stripe;
  const Object* object;  // Null once it has ended.
  std::size_t users;
};

namespace {

struct WatchStripes {
  WatchStripe all[31];
};

WatchStripe& stripe_of(const Object& object) {
  auto& all = global<WatchStripes>().all;
  return all[reinterpret_cast<std::uintptr_t>(&object) / sizeof(Object) % std::size(all)];
}

}  // namespace

Watch* Heap::watch(const Object& object) {
  if (flags(object) & Object::own_count) return nullptr;
  WatchStripe& stripe = stripe_of(object);
  const std::lock_guard lock(stripe.mutex);
  if (const auto known = stripe.by_object.find(&object); known != stripe.by_object.end()) {
    ++known->second->users;
    return known->second;
  }
  std::unique_ptr<Watch> made(new Watch{stripe, &object, 1});
  stripe.by_object.emplace(&object, made.get());
  if (!object.is_immortal()) object.word_.fetch_or(Object::watched, MemoryOrder::relaxed);
  return made.release();
}

void Heap::watch_again(Watch& watch) noexcept {
  const std::lock_guard lock(watch.stripe.mutex);
  ++watch.users;
}

void Heap::unwatch(Watch& watch) noexcept {
  const std::lock_guard lock(watch.stripe.mutex);
  if (--watch.users != 0) return;
  if (const Object* object = watch.object) {
    watch.stripe.by_object.erase(object);
    if (!object->is_immortal()) object->word_.fetch_and(~Object::watched, MemoryOrder::release);
  }
  delete &watch;
}

Ref<const Object> Heap::retain_watched(Watch& watch) noexcept {
  const std::lock_guard lock(watch.stripe.mutex);
  if (!watch.object) return {};
  for (std::uint64_t word = flags(*watch.object); !(word & Object::immortal);) {
    if (!(word & Object::count)) return {};
    if (watch.object->word_.compare_exchange_weak(word, word + Object::one, MemoryOrder::acquire)) break;
  }
  return Ref<const Object>::adopt(watch.object);
}

void Heap::end_watch(const Object& object) noexcept {
  WatchStripe& stripe = stripe_of(object);
  const std::lock_guard lock(stripe.mutex);
  if (const auto known = stripe.by_object.extract(&object)) known.mapped()->object = nullptr;
}

}  // namespace ilk::detail
