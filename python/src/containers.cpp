// Containers in general, and the primitives of maps and sets.
#include "containers.hpp"

#include "classes.hpp"

namespace ilk::python {
namespace {

const Type* container_base_of(const Type& type) {
  if (is_container(type)) return &type;
  for (const Base& base : type.bases()) {
    if (const Type* found = container_base_of(*base.type)) return found;
  }
  return nullptr;
}

std::uintptr_t step_to(View value) noexcept { return reinterpret_cast<std::uintptr_t>(value.address()); }

/// The value that a map has for a key, or a set's own key. Nothing if it is absent, as a key of another type is.
std::optional<View> look_up(const Container& container, Conversion& conversion, PyObject* key, View& converted) {
  const auto is_absence = [](ErrorKind kind) {
    return kind == ErrorKind::no_such_key || kind == ErrorKind::wrong_type || kind == ErrorKind::out_of_range ||
           kind == ErrorKind::null_value;
  };
  const Type& type = *container.type().key();
  try {
    converted = takes_ownership(type) ? conversion.natural(key) : conversion.to(key, type);
    if (!converted.type().is_scalar() && converted.type() != type && converted.kind() != Kind::string &&
        type.is_copyable())
      converted = conversion.hold(conversion.make(key, type));
  } catch (const Exception& failure) {
    if (is_absence(failure.error().kind())) return std::nullopt;
    throw;
  }
  converted = View(Raw{converted.raw().tag & ~Raw::movable, converted.raw().payload});
  conversion.finish();
  const Result<View> found = container.view().at(converted);
  if (!found && !is_absence(found.error().kind())) raise(found.error());
  return found ? std::optional(*found) : std::nullopt;
}

[[noreturn]] void raise_missing(PyObject* key) {
  PyErr_SetObject(PyExc_KeyError, checked(PyTuple_Pack(1, key)).get());
  throw Raised();
}

Owned read_value(const Container& map, PyObject* key, View converted, View value) {
  if (Owned plain = plain_to_python(value)) return plain;
  Conversion conversion;
  const Value own_key = map.type().key()->is_copyable() && converted.type() != *map.type().key()
                            ? conversion.make(key, *map.type().key())
                            : Value(converted);
  return read_part(map.instance(), Link::key, step_to(value), value, own_key);
}

/// A key cannot be changed in place, so Python gets a copy.
Owned copy_out(const Container& container, View place) {
  if (Owned plain = plain_to_python(place)) return plain;
  const bool is_opened =
      place.kind() == Kind::pointer || place.kind() == Kind::interface || !place.type().is_copyable();
  return to_python((is_opened ? value_at(place) : place.copy()).value(), {&container.instance()});
}

Py_ssize_t container_length(PyObject* object) {
  return guarded([&] { return static_cast<Py_ssize_t>(Container(object).view().len().value()); });
}

int keyed_contains(PyObject* object, PyObject* key) {
  return guarded([&] {
    Conversion conversion;
    View converted;
    return static_cast<int>(look_up(Container(object), conversion, key, converted).has_value());
  });
}

PyObject* map_item(PyObject* object, PyObject* key) {
  return guarded([&] {
    const Container map(object);
    Conversion conversion;
    View converted;
    const std::optional<View> value = look_up(map, conversion, key, converted);
    if (!value) raise_missing(key);
    const Pin pin(map.instance(), Pin::reading_call);
    return read_value(map, key, converted, *value);
  });
}

/// Gives whether the key was there. With `is_taken`, an instance for its value goes on with that value.
bool erase_key(PyObject* object, PyObject* key, bool is_taken) {
  Container container(object);
  Conversion conversion;
  View converted;
  const std::optional<View> value = look_up(container, conversion, key, converted);
  if (!value) return false;
  const View view = container.view_to_resize();
  const Upheaval upheaval = Upheaval::ending(*value);
  Instance* part = existing_part(container.instance(), Link::key, step_to(*value));
  if (is_taken) hand_over(part, *value);
  if (part && !is_taken) detach_part(*part, {});
  return view.erase(converted).value();
}

int assign_map_item(PyObject* object, PyObject* key, PyObject* value) {
  return guarded([&] {
    if (!value) return erase_key(object, key, false) ? 0 : (raise_missing(key), -1);
    Container map(object);
    Conversion conversion;
    const View its_key = conversion.to(key, *map.type().key());
    const auto find_part = [&](const Result<View>& place) {
      return place ? existing_part(map.instance(), Link::key, step_to(*place)) : nullptr;
    };
    const View probe(Raw{its_key.raw().tag & ~Raw::movable, its_key.raw().payload});
    const bool is_multi = map.type().has_shape(ILK_SHAPE_MULTI);
    if (Instance* given = as_instance(value);
        given && !is_multi && given == find_part(map.view().at(probe)) && !map.view().is_read_only())
      return 0;
    if (moves_early(value, *map.type().elem())) {
      check_converts(its_key, *map.type().key());
      if (const Result<View> place = map.view_to_change().at(probe); place && !is_multi) {
        check_replaceable(find_part(place));
        check_unused(*place);
      } else {
        check_resizable(map.instance());
      }
    }
    const View its_value = conversion.to(value, *map.type().elem());
    conversion.finish();
    if (const Result<View> place = map.view().at(probe); place && !is_multi) {
      map.replace(*place, find_part(place), [&] { map.view().put(its_key, its_value).value(); });
    } else {
      map.view_to_resize().put(its_key, its_value).value();
    }
    map.finish(conversion);
    return 0;
  });
}

Owned discard_key(PyObject* object, PyObject* key) { return boolean(erase_key(object, key, true)); }

Owned add_key(PyObject* object, PyObject* key) {
  Container set(object);
  Conversion conversion;
  const View converted = conversion.to(key, *set.type().key());
  conversion.finish();
  set.view_to_resize().insert(converted).value();
  set.finish(conversion);
  return none();
}

/// The first `limit` keys, or all if it is None.
Owned list_keys(PyObject* object, PyObject* limit) {
  const Container container(object);
  const Pin pin(container.instance(), Pin::reading_call);
  const Py_ssize_t most = limit == Py_None ? PY_SSIZE_T_MAX : checked(PyLong_AsSsize_t(limit));
  Owned keys = checked(PyList_New(0));
  const auto add = [&](View key) {
    checked(PyList_Append(keys.get(), copy_out(container, key).get()));
    return PyList_GET_SIZE(keys.get()) < most;
  };
  if (container.type().kind() == Kind::map) {
    for (const Entry entry : container.view().entries().value()) {
      if (!add(entry.key)) break;
    }
  } else {
    for (const View key : container.view().elements().value()) {
      if (!add(key)) break;
    }
  }
  return keys;
}

/// Copies of the values of a multimap, which its keys do not lead to. None for any other map.
Owned list_repeated_values(PyObject* object, PyObject*) {
  const Container map(object);
  if (!map.type().has_shape(ILK_SHAPE_MULTI)) return none();
  const Pin pin(map.instance(), Pin::reading_call);
  Owned values = checked(PyList_New(0));
  for (const View value : map.view().elements().value())
    checked(PyList_Append(values.get(), copy_out(map, value).get()));
  return values;
}

Owned clear_keys(PyObject* object, PyObject*) {
  Container container(object);
  const View view = container.view_to_resize();
  const Upheaval upheaval(view);
  view.clear().value();
  return none();
}

void set_up_keyed(PyObject* module) {
  static PyMethodDef methods[] = {
      {"_keys", exposed<list_keys>, METH_O, nullptr},
      {"_repeated_values", exposed<list_repeated_values>, METH_NOARGS, nullptr},
      {"_add", exposed<add_key>, METH_O, nullptr},
      {"_discard", exposed<discard_key>, METH_O, nullptr},
      {"clear", exposed<clear_keys>, METH_NOARGS, "clear($self, /)\n--\n\nRemoves everything."},
      {}};
  PyType_Slot keyed[] = {
      {Py_sq_length, slot(container_length)}, {Py_sq_contains, slot(keyed_contains)}, {Py_tp_methods, methods}, {}};
  PyType_Slot map[] = {{Py_mp_subscript, slot(map_item)}, {Py_mp_ass_subscript, slot(assign_map_item)}, {}};
  PyTypeObject* base = add_class(module, {"ilk._ilk.KeyedBase", 0, 0, Py_TPFLAGS_BASETYPE, keyed}, root_class);
  add_class(module, {"ilk._ilk.MapBase", 0, 0, Py_TPFLAGS_BASETYPE, map}, base);
}

const Addition keyed_addition(nullptr, nullptr, set_up_keyed);

}  // namespace

Container::Container(PyObject* object) : object_(object) {
  const View whole = view_of(instance());
  if (is_container(whole.type())) return;
  const Type* base = container_base_of(*nearest_info(Py_TYPE(object))->type);
  if (!base) raise(PyExc_TypeError, std::string(whole.type().name()) + " is not a container");
  const Value part = in_place(whole).cast(*base).value();
  object_ = read_field(instance(), whole, in_place(part));
}

View Container::view_to_change() const {
  const View container = view();
  if (container.is_read_only())
    raise(Error(ErrorKind::read_only, "this " + std::string(type().name()) + " is read-only"));
  return container;
}

View Container::view_to_resize() {
  const View container = view_to_change();
  if (!pin_) check_resizable(instance());
  if (!pin_) pin_.emplace(instance(), Pin::reading_call);
  return container;
}

void Container::finish(Conversion& conversion) const {
  conversion.commit();
  keep_all(&instance(), conversion.referents);
  if (conversion.calls_back) mark_calling_back(instance());
}

void hand_over(Instance* part, View place) {
  if (!part || !find_address(*part)) return;
  const View source = part->slot->has_shape(ILK_SHAPE_UNIQUE) ? place : View(part->value);
  detach_part(*part, (source.is_read_only() ? source.copy() : value_at(source.movable())).value());
}

Owned container_base(const Type& type) {
  return imported("ilk._containers", type.kind() == Kind::map   ? "Mapping"
                                     : type.kind() == Kind::set ? "Set"
                                                                : "Sequence");
}

}  // namespace ilk::python
