/* A module in C, whose second build has one more field. */
#include <ilk/ilk.h>

typedef struct Meter {
#if BUILD == 2
  int64_t peak;
#endif
  int64_t reading;
} Meter;

static const IlkFieldSpec fields[] = {
#if BUILD == 2
    {.name = "peak", .type_name = "int64", .offset = offsetof(Meter, peak)},
#endif
    {.name = "reading", .type_name = "int64", .offset = offsetof(Meter, reading)},
    {.name = NULL}};

static const IlkClassSpec meter = {.size = sizeof(IlkClassSpec),
                                   .name = "Meter",
                                   .instance_size = sizeof(Meter),
                                   .instance_align = _Alignof(Meter),
                                   .fields = fields};

ILK_C_MODULE(meter, module) { ilk_scope_add_class(module, &meter); }
