// Bools and numbers between Python objects and words, for the hit paths.
#pragma once

#include "bridge.hpp"

#include <cfloat>
#include <cmath>
#include <optional>

namespace ilk::python {

using ilk::detail::from_word;
using ilk::detail::load_scalar;
using ilk::detail::to_word;

/// The floats that were made last. One that nothing else refers to any longer is used again, which spares Python from
/// freeing it and allocating the next. With two, `x = point.x` in a loop finds one too.
inline constinit PyObject* recent_floats[2] = {};

[[gnu::noinline]] inline PyObject* make_recent_float(double number) noexcept {
  PyObject* made = PyFloat_FromDouble(number);
  if (!made) return nullptr;
  Py_XDECREF(std::exchange(recent_floats[1], std::exchange(recent_floats[0], Py_NewRef(made))));
  return made;
}

/// A new reference, or null on failure.
ILK_INLINE PyObject* make_float(double number) noexcept {
#pragma GCC unroll 2
  for (PyObject* recent : recent_floats) {
    if (ILK_LIKELY(recent) && ILK_LIKELY(Py_REFCNT(recent) == 1)) {
      reinterpret_cast<PyFloatObject*>(recent)->ob_fval = number;
      return Py_NewRef(recent);
    }
  }
  return make_recent_float(number);
}

/// A new reference for a word of a kind up to `float64`, or null on failure.
ILK_INLINE PyObject* number_from_word(Kind kind, IlkWord word) noexcept {
  if (kind == Kind::float64) return make_float(from_word<double>(word));
  if (kind == Kind::int32) return PyLong_FromLong(from_word<std::int32_t>(word));
  switch (kind) {
    case Kind::none:
      return Py_NewRef(Py_None);
    case Kind::boolean:
      return Py_NewRef(word ? Py_True : Py_False);
    case Kind::int8:
      return PyLong_FromLong(from_word<std::int8_t>(word));
    case Kind::int16:
      return PyLong_FromLong(from_word<std::int16_t>(word));
    case Kind::int64:
      return PyLong_FromLong(from_word<std::int64_t>(word));
    case Kind::float32:
      return make_float(from_word<float>(word));
    default:
      return PyLong_FromUnsignedLong(word);
  }
}

ILK_INLINE void store_word(void* address, std::size_t size, IlkWord word) noexcept {
  if (size == 8)
    std::memcpy(address, &word, 8);
  else if (size == 4)
    std::memcpy(address, &word, 4);
  else if (size == 1)
    std::memcpy(address, &word, 1);
  else
    std::memcpy(address, &word, 2);
}

/// How objects of one exact Python class become one C++ type, where that plainly keeps their value.
class NumberForm {
 public:
  static std::optional<NumberForm> between(const PyTypeObject* from, const Type& to) noexcept {
    const Kind kind = to.kind();
    NumberForm form;
    if (from == &PyBool_Type && kind == Kind::boolean) {
      form.way_ = Way::boolean;
    } else if (from == &PyFloat_Type && is_floating(kind)) {
      form.way_ = kind == Kind::float64 ? Way::float64 : Way::float32;
    } else if (from == &PyLong_Type && is_floating(kind)) {
      form.way_ = kind == Kind::float64 ? Way::integer_as_float64 : Way::integer_as_float32;
    } else if (from == &PyLong_Type && is_integer(kind)) {
      const int bits = to.size() >= 4 ? 31 : static_cast<int>(8 * to.size()) - is_signed_integer(kind);
      form.way_ = Way::integer;
      form.high_ = static_cast<std::int32_t>((std::int64_t{1} << bits) - 1);
      form.low_ = is_signed_integer(kind) ? -form.high_ - 1 : 0;
      form.mask_ = ~IlkWord{0} >> (64 - 8 * to.size());
    } else {
      return std::nullopt;
    }
    return form;
  }

  /// False for a value that needs a closer look.
  ILK_INLINE bool load(PyObject* object, IlkWord& word) const noexcept {
    if (way_ == Way::float64) return word = to_word(PyFloat_AS_DOUBLE(object)), true;
    Py_ssize_t integer = 0;
    if (ILK_LIKELY(way_ == Way::integer)) {
      return ILK_LIKELY(read_small(object, integer)) &&
             (word = static_cast<IlkWord>(integer) & mask_, integer >= low_ && integer <= high_);
    }
    if (way_ == Way::boolean) return word = object == Py_True, true;
    if (way_ == Way::float32) {
      const double real = PyFloat_AS_DOUBLE(object);
      return (real == 0 || (std::abs(real) >= FLT_MIN && std::abs(real) <= FLT_MAX)) &&
             (word = to_word(static_cast<float>(real)), true);
    }
    if (!read_small(object, integer)) return false;
    word =
        way_ == Way::integer_as_float64 ? to_word(static_cast<double>(integer)) : to_word(static_cast<float>(integer));
    return true;
  }

 private:
  enum class Way : std::uint8_t { float64, integer, boolean, float32, integer_as_float64, integer_as_float32 };

  /// Reads an int of one digit, which has 30 bits.
  ILK_INLINE static bool read_small(PyObject* object, Py_ssize_t& value) noexcept {
    const auto* integer = reinterpret_cast<const PyLongObject*>(object);
#if PY_VERSION_HEX >= 0x030c0000
    return PyUnstable_Long_IsCompact(integer) && (value = PyUnstable_Long_CompactValue(integer), true);
#else
    return std::abs(Py_SIZE(object)) <= 1 && (value = Py_SIZE(object) * Py_ssize_t{integer->ob_digit[0]}, true);
#endif
  }

  Way way_ = Way::float64;
  std::int32_t low_ = 0;
  std::int32_t high_ = 0;
  IlkWord mask_ = 0;
};

}  // namespace ilk::python
