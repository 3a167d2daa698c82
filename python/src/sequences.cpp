// The primitives of arrays and slices, and their buffers.
#include "containers.hpp"

#include "classes.hpp"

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

PyObject* sequence_item(PyObject* object, Py_ssize_t position) {
  return guarded([&] {
    const Container sequence(object);
    return adjust(sequence, position) ? element_at(sequence, position) : Owned();
  });
}

PyObject* sequence_subscript(PyObject* object, PyObject* subscript) {
  if (PySlice_Check(subscript)) return PyObject_CallMethod(object, "_get_slice", "(O)", subscript);
  return guarded([&] { return Owned::adopt(sequence_item(object, index_in(subscript))); });
}

/// Whether `value` stands for the element at `position`, so that assigning it there changes nothing.
bool is_element(const Container& sequence, std::size_t position, PyObject* value) {
  const Instance* given = as_instance(value);
  return given && given == existing_part(sequence.instance(), Link::index, position) && !sequence.view().is_read_only();
}

/// `ready` is the value, if it has been converted already.
void assign_element(const Container& sequence, std::size_t position, PyObject* value, std::optional<View> ready) {
  Conversion conversion;
  const View element = ready ? *ready : conversion.to(value, *sequence.type().elem());
  conversion.unpin();
  const Result<View> place = sequence.view().index(position);
  sequence.replace(place.value_or({}), existing_part(sequence.instance(), Link::index, position),
                   [&] { sequence.view().set_index(position, element).value(); });
  sequence.finish(conversion);
}

/// Raises if a buffer or a call is using what lies in `place`, from its element `first` on.
void check_unused(View place, std::size_t first = 0) { const Upheaval rehearsal(place, first); }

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
  const auto prepared = conversion.prepare(changes, *sequence.type().elem());
  conversion.unpin();
  for (const std::size_t position : positions) {
    check_replaceable(existing_part(sequence.instance(), Link::index, position));
    check_unused(sequence.view().index(position).value());
  }
  keep_all(&sequence.instance(), conversion.referents);
  for (std::size_t each = 0; each < changes.size(); ++each)
    assign_element(sequence, positions[each], changes[each], prepared[each]);
  sequence.finish(conversion);
  return none();
}

int assign_subscript(PyObject* object, PyObject* subscript, PyObject* value) {
  return guarded([&] {
    if (!value) return checked(PyObject_CallMethod(object, "_delete", "(O)", subscript)), 0;
    if (PySlice_Check(subscript)) return checked(PyObject_CallMethod(object, "_set_slice", "OO", subscript, value)), 0;
    const Container sequence(object);
    Py_ssize_t position = index_in(subscript);
    if (!adjust(sequence, position)) return -1;
    if (!is_element(sequence, position, value)) assign_element(sequence, position, value, std::nullopt);
    return 0;
  });
}

Py_ssize_t sequence_length(PyObject* object) {
  return guarded([&] { return length_of(Container(object)); });
}

/// A linked list is gone through once, where indexing would start again for each element.
PyObject* iterate_sequence(PyObject* object) {
  return guarded([&] {
    const Container sequence(object);
    const auto* operations = sequence.type().operations<IlkSequenceOperations>();
    if (!operations || operations->data || operations->at) return checked(PySeqIter_New(object));
    const Pin pin(sequence.instance(), Pin::reading_call);
    const Owned items = checked(PyList_New(0));
    std::size_t position = 0;
    for (const View element : sequence.view().elements().value())
      checked(PyList_Append(items.get(), read_part(sequence.instance(), Link::index, position++, element).get()));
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

/// `ready` is the value, if it has been converted already.
void add_element(Container& sequence, PyObject* value, std::optional<View> ready) {
  Conversion conversion;
  const View element = ready ? *ready : conversion.to(value, *sequence.type().elem());
  conversion.unpin();
  const View view = sequence.view_to_resize();
  const Upheaval upheaval = growth(view, 1);
  view.append(element).value();
  sequence.finish(conversion);
}

Owned append_element(PyObject* object, PyObject* value) {
  Container sequence(object);
  add_element(sequence, value, std::nullopt);
  return none();
}

/// Appends values, once it is known that each converts and that there can be room for all.
Owned append_elements(PyObject* object, PyObject* values) {
  const Owned items = checked(PySequence_Tuple(values));
  if (items_in(items).empty()) return none();
  Container sequence(object);
  Conversion conversion;
  const auto prepared = conversion.prepare(items_in(items), *sequence.type().elem());
  conversion.unpin();
  static_cast<void>(growth(sequence.view_to_resize(), prepared.size()));
  for (std::size_t at = 0; at < prepared.size(); ++at) add_element(sequence, items_in(items)[at], prepared[at]);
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

/// What one exported buffer needs until it is released.
struct Export {
  explicit Export(Instance& instance) : pin(instance, Pin::buffer) {}

  Pin pin;
  std::optional<Window> window;
  std::vector<Py_ssize_t> shape;
  std::vector<Py_ssize_t> strides;
};

int export_buffer(PyObject* object, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  return guarded([&] {
    const Container sequence(object);
    const View view = sequence.view();
    const auto* operations = view.type().operations<IlkSequenceOperations>();
    auto exported = std::make_unique<Export>(sequence.instance());
    const Type* element = view.type().elem();
    exported->shape.push_back(length_of(sequence));
    exported->strides.push_back(static_cast<Py_ssize_t>(element->size()));
    for (; element->kind() == Kind::array; element = element->elem()) {
      exported->shape.push_back(static_cast<Py_ssize_t>(element->len()));
      exported->strides.push_back(static_cast<Py_ssize_t>(element->elem()->size()));
    }
    const std::string name(view.type().name());
    if (!buffer_format(*element) || (operations && !operations->data))
      raise(PyExc_BufferError, name + " does not hold numbers side by side");
    const bool is_read_only = view.is_read_only() || view.type().is_elem_const();
    if (is_read_only && (flags & PyBUF_WRITABLE)) raise(PyExc_BufferError, "this " + name + " is read-only");
    if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS && exported->shape.size() > 1)
      raise(PyExc_BufferError, name + " is in C order");
    void* data = operations ? operations->data(operations, view.address()) : view.address();
    if (exported->shape[0] != 0) exported->window.emplace(data, nullptr);
    *buffer = {.buf = data ? data : view.address(),
               .obj = Py_NewRef(object),
               .len = exported->shape[0] * exported->strides[0],
               .itemsize = static_cast<Py_ssize_t>(element->size()),
               .readonly = is_read_only,
               .ndim = flags & PyBUF_ND ? static_cast<int>(exported->shape.size()) : 1,
               .format = flags & PyBUF_FORMAT ? const_cast<char*>(buffer_format(*element)) : nullptr,
               .shape = flags & PyBUF_ND ? exported->shape.data() : nullptr,
               .strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? exported->strides.data() : nullptr,
               .suboffsets = nullptr,
               .internal = nullptr};
    buffer->internal = exported.release();
    return 0;
  });
}

void release_buffer(PyObject*, Py_buffer* buffer) { delete static_cast<Export*>(buffer->internal); }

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
}  // namespace ilk::python
