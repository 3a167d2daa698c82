// The parts of a message that repeat what the user typed.
#include <algorithm>
#include <cctype>
#include <numeric>
#include <tuple>
#include <vector>

#include <ilk/core/error.hpp>
#include <ilk/core/utf8.hpp>

namespace ilk {
namespace {

constexpr std::size_t longest_shown = 200;

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + !same_letter(a[i - 1], b[j - 1])});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string_view unqualified(std::string_view name) {
  const std::size_t colons = name.rfind("::", name.find('<'));
  return colons == std::string_view::npos ? name : name.substr(colons + 2);
}

}  // namespace

std::string in_quotes(std::string_view text) {
  std::string shown = "\"";
  const std::size_t hidden = text.size() - std::min(text.size(), longest_shown);
  while (text.size() > hidden) {
    const auto first = static_cast<unsigned char>(text[0]);
    const std::size_t length = first < ' ' || first == 0x7f ? 0 : utf8_character_length(text);
    if (length == 0) shown += {'\\', 'x', "0123456789abcdef"[first >> 4], "0123456789abcdef"[first & 15]};
    shown += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown + (text.empty() ? "\"" : "...\"");
}

std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > longest_shown) return {};
  // The last part decides, since a namespace is often left off; the whole name breaks ties.
  const std::string_view last = unqualified(name);
  std::tuple<std::size_t, std::size_t, std::string_view> best{(last.size() + 1) / 3 + 1, 0, {}};
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(last, unqualified(candidate));
    if (distance <= std::get<0>(best)) best = std::min(best, {distance, edit_distance(name, candidate), candidate});
  }
  const std::string_view nearest = std::get<2>(best);
  return nearest.empty() ? "" : "; did you mean " + in_quotes(nearest) + "?";
}

}  // namespace ilk
