// How one generation of a reloadable module takes over from the one before. All of it needs the lock.
#pragma once

#include "describe/recording.hpp"

namespace ilk::detail {

/// A class that another binary describes or uses is shared. It keeps its Type, so its layout must not change; the
/// types of all other classes retire with their generation.
class Succession {
 public:
  /// With no `previous` one there is nothing to do.
  Succession(const Recording* previous, Recording& next);

  /// Fails if a shared layout has changed. `choice_for` gives the existing Type that a description agrees with, or
  /// null.
  [[nodiscard]] Result<void> check(const std::function<const Type*(const Scope&)>& choice_for) const;

  /// Retires the previous generation, once the next one's descriptions are in place.
  void take_over() const;

 private:
  const Recording* previous_;
  Recording& next_;
  std::vector<const Scope*> shared_;  // The descriptions of shared classes that are in force.
};

}  // namespace ilk::detail
