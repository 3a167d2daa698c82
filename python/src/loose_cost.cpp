// How well a loose object fits a type.
#include "loose.hpp"

#include "classes.hpp"

namespace ilk::python {
namespace {

constexpr int shape_cost = 3 * 256;  // As ilk's own conversions between containers.

bool has_attribute(PyObject* object, const char* name) {
  return PyObject_HasAttrString(reinterpret_cast<PyObject*>(Py_TYPE(object)), name);
}
bool is_mapping(PyObject* object) {
  if (PyList_CheckExact(object) || PyTuple_CheckExact(object)) return false;
  return PyDict_Check(object) || has_attribute(object, "keys");
}
bool is_iterable(PyObject* object) {
  return (Py_TYPE(object)->tp_iter || PySequence_Check(object)) && !is_mapping(object);
}
bool is_bytes(PyObject* object) { return PyBytes_Check(object) || PyByteArray_Check(object); }
bool is_listed(PyObject* object) { return PyList_Check(object) || PyTuple_Check(object); }
bool is_named(PyObject* object, std::string_view name) {
  return std::string_view(Py_TYPE(object)->tp_name).starts_with(name);
}

int element_cost(PyObject* element, const Type& type, int depth) {
  if (sort_of(element).sort != Sort::loose) {
    Conversion conversion;
    if (const auto cost = conversion_cost(conversion.natural(element), {&type, Passing::const_reference})) return *cost;
  }
  return directed_cost(element, type, depth + 1).value_or(mismatch_cost);
}

/// The cost of the worst of the first few items. `type_at` gives the type that each must become.
template <class TypeAt>
int items_cost(PyObject* sequence, TypeAt type_at, int depth) {
  const Owned sample = checked(PySequence_Tuple(checked(PySequence_GetSlice(sequence, 0, depth == 0 ? 64 : 2)).get()));
  int worst = 0;
  std::size_t position = 0;
  for (PyObject* item : items_in(sample)) worst = std::max(worst, element_cost(item, type_at(position++), depth));
  return shape_cost + worst;
}

}  // namespace

Owned number_in(PyObject* object) {
  const PyNumberMethods* number = Py_TYPE(object)->tp_as_number;
  if (!number || PySequence_Check(object)) return {};
  if (is_named(object, "numpy.bool")) return boolean(checked(PyObject_IsTrue(object)));
  if (number->nb_index) return checked(PyNumber_Index(object));
  if (is_named(object, "numpy.complex")) return checked(PyObject_CallMethod(object, "__complex__", nullptr));
  return number->nb_float ? checked(PyNumber_Float(object)) : Owned();
}

Owned buffer_of(PyObject* object, const Type& element) {
  if (!buffer_format(element) || !PyObject_CheckBuffer(object)) return {};
  Owned view = Owned::adopt(PyMemoryView_FromObject(object));
  if (!view) return PyErr_Clear(), Owned();
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.get());
  std::string_view format = buffer.format;
  if (format.starts_with('@') || format.starts_with('<') || format.starts_with('=')) format.remove_prefix(1);
  const Kind kind = element.kind();
  const std::string_view letters = is_signed_integer(kind) ? "bhilqn"
                                   : is_integer(kind)      ? "BHILQN"
                                                           : buffer_format(element);
  const bool is_same =
      format.size() == 1 && (letters.find(format) != letters.npos || (is_bytes(object) && is_integer(kind)));
  const bool fits = is_same && buffer.itemsize == static_cast<Py_ssize_t>(element.size()) && buffer.ndim == 1 &&
                    PyBuffer_IsContiguous(&buffer, 'C') &&
                    reinterpret_cast<std::uintptr_t>(buffer.buf) % element.align() == 0;
  return fits ? view : Owned();
}

std::vector<const Member*> stored_fields(const Type& type) {
  std::vector<const Member*> fields(type.fields().begin(), type.fields().end());
  std::erase_if(fields, [](const Member* field) { return field->kind() != MemberKind::field; });
  return fields;
}

std::optional<std::pair<int, const Type*>> best_alternative(PyObject* object, const Type& type, int depth) {
  const PassedType only{type.elem(), Passing::value};
  std::optional<std::pair<int, const Type*>> best;
  for (const PassedType& each : type.kind() == Kind::optional ? std::span(&only, 1) : type.alternatives()) {
    const std::optional<int> cost = directed_cost(object, *each.type, depth + 1);
    if (cost && (!best || *cost + 1 < best->first)) best = {*cost + 1, each.type};
  }
  return best;
}

const Member* field_named(const Type& type, std::string_view name) {
  if (const Member* field = type.find_member(name); field || !name.ends_with('_')) return field;
  name.remove_suffix(1);
  return is_keyword(name) ? type.find_member(name) : nullptr;
}

