// Draws an object of the module argv[1] with no window, and prints the text that Dear ImGui would show.
#include <imgui.h>

#include <ilk/ilk.hpp>
#include <ilk/imgui.hpp>

int main(int, char** argv) {
  const ilk::Value order = ilk::load(argv[1]).value().type("shop::Order").value().create().value();
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {800, 600};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  ImGui::NewFrame();
  ImGui::LogToTTY();
  ilk::imgui::Inspector().draw(order);
  ImGui::LogFinish();
  ImGui::EndFrame();
}
