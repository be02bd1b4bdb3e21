// The stream kernel's one argument. The host works out all that is the same for every block.
//
// A kernel's first read of each 64 bytes of its argument stalls for 100 cycles or more, which counts in a call of
// 3 microseconds. So the fields that most calls read come first, and fit three such lines. Those that the main loop
// reads stay 32 bits wide, or it would extract them again on every step.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/weight_params.hpp"
#include "format/format.hpp"

namespace bitmill::kernels {

constexpr uint32_t kSumPartsThreads = 256;

// Shared memory starts with a line of mbarriers. Each slot's own lies just before the slot.
constexpr uint32_t kSumsBarrier = 0;
constexpr uint32_t kWindowBarriers = kSumsBarrier + kBarrierBytes;

// A warp of 16 rows holds only 8 tokens. For a few times that many, the grid's x counts the blocks of tokens too, and
// fastest, so that those with the same rows run together and DRAM sends them once. With fractional zero points, that
// would take one register more than SM80 and SM89 have to spare.
constexpr bool interleaves_tokens(int warp_rows, Zeros zeros, int64_t m) {
  return warp_rows == 16 && zeros != Zeros::fractional && m > 8 && m <= 32;
}

// Offsets and sizes in the block's shared memory, in bytes: barriers, a ring per warp, windows, partial sums.
struct SharedPlan {
  uint32_t ring_bytes, slot_bytes;
  uint32_t windows, window_bytes, window_pitch;
  uint32_t sums, fragment_bytes;
  uint16_t part_bytes;
  uint16_t sum_pairs;  // token pairs that a part keeps: 1 to 4
};

struct StreamParams {
  uint32_t m, n;
  uint32_t k_warps;
  uint8_t row_warps, k_blocks_log2, cluster_log2;
  bool beside;  // see Launch::run_beside_previous
  WeightParams weight;
  uint32_t window_tiles;
  uint32_t aligned_cols;  // leading columns of x that 16-byte copies can read
  SharedPlan shared;
  const uint16_t* x;
  int64_t x_row_stride;  // strides of x and of the bias count elements
  std::byte* y;
  int64_t y_row_bytes, y_col_bytes;
  const uint16_t* bias;  // may be null

  int64_t bias_stride;
  const RowFactor* factors;
  int64_t x_col_stride;
  uint32_t group;
  uint32_t y_part_bytes;  // 0, unless y is the workspace: FP32, and this far apart for each block along K
  uint32_t vector_cols;   // leading columns of y that 16-byte stores can write
  const float* parts;     // what sum_parts_kernel adds: [k_blocks][m][n]
};

// `split` takes the place of k_blocks_log2 and cluster_log2.
struct InvariantStreamParams : StreamParams {
  KSplit split;
  ScaleUse scale_use;
};

}  // namespace bitmill::kernels
