// The compile-time facts of one stream kernel, and where one of its warps stands in the problem.
#pragma once

#include "device/fusion/params.hpp"
#include "device/line.cuh"

namespace bitmill::kernels {

template <int Index>
struct Config : Line<Index> {
  static constexpr int kRegisters = register_cap(Index, ptx::kCodeTarget);
  static constexpr bool kFused = false, kInvariant = false;
  static constexpr bool kWide = kernel_at(Index).shape.is_wide();
  // The host's pass over the source, and the twin, have no target.
  static constexpr bool kExists = has_kernel(Index, ptx::kCodeTarget != 0 && ptx::kHasWarpgroups);
  static constexpr int kTokenTiles = Line<Index>::kTokens / kTokenTile;
  static constexpr int kCodeBytes = Line<Index>::kRowTiles * kTileBytes;  // that a warp multiplies per step

  // Lane 4g + t holds rows g (elements 0, 1) and g + 8 (2, 3) of each row tile, for tokens 2t and 2t + 1.
  using Sums = Array<Array<Array<float, 4>, kTokenTiles>, Line<Index>::kRowTiles>;
  using Params = StreamParams;
};

// A kernel of its own, so that a plain product pays nothing for fusions, in registers or in instructions to fetch.
template <int Index>
struct FusedConfig : Config<Index> {
  static constexpr bool kFused = true;
  using Params = FusedStreamParams;
};

template <int Index>
struct InvariantConfig : Config<Index> {
  static constexpr bool kInvariant = true;
  using Params = InvariantStreamParams;
};

struct Place {
  Shared shared;
  uint32_t lane;
  uint32_t k_warp, row_warp, warp, warps;  // within the block
  uint32_t block_row, row;                 // the block's first and the warp's first
  uint32_t token, tokens;                  // the block's first, and how many of them exist
  uint32_t k_block;
  uint32_t first_tile, end_tile;  // the block's share of K, never empty
};

// The thread's index, in the form that lets the compiler keep what follows from it in the warp's uniform registers.
BITMILL_DEVICE ptx::Index uniform_thread_index() {
  const ptx::Index thread = ptx::thread_index();
  return {ptx::lane_index(), ptx::warp_uniform(thread.y), ptx::warp_uniform(thread.z)};
}

template <class C>
BITMILL_DEVICE Place find_place(const typename C::Params& p, const ptx::Index& thread, Shared shared) {
  ptx::Index block = ptx::block_index();
  if (interleaves_tokens(C::kRows, C::kZeros, p.m)) {
    const uint32_t token_blocks = (p.m + C::kTokens - 1) / C::kTokens;
    block = {block.x / token_blocks, block.y, block.x % token_blocks};
  }
  Place place{};
  place.shared = shared;
  place.lane = thread.x;
  place.k_warp = thread.y;
  place.row_warp = thread.z;
  place.warp = place.row_warp * p.k_warps + place.k_warp;
  place.warps = p.row_warps * p.k_warps;
  place.block_row = block.x * p.row_warps * C::kRows;
  place.row = place.block_row + place.row_warp * C::kRows;
  place.token = block.z * C::kTokens;
  place.tokens = std::min(p.m - place.token, uint32_t{C::kTokens});
  place.k_block = block.y;
  if constexpr (C::kInvariant) {
    place.first_tile = p.split.first_tile(block.y);
    place.end_tile = place.first_tile + p.split.tiles(block.y);
  } else {
    place.first_tile = p.weight.k_tiles * block.y >> p.k_blocks_log2;
    place.end_tile = p.weight.k_tiles * (block.y + 1) >> p.k_blocks_log2;
  }
  return place;
}

}  // namespace bitmill::kernels
