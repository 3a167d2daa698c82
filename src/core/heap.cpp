#include "core/heap.hpp"

#include <pthread.h>

#include <algorithm>
#include <memory>
#include <unordered_set>

#include "core/immortal.hpp"

// Each is present only in a process that runs under its sanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] ILK_API void __asan_init();
extern "C" [[gnu::weak]] ILK_API void __msan_init();
extern "C" [[gnu::weak]] ILK_API void __tsan_init();
// NOLINTEND(bugprone-reserved-identifier)

namespace ilk {
namespace detail {
namespace {

constexpr std::size_t blocks_per_list = 128;

/// How many releases may be destroying objects within one another. A deeper one is left to the outermost.
constexpr std::size_t max_release_depth = 64;

struct Releases {
  std::size_t depth;
  const Object* deferred;  // The first of a list.
};

/// Stands before an Object that came from a caller's allocator, or that is over-aligned.
struct Origin {
  Allocator allocator;
  void* block;
  std::size_t size;
  std::size_t align;
};

struct Listing {
  std::mutex mutex;
  std::unordered_set<const Object*> all;
};

[[gnu::tls_model("initial-exec")]] thread_local constinit Releases releases{};
[[gnu::tls_model("initial-exec")]] thread_local constinit Diversion diversion{};

constinit FreeLists not_started{};
constinit FreeLists switched_off{};

void end_free_lists(void* lists) {
  free_lists = &switched_off;
  const std::unique_ptr<FreeLists> ended(static_cast<FreeLists*>(lists));
  for (FreeLists::List& list : ended->lists) {
    while (list.first) ::operator delete(std::exchange(list.first, *static_cast<void**>(list.first)));
  }
}

/// A key's destructor runs after those of thread_local variables, which may still release objects.
void start_free_lists() noexcept {
  static pthread_key_t key;
  static const bool usable =
      !&__asan_init && !&__msan_init && !&__tsan_init && pthread_key_create(&key, end_free_lists) == 0;
  free_lists = &switched_off;
  std::unique_ptr<FreeLists> lists(usable ? new (std::nothrow) FreeLists{} : nullptr);
  if (!lists || pthread_setspecific(key, lists.get()) != 0) return;
  for (FreeLists::List& list : std::span(lists->lists).subspan(1)) list.room = blocks_per_list;
  free_lists = lists.release();
}

bool is_over_aligned(std::size_t align) { return align > __STDCPP_DEFAULT_NEW_ALIGNMENT__; }

void* allocate_bytes(std::size_t size, std::size_t align) {
  return is_over_aligned(align) ? ::operator new(size, std::align_val_t{align}) : ::operator new(size);
}

void free_bytes(void* bytes, std::size_t align) noexcept {
  // Not `?:`, for which Clang 23 emits both calls.
  if (is_over_aligned(align)) return ::operator delete(bytes, std::align_val_t{align});
  ::operator delete(bytes);
}

constexpr Allocator aligned_new{nullptr,
                                [](void*, std::size_t size, std::size_t align) { return allocate_bytes(size, align); },
                                [](void*, void* block, std::size_t, std::size_t align) { free_bytes(block, align); }};

/// Gives the place for the header of a payload of this size and alignment.
void* allocate_with_origin(const Allocator& allocator, std::size_t size, std::size_t align) {
  align = std::max(align, FreeLists::granule);
  const std::size_t before_payload = (sizeof(Origin) + sizeof(Object) + align - 1) / align * align;
  const std::size_t total = (before_payload + size + align - 1) / align * align;
  auto* block = static_cast<char*>(allocator.allocate ? allocator.allocate(allocator.context, total, align) : nullptr);
  if (!block) throw std::bad_alloc();
  char* header = block + before_payload - sizeof(Object);
  ::new (header - sizeof(Origin)) Origin{allocator, block, total, align};
  return header;
}

void free_with_origin(void* header) noexcept {
  const auto [allocator, block, size, align] = static_cast<const Origin*>(header)[-1];
  if (allocator.deallocate) allocator.deallocate(allocator.context, block, size, align);
}

const CountingLifecycle& counting(const Object& object) noexcept {
  return static_cast<const CountingLifecycle&>(object.type().lifecycle());
}

[[gnu::noinline]] void end_holder(const Type& type, Holder holder) {
  if (holder.owner) {
    holder.owner->release();
  } else if (holder.address) {
    delete_value(type, holder.address);
  }
}

}  // namespace

[[gnu::tls_model("initial-exec")]] thread_local constinit FreeLists* free_lists = &not_started;
constinit std::atomic<std::size_t> quick_classes = FreeLists::classes;

Object& Heap::allocate_slowly(const Type& type, std::size_t size, std::size_t align, std::uint64_t flags) {
  void* header = nullptr;
  if (diversion.type == &type || is_over_aligned(align)) {
    header = allocate_with_origin(diversion.type == &type ? *diversion.allocator : aligned_new, size, align);
    flags |= Object::has_origin;
  } else {
    const std::size_t size_class = size_class_of(size);
    header = ::operator new(size_class * FreeLists::granule);
    if (size_class < FreeLists::classes) flags |= size_class;
  }
  if (quick_classes.load(std::memory_order_relaxed) != 0) return start(header, type, flags);

  Object& object = start(header, type, flags | Object::listed);
  try {
    auto& [mutex, all] = global<Listing>();
    const std::lock_guard lock(mutex);
    all.insert(&object);
  } catch (...) {
    free(object);
    throw;
  }
  return object;
}

Object& Heap::allocate_with_own_count(const Type& type) {
  return allocate(type, type.size(), type.align(), Object::immortal | Object::own_count);
}

/// Puts an ordinary block on its free list, if there is room.
[[gnu::always_inline]] inline bool Heap::keep_block(const Object& object, std::uint64_t word) noexcept {
  FreeLists::List& list = free_lists->lists[word & Object::size_class];
  if (list.room == 0 || (word & (Object::listed | Object::watched))) [[unlikely]]
    return false;
  --list.room;
  list.first = ::new (const_cast<Object*>(&object)) void*(list.first);
  return true;
}

[[gnu::noinline]] void Heap::free_slowly(const Object& object) noexcept {
  const std::uint64_t word = flags(object);
  if (word & Object::watched) end_watch(object);  // Its own destructor made a weak reference to it.
  if (word & Object::listed) {
    auto& [mutex, all] = global<Listing>();
    const std::lock_guard lock(mutex);
    all.erase(&object);
  }
  if (free_lists == &not_started) start_free_lists();
  void* header = const_cast<Object*>(&object);
  if (word & Object::has_origin) return free_with_origin(header);
  ::operator delete(header);
}

void Heap::free(const Object& object) noexcept {
  const std::uint64_t word = flags(object);
  const Type& type = object.type();
  if (!keep_block(object, word)) free_slowly(object);
  if (word & Object::holds_type) [[unlikely]]
    type.release();
}

[[gnu::always_inline]] inline void Heap::end_value(const Object& object, std::uint64_t word) noexcept {
  try {
    if (word & Object::holder) [[unlikely]] {
      end_holder(object.type(), *static_cast<Holder*>(payload(object)));
    } else if (const IlkLifecycle& lifecycle = object.type().lifecycle(); lifecycle.destroy) {
      lifecycle.destroy(&lifecycle, payload(object));
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): a release has nobody to tell that a destructor threw.
  }
  if (word & (Object::unmanaged | Object::holds_type)) [[unlikely]] {
    if (!(word & Object::unmanaged)) free(object);
  } else if (!keep_block(object, flags(object))) {
    free_slowly(object);
  }
}

// A release must not fail, so the list of deferred objects runs through their own counts, which are no longer needed.
// An address has 48 bits, of which the low three are zero.
constexpr int link_shift = 16;

[[gnu::noinline]] void Heap::defer(const Object& object) noexcept {
  static_assert(alignof(Object) << link_shift == Object::one);
  const auto link = reinterpret_cast<std::uint64_t>(std::exchange(releases.deferred, &object));
  object.word_.store(flags(object) % Object::one | link << link_shift, MemoryOrder::relaxed);
}

[[gnu::noinline]] void Heap::end_deferred() noexcept {
  while (const Object* object = releases.deferred) {
    const std::uint64_t word = flags(*object);
    releases.deferred = reinterpret_cast<const Object*>((word - word % Object::one) >> link_shift);
    object->word_.store(word % Object::one | Object::one, MemoryOrder::relaxed);
    end_value(*object, word);
  }
}

Diversion Heap::divert(const Type& type, const Allocator& allocator) noexcept {
  const Diversion previous{diversion.type, diversion.allocator, std::exchange(free_lists, &switched_off)};
  diversion = {&type, &allocator, nullptr};
  return previous;
}

void Heap::restore(Diversion previous) noexcept {
  diversion = previous;
  free_lists = previous.lists;
}

void Heap::set_listing(bool on) noexcept { quick_classes.store(on ? 0 : FreeLists::classes); }

std::vector<std::pair<Ref<const Type>, const Object*>> Heap::listed_objects() {
  std::vector<std::pair<Ref<const Type>, const Object*>> found;
  auto& [mutex, all] = global<Listing>();
  const std::lock_guard lock(mutex);
  found.reserve(all.size());
  for (const Object* object : all) found.emplace_back(object->type(), object);
  return found;
}

Raw Heap::hold(const Type& type, void* address, Holding holding, const Object* owner) {
  Object* object = nullptr;
  try {
    object = &allocate(type, sizeof(Holder), alignof(Holder));
  } catch (...) {
    end_holder(type, {address, owner});
    throw;
  }
  std::uint64_t word = flags(*object) | Object::holder;
  if (holding != Holding::alone) word |= Object::lent;
  if (holding == Holding::borrowed) word |= Object::borrowed;
  object->word_.store(word, MemoryOrder::relaxed);
  const Holder* holder = ::new (payload(*object)) Holder{address, owner};
  return Raw::of(type, Raw::counted | Raw::indirect, reinterpret_cast<IlkWord>(holder));
}

void* allocate_as_new(const Type& type) {
  const IlkLifecycle& lifecycle = type.lifecycle();
  if (!(lifecycle.flags & ILK_CAN_ALLOCATE)) return allocate_bytes(lifecycle.size, lifecycle.align);
  void* storage = lifecycle.manage(&lifecycle, ILK_ALLOCATE, nullptr, nullptr);
  return storage ? storage : throw std::bad_alloc();
}

void deallocate_as_new(const Type& type, void* storage) noexcept {
  const IlkLifecycle& lifecycle = type.lifecycle();
  if (lifecycle.flags & ILK_CAN_ALLOCATE) {
    lifecycle.manage(&lifecycle, ILK_DEALLOCATE, storage, nullptr);
  } else {
    free_bytes(storage, lifecycle.align);
  }
}

void delete_value(const Type& type, void* value) {
  const IlkLifecycle& lifecycle = type.lifecycle();
  if (lifecycle.flags & ILK_CAN_DELETE) {
    lifecycle.manage(&lifecycle, ILK_DELETE, value, nullptr);
    return;
  }
  if (lifecycle.destroy) lifecycle.destroy(&lifecycle, value);
  deallocate_as_new(type, value);
}

std::pair<const Object*, void*> Blank::allocate_apart(const Type& type) {
  const auto in_place = [](const Object& object) { return std::pair(&object, Heap::payload(object)); };
  const std::uint32_t flags = type.lifecycle().flags;
  if (flags & CountingLifecycle::flag) return in_place(Heap::allocate_with_own_count(type));
  if (diversion.type == &type && !(flags & ILK_CAN_ALLOCATE))
    return in_place(Heap::allocate(type, type.size(), type.align()));
  Value held = Value::adopt(Heap::hold(type, nullptr, Holding::alone, nullptr));
  void* storage = Heap::holder(*held.raw().object())->address = allocate_as_new(type);
  return {held.detach().object(), storage};
}

void Blank::abandon(const Object& object, void* storage) noexcept {
  if (Heap::holder(object)) deallocate_as_new(object.type(), storage);
  Heap::free(object);
}

}  // namespace detail

using detail::Heap;

void Object::destroy() const noexcept {
  const std::uint64_t word = Heap::flags(*this);
  if ((word & (plain | holds_type)) == plain && Heap::keep_block(*this, word)) return;
  detail::Releases& releases = detail::releases;
  const std::size_t depth = releases.depth;
  if (depth == detail::max_release_depth) [[unlikely]]
    return Heap::defer(*this);
  releases.depth = depth + 1;
  Heap::end_value(*this, word);
  if (releases.deferred && depth == 0) [[unlikely]]
    Heap::end_deferred();
  releases.depth = depth;
}

/// Makes the caller a sole owner again, so that a destructor may retain and release its own object.
void Object::destroy_shared() const noexcept {
  const std::uint64_t word = word_.load(detail::MemoryOrder::acquire);
  if (word & watched) Heap::end_watch(*this);
  word_.store((word % one & ~own_count) | one, detail::MemoryOrder::relaxed);
  destroy();
}

void Object::change_own_count(int change) const noexcept {
  const CountingLifecycle& lifecycle = detail::counting(*this);
  if (lifecycle.count(&lifecycle, Heap::payload(*this), change) == 0 && change < 0) destroy_shared();
}

std::uint64_t Object::retain_count() const noexcept {
  const std::uint64_t word = Heap::flags(*this);
  if (word & own_count) return detail::counting(*this).count(&detail::counting(*this), Heap::payload(*this), 0);
  return word & immortal ? UINT64_MAX : (word & count) / one;
}

}  // namespace ilk
