// Handles on values whose type is known at run time. Their hit paths are defined in access.hpp.
#pragma once

#include <ilk/core/registry.hpp>

namespace ilk {

/// What `end()` gives for each of ilk's ranges. std::default_sentinel_t would bring in the streams, through <iterator>.
struct End {};

class Elements;
class Entries;

namespace detail {
template <>
class Outcome<View>;
template <>
class Outcome<Value>;
}  // namespace detail

/// What View and Value can both do. A handle is like a pointer: a const handle still gives write access, unless it is
/// read-only. Read-only is inherited by everything that is reached through it.
///
/// A `name` may be a path, such as "body.pos.x" or "lines[2].qty". To find a member, a pointer is followed, and an
/// optional, a variant or an interface is opened.
class Handle {
 public:
  [[nodiscard]] ILK_NO_DANGLING ILK_INLINE const Type& type() const noexcept { return raw_.type(); }
  [[nodiscard]] Kind kind() const noexcept { return type().kind(); }
  /// Whether this is no value at all, as the result of a void function is.
  [[nodiscard]] bool is_void() const noexcept { return type() == type_of<void>(); }
  /// Whether this is a null pointer or function, an empty optional or interface, or an object that was given away.
  [[nodiscard]] ILK_API bool is_null() const noexcept;
  [[nodiscard]] bool is_read_only() const noexcept { return raw_.tag & (Raw::read_only | Raw::immediate); }
  [[nodiscard]] bool is_valid() const noexcept { return !is_void(); }
  [[nodiscard]] bool can_set() const noexcept { return !is_read_only() && can_addr(); }
  [[nodiscard]] bool can_addr() const noexcept { return address() != nullptr; }
  /// Where the value lies. Null for a scalar that the handle holds itself.
  [[nodiscard]] void* address() const noexcept {
    char* address = nullptr;
    return !(raw_.tag & Raw::immediate) && raw_.locate(address) ? address : nullptr;
  }

  /// Converts to T without changing the value, or fails: 300 is no uint8 and 1.5 is no int. T may be a reference or a
  /// pointer to the value or a base of it, or a smart pointer. A reference, pointer or string_view borrows.
  template <class T>
  Result<T> as() const;

  /// Whether the object is of this class or a derived one. A polymorphic object is asked for its real class.
  [[nodiscard]] bool is_a(const Type& type) const noexcept;
  /// The same object seen as a base or, as with dynamic_cast, as a derived or sibling class.
  ILK_API Result<Value> cast(const Type& type) const noexcept;
  /// The same object as its real class, if that is described.
  ILK_API Result<Value> dynamic() const noexcept;

  /// Reads a member. A scalar is copied and a struct is borrowed. A pointer to a class gives the object, as its real
  /// class, or null. A `const char*` or string_view gives a copy of the text.
  Result<Value> get(std::string_view name) const noexcept;
  Result<Value> get(Symbol name) const noexcept;
  /// Reads a member and converts it as `as` does.
  template <class T>
  Result<T> get(std::string_view name) const;
  template <class T>
  Result<T> get(Symbol name) const;

  /// Converts `value` and stores it in a member. After a failure the member is as it was.
  template <class T>
  Result<void> set(std::string_view name, T&& value) const;
  template <class T>
  Result<void> set(Symbol name, T&& value) const;

  /// Calls the overload that fits best. An argument is a C++ value, a View, a Value or `named(...)`. Results come as
  /// from `get`; one that is returned by value or in a smart pointer is owned.
  template <class... Args>
  Result<Value> call(std::string_view name, Args&&... arguments) const;
  template <class... Args>
  Result<Value> call(Symbol name, Args&&... arguments) const;
  ILK_API Result<Value> call_with(std::string_view name, const Arguments& arguments) const noexcept;

  /// Converts `value` and stores it in this value itself.
  template <class T>
  Result<void> assign(T&& value) const;
  /// A writable copy, by the type's copy constructor.
  ILK_API Result<Value> copy() const noexcept;

  /// Calls this value itself: a function, a bound method, or an object that has an operator().
  template <class... Args>
  Result<Value> invoke(Args&&... arguments) const;
  ILK_API Result<Value> invoke_with(const Arguments& arguments) const noexcept;

  /// The length of a string or a container.
  ILK_API Result<std::size_t> len() const noexcept;
  /// How many elements an array or a slice has room for.
  ILK_API Result<std::size_t> cap() const noexcept;

  /// These change a slice, and may end all borrows of its elements. Each converts its value first, so after a failure
  /// the slice is as it was.
  template <class T>
  Result<void> append(T&& value) const;
  ILK_API Result<void> set_len(std::size_t length) const noexcept;
  ILK_API Result<void> set_cap(std::size_t capacity) const noexcept;
  /// Stores into an array or a slice, even one whose elements have no addresses, such as a vector<bool>.
  template <class T>
  Result<void> set_index(std::size_t position, T&& value) const;

