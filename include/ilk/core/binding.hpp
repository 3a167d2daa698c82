// What a binding to another language needs beyond get, set and call: to know a call's overload before it runs, and to
// manage owners itself.
#pragma once

#include <memory>
#include <optional>

#include <ilk/core/access.hpp>

namespace ilk {

namespace detail {
struct CallPlan;
}

/// The overload that arguments of certain types and names mean, ready to be called any number of times.
class Choice {
 public:
  /// Chooses as a call does. Only the types of the views and their flags are read. A void `object` stands for none.
  ILK_API static Result<Choice> among(std::span<const Overload* const> overloads, View object,
                                      const Arguments& arguments) noexcept;

  [[nodiscard]] ILK_API const Overload& overload() const noexcept;
  /// The position of the parameter that takes an argument.
  [[nodiscard]] ILK_API std::size_t parameter_for(std::size_t argument) const noexcept;
  /// The views must have the types and flags of those that it was chosen for, but may differ in being counted.
  ILK_API Result<Value> call(View object, std::span<const View> values) const noexcept;

 private:
  std::shared_ptr<const detail::CallPlan> plan_;
};

/// How far a value is from a parameter's type: 0 for the type itself, and more for each of C++'s tiers of conversion.
/// Nothing if it does not convert. Only the view's type and flags are read.
[[nodiscard]] ILK_API std::optional<int> conversion_cost(View value, PassedType to);

/// Whether `create` takes its fields, by position or by name.
[[nodiscard]] ILK_API bool is_aggregate(const Type& type) noexcept;

/// What `get` gives for a field that lies at `place`. A movable value is moved out, and the result then owns it.
ILK_API Result<Value> value_at(View place) noexcept;

/// The object at `place`, kept alive by `owner`. A shared_ptr that it converts to has the control block of `owner`.
ILK_API Result<Value> held_by(View place, std::shared_ptr<void> owner) noexcept;

}  // namespace ilk
