// What a build leaves out because an earlier attempt did not compile or link, and why.
#pragma once

#include <map>
#include <set>

#include "diagnostics.hpp"
#include "linker.hpp"

namespace ilk::tool {

/// A place is the name that a #line directive gives to a piece of generated source, which can be dropped if it fails.
/// This one is of all that cannot.
inline const std::string own_place = "<ilk build>";
/// These begin the others.
inline const std::string type_option = "--type ";
inline const std::string generated_place = "<ilk build> ";
inline const std::string shim_place = generated_place + "the overrides of ";

/// As ilk::detail::cxx26::Omission.
struct OmittedDeclaration {
  std::string ticket;
  std::string name;
  std::string reason;
  bool is_of_shim = false;
};

/// Something that ilk gives up doing with a type or an instance. The compiler reports a fault in a type only for its
/// first use, so without this it would take an attempt for each member that mentions the type.
struct Restriction {
  std::string name;
  std::string reason;
  std::string place;
  std::string source;  ///< A specialisation that brings it about.
};

/// Whether the error arose in generated source, and not in the user's headers by themselves.
[[nodiscard]] bool comes_from_describing(const Diagnostic& error);

class Omissions {
 public:
  /// Leaves out the causes of the errors, which are listed for each source. Gives whether it found any. Throws if one
  /// is a mistake on the command line.
  bool blame(const std::vector<std::vector<Diagnostic>>& reports);
  /// Leaves out what cannot do without these symbols. Gives whether there was anything.
  bool rule_out(const std::vector<UndefinedSymbol>& symbols);
  /// Gives false if the place had been dropped already.
  bool drop(const std::string& place, const std::string& reason) { return dropped_.try_emplace(place, reason).second; }

  /// For the sources that have no shims, which then need not be compiled again when only a shim has failed.
  [[nodiscard]] Omissions apart_from_shims() const;

  [[nodiscard]] const std::vector<OmittedDeclaration>& declarations() const { return declarations_; }
  [[nodiscard]] std::vector<Restriction> restrictions() const;
  /// Null for a place that stays.
  [[nodiscard]] const std::string* reason_to_drop(const std::string& place) const;

 private:
  /// What has been given up on a type.
  struct Limits {
    std::set<std::string> operations;  ///< As flags of a lifecycle.
    std::string operations_error;
    std::string shape_error;
    std::string definition_error;
  };

  bool blame(const Diagnostic& error, const std::map<std::string, Limits>& earlier);
  bool limit(const Diagnostic& error, std::size_t depth, const std::map<std::string, Limits>& earlier);
  bool omit(OmittedDeclaration declaration);

  std::vector<OmittedDeclaration> declarations_;
  std::map<std::string, Limits> limits_;
  std::map<std::string, std::string> bodiless_;  // The errors of function instances that lose their definitions.
  std::map<std::string, std::string> dropped_;
};

}  // namespace ilk::tool
