#include "headers.hpp"

#include <algorithm>
#include <set>

#include "installation.hpp"
#include "source.hpp"

namespace ilk::tool {
namespace fs = std::filesystem;

namespace {

/// What `name` could mean, in order of preference. The first is its meaning as a path.
Paths candidates(const std::string& name, const Compiler& compiler) {
  Paths paths = {fs::current_path() / name};
  for (const fs::path& folder : compiler.include_folders()) paths.push_back(folder / name);
  return paths;
}

fs::path find_header(const std::string& name, const Compiler& compiler) {
  for (const fs::path& path : candidates(name, compiler)) {
    if (fs::is_regular_file(path)) return path;
  }
  throw std::runtime_error("cannot find the header " + name + "; give its path, or its folder with -I");
}

/// The folders of the included files that lie under the first meaning of `name` that has any.
std::set<std::string> folders_under(const std::string& name, const Paths& included, const Compiler& compiler) {
  for (const fs::path& root : candidates(name, compiler)) {
    if (!fs::is_directory(root)) continue;
    std::set<std::string> folders;
    for (const fs::path& file : included) {
      if (is_under(file, root)) folders.insert(file.parent_path());
    }
    if (!folders.empty()) return folders;
  }
  throw std::runtime_error("--from " + name + ": the headers include nothing from a folder of that name");
}

std::string suggest_from(const std::string& name, const fs::path& header, const Paths& included) {
  const auto is_neighbour = [&](const fs::path& file) {
    return is_under(file, header.parent_path()) && !fs::equivalent(file, header);
  };
  if (std::ranges::none_of(included, is_neighbour)) return "";
  if (fs::path(name).has_parent_path()) return fs::path(name).parent_path();
  return fs::exists(name) ? "." : "";
}

}  // namespace

Headers find_headers(const Request& request, const Compiler& compiler, const Workspace& workspace) {
  Headers headers;
  Paths named;
  for (const std::string& name : request.headers) {
    const fs::path& file = named.emplace_back(find_header(name, compiler));
    // One that is found by name is included by name, so that a system header is still treated as one.
    headers.includes += include_line(fs::is_regular_file(name) ? file.string() : name);
    headers.from_system |= std::ranges::any_of(compiler.system_include_folders(),
                                               [&](const fs::path& folder) { return is_under(file, folder); });
  }

  headers.included = compiler.included_by(workspace.write("headers.cpp", headers_source(headers)), workspace);
  Paths included = headers.included;
  std::erase_if(included, [own = own_include_folder() / "ilk"](const fs::path& file) { return is_under(file, own); });
  std::set<std::string> files;
  for (const fs::path& file : included) {
    if (std::ranges::any_of(named, [&](const fs::path& one) { return fs::equivalent(one, file); })) files.insert(file);
  }
  headers.files.assign(files.begin(), files.end());
  for (const std::string& name : request.from) {
    std::ranges::copy(folders_under(name, included, compiler), std::back_inserter(headers.folders));
  }
  for (const fs::path& file : std::set(included.begin(), included.end())) {
    if (files.contains(file) || std::ranges::count(headers.folders, file.parent_path().string())) {
      headers.described.push_back(file);
      headers.size += fs::file_size(file);
    }
  }
  headers.suggested_from = suggest_from(request.headers[0], named[0], included);
  return headers;
}

}  // namespace ilk::tool
