/* Composed types, relations between types, channels and the generic algorithms. Composed types are immortal. */
#pragma once

#include <ilk/capi/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct IlkStructField {
  const char* name;
  const IlkType* type;
  const char* tag; /* May be null. */
  bool is_embedded;
  bool is_unexported;
} IlkStructField;

/* `type` is a func, less the receiver. The last two are only for a named type: `body` is any callable, which gets the
 * receiver first, as a copy unless it `takes_pointer`. */
typedef struct IlkMethod {
  const char* name;
  const IlkType* type;
  IlkValue body;
  bool takes_pointer;
} IlkMethod;

/* Asking twice gives the same type. */
ILK_API const IlkType* ilk_type_pointer_to(const IlkType* elem, IlkError** error);
ILK_API const IlkType* ilk_type_array_of(size_t length, const IlkType* elem, IlkError** error);
ILK_API const IlkType* ilk_type_slice_of(const IlkType* elem, IlkError** error);
ILK_API const IlkType* ilk_type_map_of(const IlkType* key, const IlkType* elem, IlkError** error);
/* `directions` is ILK_SHAPE_SENDS, ILK_SHAPE_RECEIVES or both. */
ILK_API const IlkType* ilk_type_chan_of(uint32_t directions, const IlkType* elem, IlkError** error);
ILK_API const IlkType* ilk_type_func_of(const IlkType* const* parameters, size_t parameter_count,
                                        const IlkType* const* results, size_t result_count, bool is_variadic,
                                        IlkError** error);
ILK_API const IlkType* ilk_type_struct_of(const IlkStructField* fields, size_t count, IlkError** error);
ILK_API const IlkType* ilk_type_interface_of(const IlkMethod* methods, size_t count, IlkError** error);

/* A new named type comes in two steps, so that it can mention itself behind a pointer, a slice or a map. */
ILK_API const IlkType* ilk_type_declare(const char* name, IlkError** error);
ILK_API bool ilk_type_define(const IlkType* declared, const IlkType* underlying, const IlkMethod* methods, size_t count,
                             IlkError** error);

/* By Go's rules. */
ILK_API bool ilk_type_is_comparable(const IlkType* type);
ILK_API bool ilk_type_is_assignable_to(const IlkType* from, const IlkType* to);
ILK_API bool ilk_type_is_convertible_to(const IlkType* from, const IlkType* to);
ILK_API bool ilk_type_implements(const IlkType* type, const IlkType* wanted, bool* out, IlkError** error);

/* Go's explicit conversion, in which integers wrap and fractions are cut off. */
ILK_API bool ilk_value_copy_converted(IlkValue value, const IlkType* type, IlkValue* out, IlkError** error);
/* The elements from `low` up to `high`, shared with `value`. */
ILK_API bool ilk_value_create_slice(IlkValue value, size_t low, size_t high, IlkValue* out, IlkError** error);
/* A pointer to a writable value, which it keeps alive if that is counted. */
ILK_API bool ilk_value_create_pointer(IlkValue value, IlkValue* out, IlkError** error);

/* These go member by member. The deep ones follow the pointers that own their targets. */
ILK_API bool ilk_value_equal(IlkValue a, IlkValue b, bool* out, IlkError** error);
ILK_API bool ilk_value_hash(IlkValue value, uint64_t* out, IlkError** error);
ILK_API bool ilk_value_deep_equal(IlkValue a, IlkValue b, bool* out, IlkError** error);
ILK_API bool ilk_value_deep_hash(IlkValue value, uint64_t* out, IlkError** error);
ILK_API bool ilk_value_deep_copy(IlkValue value, IlkValue* out, IlkError** error);
/* A deep copy in the newest types of reloaded modules. Whatever would be lost is an error, unless `allow_loss`. */
ILK_API bool ilk_value_migrate(IlkValue value, bool allow_loss, IlkValue* out, IlkError** error);
ILK_API bool ilk_value_is_zero(IlkValue value, bool* out, IlkError** error);

typedef struct IlkSortKey {
  const char* path;
  bool is_descending;
} IlkSortKey;

/* A stable sort of an array or a slice. With no keys it goes by the elements themselves. */
ILK_API bool ilk_value_sort(IlkValue sequence, const IlkSortKey* keys, size_t count, IlkError** error);

/* Any thread may use a channel at any time. Unless it `waits`, an operation that cannot go ahead does nothing. */
ILK_API bool ilk_channel_create(const IlkType* type, size_t capacity, IlkValue* out, IlkError** error);
ILK_API bool ilk_channel_send(IlkValue channel, IlkValue item, bool waits, bool* was_sent, IlkError** error);
/* `*out` is a reference: the item; the zero value once the channel is closed and drained; or void if nothing is ready.
 */
ILK_API bool ilk_channel_copy_next(IlkValue channel, bool waits, IlkValue* out, bool* was_sent, IlkError** error);
ILK_API bool ilk_channel_close(IlkValue channel, IlkError** error);

#ifdef __cplusplus
}
#endif
