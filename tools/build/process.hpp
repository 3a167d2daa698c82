// Running other programs, and stopping them when the user stops this one.
#pragma once

#include <filesystem>

#include "../text.hpp"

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
  /// The programs keep their temporary files in `scratch`. `verbose` echoes each command and its output.
  Runner(const std::filesystem::path& scratch, bool verbose);

  /// Waits for `command`, whose program is looked for on PATH. An `activity` such as "compiling game.hpp" is
  /// reported, with the time so far, if it lasts. A program that cannot start has status 127.
  [[nodiscard]] Finished run(const Strings& command, std::string_view activity = {}) const;

 private:
  Strings environment_;
  bool verbose_;
};

}  // namespace ilk::tool
