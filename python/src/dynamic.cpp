// What only the value knows: the attributes of run-time classes, and calls with no declared parameters.
#include "classes.hpp"

#include <ilk/classes/shim_methods.hpp>

#include "foreign.hpp"
#include "function.hpp"

namespace ilk::python {
namespace {

using Objects = std::span<PyObject* const>;

/// Python has its own rules for these, or gets them from what every object can do.
bool is_reserved(std::string_view name) {
  static constexpr std::string_view names[] = {
      "__new__",      "__init__",         "__init_subclass__", "__slots__",      "__dict__",          "__class__",
      "__getattr__",  "__getattribute__", "__setattr__",       "__delattr__",    "__set_name__",      "__eq__",
      "__hash__",     "__repr__",         "__call__",          "__doc__",        "__module__",        "__name__",
      "__qualname__", "__mro__",          "__bases__",         "__subclasses__", Reference::slot_name};
  return std::ranges::find(names, name) != std::end(names);
}

Owned get_dynamic(PyObject* object, PyObject* name) {
  const std::string_view text = text_in(name);
  if (text.find_first_of(".[") != std::string_view::npos || is_reserved(text))
    raise(Error(ErrorKind::no_such_member, "there is no attribute " + in_quotes(text)));
  Instance* instance = as_instance(object);
  if (!instance && !type_in(object).is_run_time_class()) {
    raise(
        Error(ErrorKind::no_such_member, std::string(type_in(object).name()) + " has no attribute " + in_quotes(text)));
  }
  if (!instance) return to_python(type_in(object).get(text).value());
  Conversion conversion;
  const View view = conversion.natural(object);
  Result<Value> value = is_native(Py_TYPE(object)) ? view.get(text) : dict_get(view, text);
  if (!value && !is_native(Py_TYPE(object))) value = super(view.type(), view).get(text);
  conversion.unpin();
  return to_python(std::move(value).value(), {instance});
}

Owned get_attribute(PyObject*, PyObject* arguments) {
  PyObject *object = nullptr, *name = nullptr;
  if (!PyArg_ParseTuple(arguments, "OU", &object, &name)) throw Raised();
  return get_dynamic(object, name);
}

/// Gives whether the class is a run-time class, and so has taken the attribute.
Owned set_class_attribute(PyObject*, PyObject* arguments) {
  PyTypeObject* python_class = nullptr;
  PyObject *name = nullptr, *value = nullptr;
  if (!PyArg_ParseTuple(arguments, "O!UO", &PyType_Type, &python_class, &name, &value)) throw Raised();
  if (!is_native(python_class) || !native_info(python_class).is_dynamic) return boolean(false);
  const Value stored = Conversion().stored(value, true);
  native_info(python_class).type->set(text_in(name), PyFunction_Check(value) ? method(stored) : stored).value();
  return boolean(true);
}

PyMethodDef dynamic_functions[] = {{"get_attribute", exposed<get_attribute>, METH_VARARGS, nullptr},
                                   {"set_class_attribute", exposed<set_class_attribute>, METH_VARARGS, nullptr},
                                   {}};
const Addition dynamic_addition(dynamic_functions);

/// The part of an object that has ilk's own behaviour. A Python subclass's would lead straight back to Python.
Value native_part(Conversion& conversion, PyObject* object) {
  const View view = conversion.natural(object);
  const bool is_subclass = as_instance(object) && !is_native(Py_TYPE(object));
  return is_subclass ? view.cast(*nearest_info(Py_TYPE(object))->type).value() : Value(view);
}

void add_own_equality(PyObject* dict) {
  set_item(
      dict, "__eq__", make_special_method("__eq__", 1, [](Objects objects, PyObject*) {
        Conversion conversion;
        return boolean(object_equal(native_part(conversion, objects[0]), native_part(conversion, objects[1])).value());
      }));
  set_item(dict, "__hash__", make_special_method("__hash__", 0, [](Objects objects, PyObject*) {
             Conversion conversion;
             return checked(PyLong_FromUnsignedLong(object_hash(native_part(conversion, objects[0])).value()));
           }));
}

/// A subclass calls these on its shim, as the class itself does not have them.
void add_protected_methods(const Type& type, PyObject* dict) {
  for (const std::string_view declared : protected_methods(type)) {
    const std::string name = identifier(declared);
    if (PyDict_GetItemString(dict, name.c_str())) continue;
    const auto body = [declared, name](Objects objects, PyObject* names) {
      if (is_native(Py_TYPE(objects[0])))
        raise(PyExc_TypeError, name + " is protected, so only a subclass can call it");
      const Value self(view_of(instance_at(objects[0])));
      return call_dynamic({&instance_at(objects[0]), objects.subspan(1), names}, [&](const Arguments& arguments) {
        return super(self.type(), self).call_with(declared, arguments);
      });
    };
    set_item(dict, name, make_special_method(name, -1, body));
  }
}

}  // namespace

bool is_stored_by_ilk(View instance, std::string_view name) {
  if (instance.type().find_member(name) || dict_get(instance, name)) return true;
  const Result<Value> attribute = instance.type().get(name);
  return attribute && (role_of(*attribute) == Role::property || role_of(*attribute) == Role::slot);
}

bool set_dynamic(Instance& instance, PyObject* name, PyObject* value) {
  const std::string_view text = text_in(name);
  const bool is_subclass = !is_native(Py_TYPE(instance.object()));
  if (is_reserved(text) ||
      (is_subclass && (instance.link == Link::unmade || !is_stored_by_ilk(view_of(instance), text))))
    return false;
  const Member* member = instance.type().find_member(text);
  if (member && !member->owner().is_run_time_class()) return false;  // Its own descriptor knows the rules of lifetime.
  Conversion conversion;
  const bool is_typed = member && value && member->type().kind() != Kind::interface;
  const Value stored = !value     ? Value()
                       : is_typed ? conversion.make(value, member->type())
                                  : conversion.stored(value, false);
  const View view = conversion.natural(instance.object());
  (value ? view.set(text, stored) : remove_attribute(view, text)).value();
  keep_all(&instance, conversion.referents);
  if (conversion.calls_back) mark_calling_back(instance);
  return true;
}

void add_dynamic_attributes(const Type& type, PyObject* dict) {
  const bool is_dynamic = type.is_run_time_class();
  if (has_own_equality(type) && !is_container(type) && !PyDict_GetItemString(dict, "__eq__")) add_own_equality(dict);
  if (is_dynamic ? dict_of(Class(type)).value().find("__call__") != nullptr
                 : type.kind() == Kind::func && !type.find_member("operator()")) {
    set_item(dict, "__call__", make_special_method("__call__", -1, [](Objects objects, PyObject* names) {
               Instance& self = instance_at(objects[0]);
               const Value callable(view_of(self));
               const bool is_subclass = !is_native(Py_TYPE(objects[0]));
               return call_dynamic({&self, objects.subspan(1), names}, [&](const Arguments& arguments) {
                 return is_subclass ? super(callable.type(), callable).call_with("__call__", arguments)
                                    : callable.invoke_with(arguments);
               });
             }));
  }
  if (!is_dynamic) return add_protected_methods(type, dict);
  const Owned attribute_class = imported("ilk._classes", "RunTimeAttribute");
  const Namespace own = dict_of(Class(type)).value();
  for (const Attribute& attribute : own) {
    if (!is_reserved(attribute.name))
      set_item(dict, attribute.name,
               checked(PyObject_CallOneArg(attribute_class.get(), make_text(attribute.name).get())));
  }
  set_item(dict, "__getattr__", make_special_method("__getattr__", 1, [](Objects objects, PyObject*) {
             return get_dynamic(objects[0], objects[1]);
           }));
  set_item(dict, "__dir__", make_special_method("__dir__", 0, [](Objects objects, PyObject*) {
             Owned names = checked(
                 PyObject_CallMethod(reinterpret_cast<PyObject*>(&PyBaseObject_Type), "__dir__", "(O)", objects[0]));
             const Namespace stored = dict_of(view_of(instance_at(objects[0]))).value_or({});
             for (const Attribute& attribute : stored)
               checked(PyList_Append(names.get(), make_text(attribute.name).get()));
             return names;
           }));
}

}  // namespace ilk::python
