// Calling Python for C++: lending the arguments, and converting the result.
#include "foreign.hpp"

#include "classes.hpp"
#include "conversion.hpp"
#include "numbers.hpp"

namespace ilk::python {
namespace {

/// The arguments of one callback. A reference is good only until it returns, so one that Python holds on to then
/// becomes a copy or, failing that, is gone.
class Loans {
 public:
  explicit Loans(std::size_t count) { objects_.reserve(count); }
  Loans(const Loans&) = delete;
  ~Loans() {
    for (const std::size_t at : lent_) {
      if (Py_REFCNT(objects_[at]) > 1) end_loan(instance_at(objects_[at]));
    }
    for (PyObject* object : objects_) Py_DECREF(object);
  }

  void add(View view) {
    Owned object = plain_to_python(view);
    if (!object) {
      const Type& type = view.type();
      const bool is_taken = (view.raw().tag & Raw::movable) && type.is_movable();
      const bool is_copied = (is_choice(type) || is_tuple(type)) && type.is_copyable();
      const Sources sources = current_call ? Sources{current_call->receiver, current_call->arguments} : Sources();
      object = to_python(is_taken ? value_at(view).value() : is_copied ? view.copy().value() : Value(view), sources);
    }
    const Instance* instance = as_instance(object.get());
    const bool is_new_borrow = instance && Py_REFCNT(object.get()) == 1 && !instance->is_part() &&
                               (!instance->is_counted() || is_span(instance->type()));
    objects_.push_back(object.get());
    static_cast<void>(object.detach());
    if (is_new_borrow && !view.type().is_scalar()) lent_.push_back(objects_.size() - 1);
  }

  [[nodiscard]] PyObject* const* data() const noexcept { return objects_.data(); }

 private:
  static void end_loan(Instance& instance) noexcept {
    const Type& type = instance.type();
    if ((instance.is_counted() && !is_span(type)) || instance.is_part() || !find_address(instance)) return;
    Result<Value> copy = type.is_polymorphic() || is_span(type) ? Value() : View(instance.value).copy();
    unlist(instance);
    if (!copy || copy->is_void()) {
      instance.link = Link::gone;
      return;
    }
    // A write to the copy would be lost, unless it is a handle on something else.
    const bool is_handle =
        holds_pointers(type) && type.fields().empty() && !type.lifecycle().destroy && !is_container(type);
    const std::uintptr_t read_only = is_handle ? instance.value.tag & Raw::read_only : Raw::read_only;
    instance.value = copy->detach();
    instance.value.tag |= read_only;
    if (!holds_pointers(type)) instance.link = Link::settled;
  }

  alignas(PyObject*) std::byte room_[8 * sizeof(PyObject*)];
  std::pmr::monotonic_buffer_resource arena_{room_, sizeof room_};
  std::pmr::vector<PyObject*> objects_{&arena_};
  std::vector<std::size_t> lent_;
};

Value result_for_cxx(PyObject* object, PassedType wanted, Owned& lent) {
  if (!wanted.type) return Conversion().stored(object, true);
  const Type& type = *wanted.type;
  if (type.kind() == Kind::none) return {};
  if (const auto form = wanted.passing == Passing::value ? NumberForm::between(Py_TYPE(object), type) : std::nullopt) {
    if (IlkWord word = 0; form->load(object, word)) return Value::adopt(Raw::of(type, Raw::immediate, word));
  }
  Conversion conversion;
  Value result;
  if (as_instance(object) && (wanted.passing != Passing::value || is_raw_pointer(type))) {
    result = Value(in_place(conversion.natural(object)));
    conversion.referents.emplace_back(object);
  } else if (object != Py_None && (wanted.passing == Passing::const_reference || type.is_borrowing()) &&
             type.kind() != Kind::string) {
    result = Value(conversion.lasting(object, type));
  } else if (PyUnicode_Check(object) && type == type_of<std::string_view>()) {
    result = conversion.lasting(object, type).copy().value();
  } else if (PyUnicode_Check(object) && (type.is_borrowing() || wanted.passing == Passing::const_reference)) {
    result = Value(conversion.lasting(object, type));
  } else {
    result = conversion.make(object, type);
  }
  if (conversion.referents.empty()) return result;
  lent = checked(PyTuple_New(static_cast<Py_ssize_t>(conversion.referents.size())));
  for (std::size_t at = 0; at < conversion.referents.size(); ++at)
    PyTuple_SET_ITEM(lent.get(), at, Py_NewRef(conversion.referents[at].get()));
  return result;
}

}  // namespace

Value call_python(PyObject* callable, const Arguments& arguments, PassedType result, Owned& lent) {
  Loans loans(arguments.values.size());
  for (const View value : arguments.values) loans.add(value);
  const Owned names =
      arguments.names.empty() ? Owned() : checked(PyTuple_New(static_cast<Py_ssize_t>(arguments.names.size())));
  for (std::size_t at = 0; at < arguments.names.size(); ++at)
    PyTuple_SET_ITEM(names.get(), at, interned(arguments.names[at]).detach());
  const std::size_t positional = arguments.values.size() - arguments.names.size();
  const Owned given = checked(PyObject_Vectorcall(callable, loans.data(), positional, names.get()));
  try {
    return result_for_cxx(given.get(), result, lent);
  } catch (const Exception& failure) {
    raise(
        failure.error().within("the result of " + std::string(text_in(checked(PyObject_Repr(callable)).get())) + ": "));
  }
}

}  // namespace ilk::python
