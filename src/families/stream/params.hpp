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

constexpr uint32_t kSumPartialsThreads = 256;

// Shared memory starts with a line of mbarriers. Each slot's own lies just before the slot.
constexpr uint32_t kPartialsBarrier = 0;
constexpr uint32_t kXBarriers = kPartialsBarrier + kBarrierBytes;

// A warp of 16 rows holds only 8 tokens. For a few times that many, the grid's x counts the blocks of tokens too, and
// fastest, so that those with the same rows run together and DRAM sends them once. Kernels with fractional zero points
// have no register to spare for that.
constexpr bool interleaves_tokens(int warp_rows, Zeros zeros, int64_t m) {
  return warp_rows == 16 && zeros != Zeros::fractional && m > 8 && m <= 32;
}

// Offsets and sizes in the block's shared memory, in bytes: barriers, a ring per warp, x stages, partials.
struct SharedPlan {
  uint32_t ring_bytes, slot_bytes;
  uint32_t x_stages, x_stage_bytes, x_pitch;
  uint32_t partials, fragment_bytes;
  uint16_t partial_bytes;
  uint16_t token_pairs;  // how many of them a partial keeps: 1 to 4
};

struct StreamParams {
  uint32_t m, n;
  uint32_t k_warps;
  uint8_t row_warps, k_blocks_log2, cluster_log2;
  bool overlaps;  // see Operands::overlaps
  WeightParams weight;
  uint32_t x_stage_tiles;
  uint32_t aligned_cols;  // leading columns of x that 16-byte copies can read
  SharedPlan shared;
  const uint16_t* x;
  int64_t x_row_stride;  // in elements
  const RowFactor* factors;
  Epilogue epilogue;  // only a fused kernel has a gate or a residual
  int64_t x_col_stride;
  uint32_t group;
  uint32_t partial_rows;  // 0, unless y is the workspace: then each block along K has this many rows of it
  const float* partials;  // what sum_partials_kernel adds: [k_blocks][m][n]
};

// Where sums of squares lie in shared memory, in lists with a float for each of the kernel's tokens.
struct SquaresPlan {
  uint32_t outbox;       // the block's list
  uint32_t inbox;        // that of each block of the cluster; without one, the outbox
  uint32_t shares;       // each warp's
  uint32_t tokens_log2;  // of the tokens that a warp takes side by side: 1, 2, 4 or 8
};

struct FusedStreamParams : StreamParams {
  Norm norm;  // gamma is all whole, aligned vectors
  SquaresPlan squares;
};

// `split` takes the place of k_blocks_log2 and cluster_log2.
struct InvariantStreamParams : StreamParams {
  KSplit split;
  ScaleUse scale_use;
};

}  // namespace bitmill::kernels
