// What Python's collector sees of an instance: its owners, what it keeps, and the Python objects that its value owns.
#include "classes.hpp"

#include "foreign.hpp"

namespace ilk::python {
namespace {

bool find_python(const Type& type, std::vector<const Type*>& seen) {
  if (type.is_scalar() || type.is_borrowing() || type.has_shape(ILK_SHAPE_SHARED)) return false;
  if (type.kind() == Kind::func || type.kind() == Kind::interface || type.is_run_time_class()) return true;
  if (type.kind() == Kind::pointer && type.elem()->is_polymorphic()) return true;
  if (std::ranges::find(seen, &type) != seen.end()) return false;
  seen.push_back(&type);
  const auto holds = [&](const Type* part) { return part && find_python(*part, seen); };
  if (!is_class(type)) return holds(type.elem()) || std::ranges::any_of(type.alternatives(), holds, &PassedType::type);
  return std::ranges::any_of(
      type.fields(), [&](const Member* field) { return field->kind() == MemberKind::field && holds(&field->type()); });
}

/// Calls `visit(PyObject*&)` with each reference that only `root` owns. A shared one may be reached by others too.
template <class Visit>
void for_each_owned_reference(View root, Visit visit) {
  std::vector<View> pending{root};
  const auto add = [&](const Result<View>& inner) {
    if (inner && holds_python(inner->type())) pending.push_back(*inner);
  };
  const auto add_if_alone = [&](View held) {
    if ((held.raw().tag & Raw::counted) && held.raw().object()->is_sole_owner()) add(held);
  };
  while (!pending.empty()) {
    const View value = pending.back();
    pending.pop_back();
    const Type& type = value.type();
    if (Reference* reference = reference_in(value)) {
      if (reference->is_strong) visit(reference->object);
      visit(reference->last_result);
    }
    if (type.kind() == Kind::func) {
      if (const auto [callable, is_shared] = callable_in(value); !is_shared) add_if_alone(callable);
    } else if (type.kind() == Kind::interface) {
      if (!value.is_null()) add_if_alone(value.elem().value());
    } else if (is_choice(type) || type.has_shape(ILK_SHAPE_UNIQUE)) {
      const Result<View> content = value.is_null() ? View() : value.elem();
      const bool is_instance = content && content->type().is_run_time_class();
      if (!is_instance || ilk::detail::as_instance(content->raw()).object()->retain_count() == 1) add(content);
    } else if (is_container(type) && !type.has_shape(ILK_SHAPE_COUNTED)) {
      for (const View element : value.elements().value()) add(element);
    } else if (type.kind() == Kind::structure) {
      for (const Member* field : type.fields()) {
        if (field->kind() == MemberKind::field && !field->is_overlapping() && holds_python(field->type()))
          add(field->view(value));
      }
    }
  }
}

template <class Visit>
void for_each_kept(Instance& instance, Visit visit) {
  if (!instance.extras) return;
  for (const auto& [place, each] : instance.extras->kept.by_place) visit(each.object.get());
  for (const auto& [object, each] : instance.extras->kept.once) visit(object);
  for (const auto& [pointer, each] : instance.extras->kept.targets) visit(each.object.get());
}

/// Whether owners and kept objects alone lead back to an instance, so that no other object can break the cycle.
///
/// The collector asks this of each node of a dead list in turn, so a search that meets no cycle marks all that it saw.
/// The marks last until the collector next traverses them.
bool keeps_itself(Instance& start) {
  std::unordered_map<PyObject*, bool> is_on_path;
  std::vector<std::pair<PyObject*, bool>> pending{{start.object(), false}};  // With whether it is being left.
  bool has_cycle = false, is_found = false;
  const auto add = [&](PyObject* object) {
    is_found |= object == start.object();
    if (object) pending.emplace_back(object, false);
  };
  while (!pending.empty() && !is_found) {
    const auto [object, is_left] = pending.back();
    pending.pop_back();
    Instance* instance = as_instance(object);
    if (instance && instance->is_acyclic) continue;
    const auto [entry, is_new] = is_on_path.try_emplace(object, true);
    if (is_left) {
      entry->second = false;
      if (instance && !has_cycle) instance->is_acyclic = true;
    } else if (!is_new) {
      has_cycle |= entry->second;
    } else if (pending.emplace_back(object, true); instance) {
      add(instance->owner);
      for_each_kept(*instance, add);
    } else if (PyTuple_CheckExact(object)) {
      for (Py_ssize_t at = 0; at < PyTuple_GET_SIZE(object); ++at) add(PyTuple_GET_ITEM(object, at));
    }
  }
  return is_found;
}

/// Sets the value's own pointer fields to null, after which their targets need no keeping.
void clear_pointer_fields(Instance& instance) {
  char* const start = find_address(instance);
  std::vector<const void*> cleared;
  for (const auto& [place, each] : instance.extras->kept.by_place) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(place) - reinterpret_cast<std::uintptr_t>(start);
    if (!each.is_pointer || offset >= instance.type().size()) continue;
    std::memset(start + offset, 0, sizeof(void*));
    cleared.push_back(place);
  }
  for (const void* place : cleared) keep_at(&instance, place, true, nullptr);
}

/// Lets go of what the collector could not see was unused. Python gives it a phase, and a dict of details.
PyObject* on_collection(PyObject*, PyObject* arguments) {
  return raising_in_python([&] {
    PyObject *phase = nullptr, *details = nullptr;
    if (!PyArg_ParseTuple(arguments, "UO!", &phase, &PyDict_Type, &details)) throw Raised();
    release_orphans();
    if (text_in(phase) == "start")
      loosen_run_time_classes(PyLong_AsLong(checked(PyMapping_GetItemString(details, "generation")).get()) == 2);
    return none();
  });
}

PyMethodDef collect_functions[] = {{"on_collection", on_collection, METH_VARARGS, nullptr}, {}};
const Addition collect_addition(collect_functions);

}  // namespace

