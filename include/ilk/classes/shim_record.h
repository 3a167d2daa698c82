/* How libilk and a shim that `ilk build` wrote call each other. Built modules hold these layouts, so they are frozen.
 */
#pragma once

#include <ilk/core/type_record.h>

/* A virtual function that a shim overrides. */
typedef struct IlkVirtual {
  const char* name;
  const IlkTypeUse* uses; /* Of the result, and then of each parameter. */
  uint8_t parameter_count;
  uint8_t is_pure;
} IlkVirtual;

typedef struct IlkShimLink IlkShimLink;

/* What libilk does for a shim. */
typedef struct IlkShimHost {
  /* False if the class leaves the function alone, or if this is an override's own call to the base. */
  int (*is_overridden)(const IlkShimLink* link, const IlkVirtual* function);
  /* Runs the override as an IlkThunk would, and throws its failure. */
  IlkWord (*call)(const IlkShimLink* link, const IlkVirtual* function, const IlkWord* arguments, void* storage);
  /* Tells the user of the exception that is being handled, which a noexcept function cannot pass on. */
  void (*report)(const IlkVirtual* function);
  /* Ends the reference that C++ has owned. */
  void (*release)(const IlkShimLink* link);
} IlkShimHost;

/* The base of every shim that ties it to the instance in which it lies. It starts zeroed. Its names keep out of the
 * way of the shimmed class's. */
struct IlkShimLink {
  const void* ilk_instance; /* Null while the instance is being made or ended. */
  const IlkShimHost* ilk_host;
  const void* ilk_last_pure; /* Of a shim that is written by hand. */
};

/* The value of an ILK_RECORD_SHIM. The shimmed class lies at the start of the shim. */
typedef struct IlkShim {
  const IlkTypeUse* base;
  const void* rtti; /* The shim's std::type_info. */
  size_t link_offset;
  const IlkVirtual* const* virtuals;
  size_t virtual_count;
} IlkShim;

#ifdef __cplusplus
namespace ilk::detail {

struct ShimLink : IlkShimLink {
  ShimLink() : IlkShimLink() {}
  ShimLink(const ShimLink&) = delete;
  ShimLink& operator=(const ShimLink&) = delete;
};

}  // namespace ilk::detail
#endif
