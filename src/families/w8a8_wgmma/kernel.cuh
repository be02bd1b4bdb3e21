// W8A8 on Hopper's FP8 tensor cores. It shares its pipeline with the weight-only wgmma kernel.
//
//   weight --> | stage | stage | --> A --.
//   a -------> |       |       | --> B -- wgmma --> 128 of K --> scale --> accumulators --> (split-K or buffer) --> y
//   scales --> | stage | stage | --------------------------------'
//
// With block scales the kernel is faster with swap_ab: a is A and the weight is B. A lane otherwise reads a scale for
// every second accumulator in every stage, and shared memory has little bandwidth left for that.
#pragma once

#include <algorithm>

#include "device/pipeline/fused_output.cuh"
#include "families/w8a8_wgmma/epilogue_buffer.cuh"
#include "families/w8a8_wgmma/multiply.cuh"
#include "families/w8a8_wgmma/scales.cuh"

namespace bitmill::kernels {

constexpr int find_fp8_decoder() {
  return decoder_of({.format = {.codes = Codes::e4m3, .scales = Scales::f32}, .group = kStageCols});
}

template <W8a8WgmmaSpec Spec>
struct W8a8SpecConfig : ShapeConfig<Spec.shape> {
  static constexpr int kTokens = Spec.shape.tokens;
  static constexpr bool kSwapAb = Spec.summing == Summing::blocks, kFast = Spec.summing == Summing::fast;
  static constexpr bool kScalesEveryStage = kSwapAb || Spec.summing == Summing::groups;
  static constexpr bool kPacked = Spec.packed;
  using Packed = PackedConfig<find_fp8_decoder(), Activations::bf16, kTileRows, kTokens>;  // for its scale blocks
  using Number = NumberOf<Spec.output>;
  // Whether threads copy a, in place of TMA.
  static constexpr bool gathers(const W8a8WgmmaParams& /*p*/) { return false; }
};

template <int Index>
struct W8a8WgmmaConfig : W8a8SpecConfig<kSpecs<W8a8WgmmaSpec>[Index]> {};

// With swap_ab, a lane has many of y's columns, and no registers to spare for their bias.
template <class C>
BITMILL_DEVICE void start_with_bias(typename C::Accumulators& acc, const PipelineWork& work, const PipelinePlace& place,
                                    const OutputTile& tile) {
  const Bias& biases = work.epilogue.bias;
  if (biases.data == nullptr || place.rank != 0) return;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < C::kTokens / 4; ++i) {
    const uint32_t col = std::min(tile.token + i / 2 * 8 + place.lane % 4 * 2 + i % 2, work.m - 1);
    const float bias = ptx::widen<typename C::Number>(ptx::load_global(biases.data + col * biases.stride));
    acc[i / 2 * 4 + i % 2] = acc[i / 2 * 4 + i % 2 + 2] = bias;
  }
}

template <class C>
BITMILL_DEVICE void multiply_scaled_tile(const W8a8WgmmaParams& p, const PipelinePlace& place, const OutputTile& tile,
                                         Ring& ring, EpilogueBuffer<C>& buffer) {
  const TileOutput<typename C::Number, C::kSwapAb> output(p.work, place, tile);
  using Fused = FusedTileOutput<typename C::Number, C::kPacked, C::kSwapAb>;
  if constexpr (C::kPacked) Fused(p.work, place, tile).prefetch_residual();
  typename C::Accumulators acc = {};
  if constexpr (C::kSwapAb) start_with_bias<C>(acc, p.work, place, tile);
  RowPair<float> factors = {};
  if constexpr (!C::kScalesEveryStage && !C::kPacked) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      const uint32_t row = std::min(tile.row + place.warp * kTileRows + place.lane / 4 + 8 * i, p.work.n - 1);
      factors[i] = ptx::load_global(p.w_scales.at(row, 0));
    }
  }
  with_loop_width<C>(tile.tokens, [&](auto width) {
    const ScaledMultiplier<C, width.value> multiplier(p, place, tile);
    if constexpr (C::kSwapAb) {
      multiplier.add_with_block_scales(acc, ring);
    } else if constexpr (C::kScalesEveryStage) {
      multiplier.add_with_group_scales(acc, ring);
    } else {
      multiplier.add_with_row_scales(acc, ring, factors);
    }
  });
  const auto value = [&](int i, float bias) { return C::kSwapAb ? acc[i] : acc[i] + bias; };
  if (buffer.takes(tile)) return buffer.fill(output, value);
  // One packed kernel with group scales has no registers for a second epilogue.
  constexpr bool kHasPlainOutput = !C::kPacked || !C::kScalesEveryStage || C::kTokens > kIntervalTokens;
  if (kHasPlainOutput && p.work.epilogue.is_plain()) return output.template finish<C::kTokens>(value);
  PipelinePlace here = place;
  ptx::pin(here.lane);  // or the compiler would work out addresses before the main loop, and spill them
  Fused(p.work, here, tile).template finish<C::kTokens>(output, value);
}

template <class C>
BITMILL_WARPGROUP_KERNEL(C::kBoundThreads)
void w8a8_wgmma_kernel(const BITMILL_GRID_CONSTANT W8a8WgmmaParams p) {
  if constexpr (ptx::kHasWgmma) {
    const PipelinePlace place = find_pipeline_place(p.work);
    EpilogueBuffer<C>::set_up(place);
    Ring::set_up(p.work, place, kScaledArrivals<C>);
    if (p.work.multicast != 0) {  // the other block's mbarriers are ready
      ptx::cluster_arrive_relaxed();
      ptx::cluster_wait();
    }
    EpilogueBuffer<C> buffer(p.work, place);
    if (place.loads) {
      ptx::release_registers<C::kLoaderRegisters>();
      if (place.warp == 0) load_scales<C>(p, place);
      if (place.warp == 1) load_tma_tiles<C>(p, place);
      if (place.warp == 2 && C::kPacked) load_packed_codes(p, place);
      if (place.warp == 3) buffer.keep_storing();
    } else {
      ptx::claim_registers<C::kMultiplierRegisters>();
      ptx::wait_for_previous_kernel();
      Ring ring(p.work, place);
      for_each_output_tile(p.work,
                           [&](const OutputTile& tile) { multiply_scaled_tile<C>(p, place, tile, ring, buffer); });
    }
  }
}

}  // namespace bitmill::kernels
