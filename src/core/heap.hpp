// Making and ending Objects.
#pragma once

#include <atomic>
#include <tuple>
#include <vector>

#include <ilk/core/value.hpp>

namespace ilk::detail {

/// The payload of an Object whose value lies elsewhere.
struct Holder {
  void* address;        // Null once the value has been given away.
  const Object* owner;  // Retained. Null if the value was made by `new`, and the holder is to delete it.
};

/// What a holder is to its value.
enum class Holding : std::uint8_t {
  alone,     // Nothing else leads to it: the holder, or the unique pointer that is its owner, deletes it.
  shared,    // Its owner is a shared pointer to it.
  borrowed,  // It was reached from its owner, which is never a borrowing holder itself.
};

/// Blocks that this thread has freed, by size, ready to be used again.
struct FreeLists {
  static constexpr std::size_t granule = 16;
  static constexpr std::size_t classes = 33;

  struct List {
    void* first;
    std::size_t room;
  };
  List lists[classes];
};

/// Never null. Until the thread first frees a block, and after it has ended, it is one that is empty and has no room.
[[gnu::tls_model("initial-exec")]] extern thread_local constinit FreeLists* free_lists;

/// The size classes below this come from the free lists. It is 0 while live objects are being listed.
extern constinit std::atomic<std::size_t> quick_classes;

/// What this thread does about objects of one type, in place of using its free lists.
struct Diversion {
  const Type* type;
  const Allocator* allocator;
  FreeLists* lists;  // To go back to.
};

/// What the weak references to one Object share.
struct Watch;

struct Heap {
  /// For `allocate`.
  static constexpr std::uint64_t read_only = Object::read_only;
  static constexpr std::uint64_t plain = Object::plain;

  /// An Object with a count of one and `size` bytes of uninitialised payload.
  [[gnu::always_inline]] static Object& allocate(const Type& type, std::size_t size, std::size_t align,
                                                 std::uint64_t flags = 0) {
    Object* object = ILK_LIKELY(align <= FreeLists::granule) ? reuse(size, type, flags) : nullptr;
    return ILK_LIKELY(object) ? *object : allocate_slowly(type, size, align, flags);
  }

  /// The part of `allocate` that makes no call. Null unless a free list has a block.
  [[gnu::always_inline]] static Object* reuse(std::size_t size, const Type& type, std::uint64_t flags) noexcept {
    const std::size_t size_class = size_class_of(size);
    if (!ILK_LIKELY(size_class < quick_classes.load(std::memory_order_relaxed))) return nullptr;
    FreeLists::List& list = free_lists->lists[size_class];
    void* block = list.first;
    if (!ILK_LIKELY(block)) return nullptr;
    list.first = *static_cast<void**>(block);
    ++list.room;
    return &start(block, type, flags | size_class);
  }

  /// Frees an Object whose payload needs no more destroying.
  static void free(const Object& object) noexcept;

  /// A counted Raw for the value of `type` at `address`. Takes over a reference to `owner`, even if it throws.
  static Raw hold(const Type& type, void* address, Holding holding, const Object* owner);

  static void* payload(const Object& object) noexcept { return const_cast<Object*>(&object) + 1; }

  /// Null if the value lies in the Object itself.
  static Holder* holder(const Object& object) noexcept {
    return flags(object) & Object::holder ? static_cast<Holder*>(payload(object)) : nullptr;
  }

  /// Where an Object's value is.
  static void* address(const Object& object) noexcept {
    const Holder* held = holder(object);
    return held ? held->address : payload(object);
  }

  /// The Object to retain in order to keep `value` alive, or null if it is not counted.
  static const Object* owner_of(Raw value) noexcept {
    if (!(value.tag & Raw::counted)) return nullptr;
    const Object& object = *value.object();
    return flags(object) & Object::borrowed ? holder(object)->owner : &object;
  }

  /// Makes an Object read-only for good. The caller is its sole owner.
  static void freeze(const Object& object) noexcept { object.word_.fetch_or(read_only, MemoryOrder::relaxed); }

  /// Makes an Object that holds its type one of `type`, which is not immortal. Its reference to the old type passes to
  /// the caller.
  static void retype(const Object& object, const Type& type) noexcept {
    type.retain();
    const_cast<Object&>(object).type_ = &type;
  }

  /// Makes this thread's objects of `type` come from `allocator`, until `restore` is given the result.
  static Diversion divert(const Type& type, const Allocator& allocator) noexcept;
  static void restore(Diversion previous) noexcept;

