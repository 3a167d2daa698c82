// Lists the members of a class or an enum by hand.
#pragma once

#include <ilk/describe/function.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk {
namespace detail {

template <class Pointer>
struct DataMember;

template <class Value, class Owner>
struct DataMember<Value Owner::*> {
  using Type = Value;
};

template <auto variable, class... Notes>
void add_variable(IlkScope* scope, const char* name, Notes... notes) {
  using Value = std::remove_pointer_t<decltype(variable)>;
  static_assert(std::is_pointer_v<decltype(variable)> && std::is_object_v<Value>, "expected the address of a variable");
  scope->add(scope, ILK_RECORD_VARIABLE, name, &type_use<Value>, reinterpret_cast<IlkWord>(variable));
  (NoteWriter<Place::data, Value>(scope).add(std::move(notes)), ...);
}

/// Adds the bit-field that `fill` sets all the bits of, when it is given a zeroed object.
inline void add_bit_field(IlkScope* scope, const char* name, const IlkTypeUse* use, std::size_t size, std::size_t align,
                          void (*fill)(void* object)) {
  auto* bytes = static_cast<unsigned char*>(::operator new(size, std::align_val_t{align}));
  __builtin_memset(bytes, 0, size);
  fill(bytes);
  std::size_t first = 0;
  unsigned width = 0;
  for (std::size_t bit = 0; bit < size * 8; ++bit) {
    if ((bytes[bit / 8] >> bit % 8 & 1) && width++ == 0) first = bit;
  }
  ::operator delete(bytes, std::align_val_t{align});
  scope->add(scope, ILK_HEAD(ILK_RECORD_FIELD, first % 8, width, 0), name, use, first / 8);
}

/// A class has a vtable for its virtual bases too. Then giving it a virtual function makes it no larger.
template <class T>
consteval bool has_vtable() {
  if constexpr (std::is_polymorphic_v<T> || std::is_final_v<T> || std::is_standard_layout_v<T> || std::is_union_v<T>) {
    return std::is_polymorphic_v<T>;
  } else {
    struct Probe : T {
      virtual void ilk_probe() {}
    };
    return sizeof(Probe) == sizeof(T);
  }
}

template <class T, class Value, class Setter>
void fill_bit_field(void* zeroed) {
  // No object lives here, so a sanitizer is shown the part of a vtable that it checks: an offset and the type.
  if constexpr (has_vtable<T>()) {
    static constexpr const void* vtable_head[] = {nullptr, &typeid(T)};
    *static_cast<const void* volatile*>(zeroed) = vtable_head + 2;
  }
  volatile long long ones = -1;  // Hidden from the optimiser, which knows an enum's range.
  Setter()(*static_cast<T*>(zeroed), static_cast<Value>(ones));
  if constexpr (has_vtable<T>()) *static_cast<const void* volatile*>(zeroed) = nullptr;
}

/// Initialises a base of the aggregate T, and no field.
template <class T>
struct BaseProbe {
  template <class Base>
    requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>)
  operator Base() const {
    __builtin_unreachable();
  }
};

template <class T, std::size_t count = 0>
constexpr std::size_t base_count() {
  if constexpr (count < 8 && Accepts<T, count + 1, BaseProbe<T>>) {
    return base_count<T, count + 1>();
  } else {
    return count;
  }
}

/// How many initialisers the fields of T take at the least, where a C array takes one for each element. It shows that
/// a list lacks a field which is small enough to pass for padding.
template <class T>
consteval unsigned least_initialisers() {
  constexpr std::size_t most = 128;
  if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T> && !std::is_empty_v<T>) {
    if constexpr (!Accepts<T, 0>) {
      return 0;
    } else if constexpr (Accepts<T, most>) {
      return most - base_count<T>();
    } else {
      constexpr std::size_t all = initialiser_count<T, 0>(), bases = base_count<T>();
      return all > bases ? all - bases : 0;
    }
  }
  return 0;
}

template <class T>
void convert_to(const T&);

/// Whether the constructor of T that takes these arguments is not explicit.
template <class T, class... Parameters>
concept ImplicitlyConstructible =
    (sizeof...(Parameters) == 1 && (std::is_convertible_v<Parameters, T> && ...)) ||
    (sizeof...(Parameters) != 1 && requires { convert_to<T>({std::declval<Parameters>()...}); });

}  // namespace detail

