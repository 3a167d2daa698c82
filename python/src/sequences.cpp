// The primitives of arrays and slices.
#include "containers.hpp"

#include "classes.hpp"
#include "loose.hpp"
#include "numbers.hpp"

namespace ilk::python {
namespace {

Owned element_at(const Container& sequence, std::size_t position) {
  return read_part(sequence.instance(), Link::index, position, sequence.view().index(position).value());
}

Py_ssize_t length_of(const Container& sequence) { return static_cast<Py_ssize_t>(sequence.view().len().value()); }

Py_ssize_t index_in(PyObject* subscript) {
  const Py_ssize_t position = PyNumber_AsSsize_t(subscript, PyExc_IndexError);
  return position == -1 && PyErr_Occurred() ? throw Raised() : position;
}

/// Counts a negative position from the end. False, with IndexError set, if it is out of range. Every loop ends that
/// way, so nothing is thrown.
bool adjust(const Container& sequence, Py_ssize_t& position) {
  const Py_ssize_t length = length_of(sequence);
  if (position < 0) position += length;
  if (position >= 0 && position < length) return true;
  PyErr_SetString(PyExc_IndexError, "index out of range");
  return false;
}

/// The hit path of a subscript: where a bool or a number lies in a vector or a span. Null at any doubt.
char* find_number(Instance& sequence, Py_ssize_t position) noexcept {
  const Type& type = sequence.type();
  const auto* operations = is_turn_contested ? nullptr : contiguous_operations(type);
  char* address = operations && type.elem()->kind() <= Kind::float64 ? find_address(sequence) : nullptr;
  if (!address || static_cast<std::size_t>(position) >= operations->length(operations, address)) return nullptr;
  return static_cast<char*>(operations->data(operations, address)) + position * type.elem()->size();
}

/// False if the value or the position needs a closer look.
bool store_number(Instance& sequence, Py_ssize_t position, PyObject* value) noexcept {
  char* place = find_number(sequence, position);
  if (!place || (sequence.value.tag & Raw::read_only) || sequence.type().is_elem_const()) return false;
  const Type& element = *sequence.type().elem();
  const std::optional<NumberForm> form = NumberForm::between(Py_TYPE(value), element);
  IlkWord word = 0;
  return form && form->load(value, word) && (store_word(place, element.size(), word), true);
}

PyObject* sequence_item(PyObject* object, Py_ssize_t position) {
  if (const char* place = find_number(instance_at(object), position)) {
    const Type& element = *instance_at(object).type().elem();
    return number_from_word(element.kind(), load_scalar(place, element.size()));
  }
  return guarded_read([&] {
    const Container sequence(object);
    return adjust(sequence, position) ? element_at(sequence, position) : Owned();
  });
}

PyObject* sequence_subscript(PyObject* object, PyObject* subscript) {
  if (PySlice_Check(subscript)) return PyObject_CallMethod(object, "_get_slice", "(O)", subscript);
  return guarded_read([&] { return Owned::adopt(sequence_item(object, index_in(subscript))); });
}

/// Whether `value` stands for the element at `position`, so that assigning it there changes nothing.
bool is_element(const Container& sequence, std::size_t position, PyObject* value) {
  const Instance* given = as_instance(value);
  return given && given == existing_part(sequence.instance(), Link::index, position) && !sequence.view().is_read_only();
}

/// A value that is to become an element.
struct Incoming {
  Owned object;
  std::optional<View> converted = {};

