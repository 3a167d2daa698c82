// Single objects on their way to C++. What is built from several is in conversion_loose.cpp.
#include "conversion.hpp"

#include <cmath>
#include <complex>

#include "classes.hpp"
#include "foreign.hpp"
#include "pointers.hpp"

namespace ilk::python {
namespace {

Sort sort_of_integer(PyObject* object) noexcept {
  int overflow = 0;
  const long long number = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (!overflow) return std::in_range<std::int32_t>(number) ? Sort::int32 : Sort::int64;
  if (PyLong_AsUnsignedLongLong(object) != ~0ULL || !PyErr_Occurred()) return Sort::uint64;
  PyErr_Clear();
  return Sort::real;
}

/// What C++ now owns is no longer Python's to use, unless it is an instance of a Python subclass, which lives on.
void mark_given(Instance& instance) {
  Reference* reference = is_native(Py_TYPE(instance.object())) ? nullptr : reference_in(View(instance.value));
  if (!reference) {
    unlist(instance);
    instance.link = Link::moved;
  } else if (instance.link != Link::given && instance.value.object()->retain_count() > 1) {
    instance.more().given = WeakRef::to(*instance.value.object()).value();
    instance.link = Link::given;
    reference->hold(instance.object());
    instance.value.object()->release();
  }
}

}  // namespace

Sorted sort_of(PyObject* object) {
  if (PyLong_CheckExact(object)) return {sort_of_integer(object)};
  if (PyUnicode_Check(object)) return {Sort::text};
  if (PyFloat_CheckExact(object)) return {Sort::real};
  if (Instance* instance = as_instance(object)) {
    if (instance->link == Link::unmade) construct_unmade(*instance);
    return {Sort::instance, &instance->type(), (instance->value.tag & Raw::read_only) != 0};
  }
  if (object == Py_None) return {Sort::none};
  if (PyBool_Check(object)) return {Sort::boolean};
  if (PyLong_Check(object)) {
    const Type* type = enum_in(Py_TYPE(object));
    return {type ? Sort::enumerator : sort_of_integer(object), type};
  }
  return {PyFloat_Check(object) ? Sort::real : PyComplex_Check(object) ? Sort::complex : Sort::loose};
}

bool takes_ownership(const Type& type) {
  if (type.kind() == Kind::optional) return takes_ownership(*type.elem());
  return type.has_shape(ILK_SHAPE_UNIQUE) || (!type.is_scalar() && !type.is_copyable() && type.is_movable());
}

Conversion::~Conversion() {
  for (Instance* instance : given_) {
    if (!View(instance->value).address()) mark_given(*instance);
  }
}

View Conversion::hold(Value value) { return values_.emplace_back(std::move(value)); }

View Conversion::hold_text(PyObject* text) {
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_Check(text) ? PyUnicode_AsUTF8AndSize(text, &size) : nullptr;
  if (!bytes) {
    PyErr_Clear();
    objects_.push_back(checked(PyUnicode_Check(text) ? PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape")
                               : PyObject_CheckBuffer(text)
                                   ? PyBytes_FromObject(text)
                                   : PyObject_CallOneArg(imported("os", "fsencode").get(), text)));
    bytes = PyBytes_AS_STRING(objects_.back().get());
    size = PyBytes_GET_SIZE(objects_.back().get());
  } else {
    objects_.emplace_back(text);
  }
  return View::untyped(*std::pmr::polymorphic_allocator<>(&arena_).new_object<std::string_view>(bytes, size));
}

View Conversion::natural(PyObject* object, Pin::Reason reason) {
  const Sorted sorted = sort_of(object);
  switch (sorted.sort) {
    case Sort::none:
      return argument(nullptr);
    case Sort::boolean:
      return argument(object == Py_True);
    case Sort::int32:
    case Sort::int64:
      return View::untyped(std::int64_t{PyLong_AsLongLong(object)});
    case Sort::uint64:
      return View::untyped(std::uint64_t{PyLong_AsUnsignedLongLong(object)});
    case Sort::real: {
      const double number = PyFloat_AsDouble(object);
      if (number == -1 && PyErr_Occurred()) throw Raised();
      // Rounding must not bring an integer that is too small for any C++ type into range.
      if (number == -0x1p63 && PyLong_Check(object)) return View::untyped(std::nextafter(number, 2 * number));
      return View::untyped(number);
    }
    case Sort::text:
      return hold_text(object);
    case Sort::complex:
      return hold(Value::of(std::complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object))));
    case Sort::enumerator: {
      const IlkWord mask = ~IlkWord{0} >> (64 - 8 * sorted.type->size());
      return View(Raw::of(*sorted.type, Raw::immediate, PyLong_AsUnsignedLongLongMask(object) & mask));
    }
    case Sort::instance: {
      Instance& instance = instance_at(object);
      const View view = view_of(instance);
      if (view.address()) list(instance, view);
      pins_.emplace_back(instance, reason);
      if (!is_native(Py_TYPE(object)) && !std::exchange(instance.is_held, true)) ++python_objects_held;
      calls_back |= instance.is_held || (python_objects_held && is_calling_back(instance));
      return view;
    }
    case Sort::loose:
      break;
  }
  return hold(stored(object, false));
}

