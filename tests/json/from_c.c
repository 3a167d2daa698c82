/* JSON through the C API, on a class that is written in C. */
#include <stdio.h>
#include <stdlib.h>

#include <ilk/json.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

typedef struct Parcel {
  double weight;
  IlkValue label;
  int32_t floor;
} Parcel;

static const IlkFieldSpec fields[] = {{.name = "weight", .type_name = "double", .offset = offsetof(Parcel, weight)},
                                      {.name = "label", .type_name = "any", .offset = offsetof(Parcel, label)},
                                      {.name = "floor", .type_name = "int32", .offset = offsetof(Parcel, floor)},
                                      {0}};

static const IlkType* register_parcel(const char* name, const IlkFieldSpec* listed) {
  const IlkClassSpec spec = {.size = sizeof spec,
                             .name = name,
                             .instance_size = sizeof(Parcel),
                             .instance_align = _Alignof(Parcel),
                             .fields = listed};
  return ilk_class_register(&spec, NULL);
}

/* These release what they are given. */
static bool has_text(IlkObject* string, const char* part) {
  IlkText text;
  const bool found = ilk_string_get_text(string, &text, NULL) && strstr(text.data, part);
  ilk_object_release(string);
  return found;
}

static bool says(IlkError* error, const char* part) {
  char message[300];
  ilk_error_write_message(error, message, sizeof message);
  ilk_error_release(error);
  return strstr(message, part);
}

int main(void) {
  const IlkType* parcel = register_parcel("Parcel", fields);
  const char* const whole = "{\"weight\":2.5,\"label\":[\"fragile\"],\"floor\":3}";
  IlkError* error = NULL;
  IlkValue value;
  CHECK(ilk_json_create_value(parcel, ilk_text(whole), 0, &value, NULL));
  CHECK(has_text(ilk_json_create_text(value, 0, NULL), whole));

  CHECK(!ilk_json_read_into(value, ilk_text("{\"flor\":1}"), 0, &error) && says(error, "did you mean \"floor\""));
  CHECK(has_text(ilk_json_create_text(value, 0, NULL), whole));
  CHECK(ilk_json_read_into(value, ilk_text("{\"flor\":1,\"weight\":7}"), ILK_JSON_SKIP_UNKNOWN_KEYS, NULL));
  CHECK(ilk_json_write_file(value, "parcel.json", 2, NULL));
  ilk_value_release(value);

  CHECK(ilk_json_create_value_from_file(NULL, "parcel.json", 0, &value, NULL));
  CHECK(has_text(ilk_json_create_text(value, 0, NULL), "{\"weight\":7.0,\"label\":null,\"floor\":0}"));
  ilk_value_release(value);
  CHECK(remove("parcel.json") == 0);

  CHECK(has_text(ilk_json_create_schema(parcel, NULL), "\"weight\""));
  CHECK(!ilk_json_create_schema(register_parcel("Secretive", fields + 1), &error) && says(error, "does not list"));
  CHECK(!ilk_json_create_schema(NULL, &error) && says(error, "the type is null"));
  CHECK(!ilk_json_create_value(parcel, ilk_text(NULL), 0, &value, &error) && says(error, "empty"));
  return 0;
}
