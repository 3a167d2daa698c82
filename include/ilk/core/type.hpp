// The type descriptor.
#pragma once

#include <span>

#include <ilk/core/name.hpp>
#include <ilk/core/result.hpp>

namespace ilk {

class Member;
class Overload;
class Value;
class View;
struct Arguments;
struct Metadata;

namespace detail {
struct MemberTable;
struct TypeState;
}  // namespace detail

enum class Kind : std::uint8_t {
  none = ILK_KIND_VOID,  ///< `void`.
  boolean = ILK_KIND_BOOL,
  int8 = ILK_KIND_INT8,
  int16 = ILK_KIND_INT16,
  int32 = ILK_KIND_INT32,
  int64 = ILK_KIND_INT64,
  uint8 = ILK_KIND_UINT8,
  uint16 = ILK_KIND_UINT16,
  uint32 = ILK_KIND_UINT32,
  uint64 = ILK_KIND_UINT64,
  float32 = ILK_KIND_FLOAT32,
  float64 = ILK_KIND_FLOAT64,
  string = ILK_KIND_STRING,
  enumeration = ILK_KIND_ENUM,
  pointer = ILK_KIND_POINTER,
  array = ILK_KIND_ARRAY,
  slice = ILK_KIND_SLICE,
  structure = ILK_KIND_STRUCT,
  opaque = ILK_KIND_OPAQUE,  ///< Known only by name. It becomes a structure if a description arrives.
  complex64 = ILK_KIND_COMPLEX64,
  complex128 = ILK_KIND_COMPLEX128,
  map = ILK_KIND_MAP,
  set = ILK_KIND_SET,
  optional = ILK_KIND_OPTIONAL,
  variant = ILK_KIND_VARIANT,
  func = ILK_KIND_FUNC,
  interface = ILK_KIND_INTERFACE,
  chan = ILK_KIND_CHAN,
};

[[nodiscard]] ILK_API std::string_view to_string(Kind kind) noexcept;

constexpr bool is_signed_integer(Kind kind) noexcept { return kind >= Kind::int8 && kind <= Kind::int64; }
constexpr bool is_integer(Kind kind) noexcept { return kind >= Kind::int8 && kind <= Kind::uint64; }
constexpr bool is_floating(Kind kind) noexcept { return kind == Kind::float32 || kind == Kind::float64; }
constexpr bool is_number(Kind kind) noexcept { return is_integer(kind) || is_floating(kind); }
constexpr bool is_complex(Kind kind) noexcept { return kind == Kind::complex64 || kind == Kind::complex128; }

enum class Passing : std::uint8_t { value, reference, const_reference, rvalue_reference };

/// A type, and how a parameter or a result passes it.
struct PassedType {
  const Type* type;
  Passing passing;

  /// As C++ spells it, such as "const game::Vec2&".
  [[nodiscard]] ILK_API std::string spelling() const;
  bool operator==(const PassedType&) const = default;
};

/// How long one tick of a duration or a time point is, in seconds.
struct TimeUnit {
  std::int64_t numerator;
  std::int64_t denominator;
  const Type* clock;  ///< Null for a duration.
};

/// A direct public base.
struct Base {
  const Type* type;
  std::ptrdiff_t offset;           ///< Of a base that is not virtual.
  void* (*upcast)(void* derived);  ///< Finds a virtual base; null for any other.

  [[nodiscard]] bool is_virtual() const noexcept { return upcast != nullptr; }
};

struct Enumerator {
  std::string_view name;
  std::int64_t value;  ///< The same bits, for a uint64 of 2^63 or more.
  const Metadata* metadata;
};

/// Everything that is known about one type. There is one Type for each, so compare addresses or use `==`.
/// Compiled types are immortal, and so are the names, members and lists that they give out. Any thread may use a Type.
class alignas(detail::Raw::flags + 1) Type : public Object {
 public:
  /// Unique in the process and never reused.
  [[nodiscard]] std::uint32_t id() const noexcept { return id_; }
  [[nodiscard]] Kind kind() const noexcept { return kind_.load(detail::MemoryOrder::acquire); }
  /// The qualified name, such as "game::Player" or "std::vector<int32>".
  [[nodiscard]] ILK_API std::string_view name() const;
  bool operator==(const Type& other) const noexcept { return this == &other; }

