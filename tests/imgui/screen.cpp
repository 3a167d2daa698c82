#include "screen.hpp"

#define IMGUI_DISABLE_SSE  // The header would include the compiler's intrinsics, which the linter cannot parse.
#include <imgui_internal.h>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace ilk::testing {

Screen::Screen(View inspected, const imgui::InspectorOptions& options) : root(inspected), inspector(options) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {1000, 8000};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
  io.ConfigInputTrickleEventQueue = false;
  io.MouseDoubleClickTime = 0;
  ImGui::GetStyle().IndentSpacing = 2;  // So that deep rows stay in their column.
  frames();
}

Screen::~Screen() { ImGui::DestroyContext(); }

void Screen::frames(int count) {
  for (; count > 0; --count) {
    ImGui::GetIO().DeltaTime = 0.1F;
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    if (std::optional<imgui::Change> change = inspector.draw(root)) {
      reported.push_back(change->action);
      history.record(std::move(*change));
    }
    ImGui::End();
    ImGui::Render();
    EXPECT_EQ(GImGui->ErrorCountCurrentFrame, 0) << "Dear ImGui was misused";
    EXPECT_EQ(GImGui->DebugDrawIdConflictsId, 0U) << "two widgets have one id";
  }
  pieces_.clear();
  for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists)
    read_glyphs(*list, !std::string_view(list->_OwnerName).starts_with("panel"));
}

/// A glyph is known by where its first vertex lies in the font's texture.
void Screen::read_glyphs(const ImDrawList& list, bool is_popup) {
  ImFontBaked& font = *ImGui::GetIO().Fonts->Fonts[0]->LastBaked;
  const float space = font.GetCharAdvance(' ');
  std::map<std::pair<float, float>, const ImFontGlyph*> glyphs;
  for (const ImFontGlyph& glyph : font.Glyphs) {
    if (glyph.Visible) glyphs[{glyph.U0, glyph.V0}] = &glyph;
  }
  ImVec2 pen(-1, -1);
  for (int at = 0; at < list.VtxBuffer.Size; ++at) {
    const ImDrawVert& vertex = list.VtxBuffer[at];
    const auto found = glyphs.find({vertex.uv.x, vertex.uv.y});
    if (found == glyphs.end()) continue;
    const ImFontGlyph& glyph = *found->second;
    const ImVec2 corner(vertex.pos.x - glyph.X0, vertex.pos.y - glyph.Y0);
    if (corner.y == pen.y && corner.x == pen.x + space) {
      pieces_.back().text += ' ';
    } else if (corner.y != pen.y || corner.x != pen.x) {
      pieces_.push_back({{"", corner, vertex.col >> IM_COL32_A_SHIFT != 255}, is_popup});
    }
    char bytes[5];
    ImTextCharToUtf8(bytes, glyph.Codepoint);
    pieces_.back().text += bytes;
    pen = {corner.x + glyph.AdvanceX, corner.y};
    at += 3;
  }
}

bool Screen::shows(std::string_view text) const { return std::ranges::count(pieces_, text, &Text::text) != 0; }

std::string Screen::all_text() const {
  std::string text;
  for (const Text& piece : pieces_) text += piece.text + "\n";
  return text;
}

Text Screen::find(std::string_view text) const {
  for (const bool is_in_popup : {true, false}) {
    for (const Piece& piece : pieces_) {
      if (piece.is_in_popup == is_in_popup && piece.text == text) return piece;
    }
  }
  throw std::runtime_error("the screen has no \"" + std::string(text) + "\" among:\n" + all_text());
}

std::vector<Text> Screen::beside(std::string_view row) const {
  const Text name = find(row);
  const auto is_name = [&](const Piece& each) {
    return each.corner.x == name.corner.x && each.corner.y == name.corner.y;
  };
  const bool is_in_popup = std::ranges::find_if(pieces_.rbegin(), pieces_.rend(), is_name)->is_in_popup;
  std::vector<Text> found;
  for (const Piece& piece : pieces_) {
    if (piece.is_in_popup == is_in_popup && std::abs(piece.corner.y - name.corner.y) < 5 &&
        piece.corner.x > name.corner.x)
      found.push_back(piece);
  }
  std::ranges::sort(found, {}, [](const Text& each) { return each.corner.x; });
  return found;
}

std::string Screen::value_of(std::string_view row) const {
  std::string text;
  for (const Text& piece : beside(row)) {
    if (piece.text != "×") text += (text.empty() ? "" : " ") + piece.text;
  }
  return text;
}

ImVec2 Screen::cell(std::string_view row, float across) const {
  const ImVec2 name = middle_of(find(row));
  const ImGuiTable* innermost = nullptr;
  for (int at = 0; at < GImGui->Tables.GetMapSize(); ++at) {
    const ImGuiTable* table = GImGui->Tables.TryGetMapData(at);
    if (!table || table->LastFrameActive != ImGui::GetFrameCount() || !table->OuterRect.Contains(name)) continue;
    if (!innermost || table->OuterWindow->BeginOrderWithinContext > innermost->OuterWindow->BeginOrderWithinContext)
      innermost = table;
  }
  const ImGuiTableColumn& values = innermost->Columns[1];
  return {ImLerp(values.WorkMinX + 4, values.WorkMaxX - 4, across), name.y};
}

void Screen::hover(ImVec2 point) {
  ImGui::GetIO().AddMousePosEvent(point.x, point.y);
  frames(10);
}

void Screen::drag(ImVec2 from, std::initializer_list<float> offsets) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddMousePosEvent(from.x, from.y);
  frames(2);
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, true);
  frames(1);
  for (const float offset : offsets) {
    io.AddMousePosEvent(from.x + offset, from.y);
    frames(1);
  }
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
  frames(1);
  io.AddMousePosEvent(-1, -1);  // Or a tooltip would come up.
  frames();
}

void Screen::click(ImVec2 point) { drag(point, {}); }

void Screen::click_beside(std::string_view row, std::string_view text) {
  const std::vector<Text> pieces = beside(row);
  const auto found = std::ranges::find(pieces, text, &Text::text);
  if (found == pieces.end()) throw std::runtime_error(std::string(row) + " has no " + std::string(text));
  click(middle_of(*found));
}

void Screen::choose(std::string_view row, std::string_view text) {
  click(cell(row));
  click(text);
}

void Screen::press(ImGuiKey key) {
  for (const bool is_down : {true, false}) {
    ImGui::GetIO().AddKeyEvent(key, is_down);
    frames(1);
  }
  frames();
}

void Screen::type(ImVec2 point, std::string_view text) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, true);  // A click then selects all, and makes a text box of a slider.
  click(point);
  io.AddKeyEvent(ImGuiMod_Ctrl, false);
  for (const char character : text) {
    io.AddInputCharacter(static_cast<unsigned char>(character));
    frames(1);
  }
  press(ImGuiKey_Enter);
}

void Screen::undo() {
  ASSERT_NE(history.next_undo(), nullptr);
  history.undo(root).value();
  frames();
}

void Screen::redo() {
  ASSERT_NE(history.next_redo(), nullptr);
  history.redo(root).value();
  frames();
}

std::string Screen::last_change() const {
  const imgui::Change* change = history.next_undo();
  if (!change) return "none";
  return change->path() + ": " + describe(change->before).value() + " -> " + describe(change->after).value();
}

}  // namespace ilk::testing
