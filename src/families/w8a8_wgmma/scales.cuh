// The W8A8 tile kernel's loader of scales.
#pragma once

#include <algorithm>
#include <cstddef>

#include "families/w8a8_wgmma/loaders.cuh"

namespace bitmill::kernels {

// A lane's share of the scales for one part. Scales may have any strides, so each has a copy of its own. This warp
// shares a scheduler with two that multiply, so it works out its addresses once and then only steps along K.
template <class C>
class ScaleCopies {
 public:
  BITMILL_DEVICE ScaleCopies(const W8a8WgmmaParams& p, const OutputTile& part, uint32_t lane, uint32_t first_tile)
      : p_(p), part_(part), lane_(lane) {
    const PipelineWork& work = p.work;
    const uint32_t last = (C::kSwapAb ? work.n : work.m) - 1;
    const uint32_t token = std::min(C::kSwapAb ? part.row + lane : part.token + token_in(lane), last);
    first_ = p.a_scales.at(token, first_tile);
    later_ = (last - token) / kWarpLanes;
    if constexpr (kSlices > 0) {
      const uint32_t row = C::kSwapAb ? std::min(part.token + lane * C::kTokenStep, work.m - 1)
                                      : std::min(part.row + lane * kWarpgroupRows, work.n - 1);
      block_ = p.w_scales.at(row / kBlockSide, first_tile);
    }
  }

  BITMILL_DEVICE void copy(uint32_t tile, Shared to) {
    const Shared mine = to + lane_ * sizeof(float);
    const float* from = first_;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPasses; ++i) {
      ptx::copy_async_word(mine + i * kWarpLanes * sizeof(float), from);
      if (i < later_) from += kWarpLanes * p_.a_scales.row_stride;
      ptx::pin(from);  // or an address for each pass would spill
    }
    first_ += p_.a_scales.col_stride;
    if constexpr (C::kPacked) copy_scale_blocks(tile, to + weight_scales_offset(true));
    if constexpr (kSlices > 0) {
      if (lane_ < kSlices) ptx::copy_async_word(mine + weight_scales_offset(false), block_);
      block_ += p_.w_scales.col_stride;
    }
  }

 private:
  static constexpr uint32_t kPasses = (C::kSwapAb ? C::kWarpgroups * kWarpgroupRows : C::kTokens) / kWarpLanes;
  // Of an unpacked weight with block scales. No slice crosses the edge of a block.
  static constexpr uint32_t kSlices =
      C::kPacked || !C::kScalesEveryStage ? 0 : (C::kSwapAb ? C::kTokens / C::kTokenStep : C::kWarpgroups);
  static_assert(kPasses * kWarpLanes * sizeof(float) <=
                (C::kPacked || kSlices > 0 ? weight_scales_offset(C::kPacked) : stage_scale_bytes(false)));

  // A vector holds the scales of one lane of a quad for one patch: tokens 2t, 2t + 1, 2t + 8 and 2t + 9.
  static constexpr uint32_t token_in(uint32_t slot) {
    return slot / kFragmentTokens * kFragmentTokens + slot / 4 % 4 * 2 + slot % 2 + slot / 2 % 2 * 8;
  }

  // Each panel's entry, a line apart.
  BITMILL_DEVICE void copy_scale_blocks(uint32_t tile, Shared to) const {
    constexpr uint32_t kLineVectors = kSharedLine / kVectorBytes;
    const WeightParams& weight = p_.weight;
    const uint32_t byte = lane_ % kLineVectors * kVectorBytes;
    const std::byte* from = weight.entries + weight.group_of(tile * kStageCols) * weight.scale_block_bytes + byte;
    BITMILL_NO_UNROLL
    for (uint32_t i = lane_ / kLineVectors; i < p_.work.rows / kPanelRows; i += kWarpLanes / kLineVectors) {
      const size_t panel = std::min(part_.row / kPanelRows + i, (p_.work.n - 1) / kPanelRows);
      ptx::copy_async_if(byte < weight.scale_block_bytes, to + i * kSharedLine + byte,
                         from + panel * weight.panel_scale_bytes);
    }
  }

  const W8a8WgmmaParams& p_;
  const OutputTile& part_;
  uint32_t lane_;
  const float* first_;  // of the lane's tokens
  uint32_t later_;      // how many more exist. Those past M repeat the last
  const float* block_ = nullptr;
};

// Scales for all of K come with a part's last stage.
template <class C>
BITMILL_DEVICE void load_scales(const W8a8WgmmaParams& p, const PipelinePlace& place) {
  ptx::wait_for_previous_kernel();
  Ring ring(p.work, place);
  for_each_output_tile(p.work, [&](const OutputTile& part) {
    const uint32_t first = C::kScalesEveryStage ? place.first_tile : place.end_tile - 1;
    ScaleCopies<C> copies(p, part, place.lane, first);
    BITMILL_NO_UNROLL
    for (uint32_t tile = place.first_tile; tile < place.end_tile; ++tile, ring.advance()) {
      ring.wait_until_empty();
      if (tile >= first) copies.copy(tile, ring.stage() + scales_in_stage(p.work));
      ptx::mbarrier_arrive_after_copies(ring.full());
    }
  });
}

}  // namespace bitmill::kernels
