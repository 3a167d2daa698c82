// An editor for any value, drawn with Dear ImGui. Link the target ilk::imgui, and your own Dear ImGui.
#pragma once

#include <ilk/imgui/change.hpp>
#include <ilk/imgui/inspector.hpp>
