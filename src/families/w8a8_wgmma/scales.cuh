// The W8A8 wgmma kernel's loader of the scales that come as arrays of floats.
#pragma once

#include <algorithm>
#include <cstddef>

#include "families/w8a8_wgmma/loaders.cuh"

namespace bitmill::kernels {

// A vector holds the scales of one lane of a quad for one fragment: tokens 2t, 2t + 1, 2t + 8 and 2t + 9.
constexpr uint32_t token_of_scale(uint32_t slot) {
  return slot / kFragmentTokens * kFragmentTokens + slot / 4 % 4 * 2 + slot % 2 + slot / 2 % 2 * 8;
}

// A lane's share of the scales for one output tile. Scales may have any strides, so each has a copy of its own. This
// warp shares a scheduler with two that multiply, so it works out its addresses once and then only steps along K.
template <class C>
class ScaleCopies {
 public:
  BITMILL_DEVICE ScaleCopies(const W8a8WgmmaParams& p, const OutputTile& tile, uint32_t lane, uint32_t first_k_step)
      : p_(p), lane_(lane) {
    const PipelineWork& work = p.work;
    const uint32_t last = (C::kSwapAb ? work.n : work.m) - 1;
    const uint32_t token = std::min(C::kSwapAb ? tile.row + lane : tile.token + token_of_scale(lane), last);
    first_ = p.a_scales.at(token, first_k_step);
    later_ = (last - token) / kWarpLanes;
    if constexpr (kSlices > 0) {
      const uint32_t row = C::kSwapAb ? std::min(tile.token + lane * C::kTokenStep, work.m - 1)
                                      : std::min(tile.row + lane * kWarpgroupRows, work.n - 1);
      block_ = p.w_scales.at(row / kBlockSide, first_k_step);
    }
  }

  BITMILL_DEVICE void copy(Shared to) {
    const Shared mine = to + lane_ * sizeof(float);
    const float* from = first_;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPasses; ++i) {
      ptx::copy_async_word(mine + i * kWarpLanes * sizeof(float), from);
      if (i < later_) from += kWarpLanes * p_.a_scales.row_stride;
      ptx::pin(from);  // or an address for each pass would spill
    }
    first_ += p_.a_scales.col_stride;
    if constexpr (kSlices > 0) {
      if (lane_ < kSlices) ptx::copy_async_word(mine + kBlockScalesOffset, block_);
      block_ += p_.w_scales.col_stride;
    }
  }

 private:
  static constexpr uint32_t kPasses = (C::kSwapAb ? C::kWarpgroups * kWarpgroupRows : C::kTokens) / kWarpLanes;
  // An unpacked weight's block scales are copied once for each slice of its rows. No slice crosses the edge of a block.
  static constexpr uint32_t kSlices =
      C::kPacked || !C::kScalesEveryStage ? 0 : (C::kSwapAb ? C::kTokens / C::kTokenStep : C::kWarpgroups);
  static_assert(kPasses * kWarpLanes * sizeof(float) <= (kSlices > 0 ? kBlockScalesOffset : kStageScaleBytes));

  const W8a8WgmmaParams& p_;
  uint32_t lane_;
  const float* first_;  // of the lane's tokens
  uint32_t later_;      // how many more exist. Those past M repeat the last
  const float* block_ = nullptr;
};

// Scales for all of K come with an output tile's last stage.
template <class C>
BITMILL_DEVICE void load_scales(const W8a8WgmmaParams& p, const PipelinePlace& place) {
  ptx::wait_for_previous_kernel();
  Ring ring(p.work, place);
  for_each_output_tile(p.work, [&](const OutputTile& tile) {
    const uint32_t first = C::kScalesEveryStage ? place.first_k_step : place.end_k_step - 1;
    ScaleCopies<C> copies(p, tile, place.lane, first);
    BITMILL_NO_UNROLL
    for (uint32_t k_step = place.first_k_step; k_step < place.end_k_step; ++k_step, ring.advance()) {
      ring.wait_until_empty();
      if (k_step >= first) copies.copy(ring.stage() + p.scales_offset);
      ptx::mbarrier_arrive_after_copies(ring.full());
    }
  });
}

}  // namespace bitmill::kernels
