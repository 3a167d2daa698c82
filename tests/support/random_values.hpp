// Seeded random types and values, for tests of what is stored and read back.
#pragma once

#include <bit>
#include <chrono>
#include <cmath>
#include <complex>
#include <list>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <variant>

#include <ilk/ilk.hpp>

namespace ilk::testing {

class RandomValues {
 public:
  /// With `fits_sql`, no uint64 reaches 2^63 and no zero is negative.
  explicit RandomValues(unsigned seed, bool fits_sql = false) : random_(seed), fits_sql_(fits_sql) {}

  /// A type that has a data form, composed up to `depth` levels deep from built-in and standard ones.
  const Type& type(int depth) {
    switch (depth == 0 ? 0 : below(7)) {
      case 1:
        return slice_of(type(depth - 1)).value();
      case 2:
        return array_of(below(4), type(depth - 1)).value();
      case 3:
        return map_of(key_type(), type(depth - 1)).value();
      case 4:
        return pointer_to(type(depth - 1)).value();
      case 5:
      case 6:
        return record(depth);
      default:
        return below(3) == 0 ? standard_type() : below(4) == 0 ? real_type() : key_type();
    }
  }

  /// A struct whose fields are called a, b, c and so on.
  const Type& record(int depth) {
    std::vector<FieldSpec> fields;
    for (std::size_t count = 1 + below(6); fields.size() < count;)
      fields.push_back({std::string_view("abcdef").substr(fields.size(), 1), type(depth - 1)});
    return struct_of(fields).value();
  }

  /// A value of a type that `type` or `record` gave. Numbers are finite, and often at the ends of their range.
  Value value(const Type& type) {
    Value made = type.create().value();
    fill(made);
    return made;
  }

 private:
  using Microseconds = std::chrono::sys_time<std::chrono::microseconds>;

  std::size_t below(std::size_t limit) { return random_() % limit; }

  template <class... Types>
  const Type& one_of() {
    const Type* const types[] = {&type_of<Types>()...};
    return *types[below(sizeof...(Types))];
  }

  const Type& key_type() {
    return one_of<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                  std::uint32_t, std::uint64_t, std::string, std::string>();
  }
  const Type& real_type() { return one_of<float, double>(); }
  const Type& standard_type() {
    return one_of<std::optional<int>, std::optional<std::string>, std::vector<std::uint8_t>, std::vector<bool>,
                  std::list<float>, std::set<std::string>, std::map<double, bool>, std::pair<int, std::string>,
                  std::variant<bool, std::string>, std::variant<std::int64_t, double>, std::complex<double>,
                  Microseconds, std::chrono::milliseconds>();
  }

  std::uint64_t bits(const Type& type) {
    const std::uint64_t top = std::uint64_t{1} << (8 * type.size() - 1);
    const std::uint64_t choices[] = {0, 1, top, top - 1, ~std::uint64_t{0}, random_(), random_() >> below(64)};
    const std::uint64_t chosen = choices[below(std::size(choices))];
    return fits_sql_ && type.kind() == Kind::uint64 ? chosen & (top - 1) : chosen;
  }

  template <class Real, class Bits>
  Real real() {
    const Real any = std::bit_cast<Real>(static_cast<Bits>(bits(type_of<Real>())));
    if (below(3) == 0 || !std::isfinite(any) || (fits_sql_ && any == 0))
      return static_cast<Real>(below(2000)) / 8 - 100;
    return any;
  }

  std::string text() {
    using namespace std::string_view_literals;
    constexpr std::string_view pieces[] = {"a",      "Z",          " ",     "\"",         "\\",   "/",
                                           "'",      "\n",         "12",    "\0"sv,       "\x1f", "\u00e9",
                                           "\u20ac", "\U0001f600", "$type", "eleven long"};
    std::string made;
    for (std::size_t count = below(3) == 0 ? below(20) : below(3); count != 0; --count)
      made += pieces[below(std::size(pieces))];
    return made;
  }

  void fill(View target) {
    const Type& type = target.type();
    if (type == type_of<Microseconds>()) {
      target.assign(static_cast<std::int64_t>(random_()) >> 8).value();
    } else if (is_integer(type.kind())) {
      const std::uint64_t number = bits(type);
      std::memcpy(target.address(), &number, type.size());
    } else if (is_floating(type.kind())) {
      target.assign(type.size() == 4 ? real<float, std::uint32_t>() : real<double, std::uint64_t>()).value();
    } else if (is_complex(type.kind())) {
      target.assign(std::complex<double>{real<double, std::uint64_t>(), real<double, std::uint64_t>()}).value();
    } else if (type.kind() == Kind::boolean) {
      target.assign(below(2) == 0).value();
    } else if (type.kind() == Kind::string) {
      target.assign(text()).value();
    } else {
      fill_parts(target);
    }
  }

  void fill_parts(View target) {
    const Type& type = target.type();
    switch (type.kind()) {
      case Kind::structure:
        for (const Member* field : type.fields()) fill(field->view(target).value());
        return;
      case Kind::array:
        for (const View element : target.elements().value()) fill(element);
        return;
      case Kind::variant:
        return target.assign(value(*type.alternatives()[below(type.alternatives().size())].type)).value();
      case Kind::optional:
      case Kind::pointer:
        if (below(4) != 0) target.assign(value(*type.elem())).value();
        return;
      default:
        for (std::size_t count = below(5); count != 0; --count) {
          Value element = value(*type.elem());
          if (type.kind() == Kind::slice)
            target.append(std::move(element)).value();
          else if (type.kind() == Kind::set)
            target.insert(std::move(element)).value();
          else
            target.put(value(*type.key()), std::move(element)).value();
        }
    }
  }

  std::mt19937_64 random_;
  bool fits_sql_;
};

}  // namespace ilk::testing
