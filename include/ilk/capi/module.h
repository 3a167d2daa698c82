/* Modules that are written in C. Include this, or <ilk/ilk.h>, and build a shared object. */
#pragma once

#include <ilk/core/api.h>
#include <ilk/describe/native_class.h>
#include <ilk/describe/records.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For the body of ILK_C_MODULE. `spec` must outlive the loading, which fails if it is inconsistent. The types that it
 * names are the module's own C classes, or any that the process already knows. A field's class must be added first. */
ILK_API void ilk_scope_add_class(IlkScope* module, const IlkClassSpec* spec);
ILK_API void ilk_scope_add_function(IlkScope* module, const IlkFunctionSpec* spec);

#ifdef __cplusplus
}
#else

#define ILK_DETAIL_C_PART __attribute__((used, section("ilk_modules"), aligned(_Alignof(IlkModulePart))))

/* Begins a block of descriptions, as ILK_MODULE does in C++. A source file may hold one, and a module many.
 *
 *     ILK_C_MODULE(counters, module) { ilk_scope_add_class(module, &counter_class); } */
#define ILK_C_MODULE(name, scope)                                                        \
  ILK_DETAIL_MODULE_NOTES;                                                               \
  ILK_LOCAL extern IlkModulePart __start_ilk_modules[], __stop_ilk_modules[];            \
  ILK_API const IlkModulePart* ilk_module_entry(size_t* count);                          \
  __attribute__((weak)) const IlkModulePart* ilk_module_entry(size_t* count) {           \
    *count = (size_t)(__stop_ilk_modules - __start_ilk_modules);                         \
    return __start_ilk_modules;                                                          \
  }                                                                                      \
  static void ilk_describe_##name(IlkScope*);                                            \
  ILK_DETAIL_C_PART static IlkModulePart ilk_part_##name = {#name, ilk_describe_##name}; \
  ILK_API const IlkModulePart* const ilk_module_##name = &ilk_part_##name;               \
  static void ilk_describe_##name(IlkScope* scope)

#endif