/// Adds members to the class T. After its name, a member takes notes; a function also takes its parameters in order,
/// each a name or an `ilk::parameter`. The default, copy and move constructors and the destructor need no mention.
template <class T>
class ClassBuilder {
 public:
  ILK_INLINE explicit ClassBuilder(IlkScope* scope) : scope_(scope) {}

  /// A public base, virtual or not. Its members come from its own description.
  template <class Base>
  ClassBuilder base() const {
    static_assert(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T> && std::is_convertible_v<T*, Base*>,
                  "expected a public base that is not ambiguous");
    detail::add_base<T, Base>(scope_);
    return *this;
  }

  /// A data member. A static one becomes a variable.
  template <auto member, class... Notes>
  ILK_INLINE ClassBuilder field(const char* name, Notes... notes) const {
    if constexpr (std::is_member_pointer_v<decltype(member)>) {
      using Value = typename detail::DataMember<decltype(member)>::Type;
      static_assert(!std::is_function_v<Value>, "this is a method: use .method");
      static_assert(std::is_convertible_v<decltype(member), Value T::*>,
                    "expected a field of this class, or of a base that is not virtual");
      scope_->add(scope_, ILK_RECORD_FIELD, name, &detail::type_use<Value>,
                  __builtin_bit_cast(IlkWord, static_cast<Value T::*>(member)));
      (detail::NoteWriter<detail::Place::data, Value>(scope_).add(std::move(notes)), ...);
    } else {
      detail::add_variable<member>(scope_, name, std::move(notes)...);
    }
    return *this;
  }

  /// A bit-field of type Value. It has no address, so it is found by seeing which bits `Setter` changes.
  ///
  ///     .bit_field<unsigned>("mode", [](auto& object, auto value) { object.mode = value; })
  template <class Value, class Setter, class... Notes>
  ClassBuilder bit_field(const char* name, Setter, Notes... notes) const {
    static_assert(std::is_integral_v<Value> || std::is_enum_v<Value>, "a bit-field is a bool, an integer or an enum");
    static_assert(std::is_empty_v<Setter>, "the setter of a bit-field must capture nothing");
    detail::add_bit_field(scope_, name, &detail::type_use<Value>, sizeof(T), alignof(T),
                          &detail::fill_bit_field<T, Value, Setter>);
    (detail::NoteWriter<detail::Place::data, Value>(scope_).add(std::move(notes)), ...);
    return *this;
  }

  /// A getter, and perhaps a setter. Each is a method, a static method, or a free function that takes the object first.
  template <auto getter, auto setter = nullptr, class... Notes>
  ClassBuilder property(const char* name, Notes... notes) const {
    using Value = typename detail::Callable<decltype(getter)>::Type::Result;
    static_assert(!std::is_void_v<Value>, "a getter must return a value");
    add_accessor<ILK_RECORD_GETTER, 0, getter>(name);
    if constexpr (!std::is_null_pointer_v<decltype(setter)>) add_accessor<ILK_RECORD_SETTER, 1, setter>(name);
    (detail::NoteWriter<detail::Place::data, Value>(scope_).add(std::move(notes)), ...);
    return *this;
  }

  template <class Value, class... Notes>
  ClassBuilder constant(const char* name, Value value, Notes... notes) const {
    detail::add_constant(scope_, name, std::move(value));
    (detail::NoteWriter<detail::Place::constant, Value>(scope_).add(std::move(notes)), ...);
    return *this;
  }

  template <class... Parameters, class... Extras>
  ClassBuilder constructor([[maybe_unused]] Extras... extras) const {
    static_assert(
        std::is_constructible_v<T, Parameters...> || requires { T{std::declval<Parameters>()...}; },
        "the class has no public constructor that takes these arguments");
    if constexpr (detail::LifecycleConstructor<T, Parameters...>) {
      static_assert((std::is_pointer_v<Extras> && ...), "the default, copy and move constructors take no notes");
    } else {
      using Signature = detail::Signature<void, Parameters...>;
      add_function<Signature>(ILK_RECORD_CONSTRUCTOR,
                              detail::ImplicitlyConstructible<T, Parameters...> ? 0 : ILK_FLAG_EXPLICIT, nullptr,
                              &Signature::template construct<T>);
      if constexpr (sizeof...(Extras) != 0) Signature::add_extras(scope_, std::move(extras)...);
    }
    return *this;
  }

