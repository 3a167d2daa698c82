// Entering Python from C++ threads, up to the moment that it shuts down.
#include "foreign.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace ilk::python {
namespace {

constinit std::atomic<bool> is_shutting_down = false;
constinit std::atomic<int> visiting_threads = 0;
constinit std::atomic<int> resuming_threads = 0;  // Those that are waiting to have the GIL back.
constinit std::atomic<bool> has_deferred_drops = false;
thread_local constinit bool is_closing_thread = false;

struct DeferredDrops {
  std::mutex mutex;
  std::vector<PyObject*> objects;
};

DeferredDrops& deferred_drops() {
  static DeferredDrops& drops = *new DeferredDrops;
  return drops;
}

bool holds_gil() noexcept { return PyGILState_GetThisThreadState() && PyGILState_Check(); }

/// A finaliser is a callback like any other.
void drop_for_cxx(PyObject* object) noexcept {
  const Activity activity;
  const InCallback callback;
  Py_DECREF(object);
}

int drop_deferred(void*) noexcept {
  if (!has_deferred_drops.exchange(false)) return 0;
  std::vector<PyObject*> objects;
  {
    const std::lock_guard lock(deferred_drops().mutex);
    objects.swap(deferred_drops().objects);
  }
  for (PyObject* object : objects) drop_for_cxx(object);
  return 0;
}

/// Runs at exit, while Python is still whole. Callbacks that are under way get a moment to finish, and no more begin.
PyObject* shut_down(PyObject*, PyObject*) {
  is_closing_thread = true;
  is_shutting_down = true;
  for (int waited = 0; (visiting_threads != 0 || resuming_threads != 0) && waited < 1000; ++waited) {
    const WithoutGil unlocked;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return none().detach();
}

PyMethodDef gil_functions[] = {{"shut_down", shut_down, METH_NOARGS, nullptr}, {}};
const Addition gil_addition(gil_functions, nullptr,
                            [](PyObject*) { pthread_atfork(nullptr, nullptr, [] { resuming_threads = 0; }); });

}  // namespace

constinit std::atomic<std::size_t> python_objects_held = 0;

bool is_python_exiting() noexcept { return is_shutting_down; }

Gil::Gil() noexcept : is_held_(holds_gil()) {
  if (is_held_) return;
  ++visiting_threads;
  is_held_ = is_taken_ = !is_shutting_down || (is_closing_thread && PyGILState_GetThisThreadState());
  if (is_taken_) {
    state_ = PyGILState_Ensure();
  } else {
    --visiting_threads;
  }
}

Gil::~Gil() {
  if (!is_taken_) return;
  drop_deferred(nullptr);
  const Impatience impatience;  // This may end the thread's local variables.
  PyGILState_Release(state_);
  --visiting_threads;
}

void WithoutGil::resume() noexcept {
  // Python would end a daemon thread here by unwinding it, which a destructor cannot let through.
  ++resuming_threads;
  if (is_shutting_down && !is_closing_thread && visiting_threads == 0) {
    --resuming_threads;
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
  PyEval_RestoreThread(state_);
  --resuming_threads;
  if (has_deferred_drops.load(std::memory_order_relaxed)) drop_deferred(nullptr);
}

void drop_anywhere(PyObject* object) noexcept {
  if (!object) return;
  if (holds_gil()) return drop_for_cxx(object);
  const std::lock_guard lock(deferred_drops().mutex);
  deferred_drops().objects.push_back(object);
  ++visiting_threads;
  if (!has_deferred_drops.exchange(true) && !is_shutting_down) Py_AddPendingCall(drop_deferred, nullptr);
  --visiting_threads;
}

}  // namespace ilk::python