  /// 0 for void, and for a class that has only been seen behind pointers and references.
  [[nodiscard]] std::size_t size() const noexcept { return lifecycle().size; }
  [[nodiscard]] std::size_t align() const noexcept { return lifecycle().align; }
  [[nodiscard]] const IlkLifecycle& lifecycle() const noexcept {
    return *lifecycle_.load(detail::MemoryOrder::acquire);
  }
  [[nodiscard]] bool is_default_constructible() const noexcept { return lifecycle().flags & ILK_CAN_CONSTRUCT; }
  [[nodiscard]] bool is_copyable() const noexcept { return lifecycle().flags & ILK_CAN_COPY; }
  [[nodiscard]] bool is_movable() const noexcept { return lifecycle().flags & ILK_CAN_MOVE; }
  [[nodiscard]] bool is_destructible() const noexcept { return lifecycle().flags & ILK_CAN_DESTROY; }

  /// Whether a Value holds it in its own 16 bytes: a bool, a number, an enum, a time or a raw pointer.
  [[nodiscard]] bool is_scalar() const noexcept { return scalar_size_ != 0; }
  /// Whether it was made by a metaclass. Such a class is counted, and so is each of its instances.
  [[nodiscard]] bool is_run_time_class() const noexcept { return is_run_time_class_; }
  [[nodiscard]] ILK_API bool is_polymorphic() const noexcept;
  [[nodiscard]] ILK_API bool is_abstract() const noexcept;
  /// Whether this class or a base has fields that no description lists, such as private ones.
  [[nodiscard]] ILK_API bool has_hidden_state() const;

  /// Whether a value of it refers to memory that it does not own: a raw pointer, a C string, a string_view or a span.
  /// Real headers leave these unset, so generic code must not follow them.
  [[nodiscard]] ILK_API bool is_borrowing() const noexcept;
  /// Whether it has one of the finer properties of its kind, such as ILK_SHAPE_UNIQUE.
  [[nodiscard]] ILK_API bool has_shape(IlkShapeFlags flag) const noexcept;
  /// The table that IlkShape lists for its kind, or null, for a client that runs a plan of its own over many values.
  template <class Operations>
  [[nodiscard]] const Operations* operations() const noexcept {
    return static_cast<const Operations*>(operations_table());
  }

  /// What a pointer points to, what a container or an optional holds, or an enum's underlying type. For an interface
  /// that always holds one type, as an ilk::Array field does, that type. Else null.
  [[nodiscard]] const Type* elem() const noexcept { return elem_; }
  /// Whether that element is const.
  [[nodiscard]] ILK_API bool is_elem_const() const noexcept;
  /// The length of an array or a char array, and 0 for a type whose values have lengths of their own.
  [[nodiscard]] ILK_API std::size_t len() const noexcept;
  /// The key of a map or a set; else null.
  [[nodiscard]] ILK_API const Type* key() const noexcept;
  /// These are empty for other kinds than variant and func.
  [[nodiscard]] ILK_API std::span<const PassedType> alternatives() const noexcept;
  [[nodiscard]] ILK_API std::span<const PassedType> parameters() const noexcept;
  [[nodiscard]] ILK_API std::span<const PassedType> results() const noexcept;
  /// Fails for a type that is no duration or time point.
  ILK_API Result<TimeUnit> time_unit() const noexcept;

  [[nodiscard]] ILK_API std::span<const Base> bases() const;
  /// Whether this is `other` or derives from it.
  [[nodiscard]] bool is_a(const Type& other) const noexcept;

