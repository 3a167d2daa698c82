#include "editor.hpp"

#include <imgui.h>

#include <array>
#include <filesystem>

#include <ilk/json.hpp>

namespace {

/// A widget for a struct of floats. It goes by the names of the fields, so it holds for every build of the plugin.
template <std::size_t count>
ilk::imgui::Widget floats_widget(std::array<const char*, count> names, bool (*edit)(float*)) {
  return [=](ilk::View value, const ilk::Metadata&) {
    std::array<float, count> numbers;
    for (std::size_t at = 0; at < count; ++at) numbers[at] = value.get<float>(names[at]).value_or(0);
    bool is_changed = edit(numbers.data());
    for (std::size_t at = 0; is_changed && at < count; ++at) is_changed = value.set(names[at], numbers[at]).ok();
    return is_changed;
  };
}

bool command(const char* label, ImGuiKeyChord key, bool is_enabled = true) {
  ImGui::BeginDisabled(!is_enabled);
  ImGui::SetNextItemShortcut(ImGuiMod_Ctrl | key, ImGuiInputFlags_RouteGlobal | ImGuiInputFlags_Tooltip);
  const bool is_pressed = ImGui::Button(label);
  ImGui::EndDisabled();
  ImGui::SameLine();
  return is_pressed;
}

std::string name_of(const ilk::imgui::Change& change) {
  return change.action == ilk::imgui::Action::call ? change.method : change.path();
}

}  // namespace

Editor::Editor(const std::string& plugin_file, std::string save_file)
    : plugin_(ilk::load(plugin_file).value()),
      save_file_(std::move(save_file)),
      world_(plugin_.call("orbits::make_world").value()) {
  if (std::filesystem::exists(save_file_)) ilk::json::read_file_into(world_, save_file_).value();
  inspector_.set_widget("orbits::Vec2", floats_widget<2>({"x", "y"}, [](float* xy) {
                          return ImGui::DragFloat2("##xy", xy, 0.01F, 0, 0, "%.2f");
                        }));
  inspector_.set_widget("orbits::Colour", floats_widget<3>({"red", "green", "blue"},
                                                           [](float* rgb) { return ImGui::ColorEdit3("##rgb", rgb); }));
}

/// The old build stays in service until the world has been carried over.
void Editor::migrate(bool allow_loss) {
  const ilk::Module newest = plugin_.newest();
  const ilk::Result<ilk::Value> migrated = history_.migrate(world_, {.allow_loss = allow_loss});
  if (!report(migrated, "Reloaded build " + std::to_string(newest.generation()) + " of the plugin.")) return;
  plugin_ = newest;
  world_ = *migrated;
}

void Editor::update(float seconds, Canvas& canvas) {
  if (plugin_.newest().has_changed() && report(ilk::reload(plugin_), status_) && plugin_ != plugin_.newest())
    migrate(false);
  if (const auto stepped = plugin_.call("orbits::step", world_, seconds); !stepped) report(stepped, {});
  if (const auto drawn = plugin_.call("orbits::draw", world_, canvas); !drawn) report(drawn, {});
}

void Editor::load() {
  if (report(ilk::json::read_file_into(world_, save_file_), "Loaded " + save_file_ + ".")) history_.clear();
}

void Editor::draw_toolbar() {
  if (const ilk::imgui::Change* change = history_.next_undo(); command("Undo", ImGuiKey_Z, change)) {
    const std::string name = name_of(*change);
    report(history_.undo(world_), "Undid " + name + ".");
  }
  if (const ilk::imgui::Change* change = history_.next_redo(); command("Redo", ImGuiKey_Y, change)) {
    const std::string name = name_of(*change);
    report(history_.redo(world_), "Redid " + name + ".");
  }
  if (command("Save", ImGuiKey_S))
    report(ilk::json::write_file(world_, save_file_, {.indent = 2}), "Saved " + save_file_ + ".");
  if (command("Load", ImGuiKey_O)) load();
  if (plugin_ != plugin_.newest() && command("Reload anyway", ImGuiKey_R)) migrate(true);
  ImGui::NewLine();
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s", status_.c_str());
  ImGui::PopTextWrapPos();
}

void Editor::draw_panel() {
  draw_toolbar();
  ImGui::Separator();
  if (ImGui::BeginChild("world")) {
    if (auto change = inspector_.draw(world_)) history_.record(std::move(*change));
  }
  ImGui::EndChild();
}
