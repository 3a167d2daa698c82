// Equality and hashing of objects.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "core/bits.hpp"
#include "core/registry.hpp"
#include "objects/internal.hpp"

namespace ilk {
namespace detail {
namespace {

Raw truth(bool is_so) { return Raw::of(type_of<bool>(), Raw::immediate, is_so); }
Raw hashed(std::uint64_t hash) { return Raw::of(type_of<std::uint64_t>(), Raw::immediate, hash); }

thread_local constinit std::size_t nesting = 0;

/// Runs `body` one level further into an object. A type's own functions may come back here, so the depth is the
/// thread's.
template <class Body>
Raw deeper(Body body) {
  if (nesting == max_object_depth) {
    return fail(ErrorKind::out_of_range,
                {"the object contains itself, or is nested more than ", max_object_depth, " deep"});
  }
  ++nesting;
  const Raw result = guarded(body);
  --nesting;
  return result;
}

/// An answer about collections that several others hold. It keeps them, so that their addresses stay their own.
struct SharedAnswer {
  Value a, b;
  Raw answer;
};
using SharedAnswers = std::map<std::pair<IlkWord, IlkWord>, SharedAnswer>;

thread_local constinit SharedAnswers* shared_answers = nullptr;

/// Whether it has a reference besides those of its parent and of the loop over that.
bool has_several_holders(Raw value) { return (value.tag & Raw::counted) && value.object()->retain_count() > 2; }

/// As `deeper`, for a question about the collections `a` and `b`, or about `a` with a void `b`. Within one outermost
/// question each is answered once, or collections that share their parts would take exponential time.
template <class Body>
Raw once_for(Raw a, Raw b, Body body) {
  if (!shared_answers) {
    SharedAnswers answers;
    shared_answers = &answers;
    const Raw answer = deeper(body);
    shared_answers = nullptr;
    return answer;
  }
  if (!has_several_holders(a) && !has_several_holders(b)) return deeper(body);
  const std::pair key(a.payload, b.payload);
  if (const auto known = shared_answers->find(key); known != shared_answers->end()) return known->second.answer;
  const Raw answer = deeper(body);
  if (!answer.failed()) shared_answers->emplace(key, SharedAnswer{Value(View(a)), Value(View(b)), answer});
  return answer;
}

/// What `value` stands for: an interface's content, an object as its real class, and void for a null.
Raw subject_of(Raw value) {
  if (!(value.tag & Raw::indirect) && (plain_builtin(value.type()) != 0 || is_plain_text(value.type()))) return value;
  if (value.type().kind() == Kind::interface) value = content_of(value);
  const Raw place = value.failed() ? value : place_of(value);
  if (place.failed()) return place;
  const Type& type = place.type();
  if (type == type_of<std::nullptr_t>() || (type.is_scalar() && is_text(type) && !text_at(place).data())) return done();
  if (type.is_run_time_class()) return as_instance(value);
  const Raw real = most_derived(place);
  return real.type() == type ? value : real;
}

/// One form for each number, whatever type it came in.
struct ExactNumber {
  enum Sort : std::uint64_t { natural, negative, fractional } sort;
  std::uint64_t bits;

