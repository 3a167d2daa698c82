/* A module in C. Its parcel keeps a stamp, which may be any object that has `cents`. */
#include <stdio.h>

#include <ilk/ilk.h>

typedef struct Parcel {
  double weight;
  IlkValue stamp; /* Listed as "any", so ilk begins, copies and releases it. */
} Parcel;

static bool paid(void* self, const IlkArguments* arguments, IlkValue* result, IlkError** error) {
  const Parcel* parcel = self;
  (void)arguments;
  if (!ilk_value_is_void(parcel->stamp)) return ilk_value_copy_attr(parcel->stamp, ilk_text("cents"), result, error);
  *result = ilk_int32(0);
  return true;
}

static int format(const void* self, char* buffer, size_t capacity) {
  const Parcel* parcel = self;
  return snprintf(buffer, capacity, "a parcel of %g kg", parcel->weight);
}

static const IlkClassSpec parcel_class = {
    .size = sizeof(IlkClassSpec),
    .name = "depot::Parcel",
    .instance_size = sizeof(Parcel),
    .instance_align = _Alignof(Parcel),
    .fields = (const IlkFieldSpec[]){{.name = "weight", .type_name = "double", .offset = offsetof(Parcel, weight)},
                                     {.name = "stamp", .type_name = "any", .offset = offsetof(Parcel, stamp)},
                                     {0}},
    .methods = (const IlkFunctionSpec[]){{.name = "paid", .call = paid, .result_type_name = "int32"}, {0}},
    .format = format,
};

ILK_C_MODULE(depot, module) { ilk_scope_add_class(module, &parcel_class); }
