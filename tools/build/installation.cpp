#include "installation.hpp"

#include <dlfcn.h>

#include <ilk/core/registry.hpp>

namespace ilk::tool {
namespace fs = std::filesystem;

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

fs::path own_library() {
  // This text lies in the library, whereas the address of an exported symbol may be that of a copy in the program.
  const char* in_library = to_string(Kind::boolean).data();
  Dl_info found{};
  if (!dladdr(in_library, &found)) throw std::runtime_error("cannot find the file of libilk");
  return fs::canonical(found.dli_fname);
}

fs::path own_include_folder() {
  const fs::path bin = own_program().parent_path();
  for (const char* relative : {ILK_TOOL_BIN_TO_INCLUDE, "../include"}) {
    if (fs::exists(bin / relative / "ilk/describe.hpp")) return fs::canonical(bin / relative);
  }
  throw std::runtime_error("cannot find ilk's headers in " + (bin / ILK_TOOL_BIN_TO_INCLUDE).string());
}

}  // namespace ilk::tool
