// Objects that become a C++ value only once its type is known: collections, buffers, callables and number-likes.
#include "conversion.hpp"

#include <chrono>

#include "classes.hpp"
#include "foreign.hpp"
#include "pointers.hpp"

namespace ilk::python {
namespace {

constexpr int shape_cost = 3 * 256;  // As ilk's own conversions between containers.
constexpr int max_nesting = 32;

bool has_attribute(PyObject* object, const char* name) {
  return PyObject_HasAttrString(reinterpret_cast<PyObject*>(Py_TYPE(object)), name);
}
bool is_mapping(PyObject* object) { return PyDict_Check(object) || has_attribute(object, "keys"); }
bool is_iterable(PyObject* object) {
  return (Py_TYPE(object)->tp_iter || PySequence_Check(object)) && !is_mapping(object);
}
bool is_bytes(PyObject* object) { return PyBytes_Check(object) || PyByteArray_Check(object); }
bool is_listed(PyObject* object) { return PyList_Check(object) || PyTuple_Check(object); }
bool is_named(PyObject* object, std::string_view name) {
  return std::string_view(Py_TYPE(object)->tp_name).starts_with(name);
}

/// What stands for a number: a NumPy scalar, a Fraction. Null for any other object.
Owned number_in(PyObject* object) {
  const PyNumberMethods* number = Py_TYPE(object)->tp_as_number;
  if (!number || PySequence_Check(object)) return {};
  if (is_named(object, "numpy.bool")) return boolean(checked(PyObject_IsTrue(object)));
  if (number->nb_index) return checked(PyNumber_Index(object));
  if (is_named(object, "numpy.complex")) return checked(PyObject_CallMethod(object, "__complex__", nullptr));
  return number->nb_float ? checked(PyNumber_Float(object)) : Owned();
}

/// A memoryview of an object whose elements lie side by side and are of just this type, or null.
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

/// The alternative of an optional or a variant that a loose object fits best.
std::optional<std::pair<int, const Type*>> best_alternative(PyObject* object, const Type& type, int depth) {
  const PassedType only{type.elem(), Passing::value};
  std::optional<std::pair<int, const Type*>> best;
  for (const PassedType& each : type.kind() == Kind::optional ? std::span(&only, 1) : type.alternatives()) {
    const std::optional<int> cost = directed_cost(object, *each.type, depth + 1);
    if (cost && (!best || *cost + 1 < best->first)) best = {*cost + 1, each.type};
  }
  return best;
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

}  // namespace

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

View Conversion::loose_to(PyObject* object, const Type& type) {
  if (is_choice(type)) {
    if (const auto best = best_alternative(object, type, 0)) return hold(make(object, *best->second)).movable();
  } else if (directed_cost(object, type, max_nesting)) {
    const NestingLevel level;
    switch (type.kind()) {
      case Kind::func:
        calls_back = true;
        if (type.is_scalar()) return lasting_callback(object, type);
        return hold(make_foreign(
            object, type.results().empty() ? PassedType{&type_of<void>(), Passing::value} : type.results()[0]));
      case Kind::string:
        return hold_text(object);
      case Kind::map:
        return to_map(object, type);
      case Kind::array:
      case Kind::slice:
      case Kind::set:
        return type.is_borrowing() ? to_span(object, type) : to_sequence(object, type);
      case Kind::structure:
        return to_struct(object, type);
      default:
        if (const Owned number = number_in(object)) return natural(number.get());
        const Owned tick = checked(PyObject_CallFunction(imported("datetime", "timedelta").get(), "iii", 0, 0, 1));
        const Owned ticks = checked(PyNumber_FloorDivide(object, tick.get()));
        return argument(std::chrono::microseconds(natural(ticks.get()).as<std::int64_t>().value()));
    }
  }
  raise(Error(ErrorKind::wrong_type, "expected " + std::string(type.name()) + ", got " + Py_TYPE(object)->tp_name));
}

void Conversion::take_from(Conversion& inner) {
  inner.commit();
  calls_back |= inner.calls_back;
  for (Owned& referent : inner.referents) referents.push_back(std::move(referent));
}

std::vector<std::optional<View>> Conversion::prepare(std::span<PyObject* const> items, const Type& type) {
  const Passing passing = type.is_scalar() ? Passing::value : Passing::const_reference;
  std::vector<std::optional<View>> views(items.size());
  Conversion trial;  // Its pins refuse an instance that is given twice.
  for (std::size_t position = 0; position < items.size(); ++position) {
    for_element(position, [&] {
      PyObject* item = items[position];
      const View view = as_instance(item) ? trial.to(item, type) : views[position].emplace(to(item, type));
      // Converting what is movable would use it up.
      if (!(view.raw().tag & Raw::movable) || !conversion_cost(view, {&type, passing}))
        Result<Value>(ilk::detail::convert(view.raw(), type, passing, false)).value();
    });
  }
  return views;
}

View Conversion::to_sequence(PyObject* object, const Type& type) {
  const View made = hold(type.create().value());
  const auto* operations = type.kind() == Kind::slice ? type.operations<IlkSequenceOperations>() : nullptr;
  if (const Owned view = operations && operations->data ? buffer_of(object, *type.elem()) : Owned()) {
    const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.get());
    made.set_len(buffer.len / buffer.itemsize).value();
    if (buffer.len != 0) std::memcpy(operations->data(operations, made.address()), buffer.buf, buffer.len);
    return made.movable();
  }
  const Owned items = checked(PySequence_Tuple(object));
  const std::size_t count = items_in(items).size();
  if (type.kind() == Kind::array && count != type.len()) {
    raise(Error(ErrorKind::out_of_range,
                "expected " + std::to_string(type.len()) + " elements, got " + std::to_string(count)));
  }
  if (operations && operations->set_capacity) static_cast<void>(made.set_cap(count));
  const Type& element_type = *type.elem();
  const auto prepared = prepare(items_in(items).first(takes_ownership(element_type) ? count : 0), element_type);
  for (std::size_t position = 0; position < count; ++position) {
    for_element(position, [&] {
      PyObject* item = items_in(items)[position];
      if (type.kind() != Kind::set && is_lent_text(item, element_type)) {
        if (operations) made.set_len(position + 1).value();
        return lend_text(item, made.index(position).value());
      }
      Conversion inner;
      const std::optional<View> ready = prepared.empty() ? std::nullopt : prepared[position];
      const View element = ready ? *ready : inner.to(item, element_type);
      (operations                 ? made.append(element)
       : type.kind() == Kind::set ? made.insert(element)
                                  : made.set_index(position, element))
          .value();
      take_from(inner);
    });
  }
  return made.movable();
}

View Conversion::to_span(PyObject* object, const Type& type) {
  void* data = nullptr;
  std::size_t length = 0;
  if (Owned view = buffer_of(object, *type.elem())) {
    const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.get());
    if (buffer.readonly && !type.is_elem_const())
      raise(Error(ErrorKind::read_only, "expected " + std::string(type.name()) + ", got a read-only buffer"));
    data = buffer.buf;
    length = buffer.len / buffer.itemsize;
    referents.push_back(std::move(view));
  } else {
    const View elements = lasting(object, slice_of(*type.elem()).value());
    length = elements.len().value();
    data = length == 0 ? nullptr : elements.index(0).value().address();
  }
  objects_.push_back(referents.back());
  if (type.len() != 0 && length != type.len()) {
    raise(Error(ErrorKind::out_of_range,
                "expected " + std::to_string(type.len()) + " elements, got " + std::to_string(length)));
  }
  void* storage = arena_.allocate(type.size(), type.align());
  const auto* operations = type.operations<IlkSequenceOperations>();
  operations->wrap(operations, storage, data, length);
  return View(type, storage).movable();
}