  /// Finds an own or inherited member by C++'s rules. Null if there is none, or if the name is ambiguous.
  [[nodiscard]] ILK_API const Member* find_member(std::string_view name) const;
  /// The same, with an error that names the nearest member or both candidates.
  [[nodiscard]] ILK_API Result<const Member&> member(std::string_view name) const noexcept;
  /// Every member that can be found by name: bases' first, each class's in the order of its description.
  [[nodiscard]] ILK_API std::span<const Member* const> members() const;
  /// Those of them that are the state of an object: its fields and properties.
  [[nodiscard]] ILK_API std::span<const Member* const> fields() const;
  /// The constructors beside the default, copy and move ones.
  [[nodiscard]] ILK_API std::span<const Overload* const> constructors() const;
  [[nodiscard]] ILK_API std::span<const Enumerator> enumerators() const;
  [[nodiscard]] ILK_API const Metadata& metadata() const;

  /// Makes an object with the constructor that fits best. An aggregate takes its fields, by position or by name.
  template <class... Args>
  Result<Value> create(Args&&... arguments) const;
  ILK_API Result<Value> create_with(const Arguments& arguments) const noexcept;

  /// Use the static members and enumerators, as `View`'s functions of the same names use an object's.
  ILK_API Result<Value> get(std::string_view name) const noexcept;
  template <class T>
  Result<void> set(std::string_view name, T&& value) const;
  template <class... Args>
  Result<Value> call(std::string_view name, Args&&... arguments) const;
  ILK_API Result<Value> call_with(std::string_view name, const Arguments& arguments) const noexcept;

  /// The members as look-up sees them. Until the type's first use it is empty.
  [[nodiscard]] ILK_INLINE const detail::MemberTable& table() const noexcept {
    return *table_.load(detail::MemoryOrder::acquire);
  }

  /// Stands for the way that a run-time class now resolves names, and is never used again once that changes. It is 0
  /// for any other type, and from a change until the next look-up.
  [[nodiscard]] ILK_INLINE std::uint64_t version() const noexcept {
    return version_.load(detail::MemoryOrder::acquire);
  }

 private:
  friend detail::TypeState;

  constexpr Type(const Type* metaclass, const detail::MemberTable* table, std::uint32_t id, Kind kind,
                 std::uint8_t scalar_size, const IlkLifecycle* lifecycle, const Type* elem, detail::TypeState* state,
                 bool is_counted = false) noexcept
      : Object(metaclass, is_counted ? one | unmanaged : immortal),
        table_(table),
        lifecycle_(lifecycle),
        elem_(elem),
        state_(state),
        id_(id),
        kind_(kind),
        scalar_size_(scalar_size) {}

  [[nodiscard]] ILK_API const void* operations_table() const noexcept;

  mutable detail::Atomic<const detail::MemberTable*> table_;
  mutable detail::Atomic<const IlkLifecycle*> lifecycle_;
  const Type* elem_;
  detail::TypeState* state_;
  std::uint32_t id_;
  mutable detail::Atomic<Kind> kind_;
  std::uint8_t scalar_size_;
  bool is_run_time_class_ = false;
  mutable detail::Atomic<std::uint64_t> version_ = 0;
};

namespace detail {

/// The built-in types, indexed by IlkBuiltin, and then those of ilk's own Objects.
inline constexpr int builtin_metaclass = ILK_BUILTIN_STRING + 1;
inline constexpr int builtin_error = builtin_metaclass + 1;
inline constexpr int builtin_function = builtin_error + 1;
inline constexpr int builtin_count = builtin_function + 1;
ILK_API extern const Type builtin_types[builtin_count];

/// A type as a value, which is an instance of its metaclass. It is counted, but not retained.
ILK_INLINE Raw value_of(const Type& type) noexcept {
  return Raw::of(type.type(), Raw::counted, reinterpret_cast<IlkWord>(&type) + sizeof(Object));
}

/// The instance of a run-time class that `value` is or borrows, with the class that it has now, which its header
/// knows. It is counted, but not retained. `value` has not been given away.
ILK_INLINE Raw as_instance(Raw value) noexcept {
  if (value.tag & Raw::indirect) [[unlikely]]
    value.payload = *reinterpret_cast<const IlkWord*>(value.payload);
  return Raw::of(value.object()->type(), Raw::counted | (value.tag & Raw::read_only), value.payload);
}

}  // namespace detail
}  // namespace ilk
