// Strings of wchar_t, char8_t, char16_t and char32_t, which are slices to ilk and text to JSON.
#pragma once

#include "failure.hpp"

namespace ilk::json::detail {

[[nodiscard]] bool is_wide_text(const Type& type);

/// As UTF-8. Throws an Error unless it is valid Unicode.
[[nodiscard]] std::string narrowed(View wide);
Result<void> assign_widened(View wide, std::string_view text);

}  // namespace ilk::json::detail
