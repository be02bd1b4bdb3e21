// The values of 16-bit floats, inline for the loops of the tensor cores.
#pragma once

#include <type_traits>

#include "emulator/ptx.hpp"

namespace bitmill::emulator {

template <class T>
float value_of(uint16_t bits) {
  if constexpr (std::is_same_v<T, ptx::Bf16>) return ptx::float_from_bits(uint32_t{bits} << 16);
  const uint32_t magnitude = bits & 0x7fff;
  uint32_t wide = (magnitude << 13) + ((127 - 15) << 23);
  if (magnitude >= 0x7c00) wide |= 0x7f800000;
  if (magnitude < 0x400) wide = ptx::bits_of_float(static_cast<float>(magnitude) * 0x1p-24F);
  return ptx::float_from_bits(wide | (bits & 0x8000U) << 16);
}

}  // namespace bitmill::emulator