  /// Starts or stops listing the objects that are made. One that is listed stays so until it ends.
  static void set_listing(bool on) noexcept;
  static std::vector<std::pair<Ref<const Type>, const Object*>> listed_objects();

  /// Begins a weak reference, which `unwatch` ends. Null for an Object that keeps its own count.
  static Watch* watch(const Object& object);
  static void watch_again(Watch& watch) noexcept;
  static void unwatch(Watch& watch) noexcept;
  /// Null once the last release has begun.
  static Ref<const Object> retain_watched(Watch& watch) noexcept;

 private:
  friend Object;
  friend class Blank;

  static constexpr std::size_t size_class_of(std::size_t size) noexcept {
    return (size + sizeof(Object) + FreeLists::granule - 1) / FreeLists::granule;
  }

  static std::uint64_t flags(const Object& object) noexcept { return object.word_.load(MemoryOrder::relaxed); }
  [[gnu::always_inline]] static Object& start(void* block, const Type& type, std::uint64_t flags) noexcept {
    if (!(Heap::flags(type) & Object::immortal)) [[unlikely]] {
      type.word_.fetch_add(Object::one, MemoryOrder::relaxed);
      flags |= Object::holds_type;
    }
    return *::new (block) Object(&type, Object::one | flags);
  }

  static Object& allocate_slowly(const Type& type, std::size_t size, std::size_t align, std::uint64_t flags);
  static Object& allocate_with_own_count(const Type& type);
  static bool keep_block(const Object& object, std::uint64_t word) noexcept;
  static void free_slowly(const Object& object) noexcept;
  static void end_value(const Object& object, std::uint64_t word) noexcept;
  static void defer(const Object& object) noexcept;
  static void end_deferred() noexcept;
  static void end_watch(const Object& object) noexcept;
};

/// The value at `place`, which is not counted, as a Raw that keeps `owner` alive. `owner` may be null.
inline Raw borrow(Raw place, const Object* owner) {
  if (place.type().is_run_time_class()) return Value(View(as_instance(place))).detach();  // It has its own count.
  if (!owner) return place;
  owner->retain();
  Raw held = Heap::hold(place.type(), reinterpret_cast<void*>(place.payload), Holding::borrowed, owner);
  held.tag |= place.tag & Raw::read_only;
  return held;
}

/// Storage that `new` would use for a value of `type`, and the two ways to give it back.
void* allocate_as_new(const Type& type);
void deallocate_as_new(const Type& type, void* storage) noexcept;
void delete_value(const Type& type, void* value);

/// Room for a counted value that is yet to be constructed. It is given back unless `finish` is called.
class Blank {
 public:
  [[gnu::always_inline]] explicit Blank(const Type& type) : Blank(type, type.lifecycle()) {}
  [[gnu::always_inline]] Blank(const Type& type, const IlkLifecycle& lifecycle) {
    // A unique_ptr can take an inline value only by moving it, and a class's own operator new must be used.
    if (ILK_LIKELY(lifecycle.flags & (ILK_CAN_MOVE | ILK_STAYS_INLINE)) &&
        ILK_LIKELY(!(lifecycle.flags & (ILK_CAN_ALLOCATE | CountingLifecycle::flag)))) {
      object_ = &Heap::allocate(type, lifecycle.size, lifecycle.align);
      storage_ = Heap::payload(*object_);
    } else {
      std::tie(object_, storage_) = allocate_apart(type);
    }
  }
  Blank(const Blank&) = delete;
  Blank& operator=(const Blank&) = delete;
  [[gnu::always_inline]] ~Blank() {
    if (object_) abandon(*object_, storage_);
  }

  [[nodiscard]] void* storage() const noexcept { return storage_; }

  /// The value, now constructed, with its one reference.
  [[gnu::always_inline]] Raw finish() noexcept {
    const Object& object = *std::exchange(object_, nullptr);
    void* payload = Heap::payload(object);
    return Raw::of(object.type(), payload == storage_ ? Raw::counted : Raw::counted | Raw::indirect,
                   reinterpret_cast<IlkWord>(payload));
  }

 private:
  static std::pair<const Object*, void*> allocate_apart(const Type& type);
  static void abandon(const Object& object, void* storage) noexcept;

  const Object* object_;
  void* storage_;
};

}  // namespace ilk::detail
