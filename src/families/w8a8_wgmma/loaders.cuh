// The loaders of the W8A8 wgmma kernel: a warp each for the TMA tiles and for a packed weight.
//
// With 2-CTA multicast, two blocks have the same tokens. Each reads half of them for both, which spares the L2 cache,
// so a stage is empty only once both blocks have released it.
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/pipeline/panels.cuh"
#include "families/w8a8_wgmma/specs.hpp"

namespace bitmill::kernels {

template <class C>
constexpr uint32_t kScaledArrivals = kWarpLanes + (C::kPacked ? 2 : 1);

// Releases a stage in this block and, with multicast, in the other one too.
BITMILL_DEVICE void release_stage(const PipelineWork& work, const PipelinePlace& place, Shared ticket) {
  Ring::release(ticket);
  if (work.multicast != 0 && ticket != 0 && place.lane == 0) ptx::mbarrier_arrive_in_block(place.mate, ticket);
}

// The previous kernel may still write an unpacked weight, so until it has ended that can go no further than the L2.
template <class C>
BITMILL_DEVICE void prefetch_tma_tiles(const W8a8WgmmaParams& p, const PipelinePlace& place) {
  const OutputTile first = output_tile(p.work, ptx::block_index().x);
  if (!ptx::elect_one()) return;
  ptx::prefetch_map(p.maps[C::kSwapAb ? 1 : 0]);
  if (p.short_tile != 0) ptx::prefetch_map(p.maps[2]);
  if constexpr (!C::kPacked) {
    const uint32_t row =
        C::kSwapAb ? first.token + (ptx::block_index().y & p.work.multicast) * p.work.tokens / 2 : first.row;
    BITMILL_NO_UNROLL
    for (uint32_t k_step = place.first_k_step; k_step < std::min(place.first_k_step + p.work.stages, place.end_k_step);
         ++k_step) {
      ptx::tma_prefetch(p.maps[C::kSwapAb ? 0 : 1], k_step * ptx::kTmaRowBytes, row);
    }
  }
}

template <class C>
BITMILL_DEVICE void load_tma_tiles(const W8a8WgmmaParams& p, const PipelinePlace& place) {
  const PipelineWork& work = p.work;
  prefetch_tma_tiles<C>(p, place);
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  const bool weight_once = (C::kSwapAb ? work.row_tiles : work.token_tiles) == 1;
  Ring ring = keep_ring_full(p, place, [&](const OutputTile& tile, uint32_t k_step, Shared stage, Shared barrier) {
    const uint32_t byte = k_step * ptx::kTmaRowBytes;
    const bool is_short =
        p.short_tile != 0 && (C::kSwapAb ? tile.row + work.rows > work.n : tile.token + work.tokens > work.m);
    const uint32_t unread = is_short ? ((C::kSwapAb ? work.rows : work.tokens) - p.short_tile) * ptx::kTmaRowBytes : 0;
    const auto copy = [&](Shared to, int map, uint32_t row) {
      const bool is_weight = map == (C::kSwapAb ? 0 : 1);
      if (is_weight && weight_once) return ptx::tma_load_once(to, p.maps[map], byte, row, barrier);
      ptx::tma_load(to, p.maps[!is_weight && is_short ? 2 : map], byte, row, barrier);
    };
    ptx::mbarrier_arrive_expecting(barrier, (C::kPacked ? p.rows_offset : p.scales_offset) - unread);
    if constexpr (!C::kPacked) copy(stage + p.rows_offset, 1, tile.row);
    if (work.multicast == 0) return copy(stage, 0, tile.token);
    const uint32_t first = ptx::block_index().y * work.tokens / 2;
    ptx::tma_load_multicast(stage + first * ptx::kTmaRowBytes, p.maps[0], byte, tile.token + first, barrier);
  });
  // The other block's last releases must find this one still there.
  BITMILL_NO_UNROLL
  for (uint32_t left = work.stages * work.multicast; left != 0; --left, ring.advance()) ring.wait_until_empty();
}

// The life of the warp that loads a packed weight.
template <class C, class Params>
BITMILL_DEVICE void load_packed_weight(const Params& p, const PipelinePlace& place) {
  constexpr uint32_t kPanelBytes = C::kWeights.panel_bytes(), kTileBytes = panel_tile_bytes(Codes::int8);
  const WeightParams& weight = p.weight;
  const uint32_t pitch = weight.k_tiles * kTileBytes;
  const bool scales_every_stage = C::kWeights.has_nibbles() || C::kScalesEveryStage || p.bytes.has_groups;
  Ring ring(p.work, place);
  for_each_output_tile(tiles_of(p), [&](const auto& tile) {
    const PanelCopies<C> panels(p.work, tile);
    const std::byte* codes = panels.start_in(weight.codes + weight_offset(p, tile), pitch);
    const std::byte* scales = panels.start_in(weight.scale_blocks + weight_offset(p, tile), weight.panel_scale_bytes);
    BITMILL_NO_UNROLL
    for (uint32_t k_step = place.first_k_step; k_step < place.end_k_step; ++k_step, ring.advance()) {
      ring.wait_until_empty();
      if (!ptx::elect_one()) continue;
      const uint32_t scale_bytes = scales_every_stage || k_step + 1 == place.end_k_step ? p.bytes.scale_bytes : 0;
      ptx::mbarrier_arrive_expecting(ring.full(), panels.count() * (kPanelBytes + scale_bytes));
      // Where K ends after a stage's first tile of 8-bit codes, that tile comes twice. It then meets zeros.
      const uint32_t bytes = std::min(kPanelBytes, pitch - k_step * kPanelBytes);
      BITMILL_NO_UNROLL
      for (uint32_t done = 0; done < kPanelBytes; done += bytes) {
        panels.copy(ring.stage() + p.rows_offset + done, kPanelBytes, codes + k_step * kPanelBytes, pitch, bytes,
                    ring.full());
      }
      if (scale_bytes == 0) continue;
      panels.copy(ring.stage() + p.scales_offset + kStageScaleBytes, scale_bytes,
                  scales + weight.group_of(k_step * kStageCols) * weight.scale_block_bytes, weight.panel_scale_bytes,
                  scale_bytes, ring.full());
    }
  });
}

}  // namespace bitmill::kernels
