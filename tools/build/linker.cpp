#include "linker.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <memory>
#include <set>
#include <tuple>

#include "installation.hpp"

namespace ilk::tool {
namespace fs = std::filesystem;

namespace {

/// The module carries GCC 16's libstdc++, so that a host with an older one can load it. That copy must stay visible
/// and the unwinder shared: only then do the host and the module agree on exceptions and error categories.
const Strings module_link_flags = {"-shared", "-static-libstdc++", "-Wl,--gc-sections,-z,defs,--no-demangle"};

/// Linked last, so that arithmetic helpers, which an older libgcc_s may lack, are copied in. The unwinder is not in
/// this archive.
const Strings static_runtime = {"-l:libstdc++.a", "-l:libgcc.a"};

/// `name` is what follows -l: "z" for libz.so or libz.a, or ":FILE" for exactly that file.
fs::path find_library(const std::string& name, bool must_be_static, const Paths& folders) {
  const Strings files = name.starts_with(':') ? Strings{name.substr(1)}
                        : must_be_static      ? Strings{"lib" + name + ".a"}
                                              : Strings{"lib" + name + ".so", "lib" + name + ".a"};
  for (const fs::path& folder : folders) {
    for (const std::string& file : files) {
      if (fs::is_regular_file(folder / file)) return folder / file;
    }
  }
  throw std::runtime_error("cannot find the library " + join(files, " or ") + "; give its folder with -L");
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  std::string name = text ? text.get() : symbol;
  while (contains(name, "[abi:")) {
    const std::size_t tag = name.find("[abi:");
    name.erase(tag, name.find(']', tag) + 1 - tag);
  }
  return without(without(name, "__cxx11::"), ", std::char_traits<char>, std::allocator<char> ");
}

/// How object files use their undefined symbols, which their names alone do not tell.
struct Uses {
  std::set<std::string> called;
  std::set<std::string> never_null;

