// The shims through which C++ reaches a run-time class's overrides: reading their outlines, and writing them out.
#pragma once

#include "source.hpp"

namespace ilk::tool {

/// What ilk/describe/cxx26/virtuals.hpp says of one polymorphic class.
struct Shim {
  struct Virtual {
    std::string name;
    std::size_t parameter_count;
    std::string qualifiers;

    bool operator==(const Virtual&) const = default;
  };

  std::string base;
  Strings ancestors;  ///< The class itself and all its bases.
  std::vector<Virtual> virtuals;

  bool operator==(const Shim&) const = default;
};

/// The outlines that compiling a description has left in its objects.
[[nodiscard]] std::vector<Shim> read_shims(const Paths& objects);

/// Drops each shim whose type_info would lack that of a base. Gives whether there were any.
bool rule_out_shims(const std::vector<Shim>& shims, const std::vector<UndefinedSymbol>& symbols, Omissions& omissions);

/// The classes of one share of the shims, and the ILK_MODULE block that describes them. It follows a preamble.
[[nodiscard]] std::string shim_source(const std::vector<Shim>& shims, const Omissions& omissions, Share share);

}  // namespace ilk::tool