  /// One overload of a method, which may be static or inherited. An operator is named as in "operator+" and
  /// "operator bool".
  template <auto function, class... Extras>
  ILK_INLINE ClassBuilder method(const char* name, Extras... extras) const {
    using Callable = detail::Callable<decltype(function)>;
    using Signature = typename Callable::Type;
    unsigned flags = Callable::flags;
    IlkThunk thunk = nullptr;
    if constexpr (Callable::flags & ILK_FLAG_STATIC) {
      thunk = &Signature::template call_function<function>;
    } else {
      using Object = std::conditional_t<(Callable::flags & ILK_FLAG_RVALUE) != 0, T&&, T&>;
      using Result = typename Signature::Result;
      thunk = &Signature::template call_method<function, T, Object>;
      if constexpr (std::is_polymorphic_v<T>) flags |= detail::points_to_virtual(function) ? ILK_FLAG_VIRTUAL : 0;
      if constexpr (Signature::arity == 0 &&
                    requires(Object object) { static_cast<Object>(object).operator Result(); }) {
        if (std::string_view(name).starts_with("operator ")) {
          flags |= ILK_FLAG_CONVERSION | (std::is_convertible_v<Object, Result> ? 0 : ILK_FLAG_EXPLICIT);
        }
      }
    }
    scope_->add(scope_, ILK_HEAD(ILK_RECORD_FUNCTION, Signature::arity, 0, flags), name, Signature::uses,
                reinterpret_cast<IlkWord>(thunk));
    if constexpr (sizeof...(Extras) != 0) Signature::add_extras(scope_, std::move(extras)...);
    return *this;
  }

  /// Makes a method of a free function whose first parameter is the object: a reference, a pointer or a copy.
  template <auto function, class... Extras>
  ClassBuilder extension(const char* name, Extras... extras) const {
    using Extension = detail::Extension<T, decltype(function)>;
    using Signature = typename Extension::Type;
    add_function<Signature>(ILK_RECORD_FUNCTION, Extension::flags, name,
                            &Signature::template call_extension<function, typename Extension::Object>);
    if constexpr (sizeof...(Extras) != 0) Signature::add_extras(scope_, std::move(extras)...);
    return *this;
  }

 private:
  template <class Signature>
  void add_function(IlkRecordKind kind, unsigned flags, const char* name, IlkThunk thunk) const {
    scope_->add(scope_, ILK_HEAD(kind, Signature::arity, 0, flags), name, Signature::uses,
                reinterpret_cast<IlkWord>(thunk));
  }

  template <IlkRecordKind kind, unsigned arity, auto function>
  void add_accessor(const char* name) const {
    using Callable = detail::Callable<decltype(function)>;
    using Signature = typename Callable::Type;
    constexpr bool is_free = Callable::flags & ILK_FLAG_STATIC;
    if constexpr (is_free && Signature::arity == arity + 1) {
      using Extension = detail::Extension<T, decltype(function)>;
      using Method = typename Extension::Type;
      add_function<Method>(kind, Extension::flags, name,
                           &Method::template call_extension<function, typename Extension::Object>);
    } else {
      static_assert(Signature::arity == arity, "a getter takes no argument, and a setter takes one");
      if constexpr (is_free) {
        add_function<Signature>(kind, Callable::flags, name, &Signature::template call_function<function>);
      } else {
        add_function<Signature>(kind, Callable::flags, name, &Signature::template call_method<function, T, T&>);
      }
    }
  }

  IlkScope* scope_;
};

/// Adds enumerators to the enum E.
template <class E>
class EnumBuilder {
 public:
  explicit EnumBuilder(IlkScope* scope) : scope_(scope) {}

  template <class... Notes>
  EnumBuilder value(const char* name, E value, Notes... notes) const {
    detail::add_constant(scope_, name, value);
    (detail::NoteWriter<detail::Place::constant, E>(scope_).add(std::move(notes)), ...);
    return *this;
  }

 private:
  IlkScope* scope_;
};

}  // namespace ilk

ILK_DETAIL_END_DESCRIBING
