// Integers that are narrower than their word, and bit-fields.
#pragma once

#include "core/convert.hpp"

namespace ilk::detail {

/// The low `width` bits of `bits`, with the sign of `type`, if it has one, carried up through the rest.
inline IlkWord widened(IlkWord bits, const Type& type, std::size_t width) noexcept {
  const std::size_t unused = 64 - width;
  const IlkWord top = bits << unused;
  return is_signed(type) ? static_cast<IlkWord>(static_cast<std::int64_t>(top) >> unused) : top >> unused;
}

/// The same for a whole integer or enum, which is immediate or lies at its payload.
inline IlkWord widened(Raw scalar) noexcept {
  return widened(load_scalar(scalar), scalar.type(), 8 * scalar.type().size());
}

/// As many of the low `bits` as a scalar of `type` has, as an immediate one.
inline Raw wrapped(IlkWord bits, const Type& type) noexcept {
  return Raw::of(type, Raw::immediate, bits & (~IlkWord{0} >> (64 - 8 * type.size())));
}

/// A bit-field is read and written through the bytes that it touches, and no others: another thread may be using those.
inline std::size_t bytes_touched(const Declaration& field) noexcept {
  return (field.first_bit + field.bit_width + 7U) / 8;
}

/// The word of the bit-field whose first byte is at `address`, as a scalar of its type.
inline IlkWord read_bit_field(const Declaration& field, const void* address) noexcept {
  __uint128_t bits = 0;
  std::memcpy(&bits, address, bytes_touched(field));
  const IlkWord value = widened(static_cast<IlkWord>(bits >> field.first_bit), *field.type, field.bit_width);
  return wrapped(value, *field.type).payload;
}

/// Stores the low bits of `scalar` there.
inline void write_bit_field(const Declaration& field, void* address, IlkWord scalar) noexcept {
  __uint128_t bits = 0;
  std::memcpy(&bits, address, bytes_touched(field));
  const __uint128_t mask = ((__uint128_t{1} << field.bit_width) - 1) << field.first_bit;
  bits = (bits & ~mask) | ((__uint128_t{scalar} << field.first_bit) & mask);
  std::memcpy(address, &bits, bytes_touched(field));
}

}  // namespace ilk::detail
