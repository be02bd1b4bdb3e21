// What the cost models of all kernel families share.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/integers.hpp"
#include "format/layout.hpp"
#include "plan/device.hpp"

namespace bitmill::plan {

struct Cost {
  double us = 0;
  const char* bound = "";  // the largest part: "memory", "instructions" or "latency"
};

// An exponent of 1 adds two times, and infinity takes the larger.
inline double soft_max(double a, double b, double exponent) {
  const auto [least, most] = std::minmax(a, b);
  const auto power = static_cast<float>(exponent);  // floats are exact enough, and twice as fast
  return most > 0 ? most * std::pow(1 + std::pow(static_cast<float>(least / most), power), 1 / power) : 0;
}

// The share of a call's blocks that cannot overlap those of a like call before it, and so start late.
inline double late_share(const Device& device, int64_t blocks, int blocks_per_sm) {
  return std::clamp(2 - device.sm_count * blocks_per_sm / static_cast<double>(blocks), 0.0, 1.0);
}

inline double memory_bytes_per_cycle(const Device& device) {
  constexpr double kBandwidthShare = 0.95;  // of the data sheet's figure, in a long read
  return kBandwidthShare * device.memory_gb_per_s / device.clock_ghz;
}

// What decoding costs, which follows from the codes' width, and for 4 bits from whether they are integers.
constexpr double by_width(Codes codes, double int4, double fp4, double byte, double dense) {
  if (code_bits(codes) == 4) return is_integer(codes) ? int4 : fp4;
  return code_bits(codes) == 8 ? byte : dense;
}

// The most scale blocks that one weight tile touches.
inline int scale_blocks_per_tile(const Layout& layout) {
  const int64_t cols = tile_cols(layout.format.codes);
  const bool in_step = layout.group % cols == 0 || cols % layout.group == 0;
  return static_cast<int>(std::min(layout.groups, cdiv(in_step ? cols : cols - 1 + layout.group, layout.group)));
}

}  // namespace bitmill::plan
