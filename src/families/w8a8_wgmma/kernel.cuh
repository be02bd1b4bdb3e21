// Quantized x on Hopper's FP8 and INT8 tensor cores. It shares its pipeline with the weight-only wgmma kernel.
//
//   weight --> | stage | stage | --> (decode) --> A --.
//   a -------> |       |       | ---------------> B -- wgmma --> 128 of K --> scale --> accumulators --> y
//   scales --> | stage | stage | ---------------------------------------------'
//
// With block scales the kernel is faster with swap_ab: a is A and the weight is B. A lane otherwise reads a scale for
// every second accumulator in every stage, and shared memory has little bandwidth left for that.
#pragma once

#include <algorithm>
#include <type_traits>

#include "device/pipeline/fused_output.cuh"
#include "families/w8a8_wgmma/epilogue_buffer.cuh"
#include "families/w8a8_wgmma/multiply.cuh"
#include "families/w8a8_wgmma/scales.cuh"

namespace bitmill::kernels {

template <W8a8WgmmaSpec Spec>
struct W8a8SpecConfig : ShapeConfig<Spec.shape> {
  static constexpr int kTokens = Spec.shape.tokens;
  static constexpr ByteWeights kWeights = Spec.weights;
  static constexpr bool kSwapAb = Spec.summing == Summing::blocks, kFast = Spec.summing == Summing::fast;
  static constexpr bool kReadsTokenScales = Spec.summing == Summing::groups;
  static constexpr bool kRescales = Spec.summing == Summing::rescaled;
  static constexpr bool kScalesEveryStage = kSwapAb || kReadsTokenScales;
  static constexpr bool kPacked = kWeights.is_packed();
  static constexpr float kShortfall = kPacked && (Spec.summing == Summing::rows || kRescales) ? kByteShortfall : 1;
  using Sum = std::conditional_t<kWeights.integers, uint32_t, float>;
  using Number = EitherHalf;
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
    const float bias = widen_half<EitherHalf>(work.epilogue, ptx::load_global(biases.data + col * biases.stride));
    acc[i / 2 * 4 + i % 2] = acc[i / 2 * 4 + i % 2 + 2] = bias;
  }
}

// The whole block calls this before its first barrier.
template <class C>
BITMILL_DEVICE void set_up_decoder(const PipelineWork& work, const PipelinePlace& place) {
  if constexpr (C::kWeights.is_fp4()) {
    if (!place.loads) return;
    fill_fp4_table<C::kWeights.source>(place.barriers + work.table_offset, place.warp * kWarpLanes + place.lane,
                                       kWarpgroupWarps * kWarpLanes);
  }
}

template <class C>
BITMILL_DEVICE void multiply_scaled_tile(const W8a8WgmmaParams& p, PipelinePlace& place, const OutputTile& tile,
                                         Ring& ring, EpilogueBuffer<C>& buffer) {
  using Fused = FusedTileOutput<typename C::Number, C::kPacked, C::kSwapAb>;
  if constexpr (C::kPacked) Fused(p.work, place, tile).prefetch_residual();
  typename C::Accumulators acc = {};
  if constexpr (C::kSwapAb) start_with_bias<C>(acc, p.work, place, tile);
  // The output loads the bias early, unless the tokens' scales leave it no registers.
  if constexpr (C::kReadsTokenScales) add_tile<C>(acc, p, place, tile, ring);
  const TileOutput<typename C::Number, C::kSwapAb> output(p.work, place, tile);
  if constexpr (!C::kReadsTokenScales) add_tile<C>(acc, p, place, tile, ring);
  // Or the compiler would work out the epilogue's addresses before the main loop, and spill them.
  place.lane = ptx::lane_index();
  // Even with nothing to add, this frees the accumulators from the aligned registers that split-K sends. They can then
  // lie in other banks than the sums that are added to them.
  const auto value = [&](int i, float bias) { return ptx::multiply_add(acc[i], C::kShortfall, bias); };
  if (buffer.takes(tile)) return buffer.fill(output, value);
  if (p.work.epilogue.is_plain()) return output.template finish<C::kTokens>(value);
  Fused(p.work, place, tile).template finish<C::kTokens>(output, value);
}

template <class C>
BITMILL_WARPGROUP_KERNEL(C::kBoundThreads)
void w8a8_wgmma_kernel(const BITMILL_GRID_CONSTANT W8a8WgmmaParams p) {
  if constexpr (ptx::kHasWgmma) {
    PipelinePlace place = find_pipeline_place(p.work);
    EpilogueBuffer<C>::set_up(place);
    set_up_decoder<C>(p.work, place);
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
      if (place.warp == 2 && C::kPacked) load_packed_weight<C>(p, place);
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
