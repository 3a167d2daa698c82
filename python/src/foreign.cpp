// Python objects as instances of run-time classes: any object, and instances of subclasses that were written in Python.
#include "foreign.hpp"

#include "classes.hpp"
#include "conversion.hpp"

namespace ilk::python {
namespace {

/// Runs `body(Reference&, PyObject*)` with the GIL. Once Python is shutting down, it does nothing and gives a default
/// `result`, if there is one: an exception would end the program from a thread that has no reason to expect it.
template <class Body>
Result<Value> with_object(View self, Reference& reference, Body body, PassedType result) {
  const Gil gil;
  if (!gil) return result.type && result.passing == Passing::value ? result.type->create().value_or({}) : Value();
  if (!reference.object || Py_REFCNT(reference.object) == 0)
    return Error(ErrorKind::lifetime, "the Python object behind this " + std::string(self.type().name()) + " is gone");
  const Activity activity;
  const InCallback callback;
  const ErrorAside aside;
  try {
    const Owned object(reference.object);
    return body(reference, object.get());
  } catch (const abi::__forced_unwind&) {
    throw;
  } catch (...) {
    return error_for_cxx();
  }
}

template <class Body>
Result<Value> with_object(View self, Body body) {
  return with_object(self, *reference_in(self), body, {});
}

/// An attribute that Python lacks is a missing member to ilk.
[[noreturn]] void raise_for_attribute(PyObject* object, const std::string& name) {
  if (!PyErr_ExceptionMatches(PyExc_AttributeError)) throw Raised();
  PyErr_Clear();
  raise(Error(ErrorKind::no_such_member,
              std::string(Py_TYPE(object)->tp_name) + " has no attribute " + in_quotes(name) + " for this use"));
}

Result<Value> get_python_attribute(Self self, const std::string& name) {
  return with_object(self, [&](Reference&, PyObject* object) {
    const Owned value = Owned::adopt(PyObject_GetAttr(object, make_text(name).get()));
    if (!value) raise_for_attribute(object, name);
    return Conversion().stored(value.get(), true);
  });
}

Result<Value> set_python_attribute(Self self, const std::string& name, Value value) {
  if (is_stored_by_ilk(self, name) || !reference_in(self)->object) return self.super().call("__setattr__", name, value);
  return with_object(self, [&](Reference&, PyObject* object) {
    checked(PyObject_SetAttr(object, make_text(name).get(), to_python(std::move(value)).get()));
    return Value();
  });
}

Result<Value> delete_python_attribute(Self self, const std::string& name) {
  return with_object(self, [&](Reference&, PyObject* object) {
    if (PyObject_DelAttr(object, make_text(name).get()) < 0) raise_for_attribute(object, name);
    return Value();
  });
}

Result<Value> python_equal(Self self, View other) {
  return with_object(self, [&](Reference&, PyObject* object) {
    return Value::of(checked(PyObject_RichCompareBool(object, to_python(Value(other)).get(), Py_EQ)) != 0);
  });
}

Result<Value> python_hash(Self self) {
  return with_object(self, [](Reference&, PyObject* object) {
    const Py_hash_t hash = PyObject_Hash(object);
    return hash == -1 ? throw Raised() : Value::of(hash);
  });
}

Result<Value> python_repr(Self self) {
  return with_object(self, [](Reference&, PyObject* object) {
    return Conversion().stored(checked(PyObject_Repr(object)).get(), false);
  });
}

Result<Value> call_python_object(Self self, const Arguments& arguments) {
  const Value kept{View(self)};  // A callback may replace the function that holds it.
  const auto body = [&](Reference& reference, PyObject* object) {
    Owned lent;
    Value result = call_python(object, arguments, reference.result, lent);
    if (lent) Py_XSETREF(reference.last_result, lent.detach());
    return result;
  };
  Reference& reference = *reference_in(kept);
  return with_object(kept, reference, body, reference.result);
}

Namespace forwarding_body() {
  const Type& reference = ilk::detail::resolve(ilk::detail::type_use<Reference>);
  return {slots({{Reference::slot_name, reference}}),
          {"__getattr__", get_python_attribute},
          {"__setattr__", set_python_attribute},
          {"__delattr__", delete_python_attribute}};
}

/// A method that runs a Python attribute. C++ may want a `result` of a known type.
Value forwarder(std::string declared, std::string_view attribute, PassedType result) {
  PyObject* const name = interned(attribute).detach();  // The method may end on any thread, so it keeps this for ever.
  return method([declared = std::move(declared), name, result](Self self, const Arguments& arguments) {
    Reference& reference = *reference_in(self);
    if (!reference.object) return self.super().call_with(declared, arguments);
    const auto body = [&](Reference&, PyObject* object) {
      Owned lent;
      Value given = call_python(checked(PyObject_GetAttr(object, name)).get(), arguments, result, lent);
      if (lent) keep_at(&instance_at(object), &name, false, lent.get());
      return given;
    };
    return with_object(self, reference, body, result);
  });
}

/// The result that all the overloads of a member have, if they agree.
PassedType common_result(const Member* member) {
  const std::span<const Overload* const> overloads = member ? member->overloads() : std::span<const Overload* const>();
  const auto is_same = [&](const Overload* each) { return each->result == overloads[0]->result; };
  return !overloads.empty() && std::ranges::all_of(overloads, is_same) ? overloads[0]->result : PassedType{};
}

std::span<PyObject* const> mro_of(const PyTypeObject* python_class) {
  return {PySequence_Fast_ITEMS(python_class->tp_mro), static_cast<std::size_t>(Py_SIZE(python_class->tp_mro))};
}

/// The names that a subclass finds in classes that were written in Python, with whether each can be called.
std::map<std::string, bool, std::less<>> python_attributes(PyTypeObject* python_class) {
  std::map<std::string, bool, std::less<>> found;
  std::set<std::string, std::less<>> seen;
  PyTypeObject* native = nearest_info(python_class)->python_class;
  for (PyObject* each : mro_of(python_class)) {
    auto* base = reinterpret_cast<PyTypeObject*>(each);
    const bool is_ours = is_native(base) || PyType_IsSubtype(native, base);
    PyObject *name = nullptr, *value = nullptr;
    for (Py_ssize_t at = 0; base->tp_dict && PyDict_Next(base->tp_dict, &at, &name, &value);) {
      if (!PyUnicode_Check(name) || !seen.emplace(text_in(name)).second || is_ours) continue;
      const bool is_method = PyCallable_Check(value) || Py_IS_TYPE(value, &PyClassMethod_Type);
      found.emplace(text_in(name), is_method && !PyType_Check(value));
    }
  }
  return found;
}

/// The Python names under which a subclass may override a member.
std::vector<std::string> overriding_names(const Type& type, const NamedMember& named) {
  std::vector<std::string> names{named.name};
  if (operator_symbol(named.member->name()).empty()) return names;
  for (const Protocol& protocol : protocols(type, {})) {
    if (protocol.form <= Protocol::Form::get_item && protocol.form != Protocol::Form::three_way &&
        !protocol.overloads.empty() && protocol.overloads[0]->name == named.member->name())
      names.push_back(protocol.name);
  }
  return names;
}

Class make_mirror(PyTypeObject* python_class) {
  Bases bases;
  for (PyObject* each : mro_of(python_class)) {
    auto* base = reinterpret_cast<PyTypeObject*>(each);
    if (!is_native(base) || base == root_class) continue;
    const Type& type = *native_info(base).type;
    if (std::ranges::none_of(bases, [&](const Class& known) { return known.derives_from(type); }))
      bases.emplace_back(type);
  }
  const auto attributes = python_attributes(python_class);
  Namespace body = forwarding_body();
  for (const auto& [name, is_method] : attributes) {
    if (is_method && !name.starts_with("__")) body.set(name, forwarder(name, name, {}));
  }
  if (attributes.contains("__call__")) body.set("__call__", forwarder("__call__", "__call__", {}));
  if (attributes.contains("__eq__")) body.set("__eq__", python_equal);
  if (attributes.contains("__hash__")) body.set("__hash__", python_hash);
  if (attributes.contains("__repr__")) body.set("__repr__", python_repr);
  for (const Class& base : bases) {
    for (const NamedMember& named :
         base.as_type().is_run_time_class() ? std::vector<NamedMember>() : named_members(base)) {
      for (const std::string& name :
           named.member->overloads().empty() ? std::vector<std::string>() : overriding_names(base, named)) {
        const std::string declared(named.member->name());
        if (attributes.contains(name)) body.set(declared, forwarder(declared, name, common_result(named.member)));
      }
    }
  }
  return make_class(python_class->tp_name, bases, std::move(body)).value();
}

constexpr const char* mirror_name = "__ilk_class__";

const Type* known_mirror(PyTypeObject* python_class) {
  static PyObject* const key = interned(mirror_name).detach();
  PyObject* capsule = PyDict_GetItem(python_class->tp_dict, key);
  return PyCapsule_IsValid(capsule, mirror_name) ? static_cast<const Type*>(PyCapsule_GetPointer(capsule, mirror_name))
                                                 : nullptr;
}

}  // namespace

Reference::~Reference() {
  if (is_strong) --python_objects_held;
  if (is_strong) drop_anywhere(object);
  drop_anywhere(last_result);
}

void Reference::hold(PyObject* its_object) noexcept {
  object = Py_NewRef(its_object);
  is_strong = true;
  ++python_objects_held;
}

void Reference::weaken() noexcept {
  is_strong = false;
  --python_objects_held;
  Py_XDECREF(object);
}

Reference* reference_in(View value) noexcept {
  const Member* slot = value.type().is_run_time_class() ? value.type().find_member(Reference::slot_name) : nullptr;
  if (!slot || slot->type() != type_of<Reference>()) return nullptr;
  const Result<View> place = slot->view(value);
  return place ? static_cast<Reference*>(place->address()) : nullptr;
}

PyObject* python_object_in(View value) noexcept {
  const Reference* reference = reference_in(value.kind() == Kind::func ? callable_in(value).callable : value);
  return reference && reference->object && Py_REFCNT(reference->object) > 0 ? reference->object : nullptr;
}

const Type& foreign_class(bool is_callable) {
  static const Class& plain = *new Class([] {
    Namespace body = forwarding_body();
    body.set("__eq__", python_equal);
    body.set("__hash__", python_hash);
    body.set("__repr__", python_repr);
    return make_class("Python object", {}, std::move(body)).value();
  }());
  static const Class& callable =
      *new Class(make_class("Python callable", {plain}, {slots({}), {"__call__", call_python_object}}).value());
  return is_callable ? callable : plain;
}

Value make_foreign(PyObject* object, PassedType result) {
  Value made = foreign_class(PyCallable_Check(object)).create().value();
  Reference& reference = *reference_in(made);
  reference.hold(object);
  reference.result = result;
  return made;
}

void check_concrete(PyTypeObject* python_class) {
  if (python_class->tp_flags & Py_TPFLAGS_IS_ABSTRACT) {
    const Owned names =
        checked(PyObject_GetAttrString(reinterpret_cast<PyObject*>(python_class), "__abstractmethods__"));
    const Owned listed = checked(PyUnicode_Join(make_text(", ").get(), names.get()));
    raise(PyExc_TypeError, std::string("cannot create ") + python_class->tp_name + ": it does not override " +
                               std::string(text_in(listed.get())));
  }
  const Type& type = *nearest_info(python_class)->type;
  if (!type.is_abstract() || (!is_native(python_class) && known_mirror(python_class))) return;
  const auto attributes = python_attributes(python_class);
  std::string lacking;
  for (const NamedMember& named : named_members(type)) {
    const auto is_overridden = [&](const std::string& name) { return attributes.contains(name); };
    if (std::ranges::any_of(named.member->overloads(), [](const Overload* each) { return each->is_pure; }) &&
        std::ranges::none_of(overriding_names(type, named), is_overridden))
      lacking += (lacking.empty() ? "" : ", ") + named.name;
  }
  if (lacking.empty()) return;
  raise(Error(ErrorKind::unsupported, std::string("cannot create ") + python_class->tp_name +
                                          ": it is abstract, as it does not override " + lacking));
}

const Type& mirror_of(PyTypeObject* python_class) {
  if (const Type* known = known_mirror(python_class)) return *known;
  const Class mirror = make_mirror(python_class);
  const auto release = [](PyObject* capsule) {
    static_cast<const Type*>(PyCapsule_GetPointer(capsule, mirror_name))->release();
  };
  const Owned capsule = checked(PyCapsule_New(const_cast<Type*>(&mirror.as_type()), mirror_name, release));
  mirror.as_type().retain();
  checked(
      PyType_Type.tp_setattro(reinterpret_cast<PyObject*>(python_class), interned(mirror_name).get(), capsule.get()));
  return mirror;
}

Value shared_with_python(Instance& instance) {
  struct Keeper {
    Value value;
    Reference reference;
  };
  const View view = view_of(instance);
  std::shared_ptr<void> shared = instance.more().shared.lock();
  if (!shared) {
    auto* keeper = new Keeper{Value(view), {}};
    keeper->reference.hold(instance.object());
    instance.extras->shared = shared = std::shared_ptr<Keeper>(keeper);
  }
  return held_by(view, std::move(shared)).value();
}

}  // namespace ilk::python
