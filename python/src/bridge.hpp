// What every file of the extension uses: references, errors, and values and classes going each way.
//
// All of it needs the GIL. A failure is thrown, as `Raised` or by `Result::value`, and `guarded` hands it to Python.
#pragma once

#include "threads.hpp"

#include <cxxabi.h>

#include <string>
#include <type_traits>

#include <ilk/core/binding.hpp>
#include <ilk/ilk.hpp>

#include "activity.hpp"

namespace ilk::python {

/// Thrown once Python's error indicator has been set.
struct Raised {};

/// A strong reference, or null.
class Owned {
 public:
  Owned() = default;
  explicit Owned(PyObject* borrowed) noexcept : object_(Py_XNewRef(borrowed)) {}
  Owned(const Owned& other) noexcept : Owned(other.object_) {}
  Owned(Owned&& other) noexcept : object_(other.detach()) {}
  Owned& operator=(Owned other) noexcept { return std::swap(object_, other.object_), *this; }
  ~Owned() { Py_XDECREF(object_); }

  /// Takes over a reference, which may be null.
  static Owned adopt(PyObject* object) noexcept {
    Owned owned;
    owned.object_ = object;
    return owned;
  }
  [[nodiscard]] PyObject* detach() noexcept { return std::exchange(object_, nullptr); }
  [[nodiscard]] PyObject* get() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  PyObject* object_ = nullptr;
};

/// These take what a function of the C API gave, and throw if it failed.
inline Owned checked(PyObject* result) { return result ? Owned::adopt(result) : throw Raised(); }
inline Py_ssize_t checked(Py_ssize_t status) { return status >= 0 ? status : throw Raised(); }

inline Owned none() noexcept { return Owned(Py_None); }
inline Owned boolean(bool value) noexcept { return Owned(value ? Py_True : Py_False); }
/// Bytes that are not UTF-8 become lone surrogates, as in `os.fsdecode`.
Owned make_text(std::string_view text);
/// The UTF-8 of a str, which lasts as long as the str.
std::string_view text_in(PyObject* text);
/// The bytes of a str, a bytes or an os.PathLike that names a file.
std::string path_in(PyObject* path);
/// A name from the package's own Python code, such as ("ilk._enums", "make_enum").
Owned imported(const char* module, const char* name);

[[noreturn]] void raise(PyObject* exception_class, std::string_view message);
[[noreturn]] inline void raise(Error error) { throw Exception(std::move(error)); }
/// Sets Python's error indicator from the exception that is being handled.
void set_python_error() noexcept;

/// Runs the body of a function that Python calls. It gives an Owned, which becomes a pointer, or else a number.
template <class Body>
ILK_INLINE auto raising_in_python(Body body) {
  using Given = decltype(body());
  constexpr bool is_object = std::is_same_v<Given, Owned>;
  try {
    if constexpr (is_object) {
      return body().detach();
    } else {
      return body();
    }
  } catch (const abi::__forced_unwind&) {
    throw;  // Python is ending this thread.
  } catch (...) {
    set_python_error();
    if constexpr (is_object) {
      return static_cast<PyObject*>(nullptr);
    } else {
      return static_cast<Given>(-1);
    }
  }
}

/// The same for a body that reads C++ values, and runs none of their code.
template <class Body>
ILK_INLINE auto guarded_read(Body body) {
  wait_for_turn();
  return raising_in_python(body);
}

/// The same for a body that may do anything.
template <class Body>
ILK_INLINE auto guarded(Body body) {
  wait_for_turn();
  const Activity activity;
  return raising_in_python(body);
}

/// A value that owns its object, or whose object lasts for ever, as Python sees it.
Owned to_python(Value value);

/// The Python class of a type, which is made on first use. It lasts while the caller has a reference to the type.
PyObject* class_for(const Type& type);
/// The type behind a class. For a subclass that was written in Python, that of its nearest base that was not.
/// Raises TypeError for any other object.
const Type& type_in(PyObject* python_class);

/// What `ilk.load` gives for a module, and the module behind that or one of its namespaces.
Owned module_object(const Module& module, std::string_view name = {});
Module module_in(PyObject* object);

/// A file adds to `ilk._ilk` by defining one of these. The lists end with an empty entry, and any part may be null.
///
///     const Addition json_addition{json_functions};
struct Addition {
  explicit Addition(PyMethodDef* its_functions, PyMethodDef* its_object_methods = nullptr,
                    void (*its_set_up)(PyObject* module) = nullptr) noexcept
      : functions(its_functions), object_methods(its_object_methods), set_up(its_set_up) {}

  PyMethodDef* functions;
  PyMethodDef* object_methods;       ///< For `ilk.Object`, the base of every class.
  void (*set_up)(PyObject* module);  ///< May throw.
  const Addition* next = std::exchange(first, this);

  static inline constinit const Addition* first = nullptr;
};

/// Makes a class of the extension's own, and adds it to the module.
PyTypeObject* add_class(PyObject* module, PyType_Spec spec, PyTypeObject* base = nullptr);

/// For a PyType_Slot and a PyMethodDef.
template <class Function>
void* slot(Function* function) noexcept {
  return reinterpret_cast<void*>(function);
}
template <class Function>
PyCFunction c_function(Function* function) noexcept {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

/// Turns `Owned body(PyObject* self, PyObject* argument)` into a function for METH_O, METH_NOARGS or METH_VARARGS.
template <Owned (*body)(PyObject*, PyObject*)>
PyObject* exposed(PyObject* self, PyObject* argument) {
  return guarded([&] { return body(self, argument); });
}

}  // namespace ilk::python
