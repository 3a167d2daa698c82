// Python objects on their way to C++.
#pragma once

#include "instance.hpp"

#include <functional>
#include <memory_resource>
#include <optional>

namespace ilk::python {

/// What a Python object is to C++ by itself. A loose one, such as a list or a function, needs a type to aim for.
enum class Sort : std::uint8_t {
  none,
  boolean,
  int32,
  int64,
  uint64,
  real,
  text,
  complex,
  enumerator,
  instance,
  loose
};

struct Sorted {
  Sort sort;
  const Type* type = nullptr;  ///< Of an enumerator or an instance.
  bool is_read_only = false;

  /// Equal for objects that choose the same overload, unless they are loose.
  [[nodiscard]] std::uint64_t key() const noexcept {
    return std::uint64_t{type ? type->id() : 0} << 8 | static_cast<unsigned>(sort) << 1 | is_read_only;
  }
};

Sorted sort_of(PyObject* object);

/// A cost this high means that only the outer shape fits, so converting will fail and say where.
inline constexpr int mismatch_cost = 1 << 20;

/// How far an object is from a type that `Conversion::to` is to make of it. Nothing if it is of quite another sort.
std::optional<int> directed_cost(PyObject* object, const Type& type, int depth = 0);
/// Whether passing an instance as `type` gives its object away.
bool takes_ownership(const Type& type);

/// Whether converting an object may move instances at once, as it does those in a list, and not when the result is
/// used.
inline bool moves_early(PyObject* object, const Type& type) {
  return takes_ownership(type) && sort_of(object).sort == Sort::loose;
}

/// Converts the arguments of one operation. Its views last as long as it does, and the instances are pinned meanwhile.
///
///     Conversion conversion;
///     std::string text = json::write(conversion.natural(object)).value();
class Conversion {
 public:
  Conversion() = default;
  Conversion(const Conversion&) = delete;
  Conversion& operator=(const Conversion&) = delete;
  ~Conversion();

  /// An object as what it is: a number or text that is untyped, null for None, an instance's own value, or else an ilk
  /// object that stands for it.
  View natural(PyObject* object, Pin::Reason reason = Pin::call);
  /// An object as something that ilk converts to `type`. A list becomes the container itself, for instance.
  View to(PyObject* object, const Type& type);
  /// An object as a new value of exactly `type`.
  Value make(PyObject* object, const Type& type);
  /// An object as a value that can be stored. With `as_data`, lists, tuples and dicts become Arrays and Dicts.
  Value stored(PyObject* object, bool as_data);
  /// An instance as something to move from, which `commit` then marks.
  View give(Instance& instance);
  /// Text or a temporary that stays where it is for as long as the referents are kept.
  View lasting(PyObject* object, const Type& type);

  /// Writes a string_view or a C string, which ilk itself refuses to store, and has its text as a referent.
  void lend_text(PyObject* text, View place);

  /// Keeps a value for as long as the conversion lasts.
  View hold(Value value);

  /// Keeps the referents from the `first` on for as long as the conversion lasts, even if nothing else is to.
  void hold_referents(std::size_t first) {
    objects_.insert(objects_.end(), referents.begin() + first, referents.end());
  }

  /// Says that what was given has been taken.
  void commit();
  void unpin() noexcept { pins_.clear(); }
  /// Lets the operation itself change what its arguments lie in. No Python code may run before it does.
  void finish() noexcept {
    wait_for_turn();
    unpin();
  }

  /// The Python objects that the converted values point to. Whatever stores those values must keep them.
  std::vector<Owned> referents;
  /// Those that only the result of a call must keep.
  std::vector<Owned> viewed;
  /// Whether C++ has been given something that leads back to Python.
  bool calls_back = false;

 private:
  View hold_text(PyObject* text);
  View instance_to(Instance& instance, const Type& type);
  View loose_to(PyObject* object, const Type& type);
  View to_sequence(PyObject* object, const Type& type);
  View to_span(PyObject* object, const Type& type);
  View to_map(PyObject* object, const Type& type);
  View to_struct(PyObject* object, const Type& type);
  void take_from(Conversion& inner);

  alignas(std::max_align_t) std::byte room_[384];
  std::pmr::monotonic_buffer_resource arena_{room_, sizeof room_};
  std::pmr::vector<Pin> pins_{&arena_};
  std::pmr::vector<Value> values_{&arena_};
  std::pmr::vector<Owned> objects_{&arena_};
  std::vector<Instance*> given_;
};

/// Finds what converting would refuse, before that has moved any instance into a container.
class Rehearsal {
 public:
  /// Raises unless the object converts to `type`, and no instance has been given twice. Gives what is to be converted
  /// in its place, since an iterator in it has been used up. The Rehearsal must end first.
  [[nodiscard]] Owned check(PyObject* object, const Type& type);

 private:
  Owned check_items(const Owned& items, const std::function<const Type&(std::size_t)>& type_at);
  Owned check_map(PyObject* mapping, const Type& type);
  Owned check_named_fields(PyObject* dict, const Type& type);

  Conversion trial_;
};

/// The struct module's letter for a bool or a number, or null.
const char* buffer_format(const Type& type) noexcept;
/// Whether an object is text, and `type` would only point to it.
bool is_lent_text(PyObject* object, const Type& type) noexcept;
/// The items of a tuple.
inline std::span<PyObject* const> items_in(const Owned& tuple) {
  return {PySequence_Fast_ITEMS(tuple.get()), static_cast<std::size_t>(PyTuple_GET_SIZE(tuple.get()))};
}
/// The fields of a struct that are not properties.
std::vector<const Member*> stored_fields(const Type& type);
/// The member that a keyword argument means, or null.
const Member* field_named(const Type& type, std::string_view name);
/// Raises unless a view converts to `type`. Nothing is moved from it.
void check_converts(View view, const Type& type);
/// Whether a tuple or a dict can stand for a value of this type.
bool is_built_from_fields(const Type& type);

}  // namespace ilk::python
