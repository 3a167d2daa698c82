// What the inline hit paths know of a member.
#pragma once

#include <cstdint>

#include <ilk/core/type_record.h>

namespace ilk {
struct Parameter;
}

namespace ilk::detail {

struct Function;

/// The uses of a member that are simple enough to do inline, on an object of exactly the type whose table it is in.
struct Shortcut {
  static constexpr std::uint8_t borrow = 16;

  std::uintptr_t holder = 0;    // That type.
  std::ptrdiff_t offset = 0;    // Of the field, or of the base that declares the method.
  std::uintptr_t read_key = 0;  // `holder` and `readable` as `key_of` joins them, so that one comparison tests both.
  std::uintptr_t tag = 0;       // Of the Value that `get` or `call` gives.
  std::uint8_t load = 0;        // For `get`: the size of a scalar, `borrow`, or 0 to ask the slot.
  std::uint8_t readable = 0;    // The IlkBuiltin of a plain field, else 0.
  std::uint8_t writable = 0;    // The same, if any such value may be stored.
  std::uint8_t refused = 0;     // The receiver's flags that rule out the call.
  bool is_static = false;       // A function none of whose overloads takes an object.
  std::uint8_t parameter_count = UINT8_MAX;  // Of `thunk`. With no thunk, it is more than any function has.
  std::uint64_t signature = 0;  // The plain arguments that `thunk` takes, as `add_to_signature` folds them; else 0.
  IlkThunk thunk = nullptr;
  const Parameter* parameters = nullptr;  // Of `thunk`, for a caller that cannot fold a signature as it compiles.
  const Function* function = nullptr;     // Of a compiled method, for the calls that `signature` does not cover.
};

constexpr std::uintptr_t key_of(std::uintptr_t holder, std::uintptr_t builtin) { return holder + (builtin << 56); }

inline constexpr std::uint64_t empty_signature = 1;
inline constexpr std::size_t max_signature_length = 12;
constexpr std::uint64_t add_to_signature(std::uint64_t signature, unsigned builtin) { return signature << 5 | builtin; }

}  // namespace ilk::detail
