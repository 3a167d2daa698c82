/* What a description says to libilk: a stream of records, each one call of IlkScope::add.
 *
 * The C++20 builder, the C++26 front end and C modules emit nothing else. Built modules hold these layouts and numbers,
 * so they are frozen; a new kind of record needs a new ILK_ABI_VERSION, and libilk reads every version up to its own.
 */
#pragma once

#include <ilk/core/type_record.h>

#define ILK_ABI_VERSION 1

/* Each comment gives what `name`, `detail` and `value` hold, and the two small numbers `a` and `b` of the head.
 * Unless it says otherwise `detail` is one IlkTypeUse. In a module's scope, names are qualified: "game::spawn". */
enum IlkRecordKind {
  /* A class or an enum, in a module's scope; `add` returns the type's scope. The use has a lifecycle.
   * value: the std::type_info of a polymorphic class, else 0. a: how many initialisers its own fields take at the
   * least. Flags: REFLECTED, HIDDEN_STATE, OWN_DESTRUCTOR, ABSTRACT, AGGREGATE, EMPTY. */
  ILK_RECORD_TYPE,
  /* Another name for a type, in a module's scope. */
  ILK_RECORD_ALIAS,
  /* Records that are emitted when the scope is first used, which keeps loading quick. They hold no TYPE or ALIAS.
   * value: void (*)(IlkScope*, const void* detail). detail: anything. */
  ILK_RECORD_DEFERRED,
  /* A public base. value: its offset or, with the flag VIRTUAL, void* (*)(void* derived). */
  ILK_RECORD_BASE,
  /* value: the offset. For a bit-field, a: the first bit (0 to 7) in that byte, b: the width. */
  ILK_RECORD_FIELD,
  /* A static member or a global. value: its address, or 0 if it is never defined. */
  ILK_RECORD_VARIABLE,
  /* A scalar constant or, in an enum's scope, an enumerator. value: its word. libilk itself makes the enumerators of
   * an unscoped enum visible in the enclosing scope. */
  ILK_RECORD_CONSTANT,
  /* One overload. detail: the uses of the result and of the `a` parameters, of which the last `b` may be left out.
   * value: the IlkThunk. Flags: STATIC (implied in a module's scope), CONST, LVALUE, RVALUE, VIRTUAL, PURE, and for
   * a conversion operator CONVERSION and EXPLICIT. Operators are named "operator+", "operator()", "operator bool".
   * libilk itself makes a free operator a method of the class of its first parameter. */
  ILK_RECORD_FUNCTION,
  /* As FUNCTION, with no name and a void result. Flag: EXPLICIT. The default, copy and move constructors need no
   * record: they come from the lifecycle. */
  ILK_RECORD_CONSTRUCTOR,
  /* As FUNCTION: a property's getter, which has no parameters. */
  ILK_RECORD_GETTER,
  /* As FUNCTION: the setter of the property of the same name, which has one parameter. */
  ILK_RECORD_SETTER,
  /* Parameter number `a` of the latest function or constructor. name: may be null. */
  ILK_RECORD_PARAMETER,
  /* Something that was left out. name: qualified, in any scope. detail: the reason, as static text. */
  ILK_RECORD_SKIPPED,

  /* Notes. A note is on the latest member or parameter of its scope or, with the flag ON_SCOPE, on the
   * scope's own type. Where it has a typed value, `value` is a scalar's word, or the address of any other value,
   * which must last for ever. */
  ILK_NOTE_DOC,         /* name: the text. */
  ILK_NOTE_RENAME,      /* name: the name in stored data. */
  ILK_NOTE_FORMER_NAME, /* name: a name that stored data may still use. */
  ILK_NOTE_SKIP,
  ILK_NOTE_READ_ONLY,
  ILK_NOTE_MINIMUM, /* A typed number. */
  ILK_NOTE_MAXIMUM, /* A typed number. */
  ILK_NOTE_ADOPTS,  /* On a raw pointer parameter: the callee will delete it. */
  ILK_NOTE_OWNED,   /* On a function: the caller must delete the raw pointer that it returns. */
  ILK_NOTE_DEFAULT, /* On a parameter: a typed value, used when the argument is left out. */
  ILK_NOTE_CUSTOM,  /* A typed value of the user's. */

  /* These are no notes. They are for a module's scope, and have no name. */
  ILK_RECORD_NATIVE_CLASS,    /* detail: an IlkClassSpec. */
  ILK_RECORD_NATIVE_FUNCTION, /* detail: an IlkFunctionSpec. */

  /* More notes. */
  ILK_NOTE_SKIP_HIDDEN,
  ILK_NOTE_REQUIRED,
  ILK_NOTE_OMIT_EMPTY,
  ILK_NOTE_LENGTH_OF, /* On a parameter. name: that of the buffer whose length it is, or "" for none. */

