// Widgets that show text as it is. Dear ImGui takes a label for an id, cuts it at "##" and may format it, so no name or
// doc is ever given to it as one. The caller tells widgets apart with an IdScope.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <string_view>

#if IMGUI_VERSION_NUM < 19000
#error "ilk::imgui needs Dear ImGui 1.90 or later"
#endif

namespace ilk::imgui::detail {

class IdScope {
 public:
  explicit IdScope(std::uint64_t id) { ImGui::PushID(reinterpret_cast<const void*>(static_cast<std::uintptr_t>(id))); }
  IdScope(const IdScope&) = delete;
  IdScope& operator=(const IdScope&) = delete;
  ~IdScope() { ImGui::PopID(); }
};

class DisabledScope {
 public:
  explicit DisabledScope(bool is_disabled) { ImGui::BeginDisabled(is_disabled); }
  DisabledScope(const DisabledScope&) = delete;
  DisabledScope& operator=(const DisabledScope&) = delete;
  ~DisabledScope() { ImGui::EndDisabled(); }
};

void plain_text(std::string_view text);
void dim_text(std::string_view text);
/// As much of it as fits in what is left of the line.
void dim_line(std::string_view text);
void wrapped_text(std::string_view text, bool is_error);
/// Dim text at the right end of the last item.
void suffix_text(std::string_view text);

/// Whether the last item has been hovered for long enough to show a tooltip.
bool wants_tooltip();
void tooltip(std::string_view doc, std::string_view detail = {});

float button_width(std::string_view text);
bool text_button(std::string_view text);
bool add_button();
bool remove_button();

/// As ImGui::BeginCombo.
bool begin_combo(std::string_view preview);
bool choice(std::string_view text, bool is_chosen, std::string_view doc);

/// As ImGui::BeginTable, with columns for a name, a value and a button.
bool begin_rows();

}  // namespace ilk::imgui::detail
