// Python objects as C++ holds them, from any thread.
#pragma once

#include "instance.hpp"

#include <atomic>

namespace ilk::python {

/// How many Python objects C++ could call. While there are none, no call can lead back to Python.
extern constinit std::atomic<std::size_t> python_objects_held;

/// Puts Python's pending exception aside while it lasts.
class ErrorAside {
 public:
  ErrorAside() noexcept {
    if (PyErr_Occurred()) PyErr_Fetch(&type_, &value_, &traceback_);
  }
  ErrorAside(const ErrorAside&) = delete;
  ErrorAside& operator=(const ErrorAside&) = delete;
  ~ErrorAside() {
    if (type_) PyErr_Restore(type_, value_, traceback_);
  }

 private:
  PyObject* type_ = nullptr;
  PyObject* value_ = nullptr;
  PyObject* traceback_ = nullptr;
};

/// Turns the exception that is being handled into an error for C++. A Python exception comes back out of it as itself.
Error error_for_cxx() noexcept;

/// The slot by which an instance of a run-time class leads to a Python object. Its members need the GIL.
struct Reference {
  static constexpr const char* slot_name = "__python__";

  Reference() = default;
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  ~Reference();

  /// Makes it strong or weak.
  void hold(PyObject* its_object) noexcept;
  void weaken() noexcept;

  PyObject* object = nullptr;
  bool is_strong = false;           // If not, the Python object owns the instance.
  PassedType result = {};           // What C++ wants of a call, if that is known.
  PyObject* last_result = nullptr;  // While C++ may refer to it.
};

/// Null unless `value` stands for a Python object.
Reference* reference_in(View value) noexcept;
/// The Python object that `value` stands for or, if it is a std::function, calls; else null.
PyObject* python_object_in(View value) noexcept;

/// Any Python object as an ilk object. `result` is what C++ will want of a call, if its type is not null.
Value make_foreign(PyObject* object, PassedType result = {});
const Type& foreign_class(bool is_callable);

/// The run-time class whose instances stand for those of a subclass that was written in Python.
const Type& mirror_of(PyTypeObject* python_class);
/// Raises unless a class overrides every pure virtual function that is described.
void check_concrete(PyTypeObject* python_class);
/// The value of such an instance, as one that keeps the Python object alive too.
Value shared_with_python(Instance& instance);

/// The call from Python that this thread is in. What a callback is lent may belong to it.
extern thread_local constinit const Sources* current_call;

/// Calls Python for C++. A result that C++ is to refer to is put in `lent`.
Value call_python(PyObject* callable, const Arguments& arguments, PassedType result, Owned& lent);

}  // namespace ilk::python
