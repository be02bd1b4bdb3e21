// The grouped wgmma kernel: one of the experts' two products, on many sorted pairs.
//
//   the table of tiles --> an expert's weights --------------> the wgmma kernel's --> bias --> activation, --> y
//                     '--> x: gathered for up, by TMA for down -> main loop                    for up
//
// The up product must wait for the table. It lets the down product start only then, so that one may read its own table,
// and fill its ring with weights, while the up product still runs.
#pragma once

#include "device/pipeline/grouped_output.cuh"
#include "families/wgmma/grouped_specs.hpp"
#include "families/wgmma/kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct GroupedWgmmaConfig : WgmmaSpecConfig<kSpecs<GroupedWgmmaSpec>[Index].wgmma> {
  static constexpr bool kGrouped = true;
  // Uneven routing leaves most experts far fewer pairs than the plan expects.
  static constexpr int kNarrowest = GroupedWgmmaConfig::kTokenStep;
  static constexpr bool gathers(const WgmmaParams& p) {
    return static_cast<const GroupedWgmmaParams&>(p).experts.is_up;
  }
};

// The multiplying warps read their rows' factors or ranges before a tile's first product, and an expert's are cold.
template <class C>
BITMILL_DEVICE void prefetch_row_data(const GroupedWgmmaParams& p, const ExpertTile& tile, uint32_t lane) {
  constexpr bool kHasFactors = C::kScaling == Scaling::nvfp4;
  constexpr uint32_t kRowBytes = kHasFactors ? sizeof(RowFactor) : sizeof(RowRange);
  if (!kHasFactors && Scaler<C>::use(p.scale_use) == ScaleUse::on_accumulators) return;
  const uint32_t row = tile.row + lane * kPanelRows;
  if (row < std::min(tile.row + p.work.rows, p.work.n)) {
    ptx::prefetch_l2(p.row_data + weight_offset(p, tile) + size_t{row} * kRowBytes);
  }
}

template <class C>
BITMILL_DEVICE void multiply_by_expert(const GroupedWgmmaParams& p, const PipelinePlace& place, const ExpertTile& tile,
                                       Ring& ring) {
  const TileMultiplier<C> multiplier(p, place, tile, p.row_data + weight_offset(p, tile));
  ptx::wait_for_previous_kernel();
  const GroupedTileOutput<C, GroupedWgmmaParams> output(p, place, tile);
  multiplier.multiply(ring, [&](const auto& value) { output.finish(value); });
}

template <class C>
BITMILL_WARPGROUP_KERNEL(C::kBoundThreads)
void grouped_wgmma_kernel(const BITMILL_GRID_CONSTANT GroupedWgmmaParams p) {
  if constexpr (ptx::kHasWgmma) {
    const PipelinePlace place = find_pipeline_place(p.work);
    Ring::set_up(p.work, place, kLoaders<C> - 1 + x_arrivals(p));
    ptx::wait_for_previous_kernel_if(p.experts.is_up);
    if (place.loads) {
      ptx::release_registers<C::kLoaderRegisters>();
      if (place.warp == 0 || place.warp == kWarpgroupWarps - 1) {
        load_grouped_x<C, C::kTileCols / kTmaCols>(p, place);
      } else if (place.warp < kLoaders<C>) {
        load_weights<C>(p, place);
      }
    } else {
      ptx::claim_registers<C::kMultiplierRegisters>();
      Ring ring(p.work, place);
      for_each_output_tile(p, [&](const ExpertTile& tile) { multiply_by_expert<C>(p, place, tile, ring); });
    }
  }
}

// Each of `Files` source files compiles a share of the list, so that they build in parallel.
template <int File, int Files>
struct GroupedWgmmaShare {
  template <int Index>
  struct Instance {
    static constexpr bool kWanted = Index % Files == File;
    static auto entry() { return ptx::entry_of<grouped_wgmma_kernel<GroupedWgmmaConfig<Index>>>(); }
  };
};

}  // namespace bitmill::kernels
