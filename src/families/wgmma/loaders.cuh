// The loaders: a warp each for x, for the codes and for the scale blocks. Only the first waits for the previous kernel.
//
//   a stage    x: a TMA tile for each 64 columns | codes: [panel][2 weight tiles] | scale blocks: [panel][group]
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/config.cuh"
#include "device/pipeline/panels.cuh"
#include "families/wgmma/specs.hpp"

namespace bitmill::kernels {

template <class C>
constexpr uint32_t kLoaders = C::kHasScales ? 3 : 2;
constexpr uint32_t kTmaCols = ptx::kTmaRowBytes / sizeof(uint16_t);

template <class C, class Params>
BITMILL_DEVICE void load_codes(const Params& p, const PipelinePlace& place) {
  const uint32_t pitch = p.weight.k_tiles * C::kPanelTileBytes;
  Ring ring(p.work, place);
  for_each_output_tile(tiles_of(p), [&](const auto& tile) {
    const PanelCopies<C> panels(p.work, tile);
    const std::byte* codes = panels.start_in(p.weight.codes + weight_offset(p, tile), pitch);
    if constexpr (C::kGrouped) prefetch_row_data<C>(p, tile, place.lane);
    fill_stages(ring, place, [&](uint32_t k_step, Shared stage, Shared barrier) {
      ptx::mbarrier_arrive_expecting(barrier, panels.count() * C::kPanelTileBytes);
      panels.copy(stage + p.codes_offset, C::kPanelTileBytes, codes + k_step * C::kPanelTileBytes, pitch,
                  C::kPanelTileBytes, barrier);
    });
  });
}

template <class C, class Params>
BITMILL_DEVICE void load_scale_blocks(const Params& p, const PipelinePlace& place) {
  const WeightParams& weight = p.weight;
  Ring ring(p.work, place);
  for_each_output_tile(tiles_of(p), [&](const auto& tile) {
    const PanelCopies<C> panels(p.work, tile);
    const std::byte* scales = panels.start_in(weight.scale_blocks + weight_offset(p, tile), weight.panel_scale_bytes);
    fill_stages(ring, place, [&](uint32_t k_step, Shared stage, Shared barrier) {
      const uint32_t offset = weight.group_of(k_step * C::kTileCols) * weight.scale_block_bytes;
      const uint32_t bytes = std::min(weight.tile_scale_bytes, weight.panel_scale_bytes - offset);
      ptx::mbarrier_arrive_expecting(barrier, panels.count() * bytes);
      panels.copy(stage + p.scales_offset, weight.tile_scale_bytes, scales + offset, weight.panel_scale_bytes, bytes,
                  barrier);
    });
  });
}

// The second and the third warp that load.
template <class C, class Params>
BITMILL_DEVICE void load_weights(const Params& p, const PipelinePlace& place) {
  if (place.warp == 1) return load_codes<C>(p, place);
  if constexpr (C::kHasScales) load_scale_blocks<C>(p, place);
}

template <class C>
BITMILL_DEVICE void load(const WgmmaParams& p, const PipelinePlace& place) {
  if (place.warp == 0) {
    load_x<C::kTileCols / kTmaCols>(p, place, p.codes_offset);
  } else if (place.warp < kLoaders<C>) {
    load_weights<C>(p, place);
  }
}

}  // namespace bitmill::kernels
