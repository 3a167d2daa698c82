// Reloading and migration. `ilk._reload` adds what is Python's own: containers, and subclasses.
#include "classes.hpp"
#include "conversion.hpp"

namespace ilk::python {
namespace {

Owned reload_module(PyObject*, PyObject* arguments) {
  PyObject* module = nullptr;
  const char* name = nullptr;
  if (!PyArg_ParseTuple(arguments, "Os", &module, &name)) throw Raised();
  return module_object(reload(module_in(module)).value(), name);
}

Owned module_has_changed(PyObject*, PyObject* module) { return boolean(module_in(module).has_changed()); }

Owned is_native_class(PyObject*, PyObject* python_class) {
  return boolean(PyType_Check(python_class) && is_native(reinterpret_cast<PyTypeObject*>(python_class)));
}

Owned newest_class(PyObject*, PyObject* python_class) {
  if (python_class == reinterpret_cast<PyObject*>(root_class)) return Owned(python_class);
  return Owned(class_for(newest(type_in(python_class)).value()));
}

/// Of an instance of a Python subclass, this is its C++ base alone.
Value value_to_migrate(PyObject* object, Conversion& conversion) {
  const View view = conversion.natural(object, Pin::reading_call);
  if (!as_instance(object) || is_native(Py_TYPE(object))) return Value(view);
  Value base = in_place(view).cast(*nearest_info(Py_TYPE(object))->type).value();
  // Its new base will be a copy, whose pointers would still lead into the migrated value.
  if (holds_pointers(base.type())) {
    raise(Error(ErrorKind::unsupported, std::string("cannot migrate this ") + Py_TYPE(object)->tp_name +
                                            ": it is a Python subclass of a class that may hold raw pointers"));
  }
  return base.dynamic().value().type() == base.type() ? base : base.copy().value();
}

using Positions = std::unordered_map<PyObject*, Py_ssize_t>;

/// The position of the outermost object that `instance` is a part of, among those that are migrated.
std::optional<Py_ssize_t> find_whole(Instance& instance, const Positions& positions) {
  std::optional<Py_ssize_t> whole;
  for (Instance* part = &instance; part->is_part(); part = &part->parent()) {
    if (const auto found = positions.find(part->owner); found != positions.end()) whole = found->second;
  }
  return whole;
}

/// Only what a shared pointer leads to is still the same object in the copy of its whole.
void refuse_if_parted(Instance& instance, const Positions& positions) {
  if (!find_whole(instance, positions)) return;
  const Type* slot = instance.slot;
  while (slot->kind() == Kind::optional) slot = slot->elem();
  if (slot->kind() == Kind::interface || (slot->kind() == Kind::pointer && !slot->has_shape(ILK_SHAPE_UNIQUE))) return;
  raise(Error(ErrorKind::lifetime, "cannot migrate this " + std::string(instance.type().name()) +
                                       ": it is part of another of the objects, and would become a separate copy"));
}

bool is_superseded(const Type& type) {
  const Result<const Type&> now = newest(type);
  return !now || *now != type;
}

/// Has `made` keep what `old` does, and the new versions of those, to which its raw pointers now lead.
void keep_referents(Instance& made, Instance& old, const Positions& positions, PyObject* results) {
  std::vector<Owned> referents, kept;
  add_referents(old, referents);
  for (Owned& referent : referents) {
    Instance* instance = as_instance(referent.get());
    std::optional<Py_ssize_t> successor = instance ? find_whole(*instance, positions) : std::nullopt;
    if (const auto found = positions.find(referent.get()); !successor && found != positions.end())
      successor = found->second;
    if (successor) kept.emplace_back(PyList_GET_ITEM(results, *successor));
    // Nothing new can point to an object of an old class, and keeping it would keep every generation's.
    if (!successor || !instance || !is_superseded(instance->type())) kept.push_back(std::move(referent));
  }
  keep_all(&made, kept);
}

/// Migrates a tuple of instances and enumerators as one graph. Another tuple has the class that each is to have.
Owned migrate_objects(PyObject*, PyObject* arguments) {
  PyObject *objects = nullptr, *classes = nullptr;
  int allow_loss = 0;
  if (!PyArg_ParseTuple(arguments, "O!O!p", &PyTuple_Type, &objects, &PyTuple_Type, &classes, &allow_loss))
    throw Raised();
  const Py_ssize_t count = PyTuple_GET_SIZE(objects);
  Conversion conversion;
  std::vector<Value> values;
  Positions positions;
  for (Py_ssize_t at = 0; at < count; ++at) positions.emplace(PyTuple_GET_ITEM(objects, at), at);
  bool calls_back = false;
  for (PyObject* object : std::span(PySequence_Fast_ITEMS(objects), static_cast<std::size_t>(count))) {
    values.push_back(value_to_migrate(object, conversion));
    if (Instance* instance = as_instance(object)) {
      if (!allow_loss) refuse_if_parted(*instance, positions);
      calls_back |= is_calling_back(*instance);
    }
  }
  const MigrateOptions options{.allow_loss = allow_loss != 0};
  values = count == 1 ? std::vector{migrate(values[0], options).value()}
                      : migrate(View(values), options).value().as<std::vector<Value>>().value();

  Owned results = checked(PyList_New(0));
  for (Py_ssize_t at = 0; at < count; ++at) {
    Value& value = values[static_cast<std::size_t>(at)];
    PyObject* subclass = PyTuple_GetItem(classes, at);
    if (!subclass) throw Raised();
    Owned made;
    if (subclass == Py_None || value.is_void()) {
      made = to_python(std::move(value));
    } else {
      static_cast<void>(type_in(subclass));  // Raises for what is no subclass.
      made = checked(new_unmade(reinterpret_cast<PyTypeObject*>(subclass), nullptr, nullptr));
      construct_copy(instance_at(made.get()), value);
    }
    checked(PyList_Append(results.get(), made.get()));
  }
  for (Py_ssize_t at = 0; at < count; ++at) {
    Instance *made = as_instance(PyList_GET_ITEM(results.get(), at)), *old = as_instance(PyTuple_GET_ITEM(objects, at));
    if (!made || !old) continue;
    keep_referents(*made, *old, positions, results.get());
    if (calls_back) mark_calling_back(*made);
  }
  return results;
}

PyMethodDef reload_functions[] = {{"reload", exposed<reload_module>, METH_VARARGS, nullptr},
                                  {"has_changed", exposed<module_has_changed>, METH_O, nullptr},
                                  {"is_native_class", exposed<is_native_class>, METH_O, nullptr},
                                  {"newest_class", exposed<newest_class>, METH_O, nullptr},
                                  {"migrate", exposed<migrate_objects>, METH_VARARGS, nullptr},
                                  {}};
const Addition reload_addition(reload_functions);

}  // namespace
}  // namespace ilk::python
