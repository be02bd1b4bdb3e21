// The emulator of arithmetic.cuh, except for mma.
#include <cmath>
#include <functional>
#include <type_traits>

#include "emulator/floats.hpp"
#include "emulator/machine.hpp"
#include "emulator/ptx.hpp"

namespace bitmill::ptx {
namespace {

constexpr uint16_t kNan = 0x7fff;  // the one NaN that the hardware produces

uint32_t shift_to_nearest_even(uint32_t bits, int shift) {
  return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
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

}  // namespace

uint32_t pick_bytes(uint32_t a, uint32_t b, uint32_t picks) {
  if ((picks & 0x8888) != 0) emulator::fault("pick_bytes with a pick above 7");
  const uint64_t bytes = a | uint64_t{b} << 32;
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (picks >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

float multiply_add(float a, float b, float c) { return std::fma(a, b, c); }

template <class T>
uint32_t multiply_add_pairs(uint32_t a, uint32_t b, uint32_t c) {
  const auto half = [&](int shift) -> uint32_t {
    const double product = double{widen<T>(a >> shift)} * widen<T>(b >> shift);
    return narrow<T>(sum_rounded_to_odd(product, widen<T>(c >> shift)));
  };
  return half(0) | half(16) << 16;
}
template uint32_t multiply_add_pairs<F16>(uint32_t, uint32_t, uint32_t);
template uint32_t multiply_add_pairs<Bf16>(uint32_t, uint32_t, uint32_t);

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
  return emulator::value_of<T>(bits);
}

template <class T>
uint16_t narrow(float value) {
  if (std::isnan(value)) return kNan;
  const uint32_t bits = bits_of_float(value);
  if constexpr (std::is_same_v<T, F16>) return (bits >> 16 & 0x8000) | narrow_f16_magnitude(std::abs(value));
  return shift_to_nearest_even(bits, 16);
}

#define BITMILL_INSTANTIATE(T)                             \
  template uint32_t subtract_pairs<T>(uint32_t, uint32_t); \
  template uint32_t multiply_pairs<T>(uint32_t, uint32_t); \
  template float widen<T>(uint16_t);                       \
  template uint16_t narrow<T>(float);
BITMILL_INSTANTIATE(F16)
BITMILL_INSTANTIATE(Bf16)

}  // namespace bitmill::ptx
