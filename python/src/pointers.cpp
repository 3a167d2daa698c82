#include "pointers.hpp"

#include "foreign.hpp"
#include "streams.hpp"

namespace ilk::python {
namespace {

constexpr int address_cost = 3 * 256;  // As ilk's own conversions from an object to its address.

Owned from_package(const char* name) { return imported("ilk._pointers", name); }
Owned attribute_of(PyObject* object, const char* name) { return checked(PyObject_GetAttrString(object, name)); }

bool is_ref(PyObject* object) {
  static PyObject* const ref_class = from_package("ref").detach();
  return Py_IS_TYPE(object, reinterpret_cast<PyTypeObject*>(ref_class));
}

bool is_c_string(const Type& type) { return type == type_of<const char*>(); }

/// What the parameter points or refers to.
const Type& pointed_type(PassedType parameter) {
  if (parameter.passing != Passing::value) return *parameter.type;
  return is_c_string(*parameter.type) ? type_of<char>() : *parameter.type->elem();
}

/// A Python object that owns a value, and is only for keeping it.
Owned keeper_of(Value value) { return Owned::adopt(new_instance(root_class, value.detach()).object()); }

// ilk.ref

/// Void until the ref has been passed to something.
View storage_of(PyObject* ref) {
  const Owned storage = attribute_of(ref, "_storage");
  return as_instance(storage.get()) ? View(instance_at(storage.get()).value) : View();
}

void store_in(PyObject* ref, View storage, PyObject* value) {
  const Type& type = storage.type();
  Conversion conversion;
  if (is_lent_text(value, type)) {
    conversion.lend_text(value, storage);
  } else {
    storage.assign(conversion.to(value, type)).value();
    conversion.commit();
  }
  const Owned kept = checked(PyList_New(0));
  for (const Owned& referent : conversion.referents) checked(PyList_Append(kept.get(), referent.get()));
  checked(PyObject_SetAttrString(ref, "_kept", kept.get()));
}

std::optional<int> ref_cost(PyObject* ref, const Type& target) {
  if (const View storage = storage_of(ref); !storage.is_void()) {
    const bool fits = storage.type() == target || (target.kind() == Kind::none && storage.type().is_scalar());
    return fits ? std::optional(address_cost + (storage.type() != target)) : std::nullopt;
  }
  // One char is seldom what a char* is for.
  if (!target.is_default_constructible() || target == type_of<char>()) return std::nullopt;
  const Owned value = attribute_of(ref, "_value");
  if (value.get() == Py_None) return address_cost;
  Conversion conversion;
  const std::optional<int> cost = sort_of(value.get()).sort == Sort::loose
                                      ? directed_cost(value.get(), target)
                                      : conversion_cost(conversion.natural(value.get()), {&target, Passing::value});
  return cost ? std::optional(address_cost + *cost) : std::nullopt;
}

View bind_ref(PyObject* ref, const Type& target) {
  if (storage_of(ref).is_void()) {
    const Value made = target.create().value();
    if (const Owned value = attribute_of(ref, "_value"); value.get() != Py_None) store_in(ref, made, value.get());
    checked(PyObject_SetAttrString(ref, "_storage", keeper_of(made).get()));
  }
  return in_place(storage_of(ref));
}

View bound_storage(PyObject* ref) {
  const View storage = is_ref(ref) ? storage_of(ref) : View();
  if (storage.is_void()) raise(PyExc_TypeError, "expected an ilk.ref that has been passed to C++");
  return storage;
}

Owned read_ref(PyObject*, PyObject* ref) { return to_python(value_at(bound_storage(ref)).value()); }

Owned write_ref(PyObject*, PyObject* arguments) {
  PyObject *ref = nullptr, *value = nullptr;
  if (!PyArg_UnpackTuple(arguments, "write_ref", 2, 2, &ref, &value)) throw Raised();
  store_in(ref, bound_storage(ref), value);
  return none();
}

PyMethodDef pointer_functions[] = {
    {"read_ref", exposed<read_ref>, METH_O, nullptr}, {"write_ref", exposed<write_ref>, METH_VARARGS, nullptr}, {}};
const Addition pointer_addition(pointer_functions);

// Buffers

/// Whether an object's own memory is a run of `target`s. Any bytes serve for a pointer to bytes or to void.
bool has_buffer_of(PyObject* object, const Type& target) {
  const Owned view = PyObject_CheckBuffer(object) ? Owned::adopt(PyMemoryView_FromObject(object)) : Owned();
  if (!view) return PyErr_Clear(), false;
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.get());
  std::string_view format = buffer.format;
  if (!PyBuffer_IsContiguous(&buffer, 'C') || format.find('O') != format.npos) return false;
  if (target.kind() == Kind::none) return true;
  const Kind kind = target.kind() == Kind::enumeration ? target.elem()->kind() : target.kind();
  if (is_integer(kind) && target.size() == 1) return buffer.itemsize == 1;
  if (format.starts_with('@') || format.starts_with('<') || format.starts_with('=')) format.remove_prefix(1);
  const std::string_view letters = is_signed_integer(kind) ? "hilqn" : "HILQN";
  const bool is_same = is_integer(kind) ? format.size() == 1 && letters.find(format) != letters.npos
                                        : buffer_format(target) && format == buffer_format(target);
  return is_same && buffer.itemsize == static_cast<Py_ssize_t>(target.size()) &&
         reinterpret_cast<std::uintptr_t>(buffer.buf) % target.align() == 0;
}

/// The memory of an anchor, which becomes a referent. `sort` is the function that finds or makes it.
Py_buffer anchored(Conversion& conversion, const char* sort, PyObject* object) {
  const Owned& anchor =
      conversion.referents.emplace_back(checked(PyObject_CallOneArg(from_package(sort).get(), object)));
  return *PyMemoryView_GET_BUFFER(attribute_of(anchor.get(), "view").get());
}

bool may_convert_items(PyObject* object, const Type& pointer) {
  return pointer.is_elem_const() && pointer.elem()->is_copyable() && !is_ref(object);
}

Region converted_items(Conversion& conversion, PyObject* object, const Type& element) {
  if (!is_c_string(element)) {
    const View items = conversion.lasting(object, slice_of(element).value());
    const std::size_t count = items.len().value();
    return {count == 0 ? nullptr : items.index(0).value().address(), count * element.size()};
  }
  const Owned items = checked(PySequence_Tuple(object));
  const auto count = static_cast<std::size_t>(PyTuple_GET_SIZE(items.get()));
  const Value texts = Value::of(std::vector<const char*>(count + 1));  // Many functions look for a null at the end.
  auto& pointers = *static_cast<std::vector<const char*>*>(texts.address());
  for (std::size_t at = 0; at < count; ++at) {
    if (PyObject* item = PyTuple_GET_ITEM(items.get(), at); item != Py_None)
      pointers[at] = conversion.lasting(item, element).as<const char*>().value();
  }
  conversion.referents.push_back(keeper_of(texts));
  return {pointers.data(), count * sizeof(const char*)};
}

Region region_for(Conversion& conversion, PyObject* object, const Type& pointer) {
  const Type& target = pointed_type({&pointer, Passing::value});
  if (is_c_string(pointer)) {
    const bool is_buffer = PyObject_CheckBuffer(object);
    const Owned& bytes = conversion.referents.emplace_back(checked(
        is_buffer ? PyBytes_FromObject(object) : PyObject_CallOneArg(imported("os", "fsencode").get(), object)));
    return {PyBytes_AS_STRING(bytes.get()), static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.get())) + 1};
  }
  if (is_user_data(object, pointer)) {
    void* const token = anchored(conversion, "token_anchor", object).buf;
    remember_user_data(conversion.referents.back().get(), token);
    return {token, 0};
  }
  if (is_ref(object)) {
    const View storage = bind_ref(object, target);
    conversion.referents.emplace_back(object);
    if (target.kind() == Kind::none) remember_user_data(object, storage.address());
    return {storage.address(), storage.type().size()};
  }
  if (is_stream(target)) {
    const View stream = stream_for(conversion, object, target);
    return {stream.address(), target.size()};
  }
  if (!has_buffer_of(object, target)) return converted_items(conversion, object, target);
  const Py_buffer buffer = anchored(conversion, "buffer_anchor", object);
  if (buffer.readonly && !pointer.is_elem_const())
    raise(Error(ErrorKind::read_only, "expected " + std::string(pointer.name()) + ", got a read-only buffer"));
  if (target.kind() == Kind::none) remember_user_data(conversion.referents.back().get(), buffer.buf);
  return {buffer.buf, static_cast<std::size_t>(buffer.len)};
}

}  // namespace

