// Lambdas as methods, and the descriptors that are built from them.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <ilk/core/access.hpp>

namespace ilk {

/// An object, as the classes that follow one class in its MRO see it. It must not outlive the object.
class Super {
 public:
  ILK_API Result<Value> get(std::string_view name) const noexcept;
  template <class... Args>
  ILK_INLINE Result<Value> call(std::string_view name, Args&&... arguments) const {
    return call_with(name, detail::ArgumentPack<Args...>(std::forward<Args>(arguments)...));
  }
  ILK_INLINE Result<Value> call_with(std::string_view name, const Arguments& arguments) const noexcept {
    return Result<Value>(call_in_library(after_, tag_, payload_, name, arguments));
  }

 private:
  friend class Self;
  friend Super super(const Type& after, const Handle& object) noexcept;

  Super(const Type* after, detail::Raw object) noexcept : after_(after), tag_(object.tag), payload_(object.payload) {}

  // The object comes as two words, which keeps it in registers.
  ILK_API static detail::Raw call_in_library(const Type* after, std::uintptr_t tag, IlkWord payload,
                                             std::string_view name, const Arguments& arguments) noexcept;

  const Type* after_;
  std::uintptr_t tag_;
  IlkWord payload_;
};

/// Python's `super(after, object)`. `object` is an instance or a subclass of `after`; if not, each use fails.
[[nodiscard]] inline Super super(const Type& after, const Handle& object) noexcept { return {&after, object.raw()}; }

/// A method's first argument, which also knows the class that the method was found in. So a method needs no reference
/// to its own class, which would be a cycle. It is valid until the method returns; `Value(self)` keeps the object.
class Self : public View {
 public:
  ILK_INLINE Self(View object, const Type* owner) noexcept : View(object), owner_(owner) {}

  [[nodiscard]] ILK_INLINE Super super() const noexcept { return {owner_, raw_}; }
  /// The class that the method was found in. Null if it was called by itself, on an object that has no such class.
  [[nodiscard]] const Type* owner() const noexcept { return owner_; }

