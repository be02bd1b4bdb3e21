// The wgmma kernel: many tokens, on Hopper's warpgroup tensor cores.
//
//   loaders                 ring           1 to 3 warpgroups of 64 rows
//   codes, scales ---> | stage | stage | --> decode --> scale --> A --.
//                      |       |       |                             wgmma --> accumulators --> (split-K) --> y
//   x, by TMA -------> | stage | stage | ------------------------ B --'
//
// The kernel is persistent: a block takes one output tile after another, and its loaders run on into the next while it
// stores the last. Where there are too few output tiles, a cluster of blocks takes each and splits its K.
// A gate or a residual acts on the finished accumulators, just before y.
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
BITMILL_DEVICE void add_exactly(typename C::Accumulators& acc, const WgmmaParams& p, const PipelinePlace& place,
                                const ScaleReader<C>& reader, Ring& ring, uint32_t tokens) {
  const uint32_t lane = place.lane;
  const ExactMultiplier<C> exact(p.weight, p.group, reader, lane);
  const auto load_x = [&](Array<uint32_t, 4>& x, uint32_t step, uint32_t token) {
    const uint32_t vector = step * 2 + lane / 8 % 2;
    const uint32_t row = vector / 8 * p.work.tokens + fragment_row(lane) + token;
    ptx::load_matrices_x4(x, ring.stage() + row * ptx::kTmaRowBytes + (vector ^ lane) % 8 * kVectorBytes);
  };
  BITMILL_NO_UNROLL
  for (uint32_t k_step = place.first_k_step; k_step < place.end_k_step; ++k_step) {
    ring.wait_until_full();
    exact.add_tile(acc, k_step, ring.stage() + codes_in_stage<C>(p, place),
                   ring.stage() + scale_blocks_in_stage(p, place), tokens, load_x);
    Ring::release(ring.ticket());
    ring.advance();
  }
}

template <class C>
BITMILL_DEVICE void multiply_tile(const WgmmaParams& p, const PipelinePlace& place, const OutputTile& tile,
                                  Ring& ring) {
  const uint32_t row = tile.row + place.warp * kTileRows;
  const ScaleReader<C> reader(p.weight, reinterpret_cast<const RowFactor*>(p.row_data), p.work.n, row, place.lane);
  const ScaleUse use = Scaler<C>::use(p.scale_use);
  const Ranges<C> ranges(use, p.row_data, p.work.n, row, place.lane);
  const RowPair<float> lifts = {ranges.lift(0), ranges.lift(1)};
  const bool fits = use == ScaleUse::on_accumulators || ranges.fit();
  ptx::wait_for_previous_kernel();
  const TileOutput<typename C::Number, false> output(p.work, place, tile);
  const FusedTileOutput<typename C::Number, true, false> fused(p.work, place, tile);
  fused.prefetch_residual();

  RowPair<float> factors = {1, 1};
  if (use == ScaleUse::on_accumulators) {
    ring.wait_until_full();
    reader.load_scales(factors, ring.stage() + scale_blocks_in_stage(p, place), 0);
  }
  typename C::Accumulators acc = {};
  if (fits) {
    WgmmaMultiplier<C>(p, place, reader, lifts, tile.tokens).add(acc, ring);
    if (use != ScaleUse::on_accumulators) factors[0] = ranges.drop(0), factors[1] = ranges.drop(1);
  } else {
    add_exactly<C>(acc, p, place, reader, ring, tile.tokens);
  }
  const auto value = [&](int i, float bias) { return partial_of_output<C>(acc[i], factors[i / 2 % 2], bias); };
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
      for_each_output_tile(p.work, [&](const OutputTile& tile) { multiply_tile<C>(p, place, tile, ring); });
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
