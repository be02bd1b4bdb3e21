// W8A8 on Hopper's FP8 tensor cores. Parts, ring and output are those of the weight-only tile kernel.
//
//   weight --> | stage | stage | --> A --.
//   a -------> |       |       | --> B -- wgmma --> 128 of K --> scale --> FP32 sums --> (cluster or image) --> y
//   scales --> | stage | stage | --------------------------------'
//
// With block scales the kernel is faster turned: a is A and the weight is B. A lane otherwise reads a scale for every
// second sum in every stage, and shared memory has little bandwidth left for that.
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

template <int Index>
struct W8a8WgmmaConfig : ShapeConfig<kSpecs<W8a8WgmmaSpec>[Index].shape> {
  static constexpr int kTokens = kSpecs<W8a8WgmmaSpec>[Index].shape.tokens;
  static constexpr Summing kSumming = kSpecs<W8a8WgmmaSpec>[Index].summing;
  static constexpr bool kSwapAb = kSumming == Summing::blocks, kFast = kSumming == Summing::fast;
  static constexpr bool kScalesEveryStage = kSwapAb || kSumming == Summing::groups;
  static constexpr bool kPacked = kSpecs<W8a8WgmmaSpec>[Index].packed;
  using Packed = PackedConfig<find_fp8_decoder(), Activations::bf16, kTileRows, kTokens>;  // for its entries
  using Number = NumberOf<kSpecs<W8a8WgmmaSpec>[Index].output>;
};

// A turned kernel's lane has many of y's columns, and no registers to spare for their bias.
template <class C>
BITMILL_DEVICE void start_with_bias(typename C::Accumulators& sums, const PipelineWork& work,
                                    const PipelinePlace& place, const OutputTile& part) {
  const Bias& biases = work.epilogue.bias;
  if (biases.data == nullptr || place.rank != 0) return;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < C::kTokens / 4; ++i) {
    const uint32_t col = std::min(part.token + i / 2 * 8 + place.lane % 4 * 2 + i % 2, work.m - 1);
    const float bias = ptx::widen<typename C::Number>(ptx::load_global(biases.data + col * biases.stride));
    sums[i / 2 * 4 + i % 2] = sums[i / 2 * 4 + i % 2 + 2] = bias;
  }
}

template <class C>
BITMILL_DEVICE void multiply_scaled_tile(const W8a8WgmmaParams& p, const PipelinePlace& place, const OutputTile& part,
                                         Ring& ring, EpilogueBuffer<C>& image) {
  const TileOutput<typename C::Number, C::kSwapAb> output(p.work, place, part);
  using Fused = FusedTileOutput<typename C::Number, C::kPacked, C::kSwapAb>;
  if constexpr (C::kPacked) Fused(p.work, place, part).prefetch_residual();
  typename C::Accumulators sums = {};
  if constexpr (C::kSwapAb) start_with_bias<C>(sums, p.work, place, part);
  RowPair<float> factors = {};
  if constexpr (!C::kScalesEveryStage && !C::kPacked) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      const uint32_t row = std::min(part.row + place.warp * kTileRows + place.lane / 4 + 8 * i, p.work.n - 1);
      factors[i] = ptx::load_global(p.w_scales.at(row, 0));
    }
  }
  with_loop_width<C>(part.tokens, [&](auto width) {
    const ScaledMultiplier<C, width.value> multiplier(p, place, part);
    if constexpr (C::kSwapAb) {
      multiplier.add_with_block_scales(sums, ring);
    } else if constexpr (C::kScalesEveryStage) {
      multiplier.add_with_group_scales(sums, ring);
    } else {
      multiplier.add_with_row_scales(sums, ring, factors);
    }
  });
  const auto value = [&](int i, float bias) { return C::kSwapAb ? sums[i] : sums[i] + bias; };
  if (image.takes(part)) return image.draw(output, value);
  // That kernel has no registers for a second way out.
  constexpr bool kHasPlainOutput = !C::kPacked || !C::kScalesEveryStage || C::kTokens > kIntervalTokens;
  if (kHasPlainOutput && p.work.epilogue.is_plain()) return output.template finish<C::kTokens>(value);
  Fused(p.work, place, part).template finish<C::kTokens>(output, value);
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
    EpilogueBuffer<C> image(p.work, place);
    if (place.loads) {
      ptx::release_registers<C::kLoaderRegisters>();
      if (place.warp == 0) load_scales<C>(p, place);
      if (place.warp == 1) load_tma_tiles<C>(p, place);
      if (place.warp == 2 && C::kPacked) load_packed_codes(p, place);
      if (place.warp == 3) image.keep_storing();
    } else {
      ptx::claim_registers<C::kMultiplierRegisters>();
      ptx::wait_for_previous_kernel();
      Ring ring(p.work, place);
      for_each_output_tile(p.work,
                           [&](const OutputTile& part) { multiply_scaled_tile<C>(p, place, part, ring, image); });
    }
  }
}

}  // namespace bitmill::kernels
