/* How compiled code names a type to libilk.
 *
 * Built modules hold these layouts and numbers, so they are frozen: an enum grows only at its end, and a struct of
 * operations grows only at its end, behind a flag or its `size`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* An address, or the bytes of a scalar with zeros above them. A scalar is a bool, an integer of up to 64 bits, a
 * float, a double, an enum, a raw pointer, nullptr, or a std::chrono duration or time point. */
typedef uint64_t IlkWord;

/* The most parameters that a described function may have. */
#define ILK_MAX_PARAMETERS 64

/* Calls one C++ function, and lets its exceptions through.
 *
 * `self` is the object, already cast to the class that was being described, and null for a static or free function.
 * There are `count` arguments: fewer than the parameters when the function's own defaults are to fill the rest.
 * A scalar passed by value is its own word. Every other argument is an address, and a parameter passed by value is
 * initialised by moving from it: libilk has made a copy if the caller's value had to survive.
 * A scalar result is returned as its word, and a reference as its address. Any other result, and a constructor's
 * object, is constructed in `result`. For a const reference or a C string, `result` is null or a ResultTaker. */
typedef IlkWord (*IlkThunk)(void* self, const IlkWord* arguments, size_t count, void* result);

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
  ILK_KIND_COMPLEX64,
  ILK_KIND_COMPLEX128,
  ILK_KIND_MAP,
  ILK_KIND_SET,
  ILK_KIND_OPTIONAL,
  ILK_KIND_VARIANT,
  ILK_KIND_FUNC,
  ILK_KIND_INTERFACE,
  ILK_KIND_CHAN,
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
  ILK_STAYS_INLINE = 1 << 20, /* It cannot be moved, but no unique_ptr will want it, so it may lie in its Object. */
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
  ILK_SHAPE_SCOPED = 1 << 0,  /* An enum class. */
  ILK_SHAPE_UNIQUE = 1 << 1,  /* A pointer that alone owns its target. */
  ILK_SHAPE_SHARED = 1 << 2,  /* A pointer that shares its target through a std::shared_ptr control block. */
  ILK_SHAPE_WEAK = 1 << 3,    /* With SHARED: it only observes. */
  ILK_SHAPE_BORROWS = 1 << 4, /* It refers to memory that it does not own: a raw pointer, a span. */
  ILK_SHAPE_PACKED = 1 << 5,  /* A sequence of scalars that have no addresses. */
  ILK_SHAPE_MULTI = 1 << 6,   /* A map or a set that may hold a key more than once. */
  ILK_SHAPE_NOEXCEPT = 1 << 7,
  ILK_SHAPE_DURATION = 1 << 8, /* A number of ticks. */
  ILK_SHAPE_INSTANT = 1 << 9,  /* A number of ticks since a clock's epoch. */
  /* These are for types that are made at run time. */
  ILK_SHAPE_COUNTED = 1 << 10,  /* A pointer that is a counted Object*, or a func that is an ilk::Value. */
  ILK_SHAPE_VARIADIC = 1 << 11, /* A func whose last parameter is a slice of the remaining arguments. */
  ILK_SHAPE_SENDS = 1 << 12,
  ILK_SHAPE_RECEIVES = 1 << 13,
};

/* The structure of a type that is not a plain class. By kind, its parts and its operations are:
 *
 *   enum               the underlying type        none
 *   pointer            the target                 IlkPointerOperations; none for a raw pointer
 *   array              the element                none, as its elements lie at its own address
 *   slice              the element                IlkSequenceOperations
 *   map                the value, then the key    IlkMapOperations
 *   set                the key                    IlkMapOperations
 *   string             none                       IlkStringOperations; none for a char array, whose part is char
 *   optional, variant  the alternatives           IlkChoiceOperations
 *   struct             the fields of a tuple      IlkTupleOperations
 *   func               results, then parameters   IlkFunctionOperations
 *   interface          none                       IlkInterfaceOperations; none if its ilk::Value may hold anything
 *   a number           none                       IlkTimeUnit, for a duration or an instant */
typedef struct IlkShape {
  uint32_t kind;
  uint32_t flags;
  const char* name; /* The template's, such as "std::vector". Null if its key or its structure gives the name. */
  size_t length;    /* Of an array, a char array or a span of fixed extent. For a func, the number of results. */
  size_t part_count;
  const IlkTypeUse* parts;
  const void* operations;
} IlkShape;

/* A type's identity. Each binary has one for each type that it mentions. */
typedef struct IlkTypeRecord {
  void* resolved;        /* The Type, stored atomically by libilk. Starts null. */
  const void* key;       /* The std::type_info of IlkKey<T>. Null for a raw pointer or a C array. */
  const IlkShape* shape; /* Null for a class, or any other type whose structure is unknown. */
} IlkTypeRecord;

