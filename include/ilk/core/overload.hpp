// One C++ function, as a description gives it.
#pragma once

#include <ilk/core/metadata.hpp>

namespace ilk {

struct Parameter : PassedType {
  std::string_view name;  ///< Empty if the description has none.
  bool has_default;
  View default_value;  ///< Void if only the function itself knows its default, as with one read from a header.
  const Metadata* metadata;
};

class Overload {
 public:
  std::string_view name;  ///< Empty for a constructor.
  const Type* owner;      ///< The class or the module's scope that it is a member of.
  PassedType result;
  std::vector<Parameter> parameters;
  const Metadata* metadata;

  bool is_static : 1;  ///< Takes no object: a static method, a free function or a constructor.
  bool is_const : 1;
  bool is_lvalue_only : 1;  ///< Declared with &.
  bool is_rvalue_only : 1;  ///< Declared with &&.
  bool is_virtual : 1;
  bool is_pure : 1;
  bool is_explicit : 1;
  bool is_conversion : 1;
  bool is_free_operator : 1;  ///< Serves as a method of its first operand, which `parameters` leaves out.

  Passing receiver;             ///< How it takes its object, unless it is static.
  std::uint8_t thunk_defaults;  ///< How many of the last arguments the thunk can do without.
  IlkThunk thunk;

  [[nodiscard]] bool is_constructor() const noexcept { return name.empty(); }
  /// Such as "game::Player::heal(int32 amount, bool quietly = ...) const".
  [[nodiscard]] ILK_API std::string signature() const;
};

}  // namespace ilk
