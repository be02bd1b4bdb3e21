// The compile-time facts of one portable scaled_mm kernel, and where one of its threads stands in the problem.
#pragma once

#include "device/tile_scheduler.cuh"
#include "families/w8a8_mma/specs.hpp"

namespace bitmill::kernels {

using ptx::Array;
using ptx::Shared;

template <int Index>
struct W8a8MmaConfig {
  static constexpr int kRegisters = kSpecs<W8a8MmaSpec>[Index].registers;
  static constexpr uint32_t kRows = kSpecs<W8a8MmaSpec>[Index].rows;
  static constexpr uint32_t kTokens = kSpecs<W8a8MmaSpec>[Index].tokens;
  static constexpr uint32_t kRowWarps = kSpecs<W8a8MmaSpec>[Index].row_warps;
  static constexpr uint32_t kTeamThreads = kSpecs<W8a8MmaSpec>[Index].team_warps() * kWarpLanes;
  static constexpr bool kNarrow = kTeamThreads == kWarpLanes;
  static constexpr uint32_t kWarpRows = kRows / kRowWarps;
  static constexpr uint32_t kWarpTokens = kTokens / kSpecs<W8a8MmaSpec>[Index].token_warps;
  static constexpr int kRowTiles = kWarpRows / kTileRows;
  static constexpr int kTokenTiles = kWarpTokens / kTokenTile;
  static constexpr uint32_t kStageBytes = (kRows + kTokens) * kStageCols;  // rows of w, then of a

  static_assert(kBlockSide % kRows == 0, "a block's rows share their block scales");

  // Lane 4g + t holds rows 2g (elements 0, 1) and 2g + 1 (2, 3) of each row tile, for tokens 2t and 2t + 1.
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
// and two apart in w, and those halves must not share banks.
constexpr uint32_t stage_offset(uint32_t row, uint32_t vector) {
  return row * kStageCols + (vector ^ ((row ^ row >> 1) & 1) * 4) * kVectorBytes;
}

}  // namespace bitmill::kernels
