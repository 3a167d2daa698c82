#include "document.hpp"

#include <algorithm>
#include <charconv>

// Its writer is not used here, and would bring in intrinsics that only the compiler itself can parse.
#define SIMDJSON_EXPERIMENTAL_HAS_SSE2 0
#include <simdjson.h>

#include "scanner.hpp"

namespace ilk::json::detail {
namespace {

// simdjson chooses its kernel on first use, and version 3 ends the process if it finds no memory then.
[[maybe_unused]] const bool has_chosen_kernel = simdjson::validate_utf8("", 0);

std::size_t words_on_tape(std::string_view token) { return is_number_token(token) ? 2 : 1; }

bool is_oversized_integer(std::string_view token) {
  if (!is_number_token(token) || token.find_first_of(".eE") != std::string_view::npos) return false;
  const auto fits = [&](auto number) { return std::from_chars(token.begin(), token.end(), number).ec == std::errc(); };
  return !fits(std::int64_t{}) && !fits(std::uint64_t{});
}

}  // namespace

struct Document::Parser {
  simdjson::dom::parser dom;

  /// New memory costs as much as parsing does, so it is kept unless the text was huge.
  [[nodiscard]] bool is_worth_keeping() const noexcept { return dom.capacity() <= std::size_t{32} << 20; }

  simdjson::error_code parse(std::string_view text, bool is_padded) {
    if (dom.capacity() < text.size() || dom.max_depth() != max_depth + 1) {
      if (const simdjson::error_code error = dom.allocate(std::max(text.size(), dom.capacity()), max_depth + 1))
        return error;
    }
    return dom.parse(text.data(), text.size(), !is_padded).error();
  }
};

bool is_utf8(std::string_view text) noexcept { return simdjson::validate_utf8(text.data(), text.size()); }

Kinds Token::kind() const noexcept {
  if (is_number()) return kinds::number;
  if (sort() == yes || sort() == no) return kinds::boolean;
  return sort() == object   ? kinds::object
         : sort() == array  ? kinds::array
         : sort() == string ? kinds::string
                            : kinds::null;
}

Document::Document(Text text, std::size_t first_line) : text_(text.view()), first_line_(first_line) {
  if (text_.size() > max_size) throw Error(ErrorKind::out_of_range, "the text is 4 GiB or longer");
  if (constexpr std::string_view byte_order_mark = "\xef\xbb\xbf"; text_.starts_with(byte_order_mark))
    text_.remove_prefix(byte_order_mark.size());
  const simdjson::error_code error =
      text_.empty() ? simdjson::EMPTY : parser_->parse(text_, text.padding() >= simdjson::SIMDJSON_PADDING);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error) parse_again(simdjson::error_message(error));
  tape_ = reinterpret_cast<const Token*>(parser_->dom.doc.tape.get());
  strings_ = reinterpret_cast<const char*>(parser_->dom.doc.string_buf.get());
}

Document::~Document() = default;

/// The only JSON that the parser refuses is an integer of more than 64 bits, so it is given those as reals.
void Document::parse_again(const char* complaint) {
  std::string mended;
  const char* copied = text_.data();
  const std::optional<Stop> stop = scan(text_, [&](std::string_view token) {
    if (is_oversized_integer(token)) mended.append(std::exchange(copied, token.end()), token.end()).append(".0");
    return false;
  });
  if (stop) throw failure_at(*stop->fault, position(stop->offset), stop->path);
  has_oversized_integers_ = !mended.empty();
  if (!has_oversized_integers_ || parser_->parse(mended.append(copied, text_.end()), false))
    throw Error(ErrorKind::syntax, complaint);
}

std::size_t Document::count_one_by_one(const Token* array) const noexcept {
  std::size_t total = 0;
  for (const Token* at = array + 1; at->sort() != Token::array_end; at = after(at)) ++total;
  return total;
}

const Token* Document::find_key(const Token* object, std::string_view key) const noexcept {
  for (const Token* at = object + 1; at->sort() != Token::object_end; at = after(at + 1)) {
    if (text(at) == key) return at;
  }
  return nullptr;
}

std::string_view Document::spelling(const Token* number) {
  if (offsets_.empty()) {
    const std::optional<Stop> stop = scan(text_, [&](std::string_view token) {
      offsets_.insert(offsets_.end(), words_on_tape(token), static_cast<std::uint32_t>(token.data() - text_.data()));
      return false;
    });
    if (stop) throw failure_at(*stop->fault, position(stop->offset), stop->path);
  }
  const std::string_view rest = text_.substr(offsets_[static_cast<std::size_t>(number - root())]);
  return rest.substr(0, rest.find_first_not_of("0123456789+-.eE"));
}

bool Document::is_negative_zero(const Token* zero) {
  if (!may_have_negative_zero_) {
    std::size_t at = text_.find("-0");
    const auto goes_on = [&] { return at + 2 < text_.size() && std::strchr(".0123456789", text_[at + 2]); };
    while (at != std::string_view::npos && goes_on()) at = text_.find("-0", at + 2);
    may_have_negative_zero_ = at != std::string_view::npos;
  }
  return *may_have_negative_zero_ && spelling(zero).starts_with('-');
}

void Document::fail(const Token* at, const Error& cause) const {
  const Token* reached = root();
  const std::optional<Stop> stop =
      scan(text_, [&](std::string_view token) { return std::exchange(reached, reached + words_on_tape(token)) >= at; });
  throw stop ? failure_at(stop->fault.value_or(cause), position(stop->offset), stop->path) : cause;
}

std::string Document::position(std::size_t offset) const {
  const std::string_view before = text_.substr(0, offset);
  const std::string_view on_line = before.substr(before.rfind('\n') + 1);
  const auto line = first_line_ + static_cast<std::size_t>(std::ranges::count(before, '\n'));
  const auto column = 1 + std::ranges::count_if(on_line, [](char byte) { return (byte & 0xc0) != 0x80; });
  return words("line ", std::to_string(line), ", column ", std::to_string(column));
}

}  // namespace ilk::json::detail
