#include "core/heap.hpp"

#include <pthread.h>

// Present only in a process that runs under AddressSanitizer.
extern "C" [[gnu::weak]] ILK_API void __asan_init();  // NOLINT(bugprone-reserved-identifier)

namespace ilk {
namespace detail {
namespace {

constexpr std::size_t blocks_per_list = 128;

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
  static const bool usable = !&__asan_init && pthread_key_create(&key, end_free_lists) == 0;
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
  is_over_aligned(align) ? ::operator delete(bytes, std::align_val_t{align}) : ::operator delete(bytes);
}

/// An over-aligned payload has padding before its header.
std::size_t padding_before_header(std::size_t align) { return is_over_aligned(align) ? align - sizeof(Object) : 0; }

[[gnu::noinline]] void free_without_list(const Object& object, bool has_size_class) noexcept {
  if (free_lists == &not_started) start_free_lists();
  const std::size_t align = has_size_class ? 1 : object.type().align();
  free_bytes(reinterpret_cast<char*>(const_cast<Object*>(&object)) - padding_before_header(align), align);
}

[[gnu::noinline]] void end_holder(const Type& type, Holder holder) {
  if (holder.owner) {
    holder.owner->release();
  } else if (holder.address) {
    delete_value(type, holder.address);
  }
}

}  // namespace

thread_local constinit FreeLists* free_lists = &not_started;

Object& Heap::allocate_large(const Type& type, std::size_t size, std::size_t align) {
  const std::size_t padding = padding_before_header(align);
  auto* block = static_cast<char*>(allocate_bytes(padding + sizeof(Object) + size, align));
  return start(block + padding, type, 0);
}

void Heap::free(const Object& object) noexcept {
  const std::uint64_t word = flags(object);
  const Type& type = object.type();
  FreeLists::List& list = free_lists->lists[word & Object::size_class];
  if (list.room != 0) [[likely]] {
    --list.room;
    list.first = ::new (const_cast<Object*>(&object)) void*(list.first);
  } else {
    free_without_list(object, word & Object::size_class);
  }
  if (word & Object::holds_type) [[unlikely]]
    type.release();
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
  object->word_.store(word, std::memory_order_relaxed);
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
  Value held = Value::adopt(Heap::hold(type, nullptr, Holding::alone, nullptr));
  void* storage = Heap::holder(*held.raw().object())->address = allocate_as_new(type);
  return {held.detach().object(), storage};
}

void Blank::abandon(const Object& object, void* storage) noexcept {
  if (Heap::holder(object)) deallocate_as_new(object.type(), storage);
  Heap::free(object);
}

}  // namespace detail

void Object::destroy() const noexcept {
  using detail::Heap;
  const bool frees_itself = Heap::flags(*this) & unmanaged;
  try {
    if (const detail::Holder* held = Heap::holder(*this)) [[unlikely]] {
      detail::end_holder(*type_, *held);
    } else if (const IlkLifecycle& lifecycle = type_->lifecycle(); lifecycle.destroy) {
      lifecycle.destroy(&lifecycle, Heap::payload(*this));
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): a release has nobody to tell that a destructor threw.
  }
  if (!frees_itself) Heap::free(*this);
}

}  // namespace ilk
