// Split-K: how the blocks of a cluster add up their partials.
//
// They take turns to own a warp's fragments. Every block sends its partials into the owner's ring, and the warp of the
// same number there adds them in the order of the ranks.
#pragma once

#include "device/pipeline/place.cuh"

namespace bitmill::kernels {

// A lane's share of a fragment, in the order of its accumulators.
using Fragment = Array<float, 8>;

// All the block's multiplying warps use one exchange together.
class SplitKExchange {
 public:
  BITMILL_DEVICE SplitKExchange(const PipelineWork& work, const PipelinePlace& place) : work_(work), place_(place) {}

  // How many of the warp's fragments this block owns, and the first token of each within the output tile. Without
  // split-K, it owns them all.
  [[nodiscard]] BITMILL_DEVICE uint32_t owned(const OutputTile& tile) const {
    const uint32_t fragments = (tile.tokens + kFragmentTokens - 1) / kFragmentTokens;
    return work_.split.over_blocks(fragments + work_.split.blocks - 1 - first_owned());
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t token_of(uint32_t slot) const {
    return (first_owned() + slot * work_.split.blocks) * kFragmentTokens;
  }

  // for_each_fragment(visit) calls visit(fragment, token) for each of the warp's fragments, in order.
  template <class ForEachFragment>
  BITMILL_DEVICE void send(uint32_t owned, const ForEachFragment& for_each_fragment) const {
    if (ptx::elect_one()) ptx::mbarrier_arrive_expecting(barrier(), owned * work_.split.blocks * kFragmentPartialBytes);
    ptx::cluster_arrive_relaxed();  // this block's ring is free, and its mbarrier is ready
    ptx::cluster_wait();
    uint32_t owner = first_owner();
    Shared to = inbox() + place_.rank * kFragmentPartialBytes;
    for_each_fragment([&](const Fragment& fragment, uint32_t /*token*/) {
      send_fragment(fragment, owner, to);
      if (++owner == work_.split.blocks) owner = 0;
      if (owner == first_owner()) to += work_.split.blocks * kFragmentPartialBytes;
    });
  }

  BITMILL_DEVICE void wait() const { ptx::mbarrier_wait_for_cluster(barrier()); }

  // Adds every block's partial for an owned fragment.
  BITMILL_DEVICE void add(Fragment& total, uint32_t slot) const {
    Shared from = inbox() + slot * work_.split.blocks * kFragmentPartialBytes;
    BITMILL_NO_UNROLL
    for (uint32_t rank = 0; rank < work_.split.blocks; ++rank, from += kFragmentPartialBytes) {
      Array<Bits, 2> bits;
      ptx::load_shared_x4(bits[0], from);
      ptx::load_shared_x4(bits[1], from + kFragmentPartialBytes / 2);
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

  BITMILL_DEVICE void send_fragment(const Fragment& fragment, uint32_t owner, Shared to) const {
    BITMILL_UNROLL
    for (int half = 0; half < 2; ++half) {
      Bits bits;
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) bits[i] = ptx::bits_of_float(fragment[half * 4 + i]);
      ptx::send_x4(owner, to + half * (kFragmentPartialBytes / 2), bits, barrier());
    }
  }

  const PipelineWork& work_;
  const PipelinePlace& place_;
};

}  // namespace bitmill::kernels
