// Plain types that the PTX layer and its twin share.
#pragma once

#include <cstdint>

namespace bitmill::ptx {

// Tags for the 16-bit float types. Values travel as bits: one in a uint16_t, or a pair in a uint32_t.
struct F16 {};
struct Bf16 {};

struct Index {
  uint32_t x, y, z;
};

// An address in the block's shared memory.
using Shared = uint32_t;

// A fixed number of registers. Index it with constants only, or it moves to local memory.
template <class T, int Count>
using Array = T[Count];  // NOLINT(*-avoid-c-arrays): std::array is not usable in device code

}  // namespace bitmill::ptx
