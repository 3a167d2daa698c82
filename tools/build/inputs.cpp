#include "inputs.hpp"

#include <set>

#include "installation.hpp"
#include "source.hpp"

namespace ilk::tool {
namespace fs = std::filesystem;

namespace {

std::string hash_of(std::string_view text) { return std::to_string(std::hash<std::string_view>()(text)); }

/// Libraries can be too large to read each time.
std::string version_of(const fs::path& file) {
  std::error_code not_a_file;
  if (!fs::is_regular_file(file, not_a_file)) return "";
  return std::to_string(fs::file_size(file)) + " " +
         std::to_string(fs::last_write_time(file).time_since_epoch().count());
}

std::string escaped_for_make(const fs::path& file) {
  std::string text;
  for (const char character : fs::absolute(file).string()) {
    if (character == ' ' || character == '#') text += '\\';
    if (character == '$') text += '$';
    text += character;
  }
  return text;
}

}  // namespace

std::string stamp(const Paths& sources, const Paths& libraries, std::string_view settings) {
  Strings parts = {ILK_TOOL_VERSION, version_of(own_program()), hash_of(settings)};
  std::set<fs::path> seen;
  for (const fs::path& file : sources) {
    if (seen.insert(file).second) parts.insert(parts.end(), {file, hash_of(read_file(file))});
  }
  for (const fs::path& file : libraries) parts.insert(parts.end(), {file, version_of(file)});
  return "[built by ilk from inputs " + hash_of(join(parts, "\n")) + "]";
}

std::string stamp_source(std::string_view stamp) {
  return "[[gnu::used, gnu::retain]] static const char ilk_stamp[] = " + string_literal(stamp) + ";\n";
}

std::string make_rule(const fs::path& target, const Paths& sources) {
  std::string rule = escaped_for_make(target) + ":";
  for (const fs::path& file : std::set(sources.begin(), sources.end())) rule += " \\\n  " + escaped_for_make(file);
  return rule + "\n";
}

}  // namespace ilk::tool
