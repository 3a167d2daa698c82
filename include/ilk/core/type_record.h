/* How compiled code names a type to libilk.
 *
 * Built modules hold these layouts and numbers, so they are frozen: an enum grows only at its end, and a struct of
 * operations grows only at its end, behind a flag or its `size`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* An address, or the bytes of a scalar with zeros above them. A scalar is a bool, an integer of up to 64 bits, a
 * float, a double, an enum, a raw pointer or nullptr. */
typedef uint64_t IlkWord;

enum IlkKind {
  ILK_KIND_VOID,
  ILK_KIND_BOOL,
  ILK_KIND_INT8,
  ILK_KIND_INT16,
  ILK_KIND_INT32,
  ILK_KIND_INT64,
  ILK_KIND_UINT8,
  ILK_KIND_UINT16,
  ILK_KIND_UINT32,
  ILK_KIND_UINT64,
  ILK_KIND_FLOAT32,
  ILK_KIND_FLOAT64,
  ILK_KIND_STRING,
  ILK_KIND_ENUM,
  ILK_KIND_POINTER,
  ILK_KIND_ARRAY,
  ILK_KIND_SLICE,
  ILK_KIND_STRUCT,
  ILK_KIND_OPAQUE,
};

/* The types that libilk has built in. They need no record. */
enum IlkBuiltin {
  ILK_BUILTIN_NONE,
  ILK_BUILTIN_VOID,
  ILK_BUILTIN_BOOL,
  ILK_BUILTIN_CHAR,
  ILK_BUILTIN_SIGNED_CHAR,
  ILK_BUILTIN_UNSIGNED_CHAR,
  ILK_BUILTIN_SHORT,
  ILK_BUILTIN_UNSIGNED_SHORT,
  ILK_BUILTIN_INT,
  ILK_BUILTIN_UNSIGNED,
  ILK_BUILTIN_LONG,
  ILK_BUILTIN_UNSIGNED_LONG,
  ILK_BUILTIN_LONG_LONG,
  ILK_BUILTIN_UNSIGNED_LONG_LONG,
  ILK_BUILTIN_WCHAR,
  ILK_BUILTIN_CHAR8,
  ILK_BUILTIN_CHAR16,
  ILK_BUILTIN_CHAR32,
  ILK_BUILTIN_FLOAT,
  ILK_BUILTIN_DOUBLE,
  ILK_BUILTIN_NULL,
  ILK_BUILTIN_C_STRING,
  ILK_BUILTIN_STRING_VIEW,
  ILK_BUILTIN_STRING,
};

/* What a lifecycle's `manage` is asked to do. Each is asked only if the flag of the same name is set. */
enum IlkOperation {
  ILK_COPY,        /* Constructs `target` as a copy of `source`. */
  ILK_MOVE,        /* Constructs `target` from an expiring `source`. */
  ILK_COPY_ASSIGN, /* Assigns `source` to `target`. */
  ILK_MOVE_ASSIGN, /* Assigns an expiring `source` to `target`. */
  ILK_ALLOCATE,    /* Returns storage from the class's own operator new. */
  ILK_DEALLOCATE,  /* Gives `target`, which holds no object, back to it. Comes with ILK_CAN_ALLOCATE. */
  ILK_DELETE,      /* Runs `delete target`, for a class with its own operator delete or a virtual destructor. */
  /* For a class that derives from std::enable_shared_from_this. `source` is a std::shared_ptr<void>: an empty one
   * becomes the current owner of `target`, if any; a full one is replaced by one that `target` knows about. */
  ILK_SHARE,
};

enum IlkLifecycleFlags {
  ILK_CAN_COPY = 1 << 0,
  ILK_CAN_MOVE = 1 << 1,
  ILK_CAN_COPY_ASSIGN = 1 << 2,
  ILK_CAN_MOVE_ASSIGN = 1 << 3,
  ILK_CAN_ALLOCATE = 1 << 4,
  ILK_CAN_DELETE = 1 << 6,
  ILK_CAN_SHARE = 1 << 7,
  ILK_CAN_CONSTRUCT = 1 << 16,
  ILK_CAN_DESTROY = 1 << 17,
  ILK_TRIVIAL_COPY = 1 << 18, /* Copy and move construction copy bytes, and `manage` is not asked for them. */
  ILK_ZERO_FIRST = 1 << 19,   /* `construct` may leave fields unset, so it is given zeroed storage. */
};

