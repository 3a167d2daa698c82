// Modules and their namespaces, whose names are made on first use.
#include "classes.hpp"

#include <list>

#include "function.hpp"

namespace ilk::python {
namespace {

struct Lazy {
  PyObject_HEAD std::function<Owned()>* make;
  PyObject* value;
};

constinit PyTypeObject* lazy_class = nullptr;

PyObject* get_lazy(PyObject* object, PyObject*, PyObject*) {
  return guarded([&] {
    Lazy& lazy = *reinterpret_cast<Lazy*>(object);
    if (lazy.value) return Owned(lazy.value);
    Owned made = (*lazy.make)();
    if (!lazy.value) lazy.value = made.detach();
    return Owned(lazy.value);
  });
}

void end_lazy(PyObject* object) {
  delete reinterpret_cast<Lazy*>(object)->make;
  Py_XDECREF(reinterpret_cast<Lazy*>(object)->value);
  PyObject_Free(object);
  Py_DECREF(lazy_class);
}

struct LoadedModule {
  Module module;
  Scope global;
  Owned object = {};
};

/// Modules are never unloaded, and neither is any of this.
struct Loaded {
  std::list<LoadedModule> modules;
  std::unordered_map<const Type*, Placement> placements;
  std::unordered_map<PyObject*, Module> by_namespace;
  std::vector<const Overload*> free_operators;
};

Loaded& loaded() {
  static Loaded& all = *new Loaded;
  return all;
}

void place_types(const Scope& scope, const std::string& module, const std::string& outer) {
  for (const Scope& child : scope.children) {
    const std::string name = outer.empty() ? child.name : outer + "." + child.name;
    if (child.type && !child.is_alias) {
      Placement& placement = loaded().placements[child.type];
      if (placement.scopes.empty()) placement = {module, name, {}};
      placement.scopes.push_back(&child);
    } else if (child.type) {
      loaded().placements.try_emplace(child.type, Placement{module, name, {}});
    }
    const bool is_namespace = !child.type && outer.empty();
    place_types(child, is_namespace ? module + "." + child.name : module, is_namespace ? "" : name);
  }
}

Owned make_namespace(const Module& module, const Scope& scope, const std::string& name) {
  const Owned attributes = checked(PyDict_New());
  const auto dict = std::make_shared<Owned>();
  for (const Scope& child : scope.children) {
    if (child.member && child.member->kind() != MemberKind::function) {
      set_item(attributes.get(), child.name, make_field(*child.member));
      continue;
    }
    set_item(attributes.get(), child.name, make_lazy([module, &child, name, dict] {
               Owned made = child.member ? make_function(child.name, child.name, child.member->overloads())
                            : child.type ? Owned(class_for(*child.type))
                                         : make_namespace(module, child, name + "." + child.name);
               set_item(dict->get(), child.name, made);  // The interpreter finds it there soonest.
               return made;
             }));
  }
  Owned made =
      checked(PyObject_CallFunctionObjArgs(imported("ilk._classes", "make_namespace").get(), make_text(name).get(),
                                           make_text(module.path()).get(), attributes.get(), nullptr));
  *dict = Owned(PyModule_GetDict(made.get()));
  loaded().by_namespace.emplace(Py_NewRef(made.get()), module);
  return made;
}

Owned load_module(PyObject*, PyObject* arguments) {
  PyObject* path = nullptr;
  const char* name = nullptr;
  if (!PyArg_ParseTuple(arguments, "Oz", &path, &name)) throw Raised();
  return module_object(load(path_in(path)).value(), name ? name : "");
}

Owned linked_module(PyObject*, PyObject* name) {
  std::vector<std::string_view> names;
  for (const Module& module : modules()) {
    if (!module.path().empty()) continue;
    if (module.name() == text_in(name)) return module_object(module);
    names.push_back(module.name());
  }
  raise(Error(ErrorKind::bad_module, "this program has loaded no module " + in_quotes(text_in(name)) + " of its own" +
                                         did_you_mean(text_in(name), names)));
}

void set_up_namespaces(PyObject* module) {
  PyType_Slot slots[] = {{Py_tp_descr_get, slot(get_lazy)}, {Py_tp_dealloc, slot(end_lazy)}, {}};
  lazy_class = add_class(module, {"ilk._ilk.Lazy", sizeof(Lazy), 0, Py_TPFLAGS_DISALLOW_INSTANTIATION, slots});
}

PyMethodDef namespace_functions[] = {
    {"load", exposed<load_module>, METH_VARARGS, nullptr},
    {"linked", exposed<linked_module>, METH_O,
     "linked($module, name, /)\n--\n\nA module that the program which embeds Python has loaded with ILK_LOAD."},
    {}};
const Addition namespace_addition(namespace_functions, nullptr, set_up_namespaces);

}  // namespace

Owned make_lazy(std::function<Owned()> make) {
  Owned made = checked(lazy_class->tp_alloc(lazy_class, 0));
  reinterpret_cast<Lazy*>(made.get())->make = new std::function(std::move(make));
  return made;
}

Owned module_object(const Module& module, std::string_view name) {
  auto known = std::ranges::find(loaded().modules, module, &LoadedModule::module);
  if (known == loaded().modules.end()) {
    known = loaded().modules.insert(known, {module, global_scope(module)});
    if (!name.empty()) known->global.name = name;
    place_types(known->global, known->global.name, "");
    for (const Overload* overload : free_operators(module)) loaded().free_operators.push_back(overload);
    refresh_classes();
  }
  if (known->object) return known->object;
  Owned made = make_namespace(module, known->global, known->global.name);
  if (!known->object) known->object = std::move(made);
  return known->object;
}

Module module_in(PyObject* object) {
  const auto found = loaded().by_namespace.find(object);
  if (found != loaded().by_namespace.end()) return found->second;
  raise(PyExc_TypeError, std::string("expected a module from ilk.load, got ") + Py_TYPE(object)->tp_name);
}

Placement placement_of(const Type& type) {
  if (const auto found = loaded().placements.find(&type); found != loaded().placements.end()) return found->second;
  return {"ilk", identifier(split_scopes(type.name()).back()), {}};
}

std::span<const Overload* const> loaded_free_operators() { return loaded().free_operators; }

}  // namespace ilk::python
