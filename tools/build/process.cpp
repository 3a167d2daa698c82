#include "process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>
#include <list>
#include <system_error>
#include <utility>

namespace ilk::tool {
namespace {

using namespace std::literals;

constexpr int signal_status = 128;
constexpr int not_started_status = 127;
constexpr int poll_milliseconds = 200;

volatile std::sig_atomic_t pending_signal = 0;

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

/// A running program, whose outcome is gathered in `finished`. Dropping it early kills it and its children.
class Child {
 public:
  Child(const Strings& command, const Strings& environment, Finished& finished) : finished_(finished) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    pipe_ = ends[0];
    if (const int error = spawn(id_, command, environment, ends[1])) {
      finished = {not_started_status, command[0] + ": " + std::strerror(error) + "\n"};
      id_ = 0;
    }
    close(ends[1]);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ != 0) kill(-id_, SIGKILL);
    while (id_ != 0 && read_some()) {
    }  // Its children must be gone before their folder is removed.
    close(pipe_);
  }

  [[nodiscard]] pollfd readable() const { return {.fd = pipe_, .events = POLLIN, .revents = 0}; }

  /// Gives false once the program and its children have all closed the pipe.
  bool read_some() {
    std::array<char, 65536> buffer;
    const ssize_t size = read(pipe_, buffer.data(), buffer.size());
    if (size > 0) finished_.output.append(buffer.data(), size);
    if (size > 0 || (size < 0 && errno == EINTR)) return true;
    if (int status = 0; id_ != 0 && waitpid(std::exchange(id_, 0), &status, 0) >= 0) {
      finished_.status = WIFEXITED(status) ? WEXITSTATUS(status) : signal_status + WTERMSIG(status);
      if (!WIFEXITED(status)) finished_.output += strsignal(WTERMSIG(status)) + "\n"s;
    }
    return false;
  }

 private:
  Finished& finished_;
  pid_t id_ = 0;
  int pipe_ = -1;
};

std::size_t count_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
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

Runner::Runner(const std::filesystem::path& scratch, unsigned jobs, bool verbose)
    : environment_{"LC_ALL=C", "TMPDIR=" + scratch.string()},
      jobs_(jobs ? jobs : count_processors()),
      verbose_(verbose) {
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("LC_ALL=") && !variable.starts_with("TMPDIR=")) environment_.emplace_back(variable);
  }
}

Finished Runner::run(const Strings& command, std::string_view activity) const {
  return run_all({command}, activity).front();
}

std::vector<Finished> Runner::run_all(const std::vector<Strings>& commands, std::string_view activity) const {
  std::vector<Finished> results(commands.size(), {not_started_status, ""});
  std::list<Child> running;
  const Progress::Step step(progress_, activity);
  for (std::size_t next = 0; next < commands.size() || !running.empty(); step.update()) {
    for (; next < commands.size() && running.size() < jobs_; ++next) {
      if (verbose_) say(join(commands[next], " "));
      running.emplace_back(commands[next], environment_, results[next]);
    }
    std::vector<pollfd> pipes;
    for (const Child& child : running) pipes.push_back(child.readable());
    poll(pipes.data(), pipes.size(), poll_milliseconds);
    if (pending_signal) throw Interrupted{pending_signal};
    auto child = running.begin();
    for (const pollfd& pipe : pipes) child = pipe.revents && !child->read_some() ? running.erase(child) : ++child;
  }
  for (const Finished& result : results) std::cerr << (verbose_ ? result.output : "");
  return results;
}

}  // namespace ilk::tool
