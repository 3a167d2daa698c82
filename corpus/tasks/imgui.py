"""The README's first widgets, driven with no window as in example_null. A click toggles the check box."""

import sys
from typing import Any

import ilk

library: Any = ilk.load(sys.argv[1])
ImGui = library.ImGui

ImGui.CreateContext()
io = ImGui.GetIO()
io.IniFilename = None
io.DisplaySize = library.ImVec2(1920, 1080)
io.BackendFlags |= library.ImGuiBackendFlags_RendererHasTextures

checked, amount, name = ilk.ref(False), ilk.ref(0.5), bytearray(b"Quick brown fox".ljust(64, b"\0"))


def frame() -> Any:
    io.DeltaTime = 1 / 60
    ImGui.NewFrame()
    ImGui.Begin("Hello, world!", None, library.ImGuiWindowFlags_NoMove | library.ImGuiWindowFlags_AlwaysAutoResize)
    ImGui.InputText("string", name, len(name))
    ImGui.SliderFloat("float", amount, 0, 1)
    ImGui.PlotLines("samples", [0.2, 0.9, 0.4], 3)
    ImGui.Checkbox("check", checked)
    corner = ImGui.GetItemRectMin()
    ImGui.End()
    ImGui.Render()
    return corner


frame()
box = frame()
io.AddMousePosEvent(box.x + 3, box.y + 3)
frame()
for is_down in (True, False):
    io.AddMouseButtonEvent(0, is_down)
    frame()

assert checked.value is True
assert ImGui.GetDrawData().TotalVtxCount > 0
ImGui.DestroyContext()
