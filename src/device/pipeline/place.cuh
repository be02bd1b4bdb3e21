// Where a warp of a tile kernel stands in its block, and which parts of y the block takes.
#pragma once

#include <algorithm>

#include "device/pipeline/params.hpp"
#include "device/ptx/ptx.cuh"
#include "families/table.hpp"

namespace bitmill::kernels {

using ptx::Array;
using ptx::Shared;

struct TilePlace {
  Shared ring, barriers;
  uint32_t lane;
  bool loads;                     // or else multiplies
  uint32_t warp;                  // among those of its role
  uint32_t rank;                  // of the block, among those that share K
  uint32_t mate;                  // the other block of a pair
  uint32_t first_tile, end_tile;  // the block's share of K, never empty
};

BITMILL_DEVICE TilePlace find_tile_place(const TileWork& work) {
  const uint32_t warp = ptx::warp_uniform(ptx::thread_index().y);
  TilePlace place{};
  place.ring = ptx::warp_uniform((ptx::shared_start() + ptx::kBoxAlignment - 1) & ~(ptx::kBoxAlignment - 1));
  place.barriers = place.ring + work.ring_bytes;
  place.lane = ptx::thread_index().x;
  place.loads = warp < kWarpgroupWarps;
  place.warp = place.loads ? warp : warp - kWarpgroupWarps;
  place.rank = ptx::block_index().y >> work.pair;
  place.mate = ptx::warp_uniform(ptx::block_index().y ^ 1);
  place.first_tile = work.split.first_tile(place.rank);
  place.end_tile = place.first_tile + work.split.tiles(place.rank);
  return place;
}

struct Part {
  uint32_t row, token;  // its first
  uint32_t tokens;      // that exist
  bool is_last;         // of the block's
};

// Parts are numbered down one band of tokens after another, so that a band's activations stay in the L2 cache while
// the weight passes through.
BITMILL_DEVICE Part find_part(const TileWork& work, uint32_t index) {
  uint32_t row_part = index, token_part = 0;
  if (work.token_parts > 1) {  // a short call would feel the divisions
    const uint32_t first = index / (work.band * work.row_parts) * work.band;
    const uint32_t width = std::min(work.band, work.token_parts - first);
    const uint32_t in_band = index - first * work.row_parts;
    row_part = ptx::warp_uniform(in_band / width);
    token_part = ptx::warp_uniform(first + in_band % width);
  }
  const uint32_t token = token_part * work.tokens;
  return {((row_part << work.pair) + (ptx::block_index().y & work.pair)) * work.rows, token,
          std::min(work.tokens, work.m - token), index + work.clusters >= work.parts};
}

// The whole warp calls together.
template <class Visit>
BITMILL_DEVICE void for_each_part(const TileWork& work, const Visit& visit) {
  uint32_t index = ptx::block_index().x;
  BITMILL_NO_UNROLL
  do {
    visit(find_part(work, index));
    index += work.clusters;
  } while (index < work.parts);
}

}  // namespace bitmill::kernels
