#include "stubs.hpp"

#include <algorithm>
#include <iostream>

#include <ilk/classes/shim_methods.hpp>

#include "literals.hpp"
#include "signatures.hpp"

namespace ilk::tool {
namespace {

using python::Scope;

constexpr std::string_view stub_heading = R"(# Written by `ilk stubs`. Each C++ namespace appears as a class.
# In C++ a member may hide an unrelated one of a base, and overloads may differ in ways that Python's types do not.
# mypy: disable-error-code="assignment, override, overload-overlap, overload-cannot-match"
)";

/// For a line that mypy may object to under its catch-all code, which is too wide to turn off for the file.
constexpr std::string_view excuse = "  # type: ignore[misc, unused-ignore]";

/// The bases that the stub declares, looking through those that it does not; or, if `all`, every such ancestor.
void add_ancestors(std::vector<const Type*>& found, const Type& type, const Annotations& annotations, bool all) {
  for (const Base& base : type.bases()) {
    if (std::ranges::count(found, base.type)) continue;
    const bool is_declared = annotations.declares(*base.type);
    if (is_declared) found.push_back(base.type);
    if (all || !is_declared) add_ancestors(found, *base.type, annotations, all);
  }
}

/// Some C++ hierarchies have no linearisation in Python. Any has one if each class with several bases lists all its
/// ancestors, in an order that is the same for every class.
std::vector<const Type*> stub_bases(const Type& type, const Annotations& annotations) {
  const auto ancestors = [&](const Type& of, bool all) {
    std::vector<const Type*> found;
    add_ancestors(found, of, annotations, all);
    return found;
  };
  std::vector<const Type*> bases = ancestors(type, false);
  if (bases.size() < 2) return bases;
  bases = ancestors(type, true);
  std::ranges::sort(bases, {},
                    [&](const Type* base) { return std::pair(-std::ssize(ancestors(*base, true)), base->name()); });
  return bases;
}

/// Whether a base has a variable, a constant or a field of the member's name, which mypy may take for final.
bool hides_data(const Member& member, const std::vector<const Type*>& bases) {
  return std::ranges::any_of(bases, [&](const Type* base) {
    const Member* hidden = base->find_member(member.name());
    return hidden && hidden->kind() != MemberKind::function;
  });
}

bool is_pure(const Member& member) {
  return std::ranges::any_of(member.overloads(), [](const Overload* each) { return each->is_pure; });
}

class StubWriter {
 public:
  StubWriter(const Module& module, const Scope& root)
      : annotations_(root), free_operators_(python::free_operators(module)) {
    for (const Scope& child : root.children) write_declaration(child);
  }

  [[nodiscard]] std::string text() const {
    std::string aliases;
    for (const std::string& alias : annotations_.aliases()) aliases += alias + "\n";
    return std::string(stub_heading) + "\n" + join(annotations_.imports(), "\n") + "\n" + body_ +
           (aliases.empty() ? "" : "\n" + aliases);
  }

 private:
  enum class Receiver { instance, abstract_instance, none };

  void line(std::string_view text) { body_.append(indent_).append(text) += '\n'; }
  void write_doc(std::string_view doc) {
    if (!doc.empty()) line(docstring(doc, indent_));
  }

  /// Writes a class statement whose body declares `names` and is written by `write_body`.
  void write_class(const std::string& heading, NameSet names, std::string_view doc, const auto& write_body) {
    if (!body_.ends_with(":\n") && !body_.ends_with("\n\n")) body_ += '\n';
    line("class " + heading);
    NameSet outer = annotations_.enter(std::move(names));
    indent_ += "    ";
    const std::size_t start = body_.size();
    write_doc(doc);
    write_body();
    if (body_.size() == start) line("...");
    indent_.resize(indent_.size() - 4);
    annotations_.enter(std::move(outer));
    if (!body_.ends_with("\n\n")) body_ += '\n';
  }

