#include <ilk/core/name.hpp>

#include "core/append_only_map.hpp"
#include "core/immortal.hpp"

namespace ilk {
namespace {

constinit detail::AppendOnlyMap<Name> symbols;

const Name& intern(const Name& name) {
  const auto find = [&] { return symbols.find(name.hash(), [&](const Name& known) { return known == name; }); };
  if (const Name* known = find()) return *known;
  const auto lock = detail::lock_registry();
  if (const Name* known = find()) return *known;
  const Name& made = detail::make_immortal<Name>(detail::copy_text(name.text()));
  symbols.insert(made);
  return made;
}

}  // namespace

Symbol::Symbol(std::string_view text) : name_(&intern(Name(text))) {}

}  // namespace ilk
