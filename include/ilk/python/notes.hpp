// Notes that override what the Python extension works out from types. A module that uses them still needs no Python.
//
//     .method<&World::add>("add", ilk::parameter("listener", ilk::python::keep))
//     [[=ilk::python::release_gil]] void solve();
#pragma once

namespace ilk::python {

struct Keep {
  bool is_on;
};
struct ResultBorrows {
  bool is_on;
};
struct ReleaseGil {
  bool is_on;
};

/// On a parameter or a field: whether what is passed or assigned is kept alive by the receiver's root owner. A function
/// that has no receiver keeps it for ever.
inline constexpr Keep keep{true};
inline constexpr Keep no_keep{false};

/// On a function: whether its result keeps the receiver and the arguments alive.
inline constexpr ResultBorrows result_borrows{true};
inline constexpr ResultBorrows result_independent{false};

/// On a function: whether other Python threads may run while it does.
inline constexpr ReleaseGil release_gil{true};
inline constexpr ReleaseGil hold_gil{false};

}  // namespace ilk::python
