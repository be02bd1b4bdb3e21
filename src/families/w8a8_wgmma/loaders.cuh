// The loaders of the W8A8 tile kernel: a warp each for the boxes and for a packed weight's codes.
//
// The two blocks of a pair have the same tokens. Each reads half of them for both, which spares the L2 cache, so a
// stage is empty only once both blocks have released it.
#pragma once

#include "device/pipeline/loaders.cuh"
#include "families/w8a8_wgmma/params.hpp"

namespace bitmill::kernels {

template <class C>
constexpr uint32_t kScaledArrivals = kWarpLanes + (C::kPacked ? 2 : 1);

constexpr uint32_t kPanelStageBytes = kPanelRows * kStageCols;  // two tiles of a packed weight along K

BITMILL_DEVICE uint32_t rows_in_stage(const TileWork& work) { return work.tokens * ptx::kBoxRowBytes; }
BITMILL_DEVICE uint32_t scales_in_stage(const TileWork& work) { return (work.tokens + work.rows) * ptx::kBoxRowBytes; }

// As Ring::release, for both blocks of a pair.
BITMILL_DEVICE void release_stage(const TileWork& work, const TilePlace& place, Shared ticket) {
  Ring::release(ticket);
  if (work.pair != 0 && ticket != 0 && place.lane == 0) ptx::mbarrier_arrive_in_block(place.mate, ticket);
}

// The previous kernel may still write an unpacked weight, so until it has ended that can go no further than the L2.
template <class C>
BITMILL_DEVICE void prefetch_boxes(const ScaledTileParams& p, const TilePlace& place) {
  const Part first = find_part(p.work, ptx::block_index().x);
  if (!ptx::elect_one()) return;
  ptx::prefetch_map(p.maps[C::kTurned ? 1 : 0]);
  if (p.short_box != 0) ptx::prefetch_map(p.maps[2]);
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
    const bool is_short =
        p.short_box != 0 && (C::kTurned ? part.row + work.rows > work.n : part.token + work.tokens > work.m);
    const uint32_t unread = is_short ? ((C::kTurned ? work.rows : work.tokens) - p.short_box) * ptx::kBoxRowBytes : 0;
    const auto copy = [&](Shared to, int map, uint32_t row) {
      const bool is_weight = map == (C::kTurned ? 0 : 1);
      if (is_weight && weight_once) return ptx::copy_box_once(to, p.maps[map], byte, row, barrier);
      ptx::copy_box(to, p.maps[!is_weight && is_short ? 2 : map], byte, row, barrier);
    };
    ptx::mbarrier_arrive_expecting(barrier, (C::kPacked ? rows_in_stage(work) : scales_in_stage(work)) - unread);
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

}  // namespace bitmill::kernels
