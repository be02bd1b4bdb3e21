// The types that scales and fractional zero points are stored in.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/portable.hpp"
#include "format/format.hpp"
#include "format/numbers.hpp"

namespace bitmill {

constexpr bitmill_dtype scale_dtype(Scales type) {
  constexpr std::array<bitmill_dtype, 6> kDtypes = {BITMILL_F16,  BITMILL_BF16, BITMILL_F32,
                                                    BITMILL_E4M3, BITMILL_E8M0, BITMILL_DEFAULT_DTYPE};
  return kDtypes[static_cast<int>(type)];
}

// The type that bitmill_weight_info reports for the zero points.
constexpr bitmill_dtype zero_dtype(const Format& format) {
  if (format.zeros == Zeros::none) return BITMILL_DEFAULT_DTYPE;
  return format.zeros == Zeros::integer ? BITMILL_U8 : scale_dtype(format.scales);
}

constexpr int zero_bits(const Format& format) {
  if (format.zeros == Zeros::none) return 0;
  return format.zeros == Zeros::integer ? code_bits(format.codes) : 8 * scale_bytes(format.scales);
}

BITMILL_PORTABLE uint32_t encode_scale(Scales type, double value) {
  switch (type) {
    case Scales::f16:
      return to_f16(value);
    case Scales::bf16:
      return to_bf16(value);
    case Scales::e4m3:
      return to_e4m3(value);
    case Scales::e8m0:
      return to_e8m0(value);
    default:
      return std::bit_cast<uint32_t>(static_cast<float>(value));
  }
}

BITMILL_PORTABLE uint32_t encode_zero(const Format& format, float zero) {
  return format.zeros == Zeros::integer ? static_cast<uint32_t>(zero) : encode_scale(format.scales, zero);
}

BITMILL_PORTABLE float decode_scale(Scales type, uint32_t bits) {
  switch (type) {
    case Scales::f16:
      return from_f16(bits);
    case Scales::bf16:
      return from_bf16(bits);
    case Scales::e4m3:
      return from_e4m3(bits);
    case Scales::e8m0:
      return from_e8m0(bits);
    case Scales::none:
      return 1;
    default:
      return std::bit_cast<float>(bits);
  }
}

BITMILL_PORTABLE float nearest_scale(Scales type, double value) {
  return decode_scale(type, encode_scale(type, value));
}

// For a magnitude. Not finite if the type has nothing so large.
BITMILL_PORTABLE float scale_at_least(Scales type, double value) {
  const uint32_t bits = encode_scale(type, value);
  const float nearest = decode_scale(type, bits);
  return nearest >= value ? nearest : decode_scale(type, bits + 1);
}

}  // namespace bitmill
