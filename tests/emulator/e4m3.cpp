// The emulator of arithmetic.cuh's conversions from and to E4M3.
#include <algorithm>
#include <cmath>

#include "emulator/machine.hpp"
#include "emulator/ptx.hpp"

namespace bitmill::ptx {
namespace {

uint32_t widen_code(uint32_t code) {
  if ((code & 0x7f) == 0x7f) return 0x7fff;
  return narrow<F16>(widen<F16>((code & 0x80) << 8 | (code & 0x7f) << 7) * 256);
}

uint32_t narrow_value(float value) {
  if (std::isnan(value)) return 0x7f;
  const float magnitude = std::min(std::abs(value), 448.0F);
  const int exponent = std::ilogb(std::max(magnitude, 0x1p-6F));
  const auto steps = static_cast<uint32_t>(std::nearbyint(std::ldexp(magnitude, 3 - exponent)));
  return (std::signbit(value) ? 0x80 : 0) | ((exponent + 6) * 8 + steps);
}

}  // namespace

void widen_e4m3_pairs(Array<uint32_t, 2>& pairs, uint32_t codes) {
  emulator::require_sm90("widen_e4m3_pairs");
  for (int i = 0; i < 2; ++i)
    pairs[i] = widen_code(codes >> 16 * i & 0xff) | widen_code(codes >> (16 * i + 8) & 0xff) << 16;
}

uint16_t narrow_e4m3_pair(float low, float high) {
  emulator::require_sm90("narrow_e4m3_pair");
  return narrow_value(low) | narrow_value(high) << 8;
}

uint32_t narrow_int8_pair(float low, float high) {
  const auto code = [](float value) -> uint32_t {
    return std::isnan(value) ? 0 : static_cast<int>(std::nearbyint(std::clamp(value, -128.0F, 127.0F))) & 0xff;
  };
  return code(low) | code(high) << 8;
}

}  // namespace bitmill::ptx
