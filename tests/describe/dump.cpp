#include "dump.hpp"

#include <sstream>

#include "unit.hpp"

namespace {

void print_flag(std::ostream& out, bool is_set, const char* name) {
  if (is_set) out << ' ' << name;
}

void print(std::ostream& out, const ilk::Metadata& notes) {
  if (!notes.doc.empty()) out << " doc=" << notes.doc;
  if (!notes.rename.empty()) out << " rename=" << notes.rename;
  for (const std::string_view name : notes.former_names) out << " former=" << name;
  print_flag(out, notes.skip, "skip");
  print_flag(out, notes.read_only, "read_only");
  print_flag(out, notes.adopts, "adopts");
  print_flag(out, notes.owned, "owned");
  if (notes.has_range()) out << ' ' << notes.minimum.as<int>().value() << ".." << notes.maximum.as<int>().value();
  if (const Unit* unit = notes.find<Unit>()) out << " unit=" << unit->symbol;
}

void print(std::ostream& out, const ilk::Overload& overload) {
  out << "    " << overload.result.spelling() << ' ' << overload.signature();
  print_flag(out, overload.is_static, "static");
  print_flag(out, overload.is_lvalue_only, "&");
  print_flag(out, overload.is_rvalue_only, "&&");
  print_flag(out, overload.is_virtual, "virtual");
  print_flag(out, overload.is_explicit, "explicit");
  print_flag(out, overload.is_conversion, "conversion");
  print(out, *overload.metadata);
  for (const ilk::Parameter& parameter : overload.parameters) print(out << " |", *parameter.metadata);
  out << '\n';
}

void print(std::ostream& out, const ilk::Member& member) {
  out << "  " << to_string(member.kind()) << ' ' << member.name() << ": " << member.type().name();
  if (member.kind() == ilk::MemberKind::field) out << " at " << member.offset() << " bits " << member.bit_width();
  print_flag(out, member.is_static(), "static");
  print_flag(out, member.is_read_only(), "const");
  print(out, member.metadata());
  out << '\n';
  for (const ilk::Overload* overload : member.overloads()) print(out, *overload);
}

void print(std::ostream& out, const ilk::Type& type) {
  out << to_string(type.kind()) << ' ' << type.name() << " size " << type.size() << " align " << type.align()
      << " lifecycle " << type.lifecycle().flags;
  print_flag(out, type.is_polymorphic(), "polymorphic");
  print_flag(out, type.has_hidden_state(), "hidden");
  print(out, type.metadata());
  out << '\n';
  for (const ilk::Base& base : type.bases()) {
    out << "  base " << base.type->name() << (base.is_virtual() ? " virtual" : " at " + std::to_string(base.offset))
        << '\n';
  }
  for (const ilk::Enumerator& enumerator : type.enumerators()) {
    print(out << "  " << enumerator.name << " = " << enumerator.value, *enumerator.metadata);
    out << '\n';
  }
  for (const ilk::Overload* constructor : type.constructors()) print(out, *constructor);
  for (const ilk::Member* member : type.members()) print(out, *member);
}

}  // namespace

std::string dump(const ilk::Module& module, const std::string& scope) {
  std::ostringstream out;
  for (const ilk::Type* type : module.types()) print(out, *type);
  for (const ilk::Alias& alias : module.aliases()) out << alias.name << " = " << alias.type->name() << '\n';
  for (const ilk::Member* member : module.scope().members()) print(out, *member);

  std::string text = out.str();
  for (std::size_t at = 0; (at = text.find(scope + "::", at)) != std::string::npos;) text.erase(at, scope.size() + 2);
  return text;
}