  [[nodiscard]] View to(const Type& type, Conversion& conversion) const {
    return converted ? *converted : conversion.to(object.get(), type);
  }
};

/// Raises, with no instance moved, unless each item can be stored as a `type`. An instance is not yet converted, as it
/// may change place before its turn comes.
std::vector<Incoming> prepare(Conversion& conversion, std::span<PyObject* const> items, const Type& type) {
  std::vector<Incoming> all;
  Rehearsal rehearsal;
  for (PyObject* item : items) {
    for_element(all.size(), [&] {
      if (as_instance(item) || moves_early(item, type)) return all.push_back({rehearsal.check(item, type)});
      check_converts(*all.emplace_back(Incoming{Owned(item), conversion.to(item, type)}).converted, type);
    });
  }
  return all;
}

void check_assignable(const Container& sequence, std::size_t position) {
  check_replaceable(existing_part(sequence.instance(), Link::index, position));
  check_unused(sequence.view_to_change().index(position).value());
}

void assign_element(const Container& sequence, std::size_t position, const Incoming& value) {
  Conversion conversion;
  const View element = value.to(*sequence.type().elem(), conversion);
  conversion.finish();
  const Result<View> place = sequence.view().index(position);
  sequence.replace(place.value_or({}), existing_part(sequence.instance(), Link::index, position),
                   [&] { sequence.view().set_index(position, element).value(); });
  sequence.finish(conversion);
}

/// Assigns each of a list of values to one of as many positions or, if one is refused, none.
Owned assign_elements(PyObject* object, PyObject* arguments) {
  PyObject *subscripts = nullptr, *values = nullptr;
  if (!PyArg_UnpackTuple(arguments, "_assign", 2, 2, &subscripts, &values)) throw Raised();
  const Owned items = checked(PySequence_Tuple(values));
  const Container sequence(object);
  std::vector<std::size_t> positions;
  std::vector<PyObject*> changes;
  Py_ssize_t at = 0;
  for (PyObject* item : items_in(items)) {
    const auto position = static_cast<std::size_t>(index_in(checked(PySequence_GetItem(subscripts, at++)).get()));
    if (is_element(sequence, position, item)) continue;
    positions.push_back(position);
    changes.push_back(item);
  }
  Conversion conversion;
  const auto prepared = prepare(conversion, changes, *sequence.type().elem());
  conversion.finish();
  for (const std::size_t position : positions) check_assignable(sequence, position);
  keep_all(&sequence.instance(), conversion.referents);
  for (std::size_t each = 0; each < changes.size(); ++each) assign_element(sequence, positions[each], prepared[each]);
  sequence.finish(conversion);
  return none();
}

int assign_subscript(PyObject* object, PyObject* subscript, PyObject* value) {
  return guarded([&] {
    if (!value) return checked(PyObject_CallMethod(object, "_delete", "(O)", subscript)), 0;
    if (PySlice_Check(subscript)) return checked(PyObject_CallMethod(object, "_set_slice", "OO", subscript, value)), 0;
    Py_ssize_t position = index_in(subscript);
    if (store_number(instance_at(object), position, value)) return 0;
    const Container sequence(object);
    if (!adjust(sequence, position)) return -1;
    if (is_element(sequence, position, value)) return 0;
    if (moves_early(value, *sequence.type().elem())) check_assignable(sequence, position);
    assign_element(sequence, position, {Owned(value)});
    return 0;
  });
}

Py_ssize_t sequence_length(PyObject* object) {
  return guarded_read([&] { return length_of(Container(object)); });
}

/// A linked list is gone through once, where indexing would start again for each element.
PyObject* iterate_sequence(PyObject* object) {
  return guarded_read([&] {
    const Container sequence(object);
    const auto* operations = sequence.type().operations<IlkSequenceOperations>();
    if (!operations || operations->data || operations->at) return checked(PySeqIter_New(object));
    const Pin pin(sequence.instance(), Pin::reading_call);
    const Owned items = checked(PyList_New(0));
    std::size_t position = 0;
    for (const View element : sequence.view().elements().value()) {
      const Owned item = read_part(sequence.instance(), Link::index, position++, element);
      Instance* part = as_instance(item.get());
      if (part && part->is_part() && part->owner == sequence.instance().object()) note_found(*part);
      checked(PyList_Append(items.get(), item.get()));
    }
    return checked(PyObject_GetIter(items.get()));
  });
}

/// What adding `count` elements at the end may move.
Upheaval growth(View sequence, std::size_t count) {
  const auto* operations = sequence.type().operations<IlkSequenceOperations>();
  if (!operations || !operations->data) return Upheaval(View());
  const std::size_t length = sequence.len().value();
  return Upheaval(sequence, length + count <= sequence.cap().value_or(0) ? length : 0);
}

void check_room(Container& sequence, std::size_t count) { static_cast<void>(growth(sequence.view_to_resize(), count)); }

void add_element(Container& sequence, const Incoming& value) {
  Conversion conversion;
  const View element = value.to(*sequence.type().elem(), conversion);
  conversion.finish();
  const View view = sequence.view_to_resize();
  const Upheaval upheaval = growth(view, 1);
  view.append(element).value();
  sequence.finish(conversion);
}

Owned append_element(PyObject* object, PyObject* value) {
  Container sequence(object);
  if (moves_early(value, *sequence.type().elem())) check_room(sequence, 1);
  add_element(sequence, {Owned(value)});
  return none();
}

/// Appends values, once it is known that each converts and that there can be room for all.
Owned append_elements(PyObject* object, PyObject* values) {
  const Owned items = checked(PySequence_Tuple(values));
  if (items_in(items).empty()) return none();
  Container sequence(object);
  Conversion conversion;
  const auto prepared = prepare(conversion, items_in(items), *sequence.type().elem());
  conversion.finish();
  check_room(sequence, prepared.size());
  for (const Incoming& each : prepared) add_element(sequence, each);
  sequence.finish(conversion);
  return none();
}

/// Moves elements about, each with the instance that stands for it.
class Rearrangement {
 public:
  explicit Rearrangement(Container& sequence)
      : instance_(sequence.instance()), swapper_(swapper(sequence.view_to_resize()).value()) {}

  void swap(std::size_t a, std::size_t b) {
    swapper_(a, b).value();
    Instance* const parts[] = {existing_part(instance_, Link::index, a), existing_part(instance_, Link::index, b)};
    if (parts[0]) set_step(*parts[0], b);
    if (parts[1]) set_step(*parts[1], a);
  }

  /// Puts the elements from `middle` up to `last` before those from `first`.
  void rotate(std::size_t first, std::size_t middle, std::size_t last) {
    for (std::size_t next = middle; first != next && middle != last;) {
      swap(first++, next++);
      if (next == last) {
        next = middle;
      } else if (first == middle) {
        middle = next;
      }
    }
  }

