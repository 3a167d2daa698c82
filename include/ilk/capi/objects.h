/* Counted objects: what they all can do, strings and collections, allocators and weak references.
 *
 * One handle serves for every class. A function for one class fails with ILK_ERROR_WRONG_TYPE on another. */
#pragma once

#include <ilk/capi/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A counted value gives its own object. A scalar is boxed, and a borrow is held, so it must outlive the result. */
ILK_API IlkObject* ilk_value_copy_object(IlkValue value, IlkError** error);
/* The way back, on which every function of values works. */
ILK_API IlkValue ilk_object_get_value(const IlkObject* object);

ILK_API const IlkType* ilk_object_get_type(const IlkObject* object);
ILK_API uint32_t ilk_object_get_type_id(const IlkObject* object);
/* UINT64_MAX for an immortal object. */
ILK_API uint64_t ilk_object_get_retain_count(const IlkObject* object);
ILK_API bool ilk_object_is_frozen(const IlkObject* object);

/* By the class's own callbacks; by contents for numbers, text and collections; and otherwise by identity. */
ILK_API bool ilk_object_equal(const IlkObject* a, const IlkObject* b, bool* out, IlkError** error);
ILK_API bool ilk_object_hash(const IlkObject* object, uint64_t* out, IlkError** error);

/* Copies are shallow. The first gives the object itself if nothing can change it, and so does the last. */
ILK_API IlkObject* ilk_object_copy(const IlkObject* object, IlkError** error);
ILK_API IlkObject* ilk_object_copy_mutable(const IlkObject* object, IlkError** error);
ILK_API IlkObject* ilk_object_copy_frozen(const IlkObject* object, IlkError** error);

/* A String for users to read, and one for debugging. */
ILK_API IlkObject* ilk_value_copy_format(IlkValue value, IlkError** error);
ILK_API IlkObject* ilk_value_copy_description(IlkValue value, IlkError** error);
ILK_API IlkObject* ilk_object_copy_format(const IlkObject* object, IlkError** error);
ILK_API IlkObject* ilk_object_copy_description(const IlkObject* object, IlkError** error);
/* Writes the description as a line of standard error. */
ILK_API void ilk_object_show(const IlkObject* object);

/* Each object keeps a copy of this, and goes back to it, so `context` must outlast them. */
typedef struct IlkAllocator {
  void* context;
  void* (*allocate)(void* context, size_t size, size_t align);               /* Gives null if there is no memory. */
  void (*deallocate)(void* context, void* block, size_t size, size_t align); /* May be null, as for an arena. */
} IlkAllocator;

/* As ilk_value_create and ilk_string_create, with the object in memory from `allocator`. */
ILK_API bool ilk_value_create_in(const IlkAllocator* allocator, const IlkType* type, const IlkArguments* arguments,
                                 IlkValue* out, IlkError** error);
ILK_API IlkObject* ilk_string_create_in(const IlkAllocator* allocator, IlkText text, IlkError** error);

/* Strings. Text that is not valid UTF-8 is an ILK_ERROR_SYNTAX. */
ILK_API const IlkType* ilk_string_get_type(void);
ILK_API IlkObject* ilk_string_create(IlkText text, IlkError** error);
ILK_API IlkObject* ilk_string_create_mutable(IlkText text, IlkError** error);
/* Frozen, over the caller's bytes, which go to `deallocate`, if there is one, when it ends. After a failure they are
 * still the caller's. */
ILK_API IlkObject* ilk_string_create_no_copy(IlkText text, void* context,
                                             void (*deallocate)(void* context, const char* bytes, size_t size),
                                             IlkError** error);
/* Until it changes or ends. A null follows the text, unless the bytes are a caller's. */
ILK_API bool ilk_string_get_text(const IlkObject* string, IlkText* out, IlkError** error);
/* The range is in bytes, and may not split a character. */
ILK_API bool ilk_string_replace(IlkObject* string, size_t position, size_t length, IlkText text, IlkError** error);
ILK_API bool ilk_string_append(IlkObject* string, IlkText text, IlkError** error);

/* Data, Array and Dict begin mutable. ilk_value_get_length and IlkIterator work on them too. */
ILK_API const IlkType* ilk_data_get_type(void);
ILK_API IlkObject* ilk_data_create(const void* bytes, size_t size, IlkError** error);
ILK_API bool ilk_data_get_bytes(const IlkObject* data, IlkText* out, IlkError** error);
ILK_API bool ilk_data_append(IlkObject* data, const void* bytes, size_t size, IlkError** error);

/* Collections share a counted value, and copy any other. What they lend lasts while it is in them. */
ILK_API const IlkType* ilk_array_get_type(void);
ILK_API IlkObject* ilk_array_create(const IlkValue* elements, size_t count, IlkError** error);
ILK_API bool ilk_array_get_count(const IlkObject* array, size_t* out, IlkError** error);
ILK_API bool ilk_array_get_at(const IlkObject* array, size_t index, IlkValue* out, IlkError** error);
ILK_API bool ilk_array_append(IlkObject* array, IlkValue element, IlkError** error);
ILK_API bool ilk_array_insert_at(IlkObject* array, size_t index, IlkValue element, IlkError** error);
ILK_API bool ilk_array_remove_at(IlkObject* array, size_t index, IlkError** error);

/* A Dict keeps the order of insertion. An absent key is an ILK_ERROR_NO_SUCH_KEY. */
ILK_API const IlkType* ilk_dict_get_type(void);
ILK_API IlkObject* ilk_dict_create(IlkError** error);
ILK_API bool ilk_dict_get_count(const IlkObject* dict, size_t* out, IlkError** error);
ILK_API bool ilk_dict_get(const IlkObject* dict, IlkValue key, IlkValue* out, IlkError** error);
ILK_API bool ilk_dict_put(IlkObject* dict, IlkValue key, IlkValue value, IlkError** error);
ILK_API bool ilk_dict_erase(IlkObject* dict, IlkValue key, bool* was_there, IlkError** error);

/* Leads to an object for as long as something else keeps it alive. */
typedef struct IlkWeak IlkWeak;
ILK_API IlkWeak* ilk_weak_create(const IlkObject* object, IlkError** error);
/* Null once the object has ended. Any thread may ask, even while another makes the last release. */
ILK_API IlkObject* ilk_weak_copy_object(const IlkWeak* weak);
ILK_API void ilk_weak_release(IlkWeak* weak);

/* For finding leaks: starts or stops noting the objects that any thread makes. */
ILK_API void ilk_track_objects(bool on);
/* Calls `visit` for each type that has noted objects alive, the most numerous first. They are not retained. */
ILK_API bool ilk_visit_live_objects(void (*visit)(void* context, const IlkType* type, const IlkObject* const* objects,
                                                  size_t count),
                                    void* context, IlkError** error);

#ifdef __cplusplus
}
#endif
