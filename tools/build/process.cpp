#include "process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <iostream>
#include <system_error>

namespace ilk::tool {
namespace {

using namespace std::chrono_literals;

constexpr int signal_status = 128;
constexpr int not_started_status = 127;
constexpr int poll_milliseconds = 200;

volatile std::sig_atomic_t pending_signal = 0;

/// Shows that something slow is still going: as a line that counts on a terminal, and as occasional lines in a log.
class Progress {
 public:
  explicit Progress(std::string_view activity) : activity_(activity) {}
  ~Progress() {
    if (on_screen_) std::cerr << erase_line;
  }

  void update() {
    const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start_);
    if (activity_.empty() || elapsed < next_report_) return;
    const std::string report = std::string(activity_) + " (" + std::to_string(elapsed.count()) + " s)";
    on_screen_ = isatty(STDERR_FILENO);
    if (on_screen_) {
      std::cerr << erase_line << "ilk: " << report;
    } else {
      say(report);
    }
    next_report_ = elapsed + (on_screen_ ? 1s : 10s);
  }

 private:
  static constexpr const char* erase_line = "\r\033[K";

  std::string_view activity_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::seconds next_report_ = 1s;
  bool on_screen_ = false;
};

std::vector<char*> null_terminated(const Strings& strings) {
  std::vector<char*> pointers;
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts `command` in a process group of its own, so that its children can be stopped with it. Gives an errno.
int spawn(pid_t& child, const Strings& command, const Strings& environment, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&child, command[0].c_str(), &files, &attributes, null_terminated(command).data(),
                                 null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

/// Reads until `child` and its children have all closed `pipe`. An interruption kills them.
Finished collect(pid_t child, int pipe, std::string_view activity) {
  Progress progress(activity);
  std::string output;
  for (std::array<char, 4096> buffer;; progress.update()) {
    if (pending_signal) kill(-child, SIGKILL);
    pollfd readable{.fd = pipe, .events = POLLIN, .revents = 0};
    if (poll(&readable, 1, poll_milliseconds) <= 0) continue;
    const ssize_t size = read(pipe, buffer.data(), buffer.size());
    if (size <= 0) break;
    output.append(buffer.data(), size);
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "cannot wait");
  if (WIFEXITED(status)) return {WEXITSTATUS(status), output};
  return {signal_status + WTERMSIG(status), output + strsignal(WTERMSIG(status)) + "\n"};
}

}  // namespace

void Interrupted::end_process() const {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(signal_status + signal);
}

void defer_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    const auto previous = std::signal(signal, [](int received) { pending_signal = received; });
    if (previous == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
}

Runner::Runner(const std::filesystem::path& scratch, bool verbose)
    : environment_{"LC_ALL=C", "TMPDIR=" + scratch.string()}, verbose_(verbose) {
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("LC_ALL=") && !variable.starts_with("TMPDIR=")) environment_.emplace_back(variable);
  }
}

Finished Runner::run(const Strings& command, std::string_view activity) const {
  if (verbose_) say(join(command, " "));
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  pid_t child = 0;
  const int error = spawn(child, command, environment_, ends[1]);
  close(ends[1]);
  Finished finished = error ? Finished{not_started_status, command[0] + ": " + std::strerror(error) + "\n"}
                            : collect(child, ends[0], activity);
  close(ends[0]);
  if (pending_signal) throw Interrupted{pending_signal};
  if (verbose_) std::cerr << finished.output;
  return finished;
}

}  // namespace ilk::tool
