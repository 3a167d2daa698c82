// The functions behind ilk.Database. Its connections, rows and transactions are capsules, and it lets only one thread
// at a time use them.
#include "conversion.hpp"

#include <thread>

#include <ilk/sql.hpp>

namespace ilk::python {
namespace {

using Positional = std::span<PyObject* const>;

/// A signal's handler runs while SQLite is in the middle of a statement, when no connection may be used.
thread_local constinit bool is_in_database_pause = false;

bool pause_for_python(std::chrono::milliseconds time) noexcept {
  if (PyErr_Occurred()) return time.count() == 0;  // It is rolling back, after a handler has raised.
  {
    const WithoutGil unlocked;
    std::this_thread::sleep_for(time);
  }
  is_in_database_pause = true;
  const bool goes_on = PyErr_CheckSignals() == 0;
  is_in_database_pause = false;
  return goes_on;
}

/// What a signal's handler raised comes before the failure that it caused.
template <class T>
T unless_signalled(Result<T> result) {
  if (PyErr_Occurred()) throw Raised();
  return std::move(result).value();
}

template <class T>
Owned make_capsule(T content) {
  auto held = std::make_unique<T>(std::move(content));
  const auto destroy = [](PyObject* capsule) {
    delete static_cast<T*>(PyCapsule_GetPointer(capsule, typeid(T).name()));
  };
  Owned capsule = checked(PyCapsule_New(held.get(), typeid(T).name(), destroy));
  [[maybe_unused]] const T* const given = held.release();
  return capsule;
}

template <class T>
T& in_capsule(PyObject* capsule) {
  void* content = PyCapsule_GetPointer(capsule, typeid(T).name());
  return content ? *static_cast<T*>(content) : throw Raised();
}

/// An instance of a Python subclass is stored as its base, unless that would lose what Python has added to it.
Value storable_base(Conversion& conversion, PyObject* object) {
  for (const char* attributes : {"__dict__", "__slots__"}) {
    if (!PyObject_HasAttrString(object, attributes)) continue;
    const Owned names = checked(PySequence_List(checked(PyObject_GetAttrString(object, attributes)).get()));
    if (PyList_GET_SIZE(names.get()) == 0) continue;
    raise(Error(ErrorKind::unsupported, "cannot store the attribute " +
                                            in_quotes(text_in(PyList_GET_ITEM(names.get(), 0))) +
                                            ", which only Python knows"));
  }
  // A copy, since the base itself would lead back to the subclass if it is polymorphic.
  const Type& base = type_in(reinterpret_cast<PyObject*>(Py_TYPE(object)));
  return in_place(conversion.natural(object, Pin::reading_call)).cast(base).value().copy().value();
}

/// Unlike a function's argument, bytes are not text here, and no int is rounded.
Value database_value(Conversion& conversion, PyObject* object, bool may_be_row) {
  if (PyBytes_Check(object) || PyByteArray_Check(object) || PyMemoryView_Check(object)) {
    const Owned bytes = checked(PyBytes_FromObject(object));
    return Data({reinterpret_cast<const std::uint8_t*>(PyBytes_AS_STRING(bytes.get())),
                 static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.get()))});
  }
  if (may_be_row && PyDict_Check(object)) {
    Dict row;
    const Owned items = checked(PyDict_Items(object));
    for (PyObject* item : Positional(PySequence_Fast_ITEMS(items.get()), PyList_GET_SIZE(items.get())))
      row.put(conversion.stored(PyTuple_GET_ITEM(item, 0), true),
              database_value(conversion, PyTuple_GET_ITEM(item, 1), false))
          .value();
    return row;
  }
  const Sort sort = sort_of(object).sort;
  if (sort == Sort::real && PyLong_Check(object))
    raise(Error(ErrorKind::out_of_range, "an int is too large for SQLite"));
  if (sort == Sort::instance && !is_native(Py_TYPE(object))) return storable_base(conversion, object);
  if (sort != Sort::loose) return Value(conversion.natural(object, Pin::reading_call));
  if (PyList_CheckExact(object) || PyTuple_CheckExact(object) || PyDict_CheckExact(object))
    return conversion.stored(object, true);
  raise(Error(ErrorKind::wrong_type, std::string("a Python ") + Py_TYPE(object)->tp_name + " has no form in SQL"));
}

