/* Creates an object of the module argv[1], and prints it. */
#include <stdio.h>

#include <ilk/ilk.h>

int main(int argc, char** argv) {
  const IlkModule* module = argc == 2 ? ilk_module_load(argv[1], NULL) : NULL;
  const IlkType* type = module ? ilk_module_get_type(module, "shop::Order", NULL) : NULL;
  IlkValue order;
  if (!type || !ilk_value_create(type, NULL, &order, NULL)) return 1;
  IlkText text;
  if (!ilk_string_get_text(ilk_value_copy_format(order, NULL), &text, NULL)) return 1;
  printf("%.*s\n", (int)text.size, text.data);
  return 0;
}
