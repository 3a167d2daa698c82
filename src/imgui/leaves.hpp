// The widgets for bools, numbers, enums and text.
#pragma once

#include <optional>

#include <ilk/ilk.hpp>

namespace ilk::imgui::detail {

/// Draws the widget for `value`, which it leaves alone. Gives the new value if the user has changed it.
std::optional<Value> edit_leaf(View value, const Metadata& metadata);

}  // namespace ilk::imgui::detail
