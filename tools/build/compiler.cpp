#include "compiler.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "diagnostics.hpp"
#include "installation.hpp"

namespace ilk::tool {
namespace fs = std::filesystem;

namespace {

/// The flags of ilk_add_module, and room for reflection to walk a large library. Symbols keep default visibility, or
/// the module would have its own copy of each inline singleton.
const Strings module_options = {
    "-std=c++26",
    "-freflection",
    "-fconstexpr-ops-limit=4294967296",
    "-O2",
    "-fPIC",
    "-fvisibility-inlines-hidden",
    "-ffunction-sections",
    "-fdata-sections",
    "-fno-ipa-reference-addressable",  // Keeps the variables that show a split to be unsafe.
    "-w",
    "-Wno-template-body",  // Older compilers accept a faulty template that nothing uses.
    "-fdiagnostics-plain-output",
    "-ftemplate-backtrace-limit=0",
    "-fmax-errors=1000"};

/// Those of the paths that are folders, made absolute.
Paths existing_folders(const Strings& paths) {
  Paths folders;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (fs::is_directory(path, unreadable)) folders.push_back(fs::canonical(path));
  }
  return folders;
}

/// The file that a depfile spells as `word`.
std::string unescaped_from_make(std::string_view word) {
  std::string file;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const std::string_view pair = word.substr(at, 2);
    if (pair == "$$" || pair == "\\ " || pair == "\\\t" || pair == "\\#") ++at;
    file += word[at];
  }
  return file;
}

}  // namespace

bool is_under(const fs::path& file, const fs::path& folder) {
  const fs::path outer = fs::canonical(folder);
  const fs::path inner = fs::canonical(file);
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

std::string find_gcc(const Runner& runner) {
  const auto has_reflection = [&](const std::string& program) {
    return runner.run({program, "-std=c++26", "-freflection", "-E", "-xc++", "/dev/null"}).ok();
  };
  const std::string advice =
      "get it with `micromamba create -n gcc16 -c conda-forge gxx=16`, then put its g++ on PATH or in ILK_CXX";
  if (const char* chosen = std::getenv("ILK_CXX"); chosen && *chosen) {
    if (has_reflection(chosen)) return chosen;
    throw std::runtime_error("building needs GCC 16, and ILK_CXX (" + std::string(chosen) + ") is not that; " + advice);
  }
  for (const char* program : {ILK_TOOL_BUILT_BY, "g++-16", "g++", "x86_64-conda-linux-gnu-g++"}) {
    if (has_reflection(program)) return program;
  }
  throw std::runtime_error("building needs GCC 16, and none was found; " + advice);
}

Compiler::Compiler(std::string program, const Request& request, const Runner& runner)
    : runner_(runner), program_(std::move(program)), options_(request.compiler_flags) {
  options_.insert(options_.end(), module_options.begin(), module_options.end());
  if (request.reloadable) options_.insert(options_.end(), {"-DILK_RELOADABLE", "-fno-gnu-unique"});
  for (const std::string& definition : request.definitions) options_.push_back("-D" + definition);
  for (const fs::path& folder : existing_folders(request.include_folders)) options_.push_back("-I" + folder.string());
  options_.push_back("-I" + own_include_folder().string());
  find_system_folders();
  for (const fs::path& folder : system_include_folders_) options_.insert(options_.end(), {"-idirafter", folder});

  settings_ = run({"-E", "-v", "-xc++", "/dev/null"});
  Strings searched = split(between(settings_, "<...> search starts here:", "End of search list."), '\n');
  for (std::string& line : searched) line.erase(0, 1);
  include_folders_ = existing_folders(searched);
  library_folders_ = existing_folders(split(between(settings_, "\nLIBRARY_PATH=", "\n"), ':'));
}

void Compiler::find_system_folders() {
  const Paths sysroot = existing_folders({ask("-print-sysroot")});
  if (sysroot.empty() || sysroot[0] == "/") return;
  sysroot_ = sysroot[0];
  const std::string architecture = ask("-print-multiarch");
  system_include_folders_ = existing_folders({"/usr/local/include", "/usr/include/" + architecture, "/usr/include"});
  system_library_folders_ = existing_folders({"/usr/local/lib", "/usr/lib/" + architecture, "/usr/lib64", "/usr/lib"});
}

std::string Compiler::tool(const std::string& name) const { return ask("-print-prog-name=" + name); }

Paths Compiler::included_by(const fs::path& source, const Workspace& workspace) const {
  const fs::path depfile = workspace.folder() / "included.d";
  Paths files;
  std::set<std::string> listed;
  for (const std::string& line : split(run({"-M", "-MP", "-MF", depfile, "-H", "-xc++", source}), '\n')) {
    // -H prints a dot for each level of nesting, a space and the file.
    const std::size_t dots = line.find_first_not_of('.');
    if (dots == 0 || dots == std::string::npos || line[dots] != ' ') continue;
    if (listed.insert(line.substr(dots + 1)).second) files.emplace_back(line.substr(dots + 1));
  }
  // -H has the right spellings, but leaves out what -include and #embed read.
  for (const std::string& word : read_prerequisites(depfile)) {
    const std::string file = unescaped_from_make(word);
    if (listed.insert(file).second && fs::is_regular_file(file)) files.emplace_back(file);
  }
  return files;
}

void Compiler::check_syntax(const fs::path& source) const { run({"-fsyntax-only", source}); }

Strings Compiler::command(const fs::path& source, const fs::path& object) const {
  return with_options({"-c", "-xc++", fs::absolute(source), "-o", object});
}

std::string Compiler::ask(const std::string& option) const {
  const Finished answer = runner_.run({program_, option});
  return answer.ok() ? answer.output.substr(0, answer.output.find('\n')) : "";
}

Strings Compiler::with_options(const Strings& arguments) const {
  Strings command = {program_};
  command.insert(command.end(), options_.begin(), options_.end());
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

std::string Compiler::run(const Strings& arguments) const {
  Finished finished = runner_.run(with_options(arguments));
  if (!finished.ok()) throw std::runtime_error(first_errors(finished.output));
  return std::move(finished.output);
}

}  // namespace ilk::tool
