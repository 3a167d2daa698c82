#include "text.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <numeric>

namespace ilk::tool {
namespace {

/// Levenshtein's distance, ignoring case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 0; at < to.size(); ++at) {
      const bool differs = std::tolower(letter) != std::tolower(static_cast<unsigned char>(to[at]));
      const std::size_t best = std::min({diagonal + differs, row[at] + 1, row[at + 1] + 1});
      diagonal = row[at + 1];
      row[at + 1] = best;
    }
  }
  return row.back();
}

}  // namespace

Strings split(std::string_view text, char separator) {
  Strings pieces;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    if (end > start) pieces.emplace_back(text.substr(start, end - start));
  }
  return pieces;
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) text.append(&piece == pieces.data() ? "" : separator).append(piece);
  return text;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  if (!contains(text, open)) return {};
  text.remove_prefix(text.find(open) + open.size());
  return text.substr(0, text.find(close));
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string did_you_mean(std::string_view name, const Strings& candidates) {
  std::string suggestion;
  std::size_t limit = std::max<std::size_t>(2, name.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    // People often leave out the namespace.
    const std::string_view unqualified = std::string_view(candidate).substr(candidate.rfind(':') + 1);
    const std::size_t distance = std::min(edit_distance(name, candidate), edit_distance(name, unqualified));
    if (distance < limit) {
      limit = distance;
      suggestion = "; did you mean \"" + candidate + "\"?";
    }
  }
  return suggestion;
}

void say(std::string_view message) { std::cerr << "ilk: " + std::string(message) + "\n"; }

}  // namespace ilk::tool
