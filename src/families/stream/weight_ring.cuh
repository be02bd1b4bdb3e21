// The weight loader. Each warp has its own ring of slots in shared memory, so no warp waits for another's weights.
// A slot holds one k-step: the weight tiles of the warp's rows, then the scale blocks of the groups in them.
#pragma once

#include <algorithm>
#include <cstddef>

#include "families/stream/config.cuh"

namespace bitmill::kernels {

template <class C>
class WeightRing {
 public:
  // Panels follow each other in memory, so a warp that has all of K can run on through several.
  BITMILL_DEVICE WeightRing(const StreamParams& p, const Place& place, uint32_t panels = 1)
      : p_(p),
        lane_(place.lane),
        next_(place.first_k_step + place.k_warp),
        end_(place.row < p.n ? place.end_k_step * panels : 0),
        first_slot_(place.shared + kSharedLine + place.warp * p.shared.ring_bytes) {
    const uint32_t panel = place.row / kPanelRows;
    codes_ = p.weight.codes + (size_t{panel} * p.weight.k_tiles + next_) * C::kPanelTileBytes;
    if constexpr (C::kRows < kPanelRows) codes_ += place.row % kPanelRows / kTileRows * C::kTileBytes;
    scales_ = p.weight.scale_blocks + size_t{panel} * p.weight.panel_scale_bytes;
  }

  // Sets DRAM to work on the first step's codes, or on its scale blocks, before any copy can be set up.
  BITMILL_DEVICE void prefetch_codes() const { prefetch(codes_, C::kCodeBytes); }
  BITMILL_DEVICE void prefetch_scales() const { prefetch(scales_ + scales_offset(), scales_bytes()); }

  // For a warp that takes every k-step, and more of them than its ring holds.
  BITMILL_DEVICE void prefetch_all_codes() const {
    BITMILL_NO_UNROLL
    for (uint32_t step = 0; next_ + step < end_; ++step) prefetch(codes_ + step * C::kPanelTileBytes, C::kCodeBytes);
  }

  // NVFP4's are read with x, and would take twice as long from DRAM.
  BITMILL_DEVICE void prefetch_factors(uint32_t row, uint32_t end_row) const {
    row += lane_ * kPrefetchBytes / sizeof(RowFactor);
    if (C::kScaling == Scaling::nvfp4 && row < std::min(end_row, p_.n)) ptx::prefetch_l2(p_.factors + row);
  }

  // Starts the first copies.
  BITMILL_DEVICE void fill() {
    BITMILL_NO_UNROLL
    for (slot_ = first_slot_; slot_ != first_slot_ + p_.shared.ring_bytes; slot_ += p_.shared.slot_bytes) {
      if (ptx::elect_one()) {
        ptx::mbarrier_init(barrier(), ptx::has_sm90() ? 1 : kWarpLanes);
        if (ptx::has_sm90()) ptx::fence_mbarrier_init();
      }
      ptx::sync_warp();
      fetch();
    }
    slot_ = first_slot_;
  }

  // The end of this warp's k-steps: 0 if its rows are past the weight's edge.
  [[nodiscard]] BITMILL_DEVICE uint32_t end_k_step() const { return end_; }

  // The slot of the warp's next k-step, once that has arrived.
  [[nodiscard]] BITMILL_DEVICE Shared wait() const {
    ptx::mbarrier_wait(barrier(), parity_);
    return slot_;
  }

  // Refills that slot, and moves on.
  BITMILL_DEVICE void advance() {
    ptx::sync_warp();  // every lane has read the slot
    fetch();
    slot_ += p_.shared.slot_bytes;
    if (slot_ == first_slot_ + p_.shared.ring_bytes) {
      slot_ = first_slot_;
      parity_ ^= 1;
    }
  }

 private:
  static constexpr uint32_t kPrefetchBytes = 64;  // what one access to DRAM brings
  static constexpr uint32_t kWarpBytes = kWarpLanes * kVectorBytes;

  [[nodiscard]] BITMILL_DEVICE Shared barrier() const { return slot_ - kBarrierBytes; }

