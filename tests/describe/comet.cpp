// Built into a static library. Nothing else names Comet.
#include <ilk/describe.hpp>

struct Comet {
  int period = 76;
};

ILK_MODULE(comets, m) { m.type<Comet>("Comet").field<&Comet::period>("period"); }
