/* A module in C, whose Note owns memory of its own. With BROKEN, its function names a type that does not exist. */
#include <stdio.h>
#include <stdlib.h>

#include <ilk/ilk.h>

#ifdef BROKEN
#define NOTE "broken::Note"
#define COUNT_TYPE "int31"
#else
#define NOTE "notes::Note"
#define COUNT_TYPE "int32"
#endif

typedef struct Note {
  int32_t stars;
  IlkValue attachment;
  char* text;
} Note;

static int alive;

static char* join(const char* start, IlkText end) {
  const size_t length = strlen(start);
  char* joined = calloc(length + end.size + 1, 1);
  if (!joined) abort();
  memcpy(joined, start, length + 1);
  memcpy(joined + length, end.data, end.size);
  return joined;
}

static bool init(void* self, IlkError** error) {
  (void)error;
  ((Note*)self)->text = join("", ilk_text(""));
  return ++alive;
}

static bool copy(void* self, const void* source, IlkError** error) {
  const Note* original = source;
  if (strcmp(original->text, "secret") == 0)
    return *error = ilk_error_create(ILK_ERROR_UNSUPPORTED, "not this one"), false;
  ((Note*)self)->text = join(original->text, ilk_text(""));
  return ++alive;
}

static void finalize(void* self) {
  free(((Note*)self)->text);
  --alive;
}

static bool equal(const void* self, const void* other) {
  return strcmp(((const Note*)self)->text, ((const Note*)other)->text) == 0;
}
static uint64_t hash(const void* self) { return strlen(((const Note*)self)->text); }

static int format(const void* self, char* buffer, size_t capacity) {
  return snprintf(buffer, capacity, "%s", ((const Note*)self)->text);
}
static int describe(const void* self, char* buffer, size_t capacity) {
  return snprintf(buffer, capacity, "<Note %s>", ((const Note*)self)->text);
}

static bool write_text(void* self, const IlkArguments* arguments, IlkValue* result, IlkError** error) {
  Note* note = self;
  IlkText text;
  int32_t times;
  if (!ilk_value_get_text(arguments->values[0], &text, error)) return false;
  if (!ilk_value_to_int32(arguments->values[1], &times, error)) return false;
  if (times < 0) return *error = ilk_error_create(ILK_ERROR_OUT_OF_RANGE, "ink cannot be taken back"), false;
  for (; times > 0; --times) {
    char* longer = join(note->text, text);
    free(note->text);
    note->text = longer;
  }
  *result = ilk_uint64(strlen(note->text));
  return true;
}

static bool read_text(void* self, const IlkArguments* arguments, IlkValue* result, IlkError** error) {
  (void)arguments, (void)error;
  *result = ilk_c_string(((Note*)self)->text);
  return true;
}

static bool count_alive(void* self, const IlkArguments* arguments, IlkValue* result, IlkError** error) {
  (void)self, (void)arguments, (void)error;
  *result = ilk_int32(alive);
  return true;
}

static bool praise(void* self, const IlkArguments* arguments, IlkValue* result, IlkError** error) {
  (void)self, (void)result;
  Note* note = ilk_value_get_instance(arguments->values[0], ilk_value_get_type(arguments->values[0]), error);
  return note && ++note->stars;
}

static const IlkFieldSpec fields[] = {
    {.name = "stars", .type_name = "int32", .offset = offsetof(Note, stars), .doc = "Out of five"},
    {.name = "attachment", .type_name = "any", .offset = offsetof(Note, attachment)},
    {0}};

static const IlkParameterSpec write_parameters[] = {
    {.name = "text", .type_name = "std::string"}, {.name = "times", .type_name = "int32"}, {0}};

static const IlkFunctionSpec methods[] = {
    {.name = "write", .call = write_text, .result_type_name = "uint8", .parameters = write_parameters},
    {.name = "read", .call = read_text, .result_type_name = "std::string", .flags = ILK_SPEC_CONST},
    {.name = "alive", .call = count_alive, .result_type_name = "int32", .flags = ILK_SPEC_STATIC},
    {0}};

static const IlkClassSpec note_class = {.size = sizeof(IlkClassSpec),
                                        .name = NOTE,
                                        .instance_size = sizeof(Note),
                                        .instance_align = _Alignof(Note),
                                        .fields = fields,
                                        .methods = methods,
                                        .init = init,
                                        .copy = copy,
                                        .finalize = finalize,
                                        .equal = equal,
                                        .hash = hash,
                                        .format = format,
                                        .describe = describe};

static const IlkParameterSpec praise_parameters[] = {{.name = "note", .type_name = NOTE, .flags = ILK_SPEC_WRITABLE},
                                                     {0}};

static const IlkFunctionSpec functions[] = {
    {.name = "notes::praise", .call = praise, .parameters = praise_parameters},
    {.name = "notes::alive", .call = count_alive, .result_type_name = COUNT_TYPE}};

ILK_C_MODULE(notes, module) {
  ilk_scope_add_class(module, &note_class);
  ilk_scope_add_function(module, &functions[0]);
  ilk_scope_add_function(module, &functions[1]);
}
