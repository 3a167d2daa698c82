// Sort keys, as series of unsigned words that compare as the keys do.
#pragma once

#include "reflect/plan.hpp"

namespace ilk::detail {

/// Where the elements of an array or a slice lie. Packed ones are copied out, a word each.
class ElementPlaces {
 public:
  explicit ElementPlaces(Raw sequence);

  [[nodiscard]] const Type& type() const noexcept { return type_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] char* operator[](std::size_t index) const noexcept {
    return stride_ ? first_ + index * stride_ : static_cast<char*>(pointer(words_[index]));
  }

 private:
  const Type& type_;
  std::size_t size_ = 0;
  char* first_ = nullptr;
  std::size_t stride_ = 0;      // 0 if they do not lie side by side.
  std::vector<IlkWord> words_;  // Their addresses, or the packed elements themselves.
};

/// An element, and the digit of its key by which it is being sorted.
struct SortItem {
  std::uint64_t digit;
  std::size_t index;
};

/// One key of every element. A number is one digit, and text has a digit for each seven bytes.
///
/// A key that lies at a fixed offset is read in place. Any other is fetched once, and since it may be null or of any
/// type, its first digit tells which sort of key it is.
class SortColumn {
 public:
  /// Throws as `checked` does.
  SortColumn(const ElementPlaces& elements, SortKey key);

  /// Gives each of `items`, which agree in all earlier digits, its digit number `level`.
  void load(std::span<SortItem> items, std::size_t level) const;
  /// Whether keys that agree up to this digit, which is number `level`, are equal.
  [[nodiscard]] bool is_last(SortItem item, std::size_t level) const;

 private:
  struct Fetched {
    enum Sort : std::uint8_t { null, boolean, number, text } sort = null;
    std::uint64_t digits[2] = {};  // A number as the nearest double, and then what that loses of an integer.
    std::string_view characters = {};
  };

  /// Follows plain fields for as long as it can, and gives the rest of the path.
  std::string_view skip_fixed_part(std::string_view path);
  Fetched fetch(View start, std::string_view path);

  const ElementPlaces* elements_;
  const Type* type_;
  std::size_t offset_ = 0;
  std::uint64_t flip_;  // All ones if it descends.
  std::vector<Fetched> fetched_;
  std::vector<Value> kept_;  // What fetched text lies in.
};

}  // namespace ilk::detail
