// Giving an object that exists the stored state of one that was just read.
#pragma once

#include "plan.hpp"

namespace ilk::json::detail {

/// Moves from `from`. If a setter refuses or memory runs out, it puts back what it has changed, and throws an Error.
void hand_over(const Plan& plan, View from, View to);

}  // namespace ilk::json::detail
