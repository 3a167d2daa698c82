#include "packages.hpp"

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

}  // namespace

Request with_packages(Request request, const std::string& gcc, const Runner& runner) {
  if (request.packages.empty()) return request;
  const std::string path = "PKG_CONFIG_PATH=" + search_path(gcc, runner);
  const std::pair<std::string_view, Strings*> options[] = {{"-I", &request.include_folders},
                                                           {"-D", &request.definitions},
                                                           {"-L", &request.library_folders},
                                                           {"-l", &request.libraries}};
  for (const std::string& package : request.packages) {
    for (const auto& [query, others] :
         {std::pair("--cflags", &request.compiler_flags), {"--libs", &request.linker_flags}}) {
      const Finished answer = runner.run({"env", path, "pkg-config", "--short-errors", query, "--", package});
      if (!answer.ok()) throw std::runtime_error("--pkg " + package + ": " + join(split(answer.output, '\n'), "; "));
      for (const std::string& word : words_of(answer.output)) {
        Strings* list = others;
        for (const auto& [prefix, values] : options) list = word.size() > 2 && word.starts_with(prefix) ? values : list;
        // A module carries its own libstdc++.
        if (word != "-lstdc++") list->push_back(list == others ? word : word.substr(2));
      }
    }
  }
  return request;
}

}  // namespace ilk::tool
