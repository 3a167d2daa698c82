// The native base of ilk.Database, and ilk.Rows. They let only one thread at a time use a connection.
#include "database_values.hpp"

#include <thread>

#include "foreign.hpp"
#include "function.hpp"

namespace ilk::python {
namespace {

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
  wait_for_turn();
  return goes_on;
}

void check_not_pausing() {
  if (is_in_database_pause)
    raise(Error(ErrorKind::busy, "cannot use a database from a signal's handler during a statement"));
}

/// The two methods of a connection's threading.RLock.
struct ConnectionLock {
  Owned acquire;
  Owned release;
};

/// Holds the lock while it lasts.
class Locked {
 public:
  explicit Locked(const ConnectionLock& lock) : lock_(lock) {
    checked(PyObject_CallNoArgs(lock.acquire.get()));
    wait_for_turn();
  }
  Locked(const Locked&) = delete;
  ~Locked() {
    const ErrorAside aside;
    Py_XDECREF(PyObject_CallNoArgs(lock_.release.get()));
  }

 private:
  const ConnectionLock& lock_;
};

struct RowsObject {
  PyObject_HEAD ConnectionLock lock;
  std::shared_ptr<RowStream> stream;  // Null once it is closed. Reading a row can run code that closes it.
};

constinit PyTypeObject* rows_class = nullptr;

RowsObject& rows_at(PyObject* object) noexcept { return *reinterpret_cast<RowsObject*>(object); }

PyObject* next_row(PyObject* self) {
  return guarded([&] {
    check_not_pausing();
    const Locked locked(rows_at(self).lock);
    const std::shared_ptr<RowStream> stream = rows_at(self).stream;
    return stream ? stream->next() : Owned();
  });
}

Owned close_rows(PyObject* self, PyObject*) {
  const Locked locked(rows_at(self).lock);
  rows_at(self).stream.reset();
  return none();
}

Owned enter_rows(PyObject* self, PyObject*) { return Owned(self); }

void end_rows(PyObject* self) {
  const ErrorAside aside;
  if (Owned::adopt(exposed<close_rows>(self, nullptr))) {
    std::destroy_at(&rows_at(self).stream);
  } else {
    PyErr_WriteUnraisable(nullptr);  // The wait was interrupted, and another thread still has the connection.
  }
  std::destroy_at(&rows_at(self).lock);
  rows_class->tp_free(self);
  Py_DECREF(rows_class);
}

struct OpenDatabase {
  sql::Database database;
  ConnectionLock lock;
};

struct ConnectionObject {
  PyObject_HEAD OpenDatabase* open;  // Null until `__init__` has run.
};

OpenDatabase*& open_database_in(PyObject* object) noexcept { return reinterpret_cast<ConnectionObject*>(object)->open; }

int init_connection(PyObject* self, PyObject* arguments, PyObject*) {
  return guarded([&] {
    PyObject *path = nullptr, *lock = nullptr;
    long long milliseconds = 0;
    int read_only = 0, skips = 0, allows_zero = 0;
    if (!PyArg_ParseTuple(arguments, "OOLppp", &path, &lock, &milliseconds, &read_only, &skips, &allows_zero))
      throw Raised();
    const sql::Options options{read_only != 0, std::chrono::milliseconds(milliseconds), skips != 0, allows_zero != 0,
                               pause_for_python};
    check_not_pausing();
    OpenDatabase opened{
        unless_signalled(sql::Database::open(path_in(path), options)),
        {checked(PyObject_GetAttrString(lock, "acquire")), checked(PyObject_GetAttrString(lock, "release"))}};
    if (open_database_in(self)) raise(PyExc_TypeError, "this database has been opened already");
    open_database_in(self) = new OpenDatabase(std::move(opened));
    return 0;
  });
}

void end_connection(PyObject* self) {
  PyTypeObject* python_class = Py_TYPE(self);
  delete open_database_in(self);
  python_class->tp_free(self);
  Py_DECREF(python_class);
}

/// What a method of a connection is called with.
struct DatabaseCall {
  const sql::Database& database;
  const ConnectionLock& lock;
  std::span<PyObject* const> own;         ///< The method's own arguments.
  std::span<PyObject* const> parameters;  ///< Those that follow, for the statement. The last go with `names`.
  PyObject* names;