bool holds_python(const Type& type) {
  if (type.is_scalar() || type.is_run_time_class()) return type.is_run_time_class();
  return remembered<struct HoldsPython>(type, [&] {
    std::vector<const Type*> seen;
    return find_python(type, seen);
  });
}

int traverse_instance(PyObject* object, visitproc visit, void* arg) {
  Instance& instance = instance_at(object);
  instance.is_acyclic = false;
  int status = 0;
  const auto report = [&](PyObject* referent) { status = status || !referent ? status : visit(referent, arg); };
  report(reinterpret_cast<PyObject*>(Py_TYPE(object)));
  // Another thread may be changing a value that is in a call, and C++ may go on using one that it shares.
  const bool is_ours = !instance.busy && is_alone(instance);
  if (is_ours || !instance.is_counted() || instance.link > Link::lent) report(instance.owner);
  if (instance.extras) report(instance.extras->first_lenders.get());
  if (!is_ours) return status;
  for_each_kept(instance, report);
  try {
    if (holds_python(instance.type())) for_each_owned_reference(View(instance.value), report);
  } catch (const std::exception&) {  // What is not reported is only kept for longer.
  }
  return status;
}

int clear_instance(PyObject* object) {
  Instance& instance = instance_at(object);
  if (instance.busy || !is_alone(instance)) return 0;
  return raising_in_python([&] {
    const Activity activity;
    std::vector<Owned> dropped;
    if (holds_python(instance.type())) {
      for_each_owned_reference(View(instance.value), [&](PyObject*& referent) {
        if (referent) dropped.push_back(Owned::adopt(std::exchange(referent, nullptr)));
      });
    }
    // Counting ends the rest in order, each owner before what it keeps, unless they are in a cycle of their own.
    if (!instance.extras || !keeps_itself(instance)) return 0;
    clear_pointer_fields(instance);
    if (!keeps_itself(instance)) return 0;
    unlist(instance);
    release_value(instance);
    return 0;
  });
}

}  // namespace ilk::python
