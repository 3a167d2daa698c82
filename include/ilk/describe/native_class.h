/* How C code describes a struct and its functions. These layouts are frozen; IlkClassSpec grows behind its `size`.
 *
 * A type is given by its name, such as "int32", "double", "std::string", "any" or "game::Player", or as a handle, which
 * wins if both are there. A list ends with an entry whose name is null. libilk copies all that it is given. */
#pragma once

#include <ilk/describe/handles.h>

enum IlkSpecFlags {
  ILK_SPEC_CONST = 1 << 0,    /* A field that cannot be set, or a method that works on a read-only instance. */
  ILK_SPEC_STATIC = 1 << 1,   /* A method whose `self` is null. */
  ILK_SPEC_WRITABLE = 1 << 2, /* A parameter that is the caller's own value, to be changed in place. */
};

/* libilk itself begins, copies and ends a field that needs it, such as an IlkValue that is listed as "any". */
typedef struct IlkFieldSpec {
  const char* name;
  const char* type_name;
  size_t offset;
  uint32_t flags;
  const char* doc;
  const IlkType* type;
} IlkFieldSpec;

typedef struct IlkParameterSpec {
  const char* name;
  const char* type_name;
  uint32_t flags;
  const IlkType* type;
} IlkParameterSpec;

/* `call` gets one argument for each parameter, in their order and converted to their types. What it gives back is
 * converted to the result's type, which is void if none is given. */
typedef struct IlkFunctionSpec {
  const char* name;
  IlkCallback call;
  const char* result_type_name;
  const IlkParameterSpec* parameters;
  uint32_t flags;
  const char* doc;
  const IlkType* result_type;
} IlkFunctionSpec;

/* Everything after `instance_align` may be null. Assignment moves an instance's bytes, so one that can be copied must
 * not point into itself. */
typedef struct IlkClassSpec {
  size_t size; /* sizeof(IlkClassSpec). Members that lie beyond it count as null. */
  const char* name;
  size_t instance_size;
  size_t instance_align;
  const IlkFieldSpec* fields;
  const IlkFunctionSpec* methods;
  const char* doc;

  /* Gets zeroed bytes, with the listed fields begun. If it fails, `finalize` is not called. */
  bool (*init)(void* self, IlkError** error);
  /* Gets a copy of the bytes and the listed fields of `source`, and makes the rest its own. If it fails, `finalize` is
   * not called. A class that has `finalize` and no `copy` cannot be copied. */
  bool (*copy)(void* self, const void* source, IlkError** error);
  void (*finalize)(void* self);

  /* Both or neither. `other` is of the same class, and equal instances must hash alike. */
  bool (*equal)(const void* self, const void* other);
  uint64_t (*hash)(const void* self);

  /* Text for users and text for debugging, written and counted as by snprintf. Each stands in for the other. */
  int (*format)(const void* self, char* buffer, size_t capacity);
  int (*describe)(const void* self, char* buffer, size_t capacity);

  /* The struct's own count of references, in place of libilk's. It adds `change`, which is 1, -1 or 0, and gives the
   * count, on any thread. `init` and `copy` must leave the count at 1, and the release that brings it to 0 ends the
   * object. Such a class is copied only by `copy`, is never assigned, and has no weak references. */
  uint64_t (*count)(void* self, int change);
} IlkClassSpec;
