#include "scanner.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>

#include "document.hpp"

namespace ilk::json::detail {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  return is_digit(letter) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || letter == '_' || letter == '-' ||
         letter == '+' || letter == '.';
}

/// Null if the word is a number as JSON writes them.
const char* why_no_number(std::string_view word) {
  const auto take = [&](std::string_view one_of) {
    const bool found = !word.empty() && one_of.find(word[0]) != std::string_view::npos;
    word.remove_prefix(found);
    return found;
  };
  const auto take_digits = [&] {
    const auto count = static_cast<std::size_t>(std::ranges::find_if_not(word, is_digit) - word.begin());
    word.remove_prefix(count);
    return count;
  };
  if (take("+")) return "it may not begin with a plus sign";
  take("-");
  const bool starts_with_zero = word.starts_with('0');
  const std::size_t whole = take_digits();
  if (whole == 0) return "it must begin with a digit";
  if (whole > 1 && starts_with_zero) return "it may not have a leading zero";
  if (take(".") && take_digits() == 0) return "a digit must follow the point";
  if (take("eE") && (take("+-"), take_digits() == 0)) return "its exponent has no digits";
  return word.empty() ? nullptr : "it may have only decimal digits, a point and an exponent";
}

/// "U+00A0" for a character of several bytes, which may be invisible or look like another.
std::string code_point_of(std::string_view letter) {
  unsigned point = letter[0] & (0x7f >> letter.size());
  for (const char byte : letter.substr(1)) point = point << 6 | (byte & 0x3f);
  char name[16];
  std::snprintf(name, sizeof name, "U+%04X", point);
  return name;
}

class Scanner {
 public:
  Scanner(std::string_view text, const std::function<bool(std::string_view)>& stops_at)
      : text_(text), stops_at_(stops_at) {}

