// One frame of the inspector on a vector of 100,000 floats, with a hundred of them open. The peer is the same rows
// written by hand for that one type, which is the floor. The rows give the time for a whole frame.
#include <imgui.h>

#include <string>
#include <vector>

#include <ilk/imgui.hpp>

#include "harness.hpp"

namespace bench {
namespace {

constexpr int rows = 100;

/// Times frames in a window that is tall enough to show every row, and fails unless they were all drawn.
template <class Draw>
void measure_frames(benchmark::State& state, Draw draw) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {600, 12000};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
  const auto frame = [&](std::size_t) {
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("panel");
    draw();
    const float height = ImGui::GetCursorPosY();
    ImGui::End();
    ImGui::Render();
    return height;
  };
  for (std::size_t warming = 0; warming < 3; ++warming) frame(warming);
  measure(state, frame, [](float height, std::size_t) { return height > 2 * rows * 19 && height < 12000; });
  ImGui::DestroyContext();
}

void draw_by_hand(std::vector<float>& numbers, int first, int count) {
  const int stride = count > rows * rows ? rows * rows : count > rows ? rows : 1;
  for (int start = first; start < first + count; start += stride) {
    ImGui::PushID(start);
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    if (stride == 1) {
      ImGui::TreeNodeEx("name", ImGuiTreeNodeFlags_Leaf | ImGuiTreeNodeFlags_NoTreePushOnOpen, "[%d]", start);
      ImGui::TableNextColumn();
      ImGui::DragFloat("##value", &numbers[start], 0.01F, 0, 0, "%.6g");
      ImGui::TableNextColumn();
      ImGui::Button("x");
    } else if (ImGui::TreeNodeEx("name", start == first ? ImGuiTreeNodeFlags_DefaultOpen : 0, "[%d..%d]", start,
                                 start + stride - 1)) {
      draw_by_hand(numbers, start, stride);
      ImGui::TreePop();
    }
    ImGui::PopID();
  }
}

BENCH(inspect_vector, by_hand) {
  std::vector<float> numbers(100'000, 1.5F);
  measure_frames(state, [&] {
    if (!ImGui::BeginTable("rows", 3)) return;
    draw_by_hand(numbers, 0, static_cast<int>(numbers.size()));
    ImGui::EndTable();
  });
}

BENCH(inspect_vector, ilk) {
  std::vector<float> numbers(100'000, 1.5F);
  ilk::imgui::Inspector inspector({.open_levels = 1});
  measure_frames(state, [&] { inspector.draw(ilk::View(numbers)); });
}

/// Each of the hundred has a summary, and a row for each of its two fields.
BENCH(inspect_structs, ilk) {
  std::vector<std::pair<std::string, double>> pairs(100'000, {"a name", 1.5});
  ilk::imgui::Inspector inspector({.open_levels = 1});
  measure_frames(state, [&] { inspector.draw(ilk::View(pairs)); });
}

}  // namespace
}  // namespace bench
