// The named parts of an object, whatever made its class, and how each is read and written.
#pragma once

#include <optional>

#include <ilk/imgui/change.hpp>

namespace ilk::imgui::detail {

struct Part {
  enum class Sort : std::uint8_t {
    placed,       ///< It has an address.
    computed,     ///< A property, a bit-field, a descriptor or a plain attribute of the class.
    held,         ///< A reference in an instance's dict or boxed slot.
    overlapping,  ///< A member of a union, which must not be read.
    method,
  };

  std::string name;
  Sort sort;
  const Member* member = nullptr;  ///< Null for what only a run-time class or its instance has.
  bool is_settable = false;
};

/// One way to call a method.
struct Signature {
  std::optional<std::vector<Parameter>> parameters = {};  ///< Absent if it takes whatever it is given.
  bool is_const = false;                                  ///< Whether it leaves its object alone.
  const Overload* overload = nullptr;                     ///< Null unless it is compiled.
};

/// The type of `Value`. Naming it with `type_of` would need RTTI, which many hosts turn off.
inline const Type& any_type() { return *interface_of({}); }

/// A value that one edit replaces whole: a bool, a number, an enum or text.
bool is_leaf(const Type& type);
/// A value whose parts have names.
bool is_record(const Type& type);
/// The object as its real class.
Value real_object(View object);

std::vector<Part> parts_of(View object);
Result<Value> read_part(View object, const Part& part);
Result<void> write_part(View object, const Part& part, View value);

/// Of a const and a non-const overload that take the same, only the one that C++ would call on `object` is listed.
std::vector<Signature> signatures_of(View object, const Part& method);

/// Whether an edit of `value`, or of anything in it, is made on a copy that then goes to the part's setter.
bool is_written_back(const Part& part, View value);

}  // namespace ilk::imgui::detail
