// A path is the standard library's one way to convert between encodings that is not deprecated. It keeps text as it is.
#include "wide_text.hpp"

#include <algorithm>

namespace ilk::json::detail {
namespace {

void* characters_of(View wide) {
  const auto& operations = *wide.type().operations<IlkSequenceOperations>();
  return operations.data(&operations, wide.address());
}

template <class Character>
std::string narrowed_from(View wide) {
  std::basic_string<Character> text(checked(wide.len()), 0);
  std::copy_n(static_cast<const char*>(characters_of(wide)), text.size() * sizeof(Character),
              reinterpret_cast<char*>(text.data()));
  try {
    return std::filesystem::path(text).native();
  } catch (const std::filesystem::filesystem_error&) {
    throw Error(ErrorKind::syntax, "the text is not valid Unicode");
  }
}

template <class Character>
Result<void> assign_characters(View wide, const std::basic_string<Character>& text) {
  const Result<void> resized = wide.set_len(text.size());
  if (resized)
    std::copy_n(reinterpret_cast<const char*>(text.data()), text.size() * sizeof(Character),
                static_cast<char*>(characters_of(wide)));
  return resized;
}

}  // namespace

bool is_wide_text(const Type& type) {
  const Type& elem = *type.elem();
  return type.operations<IlkSequenceOperations>()->data && (elem == type_of<wchar_t>() || elem == type_of<char8_t>() ||
                                                            elem == type_of<char16_t>() || elem == type_of<char32_t>());
}

std::string narrowed(View wide) {
  const std::size_t size = wide.type().elem()->size();
  return size == 1   ? narrowed_from<char>(wide)
         : size == 2 ? narrowed_from<char16_t>(wide)
                     : narrowed_from<char32_t>(wide);
}

Result<void> assign_widened(View wide, std::string_view text) {
  const std::filesystem::path converter(text);
  const std::size_t size = wide.type().elem()->size();
  return size == 1   ? assign_characters(wide, converter.native())
         : size == 2 ? assign_characters(wide, converter.u16string())
                     : assign_characters(wide, converter.u32string());
}

}  // namespace ilk::json::detail
