// Errors and exceptions, each way.
#include "foreign.hpp"

#include <stdexcept>
#include <system_error>

namespace ilk::python {
namespace {

/// A Python exception on its way through C++ frames.
class PythonError : public std::runtime_error {
 public:
  PythonError(const std::string& message, Owned exception)
      : std::runtime_error(message), exception_(exception.detach(), drop_anywhere) {}

  void restore() const noexcept {
    PyObject* exception = exception_.get();
    PyErr_Restore(Py_NewRef(Py_TYPE(exception)), Py_NewRef(exception), PyException_GetTraceback(exception));
  }

 private:
  std::shared_ptr<PyObject> exception_;
};

void set_message(PyObject* exception_class, std::string_view message) {
  PyErr_SetObject(exception_class, make_text(message).get());
}

void set_from_exception();

void set_from_error(const Error& error) {
  if (error.kind() == ErrorKind::out_of_memory) return static_cast<void>(PyErr_NoMemory());
  if (error.kind() == ErrorKind::exception) {
    try {
      error.rethrow();
    } catch (const Exception& inner) {
      if (&inner.error().object() != &error.object()) return set_from_error(inner.error());
    } catch (...) {
      return set_from_exception();
    }
  }
  PyErr_Clear();
  const Owned exception = checked(PyObject_CallFunctionObjArgs(
      imported("ilk._errors", "make_error").get(), make_text(to_string(error.kind())).get(),
      make_text(error.message()).get(), make_text(error.path()).get(), nullptr));
  PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(exception.get())), exception.get());
}

void set_from_exception() {
  try {
    throw;
  } catch (const Raised&) {
  } catch (const PythonError& error) {
    error.restore();
  } catch (const Exception& exception) {
    set_from_error(exception.error());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::out_of_range& error) {
    set_message(PyExc_IndexError, error.what());
  } catch (const std::invalid_argument& error) {
    set_message(PyExc_ValueError, error.what());
  } catch (const std::domain_error& error) {
    set_message(PyExc_ValueError, error.what());
  } catch (const std::length_error& error) {
    set_message(PyExc_ValueError, error.what());
  } catch (const std::range_error& error) {
    set_message(PyExc_ValueError, error.what());
  } catch (const std::overflow_error& error) {
    set_message(PyExc_OverflowError, error.what());
  } catch (const std::underflow_error& error) {
    set_message(PyExc_ArithmeticError, error.what());
  } catch (const std::bad_cast& error) {
    set_message(PyExc_TypeError, error.what());
  } catch (const std::system_error& error) {
    const std::error_condition condition = error.code().default_error_condition();
    if (condition.category() != std::generic_category()) return set_message(PyExc_RuntimeError, error.what());
    PyErr_SetObject(PyExc_OSError,
                    checked(Py_BuildValue("iO", condition.value(), make_text(error.what()).get())).get());
  } catch (const std::exception& error) {
    set_message(PyExc_RuntimeError, error.what());
  } catch (...) {
    set_message(PyExc_RuntimeError, Error::from_current_exception().message());
  }
}

}  // namespace

void raise(PyObject* exception_class, std::string_view message) {
  set_message(exception_class, message);
  throw Raised();
}

void set_python_error() noexcept {
  try {
    set_from_exception();
  } catch (const Raised&) {  // Making the exception failed, and that failure stands in for it.
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  }
}

Error error_for_cxx() noexcept {
  try {
    try {
      throw;
    } catch (const Raised&) {
      PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
      PyErr_Fetch(&type, &value, &traceback);
      PyErr_NormalizeException(&type, &value, &traceback);
      const Owned held[] = {Owned::adopt(type), Owned::adopt(value), Owned::adopt(traceback)};
      if (traceback) PyException_SetTraceback(value, traceback);
      const Owned text = Owned::adopt(PyObject_Str(value));
      const char* said = text ? PyUnicode_AsUTF8(text.get()) : nullptr;
      PyErr_Clear();
      throw PythonError(Py_TYPE(value)->tp_name + (said && *said ? ": " + std::string(said) : ""), held[1]);
    }
  } catch (const Exception& exception) {
    return exception.error();
  } catch (...) {
    return Error::from_current_exception();
  }
}

}  // namespace ilk::python