  /// These work on a map or a set, and convert the key as any value is converted.
  template <class Key>
  Result<bool> contains(Key&& key) const;
  /// Adds a key to a map, or replaces its value. A multimap always adds.
  template <class Key, class T>
  Result<void> put(Key&& key, T&& value) const;
  /// Adds a key to a set.
  template <class Key>
  Result<void> insert(Key&& key) const;
  /// Gives whether the key was there.
  template <class Key>
  Result<bool> erase(Key&& key) const;
  /// Empties a slice, a map, a set, an optional or an interface.
  ILK_API Result<void> clear() const noexcept;

  /// Which of its type's alternatives a variant holds.
  ILK_API Result<std::size_t> alternative() const noexcept;

  [[nodiscard]] ILK_INLINE detail::Raw raw() const noexcept { return {raw_.tag, raw_.payload}; }

 protected:
  using Raw = detail::Raw;

  // A Raw is copied word by word, here and below. Copied whole, it would go through the stack or a vector register.
  ILK_INLINE explicit Handle(Raw raw) noexcept : raw_{raw.tag, raw.payload} {}
  Handle(const Handle&) = default;
  Handle& operator=(const Handle&) = default;
  ~Handle() = default;

  ILK_INLINE static Raw nothing() noexcept { return Raw::of(type_of<void>(), Raw::immediate, 0); }

  Raw raw_;
};

/// A handle that owns nothing and must not outlive the value. It is trivially copyable.
class View : public Handle {
 public:
  ILK_INLINE View() noexcept : Handle(nothing()) {}
  ILK_INLINE View(const Value& value) noexcept;
  View(const Value&&) = delete;

  /// Views `object` in place, as its static type. The view is read-only if `object` is const.
  template <class T>
    requires(!std::is_base_of_v<Handle, T>)
  ILK_INLINE explicit View(T& object) : View(type_of<T>(), __builtin_addressof(object), std::is_const_v<T>) {}

  /// Views the value of `type` at `address`, which is not null.
  ILK_INLINE View(const Type& type, const volatile void* address, bool read_only = false) noexcept
      : Handle(Raw::of(type, read_only ? Raw::read_only : 0, reinterpret_cast<IlkWord>(address))) {}

  ILK_INLINE explicit View(Raw raw) noexcept : Handle(raw) {}

  /// A number or text from a script, which has no C++ type of its own. Among overloads a number prefers int, then a
  /// wider integer, then double, then float; text prefers string_view, then string, then `const char*`.
  static View untyped(std::int64_t number) noexcept {
    const auto narrow = static_cast<std::int32_t>(number);
    return narrow == number ? untyped_scalar(narrow) : untyped_scalar(number);
  }
  static View untyped(std::uint64_t number) noexcept {
    return number >> 63 ? untyped_scalar(number) : untyped(static_cast<std::int64_t>(number));
  }
  static View untyped(double number) noexcept { return untyped_scalar(number); }
  static View untyped(const std::string_view& text) noexcept { return View(text).with(Raw::untyped); }
  static View untyped(std::string_view&&) = delete;

  [[nodiscard]] View read_only() const noexcept { return with(Raw::read_only); }
  /// Lets a call or an assignment move from the value, as std::move does.
  [[nodiscard]] View movable() const noexcept { return is_read_only() ? *this : with(Raw::movable); }

  /// A member where it lies, with its declared type. Fails for one that has no address: a bit-field or a property.
  ILK_API Result<View> field(std::string_view name) const noexcept;
  /// An element of an array or a slice, or a byte of a string, where it lies. One that has no address is a copy.
  ILK_API Result<View> index(std::size_t position) const noexcept;
  /// The value that a map has for `key`, where it lies. An absent key is a `no_such_key` error.
  template <class Key>
  Result<View> at(Key&& key) const;
  /// What a pointer points to, as its real class, or what an optional, a variant or an interface holds.
  ILK_API Result<View> elem() const noexcept;
  /// For range-for.
  Result<Elements> elements() const noexcept;
  ILK_API Result<Entries> entries() const noexcept;

 private:
  [[nodiscard]] View with(std::uintptr_t flag) const noexcept { return View(Raw{raw_.tag | flag, raw_.payload}); }

