// The twin of arithmetic.cuh.
#include <array>
#include <cmath>
#include <functional>
#include <type_traits>

#include "twin/machine.hpp"
#include "twin/ptx.hpp"

namespace bitmill::ptx {
namespace {

constexpr uint16_t kNan = 0x7fff;  // the one NaN that the hardware produces

uint32_t shift_to_nearest_even(uint32_t bits, int shift) {
  return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

float widen_f16(uint16_t bits) {
  const uint32_t magnitude = bits & 0x7fff;
  uint32_t wide = (magnitude << 13) + ((127 - 15) << 23);
  if (magnitude >= 0x7c00) wide |= 0x7f800000;
  if (magnitude < 0x400) wide = bits_of_float(static_cast<float>(magnitude) * 0x1p-24F);
  return float_from_bits(wide | (bits & 0x8000U) << 16);
}

uint32_t narrow_f16_magnitude(float magnitude) {
  if (magnitude >= 65520) return 0x7c00;
  if (magnitude < 0x1p-14F) return bits_of_float(magnitude + 0.5F) & 0x7ff;  // a float near 0.5 counts in 2^-24
  return shift_to_nearest_even(bits_of_float(magnitude) - ((127 - 15) << 23), 13);
}

// A float has over twice the precision of either type, so rounding to it first changes nothing.
template <class T, class Operation>
uint32_t on_pairs(uint32_t a, uint32_t b, Operation operation) {
  const uint32_t low = narrow<T>(operation(widen<T>(a), widen<T>(b)));
  const uint32_t high = narrow<T>(operation(widen<T>(a >> 16), widen<T>(b >> 16)));
  return low | high << 16;
}

// An inexact result gets an odd last bit, which keeps the rounding to 16 bits from seeing a false tie.
float sum_rounded_to_odd(double a, double b) {
  const double sum = a + b;
  const double lost = std::abs(a) > std::abs(b) ? b - (sum - a) : a - (sum - b);
  const auto rounded = static_cast<float>(sum);
  const double rest = (sum - rounded) + lost;
  if (!std::isfinite(rounded) || rest == 0 || bits_of_float(rounded) % 2 == 1) return rounded;
  return std::nextafter(rounded, rest > 0 ? HUGE_VALF : -HUGE_VALF);
}

// Tensor cores round toward zero.
float truncate_to_float(double value) {
  return static_cast<float>(std::bit_cast<double>(std::bit_cast<uint64_t>(value) >> 29 << 29));
}

struct MmaOperands {
  float* c;
  const uint32_t* a;
  std::array<uint32_t, 2> b;
};

// Lane 4g + t holds columns 2t and 2t + 1 of rows g and g + 8 of A and of C, and rows 2t and 2t + 1 of column g of B.
// A's last two registers and B's last one hold the same, 8 further along K.
template <class T>
void multiply_fragments(const std::array<void*, twin::kLanes>& operands) {
  Array<Array<double, 16>, 16> a;
  Array<Array<double, 8>, 16> b, c;
  for (uint32_t lane = 0; lane < twin::kLanes; ++lane) {
    const auto& given = *static_cast<const MmaOperands*>(operands[lane]);
    for (uint32_t half = 0; half < 2; ++half) {
      const uint32_t g = lane / 4, at = lane % 4 * 2 + half;
      for (uint32_t i = 0; i < 4; ++i) a[g + i % 2 * 8][at + i / 2 * 8] = widen<T>(given.a[i] >> 16 * half);
      for (uint32_t i = 0; i < 2; ++i) b[at + i * 8][g] = widen<T>(given.b[i] >> 16 * half);
      for (uint32_t i = 0; i < 2; ++i) c[g + i * 8][at] = given.c[2 * i + half];
    }
  }
  for (int k = 0; k < 16; ++k) {
    for (int row = 0; row < 16; ++row) {
      for (int col = 0; col < 8; ++col) c[row][col] += a[row][k] * b[k][col];
    }
  }
  for (uint32_t lane = 0; lane < twin::kLanes; ++lane) {
    float* sums = static_cast<const MmaOperands*>(operands[lane])->c;
    for (uint32_t i = 0; i < 4; ++i) sums[i] = truncate_to_float(c[lane / 4 + i / 2 * 8][lane % 4 * 2 + i % 2]);
  }
}

}  // namespace

uint32_t pick_bytes(uint32_t a, uint32_t b, uint32_t picks) {
  if ((picks & 0x8888) != 0) twin::fault("pick_bytes with a pick above 7");
  const uint64_t bytes = a | uint64_t{b} << 32;
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (picks >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

float multiply_add(float a, float b, float c) { return std::fma(a, b, c); }

uint32_t multiply_add_bf16_pairs(uint32_t a, uint32_t b, uint32_t c) {
  const auto half = [&](int shift) -> uint32_t {
    const double product = double{widen<Bf16>(a >> shift)} * widen<Bf16>(b >> shift);
    return narrow<Bf16>(sum_rounded_to_odd(product, widen<Bf16>(c >> shift)));
  };
  return half(0) | half(16) << 16;
}

template <class T>
uint32_t subtract_pairs(uint32_t a, uint32_t b) {
  return on_pairs<T>(a, b, std::minus{});
}

template <class T>
uint32_t multiply_pairs(uint32_t a, uint32_t b) {
  return on_pairs<T>(a, b, std::multiplies{});
}

template <class T>
float widen(uint16_t bits) {
  return std::is_same_v<T, F16> ? widen_f16(bits) : float_from_bits(uint32_t{bits} << 16);
}

template <class T>
uint16_t narrow(float value) {
  if (std::isnan(value)) return kNan;
  const uint32_t bits = bits_of_float(value);
  if constexpr (std::is_same_v<T, F16>) return (bits >> 16 & 0x8000) | narrow_f16_magnitude(std::abs(value));
  return shift_to_nearest_even(bits, 16);
}

template <class T>
void mma(Array<float, 4>& c, const Array<uint32_t, 4>& a, uint32_t b0, uint32_t b1) {
  MmaOperands mine{c, a, {b0, b1}};
  if (twin::gather_warp("mma", &mine)) multiply_fragments<T>(twin::self->warp->operands);
}

#define BITMILL_INSTANTIATE(T)                             \
  template uint32_t subtract_pairs<T>(uint32_t, uint32_t); \
  template uint32_t multiply_pairs<T>(uint32_t, uint32_t); \
  template float widen<T>(uint16_t);                       \
  template uint16_t narrow<T>(float);                      \
  template void mma<T>(Array<float, 4>&, const Array<uint32_t, 4>&, uint32_t, uint32_t);
BITMILL_INSTANTIATE(F16)
BITMILL_INSTANTIATE(Bf16)

}  // namespace bitmill::ptx
