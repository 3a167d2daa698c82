/* Classes that are made at run time, on Python's model. A class is an IlkType, so the functions that create, read,
 * change and call any value work on it and on its instances. */
#pragma once

#include <ilk/capi/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct IlkAttribute {
  const char* name;
  IlkValue value;
} IlkAttribute;

typedef struct IlkSlot {
  const char* name;
  const IlkType* type; /* Null for a slot that holds anything. */
} IlkSlot;

/* All but the name may be left zero. */
typedef struct IlkClassDefinition {
  const char* name;
  const IlkType* const* bases;
  size_t base_count;
  const IlkAttribute* attributes;
  size_t attribute_count;
  const IlkSlot* slots; /* Null for instances with a dict. */
  size_t slot_count;
  const IlkType* metaclass;
} IlkClassDefinition;

/* `object` and `type`. */
ILK_API const IlkType* ilk_class_get_object(void);
ILK_API const IlkType* ilk_class_get_type(void);

/* Does what Python's class statement does. */
ILK_API const IlkType* ilk_class_create(const IlkClassDefinition* definition, IlkError** error);
ILK_API const IlkType* ilk_class_retain(const IlkType* type);
ILK_API void ilk_class_release(const IlkType* type);
/* Removes the class's own attributes but for its slots, which breaks any cycle through them. */
ILK_API bool ilk_class_clear(const IlkType* type, IlkError** error);

/* A class as a value, and back. The value has `__name__`, `__mro__`, `__bases__` and `__subclasses__`. */
ILK_API IlkValue ilk_class_as_value(const IlkType* type);
ILK_API const IlkType* ilk_value_as_class(IlkValue value);

/* These run no hook. */
ILK_API bool ilk_class_set_bases(const IlkType* type, const IlkType* const* bases, size_t count, IlkError** error);
ILK_API const IlkType* ilk_value_get_class(IlkValue value);
ILK_API bool ilk_value_set_class(IlkValue instance, const IlkType* type, IlkError** error);
ILK_API bool ilk_instance_copy_entry(IlkValue instance, IlkText name, IlkValue* out, IlkError** error);
ILK_API bool ilk_instance_set_entry(IlkValue instance, IlkText name, IlkValue value, IlkError** error);
ILK_API bool ilk_instance_remove_entry(IlkValue instance, IlkText name, IlkError** error);

/* Python's delattr. */
ILK_API bool ilk_value_remove_attr(IlkValue self, IlkText name, IlkError** error);

/* As an IlkCallback. The first argument is the object, if the method is bound to one. `owner` is the class that the
 * method was found in, for ilk_super_call; it is null if there is none. */
typedef bool (*IlkMethodCallback)(void* context, const IlkType* owner, const IlkArguments* arguments, IlkValue* result,
                                  IlkError** error);

/* `destroy`, which may be null, ends `context` with the last reference, or at once on failure. */
ILK_API bool ilk_method_create(IlkMethodCallback callback, void* context, void (*destroy)(void* context), IlkValue* out,
                               IlkError** error);
/* These take anything that can be invoked. A property takes ilk_void() for an accessor that it lacks. */
ILK_API bool ilk_class_method_create(IlkValue function, IlkValue* out, IlkError** error);
ILK_API bool ilk_static_method_create(IlkValue function, IlkValue* out, IlkError** error);
ILK_API bool ilk_property_create(IlkValue getter, IlkValue setter, IlkValue deleter, IlkValue* out, IlkError** error);

/* Python's super(after, self). */
ILK_API bool ilk_super_copy_attr(const IlkType* after, IlkValue self, IlkText name, IlkValue* out, IlkError** error);
ILK_API bool ilk_super_call(const IlkType* after, IlkValue self, IlkText name, const IlkArguments* arguments,
                            IlkValue* out, IlkError** error);

/* A namespace is what a metaclass's hooks get as their last argument. This one is a copy of an instance's dict or of
 * a class's own attributes. */
ILK_API bool ilk_value_copy_namespace(IlkValue self, IlkValue* out, IlkError** error);
/* Lends an attribute until the namespace changes. False past the last one, or for a value that is no namespace. */
ILK_API bool ilk_namespace_get_at(IlkValue body, size_t index, IlkAttribute* out);
ILK_API bool ilk_namespace_set(IlkValue body, IlkText name, IlkValue value, IlkError** error);
ILK_API bool ilk_namespace_erase(IlkValue body, IlkText name, IlkError** error);

/* A call-site cache: one name, which is interned, and a memory of where it was last found. Threads may share it. */
typedef struct IlkSite IlkSite;
ILK_API IlkSite* ilk_site_create(IlkText name, IlkError** error);
ILK_API void ilk_site_release(IlkSite* site);
ILK_API bool ilk_site_copy_attr(const IlkSite* site, IlkValue self, IlkValue* out, IlkError** error);
ILK_API bool ilk_site_set_attr(const IlkSite* site, IlkValue self, IlkValue value, IlkError** error);
ILK_API bool ilk_site_call(const IlkSite* site, IlkValue self, const IlkArguments* arguments, IlkValue* out,
                           IlkError** error);

#ifdef __cplusplus
}
#endif
