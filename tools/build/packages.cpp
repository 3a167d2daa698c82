#include "packages.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace ilk::tool {
namespace {

/// pkg-config separates its flags with spaces, and escapes any other with a backslash.
Strings words_of(std::string_view text) {
  Strings words(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ' ' || text[at] == '\n') {
      words.emplace_back();
    } else {
      words.back() += text[text[at] == '\\' && at + 1 < text.size() ? ++at : at];
    }
  }
  std::erase(words, "");
  return words;
}

std::string search_path(const std::string& gcc, const Runner& runner) {
  const char* chosen = std::getenv("PKG_CONFIG_PATH");
  Strings folders = split(chosen ? chosen : "", ':');
  for (const char* folder : {"pkgconfig", "../share/pkgconfig"}) {
    const Strings found = split(runner.run({gcc, std::string("-print-file-name=") + folder}).output, '\n');
    if (found.size() == 1 && found[0].starts_with('/')) folders.push_back(found[0]);
  }
  return join(folders, ":");
}

/// `query` is --cflags or --libs.
Strings flags_of(const std::string& package, const char* query, const std::string& path, const Runner& runner) {
  const Finished answer =
      runner.run({"env", "PKG_CONFIG_PATH=" + path, "pkg-config", "--short-errors", query, "--", package});
  if (!answer.ok()) throw std::runtime_error("--pkg " + package + ": " + join(split(answer.output, '\n'), "; "));
  return words_of(answer.output);
}

void add_flag(Request& request, const std::string& word, bool is_for_link) {
  const std::string option = word.size() > 2 ? word.substr(0, 2) : "";
  const std::string value = word.substr(option.size());
  if (option == "-I") return request.include_folders.push_back(value);
  if (option == "-D") return request.definitions.push_back(value);
  if (option == "-L") return request.library_folders.push_back(value);
  if (word == "-lstdc++") return;  // A module carries its own.
  if (option == "-l") return request.link_options.push_back({LinkOption::library, value});
  is_for_link ? request.link_options.push_back({LinkOption::flag, word}) : request.compiler_flags.push_back(word);
}

}  // namespace

Request with_packages(Request request, const std::string& gcc, const Runner& runner) {
  if (std::ranges::count(request.link_options, LinkOption::package, &LinkOption::kind) == 0) return request;
  const std::string path = search_path(gcc, runner);
  for (const LinkOption& option : std::exchange(request.link_options, {})) {
    if (option.kind != LinkOption::package) {
      request.link_options.push_back(option);
      continue;
    }
    for (const std::string& word : flags_of(option.text, "--cflags", path, runner)) add_flag(request, word, false);
    for (const std::string& word : flags_of(option.text, "--libs", path, runner)) add_flag(request, word, true);
  }
  return request;
}

}  // namespace ilk::tool
