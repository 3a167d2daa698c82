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
template <template <class...> class Template, class T, class Deleter>
  requires(standard_family<Template<T, Deleter>> == Family::unique_ptr && !std::is_array_v<T> &&
           std::is_same_v<typename Template<T, Deleter>::pointer, T*> &&
           (!std::is_same_v<Template<T, Deleter>, Template<T>> || (Complete<T> && is_destructible<T>())))
struct Adapter<Template<T, Deleter>> {
  using Pointer = Template<T, Deleter>;

  static constexpr IlkPointerOperations make_operations() {
    IlkPointerOperations made{sizeof made, &get, nullptr, nullptr};
    if constexpr (std::is_same_v<Pointer, Template<T>>) made = {sizeof made, &get, &adopt, &yield};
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

template <class Pointer, class Shared, class T, std::uint32_t flags>
struct SharingAdapter {
  using Owner = Rebound<Shared, void>;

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
    *static_cast<Pointer*>(pointer) = Shared(*static_cast<const Owner*>(owner), static_cast<T*>(target));
  }
  static void yield(const IlkPointerOperations*, void* pointer, void* owner) {
    const Shared& shared = lock(pointer);
    *static_cast<Owner*>(owner) = {shared, const_cast<std::remove_cv_t<T>*>(shared.get())};
  }

  static constexpr IlkPointerOperations operations{sizeof(IlkPointerOperations), &get, &adopt, &yield};
  static constexpr IlkShape shape{ILK_KIND_POINTER, flags,      standard_name<Pointer>.name, 0, 1,
                                  &type_mention<T>, &operations};
};

template <template <class...> class Template, class T>
  requires(standard_family<Template<T>> == Family::shared_ptr && !std::is_array_v<T>)
struct Adapter<Template<T>> : SharingAdapter<Template<T>, Template<T>, T, ILK_SHAPE_SHARED> {};

template <template <class...> class Template, class T>
  requires(standard_family<Template<T>> == Family::weak_ptr && !std::is_array_v<T>)
struct Adapter<Template<T>>
    : SharingAdapter<Template<T>, decltype(Template<T>().lock()), T, ILK_SHAPE_SHARED | ILK_SHAPE_WEAK> {};

}  // namespace ilk::detail

#pragma GCC visibility pop
