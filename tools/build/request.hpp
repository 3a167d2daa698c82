// What the user asked `ilk build` for.
#pragma once

#include "../text.hpp"

namespace ilk::tool {

/// One -l, --pkg or --ldflag. Their order decides what a link does.
struct LinkOption {
  enum Kind { library, package, flag } kind;
  std::string text;
};

/// The options as they were typed.
struct Request {
  Strings headers;
  std::string output;
  Strings from;
  Strings namespaces;
  Strings types;
  Strings excluded;
  Strings sources;  ///< --with
  Strings include_folders;
  Strings library_folders;
  Strings definitions;
  Strings compiler_flags;
  std::vector<LinkOption> link_options;
  std::string depfile;
  unsigned jobs = 0;  ///< 0 is one for each processor.
  bool reloadable = false;
  bool dry_run = false;
  bool verbose = false;
};

}  // namespace ilk::tool
