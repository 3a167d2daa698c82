/* Errors, text and scalars: what every other part of the C API builds on. */
#pragma once

#include <string.h>

#include <ilk/core/api.h>
#include <ilk/describe/handles.h>

/* A function that callers may inline. libilk exports it like any other. */
#ifdef ilk_EXPORTS
#define ILK_QUICK ILK_API __attribute__((used)) inline
#else
#define ILK_QUICK ILK_API extern inline __attribute__((gnu_inline))
#endif

/* A function that is called without the jump through the procedure linkage table. */
#if __has_attribute(noplt)
#define ILK_HOT_API ILK_API __attribute__((noplt))
#else
#define ILK_HOT_API ILK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are those of ilk::ErrorKind. */
typedef enum IlkErrorKind {
  ILK_ERROR_NO_SUCH_TYPE,
  ILK_ERROR_NO_SUCH_MEMBER,
  ILK_ERROR_NO_SUCH_KEY,
  ILK_ERROR_AMBIGUOUS,
  ILK_ERROR_WRONG_TYPE,
  ILK_ERROR_WRONG_RECEIVER,
  ILK_ERROR_WRONG_ARGUMENTS,
  ILK_ERROR_NO_MATCHING_OVERLOAD,
  ILK_ERROR_OUT_OF_RANGE,
  ILK_ERROR_READ_ONLY,
  ILK_ERROR_NULL_VALUE,
  ILK_ERROR_LIFETIME,
  ILK_ERROR_UNSUPPORTED,
  ILK_ERROR_SYNTAX,
  ILK_ERROR_EXCEPTION,
  ILK_ERROR_BAD_MODULE,
  ILK_ERROR_OUT_OF_MEMORY,
  ILK_ERROR_IO,
  ILK_ERROR_BUSY,
  ILK_ERROR_CONSTRAINT,
} IlkErrorKind;

/* The newest ILK_ABI_VERSION that the running libilk reads. */
ILK_API uint32_t ilk_get_abi_version(void);

/* For a callback to fail with. Never null. A kind that does not exist becomes ILK_ERROR_UNSUPPORTED. */
ILK_API IlkError* ilk_error_create(int kind, const char* message);
ILK_API IlkError* ilk_error_retain(IlkError* error);
ILK_API void ilk_error_release(IlkError* error);
/* ILK_ERROR_NULL_VALUE for a null handle. */
ILK_API IlkErrorKind ilk_error_get_kind(const IlkError* error);
/* The way to the place that failed, such as "lines[2].qty". May be empty. */
ILK_API IlkText ilk_error_get_path(const IlkError* error);
/* As snprintf: writes what fits, ends it with a null, and gives the length of the whole. */
ILK_API size_t ilk_error_write_message(const IlkError* error, char* buffer, size_t capacity);

/* A null `text` gives null data. */
ILK_QUICK IlkText ilk_text(const char* text) {
  const IlkText made = {text, text ? strlen(text) : 0};
  return made;
}

/* The bits of a value's tag that inlined code reads. */
enum IlkTagBits { ILK_TAG_IMMEDIATE = 2, ILK_TAG_COUNTED = 4 };

/* Indexed by IlkBuiltin. */
ILK_API extern const IlkType* const ilk_builtin_types[ILK_BUILTIN_STRING + 1];

/* These make values that hold no reference, and allocate nothing. A number is of exactly the type named. */
#define ILK_DETAIL_SCALAR(builtin, scalar)                                         \
  IlkValue value = {(uintptr_t)ilk_builtin_types[builtin] | ILK_TAG_IMMEDIATE, 0}; \
  memcpy(&value.payload, &(scalar), sizeof(scalar));                               \
  return value

