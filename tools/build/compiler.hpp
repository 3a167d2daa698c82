// Finding GCC, and running it with the right options.
#pragma once

#include "process.hpp"
#include "request.hpp"
#include "workspace.hpp"

namespace ilk::tool {

using Paths = std::vector<std::filesystem::path>;

/// Whether `file` is `folder` or lies under it, once links are resolved.
[[nodiscard]] bool is_under(const std::filesystem::path& file, const std::filesystem::path& folder);

/// Takes $ILK_CXX if that is set, else the compiler that built this tool, else one on PATH.
[[nodiscard]] std::string find_gcc(const Runner& runner);

/// A GCC that has reflection, set up with the request's flags.
class Compiler {
 public:
  Compiler(std::string program, const Request& request, const Runner& runner);

  [[nodiscard]] const std::string& program() const { return program_; }
  /// Its version, configuration and options, which with the files that it reads decide what it makes.
  [[nodiscard]] const std::string& settings() const { return settings_; }
  /// The path of one of its own tools, such as "readelf".
  [[nodiscard]] std::string tool(const std::string& name) const;

  /// Where `#include <...>` looks, in order.
  [[nodiscard]] const Paths& include_folders() const { return include_folders_; }
  /// Where it looks for libraries by itself, which includes the conda prefix that it may belong to.
  [[nodiscard]] const Paths& library_folders() const { return library_folders_; }
  /// Its private copy of the C library, as conda-forge's compiler has. Empty if it uses the system's.
  [[nodiscard]] const std::filesystem::path& sysroot() const { return sysroot_; }
  /// The folders of the system's packages, which a compiler with a sysroot leaves out. Empty for any other.
  [[nodiscard]] const Paths& system_include_folders() const { return system_include_folders_; }
  [[nodiscard]] const Paths& system_library_folders() const { return system_library_folders_; }

  /// The command that makes an object file which is fit for a module. It reports every error, with its whole trace.
  [[nodiscard]] Strings command(const std::filesystem::path& source, const std::filesystem::path& object) const;

  // These throw the first few errors.

  /// Every file that `source` includes or embeds, at any depth, spelled as reflection will report it.
  [[nodiscard]] Paths included_by(const std::filesystem::path& source, const Workspace& workspace) const;
  void check_syntax(const std::filesystem::path& source) const;

 private:
  [[nodiscard]] std::string ask(const std::string& option) const;
  void find_system_folders();
  [[nodiscard]] Strings with_options(const Strings& arguments) const;
  std::string run(const Strings& arguments) const;

  const Runner& runner_;
  std::string program_;
  Strings options_;
  std::string settings_;
  Paths include_folders_;
  Paths library_folders_;
  std::filesystem::path sysroot_;
  Paths system_include_folders_;
  Paths system_library_folders_;
};

}  // namespace ilk::tool
