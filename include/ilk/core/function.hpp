// Functions that are made at run time.
#pragma once

#include <ilk/core/arguments.hpp>

namespace ilk {
namespace detail {

/// The payload of an `ilk::Function`. `call` may throw.
struct Closure {
  void* state;
  Raw (*call)(void* state, const Arguments& arguments);
  void (*destroy)(void* state);  // May be null.
};

/// Ends `closure` if it fails.
ILK_API Raw make_function(Closure closure) noexcept;

}  // namespace detail

/// A value of the func kind that takes any arguments and hands them to `body`, which returns a Result<Value>. It can be
/// called with `invoke`, and converts to any std::function.
///
///     ilk::Value twice = ilk::make_function([](const ilk::Arguments& arguments) -> ilk::Result<ilk::Value> { ... });
template <class Body>
[[nodiscard]] Value make_function(Body body) {
  const auto call = [](void* state, const Arguments& arguments) {
    return detail::detach((*static_cast<Body*>(state))(arguments));
  };
  const auto destroy = [](void* state) { delete static_cast<Body*>(state); };
  return Result<Value>(detail::make_function({new Body(std::move(body)), call, destroy})).value();
}

}  // namespace ilk
