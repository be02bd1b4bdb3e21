// The stream kernel for batch-invariant calls on Hopper. It gives the wgmma kernel's bits, and starts and ends far
// sooner.
//
//   weights --> the warp's ring --> decode --> scale --> A --.
//                                                           mma --> the block's partial --> (cluster) --> y
//   x --------> the block's two x stages -------------> B --'
//
// Each warp has 16 rows, and all of its block's share of K.
#pragma once

#include <algorithm>

#include "families/stream/invariant_multiply.cuh"
#include "families/stream/reduce.cuh"

namespace bitmill::kernels {

template <class C>
BITMILL_DEVICE void invariant_stream(const InvariantStreamParams& p) {
  WeightRing<C>(p, find_place<C>(p, ptx::thread_index(), 0)).prefetch_codes();
  const Place place = find_place<C>(p, uniform_thread_index(), ptx::warp_uniform(ptx::shared_start()));
  WeightRing<C> ring(p, place);
  ring.prefetch_scales();
  ring.fill();
  InvariantMultiplier<C> multiplier(p, place);
  Reduction<C> reduction(p, place);
  const XStages<C> x_stages(p, place);  // ends in a block barrier

  ptx::wait_for_previous_kernel();
  x_stages.fetch(0, place.first_k_step);
  ptx::let_next_kernel_start();
  reduction.prepare(0);
  multiplier.start(ring);

  uint32_t x_stage = 0;
  BITMILL_NO_UNROLL
  for (uint32_t first = place.first_k_step; first < place.end_k_step; first += p.x_stage_tiles) {
    const Shared x_tile = x_stages.open(x_stage++, first);
    multiplier.add_tiles(ring, first, std::min(first + p.x_stage_tiles, ring.end_k_step()), x_tile);
  }
  typename C::Accumulators partials;
  multiplier.finish(partials);
  reduction.finish(partials, 1);
}

template <class C>
BITMILL_KERNEL(C::kRegisters)
void invariant_kernel(const InvariantStreamParams p) {
  if constexpr (ptx::kHasWgmma) invariant_stream<C>(p);
}

}  // namespace bitmill::kernels
