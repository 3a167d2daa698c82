// Objects that become a C++ value only once its type is known: collections, buffers, callables and number-likes.
#include "loose.hpp"

#include <chrono>

#include "classes.hpp"
#include "foreign.hpp"
#include "numbers.hpp"
#include "pointers.hpp"

namespace ilk::python {

namespace {

/// The hit path of a list of numbers, of str or of plain structs, into an empty vector. Gives how many items it
/// stored, as it stops at the first that needs a closer look.
std::size_t store_plain(std::span<PyObject* const> items, View sequence) {
  const Type& element = *sequence.type().elem();
  const auto* operations = contiguous_operations(sequence.type());
  if (items.empty() || !operations) return 0;
  const PyTypeObject* python_class = Py_TYPE(items[0]);
  const std::size_t size = element.size();
  const auto store_each = [&](auto store) {
    std::size_t count = 0;
    if (!sequence.set_len(items.size())) return count;
    auto* data = static_cast<char*>(operations->data(operations, sequence.address()));
    while (count < items.size() && Py_TYPE(items[count]) == python_class && store(items[count], data + count * size))
      ++count;
    if (count != items.size()) sequence.set_len(count).value();
    return count;
  };
  if (const std::optional<NumberForm> form = NumberForm::between(python_class, element)) {
    return store_each([form = *form, size](PyObject* item, char* place) {
      IlkWord word = 0;
      return form.load(item, word) && (store_word(place, size, word), true);
    });
  }
  if (python_class == &PyUnicode_Type && element == type_of<std::string>()) {
    return store_each([](PyObject* item, char* place) {
      return PyUnicode_IS_ASCII(item) && (*reinterpret_cast<std::string*>(place) = text_in(item), true);
    });
  }
  const bool is_plain_struct = is_native(python_class) && native_info(python_class).type == &element &&
                               (element.lifecycle().flags & ILK_TRIVIAL_COPY) && element.is_copyable() &&
                               is_built_from_fields(element) && !holds_pointers(element);
  if (!is_plain_struct || is_turn_contested) return 0;
  return store_each([&](PyObject* item, char* place) {
    const char* address = instance_at(item).type() == element ? find_address(instance_at(item)) : nullptr;
    return address && std::memcpy(place, address, size);
  });
}

}  // namespace

View Conversion::loose_to(PyObject* object, const Type& type) {
  const bool is_usual = type.kind() == Kind::map
                            ? PyDict_CheckExact(object)
                            : type.kind() == Kind::slice && !type.is_borrowing() && PyList_CheckExact(object);
  if (is_choice(type)) {
    if (const auto best = best_alternative(object, type, 0)) return hold(make(object, *best->second)).movable();
  } else if (is_usual || directed_cost(object, type, max_nesting)) {
    if (NestingLevel::is_outermost() && takes_ownership(type))
      object = objects_.emplace_back(Rehearsal().check(object, type)).get();
    const NestingLevel level;
    switch (type.kind()) {
      case Kind::func:
        calls_back = true;
        if (type.is_scalar()) return lasting_callback(object, type);
        return hold(make_foreign(
            object, type.results().empty() ? PassedType{&type_of<void>(), Passing::value} : type.results()[0]));
      case Kind::string:
        return hold_text(object);
      case Kind::map:
        return to_map(object, type);
      case Kind::array:
      case Kind::slice:
      case Kind::set:
        return type.is_borrowing() ? to_span(object, type) : to_sequence(object, type);
      case Kind::structure:
        return to_struct(object, type);
      default:
        if (const Owned number = number_in(object)) return natural(number.get());
        const Owned tick = checked(PyObject_CallFunction(imported("datetime", "timedelta").get(), "iii", 0, 0, 1));
        const Owned ticks = checked(PyNumber_FloorDivide(object, tick.get()));
        return argument(std::chrono::microseconds(natural(ticks.get()).as<std::int64_t>().value()));
    }
  }
  raise(Error(ErrorKind::wrong_type, "expected " + std::string(type.name()) + ", got " + Py_TYPE(object)->tp_name));
}

void Conversion::take_from(Conversion& inner) {
  inner.commit();
  calls_back |= inner.calls_back;
  for (Owned& referent : inner.referents) referents.push_back(std::move(referent));
  inner.referents.clear();
  inner.pins_.clear();
  inner.values_.clear();
  inner.objects_.clear();
}

View Conversion::to_sequence(PyObject* object, const Type& type) {
  const View made = hold(type.create().value());
  const auto* operations = type.kind() == Kind::slice ? type.operations<IlkSequenceOperations>() : nullptr;
  if (const Owned view = operations && operations->data ? buffer_of(object, *type.elem()) : Owned()) {
    const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.get());
    made.set_len(buffer.len / buffer.itemsize).value();
    if (buffer.len != 0) std::memcpy(operations->data(operations, made.address()), buffer.buf, buffer.len);
    return made.movable();
  }
  const Owned items = checked(PySequence_Tuple(object));
  const std::size_t count = items_in(items).size();
  if (type.kind() == Kind::array) check_count(type.len(), count);
  if (operations && operations->set_capacity) static_cast<void>(made.set_cap(count));
  const Type& element_type = *type.elem();
  Conversion inner;
  for (std::size_t position = store_plain(items_in(items), made); position < count; ++position) {
    for_element(position, [&] {
      PyObject* item = items_in(items)[position];
      if (type.kind() != Kind::set && is_lent_text(item, element_type)) {
        if (operations) made.set_len(position + 1).value();
        return lend_text(item, made.index(position).value());
      }
      const View element = inner.to(item, element_type);
      (operations                 ? made.append(element)
       : type.kind() == Kind::set ? made.insert(element)
                                  : made.set_index(position, element))
          .value();
      take_from(inner);
    });
  }
  return made.movable();
}

