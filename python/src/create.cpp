// Calling a class, and `__new__` and `__init__` for subclasses.
#include "classes.hpp"

#include "foreign.hpp"
#include "function.hpp"

namespace ilk::python {
namespace {

ILK_INLINE Instance& instance_made_here(const ClassInfo& info, Raw value) {
  Instance& instance = new_instance(info.python_class, value);
  instance.is_made_here = true;
  if (info.holds_python) track(instance);
  return instance;
}

/// Converts the arguments of an aggregate. Each is for the field at its position in `fields`, which is null if `create`
/// will refuse it. Those that move instances as they are converted come last, once no other can be refused.
std::vector<View> convert_for_fields(Conversion& conversion, std::span<PyObject* const> values,
                                     std::span<const Member* const> fields) {
  std::vector<View> views(values.size());
  std::vector<std::pair<std::size_t, Owned>> moving;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (fields[at] && moves_early(values[at], fields[at]->type())) {
      moving.emplace_back(at, values[at]);
    } else {
      views[at] = fields[at] ? conversion.to(values[at], fields[at]->type()) : conversion.natural(values[at]);
    }
  }
  const auto is_refused = [&](const Member* field) { return !field || std::ranges::count(fields, field) != 1; };
  if (moving.empty() || std::ranges::any_of(fields, is_refused)) return views;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (!views[at].is_void()) check_converts(views[at], fields[at]->type());
  }
  {
    Rehearsal rehearsal;
    for (auto& [at, object] : moving) object = rehearsal.check(object.get(), fields[at]->type());
  }
  for (const auto& [at, object] : moving) views[at] = conversion.to(object.get(), fields[at]->type());
  return views;
}

/// Makes a value with no constructor of its own: an aggregate from its fields, a copy, or a container from a list.
Owned create_without_constructor(const Type& type, const CallArguments& arguments, const CallHooks& hooks) {
  const std::size_t positional = arguments.values.size() - arguments.name_count();
  std::vector<const Member*> fields = stored_fields(type);
  fields.resize(positional);
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < arguments.name_count(); ++at) {
    const std::string_view name = text_in(PyTuple_GET_ITEM(arguments.names, at));
    const Member* field = fields.emplace_back(field_named(type, name));
    names.push_back(field ? field->name() : name);
  }

  Conversion conversion;
  std::vector<View> views;
  Instance* only = positional == 1 && names.empty() ? as_instance(arguments.values[0]) : nullptr;
  if (only && (type.kind() != Kind::structure || only->type().is_a(type))) {
    views.push_back(conversion.natural(only->object()));
    add_referents(*only, conversion.referents);
  } else if (type.kind() != Kind::structure) {
    for (PyObject* value : arguments.values) views.push_back(conversion.to(value, type));
  } else {
    views = convert_for_fields(conversion, arguments.values, fields);
  }
  wait_for_turn();
  Value value = (hooks.run ? hooks.run({views, names}) : type.create_with({views, names})).value();
  conversion.commit();
  Owned made = hooks.finish ? hooks.finish(std::move(value), {}) : made_here(std::move(value));
  keep_all(&instance_at(made.get()), conversion.referents);
  if (conversion.calls_back) mark_calling_back(instance_at(made.get()));
  return made;
}

bool has_constructor_for(const ClassInfo& info, const CallArguments& arguments) {
  if (!info.constructor) return false;
  if (arguments.values.empty()) return !info.type->is_default_constructible() && !info.type->is_abstract();
  const Instance* first =
      arguments.values.size() == 1 && !arguments.name_count() ? as_instance(arguments.values[0]) : nullptr;
  return !first || nearest_info(Py_TYPE(arguments.values[0])) != &info;
}

[[gnu::noinline]] PyObject* call_class_with(ClassInfo& info, PyObject* const* arguments, std::size_t count,
                                            PyObject* names) {
  const CallArguments given{nullptr, all_arguments(arguments, count, names), names};
  if (has_constructor_for(info, given) && !info.type->is_abstract())
    return call_function(info.constructor.get(), arguments, count, names);
  return guarded([&] {
    if (info.is_dynamic) return call_dynamic(given, [&](const Arguments& all) { return info.type->create_with(all); });
    if (info.type->is_abstract()) check_concrete(info.python_class);
    return create_without_constructor(*info.type, given, {});
  });
}

Owned adopt_value(Instance& instance, Value value) {
  if (instance.link != Link::unmade) raise(PyExc_TypeError, "this object was initialised meanwhile");
  const bool is_subclass = !is_native(Py_TYPE(instance.object()));
  if (is_subclass) reference_in(value)->object = instance.object();
  settle(instance, std::move(value));
  instance.is_made_here = true;
  if (is_subclass) list(instance, View(instance.value));  // Its constructor may have handed `this` to C++ already.
  return Owned(instance.object());
}

