// Bulk copies of the same bytes from each of an output tile's panels.
//
// The warp that issues them works on its own, in instructions that each take about ten cycles, and a narrow tile's
// stage lasts only a few hundred. So it works out its addresses once for a tile, and then only steps along K.
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/pipeline/ring.cuh"

namespace bitmill::kernels {

template <class C>
class PanelCopies {
 public:
  BITMILL_DEVICE PanelCopies(const PipelineWork& work, const OutputTile& tile)
      : count_(work.rows / kPanelRows),
        first_(std::min(tile.row / kPanelRows, (work.n - 1) / kPanelRows)),
        later_((work.n - 1) / kPanelRows - first_),
        policy_(work.token_tiles == 1 ? ptx::kEvictFirst : ptx::kEvictNormal) {}

  [[nodiscard]] BITMILL_DEVICE uint32_t count() const { return count_; }

  // The tile's part of an array that has `pitch` bytes for each panel.
  [[nodiscard]] BITMILL_DEVICE const std::byte* start_in(const std::byte* array, uint32_t pitch) const {
    return array + size_t{first_} * pitch;
  }

  // One lane calls this. Panels past the weight's edge repeat the last one, and their accumulators are never stored.
  BITMILL_DEVICE void copy(Shared to, uint32_t to_pitch, const std::byte* from, uint32_t from_pitch, uint32_t bytes,
                           Shared barrier) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2 * C::kWarpgroups; ++i) {
      if (i > 0 && i % 2 == 0 && i == count_) break;
      ptx::copy_bulk(to + i * to_pitch, from, bytes, barrier, policy_);
      from += i < later_ ? from_pitch : 0;
    }
  }

 private:
  uint32_t count_, first_;
  uint32_t later_;  // the weight's panels after the first
  uint64_t policy_;
};

}  // namespace bitmill::kernels
