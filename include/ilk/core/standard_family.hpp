// Tells the standard library's templates apart by their names. Including all their headers would more than double the
// cost of including ilk's, and leaving that to the user would let two files disagree about one type.
#pragma once

#include <cstddef>
#include <string_view>

#include <ilk/core/api.h>

namespace ilk::detail {

enum class Family {
  none,
  sequence,
  array,
  span,
  map,
  set,
  tuple,
  optional,
  variant,
  function,
  unique_ptr,
  shared_ptr,
  weak_ptr,
  complex,
  duration,
  time_point,
  path
};

struct StandardName {
  Family family = Family::none;
  const char* name = nullptr;
};

/// `signature` is the __PRETTY_FUNCTION__ of a template whose one argument is the type or the template.
constexpr StandardName find_standard_name(std::string_view signature) {
  const std::size_t start = signature.find("= std::");
  if (start == std::string_view::npos) return {};
  const std::string_view name = signature.substr(start + 2, signature.find_first_of(";]", start) - start - 2);
  if (name.find('<') != std::string_view::npos) return {};
  using enum Family;
  constexpr StandardName known[] = {{sequence, "std::vector"},
                                    {sequence, "std::deque"},
                                    {sequence, "std::list"},
                                    {sequence, "std::forward_list"},
                                    {sequence, "std::basic_string"},
                                    {array, "std::array"},
                                    {span, "std::span"},
                                    {map, "std::map"},
                                    {map, "std::unordered_map"},
                                    {map, "std::multimap"},
                                    {map, "std::unordered_multimap"},
                                    {set, "std::set"},
                                    {set, "std::unordered_set"},
                                    {set, "std::multiset"},
                                    {set, "std::unordered_multiset"},
                                    {tuple, "std::pair"},
                                    {tuple, "std::tuple"},
                                    {optional, "std::optional"},
                                    {variant, "std::variant"},
                                    {function, "std::function"},
                                    {unique_ptr, "std::unique_ptr"},
                                    {shared_ptr, "std::shared_ptr"},
                                    {weak_ptr, "std::weak_ptr"},
                                    {complex, "std::complex"},
                                    {duration, "std::chrono::duration"},
                                    {time_point, "std::chrono::time_point"},
                                    {path, "std::filesystem::path"}};
  // Only the last part is compared, since an inline namespace may stand before it.
  for (const StandardName& each : known) {
    if (const std::string_view full = each.name; name.ends_with(full.substr(full.rfind("::")))) return each;
  }
  return {};
}

template <class T>
constexpr StandardName standard_name_of() {
  return find_standard_name(__PRETTY_FUNCTION__);
}

template <template <class...> class Template>
constexpr StandardName standard_name_of_template() {
  return find_standard_name(__PRETTY_FUNCTION__);
}

template <template <class, std::size_t> class Template>
constexpr StandardName standard_name_of_sized_template() {
  return find_standard_name(__PRETTY_FUNCTION__);
}

/// Asking instantiates nothing of T.
template <class T>
ILK_LOCAL inline constexpr StandardName standard_name = __is_class(T) ? standard_name_of<T>() : StandardName{};

template <template <class...> class Template, class... Arguments>
ILK_LOCAL inline constexpr StandardName standard_name<Template<Arguments...>> = standard_name_of_template<Template>();

template <template <class, std::size_t> class Template, class Element, std::size_t size>
ILK_LOCAL inline constexpr StandardName standard_name<Template<Element, size>> =
    standard_name_of_sized_template<Template>();

template <class T>
ILK_LOCAL inline constexpr Family standard_family = standard_name<T>.family;

template <class Pointer, class Target>
struct Rebinding;

template <template <class...> class Template, class First, class... Rest, class Target>
struct Rebinding<Template<First, Rest...>, Target> {
  using Type = Template<Target>;
};

/// The same kind of smart pointer as Pointer, to Target, with the default deleter.
template <class Pointer, class Target>
using Rebound = typename Rebinding<Pointer, Target>::Type;

}  // namespace ilk::detail
