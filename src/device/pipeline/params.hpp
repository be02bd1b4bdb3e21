// What the arguments of the persistent wgmma kernels have in common. The host works out all that is the same for every
// block.
#pragma once

#include "device/ptx/types.hpp"
#include "device/tile_scheduler.hpp"
#include "device/weight_params.hpp"

namespace bitmill::kernels {

constexpr uint32_t kWarpgroupWarps = 4;
constexpr uint32_t kWarpgroupRows = kWarpgroupWarps * kTileRows;
constexpr uint32_t kMaxStages = 15;

// A fragment, 16 rows by 16 tokens, is what a warp stores or sends at a time.
constexpr uint32_t kFragmentTokens = 16;
constexpr uint32_t kFragmentPartialBytes = kTileRows * kFragmentTokens * sizeof(float);
constexpr uint32_t kFragmentOutputBytes = kTileRows * kFragmentTokens * sizeof(uint16_t);

// Shared memory, from its first multiple of kTmaAlignment on: the ring's stages, two mbarriers for each, one more for
// split-K's partials, one for an empty epilogue buffer, a fragment of output for each warp that multiplies, any
// epilogue buffer, and any table of the decoder's.
constexpr uint32_t kInboxBarrier = kMaxStages * 2 * kBarrierBytes;
constexpr uint32_t kBufferEmptyBarrier = kInboxBarrier + kBarrierBytes;
constexpr uint32_t kPipelineBarrierBytes = 2 * kSharedLine;
static_assert(kBufferEmptyBarrier < kPipelineBarrierBytes);

// It holds nothing of a weight's format. With swap_ab the two operands change places: m and tokens then count rows of
// the weight, and n and rows tokens.
struct PipelineWork : TileGrid {
  KSplit split;  // with more than one block, there is a cluster for each output tile
  uint32_t stages, stage_bytes;
  uint32_t ring_bytes;    // at least what the stages take, and what split-K sends to one block
  uint32_t inbox_bytes;   // one warp's share of the latter
  uint32_t buffer_pitch;  // 0 if the block has no epilogue buffer
  uint32_t table_offset;  // from the first mbarrier
  Epilogue epilogue;
};

}  // namespace bitmill::kernels