void construct_in(Instance& instance, const CallArguments& arguments) {
  PyTypeObject* python_class = Py_TYPE(instance.object());
  ClassInfo& info = *nearest_info(python_class);
  const Ref<const Type> type(is_native(python_class) ? *info.type : mirror_of(python_class));
  const auto finish = [&](Value value, const Sources&) { return adopt_value(instance, std::move(value)); };
  const CallHooks hooks{[&](const Arguments& all) { return type->create_with(all); }, finish};
  if (info.is_dynamic) {
    Value made;
    call_dynamic(arguments, [&](const Arguments& all) -> Result<Value> {
      Result<Value> result = type->create_with(all);
      return result ? std::exchange(made, *std::move(result)) : result;
    });
    finish(std::move(made), {});
  } else if (has_constructor_for(info, arguments)) {
    call(function_at(info.constructor.get()), arguments, hooks);
  } else {
    create_without_constructor(*info.type, arguments, hooks);
  }
}

}  // namespace

Owned made_here(Value value) {
  const ClassInfo& info = info_for(value.type());
  return Owned::adopt(instance_made_here(info, value.detach()).object());
}

PyObject* call_class(PyObject* python_class, PyObject* const* arguments, std::size_t count, PyObject* names) {
  ClassInfo& info = native_info(reinterpret_cast<PyTypeObject*>(python_class));
  if (!ILK_LIKELY(PyVectorcall_NARGS(count) == 0 && !names && info.is_default_constructible && !is_turn_contested))
    return call_class_with(info, arguments, count, names);
  Activity::note();
  return raising_in_python(
      [&] { return Owned::adopt(instance_made_here(info, info.type->create().value().detach()).object()); });
}

PyObject* new_unmade(PyTypeObject* python_class, PyObject*, PyObject*) {
  return guarded([&] {
    const Type& type = type_in(reinterpret_cast<PyObject*>(python_class));
    check_concrete(python_class);
    Owned made = checked(python_class->tp_alloc(python_class, 0));
    Instance& instance = instance_at(made.get());
    instance.value = Raw::of(type, 0, 0);
    instance.link = Link::unmade;
    instance.is_unlisted = instance.is_tracked = true;
    return made;
  });
}

int initialise(PyObject* object, PyObject* arguments, PyObject* named) {
  return guarded([&] {
    std::vector<PyObject*> values(PySequence_Fast_ITEMS(arguments),
                                  PySequence_Fast_ITEMS(arguments) + Py_SIZE(arguments));
    const Owned named_values = named ? checked(PyDict_Values(named)) : Owned();
    const Owned names = named ? checked(PySequence_Tuple(named)) : Owned();
    for (Py_ssize_t at = 0; named && at < Py_SIZE(named_values.get()); ++at)
      values.push_back(PyList_GET_ITEM(named_values.get(), at));
    Instance& instance = instance_at(object);
    if (instance.link == Link::unmade) {
      construct_in(instance, {nullptr, values, names.get()});
    } else if (!values.empty()) {
      raise(PyExc_TypeError, "this " + std::string(Py_TYPE(object)->tp_name) +
                                 " is constructed already; call the base's __init__ once, before using its members");
    }
    return 0;
  });
}

void construct_copy(Instance& instance, const Value& base) {
  const Type& mirror = mirror_of(Py_TYPE(instance.object()));
  Result<Value> made = mirror.create(base);
  // A shim has only the constructors that are described, and the copy constructor never is.
  if (!made && (made = mirror.create())) made->cast(base.type()).value().assign(base).value();
  adopt_value(instance, std::move(made).value());
}

void construct_unmade(Instance& instance) {
  const Activity activity;
  try {
    construct_in(instance, {nullptr, {}, nullptr});
  } catch (const Exception& failure) {
    raise(failure.error().within("the base's __init__ was not called on this " +
                                 std::string(Py_TYPE(instance.object())->tp_name) + ", and "));
  }
}

Owned class_signature(const ClassInfo& info) {
  if (info.constructor && !info.type->is_default_constructible())
    return checked(PyObject_GetAttrString(info.constructor.get(), "__signature__"));
  const Owned fields = checked(PyList_New(0));
  for (const Member* field : info.type->fields()) {
    if (field->kind() != MemberKind::field || !is_built_from_fields(*info.type)) continue;
    const Owned entry = checked(Py_BuildValue("OOOO", make_text(identifier(field->name())).get(),
                                              make_text(field->type().name()).get(), Py_True, Py_Ellipsis));
    checked(PyList_Append(fields.get(), entry.get()));
  }
  const Owned overloads =
      checked(info.constructor ? PyList_New(0) : Py_BuildValue("[(OOO)]", Py_False, fields.get(), Py_None));
  return checked(PyObject_CallOneArg(imported("ilk._signatures", "make_signature").get(), overloads.get()));
}

}  // namespace ilk::python