  /* A shim, in a module's scope; `add` returns a scope for the constructors and protected methods that a run-time
   * subclass may use. name: that of the shimmed class. detail: the shim's type. value: an IlkShim. */
  ILK_RECORD_SHIM,
  /* In a module's scope. name: that of an inline namespace, unqualified, which the names in later records do without.
   * A type keeps its full name as an alias. */
  ILK_RECORD_INLINE_NAMESPACE,

  /* More notes. */
  ILK_NOTE_BORROWED,
  ILK_NOTE_HIDDEN_STATE,
};

enum IlkRecordFlags {
  ILK_FLAG_CONST = 1 << 0,
  ILK_FLAG_STATIC = 1 << 1,
  ILK_FLAG_VIRTUAL = 1 << 2,
  ILK_FLAG_EXPLICIT = 1 << 3,
  ILK_FLAG_PURE = 1 << 4,
  ILK_FLAG_CONVERSION = 1 << 5,
  ILK_FLAG_LVALUE = 1 << 6,       /* Declared with &. */
  ILK_FLAG_RVALUE = 1 << 7,       /* Declared with &&. */
  ILK_FLAG_HIDDEN_STATE = 1 << 8, /* The class has fields or bases that the description leaves out. */
  ILK_FLAG_ABSTRACT = 1 << 9,
  ILK_FLAG_AGGREGATE = 1 << 10,
  ILK_FLAG_ON_SCOPE = 1 << 11,
  ILK_FLAG_DEDUCED = 1 << 12,        /* An operator that was found by trying it. It yields to one that was listed. */
  ILK_FLAG_OWN_DESTRUCTOR = 1 << 13, /* The class's destructor is user-provided. */
  /* The compiler made the description, so HIDDEN_STATE and OWN_DESTRUCTOR are set wherever they hold. Without it
   * libilk looks for unlisted state itself, and takes any destructor to be the class's own. */
  ILK_FLAG_REFLECTED = 1 << 14,
  ILK_FLAG_EMPTY = 1 << 15, /* None of the class's bytes is state. */
};

/* The first argument of a record. */
#define ILK_HEAD(kind, a, b, flags) \
  ((uint64_t)(kind) | (uint64_t)(a) << 8 | (uint64_t)(b) << 16 | (uint64_t)(flags) << 24)

/* Where records go: a module, or a type in it. libilk copies `name`; `detail` must last for ever. `add` never throws,
 * and returns the scope itself unless the record opens another. */
typedef struct IlkScope IlkScope;
struct IlkScope {
  IlkScope* (*add)(IlkScope* self, uint64_t head, const char* name, const void* detail, IlkWord value);
};

/* One ILK_MODULE block. A shared object may hold several, which load as one module, named after the first. */
typedef struct IlkModulePart {
  const char* name;
  void (*describe)(IlkScope* module);
} IlkModulePart;

/* A module's one entry point, which has this name and gives the first of its parts and how many there are. */
#define ILK_MODULE_ENTRY_NAME "ilk_module_entry"
typedef const IlkModulePart* (*IlkModuleEntry)(size_t* count);

/* A module also has an ELF note with this owner and type, whose four bytes are its ILK_ABI_VERSION. The loader reads
 * it before it runs any of the file's code. */
#define ILK_MODULE_NOTE_OWNER "ilk"
#define ILK_MODULE_NOTE_TYPE 1
/* A module that is compiled with ILK_RELOADABLE has a second note, of this type, whose four bytes are 1. */
#define ILK_RELOADABLE_NOTE_TYPE 2

#define ILK_DETAIL_QUOTE(text) #text

/* Emits that note. It is in assembly, because a sanitizer would pad a variable. */
/* clang-format off */
#define ILK_DETAIL_ELF_NOTE(type, version)                   \
  __asm__(".pushsection .note.ilk, \"a\", %note\n"           \
      ".balign 4\n"                                          \
      ".long 4, 4, " ILK_DETAIL_QUOTE(type) "\n"             \
      ".asciz \"" ILK_MODULE_NOTE_OWNER "\"\n"               \
      ".long " ILK_DETAIL_QUOTE(version) "\n"                \
      ".popsection")
/* clang-format on */

#ifdef ILK_RELOADABLE
#define ILK_DETAIL_MODULE_NOTES                     \
  ILK_DETAIL_ELF_NOTE(ILK_RELOADABLE_NOTE_TYPE, 1); \
  ILK_DETAIL_ELF_NOTE(ILK_MODULE_NOTE_TYPE, ILK_ABI_VERSION)
#else
#define ILK_DETAIL_MODULE_NOTES ILK_DETAIL_ELF_NOTE(ILK_MODULE_NOTE_TYPE, ILK_ABI_VERSION)
#endif
