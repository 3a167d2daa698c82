#include "omissions.hpp"

#include <algorithm>

namespace ilk::tool {
namespace {

/// Whether an instance, as the compiler prints it, is of this function template of ilk's.
bool is_instance_of(std::string_view instance, const std::string& function) {
  return contains(instance.substr(0, instance.find("[with ")), "ilk::detail::" + function + "(");
}

bool is_ilks(std::string_view instance) { return contains(instance.substr(0, instance.find('<')), "ilk::"); }

/// The user's or the standard library's class that ilk was instantiating when the error came, if any.
std::string failed_class(const Diagnostic& error) {
  const auto ilks = std::ranges::find_if(error.instances, is_ilks);
  if (ilks == error.instances.begin() || ilks == error.instances.end()) return "";
  const std::string& instance = ilks[-1];
  const std::string name = instance.substr(instance.find(' ') + 1);
  const bool is_class = instance.starts_with("struct ") || instance.starts_with("class ");
  const bool is_trait = name.starts_with("std::is_") || name.starts_with("std::_");
  return is_class && !is_trait ? instance : "";
}

/// The lifecycle flags that could be at fault in the instance at `depth`, in the order in which to give them up.
Strings suspect_operations(const Diagnostic& error, std::size_t depth) {
  const std::string& instance = error.instances[depth];
  if (is_instance_of(instance, "construct_object")) return {"ILK_CAN_CONSTRUCT"};
  if (is_instance_of(instance, "destroy_object")) return {"ilk::detail::all_claims"};
  if (!is_instance_of(instance, "manage_object")) return {};
  if (depth > 0 && contains(error.instances[depth - 1], "::operator=(")) {
    return {"ILK_CAN_COPY_ASSIGN", "ILK_CAN_MOVE_ASSIGN"};
  }
  return {"ILK_CAN_COPY", "ILK_CAN_MOVE", "ILK_CAN_COPY_ASSIGN | ILK_CAN_MOVE_ASSIGN", "ilk::detail::all_claims"};
}

/// The qualified name of a function that the compiler has printed, or of the one that it is the thunk of.
std::string function_name(std::string_view declaration) {
  if (contains(declaration, " function = ^^")) return std::string(between(declaration, " function = ^^", "("));
  const std::string_view head = declaration.substr(0, declaration.find('('));
  return std::string(head.substr(head.find_last_of(" *&") + 1));
}

/// Declares a specialisation for an instance such as "int Box<T>::f() [with T = long]", which leaves it undefined.
std::string bodiless_source(const std::string& instance, const std::string& exceptions) {
  std::string before;
  std::string after;
  const std::size_t list = instance.find(" [with ");
  for (const std::string& binding : split(instance.substr(list + 6, instance.size() - list - 7), ';')) {
    const Strings words = split(binding.substr(0, binding.find(" = ")), ' ');
    if (words.empty() || contains(words.back(), "::")) continue;  // It explains an alias.
    std::string value = without(between(binding, " = ", "\n"), "{anonymous}::");
    if (words.size() == 1) value = "std::type_identity_t<" + value + ">";
    before += "#define " + words.back() + " " + value + "\n";
    after += "\n#undef " + words.back();
  }
  return before + "template <> " + without(instance.substr(0, list), "virtual ") + exceptions + ";" + after;
}

std::string does_not_compile(std::string_view what, const std::string& message) {
  return std::string(what) + " does not compile: " + message;
}

}  // namespace

bool comes_from_describing(const Diagnostic& error) {
  return error.origin.starts_with(own_place) || error.origin.starts_with(type_option);
}

bool Omissions::blame(const std::vector<std::vector<Diagnostic>>& reports) {
  const std::vector<Restriction> restricted = restrictions();
  const std::size_t before = declarations_.size() + dropped_.size();
  const std::map<std::string, Limits> earlier = limits_;
  for (const std::vector<Diagnostic>& errors : reports) {
    // A class that failed stays broken in the compiler, so that later errors may fall on innocent declarations.
    bool is_tainted = false;
    for (const Diagnostic& error : errors) {
      const bool breaks_class = !failed_class(error).empty();
      if (breaks_class || !is_tainted) blame(error, earlier);
      is_tainted |= breaks_class || error.file.starts_with(generated_place);
    }
  }
  return declarations_.size() + dropped_.size() > before ||
         !std::ranges::equal(restrictions(), restricted, {}, &Restriction::source, &Restriction::source);
}

/// Takes the narrowest remedy that an earlier attempt has not tried.
bool Omissions::blame(const Diagnostic& error, const std::map<std::string, Limits>& earlier) {
  const std::string reason = does_not_compile("it", error.message);
  for (std::size_t depth = 0; depth < error.instances.size(); ++depth) {
    if (limit(error, depth, earlier)) return true;
    const std::string ticket = template_argument(error.instances[depth], "ticket");
    if (!ticket.empty() && is_ilks(error.instances[depth])) {
      return omit({ticket, "", reason, error.origin.starts_with(shim_place)});
    }
  }
  if (error.origin.starts_with(type_option) && std::ranges::none_of(error.instances, is_ilks)) {
    throw std::runtime_error(error.line);
  }
  if (comes_from_describing(error) && error.origin != own_place) return drop(error.origin, reason);
  // A vtable instantiates its functions with no trace of what needed it.
  if (!error.instances.empty() && contains(error.instances.back(), " [with ") && !is_ilks(error.instances.back())) {
    return bodiless_.try_emplace(error.instances.back(), error.message).second;
  }
  // Errors in making machine code come with no trace.
  return !error.functions.empty() && omit({"0", function_name(error.functions.back()), reason});
}

bool Omissions::limit(const Diagnostic& error, std::size_t depth, const std::map<std::string, Limits>& earlier) {
  const std::string& instance = error.instances[depth];
  const bool is_failed_class = !instance.empty() && instance == failed_class(error);
  const std::string type = without(
      is_failed_class ? instance.substr(instance.find(' ') + 1) : template_argument(instance, "T"), "{anonymous}::");
  if (type.empty() || reason_to_drop(generated_place + type)) return false;
  const Limits tried = earlier.contains(type) ? earlier.at(type) : Limits{};

  if (is_failed_class && tried.definition_error.empty()) {
    if (limits_[type].definition_error.empty()) limits_[type].definition_error = error.message;
    return true;
  }
  if (is_instance_of(instance, "make_type_record") && tried.shape_error.empty()) {
    if (limits_[type].shape_error.empty()) limits_[type].shape_error = error.message;
    return true;
  }
  for (const std::string& operation : suspect_operations(error, depth)) {
    if (tried.operations.contains(operation)) continue;
    if (limits_[type].operations.insert(operation).second) limits_[type].operations_error = error.message;
    return true;
  }
  return false;
}

bool Omissions::omit(OmittedDeclaration declaration) {
  const auto is_same = [&](const OmittedDeclaration& known) {
    return known.ticket == declaration.ticket && known.name == declaration.name;
  };
  if (std::ranges::any_of(declarations_, is_same)) return false;
  declarations_.push_back(std::move(declaration));
  return true;
}

bool Omissions::rule_out(const std::vector<UndefinedSymbol>& symbols) {
  bool found = false;
  for (const UndefinedSymbol& symbol : symbols) {
    const std::string reason = "no definition was found for " + (symbol.name == symbol.rules_out ? "it" : symbol.name);
    if (symbol.rules_out.empty() || !omit({"0", symbol.rules_out, reason})) continue;
    say("warning: leaving out " + symbol.rules_out + ": " + reason);
    found = true;
  }
  return found;
}

Omissions Omissions::apart_from_shims() const {
  Omissions others = *this;
  std::erase_if(others.declarations_, [](const OmittedDeclaration& declaration) { return declaration.is_of_shim; });
  return others;
}

std::vector<Restriction> Omissions::restrictions() const {
  std::vector<Restriction> restrictions;
  for (const auto& [type, limits] : limits_) {
    const std::string place = generated_place + type;
    if (reason_to_drop(place)) continue;
    if (!limits.definition_error.empty()) {
      // It becomes an incomplete type, which the front end knows to keep clear of.
      restrictions.push_back(
          {type, does_not_compile("it", limits.definition_error), place, "template <> struct " + type + ";"});
    }
    if (!limits.shape_error.empty()) {
      restrictions.push_back({type, does_not_compile("access to its contents", limits.shape_error), place,
                              "template <> struct ilk::detail::Adapter<" + type + "> {};"});
    }
    if (!limits.operations.empty()) {
      restrictions.push_back({type, does_not_compile("making, copying or destroying one", limits.operations_error),
                              place,
                              "template <class... Open> constexpr std::uint32_t ilk::detail::false_claims<" + type +
                                  ", Open...> = ilk::detail::find_false_claims<" + type + ", Open...>() | " +
                                  join({limits.operations.begin(), limits.operations.end()}, " | ") + ";"});
    }
  }
  for (const auto& [instance, message] : bodiless_) {
    // The compiler does not print noexcept, so that is the second guess.
    for (const std::string exceptions : {"", " noexcept"}) {
      const std::string place = generated_place + instance + exceptions;
      if (reason_to_drop(place)) continue;
      restrictions.push_back({instance, does_not_compile("it", message), place, bodiless_source(instance, exceptions)});
      break;
    }
  }
  return restrictions;
}

const std::string* Omissions::reason_to_drop(const std::string& place) const {
  const auto found = dropped_.find(place);
  return found == dropped_.end() ? nullptr : &found->second;
}

}  // namespace ilk::tool