  bool operator==(const ExactNumber&) const = default;
};

bool is_plain_number(const Type& type) { return plain_builtin(type) != 0 && is_number(type.kind()); }

ExactNumber exact_number(Raw value) {
  const Type& type = value.type();
  const IlkWord bits = load_scalar(place_of(value));
  const auto of_signed = [](std::int64_t number) {
    return ExactNumber{number < 0 ? ExactNumber::negative : ExactNumber::natural, static_cast<std::uint64_t>(number)};
  };
  if (is_signed_integer(type.kind())) return of_signed(static_cast<std::int64_t>(widened(place_of(value))));
  if (is_integer(type.kind())) return {ExactNumber::natural, bits};
  double real = type.kind() == Kind::float32 ? from_word<float>(bits) : from_word<double>(bits);
  if (std::isnan(real)) real = std::numeric_limits<double>::quiet_NaN();
  if (real != std::trunc(real) || real < -0x1p63 || real >= 0x1p64)
    return {ExactNumber::fractional, std::bit_cast<std::uint64_t>(real)};
  return real < 0 ? of_signed(static_cast<std::int64_t>(real))
                  : ExactNumber{ExactNumber::natural, static_cast<std::uint64_t>(real)};
}

/// What tells apart two values of one type that have no other equality: a scalar's bits, or else its address.
IlkWord identity_of(Raw value) {
  const Raw place = place_of(value);
  return value.type().is_scalar() ? load_scalar(place) : place.payload;
}

/// Takes over what a slot gave.
template <class T>
Raw slot_answer(Raw given) {
  const Result<T> answer = MemberAccess::take<T>(given);
  return answer ? Raw::of(type_of<T>(), Raw::immediate, *answer) : answer.error().detach();
}

// A type's own functions may change a collection, so these loops go by position, and keep what they are looking at.

Raw equal_arrays(const std::vector<Value>& a, const std::vector<Value>& b) {
  for (std::size_t position = 0; position < a.size() && a.size() == b.size(); ++position) {
    const Raw same = equal_objects(Value(a[position]).raw(), Value(b[position]).raw());
    if (same.failed() || !same.payload) return same;
  }
  return truth(a.size() == b.size());
}

Raw equal_dicts(const DictState& a, const DictState& b) {
  for (std::size_t position = 0; position < a.entries.size() && a.size == b.size; ++position) {
    const DictEntry entry = a.entries[position];
    if (entry.hash == 0) continue;
    const Raw found = find_entry(b, entry.key.raw(), entry.hash);
    if (found.failed()) return found;
    if (!found.payload) return truth(false);
    const Value other = static_cast<const DictEntry*>(pointer(found.payload))->value;
    const Raw same = equal_objects(entry.value.raw(), other.raw());
    if (same.failed() || !same.payload) return same;
  }
  return truth(a.size == b.size);
}

Raw equal_collections(Raw a, Raw b) {
  if (a.type() == Dict::class_type()) return equal_dicts(state_at<DictState>(a), state_at<DictState>(b));
  if (a.type() == Array::class_type())
    return equal_arrays(state_at<std::vector<Value>>(a), state_at<std::vector<Value>>(b));
  return truth(state_at<std::vector<std::uint8_t>>(a) == state_at<std::vector<std::uint8_t>>(b));
}

Raw hash_array(const std::vector<Value>& array) {
  std::uint64_t hash = 1;
  for (std::size_t position = 0; position < array.size(); ++position) {
    const Raw element = hash_object(Value(array[position]).raw());
    if (element.failed()) return element;
    hash = hash_words(hash, element.payload);
  }
  return hashed(hash);
}

Raw hash_dict(const DictState& dict) {
  std::uint64_t sum = 0;  // The order of the entries does not matter.
  for (std::size_t position = 0; position < dict.entries.size(); ++position) {
    const DictEntry entry = dict.entries[position];
    if (entry.hash == 0) continue;
    const Raw value = hash_object(entry.value.raw());
    if (value.failed()) return value;
    sum += hash_words(entry.hash, value.payload);
  }
  return hashed(hash_words(dict.size, sum));
}

Raw hash_collection(Raw value) {
  if (value.type() == Dict::class_type()) return hash_dict(state_at<DictState>(value));
  if (value.type() == Array::class_type()) return hash_array(state_at<std::vector<Value>>(value));
  const auto& bytes = state_at<std::vector<std::uint8_t>>(value);
  return hashed(hash_words(bytes.size(), hash_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()})));
}

}  // namespace

Raw equal_objects(Raw a, Raw b) {
  if (a = subject_of(a); a.failed()) return a;
  if (b = subject_of(b); b.failed()) return b;
  const bool is_same_type = a.type() == b.type();
  if (is_same_type && identity_of(a) == identity_of(b)) return truth(true);
  if (!TypeState::of(a.type()).slots->equal) std::swap(a, b);
  if (const auto equal = TypeState::of(a.type()).slots->equal)
    return deeper([&] { return slot_answer<bool>(equal(a, b)); });
  if (is_text(a.type()) && is_text(b.type())) return truth(text_at(place_of(a)) == text_at(place_of(b)));
  if (is_plain_number(a.type()) && is_plain_number(b.type())) return truth(exact_number(a) == exact_number(b));
  if (is_same_type && is_collection(a.type())) return once_for(a, b, [&] { return equal_collections(a, b); });
  return truth(false);
}

Raw hash_object(Raw value) {
  if (value = subject_of(value); value.failed()) return value;
  const Type& type = value.type();
  if (type == string_type) return hashed(state_at<StringState>(value).hash());
  const TypeSlots& slots = *TypeState::of(type).slots;
  if (slots.hash) {
    const Raw own = deeper([&] { return slot_answer<std::uint64_t>(slots.hash(value)); });
    return own.failed() ? own : hashed(std::max<std::uint64_t>(own.payload, 1));
  }
  if (slots.equal) return fail(ErrorKind::unsupported, {type, " has an equality of its own, but no hash"});
  if (is_text(type)) return hashed(hash_text(text_at(place_of(value))));
  if (is_collection(type)) return once_for(value, done(), [&] { return hash_collection(value); });
  if (!is_plain_number(type)) return hashed(hash_words(word(&type), identity_of(value)));
  const ExactNumber number = exact_number(value);
  return hashed(hash_words(number.sort, number.bits));
}

}  // namespace detail

Result<bool> object_equal(const Handle& a, const Handle& b) noexcept {
  return detail::MemberAccess::take<bool>(detail::guarded([&] { return detail::equal_objects(a.raw(), b.raw()); }));
}

Result<std::uint64_t> object_hash(const Handle& value) noexcept {
  return detail::MemberAccess::take<std::uint64_t>(detail::guarded([&] { return detail::hash_object(value.raw()); }));
}

}  // namespace ilk
