// A plugin's file, which tests overwrite as a build would.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "common.hpp"
#include "support/expect.hpp"

namespace farm {

using ilk::ErrorKind;
using ilk::Module;
using ilk::Type;
using ilk::Value;
using ilk::View;
using ilk::testing::as;
using ilk::testing::fails;

/// Lasts as long as the process.
inline const std::filesystem::path& folder() {
  static const struct Folder {
    Folder() { create_directory(path); }
    ~Folder() { remove_all(path); }
    std::filesystem::path path = std::filesystem::temp_directory_path() / ("ilk-reload-" + std::to_string(getpid()));
  } made;
  return made.path;
}

inline std::string bytes_of(const std::string& module) {
  std::ostringstream bytes;
  bytes << std::ifstream(ILK_TEST_MODULES "/" + module + ".so", std::ios::binary).rdbuf();
  return bytes.str();
}

/// Overwrites the file in place, and gives its path.
inline std::string write(const std::string& name, const std::string& bytes) {
  std::ofstream(folder() / name, std::ios::binary) << bytes;
  return folder() / name;
}

inline std::string edition(int number) { return "edition-" + std::to_string(1000 + number).substr(1); }

/// The bytes of a build in which `cluck` gives that edition.
inline std::string build(int version, int number = 0) {
  std::string bytes = bytes_of("farm_" + std::to_string(version));
  return bytes.replace(bytes.find(edition(0)), edition(0).size(), edition(number));
}

ilk::Result<Module> describe_host();

/// Each test begins with the first build in service.
class WithFarm : public ::testing::Test {
 protected:
  WithFarm() { describe_host().value(); }

  void install(int version, int number = 0) {
    write("farm.so", build(version, number));
    module = ilk::reload(module).value();
  }

  template <class... Args>
  [[nodiscard]] Value make(std::string_view type, Args&&... arguments) const {
    return module.type(type).value().create(std::forward<Args>(arguments)...).value();
  }

  const std::string path = write("farm.so", build(1));
  Module module = ilk::reload(ilk::load(path).value()).value();
};

}  // namespace farm
