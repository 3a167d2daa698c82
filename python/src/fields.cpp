// Fields, properties, variables and constants, as descriptors.
#include "classes.hpp"

#include <ilk/python/notes.hpp>

#include "conversion.hpp"
#include "foreign.hpp"
#include "numbers.hpp"

namespace ilk::python {

struct Field {
  PyObject_HEAD PyTypeObject*
      holder;  // The class on whose instances a bool, a number or a std::string lies at `offset`; else null.
  std::ptrdiff_t offset;
  Kind kind;
  std::uint8_t size;
  PyTypeObject* stored_classes[2];  // Those whose objects can be stored with no more checks than `forms` make.
  NumberForm forms[2];
  const Member* member;
};

namespace {

constinit PyTypeObject* field_class = nullptr;

Field& field_at(PyObject* object) noexcept { return *reinterpret_cast<Field*>(object); }

/// Null if it is gone, or if this thread may have to wait for its turn.
ILK_INLINE char* quick_address(Instance& instance) noexcept {
  if (!ILK_LIKELY(!is_turn_contested)) return nullptr;
  char* address = nullptr;
  return ILK_LIKELY(instance.link == Link::settled) && instance.value.locate(address) ? address
                                                                                      : find_address(instance);
}

/// Null for a static member.
Instance* receiver_of(const Member& member, PyObject* object) {
  if (member.is_static()) return nullptr;
  if (Instance* instance = as_instance(object)) return instance;
  raise(PyExc_TypeError, std::string(member.name()) + " needs a " + std::string(member.owner().name()));
}

[[gnu::noinline]] PyObject* get_slowly(PyObject* descriptor, PyObject* object) {
  return guarded_read([&] {
    const Member& member = *field_at(descriptor).member;
    if (!member.is_static() && (!object || object == Py_None)) return Owned(descriptor);
    Instance* instance = receiver_of(member, object);
    const View whole = instance ? in_place(view_of(*instance)) : View();
    const bool has_place =
        member.kind() == MemberKind::variable || (member.kind() == MemberKind::field && !member.bit_width());
    if (!has_place || (!instance && member.type().is_scalar())) {
      const Activity activity;
      Conversion conversion;
      if (instance) conversion.natural(object);
      Value value = member.get(whole).value();
      conversion.unpin();
      return to_python(std::move(value), {instance});
    }
    const View place = member.view(whole).value();
    if (instance) return read_field(*instance, whole, place);
    if (Owned plain = plain_to_python(place)) return plain;
    Owned variable = wrap(Value(place), {});
    if (is_class(place.type()) ? !is_tuple(place.type()) : is_container(place.type())) return variable;
    return read_field(instance_at(variable.get()), place, place);
  });
}

PyObject* get_field(PyObject* descriptor, PyObject* object, PyObject*) {
  const Field& field = field_at(descriptor);
  if (ILK_LIKELY(object) && ILK_LIKELY(Py_TYPE(object) == field.holder)) {
    if (const char* address = quick_address(instance_at(object)); ILK_LIKELY(address)) {
      address += field.offset;
      if (ILK_LIKELY(field.kind != Kind::string)) return number_from_word(field.kind, load_scalar(address, field.size));
      const auto& text = *reinterpret_cast<const std::string*>(address);
      return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
    }
  }
  return get_slowly(descriptor, object);
}

bool may_move(const Instance* instance) noexcept {
  while (instance && instance->link == Link::offset) instance = &instance->parent();
  return instance && instance->is_part();
}

/// Keeps what the new value of a member points to, in place of what the old one did. `former` is the old one, if it
/// is a raw pointer.
void keep_referents(Instance* instance, const Member& member, const void* place, const void* former,
                    const std::vector<Owned>& referents) {
  if (const Keep* note = member.metadata().find<Keep>(); (note && !note->is_on) || !holds_pointers(member.type()))
    return;
  if (place && is_raw_pointer(member.type()) && referents.size() <= 1) {
    PyObject* target = referents.empty() ? nullptr : referents[0].get();
    if (!may_move(instance)) return keep_at(instance, place, true, target);
    return keep_target(*instance, former, pointer_in(View(member.type(), place)), target);
  }
  if (!place || may_move(instance)) return keep_all(instance, referents);
  const Owned all = checked(PyTuple_New(static_cast<Py_ssize_t>(referents.size())));
  for (std::size_t at = 0; at < referents.size(); ++at) PyTuple_SET_ITEM(all.get(), at, Py_NewRef(referents[at].get()));
  // A struct has the address of its first field, which may be a pointer with an entry of its own.
  keep_at(instance, static_cast<const char*>(place) + 1, false, referents.empty() ? nullptr : all.get());
}

void assign_member(const Member& member, PyObject* object, PyObject* value) {
  if (!value) raise(PyExc_AttributeError, "cannot delete " + std::string(member.name()) + ", which is a C++ member");
  Instance* instance = receiver_of(member, object);
  const auto find_part = [&](View whole, const void* place) -> Instance* {
    if (!place) return nullptr;
    if (!instance) return find_listed(View(member.type(), place));
    return existing_part(*instance, Link::offset,
                         static_cast<const char*>(place) - static_cast<char*>(whole.address()));
  };
  const auto find_place = [&](View whole) -> void* {
    const bool has_place =
        member.kind() == MemberKind::variable || (member.kind() == MemberKind::field && !member.bit_width());
    return has_place ? member.view(whole).value().address() : nullptr;
  };
  if (as_instance(value)) {
    // `a.b += c` ends by assigning the part to its own place.
    const View whole = instance ? view_of(*instance) : View();
    Instance* part = find_part(whole, find_place(whole));
    if (part == &instance_at(value) && find_address(*part) && !(part->value.tag & Raw::read_only)) return;
  }

  Conversion conversion;
  View from;
  try {
    if (moves_early(value, member.type())) {
      const View whole = instance ? view_of(*instance) : View();
      if (member.is_read_only() || (instance && whole.is_read_only()))
        raise(Error(ErrorKind::read_only, "it is read-only"));
      void* place = find_place(whole);
      check_replaceable(find_part(whole, place));
      if (place) check_unused(View(member.type(), place));
    }
    from = conversion.to(value, member.type());
  } catch (const Exception& failure) {
    raise(failure.error().within(
        "cannot set " + std::string(member.owner().name()) + "::" + std::string(member.name()) + ": ", member.name()));
  }
  conversion.finish();
  const View whole = instance ? view_of(*instance) : View();
  void* place = find_place(whole);
  check_replaceable(find_part(whole, place));
  if (instance) conversion.natural(object);
  const void* former = place && is_raw_pointer(member.type()) ? pointer_in(View(member.type(), place)) : nullptr;
  {
    const Upheaval upheaval(place ? View(member.type(), place) : View());
    // The old value's destructor may wait for a thread that is waiting to call Python.
    const bool may_wait = instance && !member.type().is_scalar() && member.type().kind() == Kind::pointer;
    const HoldingTurn turn(may_wait && python_objects_held && is_calling_back(*instance) ? &member : nullptr);
    member.set(whole, from).value();
  }
  conversion.commit();
  keep_referents(instance, member, place, former, conversion.referents);
  if (instance && conversion.calls_back) mark_calling_back(*instance);
}

[[gnu::noinline]] int set_field(PyObject* descriptor, PyObject* object, PyObject* value) {
  return guarded([&] { return assign_member(*field_at(descriptor).member, object, value), 0; });
}

[[gnu::noinline]] int set_other_attribute(PyObject* object, PyObject* name, PyObject* value) {
  return guarded([&] {
    const bool is_dynamic = nearest_info(Py_TYPE(object))->is_dynamic;
    return is_dynamic && set_dynamic(instance_at(object), name, value) ? 0
                                                                       : PyObject_GenericSetAttr(object, name, value);
  });
}

PyObject* field_doc(PyObject* descriptor, void*) {
  return guarded([&] {
    const Member& member = *field_at(descriptor).member;
    const std::string_view doc = member.metadata().doc;
    return make_text(std::string(member.type().name()) + " " + std::string(member.name()) +
                     (doc.empty() ? "" : "\n    " + std::string(doc)));
  });
}

PyObject* field_is_static(PyObject* descriptor, void*) {
  return PyBool_FromLong(field_at(descriptor).member->is_static());
}

PyObject* field_repr(PyObject* descriptor) {
  return guarded([&] {
    const Member& member = *field_at(descriptor).member;
    return make_text("<C++ " + std::string(to_string(member.kind())) + " " + std::string(member.name()) + ">");
  });
}

void set_up_fields(PyObject* module) {
  static PyGetSetDef attributes[] = {
      {"__doc__", field_doc, nullptr, nullptr, nullptr}, {"is_static", field_is_static, nullptr, nullptr, nullptr}, {}};
  PyType_Slot slots[] = {{Py_tp_descr_get, slot(get_field)},
                         {Py_tp_descr_set, slot(set_field)},
                         {Py_tp_repr, slot(field_repr)},
                         {Py_tp_getset, attributes},
                         {}};
  field_class = add_class(module, {"ilk._ilk.Field", sizeof(Field), 0, Py_TPFLAGS_DISALLOW_INSTANTIATION, slots});
}

const Addition field_addition(nullptr, nullptr, set_up_fields);

}  // namespace

Owned make_field(const Member& member, ClassInfo* holder, PyObject* name) {
  Owned made = checked(field_class->tp_alloc(field_class, 0));
  Field& field = field_at(made.get());
  field.member = &member;
  const Type& type = member.type();
  if (!holder || member.kind() != MemberKind::field || member.bit_width() ||
      (type.kind() > Kind::float64 && type != type_of<std::string>()) || holder->type->kind() != Kind::structure ||
      holder->is_dynamic || member.owner().kind() != Kind::structure)
    return made;
  const std::optional<std::ptrdiff_t> base = fixed_offset(*holder->type, member.owner());
  // A member that an embedded field promotes is not at its offset in the struct that embeds it.
  if (!base || std::ranges::count(holder->type->fields(), &member) == 0) return made;
  field.holder = holder->python_class;
  field.offset = *base + static_cast<std::ptrdiff_t>(member.offset());
  field.kind = type.kind();
  field.size = static_cast<std::uint8_t>(type.size());
  if (member.is_read_only() || member.metadata().has_range() || field.kind == Kind::string) return made;
  std::size_t count = 0;
  for (PyTypeObject* from : {&PyFloat_Type, &PyLong_Type, &PyBool_Type}) {
    const std::optional<NumberForm> form = NumberForm::between(from, type);
    if (!form) continue;
    field.stored_classes[count] = from;
    field.forms[count++] = *form;
  }
  holder->fields.put({Py_NewRef(name)}, &field_at(Py_NewRef(made.get())));
  return made;
}

int set_attribute(PyObject* object, PyObject* name, PyObject* value) {
  PyTypeObject* python_class = Py_TYPE(object);
  const Field* field = ILK_LIKELY(is_native(python_class)) ? native_info(python_class).fields.find({name}) : nullptr;
  if (ILK_LIKELY(field && value)) {
    Instance& instance = instance_at(object);
    const bool is_second = Py_TYPE(value) != field->stored_classes[0];
    IlkWord word = 0;
    if (ILK_LIKELY(Py_TYPE(value) == field->stored_classes[is_second]) &&
        ILK_LIKELY(!(instance.value.tag & Raw::read_only)) && ILK_LIKELY(field->forms[is_second].load(value, word))) {
      if (char* address = quick_address(instance); ILK_LIKELY(address))
        return store_word(address + field->offset, field->size, word), 0;
    }
  }
  return set_other_attribute(object, name, value);
}

}  // namespace ilk::python
