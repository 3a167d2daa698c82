// What the library knows of a composed type, and the parts that give its values their behaviour.
#pragma once

#include <unordered_set>

#include <ilk/reflect/compose.hpp>

#include "core/container.hpp"

namespace ilk::detail {

struct DeclaredField {
  std::string_view name;
  const Type* type;
  std::string_view tag;
  std::size_t offset;
  bool is_embedded;
  bool is_exported;
  const Member* member = nullptr;  // Of a compiled class.
  bool is_base = false;
  void* (*upcast)(void* derived) = nullptr;  // Finds a virtual base.
};

struct DeclaredMethod {
  std::string_view name;
  const Type* type;
  Receiver receiver = Receiver::value;
  Value body = {};  // Void in an interface.
};

/// A type that is known to implement an interface.
struct Implementer {
  std::uint32_t id;

  [[nodiscard]] std::uint64_t hash() const { return id; }
};

/// A composed type's slots, and all else that it declares. It is immortal, and fixed once the type is defined.
struct Composed final : TypeSlots, Description {
  const Type* underlying = nullptr;  // Itself if it is unnamed; null until it is defined.
  bool is_named = false;
  std::size_t depth = 0;
  std::vector<DeclaredField> fields;    // Of an unnamed struct.
  std::vector<DeclaredMethod> methods;  // Sorted by name.

  mutable std::atomic<const Type*> results = nullptr;  // The struct in which a func gives several, once it is called.
  mutable AppendOnlyMap<Implementer> implementers;
  mutable std::vector<const Type*> embedders;  // Those that were used before this was defined. Needs the lock.

  void declare(Contents& contents) const override;
};

/// Shares a value that is assignable as it stands, and puts a value into an interface that it implements.
Route route_to_composed(Raw from, const Type& to);

/// Null for a type that is not composed.
inline const Composed* composed_of(const Type& type) noexcept {
  const TypeSlots* slots = TypeState::of(type).slots;
  return slots->route_to == route_to_composed ? static_cast<const Composed*>(slots) : nullptr;
}

/// Whether it is composed, or a name for a composed type, and of this kind.
inline bool is_counted(const Type& type, Kind kind) noexcept {
  return type.kind() == kind && has_shape(type, ILK_SHAPE_COUNTED) && composed_of(type);
}

/// How deeply composed types are nested in it.
std::size_t depth_of(const Type& type);

/// Fails unless values of `type` can lie inside another's.
Raw check_complete(const Type& type);
/// Checks a method, and adds its name to those that are `taken`.
Raw take_method(std::string_view name, const Type& type, std::unordered_set<std::string_view>& taken);

// These begin and finish a new type, and need the lock.
Composed& make_composed(const Type& type);
void publish(const Type& type, Composed& composed, const Structure& structure, const IlkLifecycle* lifecycle);

/// An error for a function that returns a Result.
[[gnu::cold]] inline Error rejection(ErrorKind kind, Pieces message) noexcept {
  return Error::adopt(fail(kind, message));
}

/// For a table of operations, which can only fail by throwing.
template <class T>
T or_throw(Result<T> result) {
  if (!result) relay(result.error());
  return *std::move(result);
}

inline Raw or_throw(Raw result) {
  if (result.failed()) relay(Error::adopt(result));
  return result;
}

/// A new Object whose payload is a default T.
template <class T>
Ref<const Object> make_shared_state() {
  static const Type& type = resolve(type_use<T>);
  return Ref<const Object>::adopt(or_throw(make_default(type)).object());
}

/// The state that a composed map or channel at `address` refers to; null if it is nil.
template <class T>
T* shared_state_at(const void* address) noexcept {
  const Object* object = static_cast<const Ref<const Object>*>(address)->get();
  return object ? static_cast<T*>(Heap::address(*object)) : nullptr;
}

/// A counted copy of `value` as a `type`, in a box of its own even if it is a scalar.
inline Raw converted_copy(Raw value, const Type& type) {
  Temporaries temporaries;
  const Raw converted = convert_to_store(value, type, temporaries);
  return converted.failed() ? converted : make_copy(converted);
}

/// `count` values of one type, side by side in a struct or an array.
struct Run {
  const Type* type;
  std::size_t offset;
  std::size_t count;
};

/// The immortal lifecycle of values that consist of `runs`. Needs the lock.
const IlkLifecycle* lifecycle_of_runs(const std::vector<Run>& runs, std::size_t size, std::size_t align);

/// The value of a `slice_of`.
struct SliceHeader {
  Ref<const Object> backing;
  char* data = nullptr;
  std::size_t length = 0;
  std::size_t capacity = 0;

  SliceHeader() = default;
  /// Having no move, it never leaves behind a header that points into what it does not keep.
  SliceHeader(const SliceHeader&) = default;
  SliceHeader& operator=(SliceHeader other) noexcept {
    std::swap(backing, other.backing);
    data = other.data, length = other.length, capacity = other.capacity;
    return *this;
  }
  ~SliceHeader() = default;
};

// These are immortal, and need the lock.
const IlkSequenceOperations* make_slice_operations(const Type& elem);
const IlkMapOperations* make_map_operations(const Type& key, const Type& elem);

/// Gives the nil composed map at `address` storage of its own.
void start_map(void* address);

void add_channel_slots(TypeSlots& slots) noexcept;

/// The call slot of a composed func.
Raw call_composed_func(Raw self, const Arguments& arguments);

/// Converts `arguments` to the parameters of the composed func type `signature`, calls `target` with them and converts
/// what it gives. A `receiver` that is not void goes before them as it is. Parameters are copies if `copies`.
Raw call_as(const Type& signature, Raw target, Raw receiver, const Arguments& arguments, bool copies);

}  // namespace ilk::detail
