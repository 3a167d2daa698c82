// Making a Change, by following its steps from the root. An edit, its undo and its redo all go this way.
#pragma once

#include <functional>
#include <span>

#include <ilk/imgui/change.hpp>

namespace ilk::imgui::detail {

using Use = std::function<Result<void>(View)>;

/// Whether what is done to a property's value goes back to its setter.
enum class Intent : bool { read, write };

/// Calls `use` on the value that `steps` lead to.
Result<void> reach(View root, std::span<const Step> steps, Intent intent, const Use& use);

/// Puts `arriving` where `steps` lead, or takes what is there out. What was there goes into `leaving`, unless that has
/// a value already. An `arriving` that cannot be copied is moved, and left void.
Result<void> exchange(View root, std::span<const Step> steps, Action action, Value& leaving, Value& arriving);

/// A value that does not change with the place that `steps` lead to. Void if there can be none.
Value snapshot(View root, std::span<const Step> steps);

/// Whether it is a sequence whose elements can be taken out.
bool can_shrink(const Type& type);

/// `value` as an argument that is copied if it can be, and moved otherwise.
View to_pass(const Value& value);

}  // namespace ilk::imgui::detail
