/* A host in plain C. It sticks a C++ stamp on a C parcel, and loads the parcel into a C++ van. */
#include <stdio.h>
#include <stdlib.h>

#include <ilk/ilk.h>

static IlkError* error;

static void print_error(FILE* stream, const char* lead) {
  char message[512];
  ilk_error_write_message(error, message, sizeof message);
  ilk_error_release(error);
  fprintf(stream, "%s%s\n", lead, message);
}

static void check(bool succeeded) {
  if (succeeded) return;
  print_error(stderr, "c_host: ");
  exit(EXIT_FAILURE);
}

static IlkValue create(const char* path, const char* name, const IlkArguments* arguments) {
  const IlkModule* module = ilk_module_load(path, &error);
  check(module != NULL);
  const IlkType* type = ilk_module_get_type(module, name, &error);
  check(type != NULL);
  IlkValue object;
  check(ilk_value_create(type, arguments, &object, &error));
  return object;
}

static void print(const char* lead, IlkValue from, const char* path) {
  IlkValue value;
  check(ilk_value_copy_attr(from, ilk_text(path), &value, &error));
  IlkObject* string = ilk_value_copy_format(value, &error);
  check(string != NULL);
  IlkText text;
  check(ilk_string_get_text(string, &text, &error));
  printf("%s%.*s\n", lead, (int)text.size, text.data);
  ilk_object_release(string);
  ilk_value_release(value);
}

int main(int count, char** words) {
  if (count != 3) {
    fputs("usage: c_host post.so depot.so\n", stderr);
    return EXIT_FAILURE;
  }
  const IlkValue van = create(words[1], "post::Van", NULL);
  const IlkValue stamp = create(words[1], "post::Stamp", ILK_ARGS(ilk_c_string("heron"), ilk_int32(300)));
  const IlkValue parcel = create(words[2], "depot::Parcel", ILK_ARGS(ilk_double(2.5)));

  /* The van throws a C++ exception, which arrives here as an error. */
  if (!ilk_value_call(van, ilk_text("load"), ILK_ARGS(parcel), NULL, &error)) print_error(stdout, "refused: ");

  check(ilk_value_set_attr(parcel, ilk_text("stamp"), stamp, &error));
  check(ilk_value_call(van, ilk_text("load"), ILK_ARGS(parcel), NULL, &error));
  ilk_value_release(stamp);
  ilk_value_release(parcel);

  /* The van now keeps the parcel alive, and the parcel the stamp. */
  print("in the van: ", van, "parcels[0]");
  print("on its stamp: ", van, "parcels[0].stamp.picture");
  ilk_value_release(van);
  return EXIT_SUCCESS;
}
