// What the files that judge, rehearse and convert loose objects have in common.
#pragma once

#include "conversion.hpp"

namespace ilk::python {

inline constexpr int max_nesting = 32;

/// What stands for a number: a NumPy scalar, a Fraction. Null for any other object.
Owned number_in(PyObject* object);
/// A memoryview of an object whose elements lie side by side and are of just this type, or null.
Owned buffer_of(PyObject* object, const Type& element);
/// The alternative of an optional or a variant that a loose object fits best, with its cost.
std::optional<std::pair<int, const Type*>> best_alternative(PyObject* object, const Type& type, int depth);

inline void check_count(std::size_t wanted, std::size_t count) {
  if (count == wanted) return;
  raise(
      Error(ErrorKind::out_of_range, "expected " + std::to_string(wanted) + " elements, got " + std::to_string(count)));
}

/// The fields that the items of a tuple are for. Raises unless there are as many.
inline std::vector<const Member*> fields_for(const Owned& items, const Type& type) {
  std::vector<const Member*> fields = stored_fields(type);
  if (items_in(items).size() == fields.size()) return fields;
  raise(Error(ErrorKind::wrong_type, "expected " + std::to_string(fields.size()) + " values for a " +
                                         std::string(type.name()) + ", got " + std::to_string(items_in(items).size())));
}

/// Raises unless a map has an entry for each of the `count` keys that it has been given.
inline void check_distinct(View map, std::size_t count) {
  if (map.len().value() != count) raise(Error(ErrorKind::out_of_range, "its key is the same as an earlier one"));
}

/// Counts the collections that this thread is converting, one inside another. One may even hold itself.
class NestingLevel {
 public:
  NestingLevel() {
    if (depth == max_nesting) raise(Error(ErrorKind::out_of_range, "it has more than 32 levels to convert"));
    ++depth;
  }
  NestingLevel(const NestingLevel&) = delete;
  ~NestingLevel() { --depth; }

  [[nodiscard]] static bool is_outermost() noexcept { return depth == 0; }

 private:
  static inline thread_local int depth = 0;
};

/// Runs `store()` for one element, and says which if it fails.
template <class Store>
void for_element(std::size_t position, Store store) {
  try {
    store();
  } catch (const Exception& failure) {
    const std::string number = std::to_string(position);
    raise(failure.error().within("element " + number + ": ", "[" + number + "]"));
  }
}

/// Runs `store(key, value)` for each item of a mapping.
template <class Store>
void for_each_item(PyObject* mapping, Store store) {
  const Owned items = checked(PySequence_Tuple(checked(PyMapping_Items(mapping)).get()));
  std::size_t position = 0;
  for (PyObject* item : items_in(items)) {
    for_element(position++, [&] {
      PyObject *key = nullptr, *value = nullptr;
      if (!PyArg_UnpackTuple(item, "item", 2, 2, &key, &value)) throw Raised();
      store(key, value);
    });
  }
}

}  // namespace ilk::python
