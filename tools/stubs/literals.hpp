// Python's spelling of text and of constant values.
#pragma once

#include <optional>
#include <string>

#include <ilk/ilk.hpp>

namespace ilk::tool {

/// A docstring whose later lines begin with `indent`.
[[nodiscard]] std::string docstring(std::string_view text, std::string_view indent);

/// A bool, a finite number or a short text. Nothing for any other value.
[[nodiscard]] std::optional<std::string> literal(View value);

/// The value of one of `type`'s enumerators.
[[nodiscard]] std::string literal(const Type& type, const Enumerator& enumerator);

}  // namespace ilk::tool
