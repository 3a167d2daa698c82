// The native halves of ilk.to_json, ilk.from_json and pickling. The rest is in _json.py.
#include <ilk/json.hpp>

#include "classes.hpp"
#include "conversion.hpp"

namespace ilk::python {
namespace {

/// For an instance of a Python subclass, a copy of its native base. Anything else is given as it is.
Owned native_base(PyObject*, PyObject* object) {
  if (!as_instance(object) || is_native(Py_TYPE(object))) return Owned(object);
  Conversion conversion;
  const View whole = in_place(conversion.natural(object, Pin::reading_call));
  return to_python(whole.cast(*nearest_info(Py_TYPE(object))->type).value().copy().value());
}

Owned write_json(PyObject*, PyObject* arguments) {
  PyObject* object = nullptr;
  json::WriteOptions options;
  int keeps_types = 0;
  if (!PyArg_ParseTuple(arguments, "OIp", &object, &options.indent, &keeps_types)) throw Raised();
  options.keeps_types = keeps_types != 0;
  Conversion conversion;
  const View value = as_instance(object) ? conversion.natural(object, Pin::reading_call)
                                         : conversion.hold(conversion.stored(object, true));
  return make_text(json::write(value, options).value());
}

std::string_view bytes_in(PyObject* text) {
  if (PyBytes_Check(text)) return {PyBytes_AS_STRING(text), static_cast<std::size_t>(PyBytes_GET_SIZE(text))};
  if (!PyUnicode_Check(text))
    raise(PyExc_TypeError, std::string("expected str or bytes, got ") + Py_TYPE(text)->tp_name);
  return text_in(text);
}

/// What a setter or `from_data` threw is raised as itself, so a note on it says where in the text that was.
[[noreturn]] void raise_with_place(const Error& error) {
  const Owned place = make_text(error.message());
  try {
    error.rethrow();
  } catch (...) {
    set_python_error();
  }
  PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  Py_XDECREF(PyObject_CallMethod(value, "add_note", "O", place.get()));
  PyErr_Restore(type, value, traceback);
  throw Raised();
}

Owned read_json(PyObject*, PyObject* arguments) {
  PyTypeObject* python_class = nullptr;
  PyObject* text = nullptr;
  int is_list = 0;
  int skips_unknown_keys = 0;
  if (!PyArg_ParseTuple(arguments, "O!Opp", &PyType_Type, &python_class, &text, &is_list, &skips_unknown_keys))
    throw Raised();
  const Type* enumeration = enum_in(python_class);
  const Type& named = enumeration ? *enumeration : type_in(reinterpret_cast<PyObject*>(python_class));
  const bool is_subclass = !enumeration && !is_native(python_class);
  if (is_list && is_subclass) raise(PyExc_TypeError, "a list cannot be read as a subclass that is written in Python");
  const bool is_referred_to = named.is_polymorphic() || named.is_run_time_class();
  const Type& type = !is_list ? named : slice_of(is_referred_to ? pointer_to(named).value() : named).value();

  Result<Value> read = json::read(type, bytes_in(text), {.skips_unknown_keys = skips_unknown_keys != 0});
  if (!read && read.error().kind() == ErrorKind::exception) raise_with_place(read.error());
  Value value = std::move(read).value();
  if (!is_subclass) return to_python(std::move(value));
  if (value.type() != named)
    raise(Error(ErrorKind::wrong_type, "the text holds a " + std::string(value.type().name())));
  Owned made = checked(new_unmade(python_class, nullptr, nullptr));
  construct_copy(instance_at(made.get()), value);
  return made;
}

void add_run_time_classes(const Class& base, std::vector<Class>& found) {
  for (const Class& each : base.subclasses()) {
    if (std::ranges::count(found, each) != 0) continue;
    found.push_back(each);
    add_run_time_classes(each, found);
  }
}

Class class_stored_as(std::string_view name) {
  if (const Type* type = find_type(name); type && answers_to(*type, name)) return *type;
  std::vector<Class> found;
  for (const Type* type : types()) {
    if (find_type(type->name()) == type) found.emplace_back(*type);
  }
  add_run_time_classes(object_class(), found);
  std::erase_if(found, [&](const Class& each) { return !answers_to(each, name); });
  if (found.size() == 1) return found[0];
  raise(Error(ErrorKind::no_such_type, found.empty()
                                           ? "no module that is loaded has a type of its own called " + in_quotes(name)
                                           : "several classes are called " + in_quotes(name)));
}

Owned find_stored_class(PyObject*, PyObject* name) { return Owned(class_for(class_stored_as(text_in(name)))); }

/// The name by which `find_stored_class` finds a native class; None for one that was written in Python.
Owned stored_class_name(PyObject*, PyObject* python_class) {
  if (!PyType_Check(python_class)) raise(PyExc_TypeError, "expected a class");
  const Type* type = enum_in(reinterpret_cast<PyTypeObject*>(python_class));
  if (!type && !is_native(reinterpret_cast<PyTypeObject*>(python_class))) return none();
  const std::string_view name = stored_name(type ? *type : type_in(python_class));
  class_stored_as(name);
  return make_text(name);
}

Owned reduce_instance(PyObject* object, PyObject*) {
  return checked(PyObject_CallOneArg(imported("ilk._json", "reduce").get(), object));
}

PyMethodDef json_functions[] = {{"native_base", exposed<native_base>, METH_O, nullptr},
                                {"write_json", exposed<write_json>, METH_VARARGS, nullptr},
                                {"read_json", exposed<read_json>, METH_VARARGS, nullptr},
                                {"find_stored_class", exposed<find_stored_class>, METH_O, nullptr},
                                {"stored_class_name", exposed<stored_class_name>, METH_O, nullptr},
                                {}};
PyMethodDef json_methods[] = {{"__reduce__", exposed<reduce_instance>, METH_NOARGS, nullptr}, {}};
const Addition json_addition(json_functions, json_methods);

}  // namespace
}  // namespace ilk::python
