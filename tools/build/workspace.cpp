#include "workspace.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace ilk::tool {
namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail_to_write(const fs::path& file, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + file.string());
}

}  // namespace

std::string read_file(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return std::move(text).str();
}

void write_file(const fs::path& file, std::string_view text) {
  if (!(std::ofstream(file) << text << std::flush)) fail_to_write(file, errno);
}

Strings read_prerequisites(const fs::path& depfile) {
  Strings files;
  for (const std::string& line : split(read_file(depfile), '\n')) {
    if (line.ends_with(':')) files.push_back(line.substr(0, line.size() - 1));
  }
  return files;
}

Workspace::Workspace(const fs::path& output) : output_(output) {
  if (!output.has_filename() || (fs::exists(output) && !fs::is_regular_file(output))) {
    throw std::runtime_error("cannot write \"" + output.string() + "\": -o must name a regular file");
  }
  std::string pattern = fs::absolute(output).replace_filename(".ilk-build-XXXXXX");
  if (!mkdtemp(pattern.data())) fail_to_write(output, errno);
  folder_ = pattern;
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Workspace::write(std::string_view name, std::string_view text) const {
  fs::path file = folder_ / name;
  write_file(file, text);
  return file;
}

void Workspace::publish(const fs::path& file) const {
  std::error_code error;
  fs::rename(file, output_, error);
  if (error) fail_to_write(output_, error.value());
}

}  // namespace ilk::tool
