// Routes to numbers and enums. They keep the value or fail; only rounding to a floating type is allowed.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <complex>

#include "core/bits.hpp"

namespace ilk::detail {
namespace {

__extension__ using Integer = __int128;

const Type& underlying(const Type& type) noexcept { return type.kind() == Kind::enumeration ? *type.elem() : type; }

struct Bounds {
  Integer low;
  Integer high;
};

Bounds bounds_of(bool with_sign, std::size_t bits) {
  const Integer count = Integer{1} << bits;
  return with_sign ? Bounds{-count / 2, count / 2 - 1} : Bounds{0, count - 1};
}

Bounds bounds_of(const Type& type) {
  return bounds_of(is_signed(type), underlying(type).kind() == Kind::boolean ? 1 : 8 * type.size());
}

Integer integer_at(Raw place) {
  const IlkWord bits = widened(place);
  return is_signed(place.type()) ? Integer{static_cast<std::int64_t>(bits)} : Integer{bits};
}

double real_at(Raw place) {
  const IlkWord bits = load_scalar(place);
  return place.type().kind() == Kind::float32 ? from_word<float>(bits) : from_word<double>(bits);
}

/// A long double holds every 64-bit integer and every double exactly.
long double number_at(Raw place) {
  if (is_floating(place.type().kind())) return real_at(place);
  if (is_signed(place.type())) return static_cast<std::int64_t>(widened(place));
  return widened(place);
}

std::string text_of(Integer integer) {
  return integer < 0 ? std::to_string(static_cast<std::int64_t>(integer))
                     : std::to_string(static_cast<std::uint64_t>(integer));
}

[[gnu::cold]] Raw fail_outside(const Type& type, Bounds bounds, Raw place) {
  return fail(ErrorKind::out_of_range, {"expected ", type, " (", text_of(bounds.low), " to ", text_of(bounds.high),
                                        "), got ", text_of_number(place)});
}

Raw to_integer(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const Type& type = *route.target.type;
  const Bounds bounds = bounds_of(type);
  Integer integer = 0;
  if (is_floating(place.type().kind())) {
    const double real = real_at(place);
    if (!(std::fabs(real) < 0x1p65) || std::trunc(real) != real) return fail_outside(type, bounds, place);
    integer = static_cast<Integer>(real);
  } else {
    integer = integer_at(place);
  }
  if (integer < bounds.low || integer > bounds.high) return fail_outside(type, bounds, place);
  return wrapped(static_cast<IlkWord>(integer), type);
}

template <class Real>
Raw to_real(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  Real real = 0;
  if (is_floating(place.type().kind())) {
    const double source = real_at(place);
    real = static_cast<Real>(source);
    if (std::isinf(real) && !std::isinf(source)) {
      return fail(ErrorKind::out_of_range,
                  {"expected ", *route.target.type, ", got ", text_of_number(place), ", which is too large"});
    }
  } else if (const Integer integer = integer_at(place); integer < 0) {
    real = static_cast<Real>(static_cast<std::int64_t>(integer));
  } else {
    real = static_cast<Real>(static_cast<std::uint64_t>(integer));
  }
  return Raw::of(*route.target.type, Raw::immediate, to_word(real));
}

Raw to_bool(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  return place.failed() ? place : Raw::of(*route.target.type, Raw::immediate, load_scalar(place));
}

/// The commonest conversions, none of which can fail.
template <class From, class To>
Raw widen(const Route& route, Raw from, Temporaries&) {
  Raw place = place_of(from);
  if (place.failed()) return place;
  return Raw::of(*route.target.type, Raw::immediate, to_word(static_cast<To>(load<From>(bytes_of(place)))));
}

Route::Step step_to_widen(Kind from, Kind to) {
  if (from == Kind::float32) return to == Kind::float64 ? widen<float, double> : nullptr;
  if (from != Kind::int32) return nullptr;
  if (to == Kind::int64) return widen<std::int32_t, std::int64_t>;
  return to == Kind::float64 ? widen<std::int32_t, double> : to == Kind::float32 ? widen<std::int32_t, float> : nullptr;
}

Route::Step step_to_real_number(Kind kind) {
  return kind == Kind::float32 ? to_real<float> : kind == Kind::float64 ? to_real<double> : to_integer;
}

Route::Step step_between(Kind from, Kind to) {
  const Route::Step widening = step_to_widen(from, to);
  return widening ? widening : step_to_real_number(to);
}

/// Converts the double `number` as the route to a real number would.
Raw finish_from(double number, const Route& route, Temporaries& temporaries) {
  return step_to_real_number(route.target.type->kind())(route, argument(double{number}).raw(), temporaries);
}

std::complex<double> complex_at(Raw place) {
  if (!is_complex(place.type().kind())) return static_cast<double>(number_at(place));
  if (place.type().kind() == Kind::complex64) return *static_cast<const std::complex<float>*>(pointer(place.payload));
  return *static_cast<const std::complex<double>*>(pointer(place.payload));
}

Raw with_complex(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const Type& type = *route.target.type;
  const std::complex<double> number = complex_at(place);
  if (!is_complex(type.kind())) {
    if (number.imag() == 0) return finish_from(number.real(), route, temporaries);
    return fail(ErrorKind::out_of_range, {"expected ", type, ", got a number with an imaginary part"});
  }
  const std::complex<float> narrow(number);
  const bool overflows =
      std::isinf(narrow.real()) != std::isinf(number.real()) || std::isinf(narrow.imag()) != std::isinf(number.imag());
  if (type.kind() == Kind::complex64 && overflows)
    return fail(ErrorKind::out_of_range, {"expected ", type, ", got a number that is too large"});
  return temporaries.keep(make_copy(Raw::of(type, 0, type.kind() == Kind::complex64 ? word(&narrow) : word(&number))));
}

/// Counts the same time in the target's ticks.
Raw rescale(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const Type& type = *route.target.type;
  const auto &old_tick = operations_of<IlkTimeUnit>(place.type()), &new_tick = operations_of<IlkTimeUnit>(type);
  const Integer times = Integer{old_tick.numerator} * new_tick.denominator;
  const Integer per = Integer{old_tick.denominator} * new_tick.numerator;
  if (is_floating(type.kind()) || is_floating(place.type().kind())) {
    return finish_from(
        static_cast<double>(number_at(place) * static_cast<long double>(times) / static_cast<long double>(per)), route,
        temporaries);
  }
  const Bounds bounds = bounds_of(type);
  Integer scaled = 0;
  if (__builtin_mul_overflow(integer_at(place), times, &scaled) || scaled % per != 0 || scaled / per < bounds.low ||
      scaled / per > bounds.high) {
    return fail(ErrorKind::out_of_range,
                {text_of_number(place), " as ", place.type(), " cannot be held exactly as ", type});
  }
  return wrapped(static_cast<IlkWord>(scaled / per), type);
}

/// Whether `value` is an enumerator or a union of some of them. Those that simply count up are no flags, unless the
/// enum has an `operator|`.
bool is_enumerated(const Type& type, std::int64_t value) {
  const std::span<const Enumerator> enumerators = type.enumerators();
  std::int64_t covered = 0;
  bool counts_up = true;
  for (const Enumerator& each : enumerators) {
    if (each.value == value) return true;
    if ((each.value & ~value) == 0) covered |= each.value;
    counts_up &= each.value == enumerators[0].value + (&each - enumerators.data());
  }
  const bool may_be_flags = !counts_up || type.find_member("operator|") ||
                            (enumerators.size() <= 2 && (enumerators.empty() || enumerators[0].value == 1));
  return enumerators.empty() || (may_be_flags && covered == value);
}

Raw integer_to_enum(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw value = to_integer(route, from, temporaries);
  if (value.failed() || is_enumerated(value.type(), static_cast<std::int64_t>(integer_at(value)))) return value;
  return fail(ErrorKind::out_of_range, {value.type(), " has no enumerator with the value ", text_of_number(value)});
}

Raw text_to_enum(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const Type& type = *route.target.type;
  const std::string_view name = text_at(place);
  if (const Member* member = type.find_member(name); member && member->kind() == MemberKind::constant) {
    return Raw::of(type, Raw::immediate, Members::declaration(*member).value);
  }
  const auto suggest = [&type, name = std::string(name)] {
    std::vector<std::string_view> names;
    for (const Enumerator& each : type.enumerators()) names.push_back(each.name);
    return in_quotes(name) + did_you_mean(name, names);
  };
  return fail(ErrorKind::out_of_range, {type, " has no enumerator ", suggest});
}

/// An untyped number prefers int, then wider integers, then double, then float. Integers too narrow for its class
/// come last, as they fit only some of its values. No two types tie, since a script cannot cast to choose.
Rank rank_untyped(const Type& from, const Type& to) {
  static constexpr int preference[] = {ILK_BUILTIN_INT,
                                       ILK_BUILTIN_LONG,
                                       ILK_BUILTIN_LONG_LONG,
                                       ILK_BUILTIN_UNSIGNED_LONG,
                                       ILK_BUILTIN_UNSIGNED_LONG_LONG,
                                       ILK_BUILTIN_UNSIGNED,
                                       ILK_BUILTIN_DOUBLE,
                                       ILK_BUILTIN_FLOAT,
                                       ILK_BUILTIN_SHORT,
                                       ILK_BUILTIN_UNSIGNED_SHORT,
                                       ILK_BUILTIN_SIGNED_CHAR,
                                       ILK_BUILTIN_UNSIGNED_CHAR};
  const auto order = std::ranges::find(preference, to.id()) - preference;
  const bool is_narrow =
      is_integer(to.kind()) && (is_floating(from.kind()) || bounds_of(to).high < bounds_of(from).high);
  return {Rank::conversion, static_cast<std::uint8_t>(order + (is_narrow ? std::size(preference) : 0))};
}

/// What C++ promotes a number to, which may be its own type.
const Type& promoted(const Type& type) {
  if (type.kind() == Kind::float32) return type_of<double>();
  if (type.kind() == Kind::float64 || type.size() > sizeof(int)) return type;
  return type.kind() == Kind::uint32 ? type_of<unsigned>() : type_of<int>();
}

/// GCC gives a plain enum the underlying type unsigned, but C++ promotes it to int if its values fit.
Rank rank_enum(const Type& from, const Type& to) {
  if (has_shape(from, ILK_SHAPE_SCOPED)) return {Rank::extension, to != *from.elem()};
  const bool fits_int =
      std::ranges::all_of(from.enumerators(), [](const Enumerator& each) { return std::in_range<int>(each.value); });
  const bool is_plain = *from.elem() == type_of<unsigned>() && fits_int;
  if (to == (is_plain ? type_of<int>() : *from.elem())) return {Rank::promotion};
  return to == promoted(*from.elem()) ? Rank{Rank::promotion, 1} : Rank{Rank::conversion};
}

}  // namespace

bool is_signed(const Type& scalar) noexcept { return is_signed_integer(underlying(scalar).kind()); }

std::string text_of_number(Raw place) {
  if (!is_floating(place.type().kind())) return text_of(integer_at(place));
  char text[32];
  const double real = real_at(place);
  const bool is_float = place.type().kind() == Kind::float32;
  return {text, (is_float ? std::to_chars(text, std::end(text), static_cast<float>(real))
                          : std::to_chars(text, std::end(text), real))
                    .ptr};
}

Route route_to_number(Raw from, const Type& to) {
  const Type& type = from.type();
  if (to.kind() == Kind::boolean)
    return type.kind() == Kind::boolean ? Route{.step = to_bool, .rank = {Rank::extension}} : Route{};
  const auto is_numeric = [](Kind kind) { return is_number(kind) || is_complex(kind); };
  if (!is_numeric(to.kind()) || !is_numeric(underlying(type).kind())) return {};
  if (is_complex(to.kind()) || is_complex(type.kind()))
    return {.step = with_complex, .rank = {Rank::extension, to.kind() == Kind::complex64}};
  if (constexpr auto ticks = ILK_SHAPE_DURATION | ILK_SHAPE_INSTANT; has_shape(type, ticks) && has_shape(to, ticks)) {
    return type.time_unit().value().clock == to.time_unit().value().clock
               ? Route{.step = rescale, .rank = {Rank::extension}}
               : Route{};
  }
  Route route{.step = step_between(type.kind(), to.kind())};
  if (!plain_builtin(to) || !plain_builtin(underlying(type))) {
    route.rank = {Rank::extension, static_cast<std::uint8_t>(type.kind() == to.kind() ? 1 : 2)};
  } else if (from.tag & Raw::untyped) {
    route.rank = rank_untyped(type, to);
  } else if (type.kind() == Kind::enumeration) {
    route.rank = rank_enum(type, to);
  } else {
    route.rank.tier = to == promoted(type) ? Rank::promotion : Rank::conversion;
  }
  return route;
}

Raw to_builtin_number(Raw from, const Type& to, Temporaries& temporaries) {
  return step_between(from.type().kind(), to.kind())({.target = {&to, Passing::value}}, from, temporaries);
}

Route route_to_enum(Raw from, const Type&) {
  if (is_integer(from.type().kind())) return {.step = integer_to_enum, .rank = {Rank::extension}};
  if (is_text(from.type())) return {.step = text_to_enum, .rank = {Rank::extension, 8}};
  return {};
}

Raw check_range(Raw place, const Metadata& metadata) {
  if (!metadata.has_range() || !is_number(underlying(place.type()).kind())) return done();
  // A limit is rounded as the value was, or the float 0.1 would lie above a maximum of 0.1.
  const auto limit = [&](View bound) -> long double {
    const long double exact = number_at(bound.raw());
    return place.type().kind() == Kind::float32 ? static_cast<float>(exact) : exact;
  };
  const long double number = number_at(place);
  const bool has_minimum = !metadata.minimum.is_void();
  const bool has_maximum = !metadata.maximum.is_void();
  if ((!has_minimum || number >= limit(metadata.minimum)) && (!has_maximum || number <= limit(metadata.maximum)))
    return done();
  const std::string low = has_minimum ? text_of_number(metadata.minimum.raw()) : "";
  const std::string high = has_maximum ? text_of_number(metadata.maximum.raw()) : "";
  return fail(ErrorKind::out_of_range, {"expected ",
                                        !has_maximum   ? "at least " + low
                                        : !has_minimum ? "at most " + high
                                                       : low + " to " + high,
                                        ", got ", text_of_number(place)});
}

Raw check_width(Raw scalar, unsigned width) {
  const Bounds bounds = bounds_of(is_signed(scalar.type()), width);
  const Integer integer = integer_at(scalar);
  return integer >= bounds.low && integer <= bounds.high ? done() : fail_outside(scalar.type(), bounds, scalar);
}

}  // namespace ilk::detail
