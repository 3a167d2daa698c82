// The 16 bytes inside a View, a Value and their Results.
#pragma once

#include <ilk/core/builtin.hpp>
#include <ilk/core/object.hpp>

namespace ilk::detail {

/// A tagged type and a payload. Being trivial, it crosses into libilk and back in two registers. A function that
/// returns one gives the caller a reference, if it is counted; a function that takes one borrows it.
struct Raw {
  static constexpr std::uintptr_t read_only = 1;
  static constexpr std::uintptr_t immediate = 2;  // The payload is the scalar itself, not its address.
  static constexpr std::uintptr_t counted = 4;    // An Object's header stands just before the payload's address.
  static constexpr std::uintptr_t indirect = 8;   // That Object is a holder, which begins with the value's address.
  static constexpr std::uintptr_t movable = 16;
  static constexpr std::uintptr_t untyped = 32;  // A number or text from a script, which has no C++ type of its own.
  static constexpr std::uintptr_t flags = 63;

  std::uintptr_t tag;  // With no type in it, this is a failure, and its Object is the error.
  IlkWord payload;

  ILK_INLINE static Raw of(const Type& type, std::uintptr_t with, IlkWord payload) noexcept {
    return {reinterpret_cast<std::uintptr_t>(&type) | with, payload};
  }

  [[nodiscard]] ILK_INLINE bool failed() const noexcept { return tag <= flags; }
  [[nodiscard]] ILK_NO_DANGLING ILK_INLINE const Type& type() const noexcept {
    return *reinterpret_cast<const Type*>(tag & ~flags);
  }
  [[nodiscard]] ILK_INLINE const Object* object() const noexcept {
    return reinterpret_cast<const Object*>(payload - sizeof(Object));
  }

  /// Finds a value that is not immediate. Fails only if its holder has given it away.
  ILK_INLINE bool locate(char*& address) const noexcept {
    address = reinterpret_cast<char*>(payload);
    if (ILK_LIKELY(!(tag & indirect))) return true;
    address = *reinterpret_cast<char**>(address);
    return address != nullptr;
  }
};

}  // namespace ilk::detail
