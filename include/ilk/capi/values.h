/* Making, reading, changing and calling values of any type.
 *
 * The name of a member may be a path, such as "lines[2].qty". Null `arguments` are none. */
#pragma once

#include <ilk/capi/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes an object with the constructor that fits best. An aggregate or a C struct takes its fields. */
ILK_API bool ilk_value_create(const IlkType* type, const IlkArguments* arguments, IlkValue* out, IlkError** error);
/* A std::string, which may hold any bytes. */
ILK_API bool ilk_value_create_text(IlkText text, IlkValue* out, IlkError** error);
/* Borrows `size` bytes as an argument for a raw pointer of any type. A length that goes past them is refused. */
ILK_API bool ilk_value_create_region(const void* address, size_t size, IlkValue* out, IlkError** error);
/* A function that hands its arguments, as they come, to `callback`, with `context` as its `self`. It converts to any
 * std::function or function pointer. `destroy`, which may be null, ends `context` with the last reference, or at once
 * on failure. */
ILK_API bool ilk_value_create_function(IlkCallback callback, void* context, void (*destroy)(void* context),
                                       IlkValue* out, IlkError** error);
/* Borrows the caller's own value of `type`. The null handle if either pointer is null. */
ILK_API IlkValue ilk_value_at_address(const IlkType* type, const void* address, bool read_only);

/* Another object, by the type's own copy. */
ILK_API bool ilk_value_copy(IlkValue value, IlkValue* out, IlkError** error);
/* A value of `type` that equals this one, converted as an argument would be. */
ILK_API bool ilk_value_copy_as(IlkValue value, const IlkType* type, IlkValue* out, IlkError** error);
/* The same object as a base or, as with dynamic_cast, as a derived or sibling class. */
ILK_API bool ilk_value_copy_cast(IlkValue value, const IlkType* type, IlkValue* out, IlkError** error);

ILK_API const IlkType* ilk_value_get_type(IlkValue value);
ILK_API bool ilk_value_is_a(IlkValue value, const IlkType* type);
ILK_API bool ilk_value_is_void(IlkValue value);
/* Whether it is the null handle, a null pointer or function, or an empty optional or interface. */
ILK_API bool ilk_value_is_null(IlkValue value);
ILK_API bool ilk_value_is_read_only(IlkValue value);
ILK_API IlkValue ilk_value_as_read_only(IlkValue value);
/* Lets a call or an assignment move from the value, as std::move does. The caller still has its reference. */
ILK_API IlkValue ilk_value_as_movable(IlkValue value);

/* The struct of `type` that the value is, derives from or points to. The first fails for a read-only value. */
ILK_API void* ilk_value_get_instance(IlkValue value, const IlkType* type, IlkError** error);
ILK_API const void* ilk_value_get_const_instance(IlkValue value, const IlkType* type, IlkError** error);
/* The characters of any sort of string, until it changes or ends. */
ILK_API bool ilk_value_get_text(IlkValue value, IlkText* out, IlkError** error);
/* What a pointer points to, or what an optional, a variant or an interface holds. */
ILK_API bool ilk_value_get_elem(IlkValue value, IlkValue* out, IlkError** error);

/* A scalar member is copied. A struct is not: the result refers to it in place, and keeps a counted `self` alive. */
ILK_HOT_API bool ilk_value_copy_attr(IlkValue self, IlkText name, IlkValue* out, IlkError** error);
/* These convert `value` first, so after a failure the target is as it was. */
ILK_HOT_API bool ilk_value_set_attr(IlkValue self, IlkText name, IlkValue value, IlkError** error);
ILK_API bool ilk_value_assign(IlkValue target, IlkValue value, IlkError** error);
/* Calls the value itself: a function, a bound method, or an object that has an operator(). */
ILK_API bool ilk_value_invoke(IlkValue callable, const IlkArguments* arguments, IlkValue* out, IlkError** error);

/* The same for static members and enumerators, and for the functions and variables in a module's scope. */
ILK_API bool ilk_type_copy_attr(const IlkType* type, IlkText name, IlkValue* out, IlkError** error);
ILK_API bool ilk_type_set_attr(const IlkType* type, IlkText name, IlkValue value, IlkError** error);
ILK_API bool ilk_type_call(const IlkType* type, IlkText name, const IlkArguments* arguments, IlkValue* out,
                           IlkError** error);

