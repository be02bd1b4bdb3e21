// E4M3 to and from wider floats: by the instructions where there are any, and else by hand.
#pragma once

#include <algorithm>

#include "device/decode.cuh"

namespace bitmill::kernels {

BITMILL_DEVICE void widen_by_hand(ptx::Array<uint32_t, 2>& pairs, uint32_t word) {
  using Decoder = Decode<Codes::e4m3, ptx::F16, false>;
  BITMILL_UNROLL
  for (int i = 0; i < 2; ++i) {
    const uint32_t values = Decoder::pair(word, i, Decoder::plain_term(0));
    // The decoder reads NaN as 480. That overflows when multiplied by 140, which 448 does not, and Inf times 0 is NaN.
    pairs[i] = ptx::multiply_add_pairs<ptx::F16>(ptx::multiply_pairs<ptx::F16>(values, both_halves(0x5860)), 0, values);
  }
}

// A word's four codes as two pairs of F16s, exactly. Which codes make a pair depends on the target, and does not matter
// to a product whose two factors both come this way.
BITMILL_DEVICE void widen_codes(ptx::Array<uint32_t, 2>& pairs, uint32_t word) {
  ptx::has_e4m3_conversions() ? ptx::widen_e4m3_pairs(pairs, word) : widen_by_hand(pairs, word);
}

// The code in the low byte.
BITMILL_DEVICE float widen_code(uint32_t code) {
  ptx::Array<uint32_t, 2> pairs;
  widen_codes(pairs, code);
  return ptx::widen<ptx::F16>(static_cast<uint16_t>(pairs[0]));
}

BITMILL_DEVICE uint32_t narrow_by_hand(float value) {
  constexpr uint32_t kInfinity = 0x7f800000, kLargest = 0x43e00000, kLeastNormal = 0x3c800000;  // 448 and 2^-6
  const uint32_t bits = ptx::bits_of_float(value);
  const uint32_t magnitude = std::min(bits & 0x7fffffff, uint32_t{kLargest});
  const uint32_t normal = (magnitude - ((127 - 7) << 23) + 0x7ffff + (magnitude >> 20 & 1)) >> 20;
  const uint32_t subnormal = ptx::bits_of_float(ptx::float_from_bits(magnitude) + 0x1p14F) & 0xf;  // counts in 2^-9
  return (bits & 0x7fffffff) > kInfinity ? 0x7f : (bits >> 24 & 0x80) | (magnitude < kLeastNormal ? subnormal : normal);
}

// Two codes, the first in the low byte. Rounds to nearest even and saturates.
BITMILL_DEVICE uint32_t narrow_to_codes(float first, float second) {
  if (ptx::has_e4m3_conversions()) return ptx::narrow_e4m3_pair(first, second);
  return narrow_by_hand(first) | narrow_by_hand(second) << 8;
}

}  // namespace bitmill::kernels
