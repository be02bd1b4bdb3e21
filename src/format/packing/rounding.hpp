// Rounding to nearest: a group's grid from its range, and its codes from its grid. docs/formats.md gives the rules.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "format/packing/packed.hpp"

namespace bitmill::packing {

constexpr double kMaxFloat = std::numeric_limits<float>::max();

struct Range {
  double low, high;
  [[nodiscard]] BITMILL_PORTABLE double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
};

// ---- Choosing scales. One that its type cannot hold comes back as infinity. ----

// The codes reach one step further down than up, so the scale's sign turns the largest value downwards.
BITMILL_PORTABLE Grid symmetric_grid(Scales type, Range range, float middle) {
  const bool flip = range.high > -range.low;
  const double opposite = flip ? -range.low : range.high;
  const float scale = scale_at_least(type, std::max(range.magnitude() / middle, opposite / (middle - 0.5)));
  return {flip ? -scale : scale, middle};
}

BITMILL_PORTABLE Grid integer_zero_grid(Scales type, Range range, int top) {
  const double below = std::max(0.0, -range.low);
  const float scale = scale_at_least(type, (std::max(0.0, range.high) + below) / top);
  return {scale, scale == 0 ? 0 : static_cast<float>(std::nearbyint(below / scale))};
}

BITMILL_PORTABLE Grid fractional_zero_grid(Scales type, Range range, int top) {
  if (range.magnitude() == 0) return {0, 0};
  // Far from 0, rounding the zero point can push the range off the codes. A coarser grid has a smaller zero point.
  for (double step = range.high > range.low ? (range.high - range.low) / top : range.magnitude();;) {
    const float scale = scale_at_least(type, step);
    const float zero = nearest_scale(type, -range.low / scale);
    const bool covers = range.low / scale + zero >= -0.5 && range.high / scale + zero <= top + 0.5;
    if (covers || !std::isfinite(scale)) return {scale, zero};
    step = scale * (1 + 0x1p-5);
  }
}

// The nearest scale, unless it is a subnormal so coarse that it would clip the group.
BITMILL_PORTABLE float float_code_scale(Scales type, double magnitude, double largest_code, double reach) {
  const float nearest = nearest_scale(type, magnitude / largest_code);
  return magnitude <= nearest * reach ? nearest : scale_at_least(type, magnitude / largest_code);
}

// NVFP4's global scale gives the largest value the largest code and the largest block scale.
BITMILL_PORTABLE float nvfp4_multiplier(double largest) {
  constexpr double kLargestCode = largest_value(Codes::e2m1), kReach = kLargestCode * reach_of(Codes::e4m3);
  if (largest == 0) return 1;
  return float_code_scale(Scales::f32, largest, kLargestCode * kMaxE4m3, kReach);
}

// The range is finite.
BITMILL_PORTABLE Grid choose_grid(const Packed& weight, Range range, double multiplier) {
  const Format& format = weight.format;
  if (format.zeros == Zeros::integer) return integer_zero_grid(format.scales, range, weight.largest_code);
  if (format.zeros == Zeros::fractional) return fractional_zero_grid(format.scales, range, weight.largest_code);
  if (weight.has_integers()) return symmetric_grid(format.scales, range, static_cast<float>(weight.middle));
  const double magnitude = range.magnitude() / multiplier;
  if (format.is_dense()) return {magnitude < weight.reach ? 1 : HUGE_VALF, 0};
  if (format.scales == Scales::e8m0) return {scale_at_least(format.scales, magnitude / weight.largest), 0};
  return {float_code_scale(format.scales, magnitude, weight.largest, weight.reach), 0};
}

// ---- Choosing codes, for a scale that is not 0. None is used whose value would overflow a float. ----

using RunValues = std::array<float, kRunCols>;

template <int kBits, class Round>
BITMILL_PORTABLE Run<kBits> round_each(const RunValues& values, const Round& round) {
  std::array<std::conditional_t<kBits == 16, uint16_t, uint8_t>, kRunCols> codes{};
  BITMILL_VECTORISED
  for (uint32_t i = 0; i < kRunCols; ++i) codes[i] = round(values[i]);
  if constexpr (kBits == 4) {
    return narrowed(std::bit_cast<Run<8>>(codes));
  } else {
    return std::bit_cast<Run<kBits>>(codes);
  }
}

// These two give a function from a value to its code.
template <int kBits>
BITMILL_PORTABLE auto integer_rounding(Zeros zeros, Grid grid) {
  const double scale = grid.scale;
  const double reach = kMaxFloat / std::abs(scale);
  const auto low = static_cast<int>(std::ceil(std::max(0.0, grid.zero - reach)));
  const auto high = static_cast<int>(std::min((1 << kBits) - 1.0, grid.zero + reach));
  // A whole zero point is added after rounding, so that ties go to even steps from it.
  const double before = zeros == Zeros::fractional ? grid.zero : 0;
  const int after = zeros == Zeros::fractional ? 0 : static_cast<int>(grid.zero);
  return [=](double value) {
    // Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits, with no call of the maths library.
    // The values of a neighbouring group may lie far off this grid, so the sum is one that can wrap.
    const auto steps = static_cast<uint32_t>(std::bit_cast<uint64_t>(value / scale + before + 0x1.8p52));
    return std::min(std::max(static_cast<int>(steps + after), low), high);
  };
}

template <Codes kCodes>
BITMILL_PORTABLE auto float_rounding(double scale) {
  constexpr int kLargest = code_type(kCodes).largest;
  int top = kLargest;
  while (CodeFloat<kCodes>::decode(top) * scale > kMaxFloat) --top;
  return [=](double value) { return CodeFloat<kCodes>::encode(value / scale, top); };
}

// Calls visit with the one for the format.
template <int kBits, class Visit>
BITMILL_PORTABLE void with_rounding(const Format& format, Grid grid, double multiplier, const Visit& visit) {
  with_codes(format.codes, [&](auto codes) {
    constexpr Codes kCodes = decltype(codes)::value;
    if constexpr (code_bits(kCodes) == kBits && is_integer(kCodes)) {
      visit(integer_rounding<kBits>(format.zeros, grid));
    } else if constexpr (code_bits(kCodes) == kBits) {
      visit(float_rounding<kCodes>(grid.scale * multiplier));
    }
  });
}

}  // namespace bitmill::packing
