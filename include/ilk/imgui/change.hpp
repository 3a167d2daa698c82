// What an edit did, and how to take it back.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include <ilk/ilk.hpp>

namespace ilk::imgui {

/// One step from a value to a part of it. It holds no address, so it outlasts a vector's growth and a reload.
struct Step {
  enum class To : std::uint8_t {
    member,   ///< The field, property or attribute called `name`.
    element,  ///< The one at `index`.
    entry,    ///< That of a map or a set under `key`.
    content,  ///< What a pointer, an optional, a variant or an interface holds.
  };

  To to;
  std::string name = {};
  std::size_t index = 0;
  Value key = {};
};

enum class Action : std::uint8_t {
  assign,
  insert,  ///< An element, an entry or an attribute was added. There is no `before`.
  remove,  ///< One was taken out. There is no `after`.
  call,    ///< A method that is not const ran. `before` and `after` are copies of its object.
};

/// An edit that has been made.
///
/// A value that cannot be copied, such as a unique_ptr, moves between the object and the Change instead. Of `before`
/// and `after`, the one that is in the object is then void.
struct Change {
  Action action = Action::assign;
  std::vector<Step> steps;
  Value before = {};
  Value after = {};
  std::string method = {};  ///< Of a call.
  bool continues = false;   ///< Whether it is more of the last change's drag or typing.

  /// The steps as text, such as `bodies[2].mass` or `stock["fig"]`. Empty for the inspected value itself.
  [[nodiscard]] std::string path() const;
  /// False only for a call on an object that cannot be copied.
  [[nodiscard]] bool can_undo() const noexcept { return action != Action::call || !before.is_void(); }

  /// `root` is the value that was inspected. These go through its setters and range checks, and fail if the path no
  /// longer leads anywhere.
  Result<void> undo(View root);
  Result<void> redo(View root);
};

/// The changes to one value, for undo and redo.
class History {
 public:
  /// It forgets all but the last `limit` changes.
  explicit History(std::size_t limit = 1000) : limit_(limit) {}

  /// Ends what could be redone. A whole drag counts as one change, and one that cannot be undone clears the history.
  void record(Change change);
  void clear() noexcept;

  /// The change that `undo` or `redo` would act on, or null.
  [[nodiscard]] const Change* next_undo() const noexcept { return done_.empty() ? nullptr : &done_.back(); }
  [[nodiscard]] const Change* next_redo() const noexcept { return undone_.empty() ? nullptr : &undone_.back(); }

  /// These do nothing if there is no such change. One that fails is dropped, so that the others stay within reach.
  Result<void> undo(View root);
  Result<void> redo(View root);

  /// As `ilk::migrate`. It carries the changes over too, with all that they share with `root`, or else forgets them.
  Result<Value> migrate(const Handle& root, const MigrateOptions& options = {});

 private:
  std::size_t limit_;
  std::deque<Change> done_;
  std::deque<Change> undone_;
};

}  // namespace ilk::imgui
