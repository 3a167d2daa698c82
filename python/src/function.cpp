// The Python objects for functions and methods.
#include "function.hpp"

#include <structmember.h>

#include "classes.hpp"

namespace ilk::python {
namespace {

constinit PyTypeObject* function_class = nullptr;
constinit PyTypeObject* method_class = nullptr;

Owned new_function(PyTypeObject* python_class, vectorcallfunc vectorcall, FunctionState state) {
  auto kept = std::make_unique<FunctionState>(std::move(state));
  Owned made = checked(python_class->tp_alloc(python_class, 0));
  function_at(made.get()).vectorcall = vectorcall;
  function_at(made.get()).state = kept.release();
  return made;
}

void end_function(PyObject* object) {
  PyTypeObject* python_class = Py_TYPE(object);
  free_direct_calls(function_at(object));
  delete function_at(object).state;
  python_class->tp_free(object);
  Py_DECREF(python_class);
}

PyObject* bind_function(PyObject* method, PyObject* object, PyObject*) {
  return object && object != Py_None ? PyMethod_New(method, object) : Py_NewRef(method);
}

/// Having `__get__` is what makes `inspect` and `help` take an object for a routine.
PyObject* bind_nothing(PyObject* function, PyObject*, PyObject*) { return Py_NewRef(function); }

PyObject* call_body(PyObject* function, PyObject* const* arguments, std::size_t count, PyObject* names) {
  return guarded([&] { return function_at(function).state->body(all_arguments(arguments, count, names), names); });
}

Owned function_doc(const FunctionState& state) {
  std::string text;
  for (const Overload* overload : state.overloads) {
    if (!overload->is_constructor()) text += overload->result.spelling() + " ";
    text += overload->signature() + "\n";
    if (!overload->metadata->doc.empty()) text.append("    ").append(overload->metadata->doc).append("\n");
  }
  return text.empty() ? none() : make_text(text.substr(0, text.size() - 1));
}

/// For each overload: whether it takes an object, its parameters as (name, type, has a default, default), its result.
Owned function_signature(const FunctionState& state) {
  const Owned overloads = checked(PyList_New(0));
  for (const Overload* overload : state.overloads) {
    const Owned parameters = checked(PyList_New(0));
    for (const Parameter& parameter : overload->parameters) {
      Owned fallback = parameter.default_value.is_void() ? Owned() : plain_to_python(parameter.default_value);
      const Owned entry =
          checked(Py_BuildValue("OOOO", make_text(parameter.name.empty() ? "" : identifier(parameter.name)).get(),
                                make_text(parameter.spelling()).get(), boolean(parameter.has_default).get(),
                                fallback ? fallback.get() : Py_Ellipsis));
      checked(PyList_Append(parameters.get(), entry.get()));
    }
    const Owned result = overload->is_constructor() ? none() : make_text(overload->result.spelling());
    checked(PyList_Append(
        overloads.get(),
        checked(Py_BuildValue("OOO", boolean(!overload->is_static).get(), parameters.get(), result.get())).get()));
  }
  return checked(PyObject_CallOneArg(imported("ilk._signatures", "make_signature").get(), overloads.get()));
}

template <Owned (*read)(const FunctionState&)>
PyObject* function_attribute(PyObject* function, void*) {
  return guarded([&] { return read(*function_at(function).state); });
}

Owned function_name(const FunctionState& state) { return make_text(state.name); }
Owned function_qualified_name(const FunctionState& state) { return make_text(state.qualified_name); }

PyObject* function_repr(PyObject* function) {
  return guarded([&] { return make_text("<C++ function " + function_at(function).state->qualified_name + ">"); });
}

Owned without_gil(PyObject*, PyObject* callable) {
  PyObject* function = PyMethod_Check(callable) ? PyMethod_GET_FUNCTION(callable) : callable;
  if (!is_function(function) || function_at(function).state->overloads.empty())
    raise(PyExc_TypeError, std::string("expected a C++ function or method, got ") + Py_TYPE(callable)->tp_name);
  FunctionState& state = *function_at(function).state;
  if (!state.without_gil) {
    state.without_gil = make_function(state.name, state.qualified_name, state.overloads);
    function_at(state.without_gil.get()).state->always_releases_gil = true;
  }
  if (function == callable) return state.without_gil;
  return checked(PyMethod_New(state.without_gil.get(), PyMethod_GET_SELF(callable)));
}

void set_up_functions(PyObject* module) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Function, vectorcall), READONLY, nullptr}, {}};
  static PyGetSetDef attributes[] = {
      {"__name__", function_attribute<function_name>, nullptr, nullptr, nullptr},
      {"__qualname__", function_attribute<function_qualified_name>, nullptr, nullptr, nullptr},
      {"__doc__", function_attribute<function_doc>, nullptr, nullptr, nullptr},
      {"__signature__", function_attribute<function_signature>, nullptr, nullptr, nullptr},
      {}};
  const auto add = [&](const char* name, descrgetfunc bind, unsigned flags) {
    PyType_Slot slots[] = {{Py_tp_dealloc, slot(end_function)},
                           {Py_tp_call, slot(PyVectorcall_Call)},
                           {Py_tp_descr_get, slot(bind)},
                           {Py_tp_repr, slot(function_repr)},
                           {Py_tp_members, members},
                           {Py_tp_getset, attributes},
                           {}};
    flags |= Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_DISALLOW_INSTANTIATION;
    return add_class(module, {name, sizeof(Function), 0, flags, slots});
  };
  function_class = add("ilk._ilk.Function", bind_nothing, 0);
  method_class = add("ilk._ilk.Method", bind_function, Py_TPFLAGS_METHOD_DESCRIPTOR);
}

PyMethodDef function_functions[] = {
    {"without_gil", exposed<without_gil>, METH_O,
     "without_gil($module, function, /)\n--\n\nThe same C++ function or method, as one that lets other threads run."},
    {}};
const Addition function_addition(function_functions, nullptr, set_up_functions);

}  // namespace

bool is_function(PyObject* object) noexcept {
  return Py_IS_TYPE(object, function_class) || Py_IS_TYPE(object, method_class);
}

Owned make_function(std::string name, std::string qualified_name, std::span<const Overload* const> overloads) {
  const bool is_static = std::ranges::all_of(overloads, [](const Overload* each) { return each->is_static; });
  return new_function(is_static ? function_class : method_class, call_function,
                      {std::move(name), std::move(qualified_name), {overloads.begin(), overloads.end()}});
}

Owned make_special_method(std::string name, int count,
                          std::function<Owned(std::span<PyObject* const>, PyObject*)> body) {
  FunctionState state{name, name, {}};
  state.body = [name, count, body = std::move(body)](std::span<PyObject* const> arguments, PyObject* names) {
    const std::size_t positional = arguments.size() - (names ? PyTuple_GET_SIZE(names) : 0);
    if (positional == 0 || !as_instance(arguments[0])) raise(PyExc_TypeError, name + " needs an object");
    if (count >= 0 && (positional != arguments.size() || positional != static_cast<std::size_t>(count) + 1))
      raise(PyExc_TypeError, name + " takes " + std::to_string(count) + " positional arguments");
    return body(arguments, names);
  };
  return new_function(method_class, call_body, std::move(state));
}

}  // namespace ilk::python