View Conversion::to_map(PyObject* object, const Type& type) {
  const View made = hold(type.create().value());
  const Owned items = checked(PySequence_Tuple(checked(PyMapping_Items(object)).get()));
  std::size_t position = 0;
  for (PyObject* item : items_in(items)) {
    for_element(position++, [&] {
      PyObject *key = nullptr, *value = nullptr;
      if (!PyArg_UnpackTuple(item, "item", 2, 2, &key, &value)) throw Raised();
      Conversion inner;
      const View its_key = inner.to(key, *type.key());
      made.put(its_key, inner.to(value, *type.elem())).value();
      if (made.len().value() != position)
        raise(Error(ErrorKind::out_of_range, "its key is the same as an earlier one"));
      take_from(inner);
    });
  }
  return made.movable();
}

View Conversion::to_struct(PyObject* object, const Type& type) {
  if (PyDict_Check(object)) {
    PyObject* made = objects_.emplace_back(checked(PyObject_VectorcallDict(class_for(type), nullptr, 0, object))).get();
    return instance_to(instance_at(made), type).movable();
  }
  const Owned items = checked(PySequence_Tuple(object));
  const std::vector<const Member*> fields = stored_fields(type);
  if (items_in(items).size() != fields.size()) {
    raise(Error(ErrorKind::wrong_type, "expected " + std::to_string(fields.size()) + " values for a " +
                                           std::string(type.name()) + ", got " +
                                           std::to_string(items_in(items).size())));
  }
  if (!is_tuple(type)) {
    PyObject* made = objects_.emplace_back(checked(PyObject_Call(class_for(type), items.get(), nullptr))).get();
    return instance_to(instance_at(made), type).movable();
  }
  const View made = hold(type.create().value());
  for (std::size_t position = 0; position < fields.size(); ++position) {
    for_element(position, [&] {
      Conversion inner;
      const View field = fields[position]->view(made).value();
      View(field.type(), field.address()).assign(inner.to(items_in(items)[position], field.type())).value();
      take_from(inner);
    });
  }
  return made.movable();
}

}  // namespace ilk::python
