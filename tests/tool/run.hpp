// Runs the real tool, as a user would.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

namespace tool_test {

using Command = std::vector<std::string>;

/// A temporary folder, which goes with this object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }
  void write(std::string_view name, std::string_view text) const;
  [[nodiscard]] std::vector<std::string> entries() const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string read_file(const std::filesystem::path& file);

struct Outcome {
  int status;  ///< The exit code, or minus the signal.
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

class Process {
 public:
  Process(const Command& command, const std::filesystem::path& folder);

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string err_so_far() const { return read_file(streams_ / "err"); }
  [[nodiscard]] Outcome wait() const;

 private:
  Folder streams_;
  pid_t id_ = 0;
};

[[nodiscard]] Outcome run(const Command& command, const std::filesystem::path& folder = ".");
[[nodiscard]] Outcome run_ilk(Command arguments, const std::filesystem::path& folder = ".");

MATCHER(Succeeds, "") { return arg.status == 0; }

MATCHER_P(FailsWith, cause, "fails with one line that has " + testing::PrintToString(cause)) {
  return arg.status > 0 && arg.out.empty() && arg.err.find('\n') + 1 == arg.err.size() &&
         arg.err.find(cause) != std::string::npos;
}

}  // namespace tool_test
