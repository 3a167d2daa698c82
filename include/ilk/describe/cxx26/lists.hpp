// Lists of reflections. The compiler interprets every step of a std::vector, which makes these many times quicker.
#pragma once

#include <meta>
#include <vector>

#include <ilk/describe/records.h>

namespace ilk::detail::cxx26 {

namespace meta = std::meta;
using meta::info;

/// A view that iterates with plain pointers.
struct Elements {
  const info* first;
  const info* last;

  consteval const info* begin() const { return first; }
  consteval const info* end() const { return last; }
  consteval std::size_t size() const { return static_cast<std::size_t>(last - first); }
};

consteval Elements elements(const std::vector<info>& list) {
  const info* first = list.data();
  return {first, first + list.size()};
}

/// A copy that outlasts the evaluation, for a constant or a `template for`.
consteval Elements keep_list(Elements list) {
  if (list.size() == 0) return {};
  const info* first = extract<const info*>(meta::reflect_constant_array(list));
  return {first, first + list.size()};
}

/// Has room for the template arguments that go with any one function.
struct ArgumentList {
  std::size_t count;
  info items[ILK_MAX_PARAMETERS + 4];

  consteval void add(info item) { items[count++] = item; }
  consteval info substitute_into(info a_template) const {
    return substitute(a_template, Elements{items, items + count});
  }
};

}  // namespace ilk::detail::cxx26
