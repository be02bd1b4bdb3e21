// W8A8 on Hopper's FP8 tensor cores. Parts, ring and output are those of the weight-only tile kernel.
//
//   weight --> | stage | stage | --> A --.
//   a -------> |       |       | --> B -- wgmma --> 128 of K --> scale --> FP32 sums --> (cluster or image) --> y
//   scales --> | stage | stage | --------------------------------'
//
// With block scales the kernel is faster turned: a is A and the weight is B. A lane otherwise reads a scale for every
// second sum in every stage, and shared memory has little bandwidth left for that.
#pragma once

#include "device/w8a8/table.hpp"
#include "families/w8a8_wgmma/image.cuh"
#include "families/w8a8_wgmma/multiply.cuh"
#include "families/w8a8_wgmma/scales.cuh"

namespace bitmill::kernels {

template <int Line>
struct ScaledTileConfig {
  static constexpr int kTokens = scaled_tile_at(Line).shape.tokens;
  static constexpr int kTokenStep = scaled_tile_at(Line).shape.step;
  static constexpr uint32_t kWarpgroups = scaled_tile_at(Line).shape.warpgroups;
  static constexpr int kMultiplierRegisters = scaled_tile_at(Line).shape.multiplier_registers;
  static constexpr int kLoaderRegisters = scaled_tile_at(Line).shape.loader_registers;
  static constexpr int kBoundThreads = scaled_tile_at(Line).shape.bound_threads();
  static constexpr bool kTurned = scaled_tile_at(Line).summing == Summing::blocks;
  static constexpr bool kFast = scaled_tile_at(Line).summing == Summing::fast;
  static constexpr bool kScalesEveryStage = kTurned || scaled_tile_at(Line).summing == Summing::groups;
  static constexpr bool kPacked = scaled_tile_at(Line).packed;
  using PackedLine = kernels::Line<tile_kernel_index(kFp8Decoder, 0, Activations::bf16)>;  // for its entries
  using Number = std::conditional_t<scaled_tile_at(Line).f16_output, ptx::F16, ptx::Bf16>;
  using Sums = Array<float, kTokens / 2>;
};

// A turned kernel's lane has many of y's columns, and no registers to spare for their bias.
template <class C>
BITMILL_DEVICE void start_with_bias(typename C::Sums& sums, const TileWork& work, const TilePlace& place,
                                    const Part& part) {
  if (work.bias == nullptr || place.rank != 0) return;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < C::kTokens / 4; ++i) {
    const uint32_t col = std::min(part.token + i / 2 * 8 + place.lane % 4 * 2 + i % 2, work.m - 1);
    const float bias = ptx::widen<typename C::Number>(ptx::load_global(work.bias + col * work.bias_stride));
    sums[i / 2 * 4 + i % 2] = sums[i / 2 * 4 + i % 2 + 2] = bias;
  }
}

template <class C>
BITMILL_DEVICE void multiply_scaled_part(const ScaledTileParams& p, const TilePlace& place, const Part& part,
                                         Ring& ring, Image<C>& image) {
  const TileOutput<typename C::Number, C::kTurned> output(p.work, place, part);
  typename C::Sums sums = {};
  if constexpr (C::kTurned) start_with_bias<C>(sums, p.work, place, part);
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
    if constexpr (C::kTurned) {
      multiplier.add_with_block_scales(sums, ring);
    } else if constexpr (C::kScalesEveryStage) {
      multiplier.add_with_group_scales(sums, ring);
    } else {
      multiplier.add_with_row_scales(sums, ring, factors);
    }
  });
  const auto value = [&](int i, float bias) { return C::kTurned ? sums[i] : sums[i] + bias; };
  image.takes(part) ? image.draw(output, value) : output.template finish<C::kTokens>(value);
}

template <class C>
BITMILL_WARPGROUP_KERNEL(C::kBoundThreads)
void scaled_tile_kernel(const BITMILL_GRID_CONSTANT ScaledTileParams p) {
  if constexpr (ptx::kHasWarpgroups) {
    const TilePlace place = find_tile_place(p.work);
    Image<C>::set_up(place);
    Ring::set_up(p.work, place, kScaledArrivals<C>);
    if (p.work.pair != 0) {  // the other block's mbarriers are ready
      ptx::cluster_arrive_relaxed();
      ptx::cluster_wait();
    }
    Image<C> image(p.work, place);
    if (place.loads) {
      ptx::release_registers<C::kLoaderRegisters>();
      if (place.warp == 0) load_scales<C>(p, place);
      if (place.warp == 1) load_boxes<C>(p, place);
      if (place.warp == 2 && C::kPacked) load_packed_codes(p, place);
      if (place.warp == 3) image.keep_storing();
    } else {
      ptx::claim_registers<C::kMultiplierRegisters>();
      ptx::wait_for_previous_kernel();
      Ring ring(p.work, place);
      for_each_part(p.work, [&](const Part& part) { multiply_scaled_part<C>(p, place, part, ring, image); });
    }
  }
}

}  // namespace bitmill::kernels
