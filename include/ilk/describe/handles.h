/* What C code and libilk pass to each other. These layouts are frozen. */
#pragma once

#include <stdbool.h>

#include <ilk/core/type_record.h>

/* Each of these is the C++ object of the same name, at the same address. */
typedef struct IlkObject IlkObject;
typedef struct IlkType IlkType;
typedef struct IlkError IlkError;

/* Any value: a scalar in its own bytes, a counted object, or a borrow. It has the bytes of an ilk::Value.
 * A zeroed one is the null handle, which is what a failed call leaves. */
typedef struct IlkValue {
  uintptr_t tag;
  IlkWord payload;
} IlkValue;

/* Borrowed bytes, which need not end in a null. */
typedef struct IlkText {
  const char* data;
  size_t size;
} IlkText;

/* The last `name_count` of the values go to the parameters so named. */
typedef struct IlkArguments {
  const IlkValue* values;
  size_t count;
  const IlkText* names;
  size_t name_count;
} IlkArguments;

/* A function that is written in C. The arguments are lent for the call, and no pointer but `self` is ever null.
 * To succeed, return true, having stored a reference in `*result` or left it void. To fail, return false, having stored
 * a reference in `*error`. */
typedef bool (*IlkCallback)(void* self, const IlkArguments* arguments, IlkValue* result, IlkError** error);
