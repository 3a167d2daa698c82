#include <ilk/classes/namespace.hpp>

#include <algorithm>
#include <bit>

#include <ilk/objects/string.hpp>

namespace ilk {

Namespace::Namespace(std::initializer_list<Attribute> attributes) {
  attributes_.reserve(attributes.size());
  for (const Attribute& attribute : attributes) set(attribute);
}

std::size_t Namespace::slot_of(std::string_view name) const noexcept {
  const std::size_t mask = index_.size() - 1;
  std::size_t slot = detail::hash_text(name) & mask;  // Keyed, as an instance's names may come from untrusted data.
  while (index_[slot] != 0 && attributes_[index_[slot] - 1].name != name) slot = (slot + 1) & mask;
  return slot;
}

std::size_t Namespace::position_of(std::string_view name) const noexcept {
  if (index_.empty())
    return static_cast<std::size_t>(std::ranges::find(attributes_, name, &Attribute::name) - attributes_.begin());
  const std::size_t number = index_[slot_of(name)];
  return number == 0 ? size() : number - 1;
}

void Namespace::fill_index() noexcept {
  if (index_.empty()) return;
  std::ranges::fill(index_, 0);
  for (std::size_t position = 0; position < size(); ++position)
    index_[slot_of(attributes_[position].name)] = position + 1;
}

const Value* Namespace::find(std::string_view name) const noexcept {
  const std::size_t position = position_of(name);
  return position == size() ? nullptr : &attributes_[position].value;
}

void Namespace::set(Attribute attribute) {
  constexpr std::size_t most_without_index = 16;
  if (const std::size_t position = position_of(attribute.name); position != size())
    return std::swap(attributes_[position].value, attribute.value);
  if (size() >= most_without_index && 2 * size() >= index_.size()) {
    index_.resize(std::bit_ceil(8 * size()));
    fill_index();
  }
  attributes_.push_back(std::move(attribute));
  if (!index_.empty()) index_[slot_of(attributes_.back().name)] = size();
}

bool Namespace::erase(std::string_view name) noexcept {
  const std::size_t position = position_of(name);
  if (position == size()) return false;
  const Value last = std::move(attributes_[position].value);  // Its end may run code that uses this namespace.
  attributes_.erase(attributes_.begin() + static_cast<std::ptrdiff_t>(position));
  fill_index();
  return true;
}

Attribute slots(std::vector<Slot> list) { return {"__slots__", std::move(list)}; }

}  // namespace ilk
