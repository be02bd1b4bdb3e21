// The arithmetic of mma and wgmma, a warp at a time.
#pragma once

#include "emulator/machine.hpp"

namespace bitmill::emulator {

// Each lane's registers.
using Fragments = std::array<const uint32_t*, kLanes>;
using Accumulators = std::array<void*, kLanes>;

// Adds A (16x16) times B to the sums. B has a row of 16 values for each token.
template <class T>
void multiply_16_bit(const Accumulators& sums, const Fragments& a, const uint16_t* b, uint32_t tokens);

// The same with rows of 32 values, in A too.
void multiply_e4m3(const Accumulators& sums, const uint8_t* a, const uint8_t* b, uint32_t tokens, bool accumulate);
void multiply_int8(const Accumulators& sums, const uint8_t* a, const uint8_t* b, uint32_t tokens, bool accumulate);

// Those rows of A, from the lanes' registers.
void gather_byte_rows(uint8_t* rows, const Fragments& a);

}  // namespace bitmill::emulator