/* The size of a type, and how its values begin and end. The functions may throw C++ exceptions. */
typedef struct IlkLifecycle IlkLifecycle;
struct IlkLifecycle {
  size_t size;
  uint32_t align;
  uint32_t flags;
  void (*construct)(const IlkLifecycle* self, void* storage); /* Null if zeroed storage is the default value. */
  void (*destroy)(const IlkLifecycle* self, void* object);    /* Null if there is nothing to do. */
  /* Null if there is nothing to ask, or if the only thing is an assignment that copies bytes. */
  void* (*manage)(const IlkLifecycle* self, int operation, void* target, void* source);
};

enum IlkPassing { ILK_BY_VALUE, ILK_BY_REFERENCE, ILK_BY_RVALUE_REFERENCE };

/* One mention of a type: a field's, a parameter's, an element's. */
typedef struct IlkTypeUse {
  struct IlkTypeRecord* record;  /* Null for a built-in type. */
  const IlkLifecycle* lifecycle; /* Null where the type may be incomplete. The first one offered is kept. */
  uint8_t builtin;
  uint8_t passing;
  uint8_t is_const;
} IlkTypeUse;

enum IlkShapeFlags {
  ILK_SHAPE_SCOPED = 1 << 0, /* An enum class. */
  ILK_SHAPE_UNIQUE = 1 << 1, /* A pointer that alone owns its target. */
  ILK_SHAPE_SHARED = 1 << 2, /* A pointer that shares its target through a std::shared_ptr control block. */
};

/* The structure of a type that is not a plain class. */
typedef struct IlkShape {
  uint32_t kind;
  uint32_t flags;
  const char* name; /* The template's, such as "std::vector". Null for a raw pointer, a C array or an enum. */
  size_t length;    /* Of an array. */
  size_t element_count;
  const IlkTypeUse* elements; /* The target, the element, or an enum's underlying type. */
  const void* operations;     /* IlkPointerOperations, IlkSequenceOperations, or null. */
} IlkShape;

/* A type's identity. Each binary has one for each type that it mentions. */
typedef struct IlkTypeRecord {
  void* resolved;        /* The Type, stored atomically by libilk. Starts null. */
  const void* key;       /* The std::type_info of IlkKey<T>. Null for a raw pointer or a C array. */
  const IlkShape* shape; /* Null for a class, or any other type whose structure is unknown. */
} IlkTypeRecord;

/* A smart pointer. `owner` is a std::shared_ptr<void> for a shared pointer, and is ignored by a unique one. */
typedef struct IlkPointerOperations IlkPointerOperations;
struct IlkPointerOperations {
  size_t size;
  void* (*get)(const IlkPointerOperations* self, const void* pointer);
  /* Makes a null `pointer` own `target`. Null if the pointer has a deleter of its own. */
  void (*adopt)(const IlkPointerOperations* self, void* pointer, void* target, const void* owner);
  /* A unique pointer lets go of its target; a shared one copies itself into `owner`. Null if `adopt` is. */
  void (*yield)(const IlkPointerOperations* self, void* pointer, void* owner);
};

/* A sequence whose length can change. An operation that its elements cannot support is null. */
typedef struct IlkSequenceOperations IlkSequenceOperations;
struct IlkSequenceOperations {
  size_t size;
  size_t (*length)(const IlkSequenceOperations* self, const void* sequence);
  void* (*at)(const IlkSequenceOperations* self, void* sequence, size_t index);
  void (*append)(const IlkSequenceOperations* self, void* sequence, void* expiring_element);
  void (*resize)(const IlkSequenceOperations* self, void* sequence, size_t length);
};
