// Making classes, and what can be done to them and their instances beyond get, set and call.
//
// Any thread may make classes and use them. Changing a class counts as changing its subclasses and all their instances.
#pragma once

#include <vector>

#include <ilk/classes/namespace.hpp>

namespace ilk {

class Class;
using Bases = std::vector<Class>;

/// A class as a value, which keeps it alive. Its `type()` is its metaclass, and it converts to its own Type. A compiled
/// type makes one too, to serve as a base.
class Class : public Value {
 public:
  Class(const Type& type) noexcept : Value(View(detail::value_of(type))) {}

  [[nodiscard]] ILK_NO_DANGLING ILK_INLINE const Type& as_type() const noexcept {
    return *static_cast<const Type*>(raw_.object());
  }
  ILK_INLINE operator const Type&() const noexcept { return as_type(); }
  bool operator==(const Class& other) const noexcept { return raw_.payload == other.raw_.payload; }

  [[nodiscard]] std::string_view name() const { return as_type().name(); }
  /// Python's `issubclass`. `is_a`, as for any value, asks about its metaclass.
  [[nodiscard]] bool derives_from(const Type& other) const noexcept { return as_type().is_a(other); }

  /// Calls the class: its metaclass's `__call__`, which runs `__new__` and then `__init__`.
  template <class... Args>
  ILK_INLINE Result<Value> create(Args&&... arguments) const {
    return as_type().create(std::forward<Args>(arguments)...);
  }

  /// As Handle's, but a lambda becomes a method.
  template <class T>
  Result<void> set(std::string_view name, T&& value) const {
    if constexpr (detail::MethodLike<T>) {
      return Value::set(name, method(std::forward<T>(value)));
    } else {
      return Value::set(name, std::forward<T>(value));
    }
  }

  [[nodiscard]] ILK_API Bases bases() const;
  /// The order in which names are looked up, beginning with this class. A compiled class is one step.
  [[nodiscard]] ILK_API std::vector<Class> mro() const;
  /// The run-time classes that are alive and name this run-time class as a base, oldest first.
  [[nodiscard]] ILK_API std::vector<Class> subclasses() const;

  /// Assigns `__bases__`, with no hook. The new bases must give instances the same layout. After a failure this class
  /// and its subclasses are as they were.
  ILK_API Result<void> set_bases(const Bases& bases) const noexcept;
  /// Removes the class's own attributes but for its slots, with no hook. This breaks any cycle through them.
  ILK_API Result<void> clear() const noexcept;
};

/// `object`, the last class in every MRO, and `type`, the default metaclass and its own. Neither can be changed.
[[nodiscard]] ILK_API const Class& object_class();
[[nodiscard]] ILK_API const Class& type_class();

/// Does what Python's class statement does: calls the most derived of `metaclass` and the bases' metaclasses with the
/// name, the bases and the body. No bases means `object`. Names need not be distinct, and nothing is registered.
///
///     ilk::Class bird = ilk::make_class("Bird", {animal}, {{"legs", 2}, {"sing", [](ilk::Self) { ... }}}).value();
ILK_API Result<Class> make_class(std::string_view name, const Bases& bases = {}, Namespace body = {},
                                 const Type& metaclass = type_class()) noexcept;

/// Fails if `value` is not a class.
ILK_API Result<Class> as_class(const Handle& value) noexcept;
/// Fails unless `value` is a sequence of classes, as a metaclass's hooks are given.
ILK_API Result<Bases> as_bases(const Handle& value) noexcept;

/// Python's `type(object)`. After `set_class` it is the new class, while `type()` of an older handle is the old one.
[[nodiscard]] ILK_API Class class_of(const Handle& object) noexcept;
/// Assigns `__class__`, with no hook. Both classes must have the same slots and compiled bases, and a dict or none.
ILK_API Result<void> set_class(const Handle& instance, const Type& type) noexcept;

/// Python's `delattr`, on an instance or a class.
ILK_API Result<void> remove_attribute(const Handle& object, std::string_view name) noexcept;

/// A copy of an instance's dict, in no fixed order, or of a class's own attributes. No hook runs.
ILK_API Result<Namespace> dict_of(const Handle& object) noexcept;
/// These use an instance's dict directly, as a descriptor may need to. No hook runs, and the name is never a path.
ILK_API Result<Value> dict_get(const Handle& instance, std::string_view name) noexcept;
ILK_API Result<void> dict_set(const Handle& instance, std::string_view name, const Handle& value) noexcept;
ILK_API Result<void> dict_remove(const Handle& instance, std::string_view name) noexcept;

/// The most classes that an MRO may have.
inline constexpr std::size_t max_mro_length = 1000;
/// Methods and hooks may call one another to this depth. A deeper call is an `unsupported` error.
inline constexpr int max_method_depth = 500;

namespace detail {

template <>
struct MethodParameter<Class> {
  static Result<Class> from(View argument, const Type*) { return as_class(argument); }
  static Class&& pass(Result<Class>& converted) { return std::move(*converted); }
};

template <std::same_as<Class> T>
struct MethodParameter<std::vector<T>> {
  static Result<Bases> from(View argument, const Type*) { return as_bases(argument); }
  static Bases&& pass(Result<std::vector<T>>& converted) { return std::move(*converted); }
};

template <>
struct MethodParameter<const Bases&> : MethodParameter<Bases> {};

}  // namespace detail
}  // namespace ilk
