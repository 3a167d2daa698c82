// The records by which a binary mentions C++ types.
#pragma once

#include <typeinfo>
#include <vector>

#include <ilk/core/lifecycle.hpp>

#pragma GCC visibility push(hidden)  // GCC does not apply it to variable templates, which say ILK_LOCAL.

/// Its mangled name is T's key. Unlike T's own type_info, it exists for incomplete types and is never exported.
template <class T>
struct IlkKey {};

namespace ilk::detail {

/// Specialisations give the `shape` of a type that is not a plain class.
template <class T>
struct Adapter {};

template <class T>
concept Shaped = requires { Adapter<T>::shape; };

template <class T>
consteval IlkTypeRecord make_type_record() {
  IlkTypeRecord record{};
  if constexpr (Shaped<T>) record.shape = &Adapter<T>::shape;
#ifdef __cpp_rtti
  if constexpr (!Shaped<T> || !(std::is_pointer_v<T> || std::is_array_v<T>)) record.key = &typeid(IlkKey<T>);
#else
  static_assert(Shaped<T> && (std::is_pointer_v<T> || std::is_array_v<T>), "naming a class to ilk needs RTTI");
#endif
  return record;
}

template <class T>
ILK_LOCAL inline constinit IlkTypeRecord type_record = make_type_record<T>();

/// `by_value` says that T is complete here, so that its lifecycle can be offered.
template <class T, bool by_value>
consteval IlkTypeUse make_type_use() {
  using Referred = std::remove_reference_t<T>;
  using Bare = std::remove_cv_t<Referred>;
  IlkTypeUse use{};
  use.builtin = builtin_of<Bare>;
  use.is_const = std::is_const_v<Referred>;
  if (std::is_lvalue_reference_v<T>) use.passing = ILK_BY_REFERENCE;
  if (std::is_rvalue_reference_v<T>) use.passing = ILK_BY_RVALUE_REFERENCE;
  if constexpr (builtin_of<Bare> == ILK_BUILTIN_NONE) {
    use.record = &type_record<Bare>;
    if constexpr (Shaped<Bare> || by_value) use.lifecycle = lifecycle_of<Bare>();
  }
  return use;
}

/// T as a parameter, a result or a field: it may be const, and a reference. A T that is no reference is complete.
template <class T>
ILK_LOCAL inline constexpr IlkTypeUse type_use = make_type_use<T, !std::is_reference_v<T>>();

/// T as the target of a pointer: it may be incomplete.
template <class T>
ILK_LOCAL inline constexpr IlkTypeUse type_mention = make_type_use<T, false>();

template <Enum T>
struct Adapter<T> {
  static constexpr std::uint32_t flags = std::is_convertible_v<T, std::underlying_type_t<T>> ? 0 : ILK_SHAPE_SCOPED;
  static constexpr IlkShape shape{ILK_KIND_ENUM, flags, nullptr, 0, 1, &type_use<std::underlying_type_t<T>>, nullptr};
};

template <class T>
struct Adapter<T*> {
  static constexpr IlkShape shape{ILK_KIND_POINTER, 0, nullptr, 0, 1, &type_mention<T>, nullptr};
};

template <Complete T, std::size_t length>
struct Adapter<T[length]> {
  static constexpr IlkShape shape{ILK_KIND_ARRAY, 0, nullptr, length, 1, &type_use<T>, nullptr};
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

template <class T>
  requires(!std::is_array_v<T>)
struct Adapter<std::shared_ptr<T>> {
  using Pointer = std::shared_ptr<T>;

  static void* get(const IlkPointerOperations*, const void* pointer) {
    return const_cast<std::remove_cv_t<T>*>(static_cast<const Pointer*>(pointer)->get());
  }
  static void adopt(const IlkPointerOperations*, void* pointer, void* target, const void* owner) {
    *static_cast<Pointer*>(pointer) =
        Pointer(*static_cast<const std::shared_ptr<void>*>(owner), static_cast<T*>(target));
  }
  static void yield(const IlkPointerOperations* self, void* pointer, void* owner) {
    *static_cast<std::shared_ptr<void>*>(owner) = {*static_cast<const Pointer*>(pointer), get(self, pointer)};
  }

  static constexpr IlkPointerOperations operations{sizeof(IlkPointerOperations), &get, &adopt, &yield};
  static constexpr IlkShape shape{ILK_KIND_POINTER, ILK_SHAPE_SHARED, "std::shared_ptr", 0, 1,
                                  &type_mention<T>, &operations};
};

template <Complete T, class Allocator>
  requires(!std::is_same_v<T, bool> && is_destructible<T>())
struct Adapter<std::vector<T, Allocator>> {
  using Vector = std::vector<T, Allocator>;

  static constexpr IlkSequenceOperations make_operations() {
    IlkSequenceOperations made{sizeof made, &length, &at, nullptr, nullptr};
    constexpr std::uint32_t flags = lifecycle_flags<T>();
    if constexpr (flags & ILK_CAN_MOVE) made.append = &append;
    if constexpr ((flags & ILK_CAN_MOVE) && (flags & ILK_CAN_CONSTRUCT)) made.resize = &resize;
    return made;
  }
  static std::size_t length(const IlkSequenceOperations*, const void* vector) {
    return static_cast<const Vector*>(vector)->size();
  }
  static void* at(const IlkSequenceOperations*, void* vector, std::size_t index) {
    return static_cast<Vector*>(vector)->data() + index;
  }
  static void append(const IlkSequenceOperations*, void* vector, void* element) {
    static_cast<Vector*>(vector)->push_back(std::move(*static_cast<T*>(element)));
  }
  static void resize(const IlkSequenceOperations*, void* vector, std::size_t count) {
    static_cast<Vector*>(vector)->resize(count);
  }

  static constexpr IlkSequenceOperations operations = make_operations();
  static constexpr IlkShape shape{ILK_KIND_SLICE, 0, "std::vector", 0, 1, &type_use<T>, &operations};
};

}  // namespace ilk::detail

#pragma GCC visibility pop
