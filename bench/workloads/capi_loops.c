#include "capi_loops.h"

/* As the harness's `consume`. */
#define CONSUME(constraint, value) __asm__ volatile("" : : constraint(value) : "memory")

static inline bool take_double(IlkValue value, double* number) {
  const bool converted = ilk_value_to_double(value, number, NULL);
  ilk_value_release(value);
  return converted;
}

double c_get_field(const IlkMember* field, IlkValue object, size_t count) {
  double number = 0;
  for (IlkValue value; count > 0; --count) {
    if (!ilk_member_copy_value(field, object, &value, NULL) || !take_double(value, &number)) return -1;
    CONSUME("x", number);
  }
  return number;
}

bool c_set_field(const IlkMember* field, IlkValue object, const double* number, size_t count) {
  for (; count > 0; --count) {
    if (!ilk_member_set_value(field, object, ilk_double(*number), NULL)) return false;
  }
  return true;
}

double c_call(const IlkMember* method, IlkValue object, const int* steps, const double* dt, size_t count) {
  double number = 0;
  for (IlkValue value; count > 0; --count) {
    if (!ilk_member_call(method, object, ILK_ARGS(ilk_int32(*steps), ilk_double(*dt)), &value, NULL)) return -1;
    if (!take_double(value, &number)) return -1;
    CONSUME("x", number);
  }
  return number;
}

double c_call_by_name(const IlkText* name, IlkValue object, const int* steps, const double* dt, size_t count) {
  double number = 0;
  for (IlkValue value; count > 0; --count) {
    if (!ilk_value_call(object, *name, ILK_ARGS(ilk_int32(*steps), ilk_double(*dt)), &value, NULL)) return -1;
    if (!take_double(value, &number)) return -1;
    CONSUME("x", number);
  }
  return number;
}

IlkValue c_get_by_name(const IlkText* names, IlkValue object, size_t count) {
  IlkValue value = ilk_void();
  for (size_t i = 0; i < count; ++i) {
    if (!ilk_value_copy_attr(object, names[i % 16], &value, NULL)) break;
    ilk_value_release(value);
  }
  return value;
}
