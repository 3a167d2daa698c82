// Running other programs, and stopping them when the user stops this one.
#pragma once

#include <filesystem>

#include "../text.hpp"
#include "progress.hpp"

namespace ilk::tool {

/// Thrown in place of a signal that ends the process, so that destructors clean up first.
struct Interrupted {
  int signal;

  /// Dies of the signal, which is how a calling shell knows to stop too.
  [[noreturn]] void end_process() const;
};

/// From now on Ctrl-C and the like make `Runner::run` stop its program and throw Interrupted.
void defer_interruptions();

struct Finished {
  int status;          ///< As a shell gives it: the exit code, or 128 plus the signal.
  std::string output;  ///< Standard output and standard error together.

  [[nodiscard]] bool ok() const { return status == 0; }
};

/// Runs programs with no shell between, in the C locale so that their messages can be parsed.
class Runner {
 public:
  /// The programs keep their temporary files in `scratch`. At most `jobs` run at once, or one for each processor if
  /// that is 0. `verbose` echoes each command and its output.
  Runner(const std::filesystem::path& scratch, unsigned jobs, bool verbose);

  [[nodiscard]] std::size_t jobs() const { return jobs_; }

  /// Waits for `command`, whose program is looked for on PATH. An `activity` such as "compiling game.hpp" is
  /// reported, with the time since the runner was made, if it lasts. A program that cannot start has status 127.
  [[nodiscard]] Finished run(const Strings& command, std::string_view activity = {}) const;
  /// The same for several commands, side by side. The results are in their order.
  [[nodiscard]] std::vector<Finished> run_all(const std::vector<Strings>& commands, std::string_view activity) const;

 private:
  Strings environment_;
  std::size_t jobs_;
  bool verbose_;
  mutable Progress progress_;
};

}  // namespace ilk::tool
