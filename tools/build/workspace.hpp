// The folder in which a build keeps its files until the module is ready.
#pragma once

#include <filesystem>
#include <string_view>

#include "../text.hpp"

namespace ilk::tool {

/// All of a file, or nothing if it cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view text);

/// The prerequisites in a depfile that gives each an empty rule of its own, as they are spelled there.
[[nodiscard]] Strings read_prerequisites(const std::filesystem::path& depfile);

/// A temporary folder, which goes with this object. It lies beside the output, so that a rename can publish a file.
class Workspace {
 public:
  explicit Workspace(const std::filesystem::path& output);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// An absolute path.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Makes or replaces the file called `name`, and gives its path.
  [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view text) const;
  /// Moves `file` over the output in one step. A program that has loaded the old output keeps it.
  void publish(const std::filesystem::path& file) const;

 private:
  std::filesystem::path output_;
  std::filesystem::path folder_;
};

}  // namespace ilk::tool
