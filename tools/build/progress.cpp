#include "progress.hpp"

#include <unistd.h>

#include <iostream>
#include <utility>

#include "../text.hpp"

namespace ilk::tool {
namespace {

constexpr const char* erase_line = "\r\033[K";

}  // namespace

Progress::Step::~Step() {
  if (std::exchange(progress_.is_on_screen_, false)) std::cerr << erase_line;
}

void Progress::Step::update() const {
  using std::chrono::seconds;
  const auto elapsed = std::chrono::duration_cast<seconds>(std::chrono::steady_clock::now() - progress_.start_);
  if (activity_.empty() || elapsed < progress_.next_report_) return;
  const std::string report = std::string(activity_) + " (" + std::to_string(elapsed.count()) + " s)";
  progress_.is_on_screen_ = isatty(STDERR_FILENO);
  if (progress_.is_on_screen_) {
    std::cerr << erase_line << "ilk: " << report;
  } else {
    say(report);
  }
  progress_.next_report_ = elapsed + seconds(progress_.is_on_screen_ ? 1 : 10);
}

}  // namespace ilk::tool