Value Conversion::stored(PyObject* object, bool as_data) {
  const Sort sort = sort_of(object).sort;
  if (sort == Sort::none) return {};
  if (sort == Sort::text) return Value::of(hold_text(object).as<std::string>().value());
  if (sort == Sort::instance) {
    const View view = natural(object);
    Instance& instance = instance_at(object);
    if (instance.is_held && instance.link != Link::given) return shared_with_python(instance);
    if (instance.is_counted()) return Value(view);
    add_referents(instance, referents);
    if (view.type().is_copyable() && !view.type().is_polymorphic()) return view.copy().value();
  } else if (sort != Sort::loose && (sort != Sort::real || !PyLong_Check(object))) {
    const Raw raw = natural(object).raw();
    return Value(View(Raw{raw.tag & ~Raw::untyped, raw.payload}));
  } else if (PyType_Check(object) && is_native(reinterpret_cast<PyTypeObject*>(object))) {
    return Class(type_in(object));
  } else if (as_data && (PyList_CheckExact(object) || PyTuple_CheckExact(object) || PyDict_CheckExact(object))) {
    checked(Py_EnterRecursiveCall(" while converting an object for C++") ? -1 : 0);
    const std::unique_ptr<void, void (*)(void*)> leave(this, [](void*) { Py_LeaveRecursiveCall(); });
    const bool is_dict = PyDict_CheckExact(object);
    const Owned items = checked(is_dict ? PyDict_Items(object) : PySequence_List(object));
    const Value made = is_dict ? Value(Dict()) : Value(Array());
    for (PyObject* item : std::span(PySequence_Fast_ITEMS(items.get()), PyList_GET_SIZE(items.get()))) {
      (is_dict ? made.put(stored(PyTuple_GET_ITEM(item, 0), true), stored(PyTuple_GET_ITEM(item, 1), true))
               : made.append(stored(item, true)))
          .value();
    }
    return made;
  }
  calls_back = true;
  return make_foreign(object);
}

View Conversion::give(Instance& instance) {
  const View view = natural(instance.object());
  const bool is_shared = instance.extras && !instance.extras->shared.expired();
  // An instance of a Python subclass stays where it is.
  const bool is_pointed_to = !instance.is_held && instance.extras && instance.extras->pointer_fields != 0;
  const char* reason = !instance.is_counted() || instance.link == Link::given ? "Python does not own it"
                       : view.is_read_only()                                  ? "it is read-only"
                       : is_shared || !view.raw().object()->is_sole_owner()   ? "C++ shares it"
                       : instance.busy > 1                                    ? "it is in use"
                       : is_pointed_to                                        ? "a pointer field points to it"
                                                                              : nullptr;
  if (reason) {
    raise(Error(view.is_read_only() ? ErrorKind::read_only : ErrorKind::lifetime,
                "cannot move this " + std::string(view.type().name()) + " into C++: " + reason));
  }
  if (!instance.is_held) add_referents(instance, referents);
  objects_.emplace_back(instance.object());
  given_.push_back(&instance);
  return view.movable();
}

