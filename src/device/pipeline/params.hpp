// The tile kernel's one argument. The host works out all that is the same for every block.
#pragma once

#include "device/fusion/params.hpp"
#include "device/ptx/types.hpp"
#include "device/weight_params.hpp"

namespace bitmill::kernels {

constexpr uint32_t kWarpgroupWarps = 4;
constexpr uint32_t kWarpgroupRows = kWarpgroupWarps * kTileRows;
constexpr uint32_t kMaxStages = 15;

// A patch, 16 rows by 16 tokens, is what a warp stores or sends at a time.
constexpr uint32_t kPatchTokens = 16;
constexpr uint32_t kPatchSumBytes = kTileRows * kPatchTokens * sizeof(float);
constexpr uint32_t kPatchOutputBytes = kTileRows * kPatchTokens * sizeof(uint16_t);

// Shared memory, from its first multiple of kBoxAlignment on: the ring's stages, two mbarriers for each, one more for
// the sums, one for an empty image, a patch of output for each warp that multiplies, and any image.
constexpr uint32_t kInboxBarrier = kMaxStages * 2 * kBarrierBytes;
constexpr uint32_t kImageEmptyBarrier = kInboxBarrier + kBarrierBytes;
constexpr uint32_t kTileBarrierBytes = 2 * kSharedLine;
static_assert(kImageEmptyBarrier < kTileBarrierBytes);

// How y is cut into parts of `rows` by `tokens`, and how blocks share them. It holds nothing of a weight's format.
// For a turned kernel the two operands change places: m and tokens then count rows of the weight, and n and rows
// tokens.
struct TileWork {
  uint32_t m, n;
  uint32_t rows, tokens;
  uint32_t row_parts, token_parts, parts;
  uint32_t pair;      // 1 where two blocks have the same tokens. Their rows then count as one part
  uint32_t band;      // parts along the tokens that run side by side
  uint32_t clusters;  // the grid's x. Where K is split, one for each part
  KSplit split;
  uint32_t stages, stage_bytes;
  uint32_t ring_bytes;   // at least what the stages take, and what a split of K sends to one block
  uint32_t inbox_bytes;  // one warp's share of the latter
  uint32_t image_pitch;  // 0 if the block has no image
  uint32_t vector_cols;  // leading columns of y that 16-byte stores can write
  std::byte* y;
  int64_t y_row_bytes, y_col_bytes;
  const uint16_t* bias;      // may be null
  int64_t bias_stride;       // in elements, from an even row to the next
  int64_t bias_pair_stride;  // and to the next even row, since a gate's two sides have a row of biases each
};

struct TileParams {
  ptx::Array<ptx::TensorMap, 1> maps;  // x
  TileWork work;
  WeightParams weight;
  uint32_t codes_offset, entries_offset;  // within a stage, which starts with x
  ScaleUse scale_use;
  uint32_t group;
  const std::byte* row_data;  // a RowFactor or a RowRange for each row, if the weight has either
  Finish finish;              // its y's data is null without a gate or a residual. Its bias is not read
};

}  // namespace bitmill::kernels
