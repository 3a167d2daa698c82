// Reading numbers exactly, reading what is written as text, and saying what was found in place of either.
#include <charconv>

#include "output.hpp"
#include "reader.hpp"
#include "scanner.hpp"
#include "wide_text.hpp"

namespace ilk::json::detail {
namespace {

/// Nothing unless the whole text is a number that fits.
template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<Value> parse_integer(std::string_view text) {
  if (const auto number = parse_whole<std::int64_t>(text)) return Value::of(*number);
  if (const auto number = parse_whole<std::uint64_t>(text)) return Value::of(*number);
  return std::nullopt;
}

std::string name_kinds(Kinds set) {
  constexpr std::pair<Kinds, std::string_view> names[] = {
      {kinds::object, "an object"}, {kinds::array, "an array"},        {kinds::string, "a string"},
      {kinds::number, "a number"},  {kinds::boolean, "true or false"}, {kinds::null, "null"}};
  std::string text;
  for (const auto& [kind, name] : names) {
    if (set & kind) text.append(text.empty() ? "" : " or ").append(name);
  }
  return text;
}

}  // namespace

void Reader::fail_kind(const Plan& expected, const Token* at) const {
  std::string found = at->sort() == Token::yes ? "true" : at->sort() == Token::no ? "false" : name_kinds(at->kind());
  if (at->sort() == Token::string) {
    const std::string_view text = document_.text(at);
    const bool is_number = !text.empty() && is_number_token(text) && parse_whole<double>(text);
    found = is_number && (expected.kinds & kinds::number) ? words("a number in quotes, the string ", in_quotes(text))
                                                          : words("the string ", in_quotes(text));
  }
  fail(at, ErrorKind::wrong_type,
       words("expected ", name_kinds(expected.kinds), " for ", expected.type->name(), ", got ", found));
}

void Reader::fail_repeated(const Token* key) const {
  if (key->sort() != Token::string) fail(key, ErrorKind::ambiguous, "this key or element is repeated");
  fail(key, ErrorKind::ambiguous, words(in_quotes(document_.text(key)), " is repeated"));
}

void Reader::expect_array(const Plan& plan, const Token* at, std::size_t count) const {
  if (at->sort() != Token::array) fail_kind(plan, at);
  if (document_.count(at) == count) return;
  fail(at, ErrorKind::out_of_range,
       words("expected ", std::to_string(count), count == 1 ? " element for " : " elements for ", plan.type->name(),
             ", got ", std::to_string(document_.count(at))));
}

Value Reader::whole_number(const Plan& plan, const Token* at, std::string_view spelling) const {
  const Decimal exact(spelling);
  const auto refuse = [&](std::string_view reason) {
    fail(at, ErrorKind::out_of_range, words("expected ", plan.type->name(), ", got ", abridged(spelling), reason));
  };
  if (exact.exponent < 0) refuse(", which is not a whole number");
  std::optional<Value> number;
  if (exact.magnitude() <= 20) {
    number = parse_integer(words(exact.is_negative ? "-0" : "0", exact.digits,
                                 std::string(static_cast<std::size_t>(exact.exponent), '0')));
  }
  if (!number) refuse(", which is out of its range");
  return *number;
}

Value Reader::untyped_number(const Token* at) {
  if (at->sort() == Token::integer) return Value::of(at->number<std::int64_t>());
  if (at->sort() == Token::large_integer) return Value::of(at->number<std::uint64_t>());
  if (document_.has_oversized_integers() && document_.spelling(at).find_first_of(".eE") == std::string_view::npos) {
    fail(at, ErrorKind::out_of_range,
         words(abridged(document_.spelling(at)), " has more than 64 bits; read it as a double to have it rounded"));
  }
  return Value::of(at->number<double>());
}

const Token* Reader::read_number(const Plan& plan, const Token* at, char* target) {
  if (!at->is_number()) fail_kind(plan, at);
  const bool wants_real = plan.form == Form::float32 || plan.form == Form::float64;
  if (wants_real && at->sort() == Token::integer) {
    const auto whole = at->number<std::int64_t>();
    const bool flips = whole == 0 && document_.is_negative_zero(at);
    plan.form == Form::float32 ? store(target, flips ? -0.0F : static_cast<float>(whole))
                               : store(target, flips ? -0.0 : static_cast<double>(whole));
    return at + 2;
  }
  Value number;
  if (at->sort() != Token::real) {
    number = untyped_number(at);
  } else if (!wants_real) {
    number = whole_number(plan, at, document_.spelling(at));
  } else {  // A float that only its spelling decides. One that is out of range is left to the conversion.
    const std::optional<float> narrow = parse_whole<float>(document_.spelling(at));
    number = narrow ? Value::of(*narrow) : Value::of(at->number<double>());
  }
  checked_at(at, plan.view(target).assign(number));
  return at + 2;
}

void Reader::read_text(const Plan& plan, const Token* at, char* target) {
  if (at->sort() != Token::string) fail_kind(plan, at);
  const std::string_view text = document_.text(at);
  const View value = plan.view(target);
  if (plan.form == Form::enumeration) {
    const auto found = plan.value_by_name.find(text);
    const IlkWord word = found != plan.value_by_name.end()
                             ? found->second
                             : checked_at<const Enumerator&>(at, stored_enumerator(*plan.type, text)).value;
    std::memcpy(target, &word, plan.size);
  } else if (plan.form == Form::time) {
    checked_at(at, value.assign(checked_at(at, parse_time(*plan.type, text))));
  } else if (plan.form == Form::wide_text) {
    checked_at(at, assign_widened(value, text));
  } else if (plan.form == Form::bytes) {
    const std::optional<std::string> bytes = from_base64(text);
    if (!bytes) fail(at, ErrorKind::syntax, words("expected bytes in base64, got ", in_quotes(text)));
    checked_at(at, value.set_len(bytes->size()));
    const auto& operations = plan.table<IlkSequenceOperations>();
    bytes->copy(static_cast<char*>(operations.data(&operations, target)), bytes->size());
  } else {
    checked_at(at, value.assign(text));
  }
}

void Reader::read_key(const Plan& plan, const Token* key, char* target) {
  if (plan.form == Form::std_string || plan.form == Form::any) return static_cast<void>(read(plan, key, target));
  const std::string_view text = document_.text(key);
  const bool is_enum = plan.form == Form::enumeration;
  const std::optional<Value> number = is_enum || is_integer_form(plan.form) ? parse_integer(text) : std::nullopt;
  // An enumerator may be stored under a name such as "404".
  if (number && !(is_enum && stored_enumerator(*plan.type, text)))
    return checked_at(key, plan.view(target).assign(*number));
  if (plan.form == Form::boolean && (text == "true" || text == "false")) return store(target, text == "true");
  if (plan.kinds & kinds::string) return read_text(plan, key, target);
  fail(key, ErrorKind::wrong_type,
       words("expected a key that spells a ", plan.type->name(), ", got ", in_quotes(text)));
}

}  // namespace ilk::json::detail
