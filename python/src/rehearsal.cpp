// Going through an object as a conversion would, with nothing moved.
#include "loose.hpp"

#include "classes.hpp"

namespace ilk::python {

void check_converts(View view, const Type& type) {
  const Passing passing = type.is_scalar() ? Passing::value : Passing::const_reference;
  // Converting what is movable would use it up.
  if (!(view.raw().tag & Raw::movable) || !conversion_cost(view, {&type, passing}))
    Result<Value>(ilk::detail::convert(view.raw(), type, passing, false)).value();
}

Owned Rehearsal::check_items(const Owned& items, const std::function<const Type&(std::size_t)>& type_at) {
  const Owned all = checked(PyList_New(0));
  std::size_t position = 0;
  for (PyObject* item : items_in(items)) {
    for_element(position, [&] { checked(PyList_Append(all.get(), check(item, type_at(position)).get())); });
    ++position;
  }
  return checked(PyList_AsTuple(all.get()));
}

Owned Rehearsal::check_map(PyObject* mapping, const Type& type) {
  Owned all = checked(PyDict_New());
  const Value keys = type.create().value();
  const bool can_try_keys = type.key()->is_copyable() && type.elem()->is_default_constructible();
  std::size_t count = 0;
  for_each_item(mapping, [&](PyObject* key, PyObject* value) {
    const Owned its_key = check(key, *type.key());
    checked(PyDict_SetItem(all.get(), its_key.get(), check(value, *type.elem()).get()));
    if (!can_try_keys) return;
    keys.put(trial_.to(its_key.get(), *type.key()), type.elem()->create().value()).value();
    check_distinct(keys, ++count);
  });
  return all;
}

Owned Rehearsal::check_named_fields(PyObject* dict, const Type& type) {
  Owned all = checked(PyDict_New());
  for_each_item(dict, [&](PyObject* name, PyObject* value) {
    const Member* field = field_named(type, text_in(name));
    if (!field) raise(type.member(text_in(name)).error());
    checked(PyDict_SetItem(all.get(), name, check(value, field->type()).get()));
  });
  return all;
}

Owned Rehearsal::check(PyObject* object, const Type& type) {
  const bool has_parts = is_choice(type) || is_container(type) || type.kind() == Kind::structure;
  if (!has_parts || sort_of(object).sort != Sort::loose || (PyObject_CheckBuffer(object) && !takes_ownership(type)) ||
      !directed_cost(object, type, is_choice(type) ? 0 : max_nesting)) {
    check_converts(trial_.to(object, type), type);
    return Owned(object);
  }
  if (is_choice(type)) return check(object, *best_alternative(object, type, 0)->second);
  const NestingLevel level;
  if (type.kind() == Kind::map) return check_map(object, type);
  if (is_container(type)) {
    const Owned items = checked(PySequence_Tuple(object));
    if (type.kind() == Kind::array) check_count(type.len(), items_in(items).size());
    return check_items(items, [&](std::size_t) -> const Type& { return *type.elem(); });
  }
  if (!is_tuple(type) && !type.constructors().empty()) return Owned(object);  // The call of one has its own rehearsal.
  if (PyDict_Check(object)) return check_named_fields(object, type);
  const Owned items = checked(PySequence_Tuple(object));
  const std::vector<const Member*> fields = fields_for(items, type);
  return check_items(items, [&](std::size_t position) -> const Type& { return fields[position]->type(); });
}

}  // namespace ilk::python