bool is_pointed(PassedType parameter) {
  const Type& type = *parameter.type;
  if (parameter.passing == Passing::reference) return true;
  return parameter.passing == Passing::value && (is_c_string(type) || (is_raw_pointer(type) && type.elem()));
}

bool is_user_data(PyObject* object, const Type& pointer) {
  if (!is_void_pointer(pointer) || pointer.is_elem_const() || as_instance(object) || object == Py_None) return false;
  return is_ref(object) ? !ref_cost(object, *pointer.elem()) : !PyObject_CheckBuffer(object);
}

std::optional<int> pointed_cost(PyObject* object, PassedType parameter) {
  const Type &type = *parameter.type, &target = pointed_type(parameter);
  const bool is_reference = parameter.passing == Passing::reference;
  if (!is_reference && is_user_data(object, type)) return mismatch_cost / 2;
  if (sort_of(object).sort != Sort::loose) return std::nullopt;
  if (is_stream(target)) return can_be_stream(object, target) ? std::optional(address_cost) : std::nullopt;
  if (!is_reference && is_c_string(type))
    return has_buffer_of(object, target) ? address_cost + 9 : directed_cost(object, type);
  if (is_ref(object)) return ref_cost(object, target);
  if (is_reference) return std::nullopt;
  if (has_buffer_of(object, target)) return address_cost + 4 + type.is_elem_const() + 2 * (target.kind() == Kind::none);
  const std::optional<int> cost =
      may_convert_items(object, type) ? directed_cost(object, slice_of(target).value()) : std::nullopt;
  return cost ? std::optional(*cost + 16) : std::nullopt;
}

