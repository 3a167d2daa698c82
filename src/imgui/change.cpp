#include <ilk/imgui/change.hpp>

#include <algorithm>

#include "editing.hpp"

namespace ilk::imgui {
namespace {

std::string key_in_path(const Value& key) {
  if (const Result<std::string_view> text = key.as<std::string_view>()) return in_quotes(*text);
  return describe(key, {.max_length = 100}).value_or("?");
}

/// Takes a call back, or makes it again, without running the method.
Result<void> restore(const Change& call, View root, const Value& state) {
  if (!call.can_undo())
    return Error(ErrorKind::unsupported, "the object of " + in_quotes(call.method) + " cannot be copied");
  return detail::reach(root, call.steps, detail::Intent::write, [&](View object) { return object.assign(state); });
}

Result<void> replay(std::deque<Change>& from, std::deque<Change>& to, Result<void> (Change::*act)(View), View root) {
  if (from.empty()) return {};
  Change change = std::move(from.back());
  from.pop_back();
  Result<void> acted = (change.*act)(root);
  if (acted) to.push_back(std::move(change));
  return acted;
}

}  // namespace

std::string Change::path() const {
  std::string text;
  for (const Step& step : steps) {
    if (step.to == Step::To::member) text.append(text.empty() ? "" : ".").append(step.name);
    if (step.to == Step::To::element) text.append("[").append(std::to_string(step.index)).append("]");
    if (step.to == Step::To::entry) text.append("[").append(key_in_path(step.key)).append("]");
  }
  return text;
}

Result<void> Change::undo(View root) {
  if (action == Action::call) return restore(*this, root, before);
  const Action inverse = action == Action::insert ? Action::remove : action == Action::remove ? Action::insert : action;
  return detail::exchange(root, steps, inverse, after, before);
}

Result<void> Change::redo(View root) {
  return action == Action::call ? restore(*this, root, after) : detail::exchange(root, steps, action, before, after);
}

void History::record(Change change) {
  if (!change.can_undo()) return clear();
  const bool extends = change.continues && undone_.empty() && !done_.empty() && done_.back().path() == change.path();
  undone_.clear();
  if (extends) {
    done_.back().after = std::move(change.after);
  } else {
    done_.push_back(std::move(change));
  }
  if (done_.size() > limit_) done_.pop_front();
}

void History::clear() noexcept {
  done_.clear();
  undone_.clear();
}

Result<Value> History::migrate(const Handle& root, const MigrateOptions& options) {
  Result<Value> alone = ilk::migrate(root, options);  // What this would lose is what the caller wants to hear of.
  if (!alone || (done_.empty() && undone_.empty())) return alone;

  std::vector<Value*> kept;
  for (std::deque<Change>* changes : {&done_, &undone_}) {
    for (Change& change : *changes) {
      kept.insert(kept.end(), {&change.before, &change.after});
      for (Step& step : change.steps) kept.push_back(&step.key);
    }
  }
  std::erase_if(kept, [](const Value* value) { return value->is_void(); });
  const Array all;
  const bool is_gathered =
      std::ranges::all_of(kept, [&](const Value* value) { return all.append(*value).ok(); }) && all.append(root);
  const Result<Value> together = ilk::migrate(all, {.allow_loss = options.allow_loss});
  if (!is_gathered || !together) return clear(), alone;
  const Result<Array> carried = Array::from(*together);
  for (std::size_t at = 0; at < kept.size(); ++at) *kept[at] = Value((*carried)[at]);
  return Value((*carried)[kept.size()]);
}

Result<void> History::undo(View root) { return replay(done_, undone_, &Change::undo, root); }
Result<void> History::redo(View root) { return replay(undone_, done_, &Change::redo, root); }

}  // namespace ilk::imgui
