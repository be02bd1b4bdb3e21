// The loaders: a warp each for x, for the codes and for the scale blocks. Only the first waits for the previous kernel.
//
//   a stage    x: a TMA tile for each 64 columns | codes: [panel][2 weight tiles] | scale blocks: [panel][group]
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/config.cuh"
#include "device/pipeline/ring.cuh"
#include "families/wgmma/specs.hpp"

namespace bitmill::kernels {

template <class C>
constexpr uint32_t kLoaders = C::kHasScales ? 3 : 2;
constexpr uint32_t kTmaCols = ptx::kTmaRowBytes / sizeof(uint16_t);

// Where the same bytes of every panel lie in the weight, and where they go.
struct PanelCopies {
  const std::byte* from;  // in panel 0
  uint32_t from_pitch;
  Shared to;
  uint32_t to_pitch;
  uint32_t bytes;
};

// Panels past the weight's edge repeat the last one. Their accumulators are never stored.
BITMILL_DEVICE void copy_panels(const PipelineWork& work, const OutputTile& tile, const PanelCopies& copies,
                                Shared barrier) {
  const uint32_t panels = work.rows / kPanelRows;
  ptx::mbarrier_arrive_expecting(barrier, panels * copies.bytes);
  BITMILL_NO_UNROLL
  for (uint32_t i = 0; i < panels; ++i) {
    const uint32_t panel = std::min(tile.row / kPanelRows + i, (work.n - 1) / kPanelRows);
    const std::byte* from = copies.from + size_t{panel} * copies.from_pitch;
    if (work.token_tiles == 1) {
      ptx::copy_bulk_once(copies.to + i * copies.to_pitch, from, copies.bytes, barrier);
    } else {
      ptx::copy_bulk(copies.to + i * copies.to_pitch, from, copies.bytes, barrier);
    }
  }
}

template <class C, class Params>
BITMILL_DEVICE void load_weights(const Params& p, const PipelinePlace& place, bool codes) {
  const WeightParams& weight = p.weight;
  keep_ring_full(p, place, [&](const auto& tile, uint32_t k_step, Shared stage, Shared barrier) {
    PanelCopies copies{weight.codes + k_step * C::kPanelTileBytes, weight.k_tiles * C::kPanelTileBytes,
                       stage + p.codes_offset, C::kPanelTileBytes, C::kPanelTileBytes};
    if (C::kHasScales && !codes) {
      const uint32_t offset = weight.group_of(k_step * C::kTileCols) * weight.scale_block_bytes;
      copies = {weight.scale_blocks + offset, weight.panel_scale_bytes, stage + p.scales_offset,
                weight.tile_scale_bytes, std::min(weight.tile_scale_bytes, weight.panel_scale_bytes - offset)};
    }
    copies.from += weight_offset(p, tile);
    copy_panels(p.work, tile, copies, barrier);
    if constexpr (C::kGrouped) {
      if (codes && k_step == 0) prefetch_row_data<C>(p, tile);
    }
  });
}

template <class C>
BITMILL_DEVICE void load(const WgmmaParams& p, const PipelinePlace& place) {
  if (place.warp == 0) {
    load_x<C::kTileCols / kTmaCols>(p, place, p.codes_offset);
  } else if (place.warp < kLoaders<C>) {
    load_weights<C>(p, place, place.warp == 1);
  }
}

}  // namespace bitmill::kernels
