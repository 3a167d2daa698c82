#include "database_values.hpp"

namespace ilk::python {
namespace {

/// An instance of a Python subclass is stored as its base, unless that would lose what Python has added to it.
Value storable_base(Conversion& conversion, PyObject* object) {
  // It is None, a dict, or a pair of that and a dict of the slots.
  const Owned state =
      checked(PyObject_CallMethod(reinterpret_cast<PyObject*>(&PyBaseObject_Type), "__getstate__", "O", object));
  if (state.get() != Py_None) {
    PyObject* attributes = PyTuple_Check(state.get()) ? PyTuple_GET_ITEM(state.get(), 1) : state.get();
    const Owned names = checked(PyObject_Repr(checked(PySequence_List(attributes)).get()));
    raise(Error(ErrorKind::unsupported,
                "cannot store the attributes " + std::string(text_in(names.get())) + ", which only Python knows"));
  }
  // A copy, since the base itself would lead back to the subclass if it is polymorphic.
  const Type& base = type_in(reinterpret_cast<PyObject*>(Py_TYPE(object)));
  return in_place(conversion.natural(object, Pin::reading_call)).cast(base).value().copy().value();
}

/// Unlike a function's argument, bytes are not text here, and no int is rounded.
View database_value(Conversion& conversion, PyObject* object) {
  const Sort sort = sort_of(object).sort;
  if (sort == Sort::real && PyLong_Check(object))
    raise(Error(ErrorKind::out_of_range, "an int is too large for SQLite"));
  if (sort == Sort::instance && !is_native(Py_TYPE(object))) return conversion.hold(storable_base(conversion, object));
  if (sort != Sort::loose) return conversion.natural(object, Pin::reading_call);
  if (PyBytes_Check(object) || PyByteArray_Check(object) || PyMemoryView_Check(object)) {
    const Owned bytes = checked(PyBytes_FromObject(object));
    return conversion.hold(Data({reinterpret_cast<const std::uint8_t*>(PyBytes_AS_STRING(bytes.get())),
                                 static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.get()))}));
  }
  if (PyList_CheckExact(object) || PyTuple_CheckExact(object) || PyDict_CheckExact(object))
    return conversion.hold(conversion.stored(object, true));
  raise(Error(ErrorKind::wrong_type, std::string("a Python ") + Py_TYPE(object)->tp_name + " has no form in SQL"));
}

/// An untyped value as Python's own types.
Owned untyped_to_python(View value) {
  const Type& type = value.type();
  if (type == type_of<std::int64_t>()) return checked(PyLong_FromLongLong(value.as<std::int64_t>().value()));
  if (type == type_of<double>()) return checked(PyFloat_FromDouble(value.as<double>().value()));
  if (type == type_of<std::string_view>()) return make_text(*static_cast<const std::string_view*>(value.address()));
  if (value.is_void()) return none();
  if (type.kind() == Kind::interface) return value.is_null() ? none() : untyped_to_python(value.elem().value());
  if (type == Data::class_type()) {
    const std::span<const std::uint8_t> bytes = Data::from(value).value().bytes();
    return checked(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)));
  }
  if (type == Array::class_type()) {
    Owned list = checked(PyList_New(0));
    for (const View element : Array::from(value).value())
      checked(PyList_Append(list.get(), untyped_to_python(element).get()));
    return list;
  }
  if (type != Dict::class_type()) return to_python(Value(value));
  Owned dict = checked(PyDict_New());
  for (const auto [key, element] : Dict::from(value).value())
    checked(PyDict_SetItem(dict.get(), untyped_to_python(key).get(), untyped_to_python(element).get()));
  return dict;
}

/// What rows are read as, for one of Python's own classes. Otherwise null.
const Type* built_in_row_type(const PyObject* python_class) {
  const auto is = [&](PyTypeObject& other) { return python_class == reinterpret_cast<PyObject*>(&other); };
  return is(PyTuple_Type)        ? &Array::class_type()
         : is(PyDict_Type)       ? &Dict::class_type()
         : is(PyBaseObject_Type) ? &type_of<Value>()
         : is(PyBool_Type)       ? &type_of<bool>()
         : is(PyLong_Type)       ? &type_of<std::int64_t>()
         : is(PyFloat_Type)      ? &type_of<double>()
         : is(PyUnicode_Type)    ? &type_of<std::string>()
         : is(PyBytes_Type)      ? &Data::class_type()
                                 : nullptr;
}