 private:
  Instance& instance_;
  Swapper swapper_;
};

std::pair<std::size_t, std::size_t> range_in(const Container& sequence, Py_ssize_t first, Py_ssize_t last) {
  if (first < 0 || first > last || last > length_of(sequence)) raise(PyExc_IndexError, "index out of range");
  return {first, last};
}

/// Raises unless the elements from a position on may be moved.
Owned check_movable(PyObject* object, PyObject* position) {
  Container sequence(object);
  const auto [first, last] = range_in(sequence, index_in(position), length_of(sequence));
  if (first == last) return none();
  const Rearrangement rehearsal(sequence);
  check_unused(sequence.view(), first);
  return none();
}

Owned rotate_elements(PyObject* object, PyObject* arguments) {
  Py_ssize_t from = 0, to = 0;
  if (!PyArg_ParseTuple(arguments, "nn", &from, &to)) throw Raised();
  Container sequence(object);
  const auto [first, middle] = range_in(sequence, from, to);
  if (first == middle) return none();
  Rearrangement rearrangement(sequence);
  const Upheaval upheaval(sequence.view(), first);
  rearrangement.rotate(first, middle, length_of(sequence));
  return none();
}

/// Puts at each position the element that was at `order[position]`.
Owned permute_elements(PyObject* object, PyObject* list) {
  const Owned items = checked(PySequence_Tuple(list));
  std::vector<std::size_t> order;
  for (Py_ssize_t at = 0; at < PyTuple_GET_SIZE(items.get()); ++at)
    order.push_back(index_in(PyTuple_GET_ITEM(items.get(), at)));
  Container sequence(object);
  if (static_cast<Py_ssize_t>(order.size()) != length_of(sequence))
    raise(PyExc_ValueError, "the sequence changed meanwhile");
  Rearrangement rearrangement(sequence);
  const Upheaval upheaval(sequence.view());
  for (std::size_t start = 0; start < order.size(); ++start) {
    for (std::size_t at = start; order.at(at) != at;) {
      const std::size_t source = std::exchange(order[at], at);
      if (source == start) break;
      rearrangement.swap(std::exchange(at, source), source);
    }
  }
  return none();
}

/// Removes a range. With `is_taken`, the instances for its elements go on with their values.
Owned remove_elements(PyObject* object, PyObject* arguments) {
  Py_ssize_t from = 0, to = 0;
  int is_taken = 0;
  if (!PyArg_ParseTuple(arguments, "nnp", &from, &to, &is_taken)) throw Raised();
  Container sequence(object);
  const auto [first, last] = range_in(sequence, from, to);
  const View view = sequence.view_to_resize();
  const auto* operations = sequence.type().operations<IlkSequenceOperations>();
  if (!operations || !operations->resize)
    raise(Error(ErrorKind::unsupported, std::string(sequence.type().name()) + " cannot change its length"));
  const std::size_t length = length_of(sequence), rest = length - (last - first);
  const Upheaval upheaval(view, first);
  if (last != length && first != last) Rearrangement(sequence).rotate(first, last, length);
  for (std::size_t position = rest; position < length && sequence.instance().dependents; ++position) {
    Instance* part = existing_part(sequence.instance(), Link::index, position);
    if (part && is_taken) hand_over(part, view.index(position).value());
    if (part && !is_taken) detach_part(*part, {});
  }
  view.set_len(rest).value();
  return none();
}

void set_up_sequences(PyObject* module) {
  static PyMethodDef methods[] = {
      {"append", exposed<append_element>, METH_O, "append($self, value, /)\n--\n\nAdds a value at the end."},
      {"_extend", exposed<append_elements>, METH_O, nullptr},
      {"_assign", exposed<assign_elements>, METH_VARARGS, nullptr},
      {"_check_movable", exposed<check_movable>, METH_O, nullptr},
      {"_rotate", exposed<rotate_elements>, METH_VARARGS, nullptr},
      {"_permute", exposed<permute_elements>, METH_O, nullptr},
      {"_remove", exposed<remove_elements>, METH_VARARGS, nullptr},
      {}};
  PyType_Slot slots[] = {{Py_sq_length, slot(sequence_length)},
                         {Py_sq_item, slot(sequence_item)},
                         {Py_mp_subscript, slot(sequence_subscript)},
                         {Py_mp_ass_subscript, slot(assign_subscript)},
                         {Py_tp_iter, slot(iterate_sequence)},
                         {Py_bf_getbuffer, slot(export_buffer)},
                         {Py_bf_releasebuffer, slot(release_buffer)},
                         {Py_tp_methods, methods},
                         {}};
  add_class(module, {"ilk._ilk.SequenceBase", 0, 0, Py_TPFLAGS_BASETYPE, slots}, root_class);
}

const Addition sequence_addition(nullptr, nullptr, set_up_sequences);

}  // namespace

void use_sequence_slots(PyTypeObject* python_class) noexcept { python_class->tp_as_sequence->sq_item = sequence_item; }

}  // namespace ilk::python
