// The attention kernels, their one argument, and their shared memory.
#pragma once

#include "device/specs.hpp"
#include "device/tensors.hpp"
#include "format/attention.hpp"

namespace bitmill::kernels {

inline constexpr std::array<uint32_t, 3> kHeadSizes = {64, 128, 256};
constexpr uint32_t kAttentionWarps = 4;
constexpr uint32_t kBlockQueries = 8;       // half of an mma's rows. Larger groups take more blocks
constexpr uint32_t kCacheTile = kPageUnit;  // tokens that a warp takes at a time
constexpr uint32_t kMostCacheStages = 2;    // a third gains nothing
constexpr uint32_t kSplitTokens = 1024;

struct AttentionSpec {
  uint32_t head_size;
  Activations activations;

  [[nodiscard]] constexpr int registers() const { return head_size > 128 ? 248 : 128; }
  template <class Add>
  static constexpr void for_each(const Add& add) {
    for (const uint32_t size : kHeadSizes) {
      for (const Activations each : kActivations) add({size, each});
    }
  }
  bool operator==(const AttentionSpec&) const = default;
};

// A partial result for 16 values of one query: four vectors of sums, then the largest score and the sum of the weights.
constexpr uint32_t kChunkCols = 16, kChunkLanes = 4, kPartialBytes = (kChunkLanes + 1) * kVectorBytes;

//   barriers | queries | the new key and value | each warp's ring of tiles | partials from the cluster
struct AttentionShared {
  uint32_t head_size;

  // The spare vector spreads a column over the banks.
  [[nodiscard]] constexpr uint32_t pitch() const { return head_size * sizeof(uint16_t) + kVectorBytes; }
  [[nodiscard]] constexpr uint32_t stage_bytes() const { return 2 * kCacheTile * pitch(); }
  [[nodiscard]] constexpr uint32_t chunks() const { return head_size / kChunkCols; }
  [[nodiscard]] static constexpr uint32_t cluster_barrier() {
    return kAttentionWarps * kMostCacheStages * kBarrierBytes;
  }
  [[nodiscard]] constexpr uint32_t row(uint32_t index) const { return kSharedLine + index * pitch(); }
  [[nodiscard]] constexpr uint32_t ring(uint32_t warp, uint32_t stages) const {
    return row(kBlockQueries + 2) + warp * stages * stage_bytes();
  }
};

// A matrix whose elements are of the kernel's type, or F32. Its data is null if it is absent.
struct AnyFloats {
  Strided<const uint8_t> bytes;
  bool f32;
};

// A list of I32 or I64.
struct AnyIndices {
  Strided<const uint8_t> bytes;
  bool i64;
};

struct CachePages {
  uint8_t* data;
  int64_t page_stride, token_stride, head_stride;  // in bytes

  [[nodiscard]] constexpr int64_t offset(uint32_t page, uint32_t token) const {
    return page * page_stride + token * token_stride;
  }
};

struct AttentionParams {
  Strided<const uint16_t> qkv;
  Strided<uint16_t> y;
  CachePages keys, values;
  Strided<const int32_t> table;
  AnyIndices lengths, positions, starts, slots;
  AnyFloats q_gamma, k_gamma, cos, sin, sinks;
  const float *key_scale, *value_scale;
  float scale, soft_cap, epsilon;
  uint32_t heads, group, group_blocks;  // of the cache; queries of each; and blocks that share those
  uint32_t pages, page_tiles, capacity, window;
  uint32_t turned, rope_rows;  // RoPE's pairs, and its tables' rows
  // A sequence takes the least blocks of its cluster, or as many more as leave each one kSplitTokens.
  uint32_t least_splits_log2, most_splits_log2;
  uint32_t stages;
  bool is_fp8, interleaved, reads_early;
};

}  // namespace bitmill::kernels
