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
  /// Whether `call` checks a length against a buffer, which a call of the thunk itself would not.
  [[nodiscard]] ILK_API bool checks_lengths() const noexcept;
  /// The views must have the types and flags of those that it was chosen for, but may differ in being counted.
  ILK_API Result<Value> call(View object, std::span<const View> values) const noexcept;
  /// Fails if `call` would refuse one of the values that are not movable. Of the others it reads only the flags.
  ILK_API Result<void> check(std::span<const View> values) const noexcept;

  /// How many words the thunk takes after the object. Nothing if ilk must check them against one another first.
  [[nodiscard]] ILK_API std::optional<std::size_t> word_count() const noexcept;
  /// Calls with words that the caller has made: the object's address, then the arguments. The result keeps nothing
  /// alive, so it must not refer to a temporary.
  ILK_API Result<Value> call_with_words(const IlkWord* words) const noexcept;

 private:
  std::shared_ptr<const detail::CallPlan> plan_;
};

/// How far a value is from a parameter's type: 0 for the type itself, and more for each of C++'s tiers of conversion.
/// Nothing if it does not convert. Only the view's type and flags are read.
[[nodiscard]] ILK_API std::optional<int> conversion_cost(View value, PassedType to);

/// Whether `create` takes its fields, by position or by name.
[[nodiscard]] ILK_API bool is_aggregate(const Type& type) noexcept;

/// Whether a value of it may point to memory that it does not own: it has a raw pointer or a view at any depth, or
/// state that is not described and is large enough to be one.
[[nodiscard]] ILK_API bool may_hold_pointers(const Type& type);
/// Whether one of the value's words lies from `start` up to `start + size`, which is where an end would point.
[[nodiscard]] ILK_API bool points_into(View value, const void* start, std::size_t size) noexcept;
/// Whether one of the value's words could be an address. Null, small numbers and nearly all doubles cannot.
[[nodiscard]] ILK_API bool has_address(View value) noexcept;

/// Whether `object_equal` asks the type itself, as it does a C class or a run-time class.
[[nodiscard]] ILK_API bool has_own_equality(const Type& type) noexcept;

/// What a std::function calls, if ilk made it from a value.
struct WrappedCallable {
  View callable;           ///< Void for any other function.
  bool is_shared = false;  ///< Whether a copy of the function calls it too.
};
[[nodiscard]] ILK_API WrappedCallable callable_in(View function) noexcept;

/// What `get` gives for a field that lies at `place`. A movable value is moved out, and the result then owns it.
ILK_API Result<Value> value_at(View place) noexcept;

/// The object at `place`, kept alive by `owner`. A shared_ptr that it converts to has the control block of `owner`.
ILK_API Result<Value> held_by(View place, std::shared_ptr<void> owner) noexcept;

}  // namespace ilk