ILK_QUICK IlkValue ilk_bool(bool truth) { ILK_DETAIL_SCALAR(ILK_BUILTIN_BOOL, truth); }
ILK_QUICK IlkValue ilk_int32(int32_t number) { ILK_DETAIL_SCALAR(ILK_BUILTIN_INT, number); }
ILK_QUICK IlkValue ilk_int64(int64_t number) { ILK_DETAIL_SCALAR(ILK_BUILTIN_LONG, number); }
ILK_QUICK IlkValue ilk_uint32(uint32_t number) { ILK_DETAIL_SCALAR(ILK_BUILTIN_UNSIGNED, number); }
ILK_QUICK IlkValue ilk_uint64(uint64_t number) { ILK_DETAIL_SCALAR(ILK_BUILTIN_UNSIGNED_LONG, number); }
ILK_QUICK IlkValue ilk_float(float number) { ILK_DETAIL_SCALAR(ILK_BUILTIN_FLOAT, number); }
ILK_QUICK IlkValue ilk_double(double number) { ILK_DETAIL_SCALAR(ILK_BUILTIN_DOUBLE, number); }
/* Borrows the text. */
ILK_QUICK IlkValue ilk_c_string(const char* text) { ILK_DETAIL_SCALAR(ILK_BUILTIN_C_STRING, text); }
/* No value: the result of a void function, and the object of a static member. */
ILK_QUICK IlkValue ilk_void(void) {
  const IlkWord zero = 0;
  ILK_DETAIL_SCALAR(ILK_BUILTIN_VOID, zero);
}
/* C++'s nullptr, which converts to any pointer. */
ILK_QUICK IlkValue ilk_null(void) {
  const IlkWord zero = 0;
  ILK_DETAIL_SCALAR(ILK_BUILTIN_NULL, zero);
}

/* Converts to a scalar type without changing the value, or fails: 300 is no uint8, and 1.5 is no int. `out` is room
 * for one value of `type`, and is left alone on failure. */
ILK_API bool ilk_value_to_scalar(IlkValue value, const IlkType* type, void* out, IlkError** error);

/* A conversion goes through a word of its own, so that the caller's variable can stay in a register. */
#define ILK_DETAIL_TO_SCALAR(builtin)                                            \
  const IlkType* const type = ilk_builtin_types[builtin];                        \
  IlkWord word = value.payload;                                                  \
  if (__builtin_expect(value.tag != ((uintptr_t)type | ILK_TAG_IMMEDIATE), 0)) { \
    IlkWord converted = 0;                                                       \
    if (!ilk_value_to_scalar(value, type, &converted, error)) return false;      \
    word = converted;                                                            \
  }                                                                              \
  if (out) memcpy(out, &word, sizeof *out);                                      \
  return true

ILK_QUICK bool ilk_value_to_bool(IlkValue value, bool* out, IlkError** error) {
  ILK_DETAIL_TO_SCALAR(ILK_BUILTIN_BOOL);
}
ILK_QUICK bool ilk_value_to_int32(IlkValue value, int32_t* out, IlkError** error) {
  ILK_DETAIL_TO_SCALAR(ILK_BUILTIN_INT);
}
ILK_QUICK bool ilk_value_to_int64(IlkValue value, int64_t* out, IlkError** error) {
  ILK_DETAIL_TO_SCALAR(ILK_BUILTIN_LONG);
}
ILK_QUICK bool ilk_value_to_uint64(IlkValue value, uint64_t* out, IlkError** error) {
  ILK_DETAIL_TO_SCALAR(ILK_BUILTIN_UNSIGNED_LONG);
}
ILK_QUICK bool ilk_value_to_double(IlkValue value, double* out, IlkError** error) {
  ILK_DETAIL_TO_SCALAR(ILK_BUILTIN_DOUBLE);
}

/* Both do nothing for a null handle. Any thread may call them; the last release ends the object at once. */
ILK_HOT_API IlkObject* ilk_object_retain(const IlkObject* object);
ILK_HOT_API void ilk_object_release(const IlkObject* object);

/* A counted value's object stands 16 bytes before its payload. Both do nothing for any other value, so retaining a
 * borrow does not make it last; ilk_value_copy does. */
ILK_QUICK IlkValue ilk_value_retain(IlkValue value) {
  if (value.tag & ILK_TAG_COUNTED) ilk_object_retain((const IlkObject*)(value.payload - 16));
  return value;
}
ILK_QUICK void ilk_value_release(IlkValue value) {
  if (__builtin_expect(value.tag & ILK_TAG_COUNTED, 0)) ilk_object_release((const IlkObject*)(value.payload - 16));
}

#ifdef __cplusplus
}
#else
/* The arguments of a call, in place: ilk_value_call(player, ilk_text("heal"), ILK_ARGS(ilk_int32(5)), NULL, &error) */
#define ILK_ARGS(...)                                                                                                 \
  (&(const IlkArguments){(const IlkValue[]){__VA_ARGS__}, sizeof((IlkValue[]){__VA_ARGS__}) / sizeof(IlkValue), NULL, \
                         0})
#endif
