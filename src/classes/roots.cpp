// `object` and `type`, which end every chain of `super` with the default behaviour.
#include "classes/instance.hpp"
#include "core/immortal.hpp"

namespace ilk {
namespace detail {
namespace {

/// Throws unless `value` is an instance or a run-time class.
Raw receiver(View value) {
  if (is_instance_handle(value.raw())) return as_instance(value.raw());
  Error::adopt(fail(ErrorKind::wrong_receiver, {"expected an instance of a run-time class, got ", value.type()}))
      .rethrow();
}

const Type& run_time(const Class& type) {
  receiver(type);
  return type;
}

void add_attribute_hooks(Namespace& body) {
  body.set("__getattribute__",
           [](View self, std::string_view name) { return Result<Value>(default_get(receiver(self), Name(name))); });
  body.set("__setattr__", [](View self, std::string_view name, View value) {
    return Result<Value>(default_set(receiver(self), Name(name), value.raw()));
  });
  body.set("__delattr__", [](View self, std::string_view name) {
    return Result<Value>(default_set(receiver(self), Name(name), absent));
  });
}

Result<void> default_init(View self, const Arguments& arguments) {
  const Type& type = receiver(self).type();
  const Lookup& lookup = lookup_of(type);
  const bool has_base = state_of(type).layout.base_count != 0;
  if (arguments.values.empty() || (!lookup.hook(Hook::init) && (lookup.hook(Hook::make) || has_base))) return {};
  const std::string_view advice = has_base ? "; a compiled base gets its arguments from __new__" : "";
  return Error::adopt(
      fail(ErrorKind::wrong_arguments, {"cannot call object.__init__ on a ", type, ": it takes no arguments", advice}));
}

Namespace object_body() {
  Namespace body{
      {"__new__", static_method([](const Class& type, const Arguments& arguments) {
         return Result<Value>(default_new(run_time(type), arguments));
       })},
      {"__init__", default_init},
      {"__init_subclass__", class_method([](View) {})},
      {"__eq__", [](View self, View other) { return Result<Value>(default_equal(receiver(self), other.raw())); }},
      {"__hash__", [](View self) { return Result<Value>(default_hash(receiver(self))); }},
      {"__repr__", [](View self) { return Result<Value>(default_describe(receiver(self), true)); }},
      {"__class__", property([](View self) { return class_of(self); },
                             [](View self, const Class& type) { return set_class(self, type); })}};
  add_attribute_hooks(body);
  return body;
}

Namespace type_body() {
  Namespace body{
      {"__new__", static_method([](const Class& metaclass, const Arguments& arguments) {
         return Result<Value>(default_new_class(metaclass, arguments));
       })},
      {"__init__", [](View, const Arguments&) {}},
      {"__call__", [](const Class& type,
                      const Arguments& arguments) { return Result<Value>(construct(run_time(type), arguments)); }},
      {"__name__", property([](const Class& type) { return type.name(); })},
      {"__mro__", property([](const Class& type) { return list_of(type.mro()); })},
      {"__bases__", property([](const Class& type) { return list_of(type.bases()); },
                             [](const Class& type, const Bases& bases) { return type.set_bases(bases); })},
      {"__subclasses__", [](const Class& type) { return list_of(type.subclasses()); }}};
  add_attribute_hooks(body);
  return body;
}

struct Roots {
  Roots()
      : type(ClassState::make("type", nullptr, false).type()),
        object(ClassState::make("object", &type.as_type(), false).type()) {
    ClassState& of_object = state_of(object);
    of_object.mro = {&object.as_type()};
    of_object.attributes = object_body();
    finish_class(of_object);

    ClassState& of_type = state_of(type);
    of_type.bases = {object};
    of_type.mro = {&type.as_type(), &object.as_type()};
    of_type.layout.is_metaclass = true;
    of_type.attributes = type_body();
    finish_class(of_type);
  }

  Class type;
  Class object;
};

}  // namespace
}  // namespace detail

const Class& object_class() { return detail::global<detail::Roots>().object; }
const Class& type_class() { return detail::global<detail::Roots>().type; }

}  // namespace ilk