void Conversion::commit() {
  for (Instance* instance : std::exchange(given_, {})) mark_given(*instance);
}

View Conversion::instance_to(Instance& instance, const Type& type) {
  if (type.kind() == Kind::interface) return hold(stored(instance.object(), false));
  if (is_choice(type) && instance.type() != type) {
    for (const PassedType& alternative :
         type.kind() == Kind::optional ? std::span<const PassedType>() : type.alternatives()) {
      const Type& target = alternative.type->kind() == Kind::pointer ? *alternative.type->elem() : *alternative.type;
      if (instance.type().is_a(target)) return instance_to(instance, *alternative.type);
    }
    if (type.kind() == Kind::optional) return instance_to(instance, *type.elem());
  }
  const bool is_movable_value = is_class(type) || is_container(type);
  if (takes_ownership(type) && (!is_movable_value || instance.type().is_a(type))) return give(instance);
  const View view = natural(instance.object(), Pin::reading_call);
  if (is_void_pointer(type) && is_class(view.type())) remember_user_data(instance.object(), view.address());
  if (type.is_borrowing() && view.type() != type) {
    referents.emplace_back(instance.object());
  } else if (type.has_shape(ILK_SHAPE_SHARED) || type.kind() == Kind::func) {
    if (instance.is_held && instance.link != Link::given) return hold(shared_with_python(instance));
  } else {
    add_referents(instance, referents);
  }
  return view;
}

View Conversion::to(PyObject* object, const Type& type) {
  if (type.kind() == Kind::interface && type.elem()) return to(object, *type.elem());
  const Sort sort = sort_of(object).sort;
  if (sort == Sort::instance) return instance_to(instance_at(object), type);
  if (is_raw_pointer(type) && type.elem() && sort != Sort::none && pointed_cost(object, {&type, Passing::value})) {
    const View region = pass_pointed(*this, object, {&type, Passing::value});
    return View(Raw::of(type, Raw::immediate, ilk::detail::to_word(static_cast<Region*>(region.address())->address)));
  }
  if (type.kind() == Kind::interface) return sort == Sort::none ? argument(nullptr) : hold(stored(object, false));
  if (sort == Sort::loose) return loose_to(object, type);
  if (sort == Sort::text && is_integer(type.kind()) && directed_cost(object, type))
    return View::untyped(std::int64_t{PyUnicode_READ_CHAR(object, 0)});
  return natural(object);
}

Value Conversion::make(PyObject* object, const Type& type) {
  const View from = to(object, type);
  const Passing passing = type.is_scalar() ? Passing::value : Passing::const_reference;
  const Raw converted = ilk::detail::convert(from.raw(), type, passing, false);
  const Value kept = Result<Value>(converted).value();
  Value made = type.is_scalar() ? kept : View(converted).copy().value();
  commit();
  return made;
}

View Conversion::lasting(PyObject* object, const Type& type) {
  if (type.kind() != Kind::string || !type.is_borrowing()) {
    const Value made = make(object, type);
    referents.push_back(Owned::adopt(new_instance(root_class, Value(made).detach()).object()));
    return in_place(hold(made));
  }
  const auto& text = *static_cast<const std::string_view*>(hold_text(object).address());
  referents.push_back(objects_.back());
  if (type == type_of<std::string_view>()) return in_place(View(type, &text));
  if (text.find('\0') != std::string_view::npos)
    raise(Error(ErrorKind::out_of_range, "a C string cannot hold a null byte"));
  return argument(text.data());
}

bool is_lent_text(PyObject* object, const Type& type) noexcept {
  return type.kind() == Kind::string && type.is_borrowing() && (PyUnicode_Check(object) || PyBytes_Check(object));
}

void Conversion::lend_text(PyObject* text, View place) {
  const Type& type = place.type();
  const Raw lent = lasting(text, type).raw();
  std::memcpy(place.address(), type.is_scalar() ? &lent.payload : View(lent).address(), type.size());
}

}  // namespace ilk::python
