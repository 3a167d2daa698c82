#include "shims.hpp"

#include <algorithm>

namespace ilk::tool {
namespace {

constexpr std::string_view outline_mark = "ilk shim of ";

Shim parse_outline(std::string_view outline) {
  Shim shim{std::string(between(outline, outline_mark, "\n")), {}, {}};
  for (const std::string& line : split(outline, '\n')) {
    if (line.starts_with("base ")) shim.ancestors.emplace_back(between(line, "base ", "\n"));
    if (!line.starts_with("virtual ")) continue;
    shim.virtuals.push_back({line.substr(line.rfind(';') + 1), between(line, "virtual ", ";").size(),
                             std::string(between(line, ";", ";"))});
  }
  return shim;
}

std::string override_source(const Shim::Virtual& function, const std::string& index) {
  const std::string types = "IlkOverride<" + index + ">::";
  Strings parameters;
  Strings arguments;
  for (std::size_t position = 0; position < function.parameter_count; ++position) {
    arguments.push_back("ilk_" + std::to_string(position));
    parameters.push_back(types + "Parameter<" + std::to_string(position) + "> " + arguments.back());
  }
  const bool is_conversion = function.name.starts_with("operator ") && function.name != "operator co_await";
  const std::string head = is_conversion ? "operator " + types + "Result" : types + "Result " + function.name;
  return "  " + head + "(" + join(parameters, ", ") + ")" + function.qualifiers + " override { return ilk_call<" +
         index + ">(" + join(arguments, ", ") + "); }\n";
}

struct ShimSource {
  std::string classes;
  std::string block;
};

void add_shim(const Shim& shim, const Omissions& omissions, ShimSource& source) {
  const std::string place = shim_place + shim.base;
  if (const std::string* reason = omissions.reason_to_drop(place)) {
    source.block += skipped_line(place.substr(generated_place.size()), *reason);
    return;
  }
  const std::string name = "IlkShim" + std::to_string(std::hash<std::string>()(shim.base));
  source.classes += line_directive(place) + "struct " + name +
                    " final : ilk::detail::cxx26::GeneratedShim<::" + shim.base +
                    "> {\n  using GeneratedShim::GeneratedShim;\n";
  Strings arguments = {"IlkSelection", name};
  for (std::size_t number = 0; number < shim.virtuals.size(); ++number) {
    const std::string index = std::to_string(number);
    const std::string its_place = place + ", number " + index;
    if (const std::string* reason = omissions.reason_to_drop(its_place)) {
      source.block += skipped_line("the override of " + shim.base + "::" + shim.virtuals[number].name, *reason);
    } else {
      source.classes += line_directive(its_place) + override_source(shim.virtuals[number], index);
      arguments.push_back(index);
    }
  }
  source.classes += line_directive(place) + "};\n";
  source.block +=
      line_directive(place) + "  ilk::detail::cxx26::add_shim<" + join(arguments, ", ") + ">(ilk_builder);\n";
}

}  // namespace

std::vector<Shim> read_shims(const Paths& objects) {
  std::vector<Shim> shims;
  for (const std::filesystem::path& object : objects) {
    const std::string bytes = read_file(object);
    for (std::size_t at = 0; (at = bytes.find(outline_mark, at + 1)) != std::string::npos;) {
      Shim shim = parse_outline(&bytes[at]);
      if (!shim.ancestors.empty() && std::ranges::count(shims, shim.base, &Shim::base) == 0)
        shims.push_back(std::move(shim));
    }
  }
  std::ranges::sort(shims, {}, &Shim::base);
  return shims;
}

bool rule_out_shims(const std::vector<Shim>& shims, const std::vector<UndefinedSymbol>& symbols, Omissions& omissions) {
  bool found = false;
  for (const UndefinedSymbol& symbol : symbols) {
    const std::string_view type = between(symbol.name, "typeinfo for ", "\n");
    for (const Shim& shim : shims) {
      if (std::ranges::count(shim.ancestors, type) == 0) continue;
      found |= omissions.drop(shim_place + shim.base, "no definition was found for " + symbol.name);
    }
  }
  return found;
}

std::string shim_source(const std::vector<Shim>& shims, const Omissions& omissions, Share share) {
  ShimSource source;
  for (const Shim& shim : share.of(shims)) add_shim(shim, omissions, source);
  // The unnamed namespace gives each generation of a reloaded module shims of its own.
  return "namespace {\n" + source.classes + line_directive(own_place) + "}\nILK_MODULE(ilk_shims_" +
         std::to_string(share.number) + ", ilk_builder) {\n" + source.block + line_directive(own_place) + "}\n";
}

}  // namespace ilk::tool
