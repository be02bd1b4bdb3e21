// Codes to pairs of 16-bit floats, exactly. These know nothing of the pipeline around them.
//
// A decoder's `pair(word, i, term)` gives pair i of a packed word. Even pairs belong to a lane's upper row and odd
// pairs to its lower row. `term` is that row's zero point or factor, in the form that the same decoder prepares.
// The results are `kShortfall` times too small, a power of two that the epilogue makes up. In BF16 that keeps them
// near 1/32 at most. So a sum that its scale has yet to bring down is finite while a token's |x| add up to under 8e39.
#pragma once

#include <type_traits>

#include "device/ptx/ptx.cuh"
#include "format/layout.hpp"

namespace bitmill::kernels {

template <class T>
constexpr bool kIsF16 = std::is_same_v<T, ptx::F16>;

constexpr uint32_t both_halves(uint32_t half) { return half * 0x10001U; }

// `HasTerms` says that a term is a stored zero point or scale, and not plain_term().
template <Codes Kind, class T, bool HasTerms>
struct Decode;

// A code placed in the mantissa of a power of two reads as that power plus the code. The zero point gets the same
// treatment, so their difference is exact.
template <bool HasZeros>
struct Decode<Codes::int4, ptx::F16, HasZeros> {
  static constexpr float kShortfall = 1.0F;

  static BITMILL_DEVICE uint32_t biased(uint32_t word, int i) {
    const uint32_t bytes = word >> (i / 2 * 8);
    return i % 2 == 0 ? ptx::mask_and_flip(bytes, both_halves(0x000f), both_halves(0x6400))   // 1024 + code
                      : ptx::mask_and_flip(bytes, both_halves(0x00f0), both_halves(0x5400));  // 64 + code
  }

  // `zeros` holds the upper row's zero point, then the lower row's, each as wide as a code.
  static BITMILL_DEVICE uint32_t zero_term(uint32_t zeros, int row) { return biased(both_halves(zeros), row); }
  static BITMILL_DEVICE uint32_t plain_term(int row) { return both_halves(row == 0 ? 0x6408 : 0x5480); }

  static BITMILL_DEVICE uint32_t pair(uint32_t word, int i, uint32_t term) {
    return ptx::subtract_pairs<ptx::F16>(biased(word, i), term);
  }
};

// BF16's mantissa has no room for a byte's upper nibble. But the low eight bits of a BF16 number count in equal
// steps of 2^-133, so either nibble can stay where it is. A power of two then makes it code / 256, still exactly.
template <bool HasZeros>
struct Decode<Codes::int4, ptx::Bf16, HasZeros> {
  static constexpr float kShortfall = 256.0F;

  static BITMILL_DEVICE uint32_t nibbles(uint32_t word, int i) {
    return word >> (i / 2 * 8) & both_halves(i % 2 == 0 ? 0x000f : 0x00f0);
  }
  static constexpr uint32_t power(int i) { return both_halves(i % 2 == 0 ? 0x7e00 : 0x7c00); }  // 2^125, 2^121

  static BITMILL_DEVICE uint32_t zero_term(uint32_t zeros, int row) {
    return ptx::multiply_pairs<ptx::Bf16>(nibbles(both_halves(zeros), row), power(row) | both_halves(0x8000));
  }
  static BITMILL_DEVICE uint32_t plain_term(int /*row*/) { return both_halves(0xbd00); }  // -8 / 256

  static BITMILL_DEVICE uint32_t pair(uint32_t word, int i, uint32_t term) {
    return ptx::multiply_add_pairs<ptx::Bf16>(nibbles(word, i), power(i), term);
  }
};

template <class T, bool HasZeros>
struct Decode<Codes::int8, T, HasZeros> {
  static constexpr float kShortfall = kIsF16<T> ? 1 : 4096;

  static BITMILL_DEVICE uint32_t biased(uint32_t word, int i) {
    const uint32_t bytes = word >> (8 * i);
    if constexpr (kIsF16<T>) {
      return ptx::mask_and_flip(bytes, both_halves(0x00ff), both_halves(0x6480));  // 1024 + unsigned code
    } else {
      // Seven mantissa bits cannot hold the byte. Its sign bit lands in the exponent and doubles the 1/32.
      return ptx::subtract_pairs<T>(ptx::mask_and_flip(bytes, both_halves(0x007f), both_halves(0x3d00)),
                                    ptx::mask_and_flip(bytes, both_halves(0x0080), both_halves(0x3d00)));
    }
  }

