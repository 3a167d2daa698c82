#include "reader.hpp"

#include <cmath>
#include <limits>
#include <memory>

namespace ilk::json::detail {
namespace {

/// Whether rounding a number first to this double and then to a float may differ from rounding it once.
bool is_hard_to_narrow(double number) {
  const bool lies_between_two = (std::bit_cast<std::uint64_t>(number) & 0x1fff'ffff) == 0x1000'0000;
  const double size = std::abs(number);
  return lies_between_two || size > std::numeric_limits<float>::max() ||
         (size < std::numeric_limits<float>::min() && size != 0);
}

/// Assignment takes a longer way, which allows for overlap and leaves room to grow.
ILK_INLINE void remake(std::string& string, std::string_view text) {
  std::destroy_at(&string);
  try {
    std::construct_at(&string, text);
  } catch (...) {
    std::construct_at(&string);
    throw;
  }
}

}  // namespace

template <class Integer>
ILK_INLINE const Token* Reader::read_integer(const Plan& plan, const Token* at, char* target) {
  if (at->sort() != Token::integer || !std::in_range<Integer>(at->number<std::int64_t>())) [[unlikely]]
    return read_number(plan, at, target);
  store(target, static_cast<Integer>(at->number<std::int64_t>()));
  return at + 2;
}

/// The commonest forms are read within the loop over fields or elements.
ILK_INLINE const Token* Reader::read_inline(Form form, const Plan& plan, const Token* at, char* target) {
  if (form == Form::int64) return read_integer<std::int64_t>(plan, at, target);
  if (form == Form::float64 && at->sort() == Token::real) return store(target, at->number<double>()), at + 2;
  if (form == Form::vector) return read_vector(plan, at, target);
  if (form == Form::record) return read_record(plan, at, target);
  return read(plan, at, target);
}

const Token* Reader::read(const Plan& plan, const Token* at, char* target) {
  switch (plan.form) {
    case Form::boolean:
      if (at->sort() != Token::yes && at->sort() != Token::no) fail_kind(plan, at);
      return store(target, at->sort() == Token::yes), at + 1;
    case Form::int8:
      return read_integer<std::int8_t>(plan, at, target);
    case Form::int16:
      return read_integer<std::int16_t>(plan, at, target);
    case Form::int32:
      return read_integer<std::int32_t>(plan, at, target);
    case Form::int64:
      return read_integer<std::int64_t>(plan, at, target);
    case Form::uint8:
      return read_integer<std::uint8_t>(plan, at, target);
    case Form::uint16:
      return read_integer<std::uint16_t>(plan, at, target);
    case Form::uint32:
      return read_integer<std::uint32_t>(plan, at, target);
    case Form::uint64:
      return read_integer<std::uint64_t>(plan, at, target);
    case Form::float32:
      if (at->sort() != Token::real || is_hard_to_narrow(at->number<double>())) return read_number(plan, at, target);
      return store(target, static_cast<float>(at->number<double>())), at + 2;
    case Form::float64:
      if (at->sort() != Token::real) return read_number(plan, at, target);
      return store(target, at->number<double>()), at + 2;
    case Form::std_string:
      if (at->sort() != Token::string) fail_kind(plan, at);
      return remake(*reinterpret_cast<std::string*>(target), document_.text(at)), at + 1;
    case Form::array:
      return read_fixed(plan, at, target, plan.length);
    case Form::complex:
      return read_fixed(plan, at, target, 2);
    case Form::vector:
      return read_vector(plan, at, target);
    case Form::record:
      return read_record(plan, at, target);
    case Form::optional:
      return read_optional(plan, at, target);
    case Form::map:
      return read_map(plan, at, target);
    default:
      return read_rare(plan, at, target);
  }
}

/// From the array's bracket to what follows it.
ILK_INLINE const Token* Reader::read_run(const Plan& elem, const Token* at, char* first, std::size_t count) {
  const Form form = elem.form;
  const std::size_t size = elem.size;
  for (++at; count != 0; --count, first += size) at = read_inline(form, elem, at, first);
  return at + 1;
}

const Token* Reader::read_fixed(const Plan& plan, const Token* at, char* first, std::size_t count) {
  if (at->sort() != Token::array || document_.count(at) != count) [[unlikely]]
    expect_array(plan, at, count);
  return read_run(*plan.elem, at, first, count);
}

const Token* Reader::read_vector(const Plan& plan, const Token* at, char* target) {
  if (at->sort() != Token::array) fail_kind(plan, at);
  const auto& operations = plan.table<IlkSequenceOperations>();
  const std::size_t count = document_.count(at);
  if (operations.length(&operations, target) != 0) operations.resize(&operations, target, 0);
  if (count == 0) return at + 2;
  if (!operations.resize(&operations, target, count)) return read_rare(plan, at, target);
  return read_run(*plan.elem, at, static_cast<char*>(operations.data(&operations, target)), count);
}

ILK_INLINE bool Reader::is_key_of(const Field& field, const Token* key) const noexcept {
  const char* stored = document_.stored_string(key);
  const Block differences = ((load<Block>(stored) ^ field.key[0]) & field.key_mask[0]) |
                            ((load<Block>(stored + sizeof(Block)) ^ field.key[1]) & field.key_mask[1]);
  if (has_any_bit(differences)) return false;
  return ILK_LIKELY(load<std::uint32_t>(stored) <= sizeof field.key - sizeof(std::uint32_t)) ||
         document_.text(key) == field.stored.name;
}

/// While the keys come in the order of the fields, none can be repeated or missing.
const Token* Reader::read_record(const Plan& plan, const Token* at, char* target) {
  if (at->sort() != Token::object) fail_kind(plan, at);
  const Token* key = at + 1;
  const Field* field = plan.fields.data();
  const Field* const end = field + plan.fields.size();
  for (; field != end && key->sort() == Token::string && field->is_plain && is_key_of(*field, key); ++field)
    key = read_inline(field->form, *field->plan, key + 1, target + field->offset);
  if (key->sort() == Token::object_end && (field == end || !plan.minds_absence)) return key + 1;
  return read_keys(plan, at, key, target, static_cast<std::size_t>(field - plan.fields.data()), nullptr);
}

ILK_INLINE const Token* Reader::read_field(const Plan& plan, const Field& field, const Token* at, char* target) {
  return field.stored.offset && !field.may_be_unset ? read(*field.plan, at, target + field.offset)
                                                    : read_special_field(field, at, plan.view(target));
}

/// A setter may look at other members, so a class that has one is read in the order of its members.
const Token* Reader::read_keys(const Plan& plan, const Token* object, const Token* key, char* target, std::size_t done,
                               const Token* tag) {
  const std::size_t first = keys_.size();
  const std::size_t count = plan.fields.size();
  keys_.resize(first + count);
  for (std::size_t next = done; key->sort() != Token::object_end;) {
    if (next >= count || !is_key_of(plan.fields[next], key)) {
      const auto found = plan.field_by_name.find(document_.text(key));
      if (found == plan.field_by_name.end()) {
        if (tag && key != tag && document_.text(key) == tag_key) fail_repeated(key);
        if (key != tag) read_unknown_key(plan, key, plan.view(target));
        key = document_.after(key + 1);
        continue;
      }
      next = found->second;
    }
    if (next < done || std::exchange(keys_[first + next], key)) fail_repeated(key);
    key = plan.has_setters ? document_.after(key + 1) : read_field(plan, plan.fields[next], key + 1, target);
    ++next;
  }
  for (std::size_t index = done; (plan.minds_absence || plan.has_setters) && index < count; ++index) {
    if (const Token* found = keys_[first + index]; !found) {
      mind_absence(plan.fields[index], object, plan.view(target));
    } else if (plan.has_setters) {
      read_field(plan, plan.fields[index], found + 1, target);
    }
  }
  keys_.resize(first);
  return key + 1;
}

const Token* Reader::read_optional(const Plan& plan, const Token* at, char* target) {
  if (at->sort() == Token::null) {
    const auto& operations = plan.table<IlkChoiceOperations>();
    if (std::size_t alternative = 0; operations.get(&operations, target, &alternative))
      checked_at(at, plan.view(target).clear());
    return at + 1;
  }
  const Token* next = content_of(plan, at);
  const Temporary content(*this, *plan.elem, next);
  emplace(plan, at, target, 0, content.address());
  return next + plan.wraps_elem;
}

const Token* Reader::read_map(const Plan& plan, const Token* at, char* target) {
  if (at->sort() != Token::object) fail_kind(plan, at);
  const auto& operations = plan.table<IlkMapOperations>();
  operations.clear(&operations, target);
  for (++at; at->sort() != Token::object_end;) {
    const Token* key_at = at++;
    const Temporary key(*plan.key);
    read_key(*plan.key, key_at, key.address());
    const Temporary value(*this, *plan.elem, at);
    insert(plan, key_at, target, key.address(), value.address());
  }
  return at + 1;
}

}  // namespace ilk::json::detail
