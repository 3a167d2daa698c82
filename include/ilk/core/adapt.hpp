// Gives a user's own container or string the kind of a standard one.
//
//     template <class T>
//     struct ilk::Adapt<SmallVector<T>> : ilk::AsSequence {};
//
// Each base spells its operations as the standard library does. Where the class spells one otherwise, hide it with a
// static function of the same name; one that the class lacks fails at run time. Declare the specialisation beside the
// class, so that every file that mentions the class sees it.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

namespace ilk {

template <class T>
struct Adapt {};

/// The class needs `size` and one of `data` and `at`, or else `begin` and `end`.
struct AsSequence {
  static auto size(const auto& sequence) -> decltype(sequence.size()) { return sequence.size(); }
  static auto data(auto& sequence) -> decltype(sequence.data()) { return sequence.data(); }
  static auto at(auto& sequence, std::size_t index) -> decltype(sequence[index]) { return sequence[index]; }
  template <class Element>
  static auto append(auto& sequence, Element&& element)
      -> decltype(sequence.push_back(std::forward<Element>(element))) {
    return sequence.push_back(std::forward<Element>(element));
  }
  static auto pop(auto& sequence) -> decltype(sequence.pop_back()) { return sequence.pop_back(); }
  static auto resize(auto& sequence, std::size_t size) -> decltype(sequence.resize(size)) {
    return sequence.resize(size);
  }
};

/// The class has the `key_type`, `mapped_type`, `size`, `begin`, `end`, `find`, `emplace`, `erase` and `clear` of
/// std::map.
struct AsMap {};

/// The same, as std::set has them.
struct AsSet {};

/// The class holds UTF-8, and owns it.
struct AsString {
  static std::string_view text(const auto& string) { return {string.data(), static_cast<std::size_t>(string.size())}; }
  template <class String>
  static String make(std::string_view text) {
    return String(text.data(), text.size());
  }
};

}  // namespace ilk
