// The quick way between a cell and a plain field. It takes only the cases that need no conversion and can give no
// error, and leaves the rest to forms.hpp.
#pragma once

#include <cmath>
#include <limits>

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
    made.form_ = form == Form::boolean ? Form::integer : form;
    made.offset_ = offset;
    made.size_ = content.size();
    made.optional_ = is_optional ? type.operations<IlkChoiceOperations>() : nullptr;
    if (form == Form::text || form == Form::real) return made;
    const Kind number = content.elem() ? content.elem()->kind() : content.kind();
    const IlkWord used = ~IlkWord{0} >> (64 - 8 * content.size());
    const bool is_signed = is_signed_integer(number);
    made.most_ =
        number == Kind::boolean ? 1 : static_cast<std::int64_t>(is_signed || content.size() == 8 ? used >> 1 : used);
    made.least_ = is_signed ? -made.most_ - 1 : 0;
    for (const Enumerator& each : content.enumerators())
      made.enumerators_.emplace_back(stored_name(each), static_cast<IlkWord>(each.value) & used);
    return made;
  }

  ILK_INLINE bool load(char* row, Cell& cell) const {
    const void* place = row + offset_;
    if (optional_ && !(place = content_of(row))) return cell = {}, true;
    if (form_ == Form::integer) {
      const auto sign = static_cast<IlkWord>(least_);  // Its bit and all above, or none.
      const IlkWord word = detail::load_scalar(place, size_);
      cell = Cell::of_integer(static_cast<std::int64_t>(word & sign ? word | sign : word));
      return cell.integer >= least_;
    }
    if (form_ == Form::real) {
      cell = Cell::of_real(size_ == sizeof(double) ? detail::load<double>(place) : detail::load<float>(place));
      return !std::isnan(cell.real);
    }
    if (form_ == Form::enumerator) return load_enumerator(place, cell);
    cell = Cell::of_bytes(Storage::text, *static_cast<const std::string*>(place));
    return is_utf8(cell.bytes);
  }

  /// If it gives false, the field may have been changed.
  ILK_INLINE bool store(char* row, const Cell& cell) const {
    void* place = row + offset_;
    if (optional_) {
      place = content_of(row);
      if (cell.is_null()) return !place;
      if (!place) place = emplace(row);
    }
    if (form_ == Form::integer) {
      if (cell.storage != Storage::integer || cell.integer < least_ || cell.integer > most_) return false;
      return store_word(place, static_cast<IlkWord>(cell.integer)), true;
    }
    if (form_ == Form::real)
      return size_ == sizeof(double) ? store_real<double>(place, cell) : store_real<float>(place, cell);
    if (!cell.has_bytes()) return false;
    if (form_ == Form::enumerator) return cell.storage == Storage::text && store_enumerator(place, cell.bytes);
    // Constructing gives the text exactly its room, and takes less time than assigning.
    std::string text(cell.bytes);
    std::destroy_at(static_cast<std::string*>(place));
    return std::construct_at(static_cast<std::string*>(place), std::move(text)), true;
  }

 private:
  ILK_INLINE void store_word(void* place, IlkWord word) const {
    size_ == 8   ? detail::store(place, word)
    : size_ == 4 ? detail::store(place, static_cast<std::uint32_t>(word))
    : size_ == 1 ? detail::store(place, static_cast<std::uint8_t>(word))
                 : detail::store(place, static_cast<std::uint16_t>(word));
  }

  template <class T>
  ILK_INLINE static bool store_real(void* place, const Cell& cell) {
    if (cell.storage == Storage::real && std::fabs(cell.real) <= std::numeric_limits<T>::max())
      return detail::store(place, static_cast<T>(cell.real)), true;
    if (cell.storage == Storage::integer) return detail::store(place, static_cast<T>(cell.integer)), true;
    return false;
  }

  bool load_enumerator(const void* place, Cell& cell) const {
    const IlkWord word = detail::load_scalar(place, size_);
    for (const auto& [name, value] : enumerators_) {
      if (value == word) return cell = Cell::of_bytes(Storage::text, name), true;
    }
    return false;
  }

  bool store_enumerator(void* place, std::string_view text) const {
    for (const auto& [name, value] : enumerators_) {
      if (name == text) return store_word(place, value), true;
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
    optional_->construct(optional_, row + offset_, 0, form_ == Form::text ? static_cast<void*>(&text) : &zero);
    return content_of(row);
  }

  Form form_ = Form::integer;  // A bool is an integer from 0 to 1.
  std::size_t offset_ = 0;
  std::size_t size_ = 0;
  std::int64_t least_ = 0;
  std::int64_t most_ = 0;
  const IlkChoiceOperations* optional_ = nullptr;
  std::vector<std::pair<std::string_view, IlkWord>> enumerators_;
};

}  // namespace ilk::sql
