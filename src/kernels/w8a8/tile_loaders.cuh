// The loaders of the W8A8 tile kernel: a warp each for the scales, for the boxes, and for a packed weight's codes.
//
// The two blocks of a pair have the same tokens. Each reads half of them for both, which spares the L2 cache, so a
// stage is empty only once both blocks have released it.
#pragma once

#include "kernels/tile/loaders.cuh"
#include "kernels/w8a8/tile_params.hpp"

namespace bitmill::kernels {

template <class C>
constexpr uint32_t kScaledArrivals = kWarpLanes + (C::kPacked ? 2 : 1);

constexpr uint32_t kPanelStageBytes = kPanelRows * kStageCols;  // two tiles of a packed weight along K

BITMILL_DEVICE uint32_t rows_in_stage(const TileWork& work) { return work.tokens * ptx::kBoxRowBytes; }
BITMILL_DEVICE uint32_t scales_in_stage(const TileWork& work) { return (work.tokens + work.rows) * ptx::kBoxRowBytes; }

// As Ring::release, for both blocks of a pair.
BITMILL_DEVICE void release_stage(const TileWork& work, Shared ticket) {
  Ring::release(ticket);
  if (work.pair != 0 && ticket != 0) ptx::mbarrier_arrive_in_block(ptx::block_index().y ^ 1, ticket);
}

// The previous kernel may still write an unpacked weight, so until it has ended that can go no further than the L2.
template <class C>
BITMILL_DEVICE void prefetch_boxes(const ScaledTileParams& p, const TilePlace& place) {
  const Part first = find_part(p.work, ptx::block_index().x);
  if (!ptx::elect_one()) return;
  ptx::prefetch_map(p.maps[C::kTurned ? 1 : 0]);
  if constexpr (!C::kPacked) {
    const uint32_t row =
        C::kTurned ? first.token + (ptx::block_index().y & p.work.pair) * p.work.tokens / 2 : first.row;
    BITMILL_NO_UNROLL
    for (uint32_t tile = place.first_tile; tile < std::min(place.first_tile + p.work.stages, place.end_tile); ++tile) {
      ptx::prefetch_box(p.maps[C::kTurned ? 0 : 1], tile * ptx::kBoxRowBytes, row);
    }
  }
}

template <class C>
BITMILL_DEVICE void load_boxes(const ScaledTileParams& p, const TilePlace& place) {
  const TileWork& work = p.work;
  prefetch_boxes<C>(p, place);
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  const bool weight_once = (C::kTurned ? work.row_parts : work.token_parts) == 1;
  Ring ring = keep_ring_full(work, place, [&](const Part& part, uint32_t tile, Shared stage, Shared barrier) {
    const uint32_t byte = tile * ptx::kBoxRowBytes;
    const auto copy = [&](Shared to, int map, uint32_t row) {
      if (map == (C::kTurned ? 0 : 1) && weight_once) return ptx::copy_box_once(to, p.maps[map], byte, row, barrier);
      ptx::copy_box(to, p.maps[map], byte, row, barrier);
    };
    ptx::mbarrier_arrive_expecting(barrier, C::kPacked ? rows_in_stage(work) : scales_in_stage(work));
    if constexpr (!C::kPacked) copy(stage + rows_in_stage(work), 1, part.row);
    if (work.pair == 0) return copy(stage, 0, part.token);
    const uint32_t first = ptx::block_index().y * work.tokens / 2;
    ptx::copy_box_to_pair(stage + first * ptx::kBoxRowBytes, p.maps[0], byte, part.token + first, barrier);
  });
  // The other block's last releases must find this one still there.
  BITMILL_NO_UNROLL
  for (uint32_t left = work.stages * work.pair; left != 0; --left, ring.advance()) ring.wait_until_empty();
}

// Where K ends after a stage's first tile, that tile comes twice. It then meets zeros.
BITMILL_DEVICE void load_packed_codes(const ScaledTileParams& p, const TilePlace& place) {
  const WeightParams& weight = p.weight;
  keep_ring_full(p.work, place, [&](const Part& part, uint32_t tile, Shared stage, Shared barrier) {
    const uint32_t panels = p.work.rows / kPanelRows;
    const bool whole = 2 * tile + 1 < weight.k_tiles;
    ptx::mbarrier_arrive_expecting(barrier, panels * kPanelStageBytes);
    BITMILL_NO_UNROLL
    for (uint32_t i = 0; i < panels; ++i) {
      const uint32_t panel = std::min(part.row / kPanelRows + i, (p.work.n - 1) / kPanelRows);
      const std::byte* from = weight.codes + (size_t{panel} * weight.k_tiles + 2 * tile) * kPanelTileBytes;
      const Shared to = stage + rows_in_stage(p.work) + i * kPanelStageBytes;
      ptx::copy_bulk(to, from, whole ? kPanelStageBytes : kPanelTileBytes, barrier);
      if (!whole) ptx::copy_bulk(to + kPanelTileBytes, from, kPanelTileBytes, barrier);
    }
  });
}

// A vector holds the scales of one lane of a quad for one patch: tokens 2t, 2t + 1, 2t + 8 and 2t + 9.
BITMILL_DEVICE void copy_token_scales(const ScaledTileParams& p, const Part& part, uint32_t tile, Shared to,
                                      uint32_t lane) {
  BITMILL_NO_UNROLL
  for (uint32_t i = lane; i < p.work.tokens; i += kWarpLanes) {
    const uint32_t token = i / kPatchTokens * kPatchTokens + i / 4 % 4 * 2 + i % 2 + i / 2 % 2 * 8;
    ptx::copy_async_word(to + i * sizeof(float), p.a_scales.at(std::min(part.token + token, p.work.m - 1), tile));
  }
}

// Each panel's entry, a line apart.
BITMILL_DEVICE void copy_entries(const ScaledTileParams& p, const Part& part, uint32_t tile, Shared to, uint32_t lane) {
  constexpr uint32_t kLineVectors = kSharedLine / kVectorBytes;
  const WeightParams& weight = p.weight;
  const uint32_t byte = lane % kLineVectors * kVectorBytes;
  const std::byte* from = weight.entries + weight.group_of(tile * kStageCols) * weight.entry_bytes + byte;
  BITMILL_NO_UNROLL
  for (uint32_t i = lane / kLineVectors; i < p.work.rows / kPanelRows; i += kWarpLanes / kLineVectors) {
    const size_t panel = std::min(part.row / kPanelRows + i, (p.work.n - 1) / kPanelRows);
    if (byte < weight.entry_bytes)
      ptx::copy_async(to + i * kSharedLine + byte, from + panel * weight.panel_entry_bytes);
  }
}

// Of `count` slices of the weight that are `step` rows apart. No slice crosses the edge of a block.
BITMILL_DEVICE void copy_block_scales(const ScaledTileParams& p, uint32_t first, uint32_t step, uint32_t count,
                                      uint32_t rows, uint32_t tile, Shared to, uint32_t lane) {
  if (lane >= count) return;
  const uint32_t block = std::min(first + lane * step, rows - 1) / kBlockSide;
  ptx::copy_async_word(to + lane * sizeof(float), p.w_scales.at(block, tile));
}

template <class C>
BITMILL_DEVICE void copy_scales(const ScaledTileParams& p, const Part& part, uint32_t tile, Shared to, uint32_t lane) {
  const TileWork& work = p.work;
  const Shared weights = to + weight_scales_offset(C::kPacked);
  if constexpr (C::kTurned) {
    static_assert(C::kWarpgroups * kWarpgroupRows * sizeof(float) <= weight_scales_offset(false));
    BITMILL_NO_UNROLL
    for (uint32_t i = lane; i < work.rows; i += kWarpLanes) {
      ptx::copy_async_word(to + i * sizeof(float), p.a_scales.at(std::min(part.row + i, work.n - 1), tile));
    }
    copy_block_scales(p, part.token, C::kTokenStep, C::kTokens / C::kTokenStep, work.m, tile, weights, lane);
  } else {
    copy_token_scales(p, part, tile, to, lane);
    if constexpr (C::kPacked) {
      copy_entries(p, part, tile, weights, lane);
    } else if constexpr (C::kScalesEveryStage) {
      copy_block_scales(p, part.row, kWarpgroupRows, C::kWarpgroups, work.n, tile, weights, lane);
    }
  }
}

// Scales may have any strides, so each has a copy of its own. Those for all of K come with a part's last stage.
template <class C>
BITMILL_DEVICE void load_scales(const ScaledTileParams& p, const TilePlace& place) {
  ptx::wait_for_previous_kernel();
  Ring ring(p.work, place);
  for_each_part(p.work, [&](const Part& part) {
    BITMILL_NO_UNROLL
    for (uint32_t tile = place.first_tile; tile < place.end_tile; ++tile, ring.advance()) {
      ring.wait_until_empty();
      if (C::kScalesEveryStage || tile + 1 == place.end_tile) {
        copy_scales<C>(p, part, tile, ring.stage() + scales_in_stage(p.work), place.lane);
      }
      ptx::mbarrier_arrive_after_copies(ring.full());
    }
  });
}

}  // namespace bitmill::kernels
