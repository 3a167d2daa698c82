// One frame's walk over a value. It only reads: an edit is noted, and made once every row has been drawn, so nothing
// that the walk is looking at can move.
#pragma once

#include <unordered_map>

#include <ilk/imgui/inspector.hpp>

#include "labels.hpp"
#include "parts.hpp"

namespace ilk::imgui::detail {

/// A value that is being filled in, for a call or an insertion.
struct Argument {
  std::string name;
  Value value;  ///< Void if its type has no default value.
  const Metadata* metadata = nullptr;
  bool may_be_null = true;
  bool may_be_left_out = false;  ///< Its default is known only to the function.
  bool is_left_out = false;
};

Argument blank_argument(std::string_view name, const Type& type);
/// A method whose parameters are not known gets one list of values.
std::vector<Argument> arguments_for(const Signature& signature);

struct Form {
  std::vector<Argument> arguments;
  int last_frame = 0;
};

/// What an Inspector keeps between frames.
struct Panel {
  struct CustomWidget {
    Ref<const Type> type;  ///< Null if it goes by name.
    std::string type_name;
    Widget draw;
  };
  /// A refusal or a call's result, shown under its row until the next edit.
  struct Notice {
    ImGuiID row = 0;
    std::string text;
    bool is_error = false;
  };

  InspectorOptions options;
  std::vector<CustomWidget> widgets = {};
  std::unordered_map<ImGuiID, Form> forms = {};
  Notice notice = {};
  ImGuiID gesture = 0;  ///< The widget that made the last change, while the user has not let go of it.
};

/// A value to draw. Its parts can be edited unless the view is read-only.
struct Node {
  View value;
  bool is_settable;  ///< Whether it can be replaced whole, as even an inline scalar can by its owner.
  const Metadata* metadata = nullptr;
  bool is_vouched_for = false;  ///< A caller or a getter gave it, so it is no unset pointer.
};

/// What the user asked for in this frame.
struct Request {
  Change change;
  ImGuiID row = 0;
  ImGuiID widget = 0;
  std::function<Result<Value>(View object)> call = {};
  bool is_const = false;
};

class Walk {
 public:
  Walk(Panel& panel, View root) : panel_(panel), root_(root) {}

  // rows.cpp
  void draw_root();
  /// Draws a row, and the rows of its parts if it is open. Gives whether its remove button was pressed.
  bool row(std::string_view name, const Node& node, bool is_removable = false);

  // inspector.cpp
  /// Does what was asked for.
  std::optional<Change> finish();

 private:
  /// Takes a step, and gives its rows ids of their own, for as long as it lives.
  class Descent {
   public:
    Descent(Walk& walk, Step step, std::uint64_t id) : steps_(walk.steps_), id_(id) {
      steps_.push_back(std::move(step));
    }
    ~Descent() { steps_.pop_back(); }

   private:
    std::vector<Step>& steps_;
    IdScope id_;
  };

  /// A struct or a container that the walk is inside.
  struct Ancestor {
    View value;
    std::size_t steps;
  };

  // rows.cpp
  bool begin_row(std::string_view name, bool has_children, bool starts_open = false);
  void text_row(std::string_view name, std::string_view text, bool is_error);
  void draw_notice();
  [[nodiscard]] const Widget* widget_for(const Type& type) const;
  [[nodiscard]] bool is_followed(const Node& node) const;
  [[nodiscard]] std::vector<Node> layers_of(const Node& node) const;
  [[nodiscard]] bool has_children(const Node& node) const;
  [[nodiscard]] const Ancestor* find_ancestor(View value) const;
  void draw_value(const Node& node);
  void draw_children(View value);

  // choices.cpp
  void draw_selector(const Node& wrapper, bool shares_cell);
  /// Lists what a pointer, a variant or an interface may hold. Gives a new one if the user picks other than `held`.
  static std::optional<Result<Value>> choose_content(const Type& wrapper, const Type* held);

  // containers.cpp
  void draw_container_header(View container);
  void draw_add_element(View slice, std::size_t length);
  void draw_add_entry(View container);
  void draw_range(View container, std::size_t first, std::size_t count);
  void draw_element(View container, std::size_t position, View key, View element);

  // members.cpp
  void draw_members(View object);
  void draw_part(View object, const Part& part);
  void draw_add_attribute();
  void draw_method(View object, const Part& method, const Signature& signature);

  // forms.cpp
  /// The popup that belongs to the last button. Gives the arguments when the user submits them.
  const std::vector<Argument>* form(bool opens, std::string_view title, std::string_view verb,
                                    const std::function<std::vector<Argument>()>& make_arguments);
  void draw_argument(Argument& argument, bool must_be_left_out);

  // inspector.cpp
  /// Asks for a change at the present path, or one step beyond it. A failure becomes the row's notice.
  Request* propose(Action action, const Result<Value>& value = Value(), std::optional<Step> last = {});
  Result<void> make_edit(Change& change);
  Result<void> make_call(Request& request);

  Panel& panel_;
  View root_;
  std::vector<Step> steps_;
  std::vector<Ancestor> ancestors_;
  ImGuiID row_ = 0;
  std::optional<Request> request_;
};

}  // namespace ilk::imgui::detail