View pointed_stand_in(PassedType parameter) {
  static Region region{};
  return parameter.passing == Passing::value ? View(region) : View(*parameter.type, parameter.type);
}

View pass_pointed(Conversion& conversion, PyObject* object, PassedType parameter) {
  const Type& type = *parameter.type;
  if (!pointed_cost(object, parameter)) {
    const View storage = is_ref(object) ? storage_of(object) : View();
    const std::string got =
        storage.is_void() ? Py_TYPE(object)->tp_name : "a ref of " + std::string(storage.type().name());
    raise(Error(ErrorKind::wrong_type, "expected " + parameter.spelling() + ", got " + got));
  }
  const std::size_t first = conversion.referents.size();
  View view;
  if (parameter.passing == Passing::value) {
    view = in_place(conversion.hold(Value::of(region_for(conversion, object, type))));
  } else if (is_stream(type)) {
    view = stream_for(conversion, object, type);
  } else {
    view = bind_ref(object, type);
    conversion.referents.emplace_back(object);
  }
  conversion.hold_referents(first);
  return view;
}

void remember_user_data(PyObject* instance, const void* address) {
  checked(PyObject_CallFunction(from_package("remember").get(), "KO", reinterpret_cast<unsigned long long>(address),
                                instance));
}

Owned user_data_at(const void* address) {
  Owned found =
      checked(PyObject_CallFunction(from_package("recall").get(), "K", reinterpret_cast<unsigned long long>(address)));
  return found.get() == Py_None ? Owned() : found;
}

View lasting_callback(PyObject* callable, const Type& pointer) {
  static PyObject* const addresses = checked(PyDict_New()).detach();
  const bool is_hashable = PyObject_Hash(callable) != -1;
  PyErr_Clear();
  const Owned identity = is_hashable ? Owned(callable) : checked(PyLong_FromVoidPtr(callable));
  const Owned key = checked(Py_BuildValue("(OI)", identity.get(), pointer.id()));
  if (!checked(PyDict_Contains(addresses, key.get()))) {
    const bool is_void = pointer.results().empty();
    const Value function =
        make_foreign(callable, is_void ? PassedType{&type_of<void>(), Passing::value} : pointer.results()[0]);
    const Value made = Result<Value>(ilk::detail::convert(function.raw(), pointer, Passing::value, false)).value();
    checked(PyDict_SetItem(addresses, key.get(), checked(PyLong_FromUnsignedLongLong(made.raw().payload)).get()));
  }
  const Owned address = checked(PyObject_GetItem(addresses, key.get()));
  return View(Raw::of(pointer, Raw::immediate, PyLong_AsUnsignedLongLong(address.get())));
}

}  // namespace ilk::python
