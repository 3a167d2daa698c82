// Run-time classes, for C.
#include <optional>

#include <ilk/classes.hpp>

#include <ilk/capi/boundary.hpp>

#include "capi/callback.hpp"

using namespace ilk;
using namespace ilk::capi;

struct IlkSite : Site {
  using Site::Site;
};

namespace {

Bases need_bases(const IlkType* const* types, std::size_t count) {
  Bases bases;
  for (const IlkType* base : need(types, count, "the bases")) bases.emplace_back(need(base, "a base"));
  return bases;
}

const Site& need_site(const IlkSite* site) {
  if (!site) refuse_null("the site");
  return *site;
}

Namespace& need_namespace(IlkValue body) { return need(body, "the namespace").as<Namespace&>().value(); }

Result<Value> run_method_callback(IlkMethodCallback callback, void* context, std::optional<Self> self,
                                  const Arguments& rest) {
  struct Call {
    IlkMethodCallback callback;
    void* context;
    const Type* owner;
  } call{callback, context, self ? self->owner() : nullptr};
  std::vector<View> values;
  values.reserve(rest.values.size() + 1);
  if (self) values.emplace_back(*self);
  values.insert(values.end(), rest.values.begin(), rest.values.end());
  const auto forward = [](void* state, const IlkArguments* arguments, IlkValue* result, IlkError** error) {
    const Call& made = *static_cast<const Call*>(state);
    return made.callback(made.context, to_c(made.owner), arguments, result, error);
  };
  return call_lending(forward, &call, {values, rest.names});
}

}  // namespace

const IlkType* ilk_class_get_object(void) {
  return attempt(nullptr, [] { return to_c(&object_class().as_type()); });
}

const IlkType* ilk_class_get_type(void) {
  return attempt(nullptr, [] { return to_c(&type_class().as_type()); });
}

const IlkType* ilk_class_create(const IlkClassDefinition* definition, IlkError** error) {
  return attempt(error, [&] {
    if (!definition) refuse_null("the definition");
    Namespace body;
    for (const IlkAttribute& each : need(definition->attributes, definition->attribute_count, "the attributes"))
      body.set(need(each.name, "an attribute's name"), need(each.value, "an attribute's value"));
    std::vector<Slot> listed;
    for (const IlkSlot& each : need(definition->slots, definition->slot_count, "the slots")) {
      Slot& slot = listed.emplace_back(std::string(need(each.name, "a slot's name")));
      if (each.type) slot.type = *from_c(each.type);
    }
    if (definition->slots) body.set(slots(std::move(listed)));
    const Class made =
        make_class(need(definition->name, "the name"), need_bases(definition->bases, definition->base_count),
                   std::move(body), definition->metaclass ? *from_c(definition->metaclass) : type_class().as_type())
            .value();
    return ilk_class_retain(to_c(&made.as_type()));
  });
}

const IlkType* ilk_class_retain(const IlkType* type) { return ilk_type_retain(type); }
void ilk_class_release(const IlkType* type) { ilk_type_release(type); }

bool ilk_class_clear(const IlkType* type, IlkError** error) {
  return succeed(error, [&] { return Class(need(type, "the class")).clear(); });
}

IlkValue ilk_class_as_value(const IlkType* type) {
  return type ? to_c(View(detail::value_of(*from_c(type)))) : IlkValue{};
}

const IlkType* ilk_value_as_class(IlkValue value) {
  if (is_null_handle(value)) return nullptr;
  const Result<Class> found = as_class(from_c(value));
  return found ? to_c(&found->as_type()) : nullptr;
}

bool ilk_class_set_bases(const IlkType* type, const IlkType* const* bases, size_t count, IlkError** error) {
  return succeed(error, [&] { return Class(need(type, "the class")).set_bases(need_bases(bases, count)); });
}

const IlkType* ilk_value_get_class(IlkValue value) {
  return is_null_handle(value) ? nullptr : to_c(&class_of(from_c(value)).as_type());
}

bool ilk_value_set_class(IlkValue instance, const IlkType* type, IlkError** error) {
  return succeed(error, [&] { return set_class(need(instance, "the instance"), need(type, "the class")); });
}

bool ilk_instance_copy_entry(IlkValue instance, IlkText name, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return dict_get(need(instance, "the instance"), need(name, "the name")); });
}

