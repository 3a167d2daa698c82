// The host's side. It has no header of the plugin's, and knows the world only as an ilk::Value.
#pragma once

#include <string>

#include <ilk/imgui.hpp>

#include "canvas.hpp"

class Editor {
 public:
  /// Goes on from `save_file` if that exists. Throws if it or the plugin cannot be loaded.
  Editor(const std::string& plugin_file, std::string save_file);

  /// Takes up a new build of the plugin if there is one, and then advances and draws the world.
  void update(float seconds, Canvas& canvas);
  void draw_panel();

 private:
  void migrate(bool allow_loss);
  void load();
  void draw_toolbar();

  template <class T>
  bool report(const ilk::Result<T>& result, std::string success) {
    status_ = result ? std::move(success) : result.error().message();
    return result.ok();
  }

  ilk::Module plugin_;
  std::string save_file_;
  ilk::Value world_;
  ilk::imgui::Inspector inspector_;
  ilk::imgui::History history_;
  std::string status_ = "Rebuild orbits_plugin, and it is reloaded.";
};
