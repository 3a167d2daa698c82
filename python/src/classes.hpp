// The Python classes that stand for types.
#pragma once

#include "instance.hpp"

#include <algorithm>
#include <functional>

#include <ilk/python/protocols.hpp>

namespace ilk::python {

struct Field;

/// What the extension knows of one type. It is freed only with the Python class of a run-time class.
struct ClassInfo {
  PyMethodDef no_methods{};  // A native class's `tp_methods` points here, which leads from the class to the rest.
  const Type* type = nullptr;
  PyTypeObject* python_class = nullptr;
  bool holds_python = false;
  bool is_default_constructible = false;
  bool is_dynamic = false;                     // Its attributes are known only to each instance.
  Table<Field> fields = {};                    // By interned name.
  std::vector<const Member*> places = {};      // The fields that a part may lie in.
  std::vector<const Type*> silent_bases = {};  // Those from which C++ cannot tell an object's real class.
  Owned constructor = {};                      // A Function, if it has constructors to choose among.
  Owned enumerators = {};                      // Of an enum, by value.
  std::span<const Member* const> members = {};
  Owned weak_class = {};  // Stands in for the reference to `python_class` while only Python uses a run-time class.
};

/// Makes `ilk.Object`.
void add_object_class(PyObject* module);

/// Makes the class on first use, which runs Python code.
ClassInfo& info_for(const Type& type);
inline ClassInfo& native_info(const PyTypeObject* native) noexcept {
  return *reinterpret_cast<ClassInfo*>(native->tp_methods);
}
/// That of the class itself or of its nearest native base. Null if it has none.
ClassInfo* nearest_info(PyTypeObject* python_class) noexcept;
/// Makes native classes show what descriptions have added since they were made.
void refresh_classes();
/// Leaves to the collector the Python classes of run-time classes that nothing else uses. Unless `is_thorough`, it
/// looks only when their number has doubled.
void loosen_run_time_classes(bool is_thorough);
/// Those bases of a type, direct or not, from which C++ cannot tell an object's real class.
std::vector<const Type*> silent_bases_of(const Type& type);

/// The answer to a question about a type, worked out once for each state of the descriptions.
template <class Question, class Answer>
bool remembered(const Type& type, Answer answer) {
  static constinit Table<const bool> answers;
  static constexpr bool values[] = {false, true};
  if (type.is_run_time_class()) return answer();
  const Table<const bool>::Key key{&type, descriptions_version()};
  if (const bool* known = answers.find(key)) return *known;
  const bool found = answer();
  answers.put(key, &values[found]);
  return found;
}

Owned enumerator_for(const Type& type, const Owned& number);
/// Null unless the class stands for an enum.
const Type* enum_in(PyTypeObject* python_class) noexcept;

// Fields: fields.cpp.

/// A descriptor for a field, a property, a variable or a constant. `holder`, if there is one, is the class that has it
/// under the interned `name`.
Owned make_field(const Member& member, ClassInfo* holder = nullptr, PyObject* name = nullptr);
int set_attribute(PyObject* object, PyObject* name, PyObject* value);

// Construction: create.cpp.

PyObject* call_class(PyObject* python_class, PyObject* const* arguments, std::size_t count, PyObject* names);
PyObject* new_unmade(PyTypeObject* python_class, PyObject*, PyObject*);
int initialise(PyObject* object, PyObject* arguments, PyObject* named);
/// The `inspect.Signature` of a call of the class.
Owned class_signature(const ClassInfo& info);
/// A new instance for a value that Python has just constructed.
Owned made_here(Value value);
/// Gives a new instance of a Python subclass a copy of `base` as its base.
void construct_copy(Instance& instance, const Value& base);
/// Gives an instance whose `__init__` never ran its default value, or raises.
void construct_unmade(Instance& instance);

// Namespaces: namespaces.cpp.

/// What the loaded modules say of a type beyond its members.
struct Placement {
  std::string module;
  std::string qualified_name;
  std::vector<const Scope*> scopes;  // Each module's account of what is nested in it.
};
Placement placement_of(const Type& type);
std::span<const Overload* const> loaded_free_operators();
/// A descriptor that gives `make()` from a class or an instance, and calls it only once.
Owned make_lazy(std::function<Owned()> make);

// Special methods: protocols.cpp, containers.cpp and dynamic.cpp.

/// Adds the special methods of a class to its dict.
void add_protocols(const Type& type, PyObject* dict);
/// The Python class that gives a container its methods.
Owned container_base(const Type& type);
/// Python gives a subclass of a sequence a slot that calls `__getitem__` by name. This puts back the direct one.
void use_sequence_slots(PyTypeObject* python_class) noexcept;
/// Adds the attributes of a run-time class, or the call of a function whose parameters are not known.
void add_dynamic_attributes(const Type& type, PyObject* dict);
/// Sets or deletes an attribute in ilk. False if it is one that a Python subclass keeps for itself.
bool set_dynamic(Instance& instance, PyObject* name, PyObject* value);
/// Whether ilk, and not Python, stores this attribute of an instance of a Python subclass.
bool is_stored_by_ilk(View instance, std::string_view name);

inline Owned interned(std::string_view name) {
  PyObject* text = make_text(name).detach();
  PyUnicode_InternInPlace(&text);
  return Owned::adopt(text);
}

inline void set_item(PyObject* dict, std::string_view name, const Owned& value) {
  checked(PyDict_SetItem(dict, interned(name).get(), value.get()));
}

}  // namespace ilk::python