const Type& row_type_for(PyObject* python_class) {
  if (const Type* built_in = built_in_row_type(python_class)) return *built_in;
  const Type& type = type_in(python_class);
  if (class_for(type) != python_class)
    raise(Error(ErrorKind::unsupported,
                "rows cannot be read as a class that was written in Python; use " + std::string(type.name())));
  return type;
}

}  // namespace

View database_row(Conversion& conversion, PyObject* object) {
  if (!PyDict_Check(object)) return database_value(conversion, object);
  const Dict row;
  PyObject *key = nullptr, *value = nullptr;
  for (Py_ssize_t at = 0; PyDict_Next(object, &at, &key, &value);) {
    if (!PyUnicode_Check(key))
      raise(Error(ErrorKind::wrong_type, std::string("expected a str to name a column, got ") + Py_TYPE(key)->tp_name));
    const String name = String::make(text_in(key)).value();
    if (PyUnicode_Check(value) && PyUnicode_IS_ASCII(value)) {
      row.put(name, String::make(text_in(value)).value()).value();  // As the Dict would, but with no conversion.
    } else {
      row.put(name, database_value(conversion, Owned(value).get())).value();
    }
  }
  return conversion.hold(row);
}

SqlArguments::SqlArguments(std::span<PyObject* const> values, PyObject* names) {
  for (Py_ssize_t at = 0; names && at < PyTuple_GET_SIZE(names); ++at)
    names_.push_back(text_in(PyTuple_GET_ITEM(names, at)));
  // The sqlite3 module takes its parameters so. As JSON, it would match nothing and give no error.
  if (values.size() == 1 && names_.empty() && PyTuple_Check(values[0]))
    raise(
        Error(ErrorKind::wrong_arguments, "pass each parameter as an argument, not in a tuple; for JSON, use a list"));
  views_.reserve(values.size());
  for (PyObject* each : values) {
    const bool is_named = views_.size() + names_.size() >= values.size();
    views_.push_back(is_named ? database_value(conversion_, each) : database_row(conversion_, each));
  }
}

RowStream::RowStream(const sql::Database& database, PyObject* python_class, std::string_view sql,
                     const Arguments& arguments)
    : type_(row_type_for(python_class)),
      shape_(shape_of(python_class)),
      rows_(unless_signalled(database.stream_with(sql, arguments))) {
  rows_.expect(type_).value();
  if (shape_ != Shape::dict) return;
  for (const std::string& name : rows_.columns()) keys_.push_back(make_text(name));
}

RowStream::Shape RowStream::shape_of(PyObject* python_class) {
  const Type* type = built_in_row_type(python_class);
  return !type                          ? Shape::instance
         : *type == Array::class_type() ? Shape::tuple
         : *type == Dict::class_type()  ? Shape::dict
         : *type == type_of<Value>()    ? Shape::any
                                        : Shape::plain;
}

Owned RowStream::only() {
  unless_signalled(rows_.demand(true));
  Owned row = current();
  unless_signalled(rows_.demand(false));
  return row;
}

Owned RowStream::cell(std::size_t position) {
  const Value value = rows_.cell(position).value();
  return untyped_to_python(value);
}

Owned RowStream::current() {
  if (shape_ == Shape::tuple) {
    const std::size_t count = rows_.columns().size();
    Owned tuple = checked(PyTuple_New(static_cast<Py_ssize_t>(count)));
    for (std::size_t at = 0; at < count; ++at) PyTuple_SET_ITEM(tuple.get(), at, cell(at).detach());
    return tuple;
  }
  if (shape_ == Shape::dict) {
    Owned dict = checked(PyDict_New());
    for (std::size_t at = 0; at < keys_.size(); ++at)
      checked(PyDict_SetItem(dict.get(), keys_[at].get(), cell(at).get()));
    return dict;
  }
  if (shape_ == Shape::any) return cell(0);
  Value row = rows_.read(type_).value();
  return shape_ == Shape::plain ? untyped_to_python(row) : to_python(std::move(row));
}

}  // namespace ilk::python
