/* The C API: plain C11, and the whole of ilk.
 *
 * Ownership   A function with `create`, `copy`, `call`, `invoke` or `retain` in its name gives the caller a reference
 *             to release. Any other lends its result. Arguments are always borrowed.
 * Errors      A function that can fail gives false or null, and zeroes `*out`. If `error` is not null, the caller then
 *             owns `*error`. `out` may be null, which drops the result. No C++ exception leaves any of them.
 * Null        A null handle is an error. A function with no `error` gives null, 0 or false for one.
 * Threads     Any thread may load, register, look up, retain and release. Threads may read one object together,
 *             provided that none is changing it. */
#pragma once

#include <ilk/capi/base.h>
#include <ilk/capi/class_model.h>
#include <ilk/capi/module.h>
#include <ilk/capi/objects.h>
#include <ilk/capi/reflect.h>
#include <ilk/capi/types.h>
#include <ilk/capi/values.h>
