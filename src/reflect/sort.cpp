// sort and swapper. Sorting first finds the order from the keys alone, and then moves each element out and back once.
#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "reflect/sort_column.hpp"

namespace ilk {
namespace detail {
namespace {

/// The place of an array or a slice whose elements may be exchanged.
Raw rearrangeable(Raw sequence) {
  const Type& type = sequence.type();
  if (!is_sequence(type)) return fail(ErrorKind::wrong_type, {"expected an array or a slice, got ", type});
  if (type.is_elem_const()) return fail(ErrorKind::read_only, {"the elements of ", type, " are read-only"});
  constexpr std::uint32_t needed = ILK_CAN_MOVE | ILK_CAN_MOVE_ASSIGN | ILK_CAN_DESTROY;
  if ((type.elem()->lifecycle().flags & needed) != needed)
    return fail(ErrorKind::unsupported, {*type.elem(), " cannot be moved"});
  return changeable(sequence);
}

void insertion_sort(std::span<SortItem> items) {
  for (std::size_t next = 1; next < items.size(); ++next) {
    const SortItem item = items[next];
    std::size_t at = next;
    for (; at > 0 && item.digit < items[at - 1].digit; --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

/// A stable radix sort, from the highest bit in which digits differ. It recurses at most once for every four bits.
void sort_by_digit(std::span<SortItem> items, SortItem* spare) {
  if (items.size() <= 32) return insertion_sort(items);
  const auto [least, most] = std::ranges::minmax(items, {}, &SortItem::digit);
  if (least.digit == most.digit) return;
  const int bits = std::min(8, static_cast<int>(std::bit_width(items.size())) - 1);
  const int shift = std::max(0, static_cast<int>(std::bit_width(most.digit - least.digit)) - bits);
  const auto bucket = [&, low = least.digit](const SortItem& item) { return (item.digit - low) >> shift; };

  std::array<std::size_t, 256> room;
  const std::span<std::size_t> next(room.data(), bucket(most) + 1);
  std::ranges::fill(next, 0);
  for (const SortItem& item : items) ++next[bucket(item)];
  for (std::size_t start = 0; std::size_t& each : next) start += std::exchange(each, start);
  for (const SortItem& item : items) spare[next[bucket(item)]++] = item;
  std::copy_n(spare, items.size(), items.begin());
  if (shift == 0) return;
  for (std::size_t start = 0; const std::size_t end : next) {
    if (end - start > 1) sort_by_digit(items.subspan(start, end - start), spare);
    start = end;
  }
}

/// Sorts by the first digit, and then each run of ties by the next, until the keys run out.
void sort_by_columns(std::span<SortItem> all, SortItem* spare, std::span<const SortColumn> columns) {
  struct Ties {
    std::span<SortItem> items;
    std::size_t column, level;
  };
  std::vector<Ties> pending;
  for (Ties ties{all, 0, 0};; ties = pending.back(), pending.pop_back()) {
    const auto [items, column, level] = ties;
    columns[column].load(items, level);
    sort_by_digit(items, spare);
    for (std::size_t start = 0, end = 1; start < items.size(); start = end++) {
      while (end < items.size() && items[end].digit == items[start].digit) ++end;
      if (end - start == 1) continue;
      if (!columns[column].is_last(items[start], level)) {
        pending.push_back({items.subspan(start, end - start), column, level + 1});
      } else if (column + 1 < columns.size()) {
        pending.push_back({items.subspan(start, end - start), column + 1, 0});
      }
    }
    if (pending.empty()) return;
  }
}

/// Storage for elements that are on their way to new positions.
class Staging {
 public:
  Staging(const Type& type, std::size_t count)
      : lifecycle_(type.lifecycle()),
        bytes_(std::make_unique_for_overwrite<char[]>(count * type.size() + type.align())) {
    first_ = bytes_.get() + -word(bytes_.get()) % type.align();
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    if (!lifecycle_.destroy) return;
    for (std::size_t at = 0; at < size_; ++at) lifecycle_.destroy(&lifecycle_, (*this)[at]);
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  char* operator[](std::size_t at) const noexcept { return first_ + at * lifecycle_.size; }

  void take(char* element) {
    transfer(ILK_MOVE, (*this)[size_], element);
    ++size_;
  }
  void assign(char* target, char* source) const { transfer(ILK_MOVE_ASSIGN, target, source); }

 private:
  void transfer(IlkOperation operation, char* target, char* source) const {
    if (lifecycle_.flags & ILK_TRIVIAL_COPY) {
      std::memcpy(target, source, lifecycle_.size);
    } else {
      lifecycle_.manage(&lifecycle_, operation, target, source);
    }
  }

  const IlkLifecycle& lifecycle_;
  std::unique_ptr<char[]> bytes_;
  char* first_;
  std::size_t size_ = 0;
};

/// Puts the element that `order[i]` names at `places[i]`. If a move throws, the moves before it are undone.
template <class Places>
void permute(const Type& type, const Places& places, std::span<const SortItem> order) {
  constexpr std::size_t lookahead = 16;
  Staging staging(type, order.size());
  std::size_t placed = 0;
  try {
    for (std::size_t at = 0; at < order.size(); ++at) {
      if (at + lookahead < order.size()) __builtin_prefetch(places[order[at + lookahead].index]);
      staging.take(places[order[at].index]);
    }
    for (; placed < order.size(); ++placed) staging.assign(places[placed], staging[placed]);
  } catch (...) {
    for (std::size_t at = 0; at < placed; ++at) staging.assign(staging[at], places[at]);
    for (std::size_t at = 0; at < staging.size(); ++at) staging.assign(places[order[at].index], staging[at]);
    throw;
  }
}

void store_packed(Raw sequence, std::size_t position, IlkWord element) {
  const auto& operations = operations_of<IlkSequenceOperations>(sequence.type());
  operations.set_packed(&operations, pointer(sequence.payload), position, element);
}

SortColumn column_for(const ElementPlaces& elements, SortKey key) {
  std::optional<SortColumn> column;
  const Raw made = guarded_walk([&] { return column.emplace(elements, key), done(); });
  if (made.failed() && key.path.empty()) checked(within(made, {"cannot sort: "}));
  if (made.failed()) checked(within(made, {"cannot sort by ", in_quotes(key.path), ": "}));
  return std::move(*column);
}

void sort_sequence(Raw sequence, std::span<const SortKey> keys) {
  const ElementPlaces elements(sequence);
  const std::size_t count = elements.size();
  std::vector<SortColumn> columns;
  columns.reserve(keys.size());
  for (const SortKey& key : keys) columns.push_back(column_for(elements, key));
  if (count < 2) return;

  const auto items = std::make_unique_for_overwrite<SortItem[]>(2 * count);
  const std::span<SortItem> order(items.get(), count);
  for (std::size_t index = 0; index < count; ++index) order[index].index = index;
  sort_by_columns(order, items.get() + count, columns);
  if (std::ranges::is_sorted(order, {}, &SortItem::index)) return;
  if (!has_shape(sequence.type(), ILK_SHAPE_PACKED)) return permute(elements.type(), elements, order);
  for (std::size_t at = 0; at < count; ++at) store_packed(sequence, at, load<IlkWord>(elements[order[at].index]));
}

}  // namespace
}  // namespace detail

Result<void> sort(const Handle& sequence, std::span<const SortKey> keys) noexcept {
  using namespace detail;
  static constexpr SortKey whole_element[1] = {};
  return Result<void>::adopt(guarded_walk([&] {
    const Raw place = rearrangeable(sequence.raw());
    if (!place.failed()) sort_sequence(place, keys.empty() ? whole_element : keys);
    return place;
  }));
}

Result<Swapper> swapper(const Handle& sequence) noexcept {
  const detail::Raw place = detail::rearrangeable(sequence.raw());
  if (place.failed()) return Error::adopt(place);
  return Swapper(View(sequence.raw()));
}

Result<void> Swapper::operator()(std::size_t i, std::size_t j) const noexcept {
  using namespace detail;
  return Result<void>::adopt(guarded_walk([&] {
    const Raw first = sequence_.index(i).value().raw(), second = sequence_.index(j).value().raw();
    if (has_shape(sequence_.type(), ILK_SHAPE_PACKED)) {
      store_packed(place_of(sequence_.raw()), i, second.payload);
      store_packed(place_of(sequence_.raw()), j, first.payload);
    } else if (i != j) {
      const std::array places{static_cast<char*>(pointer(first.payload)), static_cast<char*>(pointer(second.payload))};
      permute(first.type(), places, std::array<SortItem, 2>{{{0, 1}, {0, 0}}});
    }
    return done();
  }));
}

}  // namespace ilk
