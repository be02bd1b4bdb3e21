// Plain types that the PTX layer and its emulator share.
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

// A TMA tile's rows in shared memory have the 128-byte swizzle. The 16-byte vector v of row r lies at place v ^ r % 8,
// which spreads a column over the banks. A TMA tile starts at a multiple of eight such rows.
constexpr uint32_t kTmaRowBytes = 128;
constexpr uint32_t kTmaAlignment = 8 * kTmaRowBytes;

// A matrix of bytes in global memory, as tma_load reads it. A launch turns this into the hardware's own form, in
// place, so a kernel must not look inside.
struct alignas(128) TensorMap {
  const void* data;          // 16-byte aligned
  uint64_t rows, row_bytes;  // each from 1 to 2^31
  uint64_t pitch;            // from row to row: a multiple of 16, from row_bytes to below 2^40
  uint32_t tile_rows;        // 1 to 256
};

// A fixed number of registers. Index it with constants only, or it moves to local memory.
template <class T, int Count>
using Array = T[Count];  // NOLINT(*-avoid-c-arrays): std::array is not usable in device code

// What createpolicy gives, which the compiler would rebuild before every copy. Data that is read once should be the
// first to leave the L2 cache.
constexpr uint64_t kEvictNormal = 0x1000000000000000, kEvictFirst = 0x12f0000000000000;

}  // namespace bitmill::ptx
