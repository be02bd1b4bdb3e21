#include "support/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bitmill::tests {
namespace {

struct FloatType {
  int exponent_bits, mantissa_bits;

  [[nodiscard]] int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }  // of a normal number
  [[nodiscard]] uint32_t sign() const { return 1U << (exponent_bits + mantissa_bits); }
  [[nodiscard]] uint32_t nan() const { return sign() - 1; }
  // E4M3 has no infinity, and uses the top exponent for numbers.
  [[nodiscard]] uint32_t overflow() const { return exponent_bits == 4 ? nan() : sign() - (1U << mantissa_bits); }
};

FloatType float_type(bitmill_dtype dtype) {
  if (dtype == BITMILL_F16) return {5, 10};
  if (dtype == BITMILL_BF16) return {8, 7};
  return dtype == BITMILL_F32 ? FloatType{8, 23} : FloatType{4, 3};
}

double decode_magnitude(FloatType type, uint32_t bits) {
  if (bits >= type.overflow()) return bits == type.overflow() && bits != type.nan() ? INFINITY : NAN;
  const int exponent = std::max(static_cast<int>(bits >> type.mantissa_bits) - 1, 0);
  return std::ldexp(bits - (exponent << type.mantissa_bits), exponent + type.least_exponent() - type.mantissa_bits);
}

uint32_t encode_magnitude(FloatType type, double value) {
  if (std::isnan(value)) return type.nan();
  if (std::isinf(value)) return type.overflow();
  const int exponent = std::max(std::ilogb(value), type.least_exponent());
  const int64_t steps = std::llrint(std::ldexp(value, type.mantissa_bits - exponent));
  return std::min<int64_t>((int64_t{exponent - type.least_exponent()} << type.mantissa_bits) + steps, type.overflow());
}

bool is_integer(bitmill_dtype dtype) { return dtype == BITMILL_U8 || dtype == BITMILL_I8 || dtype == BITMILL_U4X2; }

}  // namespace

int bytes_of(bitmill_dtype dtype) {
  if (dtype == BITMILL_F32 || dtype == BITMILL_I32) return 4;
  return dtype == BITMILL_F16 || dtype == BITMILL_BF16 ? 2 : 1;
}

const char* name_of(bitmill_dtype dtype) {
  constexpr std::array kNames = {"none", "f16", "bf16", "f32", "u8", "i8", "u4x2", "e4m3", "e8m0", "i32"};
  return kNames.at(dtype);
}

double decode(bitmill_dtype dtype, uint32_t bits) {
  if (dtype == BITMILL_I32) return static_cast<int32_t>(bits);
  if (is_integer(dtype)) return dtype == BITMILL_I8 ? static_cast<int8_t>(bits) : static_cast<int>(bits);
  if (dtype == BITMILL_E8M0) return bits == 255 ? NAN : std::ldexp(1.0, static_cast<int>(bits) - 127);
  const FloatType type = float_type(dtype);
  const double magnitude = decode_magnitude(type, bits & (type.sign() - 1));
  return (bits & type.sign()) != 0 ? -magnitude : magnitude;
}

double decode_e2m1(uint32_t code) {
  constexpr std::array kMagnitudes = {0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0};
  return code < 8 ? kMagnitudes.at(code) : -kMagnitudes.at(code - 8);
}

uint32_t encode(bitmill_dtype dtype, double value) {
  if (dtype == BITMILL_I32) return static_cast<uint32_t>(static_cast<int64_t>(value));
  if (is_integer(dtype)) return static_cast<uint8_t>(static_cast<int>(value));
  if (dtype == BITMILL_E8M0) return std::isnan(value) ? 255 : std::ilogb(value) + 127;
  const FloatType type = float_type(dtype);
  return (std::signbit(value) ? type.sign() : 0) | encode_magnitude(type, std::abs(value));
}

}  // namespace bitmill::tests