/* The same without the look-up. `self` is ilk_void() for a static member. */
ILK_HOT_API bool ilk_member_copy_value(const IlkMember* member, IlkValue self, IlkValue* out, IlkError** error);
ILK_HOT_API bool ilk_member_set_value(const IlkMember* member, IlkValue self, IlkValue value, IlkError** error);

/* What the two calls below come down to. They return the result, or a null handle for a failure, so that a call with
 * no names passes nearly everything in registers. */
ILK_HOT_API IlkValue ilk_value_call_positional(IlkValue self, IlkText name, const IlkValue* values, size_t count,
                                               IlkError** error);
ILK_HOT_API IlkValue ilk_member_call_positional(const IlkMember* member, IlkValue self, const IlkValue* values,
                                                size_t count, IlkError** error);
ILK_API IlkValue ilk_value_call_named(IlkValue self, IlkText name, const IlkArguments* arguments, IlkError** error);
ILK_API IlkValue ilk_member_call_named(const IlkMember* member, IlkValue self, const IlkArguments* arguments,
                                       IlkError** error);

#define ILK_DETAIL_CALL(positional, named, ...)                                                                    \
  const IlkValue* const values = arguments ? arguments->values : NULL;                                             \
  const size_t count = arguments ? arguments->count : 0;                                                           \
  const IlkValue result = arguments && arguments->name_count != 0 ? named(__VA_ARGS__, arguments, error)           \
                                                                  : positional(__VA_ARGS__, values, count, error); \
  if (out) {                                                                                                       \
    *out = result;                                                                                                 \
  } else {                                                                                                         \
    ilk_value_release(result);                                                                                     \
  }                                                                                                                \
  return result.tag != 0

/* These call the overload that fits best, by name or without the look-up. */
ILK_QUICK bool ilk_value_call(IlkValue self, IlkText name, const IlkArguments* arguments, IlkValue* out,
                              IlkError** error) {
  ILK_DETAIL_CALL(ilk_value_call_positional, ilk_value_call_named, self, name);
}
ILK_QUICK bool ilk_member_call(const IlkMember* member, IlkValue self, const IlkArguments* arguments, IlkValue* out,
                               IlkError** error) {
  ILK_DETAIL_CALL(ilk_member_call_positional, ilk_member_call_named, member, self);
}

/* Of a string or a container. */
ILK_API bool ilk_value_get_length(IlkValue value, size_t* out, IlkError** error);

/* Arrays and slices. An element is lent where it lies, until the container grows, shrinks or ends. */
ILK_API bool ilk_value_get_index(IlkValue sequence, size_t index, IlkValue* out, IlkError** error);
ILK_API bool ilk_value_set_index(IlkValue sequence, size_t index, IlkValue element, IlkError** error);
ILK_API bool ilk_value_append(IlkValue slice, IlkValue element, IlkError** error);
ILK_API bool ilk_value_set_length(IlkValue slice, size_t length, IlkError** error);

/* Maps and sets, which lend in the same way. `value` is ilk_void() for a set. */
ILK_API bool ilk_value_get_entry(IlkValue map, IlkValue key, IlkValue* out, IlkError** error);
ILK_API bool ilk_value_contains(IlkValue map, IlkValue key, bool* out, IlkError** error);
ILK_API bool ilk_value_put(IlkValue map, IlkValue key, IlkValue value, IlkError** error);
ILK_API bool ilk_value_erase(IlkValue map, IlkValue key, bool* was_there, IlkError** error);

/* Empties a slice, a map, a set, an optional or an interface. */
ILK_API bool ilk_value_clear(IlkValue container, IlkError** error);

/* One pass over any container, which it keeps alive if that is counted. The container must not grow or shrink
 * meanwhile. */
typedef struct IlkIterator IlkIterator;
ILK_API IlkIterator* ilk_iterator_create(IlkValue container, IlkError** error);
/* Lends the next element, with its key in a map and its position otherwise. False at the end. */
ILK_API bool ilk_iterator_next(IlkIterator* iterator, IlkValue* key, IlkValue* element);
ILK_API void ilk_iterator_release(IlkIterator* iterator);

#ifdef __cplusplus
}
#endif
