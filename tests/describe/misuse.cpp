// Each macro selects one mistake, which must not compile.
#include <ilk/describe.hpp>

struct Oven {
  std::string label;
  int heat(int degrees);
};

ILK_MODULE(misuse, m) {
  const auto oven = m.type<Oven>("Oven");
#if defined(MORE_NAMES_THAN_PARAMETERS)
  oven.method<&Oven::heat>("heat", "degrees", "minutes");
#elif defined(RANGE_ON_A_STRING)
  oven.field<&Oven::label>("label", ilk::range(0, 9));
#elif defined(ADOPTS_ON_A_FUNCTION)
  oven.method<&Oven::heat>("heat", ilk::adopts);
#elif defined(METHOD_AS_A_FIELD)
  oven.field<&Oven::heat>("heat");
#elif defined(MISSING_CONSTRUCTOR)
  oven.constructor<double*>();
#endif
}
