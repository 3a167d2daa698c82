// The names of types that no description has named.
#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "core/type_state.hpp"

namespace ilk::detail {
namespace {

std::string name_from_key(const std::type_info& key) {
  const std::string wrapped = demangle(key.name());  // IlkKey<...>
  const std::size_t first = wrapped.find('<') + 1;
  return wrapped.substr(first, wrapped.find_last_not_of(' ', wrapped.size() - 2) + 1 - first);
}

std::string list(std::span<const PassedType> parts) {
  std::string text;
  for (const PassedType& part : parts) text.append(text.empty() ? "" : ", ").append(part.spelling());
  return text;
}

std::string elem_name(const Type& type) {
  const std::string name(type.elem()->name());
  if (!type.is_elem_const()) return name;
  return name.ends_with('*') ? name + " const" : "const " + name;
}

std::string duration_name(const Type& type, const TimeUnit& unit) {
  struct Known {
    std::int64_t numerator, denominator;
    const char* name;
  };
  for (const Known known : {Known{1, 1'000'000'000, "nanoseconds"},
                            {1, 1'000'000, "microseconds"},
                            {1, 1000, "milliseconds"},
                            {1, 1, "seconds"},
                            {60, 1, "minutes"},
                            {3600, 1, "hours"},
                            {86400, 1, "days"}}) {
    if (type.kind() == Kind::int64 && unit.numerator == known.numerator && unit.denominator == known.denominator) {
      return std::string("std::chrono::") + known.name;
    }
  }
  return "std::chrono::duration<" + std::string(to_string(type.kind())) + ", std::ratio<" +
         std::to_string(unit.numerator) + ", " + std::to_string(unit.denominator) + ">>";
}

std::string function_name(const Type& type, const char* wrapper) {
  const std::string result = type.results().empty() ? "void" : list(type.results());
  const std::string parameters = "(" + list(type.parameters()) + ")";
  if (wrapper) return wrapper + ("<" + result + parameters + ">");
  return result + "(*)" + parameters + (type.has_shape(ILK_SHAPE_NOEXCEPT) ? " noexcept" : "");
}

/// An array of arrays has its own length first.
std::string c_array_name(const Type& type) {
  std::string name = elem_name(type);
  const bool is_nested = type.elem()->len() != 0 && name.ends_with(']');
  return name.insert(is_nested ? name.find('[', name.rfind('>') + 1) : name.size(),
                     "[" + std::to_string(type.len()) + "]");
}

}  // namespace

std::string demangle(const char* mangled) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : mangled;
}

std::string make_name(const Type& type) {
  const TypeState& state = TypeState::of(type);
  const Structure& structure = state.structure;
  if (type.kind() == Kind::func) return function_name(type, structure.template_name);
  if (!state.key) return type.kind() == Kind::pointer ? elem_name(type) + "*" : c_array_name(type);
  if (has_shape(type, ILK_SHAPE_DURATION | ILK_SHAPE_INSTANT)) {
    const TimeUnit unit = type.time_unit().value();
    if (!unit.clock) return duration_name(type, unit);
    return "std::chrono::time_point<" + std::string(unit.clock->name()) + ", " + duration_name(type, unit) + ">";
  }
  if (!structure.template_name) return name_from_key(*state.key);
  if (structure.parts.empty()) return structure.template_name;
  std::string arguments = type.elem() ? elem_name(type) : list(structure.parts);
  if (type.kind() == Kind::map) arguments = std::string(type.key()->name()) + ", " + arguments;
  if (type.kind() == Kind::array || type.len() != 0) arguments += ", " + std::to_string(type.len());
  return structure.template_name + ("<" + arguments + ">");
}

}  // namespace ilk::detail
