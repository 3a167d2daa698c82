// Making and ending Objects.
#pragma once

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

struct Heap {
  /// An Object with a count of one and `size` bytes of uninitialised payload.
  [[gnu::always_inline]] static Object& allocate(const Type& type, std::size_t size, std::size_t align) {
    const std::size_t size_class = (size + sizeof(Object) + FreeLists::granule - 1) / FreeLists::granule;
    if (size_class < FreeLists::classes && align <= FreeLists::granule) [[likely]] {
      FreeLists::List& list = free_lists->lists[size_class];
      void* block = list.first;
      if (block) [[likely]] {
        list.first = *static_cast<void**>(block);
        ++list.room;
      } else {
        block = ::operator new(size_class * FreeLists::granule);
      }
      return start(block, type, size_class);
    }
    return allocate_large(type, size, align);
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

 private:
  friend Object;

  static std::uint64_t flags(const Object& object) noexcept { return object.word_.load(std::memory_order_relaxed); }
  [[gnu::always_inline]] static Object& start(void* block, const Type& type, std::uint64_t flags) noexcept {
    if (!type.is_immortal()) [[unlikely]] {
      type.retain();
      flags |= Object::holds_type;
    }
    return *::new (block) Object(&type, Object::one | flags);
  }

  static Object& allocate_large(const Type& type, std::size_t size, std::size_t align);
};

/// The value at `place`, which is not counted, as a Raw that keeps `owner` alive. `owner` may be null.
inline Raw borrow(Raw place, const Object* owner) {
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
  [[gnu::always_inline]] explicit Blank(const Type& type) {
    const IlkLifecycle& lifecycle = type.lifecycle();
    // A unique_ptr can take an inline value only by moving it, and a class's own operator new must be used.
    if ((lifecycle.flags & (ILK_CAN_MOVE | ILK_STAYS_INLINE)) && !(lifecycle.flags & ILK_CAN_ALLOCATE)) [[likely]] {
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
