// The quick way between a cell and a plain field. It takes only the cases that need no conversion and can give no
// error, and leaves the rest to forms.hpp.
#pragma once

#include <cmath>
#include <cstring>
#include <utility>

#include <ilk/reflect/stored.hpp>

#include "forms.hpp"

namespace ilk::sql {

class Shortcut {
 public:
  /// For a value of `type` at `offset` in a row, which may be in a std::optional. Nothing if the type is not plain.
  static std::optional<Shortcut> make(const Type& type, std::size_t offset) {
    const bool is_optional = type.kind() == Kind::optional;
    const Type& content = is_optional ? *type.elem() : type;
    const Form form = form_of(content);
    if (form > Form::real && form != Form::enumerator && content != type_of<std::string>()) return std::nullopt;
    Shortcut made;
    made.kind_ = form == Form::integer && content.elem() ? content.elem()->kind() : content.kind();
    constexpr auto kinds = std::make_index_sequence<static_cast<std::size_t>(Kind::enumeration) + 1>();
    made.store_ = is_optional ? store_for<true>(made.kind_, kinds) : store_for<false>(made.kind_, kinds);
    made.offset_ = offset;
    made.optional_ = is_optional ? type.operations<IlkChoiceOperations>() : nullptr;
    made.enum_size_ = content.size();
    const IlkWord used = ~IlkWord{0} >> (64 - 8 * std::min(content.size(), sizeof(IlkWord)));
    for (const Enumerator& each : content.enumerators())
      made.enumerators_.emplace_back(stored_name(each), static_cast<IlkWord>(each.value) & used);
    return made;
  }

  ILK_INLINE bool load(char* row, Cell& cell) const {
    const void* place = row + offset_;
    if (optional_ && !(place = content_of(row))) return cell = {}, true;
    switch (kind_) {  // clang-format off
      case Kind::boolean: return load_integer<bool>(place, cell);
      case Kind::int8: return load_integer<std::int8_t>(place, cell);
      case Kind::int16: return load_integer<std::int16_t>(place, cell);
      case Kind::int32: return load_integer<std::int32_t>(place, cell);
      case Kind::int64: return load_integer<std::int64_t>(place, cell);
      case Kind::uint8: return load_integer<std::uint8_t>(place, cell);
      case Kind::uint16: return load_integer<std::uint16_t>(place, cell);
      case Kind::uint32: return load_integer<std::uint32_t>(place, cell);
      case Kind::uint64: return load_integer<std::uint64_t>(place, cell) && cell.integer >= 0;
      case Kind::float32: return cell = Cell::of_real(ilk::detail::load<float>(place)), !std::isnan(cell.real);
      case Kind::float64: return cell = Cell::of_real(ilk::detail::load<double>(place)), !std::isnan(cell.real);
      case Kind::string: return load_text(*static_cast<const std::string*>(place), cell);
      default: return load_enumerator(place, cell);
    }  // clang-format on
  }

  /// If it gives false, the field may have been changed.
  bool store(char* row, const Cell& cell) const { return store_(*this, row, cell); }

 private:
  using Store = bool (*)(const Shortcut& self, char* row, const Cell& cell);

  /// Each kind has a function of its own, so that reading a row decides nothing again.
  template <bool is_optional, std::size_t... kinds>
  static Store store_for(Kind kind, std::index_sequence<kinds...>) {
    constexpr Store stores[] = {[](const Shortcut& self, char* row, const Cell& cell) {
      return self.store_as(static_cast<Kind>(kinds), is_optional, row, cell);
    }...};
    return stores[static_cast<std::size_t>(kind)];
  }

  ILK_INLINE bool store_as(Kind kind, bool is_optional, char* row, const Cell& cell) const {
    void* place = row + offset_;
    if (is_optional) {
      place = content_of(row);
      if (cell.is_null()) return !place;
      if (!place) place = emplace(row);
    }
    switch (kind) {  // clang-format off
      case Kind::boolean: return store_integer<std::uint8_t>(place, cell, 1);
      case Kind::int8: return store_integer<std::int8_t>(place, cell);
      case Kind::int16: return store_integer<std::int16_t>(place, cell);
      case Kind::int32: return store_integer<std::int32_t>(place, cell);
      case Kind::int64: return store_integer<std::int64_t>(place, cell);
      case Kind::uint8: return store_integer<std::uint8_t>(place, cell);
      case Kind::uint16: return store_integer<std::uint16_t>(place, cell);
      case Kind::uint32: return store_integer<std::uint32_t>(place, cell);
      case Kind::uint64: return store_integer<std::uint64_t>(place, cell);
      case Kind::float32: return store_real<float>(place, cell);
      case Kind::float64: return store_real<double>(place, cell);
      case Kind::string: return store_text(*static_cast<std::string*>(place), cell);
      default: return cell.storage == Storage::text && store_enumerator(place, cell.bytes());
    }  // clang-format on
  }

  template <class T>
  static bool write(void* place, T value) {
    ilk::detail::store(place, value);
    return true;
  }

  template <class T>
  static bool load_integer(const void* place, Cell& cell) {
    cell = Cell::of_integer(static_cast<std::int64_t>(ilk::detail::load<T>(place)));
    return true;
  }

  template <class T>
  static bool store_integer(void* place, const Cell& cell, T most = std::numeric_limits<T>::max()) {
    return cell.storage == Storage::integer && std::in_range<T>(cell.integer) && static_cast<T>(cell.integer) <= most &&
           write(place, static_cast<T>(cell.integer));
  }

  template <class T>
  static bool store_real(void* place, const Cell& cell) {
    if (cell.storage == Storage::integer) return write(place, static_cast<T>(cell.integer));
    return cell.storage == Storage::real && std::fabs(cell.real) <= std::numeric_limits<T>::max() &&
           write(place, static_cast<T>(cell.real));
  }

  static bool load_text(const std::string& text, Cell& cell) {
    cell = Cell::of_bytes(Storage::text, text);
    return is_utf8(text);
  }

  /// Constructing gives the text exactly its room, and takes less time than assigning.
  static bool store_text(std::string& text, const Cell& cell) {
    if (cell.has_bytes()) text = std::string(cell.bytes());
    return cell.has_bytes();
  }

  bool load_enumerator(const void* place, Cell& cell) const {
    IlkWord word = 0;
    std::memcpy(&word, place, enum_size_);
    for (const auto& [name, value] : enumerators_) {
      if (value == word) return cell = Cell::of_bytes(Storage::text, name), true;
    }
    return false;
  }

  bool store_enumerator(void* place, std::string_view text) const {
    for (const auto& [name, value] : enumerators_) {
      if (name == text) return std::memcpy(place, &value, enum_size_), true;
    }
    return false;
  }

  void* content_of(char* row) const {
    std::size_t alternative = 0;
    return optional_->get(optional_, row + offset_, &alternative);
  }

  /// Gives an empty optional a zero or an empty string.
  void* emplace(char* row) const {
    std::string text;
    IlkWord zero = 0;
    optional_->construct(optional_, row + offset_, 0, kind_ == Kind::string ? static_cast<void*>(&text) : &zero);
    return content_of(row);
  }

  Store store_ = nullptr;
  Kind kind_ = Kind::none;
  std::size_t offset_ = 0;
  const IlkChoiceOperations* optional_ = nullptr;
  std::size_t enum_size_ = 0;
  std::vector<std::pair<std::string_view, IlkWord>> enumerators_;
};

}  // namespace ilk::sql
