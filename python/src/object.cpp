// `ilk.Object`: what every instance can do.
#include "classes.hpp"

#include <structmember.h>

#include "conversion.hpp"
#include "foreign.hpp"

namespace ilk::python {
namespace {

PyObject* instance_repr(PyObject* object) {
  return guarded([&] {
    Instance& instance = instance_at(object);
    const char* name = Py_TYPE(object)->tp_name;
    if (!find_address(instance)) {
      const char* state = instance.link == Link::unmade  ? "not initialised"
                          : instance.link == Link::moved ? "moved from"
                                                         : "gone";
      return checked(PyUnicode_FromFormat("<%s, %s>", name, state));
    }
    const Type& type = *nearest_info(Py_TYPE(object))->type;
    const bool is_subclass = !is_native(Py_TYPE(object));
    if (type.is_run_time_class() ? is_subclass : is_class(type) && type.fields().empty() && !has_own_equality(type))
      return checked(PyBaseObject_Type.tp_repr(object));
    const Pin pin(instance, Pin::reading_call);
    if (!is_subclass) return make_text(description(View(instance.value)).value());
    // The base is a shim, whose real class is the subclass, so its fields are described one by one.
    std::string text;
    for (const Member* field : type.fields()) {
      if (field->kind() != MemberKind::field || field->is_overlapping() || field->type().is_borrowing()) continue;
      const Value value = field->get(View(instance.value)).value();
      const std::string shown =
          value.kind() == Kind::string ? in_quotes(description(value).value()) : description(value).value();
      text += (text.empty() ? "" : ", ") + std::string(field->name()) + ": " + shown;
    }
    return make_text(name + ("{" + text + "}"));
  });
}

/// `memo` is null for a shallow copy.
Owned copy_instance(PyObject* object, PyObject* memo) {
  Instance& instance = instance_at(object);
  Conversion conversion;
  const View view = conversion.natural(object, Pin::reading_call);
  std::vector<Owned> referents;
  add_referents(instance, referents);
  Owned made;
  if (is_native(Py_TYPE(object))) {
    Value copy = (memo ? deep_copy(view) : view.copy()).value();
    made = wrap(std::move(copy), {});
    instance_at(made.get()).is_made_here = true;
  } else {
    const Value base = in_place(view).cast(*nearest_info(Py_TYPE(object))->type).value();
    made = checked(new_unmade(Py_TYPE(object), nullptr, nullptr));
    construct_copy(instance_at(made.get()), memo && !base.type().is_polymorphic() ? deep_copy(base).value() : base);
    checked(PyObject_CallFunctionObjArgs(imported("ilk._classes", "copy_attributes").get(), object, made.get(),
                                         memo ? memo : Py_None, nullptr));
  }
  keep_all(&instance_at(made.get()), referents);
  if (is_calling_back(instance)) mark_calling_back(instance_at(made.get()));
  return made;
}

}  // namespace

void add_object_class(PyObject* module) {
  static PyMemberDef members[] = {
      {"__weaklistoffset__", T_PYSSIZET, offsetof(Instance, weak_references), READONLY, nullptr}, {}};
  static auto& methods = *new std::vector<PyMethodDef>{{"__copy__", exposed<copy_instance>, METH_NOARGS, nullptr},
                                                       {"__deepcopy__", exposed<copy_instance>, METH_O, nullptr}};
  for (const Addition* addition = Addition::first; addition; addition = addition->next) {
    for (const PyMethodDef* method = addition->object_methods; method && method->ml_name; ++method)
      methods.push_back(*method);
  }
  methods.push_back({});
  PyType_Slot slots[] = {{Py_tp_doc, const_cast<char*>("The base of every class that stands for a C++ type.")},
                         {Py_tp_new, slot(new_unmade)},
                         {Py_tp_init, slot(initialise)},
                         {Py_tp_dealloc, slot(end_instance)},
                         {Py_tp_traverse, slot(traverse_instance)},
                         {Py_tp_clear, slot(clear_instance)},
                         {Py_tp_setattro, slot(set_attribute)},
                         {Py_tp_repr, slot(instance_repr)},
                         {Py_tp_members, members},
                         {Py_tp_methods, methods.data()},
                         {}};
  root_class = add_class(module, {"ilk.Object", sizeof(Instance), 0, Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots});
  static ClassInfo& info = *new ClassInfo{.type = &type_of<void>(), .python_class = root_class};
  root_class->tp_methods = &info.no_methods;
}

}  // namespace ilk::python