bool ilk_instance_set_entry(IlkValue instance, IlkText name, IlkValue value, IlkError** error) {
  return succeed(error, [&] {
    return dict_set(need(instance, "the instance"), need(name, "the name"), need(value, "the value"));
  });
}

bool ilk_instance_remove_entry(IlkValue instance, IlkText name, IlkError** error) {
  return succeed(error, [&] { return dict_remove(need(instance, "the instance"), need(name, "the name")); });
}

bool ilk_value_remove_attr(IlkValue self, IlkText name, IlkError** error) {
  return succeed(error, [&] { return remove_attribute(need(self, "the object"), need(name, "the name")); });
}

bool ilk_method_create(IlkMethodCallback callback, void* context, void (*destroy)(void*), IlkValue* out,
                       IlkError** error) {
  return give(out, error, [&]() -> Result<Value> {
    std::shared_ptr<void> kept = own_context(context, destroy);
    if (!callback) refuse_null("the callback");
    return method([callback, kept = std::move(kept)](std::optional<Self> self, const Arguments& rest) {
      return run_method_callback(callback, kept.get(), self, rest);
    });
  });
}

bool ilk_class_method_create(IlkValue function, IlkValue* out, IlkError** error) {
  return give(out, error, [&]() -> Result<Value> { return class_method(need(function, "the function")); });
}

bool ilk_static_method_create(IlkValue function, IlkValue* out, IlkError** error) {
  return give(out, error, [&]() -> Result<Value> { return static_method(need(function, "the function")); });
}

bool ilk_property_create(IlkValue getter, IlkValue setter, IlkValue deleter, IlkValue* out, IlkError** error) {
  return give(out, error, [&]() -> Result<Value> {
    return property(need(getter, "the getter"), need(setter, "the setter"), need(deleter, "the deleter"));
  });
}

bool ilk_super_copy_attr(const IlkType* after, IlkValue self, IlkText name, IlkValue* out, IlkError** error) {
  return give(out, error,
              [&] { return super(need(after, "the class"), need(self, "the object")).get(need(name, "the name")); });
}

bool ilk_super_call(const IlkType* after, IlkValue self, IlkText name, const IlkArguments* arguments, IlkValue* out,
                    IlkError** error) {
  return give(out, error, [&] {
    return super(need(after, "the class"), need(self, "the object"))
        .call_with(need(name, "the name"), CheckedArguments(arguments));
  });
}

bool ilk_value_copy_namespace(IlkValue self, IlkValue* out, IlkError** error) {
  return give(out, error, [&]() -> Result<Value> { return Value::of(dict_of(need(self, "the object")).value()); });
}

bool ilk_namespace_get_at(IlkValue body, size_t index, IlkAttribute* out) {
  return attempt(nullptr, [&] {
    const Namespace& attributes = need(body, "the namespace").as<const Namespace&>().value();
    if (index >= attributes.size()) return false;
    const Attribute& attribute = attributes[index];
    if (out) *out = {attribute.name.c_str(), to_c(attribute.value.view())};
    return true;
  });
}

bool ilk_namespace_set(IlkValue body, IlkText name, IlkValue value, IlkError** error) {
  return attempt(error,
                 [&] { return need_namespace(body).set(need(name, "the name"), need(value, "the value")), true; });
}

bool ilk_namespace_erase(IlkValue body, IlkText name, IlkError** error) {
  return attempt(error, [&] {
    const std::string_view text = need(name, "the name");
    if (!need_namespace(body).erase(text)) refuse(ErrorKind::no_such_key, "the namespace has no " + in_quotes(text));
    return true;
  });
}

IlkSite* ilk_site_create(IlkText name, IlkError** error) {
  return attempt(error, [&] { return new IlkSite(need(name, "the name")); });
}

void ilk_site_release(IlkSite* site) { delete site; }

bool ilk_site_copy_attr(const IlkSite* site, IlkValue self, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need_site(site).get(need(self, "the object")); });
}

bool ilk_site_set_attr(const IlkSite* site, IlkValue self, IlkValue value, IlkError** error) {
  return succeed(error, [&] { return need_site(site).set(need(self, "the object"), need(value, "the value")); });
}

bool ilk_site_call(const IlkSite* site, IlkValue self, const IlkArguments* arguments, IlkValue* out, IlkError** error) {
  return give(out, error,
              [&] { return need_site(site).call_with(need(self, "the object"), CheckedArguments(arguments)); });
}