  [[nodiscard]] BITMILL_DEVICE uint32_t scales_offset() const {
    if constexpr (C::kScaling == Scaling::per_tile || C::kScaling == Scaling::any_group) {
      return p_.weight.group_of(next_ * C::kTileCols) * p_.weight.scale_block_bytes;
    } else {
      return next_ * p_.weight.tile_scale_bytes;
    }
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t scales_bytes() const {
    const uint32_t most = C::kHasScales ? p_.weight.tile_scale_bytes : 0;
    return C::kScaling == Scaling::any_group ? std::min(most, p_.weight.panel_scale_bytes - scales_offset()) : most;
  }

  BITMILL_DEVICE void prefetch(const std::byte* from, uint32_t bytes) const {
    if (next_ < end_ && lane_ * kPrefetchBytes < bytes) ptx::prefetch_l2(from + lane_ * kPrefetchBytes);
  }

  BITMILL_DEVICE void fetch() {
    if constexpr (C::kWide && C::kScaling != Scaling::any_group && C::kZeros == Zeros::none) {  // or it spills
      if (!ptx::has_sm90()) return fetch_with_no_branch();
    }
    if (next_ >= end_) return;
    const uint32_t offset = scales_offset();
    const uint32_t bytes = scales_bytes();
    if (!ptx::has_sm90()) {
      copy_by_lanes(scales_ + offset, bytes);
    } else if (ptx::elect_one()) {
      ptx::mbarrier_arrive_expecting(barrier(), C::kCodeBytes + bytes);
      ptx::copy_bulk_once(slot_, codes_, C::kCodeBytes, barrier());
      if constexpr (C::kHasScales) ptx::copy_bulk_once(slot_ + C::kCodeBytes, scales_ + offset, bytes, barrier());
    }
    next_ += p_.k_warps;
    codes_ += p_.k_warps * C::kPanelTileBytes;
  }

  // A wide shape leaves room for too few warps to hide these instructions, unless they can go between its products.
  BITMILL_DEVICE void fetch_with_no_branch() {
    constexpr uint32_t kMostScaleBytes = 2 * kPanelRows * sizeof(float) * (C::kScaling == Scaling::per_32 ? 4 : 2);
    const uint32_t mine = lane_ * kVectorBytes;
    const std::byte* scales = scales_ + scales_offset() + mine;
    const bool exists = next_ < end_;
    BITMILL_UNROLL
    for (uint32_t at = 0; at < C::kCodeBytes; at += kWarpBytes) {
      ptx::copy_async_if(exists, slot_ + mine + at, codes_ + mine + at);
    }
    BITMILL_UNROLL
    for (uint32_t at = 0; at < kMostScaleBytes; at += kWarpBytes) {
      ptx::copy_async_if(exists && mine + at < scales_bytes(), slot_ + C::kCodeBytes + mine + at, scales + at);
    }
    ptx::mbarrier_arrive_after_copies(barrier());
    next_ += p_.k_warps;
    codes_ += p_.k_warps * C::kPanelTileBytes;
  }

  BITMILL_DEVICE void copy_by_lanes(const std::byte* scales, uint32_t scale_block_bytes) const {
    const uint32_t mine = lane_ * kVectorBytes;
    BITMILL_UNROLL
    for (uint32_t at = 0; at < C::kCodeBytes; at += kWarpBytes) ptx::copy_async(slot_ + mine + at, codes_ + mine + at);
    BITMILL_NO_UNROLL
    for (uint32_t at = mine; at < scale_block_bytes; at += kWarpBytes)
      ptx::copy_async(slot_ + C::kCodeBytes + at, scales + at);
    ptx::mbarrier_arrive_after_copies(barrier());
  }

  const StreamParams& p_;
  uint32_t lane_;
  uint32_t next_, end_;  // k-steps to fetch
  Shared first_slot_, slot_ = 0;
  uint32_t parity_ = 0;
  const std::byte* codes_;  // of k-step next_
  const std::byte* scales_;
};

}  // namespace bitmill::kernels