  [[nodiscard]] std::string_view text(std::size_t position) const {
    if (!PyUnicode_Check(own[position]))
      raise(PyExc_TypeError, std::string("expected a str, got ") + Py_TYPE(own[position])->tp_name);
    return text_in(own[position]);
  }
  [[nodiscard]] RowStream rows() const { return {database, own[0], text(1), SqlArguments(parameters, names)}; }
};

Owned close_database(const DatabaseCall& call) { return unless_signalled(call.database.close()), none(); }

Owned create_table(const DatabaseCall& call) {
  const Owned names = checked(PySequence_Tuple(call.own[2]));
  std::vector<std::string_view> key;
  for (PyObject* name : items_in(names)) key.push_back(text_in(name));
  return unless_signalled(call.database.create_table(call.text(0), type_in(call.own[1]), key)), none();
}

Owned insert_row(const DatabaseCall& call) {
  Conversion conversion;
  const View row = database_row(conversion, call.own[1]);
  return checked(PyLong_FromLongLong(unless_signalled(call.database.insert(call.text(0), row))));
}

/// An iterator may look at the table between rows, so each is inserted before the next is asked for.
void insert_one_by_one(const sql::Database& database, std::string_view table, const Owned& iterator) {
  sql::Transaction transaction = unless_signalled(database.begin());
  for (std::size_t index = 0; const Owned row = Owned::adopt(PyIter_Next(iterator.get())); ++index) {
    try {
      Conversion conversion;
      unless_signalled(database.insert(table, database_row(conversion, row.get())));
    } catch (const Exception& failure) {
      const std::string position = std::to_string(index);
      raise(failure.error().within("element " + position + ": ", '[' + position + ']'));
    }
    checked(PyErr_CheckSignals());
  }
  if (PyErr_Occurred()) throw Raised();
  unless_signalled(transaction.commit());
}

Owned insert_rows(const DatabaseCall& call) {
  const std::string_view table = call.text(0);
  PyObject* rows = call.own[1];
  std::optional<Conversion> conversion;
  if (const Instance* instance = as_instance(rows); instance && instance->type().kind() == Kind::slice) {
    unless_signalled(call.database.insert_all(table, conversion.emplace().natural(rows, Pin::reading_call)));
  } else if (PyList_CheckExact(rows) || PyTuple_CheckExact(rows)) {
    const Owned snapshot = checked(PySequence_Tuple(rows));
    const std::span<PyObject* const> items = items_in(snapshot);
    const auto row_at = [&](std::size_t index) { return database_row(conversion.emplace(), items[index]); };
    unless_signalled(call.database.insert_each(table, items.size(), row_at));
  } else {
    insert_one_by_one(call.database, table, checked(PyObject_GetIter(rows)));
  }
  return none();
}

Owned execute_statement(const DatabaseCall& call) {
  const SqlArguments arguments(call.parameters, call.names);
  return checked(PyLong_FromLongLong(unless_signalled(call.database.execute_with(call.text(0), arguments))));
}

Owned execute_script(const DatabaseCall& call) {
  return unless_signalled(call.database.execute_script(call.text(0))), none();
}

Owned query_all(const DatabaseCall& call) {
  RowStream stream = call.rows();
  Owned all = checked(PyList_New(0));
  while (const Owned row = stream.next()) checked(PyList_Append(all.get(), row.get()));
  return all;
}

Owned query_one(const DatabaseCall& call) { return call.rows().only(); }

Owned open_stream(const DatabaseCall& call) {
  auto stream = std::make_shared<RowStream>(call.rows());
  Owned rows = checked(rows_class->tp_alloc(rows_class, 0));
  std::construct_at(&rows_at(rows.get()).lock, call.lock);
  std::construct_at(&rows_at(rows.get()).stream, std::move(stream));
  return rows;
}

constexpr const char* transaction_capsule = "ilk.Transaction";

sql::Transaction& transaction_in(PyObject* capsule) {
  void* content = PyCapsule_GetPointer(capsule, transaction_capsule);
  return content ? *static_cast<sql::Transaction*>(content) : throw Raised();
}

Owned begin_transaction(const DatabaseCall& call) {
  auto held = std::make_unique<sql::Transaction>(unless_signalled(call.database.begin()));
  Owned capsule =
      checked(PyCapsule_New(held.get(), transaction_capsule, [](PyObject* self) { delete &transaction_in(self); }));
  [[maybe_unused]] const sql::Transaction* const given = held.release();
  return capsule;
}

Owned commit_transaction(const DatabaseCall& call) {
  return unless_signalled(transaction_in(call.own[0]).commit()), none();
}

Owned roll_back_transaction(const DatabaseCall& call) {
  return unless_signalled(transaction_in(call.own[0]).rollback()), none();
}

/// A method that has `count` arguments of its own, and holds the connection's lock.
template <Owned (*body)(const DatabaseCall&), std::size_t count, bool takes_parameters = false>
PyMethodDef database_method(const char* name, const char* doc = nullptr) {
  const auto call = [](PyObject* self, PyObject* const* given, Py_ssize_t positional, PyObject* names) {
    return guarded([&] {
      const std::span all = all_arguments(given, static_cast<std::size_t>(positional), names);
      if (std::cmp_less(positional, count) || (!takes_parameters && all.size() != count))
        raise(PyExc_TypeError, "expected " + std::to_string(count) + " positional argument" + (count == 1 ? "" : "s"));
      const OpenDatabase* open = open_database_in(self);
      if (!open) raise(Error(ErrorKind::null_value, "the database has not been opened"));
      check_not_pausing();
      const Locked locked(open->lock);
      return body({open->database, open->lock, all.first(count), all.subspan(count), names});
    });
  };
  return {name, c_function(+call), METH_FASTCALL | METH_KEYWORDS, doc};
}

PyMethodDef connection_methods[] = {
    database_method<insert_row, 2>("insert",
                                   "insert($self, table, row, /)\n--\n\n"
                                   "Inserts an object or a dict, and gives the rowid, or 0 if none was made."),
    database_method<insert_rows, 2>("insert_all",
                                    "insert_all($self, table, rows, /)\n--\n\n"
                                    "Inserts them all or, after a failure, none."),
    database_method<execute_statement, 1, true>(
        "execute",
        "execute($self, sql, /, *parameters, **named)\n--\n\n"
        "Runs one statement, and gives how many rows it inserted, changed or deleted."),
    database_method<execute_script, 1>(
        "execute_script",
        "execute_script($self, sql, /)\n--\n\n"
        "Runs any number of statements that have no parameters, up to the first that fails."),
    database_method<query_all, 2, true>("query",
                                        "query($self, cls, sql, /, *parameters, **named)\n--\n\n"
                                        "Gives a list of all the rows."),
    database_method<query_one, 2, true>(
        "query_one",
        "query_one($self, cls, sql, /, *parameters, **named)\n--\n\n"
        "Gives the only row. None is a MissingError, and more than one is an AmbiguousError."),
    database_method<open_stream, 2, true>("stream",
                                          "stream($self, cls, sql, /, *parameters, **named)\n--\n\n"
                                          "Gives the rows one at a time."),
    database_method<close_database, 0>(
        "close",
        "close($self, /)\n--\n\n"
        "Rolls back what is not committed. Whatever uses the database afterwards raises."),
    database_method<create_table, 3>("_create_table"),
    database_method<begin_transaction, 0>("_begin"),
    database_method<commit_transaction, 1>("_commit"),
    database_method<roll_back_transaction, 1>("_rollback"),
    {}};

PyMethodDef rows_methods[] = {{"close", exposed<close_rows>, METH_NOARGS, nullptr},
                              {"__enter__", exposed<enter_rows>, METH_NOARGS, nullptr},
                              {"__exit__", exposed<close_rows>, METH_VARARGS, nullptr},
                              {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, nullptr},
                              {}};

void set_up_databases(PyObject* module) {
  PyType_Slot connection_slots[] = {{Py_tp_new, slot(PyType_GenericNew)},
                                    {Py_tp_init, slot(init_connection)},
                                    {Py_tp_dealloc, slot(end_connection)},
                                    {Py_tp_methods, connection_methods},
                                    {}};
  add_class(module, {"ilk._ilk.Connection", sizeof(ConnectionObject), 0, Py_TPFLAGS_BASETYPE, connection_slots});
  static char rows_doc[] =
      "The rows of a query, one at a time. It holds a read lock until it is exhausted, closed or dropped.";
  PyType_Slot rows_slots[] = {
      {Py_tp_doc, rows_doc},           {Py_tp_iter, slot(PyObject_SelfIter)}, {Py_tp_iternext, slot(next_row)},
      {Py_tp_dealloc, slot(end_rows)}, {Py_tp_methods, rows_methods},         {}};
  rows_class = add_class(module, {"ilk.Rows", sizeof(RowsObject), 0, Py_TPFLAGS_DISALLOW_INSTANTIATION, rows_slots});
}

const Addition database_addition(nullptr, nullptr, set_up_databases);

}  // namespace
}  // namespace ilk::python
