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

/// Migrates a tuple of instances and enumerators as one graph. Another tuple has the class that each is to have.
Owned migrate_objects(PyObject*, PyObject* arguments) {
  PyObject *objects = nullptr, *classes = nullptr;
  int allow_loss = 0;
  if (!PyArg_ParseTuple(arguments, "O!O!p", &PyTuple_Type, &objects, &PyTuple_Type, &classes, &allow_loss))
    throw Raised();
  const Py_ssize_t count = PyTuple_GET_SIZE(objects);
  Conversion conversion;
  std::vector<Value> values;
  std::vector<Owned> referents;
  bool calls_back = false;
  for (PyObject* object : std::span(PySequence_Fast_ITEMS(objects), static_cast<std::size_t>(count))) {
    values.push_back(value_to_migrate(object, conversion));
    if (Instance* instance = as_instance(object)) {
      add_referents(*instance, referents);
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
    if (Instance* instance = as_instance(made.get())) {
      keep_all(instance, referents);
      if (calls_back) mark_calling_back(*instance);
    }
    checked(PyList_Append(results.get(), made.get()));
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
