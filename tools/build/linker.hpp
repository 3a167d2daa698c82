// Everything that the tool knows about the linker: finding libraries, its options and its messages.
#pragma once

#include "compiler.hpp"

namespace ilk::tool {

/// Something that the module uses and that nothing defines.
struct UndefinedSymbol {
  std::string mangled;
  std::string name;  ///< As C++ spells it.
  bool is_function = false;
  /// The qualified name of what cannot be described without it, or empty if a stand-in will do. Address 0 is no
  /// stand-in for a vtable, which would be used unchecked, or for a hidden or thread-local variable, which cannot
  /// have it.
  std::string rules_out;
};

class Linker {
 public:
  /// Finds each -l library: in the -L folders, then among the compiler's and the system's, the system's first if
  /// `prefer_system`.
  Linker(const Request& request, const Compiler& compiler, const Runner& runner, bool prefer_system);

  /// The flags and the paths of the libraries, in the order of the command line.
  [[nodiscard]] const Strings& arguments() const { return library_arguments_; }

  /// Every file that the linker reads for those arguments, including any that only a flag or a script leads it to.
  [[nodiscard]] Paths inputs(const Workspace& workspace) const;

  /// Whether two of the objects each have their own copy of something that a header defines, and of which there must be
  /// one: a static variable, a class in an unnamed namespace, or a function that is not inline.
  [[nodiscard]] bool repeat_a_definition(const Paths& objects) const;

  /// Links `module`, unless symbols are undefined: then it gives those. Throws for any other failure.
  [[nodiscard]] std::vector<UndefinedSymbol> link(const Paths& objects, const std::filesystem::path& module,
                                                  const Strings& flags = {}) const;

 private:
  const Compiler& compiler_;
  const Runner& runner_;
  Strings library_arguments_;
};

}  // namespace ilk::tool
