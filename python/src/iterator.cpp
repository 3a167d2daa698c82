#include "iterator.hpp"

#include "classes.hpp"
#include "function.hpp"

namespace ilk::python {
namespace {

struct Iteration {
  PyObject_HEAD Range range;
  Owned container;  // Null once it is over.
  Owned current;    // These two are null where the ends are pointers.
  Owned last;
  Owned advance;  // The operators of `current`.
  Owned read;
  Owned compare;
  bool compares_unequal;
  std::size_t position;
  Py_ssize_t length;  // At the start, if the container has one; else -1.
  bool is_behind;     // `current` is still at the element that was given last.
};

constinit PyTypeObject* iteration_class = nullptr;

Iteration& iteration_at(PyObject* object) noexcept { return *reinterpret_cast<Iteration*>(object); }

Owned call_method(const Owned& function, const Owned& object, const CallHooks& hooks = {}) {
  return call(function_at(function.get()), {&instance_at(object.get()), {}, nullptr}, hooks);
}

Owned operator_of(const Owned& iterator, const char* name) {
  Owned function = Owned::adopt(
      PyObject_GetAttrString(reinterpret_cast<PyObject*>(Py_TYPE(iterator.get())), identifier(name).c_str()));
  if (function && is_function(function.get())) return function;
  const std::string type(instance_at(iterator.get()).type().name());
  raise(PyExc_TypeError, "cannot iterate: the module does not describe " + type + "::" + name);
}

/// What an end that is a pointer holds. A call would follow it to find its real class, which the last has none of.
View pointer_from(const Owned& function, Instance& container) {
  const Overload& overload = plan_for(function_at(function.get()), {&container, {}, nullptr})->choice.overload();
  const IlkWord word = overload.thunk(view_of(container).cast(*overload.owner).value().address(), nullptr, 0, nullptr);
  return View(Raw::of(*overload.result.type, Raw::immediate, word));
}

bool gives_pointer(const Owned& function) {
  const PassedType result = function_at(function.get()).state->overloads[0]->result;
  return is_raw_pointer(*result.type) && result.passing == Passing::value;
}

bool gives_number(const Owned& function) {
  return std::ranges::all_of(function_at(function.get()).state->overloads, [](const Overload* each) {
    return each->result.passing == Passing::value && each->result.type->kind() <= Kind::float64;
  });
}

/// The ends are asked for each time, so the container may change meanwhile.
Owned next_by_pointer(Iteration& iteration, Instance& container) {
  const View first = pointer_from(iteration.range.begin, container);
  const Type& element = *first.type().elem();
  const IlkWord address = first.raw().payload + iteration.position++ * element.size();
  if (element.size() == 0)
    raise(PyExc_TypeError, "cannot iterate: the size of " + std::string(element.name()) + " is not known");
  if (address >= pointer_from(iteration.range.end, container).raw().payload) return {};
  const bool is_const = first.type().is_elem_const() || (container.value.tag & Raw::read_only);
  return to_python(Value(View(element, reinterpret_cast<void*>(address), is_const)), {&container});
}

Owned next_by_iterator(Iteration& iteration, Instance& container) {
  const Owned current = iteration.current, last = iteration.last;
  if (iteration.length >= 0 && checked(PyObject_Size(container.object())) != iteration.length)
    raise(PyExc_RuntimeError, std::string(Py_TYPE(container.object())->tp_name) + " changed size during iteration");
  PyObject* const ends[] = {current.get(), last.get()};
  const auto apply = [&](const Owned& function, std::size_t count) {
    return checked(PyObject_Vectorcall(function.get(), ends, count, nullptr));
  };
  if (std::exchange(iteration.is_behind, false)) apply(iteration.advance, 1);
  if ((apply(iteration.compare, 2).get() == Py_True) != iteration.compares_unequal) return {};
  if (gives_number(iteration.read)) {
    Owned number = apply(iteration.read, 1);
    iteration.is_behind = true;
    return number;
  }

  bool is_copy = false;
  const auto finish = [&](Value element, const Sources&) {
    const View iterator(instance_at(current.get()).value);
    const auto offset =
        reinterpret_cast<std::uintptr_t>(element.address()) - reinterpret_cast<std::uintptr_t>(iterator.address());
    is_copy = offset < iterator.type().size() && element.type().is_copyable();
    PyObject* const also = current.get();
    return to_python(is_copy ? element.copy().value() : std::move(element), {&container, {&also, 1}});
  };
  Owned element = call_method(iteration.read, current, {.finish = finish});
  // Moving on at once lets the loop remove the element. Any other reference may last only until the iterator moves.
  if (is_copy) apply(iteration.advance, 1);
  iteration.is_behind = !is_copy;
  return element;
}

PyObject* next_element(PyObject* object) {
  return guarded([&] {
    Iteration& iteration = iteration_at(object);
    const Owned container = iteration.container;
    if (!container) return Owned();
    Owned element = (iteration.current ? next_by_iterator : next_by_pointer)(iteration, instance_at(container.get()));
    if (!element) iteration.container = {};
    return element;
  });
}

int traverse_iteration(PyObject* object, visitproc visit, void* arg) {
  const Iteration& iteration = iteration_at(object);
  for (const Owned* each : {&iteration.container, &iteration.current, &iteration.last}) Py_VISIT(each->get());
  return 0;
}

void end_iteration(PyObject* object) {
  PyObject_GC_UnTrack(object);
  Iteration& iteration = iteration_at(object);
  iteration.range = {};
  iteration.advance = iteration.read = iteration.compare = {};
  iteration.current = iteration.last = {};
  iteration.container = {};
  PyObject_GC_Del(object);
  Py_DECREF(iteration_class);
}

void set_up_iteration(PyObject* module) {
  PyType_Slot slots[] = {{Py_tp_iter, slot(PyObject_SelfIter)},
                         {Py_tp_iternext, slot(next_element)},
                         {Py_tp_traverse, slot(traverse_iteration)},
                         {Py_tp_dealloc, slot(end_iteration)},
                         {}};
  iteration_class = add_class(module, {"ilk._ilk.Iteration", sizeof(Iteration), 0,
                                       Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots});
}

const Addition iteration_addition(nullptr, nullptr, set_up_iteration);

}  // namespace

Range make_range(const Type& type, const Owned& begin) {
  return {begin, make_function("end", std::string(type.name()) + ".end", methods_of(type, "end", 0))};
}

Owned iterate(const Range& range, Instance& instance) {
  Owned made = checked(iteration_class->tp_alloc(iteration_class, 0));
  Iteration& iteration = iteration_at(made.get());
  iteration.range = range;
  iteration.container = Owned(instance.object());
  if (gives_pointer(range.begin) && gives_pointer(range.end)) return made;
  iteration.current = call_method(range.begin, iteration.container);
  iteration.last = call_method(range.end, iteration.container);
  if (!as_instance(iteration.current.get())) raise(PyExc_TypeError, "cannot iterate: begin() gave no iterator");
  iteration.compares_unequal = instance_at(iteration.current.get()).type().find_member("operator!=");
  iteration.compare = operator_of(iteration.current, iteration.compares_unequal ? "operator!=" : "operator==");
  iteration.advance = operator_of(iteration.current, "operator++");
  iteration.read = operator_of(iteration.current, "operator*");
  const PySequenceMethods* sequence = Py_TYPE(instance.object())->tp_as_sequence;
  iteration.length = sequence && sequence->sq_length ? checked(PyObject_Size(instance.object())) : -1;
  return made;
}

}  // namespace ilk::python
