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

template <class Number>
BITMILL_DEVICE float load_float(const AnyFloats& matrix, uint32_t row, uint32_t col) {
  const uint8_t* at = matrix.bytes.at(row, col);
  return matrix.f32 ? ptx::load_global(reinterpret_cast<const float*>(at))
                    : ptx::widen<Number>(ptx::load_global(reinterpret_cast<const uint16_t*>(at)));
}

BITMILL_DEVICE float load_scale(const float* scale) { return scale == nullptr ? 1.0F : ptx::load_global(scale); }

struct AttentionPlace {
  ptx::Shared shared;
  uint32_t thread, lane, warp;
  uint32_t sequence, head, split;
  uint32_t first_query, queries;  // the block's, of all the sequence's
  bool writes_cache;              // one block for each head does

  explicit BITMILL_DEVICE AttentionPlace(const AttentionParams& p)
      : shared(ptx::shared_start()),
        thread(ptx::thread_index().x),
        lane(thread % kWarpLanes),
        warp(ptx::warp_uniform(thread / kWarpLanes)),
        sequence(ptx::block_index().z),
        head(ptx::block_index().x / p.group_blocks),
        split(ptx::block_index().y) {
    const uint32_t in_group = (ptx::block_index().x - head * p.group_blocks) * kBlockQueries;
    first_query = head * p.group + in_group;
    queries = std::min(p.group - in_group, uint32_t{kBlockQueries});
    writes_cache = in_group == 0 && split == 0;
  }

  // The page that holds a tile of the sequence.
  [[nodiscard]] BITMILL_DEVICE uint32_t page_of(const AttentionParams& p, uint32_t tile) const {
    if (p.table.data == nullptr) return sequence;
    return static_cast<uint32_t>(ptx::load_global(p.table.at(sequence, tile / p.page_tiles)));
  }

  // Of this head, in a tile's first token.
  [[nodiscard]] BITMILL_DEVICE uint8_t* address(const AttentionParams& p, const CachePages& pages, uint32_t page,
                                                uint32_t tile) const {
    const uint32_t token = tile % p.page_tiles * kCacheTile;
    return pages.data + within(static_cast<int32_t>(page), p.pages) * pages.page_stride + token * pages.token_stride +
           head * pages.head_stride;
  }
};

}  // namespace bitmill::kernels
