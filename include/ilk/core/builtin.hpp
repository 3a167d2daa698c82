// Which C++ types are built in, and which are scalars.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <ilk/core/type_record.h>
#include <ilk/core/standard_family.hpp>

#if !defined(__GLIBCXX__) || !_GLIBCXX_USE_CXX11_ABI
#error "ilk passes std::string between binaries, and needs libstdc++ with its default ABI"
#endif

namespace ilk::detail {

// clang-format off
template <class T> inline constexpr std::uint8_t builtin_of = ILK_BUILTIN_NONE;
template <> inline constexpr std::uint8_t builtin_of<void> = ILK_BUILTIN_VOID;
template <> inline constexpr std::uint8_t builtin_of<bool> = ILK_BUILTIN_BOOL;
template <> inline constexpr std::uint8_t builtin_of<char> = ILK_BUILTIN_CHAR;
template <> inline constexpr std::uint8_t builtin_of<signed char> = ILK_BUILTIN_SIGNED_CHAR;
template <> inline constexpr std::uint8_t builtin_of<unsigned char> = ILK_BUILTIN_UNSIGNED_CHAR;
template <> inline constexpr std::uint8_t builtin_of<short> = ILK_BUILTIN_SHORT;
template <> inline constexpr std::uint8_t builtin_of<unsigned short> = ILK_BUILTIN_UNSIGNED_SHORT;
template <> inline constexpr std::uint8_t builtin_of<int> = ILK_BUILTIN_INT;
template <> inline constexpr std::uint8_t builtin_of<unsigned> = ILK_BUILTIN_UNSIGNED;
template <> inline constexpr std::uint8_t builtin_of<long> = ILK_BUILTIN_LONG;
template <> inline constexpr std::uint8_t builtin_of<unsigned long> = ILK_BUILTIN_UNSIGNED_LONG;
template <> inline constexpr std::uint8_t builtin_of<long long> = ILK_BUILTIN_LONG_LONG;
template <> inline constexpr std::uint8_t builtin_of<unsigned long long> = ILK_BUILTIN_UNSIGNED_LONG_LONG;
template <> inline constexpr std::uint8_t builtin_of<wchar_t> = ILK_BUILTIN_WCHAR;
template <> inline constexpr std::uint8_t builtin_of<char8_t> = ILK_BUILTIN_CHAR8;
template <> inline constexpr std::uint8_t builtin_of<char16_t> = ILK_BUILTIN_CHAR16;
template <> inline constexpr std::uint8_t builtin_of<char32_t> = ILK_BUILTIN_CHAR32;
template <> inline constexpr std::uint8_t builtin_of<float> = ILK_BUILTIN_FLOAT;
template <> inline constexpr std::uint8_t builtin_of<double> = ILK_BUILTIN_DOUBLE;
template <> inline constexpr std::uint8_t builtin_of<std::nullptr_t> = ILK_BUILTIN_NULL;
template <> inline constexpr std::uint8_t builtin_of<const char*> = ILK_BUILTIN_C_STRING;
template <> inline constexpr std::uint8_t builtin_of<std::string_view> = ILK_BUILTIN_STRING_VIEW;
template <> inline constexpr std::uint8_t builtin_of<std::string> = ILK_BUILTIN_STRING;
// clang-format on

/// A bool or a built-in number, which the hit paths load, store and pass without the library's help.
template <class T>
concept Plain = builtin_of<T> >= ILK_BUILTIN_BOOL && builtin_of<T> <= ILK_BUILTIN_DOUBLE;

template <class T>
concept Enum = std::is_enum_v<T> && Plain<std::underlying_type_t<T>>;

/// A std::chrono duration that counts in a built-in number, or a time point of one.
template <class T>
concept Ticks =
    (standard_family<T> == Family::duration || standard_family<T> == Family::time_point) && Plain<typename T::rep>;

/// A type that travels as an IlkWord. T has no const or volatile.
template <class T>
concept Scalar = Plain<T> || std::is_pointer_v<T> || std::is_null_pointer_v<T> || Enum<T> || Ticks<T>;

template <class T>
ILK_LOCAL ILK_INLINE IlkWord to_word(T scalar) noexcept {
  IlkWord word = 0;
  if constexpr (!std::is_null_pointer_v<T>) __builtin_memcpy(&word, &scalar, sizeof scalar);
  return word;
}

template <class T>
ILK_LOCAL ILK_INLINE T from_word(IlkWord word) noexcept {
  T scalar;
  __builtin_memcpy(static_cast<void*>(&scalar), &word, sizeof scalar);
  return scalar;
}

/// Asking instantiates a class template, so ask only where the type is used by value or as an element.
template <class T>
concept Complete = requires { sizeof(T); };

}  // namespace ilk::detail
