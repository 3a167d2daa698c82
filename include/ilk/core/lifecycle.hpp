// The IlkLifecycle of a complete C++ type.
#pragma once

#include <new>

#include <ilk/core/api.h>
#include <ilk/core/copyable.hpp>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated"
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wdelete-non-virtual-dtor"
#pragma GCC visibility push(hidden)

namespace ilk::detail {

template <class T>
concept OwnOperatorNew = requires { T::operator new(sizeof(T)); };

template <class T>
concept OwnOperatorDelete =
    requires(void* p) { T::operator delete(p); } || requires(void* p) { T::operator delete(p, sizeof(T)); };

/// The std::shared_ptr that a class which derives from std::enable_shared_from_this gives of itself.
template <class T>
using SharedFromThis = decltype(std::declval<T&>().weak_from_this().lock());

template <class T>
concept Shareable = standard_family<SharedFromThis<T>> == Family::shared_ptr &&
                    std::is_convertible_v<SharedFromThis<T>, Rebound<SharedFromThis<T>, void>>;

template <class T>
consteval std::uint32_t lifecycle_flags() {
  std::uint32_t flags = 0;
  if constexpr (is_destructible<T>()) {
    flags |= ILK_CAN_DESTROY;
    if (std::is_default_constructible_v<T>) flags |= ILK_CAN_CONSTRUCT;
    if (std::is_copy_constructible_v<T>) flags |= ILK_CAN_COPY;
    if (std::is_move_constructible_v<T>) flags |= ILK_CAN_MOVE;
    if (std::is_copy_assignable_v<T>) flags |= ILK_CAN_COPY_ASSIGN;
    if (std::is_move_assignable_v<T>) flags |= ILK_CAN_MOVE_ASSIGN;
    flags &= ~false_claims<T>;
    if constexpr (OwnOperatorNew<T> && OwnOperatorDelete<T>) flags |= ILK_CAN_ALLOCATE;
    if constexpr ((std::has_virtual_destructor_v<T> || OwnOperatorDelete<T>) && requires(T* p) { delete p; }) {
      flags |= ILK_CAN_DELETE;
    }
  }
  if constexpr (std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T>) flags |= ILK_TRIVIAL_COPY;
  if constexpr (Shareable<T>) flags |= ILK_CAN_SHARE;
  return flags;
}

/// A constructor may leave fields unset. Zeroing them here, where the size is known, is quicker than ILK_ZERO_FIRST.
template <class T>
void construct_object(const IlkLifecycle*, void* storage) {
  __builtin_memset(storage, 0, sizeof(T));
  asm volatile("" : : "r"(storage) : "memory");  // Or the zeroes would be dropped, as the object's life begins later.
  ::new (storage) T();
}

template <class T>
void destroy_object(const IlkLifecycle*, void* object) {
  static_cast<T*>(object)->T::~T();
}

template <class T>
void share_object(T* object, void* shared_pointer) {
  auto& owner = *static_cast<Rebound<SharedFromThis<T>, void>*>(shared_pointer);
  if (!owner) {
    owner = object->weak_from_this().lock();
  } else {
    // The object's weak pointer keeps the deleter alive, so the deleter must let go when it is called.
    owner = Rebound<SharedFromThis<T>, T>(object, [kept = owner](T*) mutable { kept.reset(); });
  }
}

template <class T, std::uint32_t flags>
[[gnu::cold]] void* manage_object(const IlkLifecycle*, int operation, void* target, [[maybe_unused]] void* source) {
  [[maybe_unused]] T* const to = static_cast<T*>(target);
  [[maybe_unused]] T* const from = static_cast<T*>(source);
  constexpr std::uint32_t asked =
      flags & ILK_TRIVIAL_COPY ? flags & ~std::uint32_t{ILK_CAN_COPY | ILK_CAN_MOVE} : flags;
  switch (operation) {
    case ILK_COPY:
      if constexpr (asked & ILK_CAN_COPY) ::new (target) T(static_cast<const T&>(*from));
      break;
    case ILK_MOVE:
      if constexpr (asked & ILK_CAN_MOVE) ::new (target) T(static_cast<T&&>(*from));
      break;
    case ILK_COPY_ASSIGN:
      if constexpr (asked & ILK_CAN_COPY_ASSIGN) *to = static_cast<const T&>(*from);
      break;
    case ILK_MOVE_ASSIGN:
      if constexpr (asked & ILK_CAN_MOVE_ASSIGN) *to = static_cast<T&&>(*from);
      break;
    case ILK_ALLOCATE:
      if constexpr (asked & ILK_CAN_ALLOCATE) return T::operator new(sizeof(T));
      break;
    case ILK_DEALLOCATE:
      if constexpr ((asked & ILK_CAN_ALLOCATE) && requires { T::operator delete(target); }) {
        T::operator delete(target);
      } else if constexpr (asked & ILK_CAN_ALLOCATE) {
        T::operator delete(target, sizeof(T));
      }
      break;
    case ILK_DELETE:
      if constexpr (asked & ILK_CAN_DELETE) delete to;
      break;
    default:
      if constexpr (asked & ILK_CAN_SHARE) share_object(to, source);
  }
  return nullptr;
}

template <class T, std::uint32_t flags = lifecycle_flags<T>()>
consteval IlkLifecycle make_lifecycle() {
  IlkLifecycle lifecycle{sizeof(T), alignof(T), flags, nullptr, nullptr, nullptr};
  if constexpr (flags & ILK_CAN_CONSTRUCT) lifecycle.construct = &construct_object<T>;
  if constexpr ((flags & ILK_CAN_DESTROY) && !std::is_trivially_destructible_v<T>) {
    lifecycle.destroy = &destroy_object<T>;
  }
  if constexpr (flags & (ILK_CAN_DESTROY | ILK_CAN_SHARE)) lifecycle.manage = &manage_object<T, flags>;
  return lifecycle;
}

template <class T>
ILK_LOCAL inline constexpr IlkLifecycle class_lifecycle = make_lifecycle<T>();

/// Serves every type that is nothing but its bytes.
template <std::size_t size, std::uint32_t align>
ILK_LOCAL inline constexpr IlkLifecycle plain_lifecycle{size,
                                                        align,
                                                        ILK_CAN_CONSTRUCT | ILK_ZERO_FIRST | ILK_CAN_DESTROY |
                                                            ILK_CAN_COPY | ILK_CAN_MOVE | ILK_CAN_COPY_ASSIGN |
                                                            ILK_CAN_MOVE_ASSIGN | ILK_TRIVIAL_COPY,
                                                        nullptr,
                                                        nullptr,
                                                        nullptr};

/// Gives a C array the operations of a class.
template <class Array>
struct WholeArray {
  Array elements;
};

template <class Array>
struct Wrapper<WholeArray<Array>> {
  template <class... Open>
  static constexpr std::uint32_t claims = false_claims<Array, Open...>;
};

template <class T>
consteval const IlkLifecycle* lifecycle_of() {
  if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
    return &class_lifecycle<T>;
  } else if constexpr (std::is_array_v<T> && !std::is_scalar_v<std::remove_all_extents_t<T>>) {
    return &class_lifecycle<WholeArray<T>>;
  } else {
    return &plain_lifecycle<sizeof(T), alignof(T)>;
  }
}

}  // namespace ilk::detail

#pragma GCC visibility pop
#pragma GCC diagnostic pop
