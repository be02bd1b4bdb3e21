// What the arguments of all kernels on packed weights have in common.
#pragma once

#include <cstddef>
#include <cstdint>

#include "format/layout.hpp"

namespace bitmill::kernels {

constexpr uint32_t kVectorBytes = 16;  // of one per-thread copy, and of a lane's share of a fragment of sums
constexpr uint32_t kVectorCols = kVectorBytes / sizeof(uint16_t);
constexpr uint32_t kSharedLine = 128;  // bytes across all banks
constexpr uint32_t kBarrierBytes = 8;
constexpr uint32_t kPanelTileBytes = kPanelRows / kTileRows * kTileBytes;  // a panel's codes for one tile of K

// The packed weight: the only memory that a kernel may read before it has waited for the previous one.
struct WeightParams {
  const std::byte* codes;
  const std::byte* entries;
  uint32_t k, k_tiles;
  uint32_t panel_entry_bytes;
  uint32_t group_multiplier, group_shift;
  uint32_t entry_bytes;
  uint32_t tile_entry_bytes;  // the most that one tile needs
  uint32_t zeros_offset;
  uint32_t quarter_bytes;  // groups of 32 or 64: from a tile's first entry to that of its columns 32 to 63
  // Float scales are read without a branch: two words `next_row_bytes` apart, from which byte picks make two F32s.
  uint32_t lane_bytes, next_row_bytes, upper_picks, lower_picks;
  uint32_t f16_scales;  // these are then converted

  // col / group, for any col below 2^31.
  [[nodiscard]] constexpr uint32_t group_of(uint32_t col) const {
    return static_cast<uint32_t>(uint64_t{col} * group_multiplier >> 32) >> group_shift;
  }
};

}  // namespace bitmill::kernels
