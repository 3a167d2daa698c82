// What a description says about a type, a member or a parameter beyond its declaration.
#pragma once

#include <ilk/core/value.hpp>

namespace ilk {

struct Metadata {
  std::string_view doc;
  /// The name to use in stored data; empty for the declared one. Look-up always goes by the declared name.
  std::string_view rename;
  /// Names that stored data may still use.
  std::vector<std::string_view> former_names;
  /// To be left out of stored data.
  bool skip = false;
  /// On a class: the state that its description does not list is to be left out of stored data.
  bool skip_hidden = false;
  /// Stored data must have it.
  bool required = false;
  /// To be left out of stored data while it is zero, empty or null.
  bool omit_empty = false;
  /// `set` fails, and what `get` and `field` give is read-only.
  bool read_only = false;
  /// On a raw pointer parameter: the callee will delete the object, so the caller must give up one that it owns.
  bool adopts = false;
  /// On a field: no destructor frees what its raw pointers and views lead to.
  bool borrowed = false;
  /// On a parameter: the names of the buffers whose length it is. One empty name says that it is no length at all.
  std::vector<std::string_view> length_of;
  /// On a function: its raw pointer result is the caller's to delete, which the Value does.
  bool owned = false;
  /// The numbers that `set` and `call` accept, both ends included. Void where there is no limit.
  View minimum;
  View maximum;
  /// The user's own values, read-only.
  std::vector<View> custom;

  [[nodiscard]] bool has_range() const noexcept { return !minimum.is_void() || !maximum.is_void(); }

  /// The first of the user's values that is a T, or null.
  template <class T>
  [[nodiscard]] const T* find() const {
    for (const View& value : custom) {
      if (value.type() == type_of<T>()) return static_cast<const T*>(value.address());
    }
    return nullptr;
  }
};

}  // namespace ilk
