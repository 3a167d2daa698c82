// Small things that the tool does with text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ilk::tool {

using Strings = std::vector<std::string>;

/// The pieces between separators, less the empty ones.
[[nodiscard]] Strings split(std::string_view text, char separator);
[[nodiscard]] std::string join(const Strings& pieces, std::string_view separator);
[[nodiscard]] bool contains(std::string_view text, std::string_view part);

/// What lies between the first `open` and the next `close` or the end. Empty if there is no `open`.
[[nodiscard]] std::string_view between(std::string_view text, std::string_view open, std::string_view close);

/// `text` with every `part` taken out.
[[nodiscard]] std::string without(std::string_view text, std::string_view part);

/// Such as "1 type" or "19 types".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// As ilk::did_you_mean.
[[nodiscard]] std::string did_you_mean(std::string_view name, const Strings& candidates);

/// Tells the user something, on standard error.
void say(std::string_view message);

}  // namespace ilk::tool
