// Which sequence, head and tiles a thread of the attention kernel works on.
#pragma once

#include "device/config.cuh"
#include "families/attention/specs.hpp"

namespace bitmill::kernels {

template <int Index>
struct AttentionConfig {
  static constexpr AttentionSpec kSpec = kSpecs<AttentionSpec>[Index];
  static constexpr uint32_t kHeadSize = kSpec.head_size, kChunks = kHeadSize / kChunkCols;
  static constexpr uint32_t kPitch = AttentionShared{kHeadSize}.pitch();
  static constexpr uint32_t kStageBytes = AttentionShared{kHeadSize}.stage_bytes();
  static constexpr int kRegisters = kSpec.registers();
  using Number = NumberOf<kSpec.activations>;

  static constexpr AttentionShared shared() { return {kHeadSize}; }
};

BITMILL_DEVICE int64_t load_index(const AnyIndices& list, uint32_t sequence, int64_t absent) {
  if (list.bytes.data == nullptr) return absent;
  const uint8_t* at = list.bytes.at(0, sequence);
  return list.i64 ? ptx::load_global(reinterpret_cast<const int64_t*>(at))
                  : ptx::load_global(reinterpret_cast<const int32_t*>(at));
}

// As two halves, since a branch on the type would make each load wait for the one before.
template <class Number>
BITMILL_DEVICE float load_float(const AnyFloats& matrix, uint32_t row, uint32_t col) {
  const auto* at = reinterpret_cast<const uint16_t*>(matrix.bytes.at(row, col));
  const uint16_t low = ptx::load_global(at), high = ptx::load_global(at + (matrix.f32 ? 1 : 0));
  return matrix.f32 ? ptx::float_from_bits(uint32_t{high} << 16 | low) : ptx::widen<Number>(low);
}

BITMILL_DEVICE float load_scale(const float* scale) { return scale == nullptr ? 1.0F : ptx::load_global(scale); }

struct AttentionPlace {
  ptx::Shared shared;
  uint32_t thread, lane, warp;
  uint32_t sequence, head, split;
  uint32_t first_query, queries;  // the block's, of all the sequence's
  TokenRange range;
  uint32_t splits_log2;  // of the cluster's blocks that this sequence needs

  explicit BITMILL_DEVICE AttentionPlace(const AttentionParams& p)
      : shared(ptx::shared_start()),
        thread(ptx::thread_index().x),
        lane(thread % kWarpLanes),
        warp(ptx::warp_uniform(thread / kWarpLanes)),
        sequence(ptx::block_index().z),
        head(ptx::block_index().x / p.group_blocks),
        split(ptx::block_index().y),
        range(TokenRange::of(load_index(p.lengths, sequence, 0), load_index(p.starts, sequence, 0),
                             load_index(p.slots, sequence, 0), p.window, p.capacity)),
        splits_log2(ptx::has_sm90() ? p.least_splits_log2 : 0) {
    const uint32_t in_group = (ptx::block_index().x - head * p.group_blocks) * kBlockQueries;
    first_query = head * p.group + in_group;
    queries = std::min(p.group - in_group, uint32_t{kBlockQueries});
    while (splits_log2 < p.most_splits_log2 && (range.end - range.first) >> splits_log2 > kSplitTokens) ++splits_log2;
  }

  // One block for each head does.
  [[nodiscard]] BITMILL_DEVICE bool writes_cache(const AttentionParams& p) const {
    return first_query == head * p.group && split == 0 && range.end > 0;
  }

  // As the table has it, which may be out of range.
  [[nodiscard]] BITMILL_DEVICE int32_t page_of(const AttentionParams& p, uint32_t entry) const {
    return p.table.data == nullptr ? static_cast<int32_t>(sequence) : ptx::load_global(p.table.at(sequence, entry));
  }

  [[nodiscard]] BITMILL_DEVICE uint8_t* head_of(const CachePages& pages) const {
    return pages.data + head * pages.head_stride;
  }
};

}  // namespace bitmill::kernels
