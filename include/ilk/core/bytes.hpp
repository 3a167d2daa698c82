// Values at addresses that may be unaligned, or that hold another type.
#pragma once

#include <cstddef>
#include <cstdint>

#include <ilk/core/api.h>

namespace ilk::detail {

template <class T>
ILK_INLINE T load(const void* address) noexcept {
  T value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
ILK_INLINE void store(void* address, T value) noexcept {
  __builtin_memcpy(address, &value, sizeof value);
}

/// The word of the scalar of 1, 2, 4 or 8 bytes at `address`.
ILK_INLINE std::uint64_t load_scalar(const void* address, std::size_t size) noexcept {
  return size == 8   ? load<std::uint64_t>(address)
         : size == 4 ? load<std::uint32_t>(address)
         : size == 1 ? load<std::uint8_t>(address)
                     : load<std::uint16_t>(address);
}

}  // namespace ilk::detail
