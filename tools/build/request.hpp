// What the user asked `ilk build` for.
#pragma once

#include "../text.hpp"

namespace ilk::tool {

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
  Strings libraries;
  Strings definitions;
  bool verbose = false;
};

}  // namespace ilk::tool
