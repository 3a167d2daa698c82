// SipHash-1-3 under a key that is drawn once for each process, so that nobody can work out colliding inputs.
#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "objects/internal.hpp"

namespace ilk::detail {
namespace {

const std::array<std::uint64_t, 2>& hash_key() {
  static const std::array<std::uint64_t, 2> key = [] {
    std::random_device device;
    std::uniform_int_distribution<std::uint64_t> any;
    return std::array{any(device), any(device)};
  }();
  return key;
}

class SipHash {
 public:
  explicit SipHash(const std::array<std::uint64_t, 2>& key) noexcept
      : a_(key[0] ^ 0x736f6d6570736575),
        b_(key[1] ^ 0x646f72616e646f6d),
        c_(key[0] ^ 0x6c7967656e657261),
        d_(key[1] ^ 0x7465646279746573) {}

  void add(std::uint64_t word) noexcept {
    d_ ^= word;
    round();
    a_ ^= word;
  }

  /// `rest` is the last `size % 8` bytes.
  std::uint64_t finish(std::uint64_t rest, std::uint64_t size) noexcept {
    add(rest | size << 56);
    c_ ^= 0xff;
    round();
    round();
    round();
    return std::max<std::uint64_t>(a_ ^ b_ ^ c_ ^ d_, 1);
  }

 private:
  [[gnu::always_inline]] void round() noexcept {
    a_ += b_;
    c_ += d_;
    b_ = std::rotl(b_, 13) ^ a_;
    d_ = std::rotl(d_, 16) ^ c_;
    a_ = std::rotl(a_, 32) + d_;
    c_ += b_;
    b_ = std::rotl(b_, 17) ^ c_;
    d_ = std::rotl(d_, 21) ^ a_;
    c_ = std::rotl(c_, 32);
  }

  std::uint64_t a_, b_, c_, d_;
};

/// Fewer than 8 bytes as one little-endian word, from loads that may overlap.
std::uint64_t load_short(const char* bytes, std::size_t size) noexcept {
  const auto part = [&](std::size_t at, std::size_t width) { return load_scalar(bytes + at, width) << 8 * at; };
  if (size >= 4) return part(0, 4) | part(size - 4, 4);
  return size == 0 ? 0 : part(0, 1) | part(size / 2, 1) | part(size - 1, 1);
}

}  // namespace

std::uint64_t hash_text(std::string_view text) noexcept {
  SipHash hash(hash_key());
  std::size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) hash.add(load_scalar(text.data() + at, 8));
  return hash.finish(load_short(text.data() + at, text.size() - at), text.size());
}

std::uint64_t hash_words(std::uint64_t first, std::uint64_t second) noexcept {
  SipHash hash(hash_key());
  hash.add(first);
  hash.add(second);
  return hash.finish(0, 16);
}

}  // namespace ilk::detail