  /// Reads the output of `readelf --wide --relocs --syms`.
  explicit Uses(std::string_view listing) {
    for (const std::string& line : split(listing, '\n')) {
      const Strings columns = split(line, ' ');
      if (columns.size() > 4 && columns[2] == "R_X86_64_PLT32") called.insert(columns[4]);
      if (columns.size() > 7 && (columns[3] == "TLS" || columns[5] != "DEFAULT")) never_null.insert(columns[7]);
    }
  }
};

UndefinedSymbol classify(const std::string& mangled, const Uses& uses) {
  const std::string name = demangle(mangled);
  if (mangled.starts_with("_ZTV") || mangled.starts_with("_ZTT")) {
    return {mangled, name, false, std::string(between(name, " for ", "\n"))};
  }
  // Only a function's name has a parameter list after all its template arguments. A C function's has none.
  const std::size_t last_bracket = name.find_last_of(")>");
  const bool has_parameters = last_bracket != std::string::npos && name[last_bracket] == ')' &&
                              !contains(name.substr(last_bracket), "::") && !name.starts_with("typeinfo ");
  if (has_parameters || uses.called.contains(mangled)) return {mangled, name, true, ""};
  return {mangled, name, false, uses.never_null.contains(mangled) && !mangled.starts_with("_ZT") ? name : ""};
}

std::set<std::string> undefined_in(std::string_view messages) {
  std::set<std::string> symbols;
  for (const std::string& line : split(messages, '\n')) symbols.emplace(between(line, "undefined reference to `", "'"));
  symbols.erase("");
  return symbols;
}

/// The linker's first complaint, less the lines that only say where it is.
std::string first_error(std::string_view messages) {
  for (const std::string& line : split(messages, '\n')) {
    if (line.ends_with(':') || contains(line, "warning: ")) continue;
    return contains(line, "ld: ") ? std::string(between(line, "ld: ", "\n")) : line;
  }
  return "the linker gave no reason";
}

}  // namespace

Linker::Linker(const Request& request, const Compiler& compiler, const Runner& runner, bool prefer_system)
    : compiler_(compiler), runner_(runner) {
  Paths folders;
  for (const std::string& folder : request.library_folders) {
    if (fs::is_directory(folder)) folders.push_back(fs::canonical(folder));
  }
  const Paths& system = compiler.system_library_folders();
  const Paths& own = compiler.library_folders();
  std::ranges::copy(prefer_system ? system : own, std::back_inserter(folders));
  std::ranges::copy(prefer_system ? own : system, std::back_inserter(folders));

  bool must_be_static = false;
  for (const auto& [kind, text] : request.link_options) {
    if (kind == LinkOption::flag) {
      if (text.ends_with("-Bstatic") || text.ends_with("-Bdynamic")) must_be_static = text.ends_with("-Bstatic");
      library_arguments_.push_back(text);
      continue;
    }
    // Libraries go by path, since a -L for the system's folder would also replace the compiler's C library.
    const fs::path library = find_library(text, must_be_static, folders);
    library_arguments_.push_back(library);
    const bool in_sysroot = !compiler.sysroot().empty() && is_under(library.parent_path(), compiler.sysroot());
    // A colon would cut the folder into entries that the loader looks for in the current folder.
    if (library.extension() != ".a" && !in_sysroot && !contains(library.parent_path().string(), ":")) {
      library_arguments_.insert(library_arguments_.end(), {"-Xlinker", "-rpath=" + library.parent_path().string()});
    }
  }
  // These come after the compiler's own folders, for a library that is a script naming others.
  for (const fs::path& folder : folders) {
    library_arguments_.insert(library_arguments_.end(), {"-Xlinker", "-L" + folder.string()});
  }
  // libilk gets no run path: a module binds to the copy in the process that loads it.
  library_arguments_.insert(library_arguments_.end(),
                            {"-Wl,--push-state,--as-needed", own_library(), "-Wl,--pop-state"});
}

Paths Linker::inputs(const Workspace& workspace) const {
  const fs::path depfile = workspace.folder() / "linked.d";
  Strings command = {compiler_.program(), "-shared", "-nostdlib", "-o", workspace.folder() / "empty.so"};
  command.insert(command.end(), library_arguments_.begin(), library_arguments_.end());
  command.insert(command.end(), {"-Xlinker", "--dependency-file=" + depfile.string()});
  std::ignore = runner_.run(command);  // It may fail for want of objects. The real link reports any other fault.

  Strings names = read_prerequisites(depfile);
  names.insert(names.end(), library_arguments_.begin(), library_arguments_.end());
  Paths files;
  for (const std::string& name : names) {
    if (std::error_code not_a_file; fs::is_regular_file(name, not_a_file)) files.emplace_back(name);
  }
  return files;
}

bool Linker::repeat_a_definition(const Paths& objects) const {
  if (objects.size() < 2) return false;
  Strings list = {compiler_.tool("nm"), "--portability", "--defined-only"};
  list.insert(list.end(), objects.begin(), objects.end());
  const Finished listed = runner_.run(list);
  if (!listed.ok()) throw std::runtime_error("cannot read the object files: " + first_error(listed.output));
  std::set<std::string> defined;
  for (const std::string& line : split(listed.output, '\n')) {
    const Strings columns = split(line, ' ');
    if (line.ends_with(':') || columns.size() < 2) continue;
    const bool is_static_data = contains("bd", columns[1]) && columns[0].starts_with("_Z");
    if ((is_static_data || contains("BDRT", columns[1])) && !defined.insert(columns[0]).second) return true;
  }
  return false;
}

std::vector<UndefinedSymbol> Linker::link(const Paths& objects, const fs::path& module, const Strings& flags) const {
  Strings command = {compiler_.program(), "-o", module};
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), module_link_flags.begin(), module_link_flags.end());
  command.insert(command.end(), objects.begin(), objects.end());
  command.insert(command.end(), library_arguments_.begin(), library_arguments_.end());
  command.insert(command.end(), static_runtime.begin(), static_runtime.end());
  const Finished linked = runner_.run(command, "linking");
  if (linked.ok()) return {};

  const std::set<std::string> undefined = undefined_in(linked.output);
  if (undefined.empty()) throw std::runtime_error("cannot link: " + first_error(linked.output));

  Strings list = {compiler_.tool("readelf"), "--wide", "--relocs", "--syms"};
  list.insert(list.end(), objects.begin(), objects.end());
  const Finished listed = runner_.run(list);
  if (!listed.ok()) throw std::runtime_error("cannot read the object files: " + first_error(listed.output));
  const Uses uses(listed.output);
  std::vector<UndefinedSymbol> symbols;
  for (const std::string& mangled : undefined) symbols.push_back(classify(mangled, uses));
  return symbols;
}

}  // namespace ilk::tool
