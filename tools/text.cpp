#include "text.hpp"

#include <algorithm>
#include <iostream>

#include <ilk/core/error.hpp>

namespace ilk::tool {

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

std::string without(std::string_view text, std::string_view part) {
  std::string rest(text);
  while (contains(rest, part)) rest.erase(rest.find(part), part.size());
  return rest;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string did_you_mean(std::string_view name, const Strings& candidates) {
  return ilk::did_you_mean(name, std::vector<std::string_view>(candidates.begin(), candidates.end()));
}

void say(std::string_view message) { std::cerr << "ilk: " + std::string(message) + "\n"; }

}  // namespace ilk::tool
