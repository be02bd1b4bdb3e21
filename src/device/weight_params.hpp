// What the arguments of all kernels on packed weights have in common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "device/tensors.hpp"
#include "format/layout.hpp"

namespace bitmill::kernels {

constexpr uint32_t kStageCols = kBlockSide;  // a k-step on two FP8 operands, and so a row's bytes in a stage

// The packed weight: the only memory that a kernel may read before it has waited for the previous one.
struct WeightParams {
  const std::byte* codes;
  const std::byte* scale_blocks;
  uint32_t k, k_tiles;
  uint32_t panel_scale_bytes;
  uint32_t group_multiplier, group_shift;
  uint32_t scale_block_bytes;
  uint32_t tile_scale_bytes;  // the most that one tile needs
  uint32_t zeros_offset;
  uint32_t quarter_bytes;  // groups of 32 or 64: from a tile's first scale block to that of its columns 32 to 63
  // Float scales are read without a branch: two words `next_row_bytes` apart, from which byte picks make two F32s.
  uint32_t lane_bytes, next_row_bytes, upper_picks, lower_picks;
  uint32_t f16_scales;  // these are then converted

  // col / group, for any col below 2^31.
  [[nodiscard]] constexpr uint32_t group_of(uint32_t col) const {
    return static_cast<uint32_t>(uint64_t{col} * group_multiplier >> 32) >> group_shift;
  }
};

// Where a group's scale meets the product, in kernels whose accumulators stay in the tensor cores.
enum class ScaleUse : uint32_t {
  on_accumulators,  // a row has one scale
  one_term,         // on the weights: the activations' type holds the scale
  two_terms,        // on the weights, as the sum of two numbers of that type
};

// Split-K in those kernels: each block has `share` k-steps, and the first `rest` have one more.
struct KSplit {
  uint32_t blocks, share, rest;
  uint32_t reciprocal;

  static constexpr KSplit of(uint32_t k_tiles, uint32_t blocks) {
    return {blocks, k_tiles / blocks, k_tiles % blocks, ((1U << 16) + blocks - 1) / blocks};
  }

  [[nodiscard]] constexpr uint32_t first_k_step(uint32_t rank) const { return rank * share + std::min(rank, rest); }
  [[nodiscard]] constexpr uint32_t k_steps(uint32_t rank) const { return share + (rank < rest ? 1 : 0); }
  // value / blocks, for a value below 2^12.
  [[nodiscard]] constexpr uint32_t over_blocks(uint32_t value) const { return value * reciprocal >> 16; }
};

}  // namespace bitmill::kernels
