// Showing that a slow build is still going: as a line that counts on a terminal, and as occasional lines in a log.
#pragma once

#include <chrono>
#include <string_view>

namespace ilk::tool {

/// One clock for all the steps of a build, so that a repeated step neither counts from zero nor fills a log.
class Progress {
 public:
  /// Its line leaves the terminal with it. A step with no activity is not shown.
  class Step {
   public:
    Step(Progress& progress, std::string_view activity) : progress_(progress), activity_(activity) {}
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step();

    void update() const;

   private:
    Progress& progress_;
    std::string_view activity_;
  };

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::seconds next_report_{1};
  bool is_on_screen_ = false;
};

}  // namespace ilk::tool
