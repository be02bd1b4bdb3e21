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

template <WgmmaSpec Spec>
struct WgmmaSpecConfig : PackedConfig<Spec.decoder, Spec.activations, kTileRows, Spec.shape.tokens>,
                         ShapeConfig<Spec.shape> {
  static constexpr bool kGrouped = false;
  // Whether threads copy x, in place of TMA.
  static constexpr bool gathers(const WgmmaParams& /*p*/) { return false; }
};

template <int Index>
struct WgmmaConfig : WgmmaSpecConfig<kSpecs<WgmmaSpec>[Index]> {};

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

// A warp's share of one output tile. Making it reads only the weight.
template <class C>
class TileMultiplier {
 public:
  BITMILL_DEVICE TileMultiplier(const WgmmaParams& p, const PipelinePlace& place, const OutputTile& tile,
                                const std::byte* row_data)
      : p_(p),
        place_(place),
        tokens_(tile.tokens),
        reader_(p.weight, reinterpret_cast<const RowFactor*>(row_data), p.work.n, tile.row + place.warp * kTileRows,
                place.lane),
        ranges_(use(), row_data, p.work.n, tile.row + place.warp * kTileRows, place.lane),
        lifts_{ranges_.lift(0), ranges_.lift(1)},
        fits_(use() == ScaleUse::on_accumulators ||
              (ranges_.fit() && !(C::kScaling == Scaling::any_group && p.is_exact))) {}

  // Ends with finish(value), where value(i, bias) is what accumulator i adds to its output.
  template <class Finish>
  BITMILL_DEVICE void multiply(Ring& ring, const Finish& finish) const {
    RowPair<float> factors = {1, 1};
    if (use() == ScaleUse::on_accumulators) {
      ring.wait_until_full();
      reader_.load_scales(factors, ring.stage() + scale_blocks_in_stage(p_, place_), 0);
    }
    typename C::Accumulators acc = {};
    if (fits_) {
      add_scaled(acc, ring);
      if (use() != ScaleUse::on_accumulators) factors[0] = ranges_.drop(0), factors[1] = ranges_.drop(1);
    } else {
      add_exactly<C>(acc, p_, place_, reader_, ring, tokens_);
    }
    finish([&](int i, float bias) { return partial_of_output<C>(acc[i], factors[i / 2 % 2], bias); });
  }

 private:
  // A branch for split steps within the loop would slow all other groups by a fifth.
  BITMILL_DEVICE void add_scaled(typename C::Accumulators& acc, Ring& ring) const {
    if constexpr (C::kScaling == Scaling::any_group && !C::kGrouped) {
      if (p_.splits_steps) return WgmmaMultiplier<C, true>(p_, place_, reader_, lifts_, tokens_).add(acc, ring);
    }
    WgmmaMultiplier<C, false>(p_, place_, reader_, lifts_, tokens_).add(acc, ring);
  }

  [[nodiscard]] BITMILL_DEVICE ScaleUse use() const { return Scaler<C>::use(p_.scale_use); }

  const WgmmaParams& p_;
  const PipelinePlace& place_;
  uint32_t tokens_;
  ScaleReader<C> reader_;
  Ranges<C> ranges_;
  RowPair<float> lifts_;
  bool fits_;
};

template <class C>
BITMILL_DEVICE void multiply_tile(const WgmmaParams& p, const PipelinePlace& place, const OutputTile& tile,
                                  Ring& ring) {
  const TileMultiplier<C> multiplier(p, place, tile, p.row_data);
  ptx::wait_for_previous_kernel();
  const TileOutput<typename C::Number, false> output(p.work, place, tile);
  const FusedTileOutput<typename C::Number, true, false> fused(p.work, place, tile);
  fused.prefetch_residual();
  multiplier.multiply(ring, [&](const auto& value) {
    if (p.work.epilogue.is_plain()) {
      output.template finish<C::kTokens>(value);
    } else {
      fused.template finish<C::kTokens>(output, value);
    }
  });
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
