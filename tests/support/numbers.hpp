// The number types, written from their definitions. Nothing here is shared with the library or the emulator.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>

namespace bitmill::tests {

int bytes_of(bitmill_dtype dtype);
const char* name_of(bitmill_dtype dtype);

double decode(bitmill_dtype dtype, uint32_t bits);
double decode_e2m1(uint32_t code);

// Floats round to nearest even. Too large a value becomes infinite, or NaN in E4M3.
uint32_t encode(bitmill_dtype dtype, double value);

inline double rounded(bitmill_dtype dtype, double value) { return decode(dtype, encode(dtype, value)); }

}  // namespace bitmill::tests
