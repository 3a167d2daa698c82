// How a stub names types: the module's own, Python's, and those that C++ types become.
#pragma once

#include <map>
#include <set>
#include <string>

#include <ilk/python/names.hpp>

#include "../text.hpp"

namespace ilk::tool {

using NameSet = std::set<std::string, std::less<>>;

/// A C++ member may be called `int`, `property` or by its namespace's name, and would then hide that name in the body
/// of its class. So every name is asked for here, and one that is hidden comes back as a private alias.
class Annotations {
 public:
  /// `root` is what the stub's top level holds.
  explicit Annotations(const python::Scope& root);

  /// Sets the names that the class being written declares, and gives the previous ones.
  NameSet enter(NameSet names) { return std::exchange(local_, std::move(names)); }

  /// A name from one of Python's modules, which is imported if need be.
  std::string imported(const std::string& module, const std::string& name);
  std::string builtin(const std::string& name) { return imported("builtins", name); }
  std::string typing(const std::string& name) { return imported("typing", name); }
  std::string from_ilk(const std::string& name) { return imported("", "ilk") + "." + name; }

  [[nodiscard]] bool declares(const Type& type) const { return paths_.contains(&type); }
  /// The class or the enum that the stub declares for `type`.
  std::string declared(const Type& type);

  /// What Python gets for a value of `type`.
  std::string given(const Type& type);
  /// What Python may pass or assign for one.
  std::string taken(PassedType passed);

  /// The lines that define the names given out so far. The first go before the stub's body, and the others after it.
  [[nodiscard]] Strings imports() const;
  [[nodiscard]] const NameSet& aliases() const { return aliases_; }

 private:
  void add_paths(const python::Scope& scope, const std::string& prefix);
  [[nodiscard]] std::string alias_for(const std::string& name) const;
  std::string spell(const Type& type, bool is_taken);
  std::string spell_container(const Type& type, bool is_taken);
  std::string spell_function(const Type& type, bool is_taken);

  std::map<const Type*, std::string> paths_;
  NameSet top_level_;
  NameSet local_;
  NameSet everywhere_;
  std::map<std::string, NameSet> imports_;  // By module; "" holds whole modules.
  NameSet aliases_;
};

/// The union of annotations, which may be unions themselves, with each member once and None last.
[[nodiscard]] std::string either(const Strings& annotations);

}  // namespace ilk::tool
