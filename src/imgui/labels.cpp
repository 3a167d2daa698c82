#include "labels.hpp"

#include <string>

namespace ilk::imgui::detail {
namespace {

const char* start_of(std::string_view text) { return text.data(); }
const char* end_of(std::string_view text) { return text.data() + text.size(); }
float width_of(std::string_view text) { return ImGui::CalcTextSize(start_of(text), end_of(text)).x; }

/// Writes over a framed widget whose corner is at `corner`.
void overlay(ImDrawList& list, ImVec2 corner, float width, ImU32 colour, std::string_view text) {
  if (text.empty()) return;
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec4 bounds(corner.x, corner.y, corner.x + width, corner.y + ImGui::GetFrameHeight());
  list.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, colour, start_of(text), end_of(text), 0,
               &bounds);
}

void coloured_text(ImVec4 colour, std::string_view text) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  plain_text(text);
  ImGui::PopStyleColor();
}

bool square_button(const char* sign) { return ImGui::Button(sign, {ImGui::GetFrameHeight(), 0}); }

}  // namespace

void plain_text(std::string_view text) { ImGui::TextUnformatted(start_of(text), end_of(text)); }

void dim_text(std::string_view text) { coloured_text(ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled), text); }

void dim_line(std::string_view text) {
  const float room = ImGui::GetContentRegionAvail().x;
  const std::string_view line = text.substr(0, text.find('\n'));
  if (line.size() == text.size() && width_of(text) <= room) return dim_text(text);
  const char* cut = end_of(line);
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room - width_of("..."), 0, start_of(line), end_of(line), &cut);
  dim_text(std::string(start_of(line), cut) + "...");
}

void wrapped_text(std::string_view text, bool is_error) {
  ImGui::PushTextWrapPos();
  is_error ? coloured_text({0.95F, 0.35F, 0.3F, 1}, text) : plain_text(text);
  ImGui::PopTextWrapPos();
}

void suffix_text(std::string_view text) {
  const float width = button_width(text);
  overlay(*ImGui::GetWindowDrawList(), {ImGui::GetItemRectMax().x - width, ImGui::GetItemRectMin().y}, width,
          ImGui::GetColorU32(ImGuiCol_TextDisabled), text);
}

bool wants_tooltip() {
  return ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip | ImGuiHoveredFlags_AllowWhenDisabled);
}

void tooltip(std::string_view doc, std::string_view detail) {
  if ((doc.empty() && detail.empty()) || !ImGui::BeginTooltip()) return;
  ImGui::PushTextWrapPos(ImGui::GetFontSize() * 32);
  if (!doc.empty()) plain_text(doc);
  if (!detail.empty()) dim_text(detail);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

float button_width(std::string_view text) { return width_of(text) + 2 * ImGui::GetStyle().FramePadding.x; }

bool text_button(std::string_view text) {
  const float width = button_width(text);
  const bool is_pressed = ImGui::Button("##button", {width, 0});
  if (ImGui::IsItemVisible())
    overlay(*ImGui::GetWindowDrawList(), ImGui::GetItemRectMin(), width, ImGui::GetColorU32(ImGuiCol_Text), text);
  return is_pressed;
}

bool add_button() { return square_button("+"); }

bool remove_button() {
  ImGui::PushStyleColor(ImGuiCol_Button, 0U);
  const bool is_pressed = square_button("\xc3\x97");  // The multiplication sign, which the default font has.
  ImGui::PopStyleColor();
  return is_pressed;
}

bool begin_combo(std::string_view preview) {
  ImDrawList& list = *ImGui::GetWindowDrawList();  // Once the combo is open, the current window is its popup.
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::CalcItemWidth() - ImGui::GetFrameHeight();
  const bool is_open = ImGui::BeginCombo("##combo", "");
  overlay(list, corner, width, ImGui::GetColorU32(ImGuiCol_Text), preview);
  return is_open;
}

bool choice(std::string_view text, bool is_chosen, std::string_view doc) {
  const ImVec2 corner = ImGui::GetCursorPos();
  const bool is_pressed = ImGui::Selectable("##choice", is_chosen);
  if (is_chosen) ImGui::SetItemDefaultFocus();
  if (wants_tooltip()) tooltip(doc);
  ImGui::SetCursorPos(corner);
  plain_text(text);
  return is_pressed;
}

bool begin_rows() {
  if (!ImGui::BeginTable("##rows", 3, ImGuiTableFlags_Resizable | ImGuiTableFlags_NoBordersInBody)) return false;
  ImGui::TableSetupColumn("##name", ImGuiTableColumnFlags_WidthStretch, 2);
  ImGui::TableSetupColumn("##value", ImGuiTableColumnFlags_WidthStretch, 3);
  ImGui::TableSetupColumn("##button", ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_NoResize,
                          ImGui::GetFrameHeight());
  return true;
}

}  // namespace ilk::imgui::detail