/* In each table of operations, one that the type cannot support is null. An `expiring` argument is moved from. */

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

/* A position in a container. It starts zeroed, and needs no ending. */
typedef struct IlkCursor {
  size_t visited; /* How many times `next` has succeeded, which libilk counts. */
  void* key;      /* Of a map. */
  void* value;    /* A set's key, or a packed element's word, is given as the value. */
  IlkWord state[6];
} IlkCursor;

typedef struct IlkSequenceOperations IlkSequenceOperations;
struct IlkSequenceOperations {
  size_t size;
  size_t (*length)(const IlkSequenceOperations* self, const void* sequence);
  /* It has one of these three, the quickest that it can. For a packed element, `at` gives its word. */
  void* (*data)(const IlkSequenceOperations* self, void* sequence);
  void* (*at)(const IlkSequenceOperations* self, void* sequence, size_t index);
  int (*next)(const IlkSequenceOperations* self, void* sequence, IlkCursor* cursor);
  void (*set_packed)(const IlkSequenceOperations* self, void* sequence, size_t index, IlkWord element);
  void (*append)(const IlkSequenceOperations* self, void* sequence, void* expiring);
  /* Returns 0, having changed nothing, if it cannot reach that length. */
  int (*resize)(const IlkSequenceOperations* self, void* sequence, size_t length);
  size_t (*capacity)(const IlkSequenceOperations* self, const void* sequence);
  /* Asks for room for `capacity` elements, which is at least the length. */
  int (*set_capacity)(const IlkSequenceOperations* self, void* sequence, size_t capacity);
  /* Constructs a sequence that borrows the elements at `data`. */
  void (*wrap)(const IlkSequenceOperations* self, void* storage, void* data, size_t length);
};

typedef struct IlkMapOperations IlkMapOperations;
struct IlkMapOperations {
  size_t size;
  size_t (*length)(const IlkMapOperations* self, const void* map);
  int (*next)(const IlkMapOperations* self, void* map, IlkCursor* cursor);
  /* The value, or a set's own key. Null if it is absent. */
  void* (*find)(const IlkMapOperations* self, void* map, const void* key);
  /* Adds a key that is absent, or any key to a MULTI container. A set ignores the value. */
  void (*insert)(const IlkMapOperations* self, void* map, void* expiring_key, void* expiring_value);
  size_t (*erase)(const IlkMapOperations* self, void* map, const void* key);
  void (*clear)(const IlkMapOperations* self, void* map);
};

typedef struct IlkStringOperations IlkStringOperations;
struct IlkStringOperations {
  size_t size;
  const char* (*text)(const IlkStringOperations* self, const void* string, size_t* length);
  void (*construct)(const IlkStringOperations* self, void* storage, const char* text, size_t length);
};

typedef struct IlkChoiceOperations IlkChoiceOperations;
struct IlkChoiceOperations {
  size_t size;
  /* The content, and which alternative it is. Null if there is none. */
  void* (*get)(const IlkChoiceOperations* self, void* choice, size_t* alternative);
  /* Returns 0, having made nothing, if that alternative cannot be moved. */
  int (*construct)(const IlkChoiceOperations* self, void* storage, size_t alternative, void* expiring);
};

typedef struct IlkTupleOperations IlkTupleOperations;
struct IlkTupleOperations {
  size_t size;
  size_t (*offset)(const IlkTupleOperations* self, size_t field);
};

typedef struct IlkInterfaceOperations {
  size_t size;
  const void* (*content_type)(void); /* The Type of the object that it always holds. */
} IlkInterfaceOperations;

/* A counted run-time callable. It is the `self` of its own `call`. */
typedef struct IlkBridge IlkBridge;
struct IlkBridge {
  IlkThunk call;
  void (*retain)(IlkBridge* self);
  void (*release)(IlkBridge* self);
};

typedef struct IlkFunctionOperations IlkFunctionOperations;
struct IlkFunctionOperations {
  size_t size;
  IlkThunk call; /* Its `self` is the function, which is not null. */
  int (*is_null)(const IlkFunctionOperations* self, const void* function);
  /* Constructs a function that retains and calls `bridge`. A function pointer calls the latest bridge that its type
   * was given, and retains none. */
  void (*wrap)(const IlkFunctionOperations* self, void* storage, IlkBridge* bridge);
  /* The bridge of a function that `wrap` made, or null. It is null itself if `wrap` is. */
  IlkBridge* (*unwrap)(const IlkFunctionOperations* self, const void* function);
};

/* A tick lasts numerator / denominator seconds. */
typedef struct IlkTimeUnit {
  int64_t numerator;
  int64_t denominator;
  const IlkTypeUse* clock; /* Of an instant. */
} IlkTimeUnit;