  void write_def(const std::string& name, const Signature& signature, Receiver receiver,
                 std::string_view comment = {}) {
    Strings parameters = signature.parameters;
    std::string self = "self";
    while (std::ranges::any_of(parameters, [&](const std::string& each) { return each.starts_with(self + ":"); }))
      self += '_';
    if (receiver != Receiver::none) parameters.insert(parameters.begin(), self);
    if (receiver == Receiver::abstract_instance)
      line("@" + annotations_.imported("abc", "abstractmethod") + std::string(comment));
    if (receiver == Receiver::none && !indent_.empty())
      line("@" + annotations_.builtin("staticmethod") + std::string(comment));
    const std::string def = "def " + name + "(" + join(parameters, ", ") + ") -> " + signature.result + ":";
    line(def + (signature.doc.empty() ? " ..." : "") + std::string(comment));
    if (!signature.doc.empty()) line("    " + docstring(signature.doc, indent_ + "    "));
  }

  void write_function(const std::string& name, const Signatures& signatures, Receiver receiver,
                      std::string_view comment = {}) {
    for (const Signature& signature : signatures) {
      if (signatures.size() > 1) line("@" + annotations_.typing("overload") + std::string(comment));
      write_def(name, signature, receiver, comment);
    }
  }

  void write_field(const std::string& name, const Member& field, std::string_view comment) {
    const std::string given = annotations_.given(field.type());
    const std::string taken = field.is_read_only() ? "" : annotations_.taken({&field.type(), Passing::value});
    if (given == taken) {
      line(name + ": " + given + std::string(comment));
      return write_doc(field.metadata().doc);
    }
    line("@" + annotations_.builtin("property") + std::string(comment));
    write_def(name, {{}, given, field.metadata().doc}, Receiver::instance, comment);
    if (field.is_read_only()) return;
    line("@" + name + ".setter");
    write_def(name, {{"value: " + taken}, "None"}, Receiver::instance);
  }

  void write_variable(const std::string& name, const Member& variable, std::string_view comment) {
    std::string annotation = annotations_.given(variable.type());
    if (variable.is_read_only()) {
      annotation = annotations_.typing("Final") + "[" + annotation + "]";
    } else if (!indent_.empty()) {
      annotation = annotations_.typing("ClassVar") + "[" + annotation + "]";
    }
    if (variable.kind() == MemberKind::constant) {
      const Value value = variable.get(View()).value();
      if (const auto text = expression(value, annotations_)) annotation += " = " + *text;
    }
    line(name + ": " + annotation + std::string(comment));
    write_doc(variable.metadata().doc);
  }

  void write_member(const std::string& name, const Member& member, bool in_abstract_class = false,
                    std::string_view comment = {}) {
    if (member.kind() == MemberKind::function) {
      const bool is_static =
          std::ranges::all_of(member.overloads(), [](const Overload* each) { return each->is_static; });
      write_function(name, function_signatures(member.overloads(), annotations_),
                     is_static                              ? Receiver::none
                     : in_abstract_class && is_pure(member) ? Receiver::abstract_instance
                                                            : Receiver::instance,
                     comment);
    } else if (member.is_static()) {
      write_variable(name, member, comment);
    } else {
      write_field(name, member, comment);
    }
  }

  void write_enum(const Scope& scope) {
    const Type& type = *scope.type;
    const Strings names = python::enumerator_names(type);
    const std::string base = annotations_.imported("enum", "IntEnum");
    write_class(scope.name + "(" + base + "):" + std::string(names.empty() ? excuse : ""), {}, type.metadata().doc,
                [&] {
                  for (std::size_t at = 0; at < names.size(); ++at) {
                    line(names[at] + " = " + literal(type, type.enumerators()[at]));
                    write_doc(type.enumerators()[at].metadata->doc);
                  }
                });
  }

  void write_protocols(const Type& type, const Type* parent) {
    using enum python::Protocol::Form;
    const auto inherited = parent ? python::protocols(*parent, free_operators_) : std::vector<python::Protocol>();
    for (const python::Protocol& protocol : python::protocols(type, free_operators_)) {
      const auto same = std::ranges::find(inherited, protocol.name, &python::Protocol::name);
      if (same != inherited.end() && same->overloads == protocol.overloads) continue;
      // mypy wants `a += b` and `b + a` to agree with `a + b`, which C++ does not.
      write_function(protocol.name, protocol_signatures(protocol, annotations_), Receiver::instance,
                     protocol.form == in_place || protocol.form == reflected ? excuse : "");
    }
  }

