// How the blocks of a cluster that share K add up their sums.
//
// They take turns to own a warp's patches. Every block sends its sums into the owner's ring, and the warp of the same
// number there adds them in the order of the ranks.
#pragma once

#include "device/pipeline/place.cuh"

namespace bitmill::kernels {

// A lane's share of one, in the order of its sums.
using Fragment = Array<float, 8>;

// All the block's multiplying warps use one together.
class SplitKExchange {
 public:
  BITMILL_DEVICE SplitKExchange(const PipelineWork& work, const PipelinePlace& place) : work_(work), place_(place) {}

  // How many of the warp's patches this block owns, and the first token of each within the part. With no split of K,
  // it owns them all.
  [[nodiscard]] BITMILL_DEVICE uint32_t owned(const OutputTile& part) const {
    const uint32_t patches = (part.tokens + kFragmentTokens - 1) / kFragmentTokens;
    return work_.split.over_blocks(patches + work_.split.blocks - 1 - first_owned());
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t token_of(uint32_t slot) const {
    return (first_owned() + slot * work_.split.blocks) * kFragmentTokens;
  }

  // for_each_fragment(visit) calls visit(patch, token) for each of the warp's patches, in order.
  template <class ForEachPatch>
  BITMILL_DEVICE void send(uint32_t owned, const ForEachPatch& for_each_fragment) const {
    if (ptx::elect_one()) ptx::mbarrier_arrive_expecting(barrier(), owned * work_.split.blocks * kFragmentSumBytes);
    ptx::cluster_arrive_relaxed();  // this block's ring is free, and its mbarrier is ready
    ptx::cluster_wait();
    uint32_t owner = first_owner();
    Shared to = inbox() + place_.rank * kFragmentSumBytes;
    for_each_fragment([&](const Fragment& patch, uint32_t /*token*/) {
      send_fragment(patch, owner, to);
      if (++owner == work_.split.blocks) owner = 0;
      if (owner == first_owner()) to += work_.split.blocks * kFragmentSumBytes;
    });
  }

  BITMILL_DEVICE void wait() const { ptx::mbarrier_wait_for_cluster(barrier()); }

  // Adds every block's sums for an owned patch.
  BITMILL_DEVICE void add(Fragment& total, uint32_t slot) const {
    Shared from = inbox() + slot * work_.split.blocks * kFragmentSumBytes;
    BITMILL_NO_UNROLL
    for (uint32_t rank = 0; rank < work_.split.blocks; ++rank, from += kFragmentSumBytes) {
      Array<Bits, 2> bits;
      ptx::load_shared_x4(bits[0], from);
      ptx::load_shared_x4(bits[1], from + kFragmentSumBytes / 2);
      BITMILL_UNROLL
      for (int i = 0; i < 8; ++i) total[i] += ptx::float_from_bits(bits[i / 4][i % 4]);
    }
  }

 private:
  using Bits = Array<uint32_t, 4>;

  [[nodiscard]] BITMILL_DEVICE Shared barrier() const { return place_.barriers + kInboxBarrier; }
  [[nodiscard]] BITMILL_DEVICE Shared inbox() const {
    return place_.ring + place_.warp * work_.inbox_bytes + place_.lane * kVectorBytes;
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t first_owner() const {
    return place_.warp - work_.split.over_blocks(place_.warp) * work_.split.blocks;
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t first_owned() const {
    return place_.rank - first_owner() + (place_.rank < first_owner() ? work_.split.blocks : 0);
  }

  BITMILL_DEVICE void send_fragment(const Fragment& patch, uint32_t owner, Shared to) const {
    BITMILL_UNROLL
    for (int half = 0; half < 2; ++half) {
      Bits bits;
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) bits[i] = ptx::bits_of_float(patch[half * 4 + i]);
      ptx::send_x4(owner, to + half * (kFragmentSumBytes / 2), bits, barrier());
    }
  }

  const PipelineWork& work_;
  const PipelinePlace& place_;
};

}  // namespace bitmill::kernels
