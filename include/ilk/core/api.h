/* Symbol visibility, shared by the C and C++ headers. */
#pragma once

/* Exported by libilk. */
#define ILK_API __attribute__((visibility("default")))

/* Private to each binary that instantiates it, so that modules never bind to one another's records. */
#define ILK_LOCAL __attribute__((visibility("hidden")))

/* A hit path: inlined so that its values stay in registers. */
#ifdef __OPTIMIZE__
#define ILK_INLINE __attribute__((always_inline)) inline
#else
#define ILK_INLINE inline
#endif

/* The reference that a function returns outlives its object and arguments, so GCC need not warn of temporaries. */
#if __has_attribute(no_dangling)
#define ILK_NO_DANGLING __attribute__((no_dangling))
#else
#define ILK_NO_DANGLING
#endif

/* Unlike [[likely]], it speaks of one condition, so each test of a hit path falls through to the next. */
#define ILK_LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.999)
