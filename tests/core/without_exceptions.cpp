// Compiled with -fno-exceptions and -fno-rtti, as many engines are.
#include <ilk/ilk.hpp>

/// The result, or -1 for an error.
int call_without_exceptions(ilk::View object, const char* name, int argument) {
  const ilk::Result<ilk::Value> result = object.call(name, argument);
  return result ? result->as<int>().value() : -1;
}
