// A slow pass over JSON text, for what the parser does not tell: where a token is, and why the text is not JSON.
#pragma once

#include <functional>

#include "failure.hpp"

namespace ilk::json::detail {

struct Stop {
  std::size_t offset;
  std::string path;
  std::optional<Error> fault;  // None if the visitor asked to stop.
};

/// Gives `stops_at` each bracket, key and scalar, until it answers true or the text is found to be wrong.
std::optional<Stop> scan(std::string_view text, const std::function<bool(std::string_view token)>& stops_at);

inline bool is_number_token(std::string_view token) noexcept {
  return token[0] == '-' || (token[0] >= '0' && token[0] <= '9');
}

/// The exact value of a number token: its digits, with no zeros at either end, times a power of ten.
struct Decimal {
  explicit Decimal(std::string_view token);

  /// How many digits lie before the point. It is 0 or less for a number below 1.
  [[nodiscard]] std::int64_t magnitude() const noexcept { return static_cast<std::int64_t>(digits.size()) + exponent; }

  bool is_negative;
  std::string digits;
  std::int64_t exponent = 0;
};

/// A token for a message, cut off if it is long.
inline std::string abridged(std::string_view token) {
  return token.size() <= 40 ? std::string(token) : words(token.substr(0, 40), "...");
}

}  // namespace ilk::json::detail
