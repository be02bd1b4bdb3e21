// The grouped W8A8 kernel: one of the experts' two products, on 8-bit tensor cores.
//
//   the table of tiles --> an expert's codes and scales -----------> the W8A8 kernel's --> bias --> activation, --> y
//                     '--> x's codes and scales, gathered for up --> main loop                      for up
//
// It waits, and lets the next kernel start, as the weight-only one in wgmma/grouped_kernel.cuh does.
#pragma once

#include <algorithm>

#include "device/pipeline/grouped_output.cuh"
#include "families/w8a8_wgmma/grouped_specs.hpp"
#include "families/w8a8_wgmma/kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct GroupedW8a8Config : W8a8SpecConfig<kSpecs<GroupedW8a8Spec>[Index].w8a8> {
  static constexpr bool gathers(const W8a8WgmmaParams& p) {
    return static_cast<const GroupedW8a8Params&>(p).experts.is_up;
  }
};

// x's scales are contiguous along K, or one for a row. Tokens past the tile's last repeat it.
template <class C>
BITMILL_DEVICE void load_grouped_scales(const GroupedW8a8Params& p, const PipelinePlace& place) {
  constexpr uint32_t kPasses = C::kTokens / kWarpLanes;
  ptx::wait_for_previous_kernel();
  Ring ring(p.work, place);
  for_each_output_tile(p, [&](const ExpertTile& tile) {
    Array<uint32_t, kPasses> starts;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPasses; ++i) {
      uint32_t row = tile.token + std::min(i * kWarpLanes + token_of_scale(place.lane), tile.tokens - 1);
      if (p.experts.is_up) row = p.experts.ids.token_of(ptx::load_global(p.experts.sorted_pairs + row));
      starts[i] = row * static_cast<uint32_t>(p.a_scales.row_stride);
      ptx::pin(starts[i]);
    }
    BITMILL_NO_UNROLL
    for (uint32_t k_step = 0; k_step < place.end_k_step; ++k_step, ring.advance()) {
      ring.wait_until_empty();
      const Shared scales = ring.stage() + p.scales_offset;
      const float* group = p.a_scales.at(0, k_step);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kPasses && (C::kScalesEveryStage || k_step + 1 == place.end_k_step); ++i) {
        ptx::pin(group);  // or an address for each pass would spill
        ptx::copy_async_word(scales + (i * kWarpLanes + place.lane) * sizeof(float), group + starts[i]);
      }
      ptx::mbarrier_arrive_after_copies(ring.full());
    }
  });
}

template <class C>
BITMILL_DEVICE void multiply_codes_by_expert(const GroupedW8a8Params& p, const PipelinePlace& place,
                                             const ExpertTile& tile, Ring& ring) {
  typename C::Accumulators acc = {};
  add_tile<C>(acc, p, place, tile, ring, weight_offset(p, tile));
  PipelinePlace here = place;
  ptx::pin(here.lane);  // or the compiler would work out addresses before the main loop, and spill them
  GroupedTileOutput<C, GroupedW8a8Params>(p, here, tile).finish([&](int i, float bias) {
    return ptx::multiply_add(acc[i], C::kShortfall, bias);
  });
}

template <class C>
BITMILL_WARPGROUP_KERNEL(C::kBoundThreads)
void grouped_w8a8_kernel(const BITMILL_GRID_CONSTANT GroupedW8a8Params p) {
  if constexpr (ptx::kHasWgmma) {
    const PipelinePlace place = find_pipeline_place(p.work);
    set_up_decoder<C>(p.work, place);
    Ring::set_up(p.work, place, kWarpLanes + 1 + x_arrivals(p));
    ptx::wait_for_previous_kernel_if(p.experts.is_up);
    if (place.loads) {
      ptx::release_registers<C::kLoaderRegisters>();
      if (place.warp == 1) {
        load_packed_weight<C>(p, place);
      } else if (place.warp == 2) {
        load_grouped_scales<C>(p, place);
      } else {
        load_grouped_x<C, 1>(p, place);
      }
    } else {
      ptx::claim_registers<C::kMultiplierRegisters>();
      ptx::wait_for_previous_kernel();
      Ring ring(p.work, place);
      for_each_output_tile(p, [&](const ExpertTile& tile) { multiply_codes_by_expert<C>(p, place, tile, ring); });
    }
  }
}

}  // namespace bitmill::kernels