 private:
  const Type* owner_;
};

namespace detail {

/// What a method runs. Unless it `takes_first`, `call` gets every argument in `rest`. An absent `first` has the tag 0.
struct MethodBody {
  Raw (*call)(MethodBody& body, Raw first, const Type* owner, const Arguments& rest);  // May throw.
  void (*destroy)(MethodBody* body);
  bool takes_first;
  std::string name = {};  // For messages. It is given by the first class that holds the method.
};

/// These take over `body`, and borrow the methods.
ILK_API Raw make_method(MethodBody* body) noexcept;
ILK_API Raw make_method_from(Raw callable) noexcept;
ILK_API Raw make_class_method(Raw method) noexcept;
ILK_API Raw make_static_method(Raw method) noexcept;
ILK_API Raw make_property(Raw getter, Raw setter, Raw deleter) noexcept;

/// `value` as an attribute keeps it: a counted one is shared, and any other is copied or moved.
ILK_API Raw keep(Raw value) noexcept;

/// These fail for the method that is running.
[[gnu::cold]] ILK_API Raw fail_method_arity(std::size_t wanted, bool takes_more, Raw first,
                                            const Arguments& rest) noexcept;
[[gnu::cold]] ILK_API Raw fail_method_parameter(Error error, std::size_t position) noexcept;

/// Turns an argument into a parameter of type T: `from` gives a Result, and `pass` takes the parameter out of it.
template <class T>
struct MethodParameter {
  ILK_INLINE static Result<T> from(View argument, const Type*) {
    if constexpr (Plain<T>) {
      // A caller's variable comes by its address.
      if ((argument.raw().tag & ~Raw::read_only) == Raw::of(type_of<T>(), 0, 0).tag)
        return *reinterpret_cast<const T*>(argument.raw().payload);
    }
    return argument.as<T>();
  }
  ILK_INLINE static T&& pass(Result<T>& converted) { return static_cast<T&&>(*converted); }
};

template <class T>
  requires(Scalar<T> || std::is_base_of_v<Handle, T> || std::is_same_v<T, std::string_view>)
struct MethodParameter<const T&> : MethodParameter<T> {};

/// A const reference may bind to a temporary, which the Value keeps.
template <class T>
  requires(!Scalar<T> && !std::is_base_of_v<Handle, T> && !std::is_same_v<T, std::string_view>)
struct MethodParameter<const T&> {
  static Result<Value> from(View argument, const Type*) {
    return Result<Value>(convert(argument.raw(), type_of<T>(), Passing::const_reference, false));
  }
  static const T& pass(Result<Value>& converted) { return *static_cast<const T*>(converted->address()); }
};

template <>
struct MethodParameter<Self> {
  ILK_INLINE static Result<Self> from(View argument, const Type* owner) { return Self(argument, owner); }
  ILK_INLINE static Self pass(Result<Self>& converted) { return *converted; }
};

/// As the only fixed parameter, it lets the method be called with no arguments at all.
template <std::same_as<Self> T>
struct MethodParameter<std::optional<T>> {
  static Result<std::optional<T>> from(View argument, const Type* owner) {
    return argument.raw().tag == 0 ? std::nullopt : std::optional<T>(T(argument, owner));
  }
  static std::optional<T> pass(Result<std::optional<T>>& converted) { return *converted; }
};

template <>
struct MethodParameter<View> : MethodParameter<Self> {};

template <>
struct MethodParameter<Value> {
  static Result<Value> from(View argument, const Type*) { return Result<Value>(keep(argument.raw())); }
  static Value&& pass(Result<Value>& converted) { return std::move(*converted); }
};

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

/// What a lambda returned, or what is to be stored under a name, with a reference.
template <class T>
ILK_INLINE Raw outcome_of(T&& value) {
  using Bare = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<T, Result<Value>>) {
    return value->detach();
  } else if constexpr (std::is_same_v<Bare, Result<void>>) {
    return value ? Value().detach() : value.error().detach();
  } else if constexpr (is_result<Bare>) {
    return value ? outcome_of(*std::forward<T>(value)) : value.error().detach();
  } else if constexpr (std::is_same_v<Bare, Error>) {
    return Error(std::forward<T>(value)).detach();
  } else if constexpr (std::is_base_of_v<Value, Bare>) {
    return Value(std::forward<T>(value)).detach();
  } else if constexpr (std::is_base_of_v<Handle, Bare>) {
    return keep(value.raw());
  } else if constexpr (Plain<Bare>) {
    return Raw::of(type_of<Bare>(), Raw::immediate, to_word<Bare>(value));
  } else {
    return Value::of(std::forward<T>(value)).detach();
  }
}

/// Reads a word at a time: one wide load of what the caller has just stored in two halves would stall.
ILK_INLINE Raw argument_at(const Arguments& arguments, std::size_t position) noexcept {
  const auto* words = reinterpret_cast<const volatile Raw*>(arguments.values.data() + position);
  return {words->tag, words->payload};
}

template <class... Parameters>
struct MethodSignature {};

template <class R, class... Parameters>
MethodSignature<Parameters...> parameters_of(R (*)(Parameters...));
template <class R, class Lambda, class... Parameters>
MethodSignature<Parameters...> parameters_of(R (Lambda::*)(Parameters...));
template <class R, class Lambda, class... Parameters>
MethodSignature<Parameters...> parameters_of(R (Lambda::*)(Parameters...) const);
template <class Lambda>
auto parameters_of(const Lambda&) -> decltype(parameters_of(&Lambda::operator()));

/// A function pointer, or an object with one operator() that is not a template.
template <class T>
concept MethodLike = requires(std::decay_t<T> body) { parameters_of(body); };

template <class Body, class List = decltype(parameters_of(std::declval<Body>()))>
class LambdaBody;

template <class Body, class... Parameters>
class LambdaBody<Body, MethodSignature<Parameters...>> : public MethodBody {
 public:
  explicit LambdaBody(Body body)
      : MethodBody{&run, [](MethodBody* self) { delete static_cast<LambdaBody*>(self); }, arity != 0},
        body_(std::move(body)) {}

 private:
  static constexpr bool takes_more = (std::is_same_v<std::remove_cvref_t<Parameters>, Arguments> || ...);
  static constexpr std::size_t arity = sizeof...(Parameters) - takes_more;
  static constexpr std::size_t after_first = arity - (arity != 0);
  static constexpr bool needs_first = arity > (std::size_t{std::is_same_v<Parameters, std::optional<Self>>} + ... + 0);

