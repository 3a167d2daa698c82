// Making and ending instances.
#include "classes.hpp"

#include "foreign.hpp"

namespace ilk::python {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr int max_spares = 0;
#else
constexpr int max_spares = 128;
#endif

ILK_INLINE void free_instance(Instance& instance) noexcept {
  PyTypeObject* python_class = Py_TYPE(instance.object());
  if (ILK_LIKELY(is_native(python_class)) && ILK_LIKELY(spare_instances.count < max_spares)) {
    instance.owner = reinterpret_cast<PyObject*>(std::exchange(spare_instances.first, &instance));
    ++spare_instances.count;
  } else {
    python_class->tp_free(&instance);
  }
  Py_DECREF(python_class);
}

[[gnu::noinline]] void end_entangled(Instance& instance) {
  PyObject* object = instance.object();
  PyObject_GC_UnTrack(object);
  Py_TRASHCAN_BEGIN(object, end_instance) unlist(instance);
  if (instance.is_part()) unlist_part(instance);
  if (instance.weak_references) PyObject_ClearWeakRefs(object);
  release_value(instance);
  if (instance.is_held) --python_objects_held;
  delete instance.extras;
  count_dependent(instance.owner, -1);
  Py_XDECREF(instance.owner);
  free_instance(instance);
  Py_TRASHCAN_END
}

}  // namespace

PyTypeObject* root_class = nullptr;

constinit SpareInstances spare_instances;

Instance& allocate_instance(PyTypeObject* python_class, Raw value) {
  if (Instance* instance = PyObject_GC_New(Instance, python_class)) return *instance;
  const Value unused = Value::adopt(value);
  throw Raised();
}

void settle(Instance& instance, Value value) {
  instance.value = value.detach();
  instance.link = Link::settled;
  if (instance.is_counted() && holds_python(instance.type())) track(instance);
}

void set_owner(Instance& instance, PyObject* owner) {
  count_dependent(owner, 1);
  count_dependent(instance.owner, -1);
  const Owned former = Owned::adopt(std::exchange(instance.owner, Py_XNewRef(owner)));
  if (owner) track(instance);
}

void track(Instance& instance) noexcept {
  if (!PyObject_GC_IsTracked(instance.object())) PyObject_GC_Track(&instance);
  instance.is_tracked = true;
}

void end_instance(PyObject* object) {
  Instance& instance = instance_at(object);
  if (instance.is_tracked || instance.may_call_back || instance.extras || instance.weak_references || is_turn_contested)
    return end_entangled(instance);
  if (!ILK_LIKELY(instance.is_unlisted)) unlist(instance);
  if (ILK_LIKELY(instance.is_counted())) {
    Activity::note();
    instance.value.object()->release();
  }
  free_instance(instance);
}

}  // namespace ilk::python
