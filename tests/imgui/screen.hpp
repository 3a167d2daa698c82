// An inspector in a window that is never shown. A test reads the glyphs that were drawn, and answers with the mouse and
// the keyboard, as a user would.
#pragma once

#include <imgui.h>

#include <ilk/imgui.hpp>

#include "support/expect.hpp"

namespace ilk::testing {

struct Text {
  std::string text;
  ImVec2 corner;
  bool is_disabled;
};

class Screen {
 public:
  /// Everything starts open, unless the options say otherwise.
  explicit Screen(View root, const imgui::InspectorOptions& options = {.open_levels = 10});
  Screen(const Screen&) = delete;
  ~Screen();

  void frames(int count = 3);

  [[nodiscard]] bool shows(std::string_view text) const;
  /// All that is drawn, a line for each piece.
  [[nodiscard]] std::string all_text() const;
  /// The topmost piece that is exactly `text`. Throws if there is none.
  [[nodiscard]] Text find(std::string_view text) const;
  /// The pieces to the right of the name `row`.
  [[nodiscard]] std::vector<Text> beside(std::string_view row) const;
  /// The same, joined by spaces and without the remove button.
  [[nodiscard]] std::string value_of(std::string_view row) const;
  /// A point in the value's cell, from 0 at its left end to 1 at its right.
  [[nodiscard]] ImVec2 cell(std::string_view row, float across = 0) const;

  void hover(ImVec2 point);
  void click(ImVec2 point);
  void click(std::string_view text) { click(middle_of(find(text))); }
  void click_beside(std::string_view row, std::string_view text);
  void add_to(std::string_view row) { click_beside(row, "+"); }
  void remove(std::string_view row) { click_beside(row, "×"); }
  /// Opens the row's combo and picks from it.
  void choose(std::string_view row, std::string_view text);
  void drag(ImVec2 from, std::initializer_list<float> offsets);
  /// Replaces what the box at `point` holds, one character in each frame, and presses Enter.
  void type(ImVec2 point, std::string_view text);
  void type(std::string_view row, std::string_view text) { type(cell(row, 0.9F), text); }
  void press(ImGuiKey key);

  void undo();
  void redo();
  /// The last step of the history, as "path: before -> after".
  [[nodiscard]] std::string last_change() const;

  static ImVec2 middle_of(const Text& text) { return {text.corner.x + 3, text.corner.y + 6}; }

  View root;
  imgui::Inspector inspector;
  imgui::History history;
  std::vector<imgui::Action> reported;

 private:
  void read_glyphs(const ImDrawList& list, bool is_popup);

  struct Piece : Text {
    bool is_in_popup;
  };
  std::vector<Piece> pieces_;  // From the bottom window to the top one.
};

}  // namespace ilk::testing
