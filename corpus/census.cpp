// Prints a line for each public member of a module's library that is no template and not variadic: its name, a tab,
// and why a script cannot use it, which is nothing if it can. Each overload is a member, and no enumerator is.
#include <algorithm>
#include <iostream>
#include <set>

#include <ilk/ilk.hpp>

namespace {

using ilk::Kind;
using ilk::Type;

/// What is not a member, or is one that C++ cannot use either.
constexpr std::string_view reasons_not_counted[] = {"it is a template",
                                                    "it is C variadic",
                                                    "it takes a va_list",
                                                    "it is deleted",
                                                    "its class is abstract",
                                                    "objects of its class cannot be destroyed",
                                                    "it is declared but not defined",
                                                    "it is an alias",
                                                    "it is a namespace",
                                                    "it is a base"};

/// The type that nothing describes, which this one is or is made of. Null if there is none.
const Type* opaque_in(const Type& type) {
  if (type.kind() == Kind::opaque) return &type;
  if (const Type* key = type.key(); key && opaque_in(*key)) return opaque_in(*key);
  return type.elem() ? opaque_in(*type.elem()) : nullptr;
}

/// Python makes these from its own files.
bool is_stream(const Type& type) {
  return type == ilk::type_of<std::ostream>() || type == ilk::type_of<std::istream>();
}

class Census {
 public:
  explicit Census(const ilk::Module& module) {
    for (const ilk::Skipped& skipped : module.skipped()) {
      if (skipped.reason == "it is a template") templates_.emplace(skipped.name);
    }
    add_members(module.scope());
    for (const Type* type : module.types()) {
      const bool is_the_librarys = !type->name().starts_with("std::") && !type->name().starts_with("__gnu_cxx::");
      if (type->kind() != Kind::enumeration && is_the_librarys) add_members(*type);
    }
    for (const ilk::Member* member : data_) given_.insert(opaque_in(member->type()));
    for (const ilk::Overload* function : functions_) {
      given_.insert(opaque_in(*function->result.type));
      for (const ilk::Parameter& parameter : function->parameters) {
        const bool gives_one = parameter.type->elem() && parameter.type->elem()->kind() == Kind::pointer;
        (gives_one ? given_ : taken_).insert(opaque_in(*parameter.type));
      }
    }
  }

  void print() const {
    for (const ilk::Member* member : data_)
      std::cout << member->owner().name() << "::" << member->name() << '\t' << useless(member->type()) << '\n';
    for (const ilk::Overload* function : functions_)
      std::cout << function->signature() << '\t' << fault(*function) << '\n';
  }

 private:
  void add_members(const Type& type) {
    functions_.insert(type.constructors().begin(), type.constructors().end());
    for (const ilk::Member* member : type.members()) {
      if (member->owner() != type) continue;
      if (member->kind() == ilk::MemberKind::function) {
        for (const ilk::Overload* overload : member->overloads()) {
          if (!overload->is_free_operator && !is_found_by_trying(*overload)) functions_.insert(overload);
        }
      } else if (member->kind() != ilk::MemberKind::constant || member->type().kind() != Kind::enumeration) {
        data_.push_back(member);
      }
    }
  }

  /// An operator or an instance of a template that ilk found by calling it. Such a one has no parameter names.
  [[nodiscard]] bool is_found_by_trying(const ilk::Overload& function) const {
    const auto is_unnamed = [](const ilk::Parameter& parameter) { return parameter.name.empty(); };
    const std::string signature = function.signature();
    const bool is_free_operator = function.is_static && function.name.find("operator") != std::string_view::npos;
    return std::ranges::all_of(function.parameters, is_unnamed) &&
           (is_free_operator || (function.name.ends_with('>') && !function.name.starts_with("operator")) ||
            templates_.contains(signature.substr(0, signature.find('('))));
  }

  /// An opaque value is of use as a handle, if some function takes it.
  [[nodiscard]] std::string useless(const Type& type) const {
    const Type* opaque = opaque_in(type);
    return opaque && !taken_.contains(opaque) ? "nothing can be done with a " + std::string(opaque->name()) : "";
  }

  [[nodiscard]] std::string fault(const ilk::Overload& function) const {
    for (const ilk::Parameter& parameter : function.parameters) {
      const Type* opaque = opaque_in(*parameter.type);
      if (opaque && !parameter.has_default && !given_.contains(opaque) && !is_stream(*opaque))
        return "nothing gives a " + std::string(opaque->name());
    }
    return useless(*function.result.type);
  }

  std::set<std::string> templates_;
  std::vector<const ilk::Member*> data_;
  std::set<const ilk::Overload*> functions_;
  std::set<const Type*> given_, taken_;
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return std::cerr << "usage: ilk-census MODULE\n", 2;
  const ilk::Result<ilk::Module> module = ilk::load(arguments[1]);
  if (!module) return std::cerr << module.error().message() << '\n', 1;
  Census(*module).print();
  for (const ilk::Skipped& skipped : module->skipped()) {
    const auto applies = [&](std::string_view reason) { return skipped.reason.starts_with(reason); };
    if (std::ranges::none_of(reasons_not_counted, applies)) std::cout << skipped.name << '\t' << skipped.reason << '\n';
  }
}
