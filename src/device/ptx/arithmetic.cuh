// Bit operations, 16-bit float arithmetic and the tensor-core product. T is F16 or Bf16; subnormals count in full.
#pragma once

#include <type_traits>

#include "device/ptx/threads.cuh"

namespace bitmill::ptx {

BITMILL_DEVICE float float_from_bits(uint32_t bits) { return __uint_as_float(bits); }
BITMILL_DEVICE uint32_t bits_of_float(float value) { return __float_as_uint(value); }

// (a & mask) ^ flip. With two constants the compiler would spend two instructions.
BITMILL_DEVICE uint32_t mask_and_flip(uint32_t a, uint32_t mask, uint32_t flip) {
  uint32_t result;
  asm("lop3.b32 %0, %1, %2, %3, 0x6a;" : "=r"(result) : "r"(a), "r"(mask), "r"(flip));
  return result;
}

// Bits of `a` where the mask is set, and of `b` elsewhere.
BITMILL_DEVICE uint32_t select_bits(uint32_t a, uint32_t b, uint32_t mask) {
  uint32_t result;
  asm("lop3.b32 %0, %1, %2, %3, 0xe4;" : "=r"(result) : "r"(a), "r"(b), "r"(mask));
  return result;
}

// Nibble i of `picks` (0 to 7) chooses byte i of the result from the bytes of a, then b.
BITMILL_DEVICE uint32_t pick_bytes(uint32_t a, uint32_t b, uint32_t picks) {
  uint32_t result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(picks));
  return result;
}

// |a - b| in each of the four unsigned bytes.
BITMILL_DEVICE uint32_t byte_distances(uint32_t a, uint32_t b) { return __vabsdiffu4(a, b); }

// Two INT8 codes, the first in the low byte. Rounds to nearest even and saturates. NaN becomes 0.
BITMILL_DEVICE uint32_t narrow_int8_pair(float low, float high) {
  uint32_t result;
  asm("cvt.pack.sat.s8.s32.b32 %0, %2, %1, 0;" : "=r"(result) : "r"(__float2int_rn(low)), "r"(__float2int_rn(high)));
  return result;
}

// Byte i (0 or 1) of each half of `word`, as a signed number that fills that half.
BITMILL_DEVICE uint32_t widen_signed_bytes(uint32_t word, int i) {
  uint32_t result;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(result) : "r"(word), "r"(i == 0 ? 0xa280 : 0xb391));
  return result;
}

// Half `Half` (0 is the low one) of a pair, twice. Arithmetic on pairs reads such an operand at no cost.
template <int Half>
BITMILL_DEVICE uint32_t repeat_half(uint32_t pair) {
  uint32_t result;
  if constexpr (Half == 0) {
    asm("{ .reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {low, low}; }" : "=r"(result) : "r"(pair));
  } else {
    asm("{ .reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {high, high}; }" : "=r"(result) : "r"(pair));
  }
  return result;
}

// a * b + c in each half, rounded once.
template <class T>
BITMILL_DEVICE uint32_t multiply_add_pairs(uint32_t a, uint32_t b, uint32_t c) {
  uint32_t result;
  if constexpr (std::is_same_v<T, F16>) {
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  } else {
    asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  }
  return result;
}

// a - b in each half.
template <class T>
BITMILL_DEVICE uint32_t subtract_pairs(uint32_t a, uint32_t b) {
  uint32_t result;
  if constexpr (std::is_same_v<T, F16>) {
    asm("sub.rn.f16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  } else if constexpr (has_sm90()) {
    asm("sub.rn.bf16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  } else {
    result = multiply_add_pairs<T>(b, 0xbf80bf80, a);  // b * -1 + a
  }
  return result;
}

// a * b in each half.
template <class T>
BITMILL_DEVICE uint32_t multiply_pairs(uint32_t a, uint32_t b) {
  uint32_t result;
  if constexpr (std::is_same_v<T, F16>) {
    asm("mul.rn.f16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  } else if constexpr (has_sm90()) {
    asm("mul.rn.bf16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  } else {
    result = multiply_add_pairs<T>(a, b, 0x80008000);  // a * b + -0
  }
  return result;
}

template <class T>
BITMILL_DEVICE float widen(uint16_t bits) {
  if constexpr (std::is_same_v<T, F16>) {
    float result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(bits));
    return result;
  } else {
    return float_from_bits(uint32_t{bits} << 16);
  }
}

// Rounds to nearest even; too large a value becomes infinite.
template <class T>
BITMILL_DEVICE uint16_t narrow(float value) {
  uint16_t result;
  if constexpr (std::is_same_v<T, F16>) {
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(value));
  } else {
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(value));
  }
  return result;
}

// The same for two values, in one instruction.
template <class T>
BITMILL_DEVICE uint32_t narrow_pair(float low, float high) {
  uint32_t result;
  if constexpr (std::is_same_v<T, F16>) {
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(result) : "f"(low), "f"(high));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(result) : "f"(low), "f"(high));
  }
  return result;
}

// Whether the code may use the two functions below.
BITMILL_DEVICE constexpr bool has_e4m3_conversions() { return kCodeTarget >= 89; }

// A word's four E4M3 codes as two pairs of F16s, exactly.
BITMILL_DEVICE void widen_e4m3_pairs([[maybe_unused]] Array<uint32_t, 2>& pairs, [[maybe_unused]] uint32_t codes) {
  if constexpr (has_e4m3_conversions()) {
    asm("{ .reg .b16 low, high; mov.b32 {low, high}, %2; cvt.rn.f16x2.e4m3x2 %0, low; cvt.rn.f16x2.e4m3x2 %1, high; }"
        : "=r"(pairs[0]), "=r"(pairs[1])
        : "r"(codes));
  }
}

// Rounds to nearest even and saturates. NaN becomes 0x7f.
BITMILL_DEVICE uint16_t narrow_e4m3_pair([[maybe_unused]] float low, [[maybe_unused]] float high) {
  uint16_t result = 0;
  if constexpr (has_e4m3_conversions()) {
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(result) : "f"(low), "f"(high));
  }
  return result;
}

// a * b + c, rounded once.
BITMILL_DEVICE float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }

// The warp adds A (16x16) times B (16x8) to C (16x8), each spread over the lanes as mma.m16n8k16 defines.
template <class T>
BITMILL_DEVICE void mma(Array<float, 4>& c, const Array<uint32_t, 4>& a, uint32_t b0, uint32_t b1) {
#define BITMILL_MMA(type)                                                    \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                       \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))
  if constexpr (std::is_same_v<T, F16>) {
    BITMILL_MMA("f16");
  } else {
    BITMILL_MMA("bf16");
  }
#undef BITMILL_MMA
}

// The same for INT8 and 32-bit integers, with 32 of K, as mma.m16n8k32 defines.
BITMILL_DEVICE void mma_int8(Array<uint32_t, 4>& c, const Array<uint32_t, 4>& a, uint32_t b0, uint32_t b1) {
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

}  // namespace bitmill::ptx
