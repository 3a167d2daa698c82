/* The timed loops of the C API's rows, which are compiled as C. Each runs `count` times, stops at a failure, and gives
 * the last number that it read. */
#pragma once

#include <ilk/ilk.h>

#ifdef __cplusplus
extern "C" {
#endif

double c_get_field(const IlkMember* field, IlkValue object, size_t count);
bool c_set_field(const IlkMember* field, IlkValue object, const double* number, size_t count);
double c_call(const IlkMember* method, IlkValue object, const int* steps, const double* dt, size_t count);
double c_call_by_name(const IlkText* name, IlkValue object, const int* steps, const double* dt, size_t count);
/* Goes round 16 names, and gives the last value, which holds no reference. */
IlkValue c_get_by_name(const IlkText* names, IlkValue object, size_t count);

#ifdef __cplusplus
}
#endif
