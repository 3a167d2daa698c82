// What a file of rows against CPython's C API needs. Every row runs with the interpreter's lock held.
#pragma once

#include <Python.h>

#include <cstdlib>

#include "harness.hpp"

namespace bench {

/// For setting up: ends the run with Python's error if a call gave null.
template <class T>
T* checked(T* result) {
  if (result) return result;
  PyErr_Print();
  std::exit(1);
}

/// Owns one reference, which is not null.
class PyRef {
 public:
  explicit PyRef(PyObject* object) : object_(object) {}
  PyRef(const PyRef&) = delete;
  PyRef& operator=(const PyRef&) = delete;
  ~PyRef() { Py_DECREF(object_); }

  [[nodiscard]] PyObject* get() const { return object_; }

 private:
  PyObject* object_;
};

/// Runs Python source, and gives the dict of its globals, which is never released.
inline PyObject* run_python(const char* source) {
  PyObject* globals = checked(Py_BuildValue("{ss}", "__name__", "bench"));
  const PyRef result(checked(PyRun_String(source, Py_file_input, globals, globals)));
  return globals;
}

}  // namespace bench
