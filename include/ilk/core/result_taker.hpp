// How a thunk hands over a result that may refer to one of the function's own default arguments.
#pragma once

#include <ilk/core/type_record.h>

namespace ilk::detail {

/// A default argument ends when the thunk returns. So a call that leaves out a reference parameter, of a function that
/// gives a const reference or a C string, passes one of these as `result`. The thunk may call it with the result's
/// word.
struct ResultTaker {
  void (*take)(ResultTaker& self, IlkWord result);
};

}  // namespace ilk::detail
