// The loaders of scaled_mm's tile kernel: one warp for the boxes, and one for the scales.
#pragma once

#include "kernels/tile/ring.cuh"
#include "kernels/w8a8/tile_params.hpp"

namespace bitmill::kernels {

constexpr uint32_t kScaledArrivals = 1 + kWarpLanes;

BITMILL_DEVICE uint32_t rows_in_stage(const TileWork& work) { return work.tokens * ptx::kBoxRowBytes; }
BITMILL_DEVICE uint32_t scales_in_stage(const TileWork& work) { return (work.tokens + work.rows) * ptx::kBoxRowBytes; }

template <class C>
BITMILL_DEVICE void load_boxes(const ScaledTileParams& p, const TilePlace& place) {
  const TileWork& work = p.work;
  // The previous kernel may still write the weight, so until it has ended that can go no further than the L2 cache.
  const Part first = find_part(work, ptx::block_index().x);
  if (ptx::elect_one()) {
    ptx::prefetch_map(p.maps[C::kTurned ? 1 : 0]);
    BITMILL_NO_UNROLL
    for (uint32_t tile = place.first_tile; tile < std::min(place.first_tile + work.stages, place.end_tile); ++tile) {
      ptx::prefetch_box(p.maps[C::kTurned ? 0 : 1], tile * ptx::kBoxRowBytes, C::kTurned ? first.token : first.row);
    }
  }
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  keep_ring_full(work, place, [&](const Part& part, uint32_t tile, Shared stage, Shared barrier) {
    ptx::mbarrier_arrive_expecting(barrier, scales_in_stage(work));
    ptx::copy_box(stage + rows_in_stage(work), p.maps[1], tile * ptx::kBoxRowBytes, part.row, barrier);
    ptx::copy_box(stage, p.maps[0], tile * ptx::kBoxRowBytes, part.token, barrier);
  });
}

// A vector holds the scales of one lane of a quad for one patch: tokens 2t, 2t + 1, 2t + 8 and 2t + 9.
BITMILL_DEVICE void copy_token_scales(const ScaledTileParams& p, const Part& part, Shared to, uint32_t lane) {
  BITMILL_NO_UNROLL
  for (uint32_t i = lane; i < p.work.tokens; i += kWarpLanes) {
    const uint32_t token = i / kPatchTokens * kPatchTokens + i / 4 % 4 * 2 + i % 2 + i / 2 % 2 * 8;
    ptx::copy_async_word(to + i * sizeof(float), p.a_scales.at(std::min(part.token + token, p.work.m - 1), 0));
  }
}

// The weight has a scale for each step of the width. No step crosses the edge of a block.
template <class C>
BITMILL_DEVICE void copy_block_scales(const ScaledTileParams& p, const Part& part, uint32_t tile, Shared to,
                                      uint32_t lane) {
  static_assert(C::kWarpgroups * kWarpgroupRows * sizeof(float) <= kWeightScalesOffset);
  static_assert(kBlockSide % C::kTokenStep == 0);
  BITMILL_NO_UNROLL
  for (uint32_t i = lane; i < p.work.rows; i += kWarpLanes) {
    ptx::copy_async_word(to + i * sizeof(float), p.a_scales.at(std::min(part.row + i, p.work.n - 1), tile));
  }
  if (lane >= C::kTokens / C::kTokenStep) return;
  const uint32_t block = std::min(part.token + lane * C::kTokenStep, p.work.m - 1) / kBlockSide;
  ptx::copy_async_word(to + kWeightScalesOffset + lane * sizeof(float), p.w_scales.at(block, tile));
}

// Scales may have any strides, so each has a copy of its own. Those per token come once, with a part's last stage.
template <class C>
BITMILL_DEVICE void load_scales(const ScaledTileParams& p, const TilePlace& place) {
  ptx::wait_for_previous_kernel();
  Ring ring(p.work, place);
  for_each_part(p.work, [&](const Part& part) {
    BITMILL_NO_UNROLL
    for (uint32_t tile = place.first_tile; tile < place.end_tile; ++tile, ring.advance()) {
      ring.wait_until_empty();
      const Shared to = ring.stage() + scales_in_stage(p.work);
      if constexpr (C::kTurned) {
        copy_block_scales<C>(p, part, tile, to, place.lane);
      } else if (tile + 1 == place.end_tile) {
        copy_token_scales(p, part, to, place.lane);
      }
      ptx::mbarrier_arrive_after_copies(ring.full());
    }
  });
}

}  // namespace bitmill::kernels
