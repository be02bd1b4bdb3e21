// The small floating-point types. Decoding is exact; encoding rounds once, to nearest even.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/portable.hpp"
#include "format/codes.hpp"

namespace bitmill {

constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
constexpr float kMaxE4m3 = 448;

constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// A type with a sign, an IEEE-style bias and subnormals. What its top codes mean is up to the callers.
template <int kExponentBits, int kMantissaBits>
struct SmallFloat {
  static constexpr int kMinExponent = 2 - (1 << (kExponentBits - 1));
  static constexpr int kSignShift = kExponentBits + kMantissaBits;

  static constexpr float decode(uint32_t code) {
    if constexpr (kExponentBits == 8) return std::bit_cast<float>(code << (23 - kMantissaBits));
    const uint32_t magnitude = code & ((1U << kSignShift) - 1);
    const auto normal =
        std::bit_cast<float>((magnitude << (23 - kMantissaBits)) + (uint32_t{126 + kMinExponent} << 23));
    // Read as a normal number, a subnormal code has half its exponent's weight and a leading one too many.
    const float subnormal = 2 * normal - static_cast<float>(power_of_two(kMinExponent));
    return std::bit_cast<float>(std::bit_cast<uint32_t>(std::min(normal, subnormal)) | code >> kSignShift << 31);
  }

  // Magnitudes stop at `top_code`. Only integers are compared, so that loops over this have no branches.
  BITMILL_PORTABLE static uint32_t encode(double value, int top_code) {
    const auto high_bits = static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 32);
    const int exponent = std::min(std::max(static_cast<int>(high_bits >> 20 & 0x7FF) - 1023, int{kMinExponent}), 256);
    // This addition rounds to the type's step, and leaves the number of steps in the low bits.
    const auto sum = std::bit_cast<uint64_t>(std::abs(value) + power_of_two(exponent - kMantissaBits + 52));
    const int code = ((exponent - kMinExponent) << kMantissaBits) + static_cast<int>(sum & 0xFFFF);
    return high_bits >> 31 << kSignShift | static_cast<uint32_t>(std::min(code, top_code));
  }
};

// The float type of a row of kCodeTypes.
template <Codes kCodes>
using CodeFloat = SmallFloat<code_type(kCodes).exponent_bits, code_bits(kCodes) - 1 - code_type(kCodes).exponent_bits>;

// What a code stands for, before any zero point.
template <Codes kCodes>
constexpr float code_value(uint32_t code) {
  if constexpr (is_integer(kCodes)) {
    return static_cast<float>(code);
  } else {
    return CodeFloat<kCodes>::decode(code);
  }
}

constexpr double code_value(Codes codes, uint32_t code) {
  return with_codes(codes, [&](auto known) { return code_value<known.value>(code); });
}

constexpr double largest_value(Codes codes) { return code_value(codes, code_type(codes).largest); }

// The magnitude from which clipping to the largest value costs more than half a step.
constexpr double reach_of(Codes codes) {
  return 1.5 * largest_value(codes) - code_value(codes, code_type(codes).largest - 1) / 2;
}

constexpr float from_f16(uint16_t code) {
  const uint32_t infinite_or_nan = (code & 0x7C00) == 0x7C00 ? 0x7F800000 : 0;
  return std::bit_cast<float>(std::bit_cast<uint32_t>(SmallFloat<5, 10>::decode(code)) | infinite_or_nan);
}
constexpr float from_bf16(uint16_t code) { return std::bit_cast<float>(uint32_t{code} << 16); }
constexpr float from_e4m3(uint8_t code) { return (code & 0x7F) == 0x7F ? kNaN : SmallFloat<4, 3>::decode(code); }
constexpr float from_e8m0(uint8_t code) { return code == 255 ? kNaN : static_cast<float>(power_of_two(code - 127)); }

// These two overflow to infinity, whose code follows that of the largest value.
BITMILL_PORTABLE uint16_t to_f16(double value) {
  return std::isnan(value) ? 0x7E00 : SmallFloat<5, 10>::encode(value, 0x7C00);
}
BITMILL_PORTABLE uint16_t to_bf16(double value) {
  return std::isnan(value) ? 0x7FC0 : SmallFloat<8, 7>::encode(value, 0x7F80);
}

// These three saturate. INT8 has no NaN, and gives 0 for it.
inline uint8_t to_int8(float value) {
  constexpr float kRounder = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
  return std::isnan(value) ? 0 : std::bit_cast<uint32_t>(std::clamp(value, -128.0F, 127.0F) + kRounder) & 0xFF;
}
BITMILL_PORTABLE uint8_t to_e4m3(double value) {
  return std::isnan(value) ? 0x7F : SmallFloat<4, 3>::encode(value, 0x7E);
}
BITMILL_PORTABLE uint8_t to_e8m0(double value) {
  if (std::isnan(value)) return 255;
  const auto bits = std::bit_cast<uint64_t>(std::clamp(value, 0x1p-127, 0x1p127));
  const uint64_t below_half = (uint64_t{1} << 51) - 1;
  return static_cast<uint8_t>(((bits + below_half + (bits >> 52 & 1)) >> 52) - 1023 + 127);
}

}  // namespace bitmill