/// The arguments of a statement, from a tuple and a dict.
class SqlArguments {
 public:
  SqlArguments(PyObject* positional, PyObject* named) {
    if (!PyTuple_Check(positional) || !PyDict_Check(named)) raise(PyExc_TypeError, "expected a tuple and a dict");
    for (PyObject* each : Positional(PySequence_Fast_ITEMS(positional), PyTuple_GET_SIZE(positional)))
      values_.push_back(database_value(conversion_, each, true));
    PyObject *name = nullptr, *value = nullptr;
    for (Py_ssize_t at = 0; PyDict_Next(named, &at, &name, &value);) {
      names_.push_back(text_in(name));
      values_.push_back(database_value(conversion_, value, false));
    }
    views_.assign(values_.begin(), values_.end());
  }

  operator Arguments() const noexcept { return {views_, names_}; }

 private:
  Conversion conversion_;
  std::vector<Value> values_;
  std::vector<View> views_;
  std::vector<std::string_view> names_;
};

/// An untyped value as Python's own types.
Owned untyped_to_python(View value) {
  if (value.kind() == Kind::interface) return value.is_null() ? none() : untyped_to_python(value.elem().value());
  if (value.type() == Data::class_type()) {
    const std::span<const std::uint8_t> bytes = Data::from(value).value().bytes();
    return checked(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)));
  }
  if (value.type() == Array::class_type()) {
    Owned list = checked(PyList_New(0));
    for (const View element : Array::from(value).value())
      checked(PyList_Append(list.get(), untyped_to_python(element).get()));
    return list;
  }
  if (value.type() != Dict::class_type()) return to_python(Value(value));
  Owned dict = checked(PyDict_New());
  for (const auto [key, element] : Dict::from(value).value())
    checked(PyDict_SetItem(dict.get(), untyped_to_python(key).get(), untyped_to_python(element).get()));
  return dict;
}

/// What the rows of a query become.
class RowClass {
 public:
  explicit RowClass(PyObject* python_class) : is_tuple_(python_class == reinterpret_cast<PyObject*>(&PyTuple_Type)) {
    const std::pair<PyTypeObject*, const Type*> built_in[] = {
        {&PyBool_Type, &type_of<bool>()},      {&PyLong_Type, &type_of<std::int64_t>()},
        {&PyFloat_Type, &type_of<double>()},   {&PyUnicode_Type, &type_of<std::string>()},
        {&PyBytes_Type, &Data::class_type()},  {&PyDict_Type, &Dict::class_type()},
        {&PyTuple_Type, &Array::class_type()}, {&PyBaseObject_Type, &type_of<Value>()}};
    for (const auto& [each, type] : built_in) {
      if (python_class == reinterpret_cast<PyObject*>(each)) type_ = type;
    }
    if ((is_built_in_ = type_ != nullptr)) return;
    type_ = &type_in(python_class);
    if (class_for(*type_) != python_class)
      raise(Error(ErrorKind::unsupported,
                  "rows cannot be read as a class that was written in Python; use " + std::string(type_->name())));
  }

  [[nodiscard]] const Type& type() const noexcept { return *type_; }

  [[nodiscard]] Owned from(Value row) const {
    if (!is_built_in_) return to_python(std::move(row));
    const Owned made = untyped_to_python(row);
    return is_tuple_ ? checked(PyList_AsTuple(made.get())) : made;
  }

 private:
  const Type* type_ = nullptr;
  bool is_tuple_;
  bool is_built_in_ = false;
};

struct RowStream {
  RowClass row_class;
  sql::Rows rows;

  /// Null at the end.
  Owned next() {
    if (!unless_signalled(rows.next())) return {};
    return row_class.from(rows.read(row_class.type()).value());
  }
};

const sql::Database& database_in(Positional given) { return in_capsule<sql::Database>(given[0]); }
bool truth_of(PyObject* object) { return checked(PyObject_IsTrue(object)) != 0; }

Owned open_database(Positional given) {
  const long long milliseconds = PyLong_AsLongLong(given[1]);
  if (PyErr_Occurred()) throw Raised();
  const sql::Options options{truth_of(given[2]), std::chrono::milliseconds(milliseconds), truth_of(given[3]),
                             truth_of(given[4]), pause_for_python};
  return make_capsule(unless_signalled(sql::Database::open(path_in(given[0]), options)));
}

Owned close_database(Positional given) { return unless_signalled(database_in(given).close()), none(); }

Owned create_table(Positional given) {
  const Owned names = checked(PySequence_Tuple(given[3]));
  std::vector<std::string_view> key;
  for (PyObject* name : Positional(PySequence_Fast_ITEMS(names.get()), PyTuple_GET_SIZE(names.get())))
    key.push_back(text_in(name));
  return unless_signalled(database_in(given).create_table(text_in(given[1]), type_in(given[2]), key)), none();
}