  /// Throws a Stop.
  void document() {
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff") ||
        (text_.size() >= 2 && (text_[0] == 0) != (text_[1] == 0))) {
      fail("the text seems to be UTF-16; save it as UTF-8");
    }
    if (!skip_space()) fail("the text is empty");
    value();
    if (skip_space()) fail_expecting("the end of the text, which holds one value unless it is read as JSON Lines");
  }

 private:
  struct Step {
    std::string_view key;  // With its quotes. Empty in an array.
    std::size_t index;
  };

  [[noreturn]] void stop(std::optional<Error> fault) const {
    std::string path;
    for (const Step& step : steps_)
      path += path_step(step.key.empty() ? std::to_string(step.index) : unquoted(step.key));
    throw Stop{at_, std::move(path), std::move(fault)};
  }
  [[noreturn]] void fail(std::string cause, ErrorKind kind = ErrorKind::syntax) const {
    stop(Error(kind, std::move(cause)));
  }

  [[noreturn]] void fail_expecting(std::string_view expected) const {
    if (at_ == text_.size()) fail(words("the text ends too soon; expected ", expected));
    if (rest().starts_with("//") || rest().starts_with("/*") || next() == '#') fail("JSON does not allow comments");
    if (rest().starts_with("```")) fail("JSON does not allow a Markdown code fence; remove it");
    if (next() == '\'') fail("JSON does not allow single quotes; use double quotes");
    if (!word().empty() || (next() & 0x80) == 0)
      fail(
          words("expected ", expected, ", got ", in_quotes(rest().substr(0, std::max<std::size_t>(word().size(), 1)))));
    const std::string_view letter = rest().substr(0, std::countl_one(static_cast<unsigned char>(next())));
    if (find_invalid_utf8(letter) != std::string_view::npos) fail("the text is not UTF-8");
    fail(words("expected ", expected, ", got ", in_quotes(letter), " (", code_point_of(letter), ")"));
  }

  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  [[nodiscard]] std::string_view word() const {
    const std::string_view all = rest();
    return {all.begin(), std::ranges::find_if_not(all, is_in_word)};
  }

  /// Gives whether anything is left.
  bool skip_space() {
    while (next() == ' ' || next() == '\n' || next() == '\r' || next() == '\t') ++at_;
    return at_ < text_.size();
  }

  void pass(std::size_t length) {
    if (stops_at_(text_.substr(at_, length))) stop(std::nullopt);
    at_ += length;
  }

  void value() {
    if (next() == '{' || next() == '[') return container(next() == '{');
    pass(next() == '"' ? measure_string() : measure_word());
  }

  void container(bool is_object) {
    const char close = is_object ? '}' : ']';
    if (steps_.size() == max_depth)
      fail(words("the text is nested more than ", std::to_string(max_depth), " deep"), ErrorKind::out_of_range);
    pass(1);
    skip_space();
    for (std::size_t index = 0; next() != close; ++index) {
      is_object ? key() : steps_.push_back({{}, index});
      value();
      steps_.pop_back();
      skip_space();
      if (next() == close) break;
      if (next() != ',') fail_expecting(is_object ? "a comma or }" : "a comma or ]");
      const std::size_t comma = at_++;
      skip_space();
      if (next() == close) at_ = comma, fail("JSON does not allow a trailing comma");
    }
    pass(1);
  }

  void key() {
    if (next() != '"') fail_expecting("a key in double quotes");
    const std::size_t length = measure_string();
    steps_.push_back({text_.substr(at_, length), 0});
    pass(length);
    skip_space();
    if (next() != ':') fail_expecting("a colon");
    ++at_;
    skip_space();
  }

  std::size_t measure_word() const {
    const std::string_view found = word();
    if (found == "true" || found == "false" || found == "null") return found.size();
    std::string bare(found.substr(found.starts_with('-') || found.starts_with('+'), 9));
    for (char& letter : bare) letter |= 0x20;
    if (bare == "nan" || bare == "inf" || bare == "infinity")
      fail(words("JSON does not allow ", found, " as a number"));
    if (found.empty() || !(is_number_token(found) || found[0] == '+' || found[0] == '.')) fail_expecting("a value");
    if (const char* reason = why_no_number(found)) fail(words(abridged(found), " is not a number in JSON: ", reason));
    const bool may_be_huge = found.size() > 300 || found.find_first_of("eE") != std::string_view::npos;
    if (double number = 0; may_be_huge && std::from_chars(found.begin(), found.end(), number).ec != std::errc() &&
                           Decimal(found).magnitude() > 0) {
      fail(words(abridged(found), " is too large for any type"), ErrorKind::out_of_range);
    }
    return found.size();
  }

  /// With its quotes.
  std::size_t measure_string() {
    const std::size_t first = at_++;
    while (next() != '"') {
      if (at_ == text_.size()) at_ = first, fail("the text ends too soon; this string is never closed");
      if (next() == '\n' || next() == '\r') fail("a string may not hold a line break; close it, or write \\n");
      if (static_cast<unsigned char>(next()) < ' ')
        fail(words("a string may not hold the control character ", in_quotes(rest().substr(0, 1)), " unescaped"));
      next() == '\\' ? pass_escape() : static_cast<void>(++at_);
    }
    const std::size_t length = std::exchange(at_, first) + 1 - first;
    if (const std::size_t bad = find_invalid_utf8(text_.substr(first, length)); bad != std::string_view::npos)
      at_ += bad, fail("the text is not UTF-8");
    return length;
  }

  void pass_escape() {
    const std::string_view escape = rest().substr(0, 2);
    if (escape.size() < 2 || std::string_view("\"\\/bfnrt").find(escape[1]) != std::string_view::npos) {
      at_ += escape.size();
      return;
    }
    const std::optional<unsigned> unit = code_unit(at_);
    if (!unit) fail("a backslash must begin an escape such as \\n or \\u00e9; write a backslash itself as \\\\");
    const bool is_pair = (*unit & 0xfc00) == 0xd800 && (code_unit(at_ + 6).value_or(0) & 0xfc00) == 0xdc00;
    if (!is_pair && (*unit & 0xf800) == 0xd800) fail(words(rest().substr(0, 6), " is half of a surrogate pair"));
    at_ += is_pair ? 12 : 6;
  }

  [[nodiscard]] std::optional<unsigned> code_unit(std::size_t offset) const {
    const std::string_view escape = text_.substr(offset, 6);
    unsigned unit = 0;
    if (escape.size() < 6 || !escape.starts_with("\\u")) return std::nullopt;
    return std::from_chars(escape.begin() + 2, escape.end(), unit, 16).ptr == escape.end() ? std::optional(unit)
                                                                                           : std::nullopt;
  }

  std::string_view text_;
  const std::function<bool(std::string_view)>& stops_at_;
  std::size_t at_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

std::optional<Stop> scan(std::string_view text, const std::function<bool(std::string_view)>& stops_at) {
  try {
    Scanner(text, stops_at).document();
    return std::nullopt;
  } catch (Stop& stop) {
    return std::move(stop);
  }
}

Decimal::Decimal(std::string_view token) : is_negative(token.starts_with('-')) {
  const std::size_t mark = std::min(token.find_first_of("eE"), token.size());
  constexpr std::int64_t beyond_any_text = std::int64_t{1} << 40;
  for (const char letter : token.substr(mark)) {
    if (is_digit(letter)) exponent = std::min(exponent * 10 + (letter - '0'), beyond_any_text);
  }
  if (token.find('-', mark) != std::string_view::npos) exponent = -exponent;
  bool is_in_fraction = false;
  for (const char letter : token.substr(0, mark)) {
    is_in_fraction |= letter == '.';
    if (!is_digit(letter)) continue;
    if (letter != '0' || !digits.empty()) digits += letter;
    exponent -= is_in_fraction;
  }
  for (; digits.ends_with('0'); ++exponent) digits.pop_back();
  if (digits.empty()) exponent = 0;
}

}  // namespace ilk::json::detail