View Conversion::to_span(PyObject* object, const Type& type) {
  void* data = nullptr;
  std::size_t length = 0;
  if (Owned view = buffer_of(object, *type.elem())) {
    const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.get());
    if (buffer.readonly && !type.is_elem_const())
      raise(Error(ErrorKind::read_only, "expected " + std::string(type.name()) + ", got a read-only buffer"));
    data = buffer.buf;
    length = buffer.len / buffer.itemsize;
    referents.push_back(std::move(view));
  } else {
    const View elements = lasting(object, slice_of(*type.elem()).value());
    length = elements.len().value();
    data = length == 0 ? nullptr : elements.index(0).value().address();
  }
  objects_.push_back(referents.back());
  if (type.len() != 0) check_count(type.len(), length);
  void* storage = arena_.allocate(type.size(), type.align());
  const auto* operations = type.operations<IlkSequenceOperations>();
  operations->wrap(operations, storage, data, length);
  return View(type, storage).movable();
}

View Conversion::to_map(PyObject* object, const Type& type) {
  const View made = hold(type.create().value());
  Conversion inner;
  std::size_t count = 0;
  for_each_item(object, [&](PyObject* key, PyObject* value) {
    const View its_key = inner.to(key, *type.key());
    made.put(its_key, inner.to(value, *type.elem())).value();
    check_distinct(made, ++count);
    take_from(inner);
  });
  return made.movable();
}

View Conversion::to_struct(PyObject* object, const Type& type) {
  if (PyDict_Check(object)) {
    PyObject* made = objects_.emplace_back(checked(PyObject_VectorcallDict(class_for(type), nullptr, 0, object))).get();
    return instance_to(instance_at(made), type).movable();
  }
  const Owned items = checked(PySequence_Tuple(object));
  const std::vector<const Member*> fields = fields_for(items, type);
  if (!is_tuple(type)) {
    PyObject* made = objects_.emplace_back(checked(PyObject_Call(class_for(type), items.get(), nullptr))).get();
    return instance_to(instance_at(made), type).movable();
  }
  const View made = hold(type.create().value());
  for (std::size_t position = 0; position < fields.size(); ++position) {
    for_element(position, [&] {
      Conversion inner;
      const View field = fields[position]->view(made).value();
      View(field.type(), field.address()).assign(inner.to(items_in(items)[position], field.type())).value();
      take_from(inner);
    });
  }
  return made.movable();
}

}  // namespace ilk::python
