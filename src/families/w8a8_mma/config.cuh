// The compile-time facts of one 8-bit kernel on mma.sync, and where one of its threads stands in the problem.
#pragma once

#include "device/tile_scheduler.cuh"
#include "families/w8a8_mma/specs.hpp"

namespace bitmill::kernels {

using ptx::Array;
using ptx::Shared;

template <int Index>
struct W8a8MmaConfig {
  static constexpr W8a8MmaSpec kSpec = kSpecs<W8a8MmaSpec>[Index];
  static constexpr ByteWeights kWeights = kSpec.weights;
  static constexpr bool kPacked = kWeights.is_packed();
  static constexpr int kRegisters = kSpec.shape.registers;
  static constexpr uint32_t kRows = kSpec.shape.rows;
  static constexpr uint32_t kTokens = kSpec.shape.tokens;
  static constexpr uint32_t kRowWarps = kSpec.shape.row_warps;
  static constexpr uint32_t kTeamThreads = kSpec.shape.team_warps() * kWarpLanes;
  static constexpr bool kNarrow = kTeamThreads == kWarpLanes;
  static constexpr uint32_t kWarpRows = kRows / kRowWarps;
  static constexpr uint32_t kWarpTokens = kTokens / kSpec.shape.token_warps;
  static constexpr int kRowTiles = kWarpRows / kTileRows;
  static constexpr int kTokenTiles = kWarpTokens / kTokenTile;
  static constexpr uint32_t kStageBytes = kSpec.stage_bytes(), kRowsOffset = kTokens * kStageCols;
  static constexpr uint32_t kScalesOffset = kRowsOffset + kRows * kWeights.panel_bytes() / kPanelRows;

  static_assert(kBlockSide % kRows == 0, "a block's rows share their block scales");

  // Lane 4g + t holds rows 2g (elements 0, 1) and 2g + 1 (2, 3) of each row tile, for tokens 2t and 2t + 1. Of a packed
  // weight it holds rows g and g + 8.
  using Accumulators = Array<Array<Array<float, 4>, kTokenTiles>, kRowTiles>;

  static BITMILL_DEVICE void sync_team() { kNarrow ? ptx::sync_warp() : ptx::sync_block(); }
};

struct ScaledPlace {
  uint32_t row, token;            // the block's first
  uint32_t team, thread;          // the thread's number is within its team
  uint32_t warp_row, warp_token;  // the warp's first, within the block
  uint32_t g, t;                  // the lane is 4g + t
  Shared rings, ring;             // the first team's, and this one's
};

template <class C>
BITMILL_DEVICE ScaledPlace find_scaled_place(const W8a8MmaParams& p) {
  const OutputTile tile = output_tile(p.grid, ptx::block_index().x);
  ScaledPlace place{};
  place.row = tile.row;
  place.token = tile.token;
  place.team = C::kNarrow ? ptx::warp_uniform(ptx::thread_index().y) : 0;
  place.thread = ptx::thread_index().x % C::kTeamThreads;  // tells the compiler the range
  const uint32_t warp = C::kNarrow ? 0 : ptx::warp_uniform(place.thread / kWarpLanes);
  place.warp_row = warp % C::kRowWarps * C::kWarpRows;
  place.warp_token = warp / C::kRowWarps * C::kWarpTokens;
  place.g = place.thread % kWarpLanes / 4;
  place.t = place.thread % 4;
  place.rings = ptx::shared_start() + p.rings;
  place.ring = place.rings + place.team * p.slots * C::kStageBytes;
  return place;
}

// Where a 16-byte vector of a row lies in a stage. Eight lanes read half of each of two rows at once, neighbours in a
// and two apart in w, and those halves must not share banks. For a packed weight, they read a vector of eight rows.
template <class C>
constexpr uint32_t stage_offset(uint32_t row, uint32_t vector) {
  return row * kStageCols + (vector ^ (C::kPacked ? row % 8 : ((row ^ row >> 1) & 1) * 4)) * kVectorBytes;
}

}  // namespace bitmill::kernels
