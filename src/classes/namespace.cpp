#include <ilk/classes/namespace.hpp>

#include <algorithm>
#include <bit>
#include <span>

#include <ilk/objects/string.hpp>

namespace ilk {
namespace {

constexpr std::size_t most_without_index = 16;

std::size_t index_size_for(std::size_t names) { return names < most_without_index ? 0 : std::bit_ceil(8 * names); }

/// An index has a power of two of slots, and after them half as many counts of gaps, as a Fenwick tree: the nth counts
/// those among the `lowest_bit(n)` positions that end with the nth.
std::size_t slot_count_of(const std::vector<std::size_t>& index) { return std::bit_floor(index.size()); }

std::size_t lowest_bit(std::size_t number) { return number & -number; }

void count_gap(std::vector<std::size_t>& index, std::size_t position) {
  const std::span counts = std::span(index).subspan(slot_count_of(index));
  for (std::size_t nth = position + 1; nth <= counts.size(); nth += lowest_bit(nth)) ++counts[nth - 1];
}

/// The position of the attribute that has `earlier` others before it.
std::size_t position_after(const std::vector<std::size_t>& index, std::size_t earlier) {
  const std::span counts = std::span(index).subspan(slot_count_of(index));
  std::size_t position = 0;
  for (std::size_t step = counts.size() / 2; step != 0; step /= 2) {
    const std::size_t present = step - counts[position + step - 1];
    if (present > earlier) continue;
    earlier -= present;
    position += step;
  }
  return position;
}

bool is_named(const std::optional<Attribute>& attribute, std::string_view name) {
  return attribute && attribute->name == name;
}

}  // namespace

Namespace::Namespace(std::initializer_list<Attribute> attributes) {
  attributes_.reserve(attributes.size());
  for (const Attribute& attribute : attributes) set(attribute);
}

std::size_t Namespace::slot_of(std::string_view name) const noexcept {
  const std::size_t mask = slot_count_of(index_) - 1;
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
  index_.resize(slot_count + slot_count / 2);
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
  return *attributes_[size() == attributes_.size() ? position : position_after(index_, position)];
}

void Namespace::set(Attribute attribute) {
  if (const std::size_t position = position_of(attribute.name); position != attributes_.size())
    return std::swap(attributes_[position]->value, attribute.value);
  if (attributes_.size() >= most_without_index && 2 * attributes_.size() >= slot_count_of(index_))
    rebuild(index_size_for(size()));
  attributes_.emplace_back(std::move(attribute));
  if (!index_.empty()) index_[slot_of(attributes_.back()->name)] = attributes_.size();
}

bool Namespace::erase(std::string_view name) noexcept {
  const std::size_t position = position_of(name);
  if (position == attributes_.size()) return false;
  const Value last = std::move(attributes_[position]->value);  // Its end may run code that uses this namespace.
  attributes_[position].reset();                               // Its slot stays taken, so that no search ends too soon.
  if (index_.empty() || 2 * ++gaps_ > attributes_.size()) {
    rebuild(std::min(slot_count_of(index_), index_size_for(size())));
  } else {
    count_gap(index_, position);
  }
  return true;
}

Attribute slots(std::vector<Slot> list) { return {"__slots__", std::move(list)}; }

}  // namespace ilk
