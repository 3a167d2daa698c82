#include <stddef.h>
#include <stdio.h>

#include <ilk/ilk.h>

#include "c-api/classes-in-c.c"

void heal_a_player(void) {
#include "c-api/intro.c"
}

int weigh(IlkValue crate) {
  IlkError* error = NULL;
#include "pointers/results-through-parameters.c"
  ilk_error_release(error);
  return weight;
}
