// The module `ilk._ilk`, and the small helpers that all its files use.
#include "classes.hpp"

namespace ilk::python {

Owned make_text(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

std::string_view text_in(PyObject* text) {
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text, &size);
  return bytes ? std::string_view(bytes, size) : throw Raised();
}

std::string path_in(PyObject* path) {
  PyObject* bytes = nullptr;
  if (!PyUnicode_FSConverter(path, &bytes)) throw Raised();
  return PyBytes_AS_STRING(Owned::adopt(bytes).get());
}

Owned imported(const char* module, const char* name) {
  return checked(PyObject_GetAttrString(checked(PyImport_ImportModule(module)).get(), name));
}

PyTypeObject* add_class(PyObject* module, PyType_Spec spec, PyTypeObject* base) {
  spec.flags |= Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE;
  auto* made = reinterpret_cast<PyTypeObject*>(
      checked(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(base))).detach());
  checked(PyModule_AddType(module, made));
  return made;
}

}  // namespace ilk::python

PyMODINIT_FUNC PyInit__ilk() {
  using namespace ilk::python;
  static PyModuleDef definition{
      PyModuleDef_HEAD_INIT, "ilk._ilk", "The compiled part of ilk.", -1, nullptr, nullptr, nullptr, nullptr, nullptr};
  return guarded([] {
    if (root_class) raise(PyExc_ImportError, "ilk can serve only one interpreter in a process, and only once");
    Owned module = checked(PyModule_Create(&definition));
    add_object_class(module.get());
    for (const Addition* addition = Addition::first; addition; addition = addition->next) {
      if (addition->functions) checked(PyModule_AddFunctions(module.get(), addition->functions));
      if (addition->set_up) addition->set_up(module.get());
    }
    return module;
  });
}
