#include "document.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

// Its writer is not used here, and would bring in intrinsics that only the compiler itself can parse.
#define SIMDJSON_EXPERIMENTAL_HAS_SSE2 0
#include <simdjson.h>

#include "scanner.hpp"

namespace ilk::json::detail {
namespace {

// simdjson chooses its kernel on first use, and version 3 ends the process if it finds no memory then.
[[maybe_unused]] const bool has_chosen_kernel = simdjson::validate_utf8("", 0);

// simdjson does not promise to keep its tape as it is. These hold it to all that its header tells of the format.
namespace internal = simdjson::internal;
constexpr bool is_sort(Token::Sort sort, internal::tape_type type) { return sort == static_cast<char>(type); }
static_assert(simdjson::SIMDJSON_VERSION_MAJOR == 3 || simdjson::SIMDJSON_VERSION_MAJOR == 4,
              "ilk::json reads the tape of simdjson 3 and 4 only");
static_assert(std::is_same_v<decltype(simdjson::dom::document::tape)::element_type, decltype(Token::word)> &&
              internal::JSON_VALUE_MASK == Token::payload_mask && internal::JSON_COUNT_MASK == Token::count_mask);
static_assert(
    is_sort(Token::object, internal::tape_type::START_OBJECT) &&
    is_sort(Token::object_end, internal::tape_type::END_OBJECT) &&
    is_sort(Token::array, internal::tape_type::START_ARRAY) &&
    is_sort(Token::array_end, internal::tape_type::END_ARRAY) && is_sort(Token::string, internal::tape_type::STRING) &&
    is_sort(Token::integer, internal::tape_type::INT64) && is_sort(Token::large_integer, internal::tape_type::UINT64) &&
    is_sort(Token::real, internal::tape_type::DOUBLE) && is_sort(Token::yes, internal::tape_type::TRUE_VALUE) &&
    is_sort(Token::no, internal::tape_type::FALSE_VALUE) && is_sort(Token::null, internal::tape_type::NULL_VALUE));
static_assert(simdjson::SIMDJSON_PADDING >= sizeof Field::key && simdjson::SIMDJSON_PADDING <= parser_padding);

/// The rest of the format is decided inside simdjson's library, so only a text with every sort of token can show it.
bool has_known_tape() {
  constexpr std::string_view text = R"({"k":[-1,9223372036854775808,0.5,true,false,null],"\n":{}})";
  const auto word = [](Token::Sort sort, std::uint64_t payload = 0, std::uint64_t count = 0) {
    return static_cast<std::uint64_t>(sort) << 56 | count << 32 | payload;
  };
  // clang-format off
  const std::uint64_t tape[] = {
      word(Token::object, 18, 2),
      word(Token::string, 0), word(Token::array, 14, 6),
          word(Token::integer), ~std::uint64_t{0}, word(Token::large_integer), std::uint64_t{1} << 63,
          word(Token::real), std::bit_cast<std::uint64_t>(0.5), word(Token::yes), word(Token::no), word(Token::null),
      word(Token::array_end, 3),
      word(Token::string, 6), word(Token::object, 17), word(Token::object_end, 15),
      word(Token::object_end, 1)};
  // clang-format on
  constexpr char strings[] = "\1\0\0\0k\0\1\0\0\0\n";
  simdjson::dom::parser parser;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).error();
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  return !error && std::memcmp(parser.doc.tape.get() + 1, tape, sizeof tape) == 0 &&
         std::memcmp(parser.doc.string_buf.get(), strings, sizeof strings) == 0;
}

std::size_t words_on_tape(std::string_view token) { return is_number_token(token) ? 2 : 1; }

bool is_oversized_integer(std::string_view token) {
  if (!is_number_token(token) || token.find_first_of(".eE") != std::string_view::npos) return false;
  const auto fits = [&](auto number) { return std::from_chars(token.begin(), token.end(), number).ec == std::errc(); };
  return !fits(std::int64_t{}) && !fits(std::uint64_t{});
}

}  // namespace

struct Document::Parser {
  static constexpr std::size_t huge_text = std::size_t{32} << 20;

  simdjson::dom::parser dom;
  std::size_t texts_since_large = 0;

  Parser() {
    static const bool is_known = has_known_tape();
    if (!is_known)
      throw Error(ErrorKind::unsupported, "ilk::json does not know how this version of simdjson keeps JSON");
  }

  /// New memory costs as much as parsing does, but much of it is worth holding only while large texts keep coming.
  [[nodiscard]] bool is_worth_keeping() const noexcept {
    thread_local constinit bool has_read_large = false;
    return dom.capacity() <= large_text ||
           (dom.capacity() <= huge_text && texts_since_large < 100 && std::exchange(has_read_large, true));
  }

  simdjson::error_code parse(std::string_view text, bool is_padded) {
    texts_since_large = text.size() > large_text ? 0 : texts_since_large + 1;
    if (dom.capacity() < text.size() || dom.max_depth() != max_depth + 1) {
      if (const simdjson::error_code error = dom.allocate(std::max(text.size(), dom.capacity()), max_depth + 1))
        return error;
    }
    return dom.parse(text.data(), text.size(), !is_padded).error();
  }
};

bool is_utf8(std::string_view text) noexcept { return simdjson::validate_utf8(text.data(), text.size()); }

std::string unquoted(std::string_view literal) {
  const Document document(literal, 1);
  return std::string(document.text(document.root()));
}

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
      text_.empty() ? simdjson::EMPTY : parser_->parse(text_, text.padding() >= parser_padding);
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