const char* buffer_format(const Type& type) noexcept {
  static constexpr const char* formats[] = {nullptr, "?", "b", "h", "i", "l", "B", "H", "I", "L", "f", "d"};
  const Kind kind = type.kind() == Kind::enumeration ? Kind::none : type.kind();
  if (is_complex(kind)) return kind == Kind::complex64 ? "Zf" : "Zd";
  return kind <= Kind::float64 ? formats[static_cast<int>(kind)] : nullptr;
}

bool is_built_from_fields(const Type& type) {
  return type.kind() == Kind::structure && !type.is_run_time_class() && !type.is_polymorphic() &&
         type.is_default_constructible() && !type.has_hidden_state() && !type.fields().empty();
}

std::optional<int> directed_cost(PyObject* object, const Type& type, int depth) {
  const Kind kind = type.kind();
  if (depth > max_nesting) return mismatch_cost;
  if (kind == Kind::interface && type.elem()) return directed_cost(object, *type.elem(), depth);
  if (is_choice(type)) {
    const auto best = best_alternative(object, type, depth);
    return best ? std::optional(best->first) : std::nullopt;
  }
  const auto when = [](bool fits, int cost) { return fits ? std::optional(cost) : std::nullopt; };
  const Sorted sorted = sort_of(object);
  if (sorted.sort == Sort::instance) return when(kind == Kind::pointer && sorted.type->is_a(*type.elem()), shape_cost);
  if (sorted.sort == Sort::text) {
    const bool is_character = type == type_of<char>() || type == type_of<wchar_t>() || type == type_of<char8_t>() ||
                              type == type_of<char16_t>() || type == type_of<char32_t>();
    return when(is_character && PyUnicode_GET_LENGTH(object) == 1, shape_cost);
  }
  if (sorted.sort != Sort::loose) return std::nullopt;

  switch (kind) {
    case Kind::interface:
      return 2 * mismatch_cost / 3;
    case Kind::func:
      return when(PyCallable_Check(object), shape_cost + type.is_scalar());
    case Kind::string:
      return when(is_bytes(object) || has_attribute(object, "__fspath__"),
                  shape_cost + 8 + type.is_scalar() + !type.is_borrowing() * 2);
    case Kind::map: {
      if (!is_mapping(object)) return std::nullopt;
      if (!PyDict_Check(object)) return shape_cost;
      int worst = 0;
      PyObject *key = nullptr, *value = nullptr;
      for (Py_ssize_t at = 0; at < 4 && PyDict_Next(object, &at, &key, &value);) {
        const Owned held[] = {Owned(key), Owned(value)};
        worst = std::max(worst, element_cost(key, *type.key(), depth) + element_cost(value, *type.elem(), depth));
      }
      return shape_cost + worst;
    }
    case Kind::array:
    case Kind::slice:
    case Kind::set: {
      if (kind != Kind::set && buffer_of(object, *type.elem())) return shape_cost - type.is_borrowing();
      if (!is_iterable(object) || (type.is_borrowing() && !type.is_elem_const())) return std::nullopt;
      const int changes_kind = PyAnySet_Check(object) != (kind == Kind::set);
      if (!is_listed(object)) return 2 * shape_cost + changes_kind;
      const bool is_wrong_length = type.len() != 0 && static_cast<Py_ssize_t>(type.len()) != Py_SIZE(object);
      return items_cost(
                 object, [&](std::size_t) -> const Type& { return *type.elem(); }, depth) +
             changes_kind + (is_wrong_length ? mismatch_cost : 0);
    }
    case Kind::structure: {
      if (!is_tuple(type) && !is_built_from_fields(type)) return std::nullopt;
      if (PyDict_Check(object)) return when(!is_tuple(type), 4 * shape_cost);
      if (!is_listed(object)) return std::nullopt;
      const std::vector<const Member*> fields = stored_fields(type);
      if (static_cast<Py_ssize_t>(fields.size()) != Py_SIZE(object)) return mismatch_cost;
      const auto type_at = [&](std::size_t position) -> const Type& {
        return fields[position % fields.size()]->type();
      };
      return items_cost(object, type_at, depth) + (is_tuple(type) ? 2 : shape_cost);
    }
    default:
      if (type.has_shape(ILK_SHAPE_DURATION) && is_named(object, "datetime.timedelta")) return shape_cost;
      if (!is_number(kind) && !is_complex(kind) && kind != Kind::boolean && kind != Kind::enumeration)
        return std::nullopt;
      const Owned number = number_in(object);
      Conversion conversion;
      return number ? conversion_cost(conversion.natural(number.get()), {&type, Passing::value}) : std::nullopt;
  }
}

}  // namespace ilk::python
