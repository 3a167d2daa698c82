/* JSON for any value that has a data form. Link ilk::json. The rules of <ilk/ilk.h> apply, and <ilk/json.hpp> says more
 * of each function. */
#pragma once

#include <ilk/ilk.h>

#ifdef __cplusplus
extern "C" {
#endif

enum IlkJsonFlags { ILK_JSON_SKIP_UNKNOWN_KEYS = 1 << 0 };

/* These give a String. `indent` is the spaces for each level, or 0 for one line. */
ILK_API IlkObject* ilk_json_create_text(IlkValue value, unsigned indent, IlkError** error);
ILK_API IlkObject* ilk_json_create_schema(const IlkType* type, IlkError** error);
/* The file is either all old or all new, whatever happens. */
ILK_API bool ilk_json_write_file(IlkValue value, const char* path, unsigned indent, IlkError** error);

/* A null `type` reads a document of any shape, as Dict, Array, String, numbers, bools and void. */
ILK_API bool ilk_json_create_value(const IlkType* type, IlkText text, uint32_t flags, IlkValue* out, IlkError** error);
ILK_API bool ilk_json_create_value_from_file(const IlkType* type, const char* path, uint32_t flags, IlkValue* out,
                                             IlkError** error);
/* After a failure the target is as it was. */
ILK_API bool ilk_json_read_into(IlkValue target, IlkText text, uint32_t flags, IlkError** error);

#ifdef __cplusplus
}
#endif