  static Raw run(MethodBody& self, Raw first, const Type* owner, const Arguments& rest) {
    const bool fits = takes_more ? rest.values.size() >= after_first + rest.names.size()
                                 : rest.values.size() == after_first && rest.names.empty();
    if (!fits || (needs_first && first.tag == 0)) [[unlikely]]
      return fail_method_arity(arity, takes_more, first, rest);
    return static_cast<LambdaBody&>(self).bind(MethodSignature<Parameters...>(), first, owner, rest);
  }

  /// Converts one argument at a time, so that each lives until the body returns.
  template <class Next, class... Later, class... Bound>
  ILK_INLINE Raw bind(MethodSignature<Next, Later...>, Raw first, const Type* owner, const Arguments& rest,
                      Bound&&... bound) {
    constexpr std::size_t position = sizeof...(Bound);
    if constexpr (std::is_same_v<std::remove_cvref_t<Next>, Arguments>) {
      static_assert(sizeof...(Later) == 0, "ilk::Arguments takes the remaining arguments, so it must come last");
      return bind(MethodSignature<>(), first, owner, rest, std::forward<Bound>(bound)...,
                  Arguments{rest.values.subspan(after_first), rest.names});
    } else {
      auto converted =
          MethodParameter<Next>::from(View(position == 0 ? first : argument_at(rest, position - 1)), owner);
      if (!converted) [[unlikely]]
        return fail_method_parameter(converted.error(), position);
      return bind(MethodSignature<Later...>(), first, owner, rest, std::forward<Bound>(bound)...,
                  MethodParameter<Next>::pass(converted));
    }
  }

  template <class... Bound>
  ILK_INLINE Raw bind(MethodSignature<>, Raw, const Type*, const Arguments&, Bound&&... bound) {
    if constexpr (std::is_void_v<std::invoke_result_t<Body&, Bound...>>) {
      body_(std::forward<Bound>(bound)...);
      return Value().detach();
    } else {
      return outcome_of(body_(std::forward<Bound>(bound)...));
    }
  }

  Body body_;
};

}  // namespace detail

/// A function that binds its first argument when it is found in a class. A namespace makes one of any lambda itself.
///
/// Each argument is converted to its parameter's type, as in any call. `Self`, `View` and `Value` take anything,
/// `Class` takes a class, and a last parameter of `const Arguments&` takes what is left, with the named arguments. The
/// lambda returns nothing, a value or a Result; an exception becomes an error, and `value()` passes its own error on.
///
///     ilk::method([](ilk::Self self, int amount) { return self.set("hp", self.get<int>("hp").value() + amount); })
template <detail::MethodLike Body>
[[nodiscard]] Value method(Body body) {
  return Result<Value>(detail::make_method(new detail::LambdaBody<Body>(std::move(body)))).value();
}

/// The same for any value that can be invoked. A method stays as it is, and so does no value.
[[nodiscard]] inline Value method(const Handle& callable) {
  return Result<Value>(detail::make_method_from(callable.raw())).value();
}

/// A method whose first argument is the class that it was reached from.
template <class Body>
[[nodiscard]] Value class_method(Body body) {
  return Result<Value>(detail::make_class_method(method(std::move(body)).raw())).value();
}

/// A function that binds nothing.
template <class Body>
[[nodiscard]] Value static_method(Body body) {
  return Result<Value>(detail::make_static_method(method(std::move(body)).raw())).value();
}

/// An attribute that is computed. Pass `Value()` for an accessor that it lacks.
template <class Getter, class Setter = Value, class Deleter = Value>
[[nodiscard]] Value property(Getter getter, Setter setter = {}, Deleter deleter = {}) {
  return Result<Value>(detail::make_property(method(std::move(getter)).raw(), method(std::move(setter)).raw(),
                                             method(std::move(deleter)).raw()))
      .value();
}

/// Which of the model's own objects a value is.
enum class Role : std::uint8_t { none, method, class_method, static_method, property, slot, bound_method };

[[nodiscard]] ILK_API Role role_of(const Handle& value) noexcept;

/// Whether `value` is a property that has a setter.
[[nodiscard]] ILK_API bool has_setter(const Handle& value) noexcept;

/// The object that a bound method passes first. Void for any other value.
[[nodiscard]] ILK_API Value bound_self(const Handle& value) noexcept;

}  // namespace ilk
