#include <ilk/classes/namespace.hpp>

#include <algorithm>
#include <bit>

#include <ilk/objects/string.hpp>

namespace ilk {
namespace {

constexpr std::size_t most_without_index = 16;

std::size_t index_size_for(std::size_t names) { return names < most_without_index ? 0 : std::bit_ceil(8 * names); }

bool is_named(const std::optional<Attribute>& attribute, std::string_view name) {
  return attribute && attribute->name == name;
}

}  // namespace

Namespace::Namespace(std::initializer_list<Attribute> attributes) {
  attributes_.reserve(attributes.size());
  for (const Attribute& attribute : attributes) set(attribute);
}

std::size_t Namespace::slot_of(std::string_view name) const noexcept {
  const std::size_t mask = index_.size() - 1;
  std::size_t slot = detail::hash_text(name) & mask;  // Keyed, as an instance's names may come from untrusted data.
  while (index_[slot] != 0 && !is_named(attributes_[index_[slot] - 1], name)) slot = (slot + 1) & mask;
  return slot;
}

std::size_t Namespace::position_of(std::string_view name) const noexcept {
  if (index_.empty()) {
    const auto found = std::ranges::find_if(attributes_, [&](const auto& each) { return is_named(each, name); });
    return static_cast<std::size_t>(found - attributes_.begin());
  }
  const std::size_t number = index_[slot_of(name)];
  return number == 0 ? attributes_.size() : number - 1;
}

void Namespace::rebuild(std::size_t slot_count) {
  index_.resize(slot_count);
  std::erase_if(attributes_, [](const auto& each) { return !each; });
  gaps_ = 0;
  if (index_.empty()) return;
  std::ranges::fill(index_, 0);
  for (std::size_t position = 0; position < attributes_.size(); ++position)
    index_[slot_of(attributes_[position]->name)] = position + 1;
}

[[gnu::flatten]] const Value* Namespace::find(std::string_view name) const noexcept {
  const std::size_t position = position_of(name);
  return position == attributes_.size() ? nullptr : &attributes_[position]->value;
}

const Attribute& Namespace::operator[](std::size_t position) const noexcept {
  if (size() == attributes_.size()) return *attributes_[position];
  return *std::ranges::next(begin(), static_cast<std::ptrdiff_t>(position));
}

void Namespace::set(Attribute attribute) {
  if (const std::size_t position = position_of(attribute.name); position != attributes_.size())
    return std::swap(attributes_[position]->value, attribute.value);
  if (attributes_.size() >= most_without_index && 2 * attributes_.size() >= index_.size())
    rebuild(index_size_for(size()));
  attributes_.emplace_back(std::move(attribute));
  if (!index_.empty()) index_[slot_of(attributes_.back()->name)] = attributes_.size();
}

bool Namespace::erase(std::string_view name) noexcept {
  const std::size_t position = position_of(name);
  if (position == attributes_.size()) return false;
  const Value last = std::move(attributes_[position]->value);  // Its end may run code that uses this namespace.
  attributes_[position].reset();                               // Its slot stays taken, so that no search ends too soon.
  if (index_.empty() || 2 * ++gaps_ > attributes_.size()) rebuild(std::min(index_.size(), index_size_for(size())));
  return true;
}

Attribute slots(std::vector<Slot> list) { return {"__slots__", std::move(list)}; }

}  // namespace ilk