  template <class T>
  static View untyped_scalar(T scalar) noexcept {
    return View(Raw::of(type_of<T>(), Raw::immediate | Raw::untyped, detail::to_word(scalar)));
  }
};

/// A handle that keeps its value: a scalar, a counted object, or a borrow. A borrow that was reached from a counted
/// object keeps that object alive. Copies of a Value refer to the same object; `copy` makes another.
class Value : public Handle {
 public:
  ILK_INLINE Value() noexcept : Handle(nothing()) {}
  /// Borrows what `view` sees, and keeps it alive if it is counted.
  ILK_INLINE explicit Value(View view) noexcept : Handle(Raw{view.raw().tag & ~Raw::movable, view.raw().payload}) {
    retain();
  }
  ILK_INLINE Value(const Value& other) noexcept : Handle(other.raw_) { retain(); }
  ILK_INLINE Value(Value&& other) noexcept : Handle(other.detach()) {}
  ILK_INLINE Value& operator=(Value other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ILK_INLINE ~Value() {
    if (raw_.tag & Raw::counted) raw_.object()->release();
  }

  /// Copies or moves a C++ value into a Value of its own. A C string or string_view becomes a std::string.
  template <class T>
  [[nodiscard]] static Value of(T&& value);

  /// Moves between a Value and its Raw, each time with its reference.
  [[nodiscard]] ILK_INLINE static Value adopt(Raw raw) noexcept { return Value(raw); }
  [[nodiscard]] ILK_INLINE Raw detach() noexcept {
    const Raw held = raw();
    raw_.tag = nothing().tag;
    raw_.payload = 0;
    return held;
  }

  [[nodiscard]] ILK_INLINE View view() const& noexcept { return View(raw_); }
  View view() const&& = delete;

  /// As View's. The result must not outlive this Value.
  Result<View> field(std::string_view name) const& noexcept;
  Result<View> index(std::size_t position) const& noexcept;
  Result<View> elem() const& noexcept;
  template <class Key>
  Result<View> at(Key&& key) const&;
  Result<Elements> elements() const& noexcept;
  Result<Entries> entries() const& noexcept;
  template <class Key>
  void at(Key&&) const&& = delete;
  void elements() const&& = delete;
  void entries() const&& = delete;
  void field(std::string_view) const&& = delete;
  void index(std::size_t) const&& = delete;
  void elem() const&& = delete;

  /// As Handle's. An expiring Value that alone owns its object gives it up, to a unique_ptr for instance.
  template <class T>
  ILK_INLINE Result<T> as() const& {
    return Handle::as<T>();
  }
  template <class T>
  Result<T> as() &&;

 private:
  ILK_INLINE explicit Value(Raw raw) noexcept : Handle(raw) {}

  ILK_INLINE void retain() const noexcept {
    if (raw_.tag & Raw::counted) raw_.object()->retain();
  }
};

ILK_INLINE View::View(const Value& value) noexcept : Handle(value.raw()) {}

namespace detail {

/// A failure is a counted Raw like any other, so a Value can carry it.
template <>
class Outcome<Value> {
 public:
  ILK_INLINE explicit Outcome(Value&& value) noexcept : value_(std::move(value)) {}
  ILK_INLINE explicit Outcome(Raw raw) noexcept : value_(Value::adopt(raw)) {}
  ILK_DETAIL_INLINE_MEMBERS(Outcome);
  explicit Outcome(Error error) noexcept : Outcome(std::move(error).detach()) {}

  [[nodiscard]] ILK_INLINE bool failed() const noexcept { return value_.raw().failed(); }
  [[nodiscard]] ILK_INLINE const Object* error() const noexcept { return value_.raw().object(); }
  ILK_INLINE Value& get() noexcept { return value_; }
  ILK_INLINE const Value& get() const noexcept { return value_; }

 private:
  Value value_;
};

template <>
class Outcome<View> {
 public:
  ILK_INLINE explicit Outcome(View view) noexcept : view_(view) {}
  ILK_INLINE explicit Outcome(Raw raw) noexcept : view_(raw) {}
  explicit Outcome(Error error) noexcept : Outcome(std::move(error).detach()) {}
  Outcome(const Outcome& other) noexcept : view_(other.view_) {
    if (failed()) error()->retain();
  }
  Outcome& operator=(Outcome other) noexcept {
    std::swap(view_, other.view_);
    return *this;
  }
  ILK_INLINE ~Outcome() {
    if (failed()) error()->release();
  }

  [[nodiscard]] ILK_INLINE bool failed() const noexcept { return view_.raw().failed(); }
  [[nodiscard]] ILK_INLINE const Object* error() const noexcept { return view_.raw().object(); }
  ILK_INLINE View& get() noexcept { return view_; }
  ILK_INLINE const View& get() const noexcept { return view_; }

 private:
  View view_;
};

/// A Result as a Raw, with its reference, whether it failed or not.
ILK_INLINE Raw detach(Result<Value> result) noexcept { return result->detach(); }
ILK_INLINE Raw detach(const Result<View>& result) noexcept { return result ? result->raw() : result.error().detach(); }

}  // namespace detail

inline Result<View> Value::field(std::string_view name) const& noexcept { return view().field(name); }
inline Result<View> Value::index(std::size_t position) const& noexcept { return view().index(position); }
inline Result<View> Value::elem() const& noexcept { return view().elem(); }

static_assert(sizeof(Object) == 16 && sizeof(View) == 16 && sizeof(Value) == 16);
static_assert(sizeof(Result<View>) == 16 && sizeof(Result<Value>) == 16 && std::is_trivially_copyable_v<View>);

}  // namespace ilk
