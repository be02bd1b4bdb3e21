// The tile kernel: many tokens, on Hopper's warpgroup tensor cores.
//
//   loaders                 ring           1 to 3 warpgroups of 64 rows
//   codes, entries --> | stage | stage | --> decode --> scale --> A --.
//                      |       |       |                             wgmma --> FP32 sums --> (cluster) --> y
//   x ---------------> | stage | stage | ------------------------ B --'
//
// y is cut into parts. A block stays on its SM and takes one part after another, and its loaders run on into the
// next while it stores the last. Where there are too few parts, a cluster of blocks takes each and shares its K.
// A gate or a residual acts on the finished sums, just before y.
#pragma once

#include "device/instances.cuh"
#include "device/pipeline/fused_output.cuh"
#include "device/scaling/exact_multiply.cuh"
#include "device/scaling/ranges.cuh"
#include "families/wgmma/multiply.cuh"

namespace bitmill::kernels {

template <int Index>
struct WgmmaConfig : PackedConfig<kSpecs<WgmmaSpec>[Index].decoder, kSpecs<WgmmaSpec>[Index].activations, kTileRows,
                                  kSpecs<WgmmaSpec>[Index].shape.tokens>,
                     ShapeConfig<kSpecs<WgmmaSpec>[Index].shape> {};

// Adds the block's share of K, where the scales cannot go into the weights.
template <class C>
BITMILL_DEVICE void add_exactly(typename C::Accumulators& sums, const WgmmaParams& p, const PipelinePlace& place,
                                const ScaleReader<C>& entries, Ring& ring, uint32_t tokens) {
  const uint32_t lane = place.lane;
  const ExactMultiplier<C> exact(p.weight, p.group, entries, lane);
  const auto load_x = [&](Array<uint32_t, 4>& x, uint32_t step, uint32_t token) {
    const uint32_t vector = step * 2 + lane / 8 % 2;
    const uint32_t row = vector / 8 * p.work.tokens + fragment_row(lane) + token;
    ptx::load_matrices_x4(x, ring.stage() + row * ptx::kTmaRowBytes + (vector ^ lane) % 8 * kVectorBytes);
  };
  BITMILL_NO_UNROLL
  for (uint32_t tile = place.first_tile; tile < place.end_tile; ++tile) {
    ring.wait_until_full();
    exact.add_tile(sums, tile, ring.stage() + codes_in_stage<C>(p, place),
                   ring.stage() + scale_blocks_in_stage(p, place), tokens, load_x);
    Ring::release(ring.ticket());
    ring.advance();
  }
}

template <class C>
BITMILL_DEVICE void multiply_tile(const WgmmaParams& p, const PipelinePlace& place, const OutputTile& part,
                                  Ring& ring) {
  const uint32_t row = part.row + place.warp * kTileRows;
  const ScaleReader<C> entries(p.weight, reinterpret_cast<const RowFactor*>(p.row_data), p.work.n, row, place.lane);
  const ScaleUse use = Scaler<C>::use(p.scale_use);
  const Ranges<C> ranges(use, p.row_data, p.work.n, row, place.lane);
  const RowPair<float> lifts = {ranges.lift(0), ranges.lift(1)};
  const bool fits = use == ScaleUse::on_sums || ranges.fit();
  ptx::wait_for_previous_kernel();
  const TileOutput<typename C::Number, false> output(p.work, place, part);
  const FusedTileOutput<typename C::Number, true, false> fused(p.work, place, part);
  fused.prefetch_residual();

  RowPair<float> factors = {1, 1};
  if (use == ScaleUse::on_sums) {
    ring.wait_until_full();
    entries.load_scales(factors, ring.stage() + scale_blocks_in_stage(p, place), 0);
  }
  typename C::Accumulators sums = {};
  if (fits) {
    WgmmaMultiplier<C>(p, place, entries, lifts, part.tokens).add(sums, ring);
    if (use != ScaleUse::on_sums) factors[0] = ranges.drop(0), factors[1] = ranges.drop(1);
  } else {
    add_exactly<C>(sums, p, place, entries, ring, part.tokens);
  }
  const auto value = [&](int i, float bias) { return partial_of_output<C>(sums[i], factors[i / 2 % 2], bias); };
  if (p.work.epilogue.is_plain()) {
    output.template finish<C::kTokens>(value);
  } else {
    fused.template finish<C::kTokens>(output, value);
  }
}

template <class C>
BITMILL_WARPGROUP_KERNEL(C::kBoundThreads)
void wgmma_kernel(const BITMILL_GRID_CONSTANT WgmmaParams p) {
  if constexpr (ptx::kHasWgmma) {
    const PipelinePlace place = find_pipeline_place(p.work);
    Ring::set_up(p.work, place, kLoaders<C>);
    if (place.loads) {
      ptx::release_registers<C::kLoaderRegisters>();
      load<C>(p, place);
    } else {
      ptx::claim_registers<C::kMultiplierRegisters>();
      Ring ring(p.work, place);
      for_each_output_tile(p.work, [&](const OutputTile& part) { multiply_tile<C>(p, place, part, ring); });
    }
  }
}

// Each of `Files` source files compiles a share of the list, so that they build in parallel.
template <int File, int Files>
struct WgmmaShare {
  template <int Index>
  struct Instance {
    static constexpr bool kWanted = Index % Files == File;
    static auto entry() { return ptx::entry_of<wgmma_kernel<WgmmaConfig<Index>>>(); }
  };
};

}  // namespace bitmill::kernels
