// Types that are put together at run time.
//
// They are interned, so asking twice gives the same Type, and immortal; they retain the types that they are made of.
// Any thread may compose at any time. Values of the pointer, slice, map, chan, func and interface types hold counted
// references, so their copies share what they refer to.
#pragma once

#include <vector>

#include <ilk/core/access.hpp>

namespace ilk {

/// Larger types are refused.
inline constexpr std::size_t max_composed_size = std::size_t{1} << 47;
inline constexpr std::size_t max_composed_depth = 200;

enum class ChanDir : std::uint8_t { both, send, receive };

/// Whether a field is exported. One that is not is read-only, though `create` may give it its first value.
enum class Exported : std::uint8_t { yes, no, if_capitalized };

struct FieldSpec {
  std::string_view name;
  const Type& type;
  std::string_view tag = {};  ///< Such as `json:"id" db:"key"`.
  /// The fields and methods of an embedded field, or of what it points to, can be used as the struct's own.
  bool is_embedded = false;
  Exported exported = Exported::yes;
};

/// A method that an interface asks for. `type` comes from `func_of`, and leaves the receiver out.
struct MethodSpec {
  std::string_view name;
  const Type& type;
};

/// A value receiver is a copy of the object. A pointer receiver is the object itself, which must be writable.
enum class Receiver : std::uint8_t { value, pointer };

/// A method of a named type. `body` is any callable; it gets the receiver and then the converted arguments.
struct MethodDefinition {
  std::string_view name;
  const Type& type;
  Value body;
  Receiver receiver = Receiver::value;
};

ILK_API Result<const Type&> pointer_to(const Type& elem) noexcept;
ILK_API Result<const Type&> array_of(std::size_t length, const Type& elem) noexcept;
ILK_API Result<const Type&> slice_of(const Type& elem) noexcept;
/// The key must be comparable.
ILK_API Result<const Type&> map_of(const Type& key, const Type& elem) noexcept;
ILK_API Result<const Type&> chan_of(ChanDir direction, const Type& elem) noexcept;
/// The last parameter of a variadic function is a `slice_of`, which gathers the remaining arguments.
ILK_API Result<const Type&> func_of(const std::vector<const Type*>& parameters, const std::vector<const Type*>& results,
                                    bool is_variadic = false) noexcept;
/// The fields are laid out as C would.
///
///     const ilk::Type& point = ilk::struct_of({{"x", type_of<double>()}, {"y", type_of<double>()}}).value();
ILK_API Result<const Type&> struct_of(const std::vector<FieldSpec>& fields) noexcept;
/// The order of the methods means nothing. With none, this is `type_of<Value>()`, which holds anything.
ILK_API Result<const Type&> interface_of(const std::vector<MethodSpec>& methods) noexcept;

/// A new type, distinct from every other, with the structure of `underlying` and none of its declared methods.
/// `find_type` finds it, unless its name is given to a second type. The name of a compiled type is refused.
ILK_API Result<const Type&> named_type(std::string_view name, const Type& underlying,
                                       const std::vector<MethodDefinition>& methods = {}) noexcept;

/// The two halves of `named_type`, for a type that mentions itself. In between it is opaque, and may be the element of
/// a pointer, a slice, a map or a channel, or part of a func. After a failure `define_type` may be tried again.
/// No other thread may use the type while it is being defined.
///
///     const ilk::Type& link = ilk::declare_type("Link").value();
///     ilk::define_type(link, ilk::struct_of({{"next", ilk::pointer_to(link).value()}}).value()).value();
ILK_API Result<const Type&> declare_type(std::string_view name) noexcept;
ILK_API Result<void> define_type(const Type& declared, const Type& underlying,
                                 const std::vector<MethodDefinition>& methods = {}) noexcept;

}  // namespace ilk
