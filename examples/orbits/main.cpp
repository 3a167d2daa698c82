// The window. Usage: orbits [SAVE_FILE]
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cstdio>

#include "editor.hpp"

namespace {

constexpr float panel_width = 490;

/// Paints behind the panel, in what it leaves of the window.
class Sky final : public Canvas {
 public:
  explicit Sky(ImVec2 size)
      : middle_((size.x + panel_width) / 2, size.y / 2), scale_(std::min(size.x - panel_width, size.y) / 19) {
    list_.AddRectFilled({0, 0}, size, IM_COL32(9, 11, 20, 255));
  }

  void disc(float x, float y, float radius, Ink ink) override {
    list_.AddCircleFilled(pixel(x, y), radius * scale_, colour(ink));
  }
  void speck(float x, float y, Ink ink) override {
    const ImVec2 at = pixel(x, y);
    list_.AddRectFilled(at, {at.x + 1.4F, at.y + 1.4F}, colour(ink));
  }
  void line(float x, float y, float to_x, float to_y, Ink ink) override {
    list_.AddLine(pixel(x, y), pixel(to_x, to_y), colour(ink), 2);
  }
  void label(float x, float y, std::string_view text, Ink ink) override {
    list_.AddText(pixel(x, y), colour(ink), text.data(), text.data() + text.size());
  }

 private:
  [[nodiscard]] ImVec2 pixel(float x, float y) const { return {middle_.x + x * scale_, middle_.y - y * scale_}; }
  static ImU32 colour(Ink ink) { return ImColor(ink.red, ink.green, ink.blue, ink.opacity); }

  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  ImVec2 middle_;
  float scale_;
};

void set_up_imgui() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigDragClickToInputText = true;
  io.Fonts->AddFontDefaultVector();
  ImGuiStyle& style = ImGui::GetStyle();
  style.FontSizeBase = 15;
  style.WindowPadding = {12, 12};
  style.FramePadding = {6, 3};
  style.IndentSpacing = 14;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.Colors[ImGuiCol_WindowBg] = style.Colors[ImGuiCol_PopupBg] = ImColor(22, 25, 36);
  style.Colors[ImGuiCol_FrameBg] = ImColor(38, 44, 62);
  style.Colors[ImGuiCol_Button] = ImColor(50, 64, 100);
  style.Colors[ImGuiCol_TextDisabled] = ImColor(135, 144, 168);
}

void draw_frame(Editor& editor) {
  const ImGuiIO& io = ImGui::GetIO();
  Sky sky(io.DisplaySize);
  editor.update(std::min(io.DeltaTime, 1.0F / 30), sky);
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({panel_width, io.DisplaySize.y});
  if (ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) editor.draw_panel();
  ImGui::End();
}

}  // namespace

int main(int argc, char** argv) try {
  Editor editor(ORBITS_PLUGIN, argc > 1 ? argv[1] : "orbits.json");
  glfwSetErrorCallback([](int, const char* text) { std::fprintf(stderr, "orbits: %s\n", text); });
  GLFWwindow* window = glfwInit() ? glfwCreateWindow(1200, 720, "ilk: orbits", nullptr, nullptr) : nullptr;
  if (!window) return 1;
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  set_up_imgui();
  if (!ImGui_ImplGlfw_InitForOpenGL(window, true) || !ImGui_ImplOpenGL3_Init()) return 1;

  while (!glfwWindowShouldClose(window)) {
    glfwWaitEventsTimeout(0.005);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    draw_frame(editor);
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window);
  }
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
} catch (const ilk::Exception& failure) {
  std::fprintf(stderr, "orbits: %s\n", failure.what());
  return 1;
}
