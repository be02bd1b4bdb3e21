// The loaders of the W8A8 wgmma kernel: a warp for the TMA tiles and a packed weight's scales, and one for its codes.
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
constexpr uint32_t kScaledArrivals = kWarpLanes + (C::kPacked ? 3 : 1);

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

// A packed weight's scale blocks for one output tile. With the codes, they would be more than one warp can issue.
template <class C>
class ScaleBlockCopies {
 public:
  template <class Params, class Tile>
  BITMILL_DEVICE ScaleBlockCopies(const Params& p, const PipelinePlace& place, const Tile& tile)
      : p_(p),
        panels_(p.work, tile),
        blocks_(panels_.start_in(p.weight.scale_blocks + weight_offset(p, tile), p.weight.panel_scale_bytes)),
        first_k_step_(C::kWeights.has_nibbles() || C::kScalesEveryStage || p.bytes.has_groups ? 0
                                                                                              : place.end_k_step - 1) {}

  // One lane calls this, and it arrives once.
  BITMILL_DEVICE void copy(uint32_t k_step, Shared stage, Shared barrier) const {
    const uint32_t bytes = k_step >= first_k_step_ ? p_.bytes.scale_bytes : 0;
    ptx::mbarrier_arrive_expecting(barrier, panels_.count() * bytes);
    if (bytes == 0) return;
    panels_.copy(stage + p_.scales_offset + kStageScaleBytes, bytes,
                 blocks_ + p_.weight.group_of(k_step * kStageCols) * p_.weight.scale_block_bytes,
                 p_.weight.panel_scale_bytes, bytes, barrier);
  }

 private:
  const W8a8WgmmaParams& p_;
  PanelCopies<C> panels_;
  const std::byte* blocks_;
  uint32_t first_k_step_;  // a row's only scale comes with the last stage
};

template <class C>
BITMILL_DEVICE void load_tma_tiles(const W8a8WgmmaParams& p, const PipelinePlace& place) {
  const PipelineWork& work = p.work;
  prefetch_tma_tiles<C>(p, place);
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  const bool weight_once = (C::kSwapAb ? work.row_tiles : work.token_tiles) == 1;
  const auto fetch = [&](const OutputTile& tile, uint32_t k_step, Shared stage, Shared barrier) {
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
  };
  Ring ring(work, place);
  for_each_output_tile(work, [&](const OutputTile& tile) {
    const ScaleBlockCopies<C> scales(p, place, tile);
    fill_stages(ring, place, [&](uint32_t k_step, Shared stage, Shared barrier) {
      fetch(tile, k_step, stage, barrier);
      if constexpr (C::kPacked) scales.copy(k_step, stage, barrier);
    });
  });
  // The other block's last releases must find this one still there.
  BITMILL_NO_UNROLL
  for (uint32_t left = work.stages * work.multicast; left != 0; --left, ring.advance()) ring.wait_until_empty();
}

// The life of the warp that loads a packed weight's codes.
template <class C, class Params>
BITMILL_DEVICE void load_packed_codes(const Params& p, const PipelinePlace& place) {
  constexpr uint32_t kPanelBytes = C::kWeights.panel_bytes(), kTileBytes = panel_tile_bytes(Codes::int8);
  const uint32_t pitch = p.weight.k_tiles * kTileBytes;
  Ring ring(p.work, place);
  for_each_output_tile(tiles_of(p), [&](const auto& tile) {
    const PanelCopies<C> panels(p.work, tile);
    const std::byte* codes = panels.start_in(p.weight.codes + weight_offset(p, tile), pitch);
    fill_stages(ring, place, [&](uint32_t k_step, Shared stage, Shared barrier) {
      const auto copy = [&](uint32_t offset, uint32_t bytes) {
        panels.copy(stage + p.rows_offset + offset, kPanelBytes, codes + k_step * kPanelBytes, pitch, bytes, barrier);
      };
      ptx::mbarrier_arrive_expecting(barrier, panels.count() * kPanelBytes);
      if constexpr (kPanelBytes == kTileBytes) {
        copy(0, kPanelBytes);
      } else if ((k_step + 1) * kPanelBytes <= pitch) {
        copy(0, kPanelBytes);
      } else {
        // Where K ends after a stage's first tile of 8-bit codes, that tile comes twice. It then meets zeros.
        BITMILL_NO_UNROLL
        for (uint32_t offset = 0; offset < kPanelBytes; offset += kTileBytes) copy(offset, kTileBytes);
      }
    });
  });
}

}  // namespace bitmill::kernels
