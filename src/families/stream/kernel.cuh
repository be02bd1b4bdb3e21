// The stream kernel: few tokens, and weights that are read once. Its wide shapes serve GPUs with no wgmma kernels.
//
//   weights --> the warp's ring --> decode --> A --.
//                                                  mma --> scale --> FP32 accumulators --> reduction --> bias --> y
//   x --------> the block's two x stages ----> B --'
//
//            k-steps -->
//          +-------------------+-------------------+    A block is row_warps by k_warps warps. Those along K take
//   rows   | 0 1 0 1 0 1 0 1 0 | 0 1 0 1 0 1 0 1 0 |    k-steps in turn, and k_blocks blocks split K into
//     |    | 2 3 2 3 2 3 2 3 2 | 2 3 2 3 2 3 2 3 2 |    contiguous ranges. Here: 2 by 2 warps, and 2 blocks.
//     v    +-------------------+-------------------+
//
// Under PDL, the rings fill while the stream's previous kernel still runs, so that memory stays busy between two calls.
//
// A fused kernel also normalizes the x stages, and has an epilogue with a gate and a residual.
#pragma once

#include <algorithm>

#include "families/stream/multiply.cuh"
#include "families/stream/norm.cuh"
#include "families/stream/reduce.cuh"
#include "families/stream/weight_ring.cuh"

namespace bitmill::kernels {

// The main loop. open(x_stage, first_k_step) makes an x stage ready, and gives its address.
template <class C, class Open>
BITMILL_DEVICE void add_k_steps(typename C::Accumulators& acc, const StreamParams& p, const Place& place,
                                WeightRing<C>& ring, const Multiplier<C>& multiplier, const Open& open) {
  constexpr uint32_t kTileRowBytes = C::kTileCols * sizeof(uint16_t);
  uint32_t x_stage = 0;
  uint32_t first = place.first_k_step;
  BITMILL_NO_UNROLL
  do {
    Shared x_tile = open(x_stage++, first) + place.k_warp * kTileRowBytes;
    const uint32_t end = std::min(first + p.x_stage_tiles, ring.end_k_step());
    BITMILL_NO_UNROLL
    for (uint32_t k_step = first + place.k_warp; k_step < end; k_step += p.k_warps) {
      multiplier.add_tile(acc, k_step, ring.wait(), x_tile);
      ring.advance();
      x_tile += p.k_warps * kTileRowBytes;
    }
    first += p.x_stage_tiles;
  } while (first < place.end_k_step);
}

// A fused kernel calls this in place of Reduction::finish.
template <class C>
BITMILL_DEVICE void finish_fused(const FusedStreamParams& p, const Place& place, const Reduction<C>& reduction,
                                 const typename C::Accumulators& acc, float factor) {
  const XNorm<C> norm(p, place);
  reduction.send(acc, [&](uint32_t rank, Shared barrier) { norm.send(rank, barrier); });
  BITMILL_NO_UNROLL
  for (uint32_t owned = place.warp;;) {
    const Spot spot = reduction.spot(owned);
    const Output<C> output(p, 0, reduction.owns(owned) ? spot : Spot{p.m, 0});  // loads while the partials arrive
    if (owned == place.warp) reduction.wait();
    if (!reduction.owns(owned)) return;
    Array<float, 2> factors;
    norm.find_factors(factors, spot.token - place.token);
    Array<float, 4> total = {};
    if (spot.token < p.m) reduction.add_partials(total, owned);
    BITMILL_UNROLL
    for (float& sum : total) sum *= factor;  // one joint factor could overflow
    output.store(p.epilogue, total, factors);
    owned += place.warps;
    if (!reduction.owns(owned)) return;
  }
}

template <class C>
BITMILL_DEVICE void stream(const typename C::Params& p) {
  // Making the place uniform takes 100 cycles, for which DRAM need not wait.
  WeightRing<C>(p, find_place<C>(p, ptx::thread_index(), 0)).prefetch_codes();
  const Place place = find_place<C>(p, uniform_thread_index(), ptx::warp_uniform(ptx::shared_start()));
  WeightRing<C> ring(p, place);
  ring.prefetch_scales();
  ring.prefetch_factors(place.row, place.row + C::kRows);
  ring.fill();
  if constexpr (C::kFused) XNorm<C>(p, place).prefetch();
  Reduction<C> reduction(p, place);
  const XStages<C> x_stages(p, place);  // ends in a block barrier

  ptx::wait_for_previous_kernel_if(!p.overlaps);
  x_stages.fetch(0, place.first_k_step);
  ptx::let_next_kernel_start();  // doing this before the wait measured slower
  const Multiplier<C> multiplier(p, place);
  if constexpr (C::kFused) {
    reduction.prepare(XNorm<C>(p, place).inbox_bytes());
  } else {
    reduction.prepare(0);
  }

  typename C::Accumulators acc = {};
  add_k_steps<C>(acc, p, place, ring, multiplier, [&](uint32_t x_stage, uint32_t first) {
    if constexpr (C::kFused) {
      return XNorm<C>(p, place).open(x_stages, x_stage, first);
    } else {
      return x_stages.open(x_stage, first);
    }
  });
  ptx::wait_for_previous_kernel_if(ptx::block_index().x == 0);  // matters only in an overlapped launch
  if constexpr (C::kFused) {
    finish_fused<C>(p, place, reduction, acc, Multiplier<C>::final_factor());
  } else {
    reduction.finish(acc, Multiplier<C>::final_factor());
  }
}

template <class C>
BITMILL_KERNEL(C::kRegisters)
void stream_kernel(const typename C::Params p) {
  if constexpr (C::kExists) stream<C>(p);
}

}  // namespace bitmill::kernels
