// What the files of the objects layer share. These functions let exceptions through.
#pragma once

#include <ilk/objects/collections.hpp>
#include <ilk/objects/dict.hpp>
#include <ilk/objects/weak.hpp>

#include "core/container.hpp"
#include "core/ownership.hpp"

namespace ilk::detail {

/// Keyed like `hash_text`, and never 0.
std::uint64_t hash_words(std::uint64_t first, std::uint64_t second) noexcept;

/// `object_equal` and `object_hash`. They give an immediate bool and an immediate uint64 that is never 0.
Raw equal_objects(Raw a, Raw b);
Raw hash_object(Raw value);

/// The entry of `dict` whose key equals `key`, as a payload that is null if there is none.
Raw find_entry(const DictState& dict, Raw key, std::uint64_t hash);

/// Makes one of this layer's types, which lasts for ever and is found by `name`.
const Type& make_object_type(const char* name, const Structure& structure, const IlkLifecycle& lifecycle);

/// Text that has no equality of its own, and is never null.
inline bool is_plain_text(const Type& type) {
  return type == string_type || type == type_of<std::string>() || type == type_of<std::string_view>();
}

inline bool is_collection(const Type& type) {
  return (type.kind() == Kind::slice && (type == Array::class_type() || type == Data::class_type())) ||
         (type.kind() == Kind::map && type == Dict::class_type());
}

/// The payload of a value that is not immediate, and has not been given away.
template <class State>
State& state_at(Raw value) noexcept {
  return *static_cast<State*>(View(value).address());
}

/// Another reference to `value`.
inline Raw retained(Raw value) noexcept { return Value(View(value)).detach(); }

/// Runs `change` on the payload of `value`, unless that is read-only.
template <class State, class Change>
Raw change_state(Raw value, Change change) noexcept {
  return guarded([&] {
    const Raw place = changeable(value);
    return place.failed() ? place : change(state_at<State>(place));
  });
}

}  // namespace ilk::detail
