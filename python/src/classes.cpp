// Making the Python class for a type.
#include "classes.hpp"

#include <unordered_set>

#include "foreign.hpp"
#include "function.hpp"

namespace ilk::python {
namespace {

constinit Table<ClassInfo> infos_by_type;
constinit Table<ClassInfo> enums_by_class;

std::vector<ClassInfo*>& native_infos() {
  static auto& infos = *new std::vector<ClassInfo*>;
  return infos;
}

std::unordered_set<ClassInfo*>& run_time_infos() {
  static auto& infos = *new std::unordered_set<ClassInfo*>;
  return infos;
}

/// Has the Python class of a run-time class own `info`, and through it the type.
void hand_to_class(ClassInfo& info) {
  constexpr const char* name = "__ilk_type__";
  const auto release = [](PyObject* capsule) {
    const std::unique_ptr<ClassInfo> ended(static_cast<ClassInfo*>(PyCapsule_GetPointer(capsule, name)));
    infos_by_type.erase({ended->type}, ended.get());
    run_time_infos().erase(ended.get());
    wait_for_turn();
    const Activity activity;
    ended->type->release();
  };
  run_time_infos().insert(&info);
  set_item(info.python_class->tp_dict, name, checked(PyCapsule_New(&info, name, release)));
  PyType_Modified(info.python_class);
}

/// Takes the reference to a loosened class again. False if the collector has claimed it.
[[gnu::noinline]] bool tighten(ClassInfo& info) {
  Owned python_class = checked(PyObject_CallNoArgs(info.weak_class.get()));
  if (python_class.get() == Py_None) return false;
  static_cast<void>(python_class.detach());
  info.weak_class = {};
  return true;
}

ClassInfo* find_info(const Type& type) {
  ClassInfo* known = infos_by_type.find({&type});
  return known && (ILK_LIKELY(!known->weak_class) || tighten(*known)) ? known : nullptr;
}

std::vector<const Type*> direct_bases(const Type& type) {
  std::vector<const Type*> bases;
  if (type.is_run_time_class()) {
    for (const Class& base : Class(type).bases()) {
      if (base != ilk::object_class()) bases.push_back(&base.as_type());
    }
  } else {
    for (const Base& base : type.bases()) bases.push_back(base.type);
  }
  return bases;
}

void add_ancestors(const Type& type, std::vector<const Type*>& found) {
  for (const Type* base : direct_bases(type)) {
    if (std::ranges::count(found, base) != 0) continue;
    found.push_back(base);
    add_ancestors(*base, found);
  }
}

Owned python_bases(const Type& type) {
  Owned bases = checked(PyList_New(0));
  if (is_container(type)) checked(PyList_Append(bases.get(), container_base(type).get()));
  for (const Type* base : direct_bases(type)) checked(PyList_Append(bases.get(), class_for(*base)));
  if (PyList_GET_SIZE(bases.get()) == 0) checked(PyList_Append(bases.get(), reinterpret_cast<PyObject*>(root_class)));
  return bases;
}

/// A name that two bases have is an error in C++, where Python would take the first.
void add_ambiguous_names(const Type& type, PyObject* dict) {
  for (const Base& base : type.bases()) {
    for (const auto& [name, member] :
         type.bases().size() > 1 ? named_members(*base.type) : std::vector<NamedMember>()) {
      if (type.find_member(member->name())) continue;
      set_item(dict, name,
               make_lazy([&type, declared = member->name()]() -> Owned { raise(type.member(declared).error()); }));
    }
  }
}

/// Every member is in the class's own dict, inherited ones too, so that names resolve as they do in C++.
Owned attributes_of(ClassInfo& info, const Placement& placement) {
  const Type& type = *info.type;
  const Owned dict = checked(PyDict_New());
  for (const Scope* scope : placement.scopes) {
    for (const Scope& nested : scope->children) {
      if (nested.type)
        set_item(dict.get(), nested.name, make_lazy([&type = *nested.type] { return Owned(class_for(type)); }));
    }
  }
  info.places.clear();
  for (const Member* field : type.fields()) {
    const Type& its_type = field->type();
    const bool holds_parts = !its_type.is_scalar() && its_type.kind() != Kind::string && !its_type.is_borrowing();
    if (field->kind() == MemberKind::field && !field->is_overlapping() && holds_parts) info.places.push_back(field);
  }
  info.holds_python = holds_python(type);
  info.is_default_constructible = type.is_default_constructible();
  info.silent_bases = silent_bases_of(type);
  if (!info.is_dynamic) {
    info.members = type.members();
    add_ambiguous_names(type, dict.get());
    for (const auto& [name, member] : named_members(type)) {
      set_item(dict.get(), name,
               member->kind() == MemberKind::function
                   ? make_function(name, placement.qualified_name + "." + name, member->overloads())
                   : make_field(*member, &info, interned(name).get()));
    }
    if (!type.constructors().empty()) {
      info.constructor = make_function("__init__", placement.qualified_name, type.constructors());
    }
    add_protocols(type, dict.get());
    set_item(dict.get(), "__signature__", make_lazy([&info] { return class_signature(info); }));
  }
  add_dynamic_attributes(type, dict.get());
  return dict;
}

void fill_class(ClassInfo& info, const Placement& placement) {
  const Owned dict = attributes_of(info, placement);
  PyTypeObject* python_class = info.python_class;
  python_class->tp_flags &= ~Py_TPFLAGS_IMMUTABLETYPE;
  PyObject *name = nullptr, *value = nullptr;
  for (Py_ssize_t at = 0; PyDict_Next(dict.get(), &at, &name, &value);)
    checked(PyType_Type.tp_setattro(reinterpret_cast<PyObject*>(python_class), name, value));
  python_class->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
}

std::string class_doc(const Type& type) {
  std::string doc = type.is_run_time_class() ? "" : std::string(type.metadata().doc);
  if (doc.empty()) doc = "The C++ type " + std::string(type.name()) + ".";
  for (const Overload* constructor :
       type.is_run_time_class() ? std::span<const Overload* const>() : type.constructors())
    doc += (constructor == type.constructors()[0] ? "\n\n" : "\n") + constructor->signature();
  return doc;
}

void make_native_class(ClassInfo& info, const Placement& placement) {
  const Type& type = *info.type;
  info.is_dynamic = type.is_run_time_class();
  const bool has_variables = info.is_dynamic || std::ranges::any_of(type.members(), [](const Member* member) {
                               return member->is_static() && !member->is_read_only() &&
                                      member->kind() != MemberKind::function && member->kind() != MemberKind::constant;
                             });
  PyObject* made = checked(PyObject_CallFunctionObjArgs(
                               imported("ilk._classes", "make_class").get(), make_text(placement.module).get(),
                               make_text(placement.qualified_name).get(), make_text(class_doc(type)).get(),
                               python_bases(type).get(), boolean(has_variables).get(), nullptr))
                       .detach();
  PyTypeObject* python_class = info.python_class = reinterpret_cast<PyTypeObject*>(made);
  python_class->tp_methods = &info.no_methods;
  python_class->tp_dealloc = end_instance;
  python_class->tp_traverse = traverse_instance;
  python_class->tp_clear = clear_instance;
  python_class->tp_vectorcall = call_class;
  if (type.kind() == Kind::array || type.kind() == Kind::slice) use_sequence_slots(python_class);
  fill_class(info, placement);
}

void make_enum_class(ClassInfo& info, const Placement& placement) {
  const Type& type = *info.type;
  const Owned values = checked(PyDict_New());
  auto enumerator = type.enumerators().begin();
  for (const std::string& name : enumerator_names(type)) {
    const std::int64_t value = enumerator++->value;
    set_item(values.get(), name,
             checked(type.elem()->kind() == Kind::uint64 ? PyLong_FromUnsignedLong(value) : PyLong_FromLong(value)));
  }
  PyObject* made =
      checked(PyObject_CallFunctionObjArgs(imported("ilk._classes", "make_enum").get(),
                                           make_text(placement.module).get(), make_text(placement.qualified_name).get(),
                                           make_text(class_doc(type)).get(), values.get(), nullptr))
          .detach();
  info.python_class = reinterpret_cast<PyTypeObject*>(made);
  info.enumerators = checked(PyDict_New());
  PyObject *name = nullptr, *value = nullptr;
  for (Py_ssize_t at = 0; PyDict_Next(values.get(), &at, &name, &value);)
    checked(PyDict_SetItem(info.enumerators.get(), value, checked(PyObject_CallOneArg(made, value)).get()));
  enums_by_class.put({made}, &info);
}

}  // namespace

ClassInfo& info_for(const Type& type) {
  if (ClassInfo* known = find_info(type); ILK_LIKELY(known)) return *known;
  type.retain();
  ClassInfo& info = *new ClassInfo{.type = &type};
  (type.kind() == Kind::enumeration ? make_enum_class : make_native_class)(info, placement_of(type));
  if (info.is_dynamic) {
    hand_to_class(info);
  } else {
    native_infos().push_back(&info);
  }
  // Another thread may have made it meanwhile.
  if (ClassInfo* known = find_info(type)) return *known;
  infos_by_type.put({&type}, &info);
  return info;
}

ClassInfo* nearest_info(PyTypeObject* python_class) noexcept {
  if (is_native(python_class)) return &native_info(python_class);
  for (Py_ssize_t at = 0; python_class->tp_mro && at < PyTuple_GET_SIZE(python_class->tp_mro); ++at) {
    const auto* base = reinterpret_cast<PyTypeObject*>(PyTuple_GET_ITEM(python_class->tp_mro, at));
    if (is_native(base)) return &native_info(base);
  }
  return nullptr;
}

void refresh_classes() {
  for (ClassInfo* info : std::vector(native_infos())) {
    if (is_native(info->python_class) && info->members.size() != info->type->members().size())
      fill_class(*info, placement_of(*info->type));
  }
}

void loosen_run_time_classes(bool is_thorough) {
  static constinit std::size_t next_look = 0;
  next_look = std::min(next_look, 2 * run_time_infos().size());
  if (!is_thorough && run_time_infos().size() <= next_look) return;
  next_look = 2 * run_time_infos().size();
  for (ClassInfo* info : run_time_infos()) {
    const bool is_unused = info->type->retain_count() == 1;
    auto* python_class = reinterpret_cast<PyObject*>(info->python_class);
    if (!is_unused && info->weak_class) {
      tighten(*info);
    } else if (is_unused && !info->weak_class) {
      info->weak_class = checked(PyWeakref_NewRef(python_class, nullptr));
      Py_DECREF(python_class);  // A class refers to itself, so only the collector can end it.
    }
  }
}

std::vector<const Type*> silent_bases_of(const Type& type) {
  std::vector<const Type*> bases;
  add_ancestors(type, bases);
  std::erase_if(bases, [&](const Type* base) {
    return base->is_run_time_class() || (base->is_polymorphic() && !type.is_run_time_class());
  });
  return bases;
}

PyObject* class_for(const Type& type) {
  const Kind kind = type.kind();
  PyTypeObject* built_in = kind == Kind::boolean  ? &PyBool_Type
                           : is_integer(kind)     ? &PyLong_Type
                           : is_floating(kind)    ? &PyFloat_Type
                           : is_complex(kind)     ? &PyComplex_Type
                           : kind == Kind::string ? &PyUnicode_Type
                                                  : nullptr;
  return reinterpret_cast<PyObject*>(built_in ? built_in : info_for(type).python_class);
}

const Type& type_in(PyObject* python_class) {
  auto* named = PyType_Check(python_class) ? reinterpret_cast<PyTypeObject*>(python_class) : nullptr;
  if (const Type* enumeration = named ? enum_in(named) : nullptr) return *enumeration;
  if (const ClassInfo* info = named ? nearest_info(named) : nullptr; info && info->python_class != root_class)
    return *info->type;
  raise(PyExc_TypeError,
        "expected a class from an ilk module, got " + std::string(text_in(checked(PyObject_Repr(python_class)).get())));
}

Owned enumerator_for(const Type& type, const Owned& number) {
  if (type.enumerators().empty()) return number;
  const ClassInfo& info = info_for(type);
  if (PyObject* known = PyDict_GetItem(info.enumerators.get(), number.get())) return Owned(known);
  return checked(PyObject_CallOneArg(reinterpret_cast<PyObject*>(info.python_class), number.get()));
}

const Type* enum_in(PyTypeObject* python_class) noexcept {
  const ClassInfo* info = enums_by_class.find({python_class});
  return info ? info->type : nullptr;
}

}  // namespace ilk::python
