#include <imgui.h>

#include <numbers>

#include <ilk/imgui.hpp>

#include "fixture.hpp"

namespace {

using namespace shop;

/// Gives the text of one frame, in a window that is never shown.
template <class Draw>
std::string text_drawn_by(Draw draw) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {800, 600};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  ImGui::NewFrame();
  ImGui::SetNextWindowSize(io.DisplaySize);
  ImGui::Begin("panel");
  CaptureStdout();
  ImGui::LogToTTY();
  draw();
  ImGui::LogFinish();
  ImGui::End();
  ImGui::Render();
  ImGui::DestroyContext();
  return GetCapturedStdout();
}

TEST_F(Manual, TheInspectorDrawsAValue) {
  Scene scene{"Dawn", {}};
  const std::string text = text_drawn_by([&] {
#include "inspector/intro.cpp"
  });
  EXPECT_THAT(text, testing::AllOf(HasSubstr("title"), HasSubstr("Dawn"), HasSubstr("Undo")));
}

TEST_F(Manual, CustomWidgetsAreDrawn) {
  Scene scene{"Dawn", {1, 0, 0}};
  const ilk::Value turret = make("game::Turret");
  turret.set("heading.radians", std::numbers::pi / 2).value();
  ilk::imgui::Inspector inspector;
#include "inspector/custom-widgets.cpp"
  EXPECT_THAT(text_drawn_by([&] { EXPECT_FALSE(inspector.draw(ilk::View(scene))); }), HasSubstr("{ 255 }"));
  EXPECT_THAT(text_drawn_by([&] { EXPECT_FALSE(inspector.draw(turret)); }), HasSubstr("90 deg"));
}

}  // namespace