Owned insert_row(Positional given) {
  Conversion conversion;
  const Value row = database_value(conversion, given[2], true);
  return checked(PyLong_FromLongLong(unless_signalled(database_in(given).insert(text_in(given[1]), row))));
}

Owned insert_rows(Positional given) {
  const sql::Database& database = database_in(given);
  const std::string_view table = text_in(given[1]);
  if (Instance* instance = as_instance(given[2]); instance && instance->type().kind() == Kind::slice) {
    Conversion conversion;
    return unless_signalled(database.insert_all(table, conversion.natural(given[2]))), none();
  }
  const Owned iterator = checked(PyObject_GetIter(given[2]));
  sql::Transaction transaction = unless_signalled(database.begin());
  for (std::size_t index = 0; const Owned row = Owned::adopt(PyIter_Next(iterator.get())); ++index) {
    try {
      Conversion conversion;
      unless_signalled(database.insert(table, database_value(conversion, row.get(), true)));
    } catch (const Exception& failure) {
      const std::string position = std::to_string(index);
      raise(failure.error().within("element " + position + ": ", '[' + position + ']'));
    }
    checked(PyErr_CheckSignals());
  }
  if (PyErr_Occurred()) throw Raised();
  return unless_signalled(transaction.commit()), none();
}

Owned execute_statement(Positional given) {
  const SqlArguments arguments(given[2], given[3]);
  return checked(PyLong_FromLongLong(unless_signalled(database_in(given).execute_with(text_in(given[1]), arguments))));
}

Owned execute_script(Positional given) {
  return unless_signalled(database_in(given).execute_script(text_in(given[1]))), none();
}

RowStream start_rows(Positional given) {
  const RowClass row_class(given[1]);
  const SqlArguments arguments(given[3], given[4]);
  sql::Rows rows = unless_signalled(database_in(given).stream_with(text_in(given[2]), arguments));
  rows.expect(row_class.type()).value();
  return {row_class, std::move(rows)};
}

Owned query_all(Positional given) {
  RowStream stream = start_rows(given);
  Owned all = checked(PyList_New(0));
  while (const Owned row = stream.next()) checked(PyList_Append(all.get(), row.get()));
  return all;
}

Owned query_one(Positional given) {
  RowStream stream = start_rows(given);
  return stream.row_class.from(unless_signalled(stream.rows.read_one(stream.row_class.type())));
}

Owned open_stream(Positional given) { return make_capsule(start_rows(given)); }

Owned next_row(Positional given) {
  const Owned row = in_capsule<RowStream>(given[0]).next();
  return row ? row : checked(PyErr_Format(PyExc_StopIteration, "there are no more rows"));
}

Owned begin_transaction(Positional given) { return make_capsule(unless_signalled(database_in(given).begin())); }
Owned commit_transaction(Positional given) {
  return unless_signalled(in_capsule<sql::Transaction>(given[0]).commit()), none();
}
Owned roll_back_transaction(Positional given) {
  return unless_signalled(in_capsule<sql::Transaction>(given[0]).rollback()), none();
}

template <Owned (*body)(Positional), Py_ssize_t count>
PyMethodDef database_function(const char* name) {
  const auto call = [](PyObject*, PyObject* const* given, Py_ssize_t given_count) {
    return guarded([&] {
      if (given_count != count) raise(PyExc_TypeError, "expected " + std::to_string(count) + " arguments");
      if (is_in_database_pause)
        raise(Error(ErrorKind::busy, "cannot use a database from a signal's handler during a statement"));
      return body({given, count});
    });
  };
  return {name, c_function(+call), METH_FASTCALL, nullptr};
}

PyMethodDef database_functions[] = {database_function<open_database, 5>("sql_open"),
                                    database_function<close_database, 1>("sql_close"),
                                    database_function<create_table, 4>("sql_create_table"),
                                    database_function<insert_row, 3>("sql_insert"),
                                    database_function<insert_rows, 3>("sql_insert_all"),
                                    database_function<execute_statement, 4>("sql_execute"),
                                    database_function<execute_script, 2>("sql_execute_script"),
                                    database_function<query_all, 5>("sql_query"),
                                    database_function<query_one, 5>("sql_query_one"),
                                    database_function<open_stream, 5>("sql_stream"),
                                    database_function<next_row, 1>("sql_next"),
                                    database_function<begin_transaction, 1>("sql_begin"),
                                    database_function<commit_transaction, 1>("sql_commit"),
                                    database_function<roll_back_transaction, 1>("sql_rollback"),
                                    {}};
const Addition database_addition(database_functions);

}  // namespace
}  // namespace ilk::python
