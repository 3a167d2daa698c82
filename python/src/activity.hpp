// Telling that no C++ value can have moved since an earlier moment.
#pragma once

#include <cstdint>
#include <utility>

namespace ilk::python {

/// Goes round all that may move or free a C++ value. It needs the GIL at both ends.
class Activity {
 public:
  Activity() noexcept { state_ += begun + 1; }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() { --state_; }

  /// The same in one store, for the hit paths: before C++ code that runs with the GIL held throughout.
  static void note() noexcept { is_noted_ = true; }

  /// Stands for the time since the last activity ended, and for no other. It is 0 while any is under way.
  static std::uint64_t lull() noexcept {
    if (std::exchange(is_noted_, false)) state_ += begun;
    return state_ % begun == 0 ? state_ : 0;
  }

 private:
  static constexpr std::uint64_t begun = 1 << 24;
  static inline constinit std::uint64_t state_ = begun;  // How many have begun, above how many are under way.
  static inline constinit bool is_noted_ = false;
};

}  // namespace ilk::python
