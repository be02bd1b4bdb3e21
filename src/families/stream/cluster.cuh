// Split-K: the blocks of a cluster add up their partials through shared memory.
#pragma once

#include "families/stream/config.cuh"

namespace bitmill::kernels {

// Only an invariant kernel's size may be no power of two, so the others just shift.
template <class C>
class Cluster {
 public:
  BITMILL_DEVICE explicit Cluster(const typename C::Params& p) : p_(p) {}

  [[nodiscard]] BITMILL_DEVICE bool is_one_block() const { return C::kInvariant ? last_rank() == 0 : log2() == 0; }

  [[nodiscard]] BITMILL_DEVICE uint32_t times_size(uint32_t value) const {
    if constexpr (C::kInvariant) {
      return value * p_.split.blocks;
    } else {
      return value << log2();
    }
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t over_size(uint32_t value) const {
    if constexpr (C::kInvariant) {
      return p_.split.over_blocks(value);
    } else {
      return value >> log2();
    }
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t last_rank() const { return times_size(1) - 1; }

  // Whose turn it is, where the blocks take turns.
  [[nodiscard]] BITMILL_DEVICE uint32_t rank_of(uint32_t turn) const {
    return C::kInvariant ? turn - times_size(over_size(turn)) : turn & last_rank();
  }

 private:
  [[nodiscard]] BITMILL_DEVICE uint32_t log2() const { return ptx::has_sm90() ? p_.cluster_log2 : 0; }

  const typename C::Params& p_;
};

}  // namespace bitmill::kernels
