// The 8-bit kernel on mma.sync: INT8 as it is, or F16, to which E4M3 converts exactly. w may be a packed weight.
//
//   w --.                       .--> convert --> A --.
//        a team's ring of stages                     mma --> block scales --> accumulators --> reduction --> epilogue
//   a --'                       '--> convert --> B --'
//
//   narrow: a team is one warp,           wide: one team, whose warps
//   and teams take k-steps in turn        share every stage
//
//          k-steps -->                           tokens -->
//          +-----------------+                   +---------+
//   rows   | 0 1 2 3 0 1 2 3 |            rows   | 0 2 4 6 |
//          +-----------------+                   | 1 3 5 7 |
//                                                +---------+
//
// The stream's previous kernel may be writing any operand, so until it has ended w is only prefetched into the L2.
#pragma once

#include "families/w8a8_mma/epilogue.cuh"
#include "families/w8a8_mma/multiply.cuh"
#include "families/w8a8_mma/ring.cuh"

namespace bitmill::kernels {

template <class C>
BITMILL_KERNEL(C::kRegisters)
void w8a8_mma_kernel(const W8a8MmaParams p) {
  ScaledPlace place = find_scaled_place<C>(p);
  StageRing<C> ring(p, place);

  ptx::wait_for_previous_kernel_if(!p.overlaps);
  ring.fill();
  ptx::let_next_kernel_start();
  ScaledEpilogue<C> epilogue(p, place);

  typename C::Accumulators acc = {};
  Shared stage = 0;
  BITMILL_NO_UNROLL
  for (uint32_t step = place.team; step < p.steps; step += p.teams) {
    const StepScales<C> scales(p, place, step);
    stage = ring.advance();
    add_stage<C>(acc, p, stage, place, scales);
  }
  if constexpr (C::kPacked) apply_row_scales<C>(acc, p, stage, place);
  ptx::pin(place.g);  // or the compiler would work out the epilogue's addresses early, and spill one
  ptx::pin(place.t);
  epilogue.finish(acc);
  ptx::wait_for_previous_kernel_if(ptx::block_index().x == 0);  // matters only in an overlapped launch
}

}  // namespace bitmill::kernels