  /// Those that a subclass can call. Only their names are known.
  void write_protected_methods(const Type& type) {
    for (const std::string_view name : protected_methods(type)) {
      if (type.find_member(name)) continue;
      const std::string any = annotations_.typing("Any");
      write_def(python::identifier(name), {{"*args: " + any, "**kwargs: " + any}, any}, Receiver::instance);
    }
  }

  void write_struct(const Scope& scope) {
    const Type& type = *scope.type;
    const std::vector<const Type*> bases = stub_bases(type, annotations_);
    const Type* const parent = bases.size() == 1 ? bases[0] : nullptr;
    std::vector<python::NamedMember> members = python::named_members(type);
    std::erase_if(members, [&](const python::NamedMember& each) {
      const Member* inherited = parent ? parent->find_member(each.member->name()) : nullptr;
      return inherited && inherited->owner() == each.member->owner() && !is_pure(*inherited);
    });

    Strings base_names;
    for (const Type* base : bases) base_names.push_back(annotations_.declared(*base));
    if (bases.empty()) base_names.push_back(annotations_.from_ilk("Object"));
    NameSet names;
    for (const python::NamedMember& member : members) names.insert(member.name);
    const NameSet member_names = names;
    for (const Scope& child : scope.children) names.insert(child.name);

    const std::string heading =
        scope.name + "(" + join(base_names, ", ") + "):" + std::string(bases.size() > 1 ? excuse : "");
    write_class(heading, std::move(names), type.metadata().doc, [&] {
      for (const Scope& child : scope.children) {
        if (!member_names.contains(child.name)) write_declaration(child);
      }
      write_function("__init__", constructor_signatures(type, annotations_), Receiver::instance);
      for (const auto& [name, member] : members)
        write_member(name, *member, type.is_abstract(), hides_data(*member, bases) ? excuse : "");
      write_protected_methods(type);
      write_protocols(type, parent);
    });
  }

  void write_declaration(const Scope& scope) {
    if (scope.member) {
      write_member(scope.name, *scope.member);
    } else if (scope.is_alias) {
      line(scope.name + ": " + annotations_.typing("TypeAlias") + " = " +
           (annotations_.declares(*scope.type) ? annotations_.declared(*scope.type) : annotations_.given(*scope.type)));
    } else if (!scope.type) {
      NameSet names;
      for (const Scope& child : scope.children) names.insert(child.name);
      write_class(scope.name + ":", std::move(names), {}, [&] {
        for (const Scope& child : scope.children) write_declaration(child);
      });
    } else if (scope.type->kind() == Kind::enumeration) {
      write_enum(scope);
    } else {
      write_struct(scope);
    }
  }

  Annotations annotations_;
  std::vector<const Overload*> free_operators_;
  std::string body_;
  std::string indent_;
};

const Scope& find_namespace(const Scope& global, const std::string& name) {
  const Scope* scope = &global;
  for (const std::string_view part : python::split_scopes(name)) {
    const auto is_namespace = [](const Scope& each) { return !each.type && !each.member; };
    const auto found = std::ranges::find(scope->children, python::identifier(part), &Scope::name);
    if (found == scope->children.end() || !is_namespace(*found)) {
      Strings known;
      for (const Scope& child : scope->children) {
        if (is_namespace(child)) known.push_back(child.name);
      }
      throw std::runtime_error(global.name + " has no namespace \"" + name + "\"" + did_you_mean(part, known));
    }
    scope = &*found;
  }
  return *scope;
}

}  // namespace

void print_stubs(const std::string& file, const std::string& root) {
  const Module module = load(file).value();
  const Scope global = python::global_scope(module);
  std::cout << StubWriter(module, root.empty() ? global : find_namespace(global, root)).text();
}

}  // namespace ilk::tool