  static BITMILL_DEVICE uint32_t zero_term(uint32_t zeros, int row) { return biased(both_halves(zeros ^ 0x8080), row); }
  static BITMILL_DEVICE uint32_t plain_term(int row) { return zero_term(0x8080, row); }

  static BITMILL_DEVICE uint32_t pair(uint32_t word, int i, uint32_t term) {
    if constexpr (!kIsF16<T> && !HasZeros) return biased(word, i);
    return ptx::subtract_pairs<T>(biased(word, i), term);
  }
};

// A small float's fields, moved into a wider one's, read as the value times a power of two, subnormals included.
// The multiplication takes that power back out.
template <class T>
struct Decode<Codes::e4m3, T, false> {
  static constexpr float kShortfall = kIsF16<T> ? 1 : 16384;

  // 2^8 or 2^106
  static BITMILL_DEVICE uint32_t plain_term(int /*row*/) { return both_halves(kIsF16<T> ? 0x5c00 : 0x7480); }
  static BITMILL_DEVICE uint32_t pair(uint32_t word, int i, uint32_t term) {
    constexpr int kShift = kIsF16<T> ? 1 : 4;
    constexpr uint32_t kFields = both_halves(0x8000 | 0x7f00 >> kShift);
    return ptx::multiply_pairs<T>(ptx::widen_signed_bytes(word, i) << (8 - kShift) & kFields, term);
  }
};

template <class T, bool HasScales>
struct Decode<Codes::e2m1, T, HasScales> {
  // An NVFP4 scale of 448 leaves no room in an F16 term for all of that power, 2^14.
  static constexpr float kShortfall = kIsF16<T> ? 128 : (HasScales ? 65536 : 1024);

  // 2^7 or 2^116
  static BITMILL_DEVICE uint32_t plain_term(int /*row*/) { return both_halves(kIsF16<T> ? 0x5800 : 0x7980); }

  // Terms for two E5M3 scales, one in the low byte of each half. Code times scale has at most six significant bits.
  static BITMILL_DEVICE uint32_t scale_terms(uint32_t scales) requires(HasScales) {
    static_assert(kE5m3Bias == 15 + 7, "the F16 term is the byte itself, read as the scale times 2^7");
    return kIsF16<T> ? scales << 7 : (scales << 4) + both_halves((127 + 110 - kE5m3Bias) << 7);
  }

  // The same for MXFP4's powers of two, which a term holds only where unusual_scales() gives 0.
  static BITMILL_DEVICE uint32_t scale_terms(uint32_t scales) requires(!HasScales && !kIsF16<T>) {
    return (scales << 7) + both_halves(116 << 7);
  }

  // Of four such scales. The usual ones are 2^-55 to 2^8.
  static BITMILL_DEVICE uint32_t unusual_scales(uint32_t scales) {
    return ptx::mask_and_flip(scales + 0x38383838, 0xc0c0c0c0, 0x80808080);
  }

  static BITMILL_DEVICE uint32_t placed(uint32_t word, int i) {
    if constexpr (kIsF16<T>) {  // all the fields fit a byte, so one selection serves two pairs
      const uint32_t bytes = i % 2 == 0 ? ptx::select_bits(word << 4, word << 1, 0x80808080)
                                        : ptx::select_bits(word, word >> 3, 0x80808080);
      return (i < 2 ? bytes << 8 : bytes) & both_halves(0x8e00);
    } else {  // the same, where the second pair's fields lie between the first's
      const uint32_t two = i < 2 ? ptx::select_bits(word << 8, word << 2, both_halves(0x8800))
                                 : ptx::select_bits(word, word >> 6, both_halves(0x8800));
      return (i % 2 == 0 ? two << 4 : two) & both_halves(0x81c0);
    }
  }

  static BITMILL_DEVICE uint32_t pair(uint32_t word, int i, uint32_t term) {
    return ptx::multiply_pairs<T>(placed(word, i), term);
  }
};

// A dense weight has the activations' type already.
template <Codes Kind, class T>
requires(code_bits(Kind) == 16) struct Decode<Kind, T, false> {
  static constexpr float kShortfall = 1.0F;

  static BITMILL_DEVICE uint32_t plain_term(int /*row*/) { return 0; }
  static BITMILL_DEVICE uint32_t pair(uint32_t word, int /*i*/, uint32_t /*term*/) { return word; }
};

}  // namespace bitmill::kernels
