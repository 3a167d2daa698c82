// From the arguments of a call to the parameters of a statement.
#pragma once

#include "forms.hpp"
#include "session.hpp"

namespace ilk::sql {

/// A cell for each placeholder, kept in `prepared`. Every placeholder needs an argument, and every argument a
/// placeholder.
std::span<const Cell> parameter_cells(Prepared& prepared, const Arguments& arguments, Scratch& scratch);

}  // namespace ilk::sql
