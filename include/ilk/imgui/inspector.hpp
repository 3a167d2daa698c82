// The property panel.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <ilk/imgui/change.hpp>

namespace ilk::imgui {
namespace detail {
struct Panel;
}

struct InspectorOptions {
  /// How many levels of structs and containers start open.
  std::size_t open_levels = 0;
  /// Shows what raw pointers, C strings, string_views and spans refer to. Each must then be null or valid.
  bool follows_raw_pointers = false;
};

/// Draws the editor of one value, and gives whether it changed it. The value is a copy, which the inspector then stores
/// and reports. `metadata` is that of the member or parameter.
using Widget = std::function<bool(View value, const Metadata& metadata)>;

/// Keeps what lasts from frame to frame: custom widgets, half-filled forms and the last message. It keeps no reference
/// to what it draws.
///
///     if (auto change = inspector.draw(ilk::View(scene))) history.record(std::move(*change));
class Inspector {
 public:
  explicit Inspector(const InspectorOptions& options = {});
  Inspector(Inspector&&) noexcept;
  Inspector& operator=(Inspector&&) noexcept;
  ~Inspector();

  /// Draws an editor for `value` in the current window, makes the user's edit, and gives it. An edit that is refused
  /// changes nothing, and its reason appears in the panel. For two values in one window, use ImGui::PushID.
  std::optional<Change> draw(View value);

  /// Draws every value of a type that can be copied with `widget`. A name, unlike a Type, also covers later reloads.
  void set_widget(const Type& type, Widget widget);
  void set_widget(std::string_view type_name, Widget widget);

  ///     inspector.set_widget<Colour>([](Colour& colour) { return ImGui::ColorEdit3("", &colour.r); });
  template <class T>
    requires std::is_copy_constructible_v<T>
  void set_widget(std::function<bool(T&)> widget) {
    set_widget(type_of<T>(), [widget = std::move(widget)](View value, const Metadata&) {
      return widget(*static_cast<T*>(value.address()));
    });
  }

 private:
  std::unique_ptr<detail::Panel> panel_;
};

}  // namespace ilk::imgui
