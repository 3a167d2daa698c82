#include <ilk/classes/namespace.hpp>

#include <algorithm>

namespace ilk {

Namespace::Namespace(std::initializer_list<Attribute> attributes) {
  attributes_.reserve(attributes.size());
  for (const Attribute& attribute : attributes) set(attribute);
}

const Value* Namespace::find(std::string_view name) const noexcept {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  return found == attributes_.end() ? nullptr : &found->value;
}

void Namespace::set(Attribute attribute) {
  const auto found = std::ranges::find(attributes_, attribute.name, &Attribute::name);
  if (found == attributes_.end()) {
    attributes_.push_back(std::move(attribute));
  } else {
    std::swap(found->value, attribute.value);
  }
}

bool Namespace::erase(std::string_view name) noexcept {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  if (found == attributes_.end()) return false;
  const Value last = std::move(found->value);  // Its end may run code that uses this namespace.
  attributes_.erase(found);
  return true;
}

Attribute slots(std::vector<Slot> list) { return {"__slots__", std::move(list)}; }

}  // namespace ilk
