// Raw and smart pointers.
#pragma once

#include <ilk/core/adapters/adapter.hpp>

#pragma GCC visibility push(hidden)

namespace ilk::detail {

template <class T>
struct Adapter<T*> {
  static constexpr IlkShape shape{ILK_KIND_POINTER, ILK_SHAPE_BORROWS, nullptr, 0, 1, &type_mention<T>, nullptr};
};

/// A unique_ptr whose target can be destroyed here. Any other is opaque.
template <class T, class Deleter>
  requires(!std::is_array_v<T> && std::is_same_v<typename std::unique_ptr<T, Deleter>::pointer, T*> &&
           (!std::is_same_v<Deleter, std::default_delete<T>> || (Complete<T> && is_destructible<T>())))
struct Adapter<std::unique_ptr<T, Deleter>> {
  using Pointer = std::unique_ptr<T, Deleter>;

  static constexpr IlkPointerOperations make_operations() {
    IlkPointerOperations made{sizeof made, &get, nullptr, nullptr};
    if constexpr (std::is_same_v<Deleter, std::default_delete<T>>) made = {sizeof made, &get, &adopt, &yield};
    return made;
  }
  static void* get(const IlkPointerOperations*, const void* pointer) {
    return const_cast<std::remove_cv_t<T>*>(static_cast<const Pointer*>(pointer)->get());
  }
  static void adopt(const IlkPointerOperations*, void* pointer, void* target, const void*) {
    static_cast<Pointer*>(pointer)->reset(static_cast<T*>(target));
  }
  static void yield(const IlkPointerOperations*, void* pointer, void*) {
    static_cast<void>(static_cast<Pointer*>(pointer)->release());
  }

  static constexpr IlkPointerOperations operations = make_operations();
  static constexpr IlkShape shape{ILK_KIND_POINTER, ILK_SHAPE_UNIQUE, "std::unique_ptr", 0, 1,
                                  &type_mention<T>, &operations};
};

template <class Pointer, class T, std::uint32_t flags>
struct SharingAdapter {
  static decltype(auto) lock(const void* pointer) {
    if constexpr (flags & ILK_SHAPE_WEAK) {
      return static_cast<const Pointer*>(pointer)->lock();
    } else {
      return *static_cast<const Pointer*>(pointer);
    }
  }
  static void* get(const IlkPointerOperations*, const void* pointer) {
    return const_cast<std::remove_cv_t<T>*>(lock(pointer).get());
  }
  static void adopt(const IlkPointerOperations*, void* pointer, void* target, const void* owner) {
    *static_cast<Pointer*>(pointer) =
        std::shared_ptr<T>(*static_cast<const std::shared_ptr<void>*>(owner), static_cast<T*>(target));
  }
  static void yield(const IlkPointerOperations*, void* pointer, void* owner) {
    const std::shared_ptr<T>& shared = lock(pointer);
    *static_cast<std::shared_ptr<void>*>(owner) = {shared, const_cast<std::remove_cv_t<T>*>(shared.get())};
  }

  static constexpr IlkPointerOperations operations{sizeof(IlkPointerOperations), &get, &adopt, &yield};
  static constexpr const char* name = flags & ILK_SHAPE_WEAK ? "std::weak_ptr" : "std::shared_ptr";
  static constexpr IlkShape shape{ILK_KIND_POINTER, flags, name, 0, 1, &type_mention<T>, &operations};
};

template <class T>
  requires(!std::is_array_v<T>)
struct Adapter<std::shared_ptr<T>> : SharingAdapter<std::shared_ptr<T>, T, ILK_SHAPE_SHARED> {};

template <class T>
  requires(!std::is_array_v<T>)
struct Adapter<std::weak_ptr<T>> : SharingAdapter<std::weak_ptr<T>, T, ILK_SHAPE_SHARED | ILK_SHAPE_WEAK> {};

}  // namespace ilk::detail

#pragma GCC visibility pop
