// A checked call of attention, and the rules that the CPU and the GPU share.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bitmill/attention.h"

namespace bitmill {

constexpr int kPageUnit = 16;  // a page of a table holds a multiple of this many tokens

struct AttentionCall {
  bitmill_matrix qkv, lengths, y;
  bitmill_cache cache;
  bitmill_attention_options options;  // with the scale filled in

  [[nodiscard]] int64_t queries() const { return y.cols / cache.head_size; }
  [[nodiscard]] int64_t group() const { return queries() / cache.heads; }
  [[nodiscard]] int64_t capacity() const {
    return cache.page_tokens * (cache.table != nullptr ? cache.table->cols : 1);
  }
};

// All the elements from the first of the keys or values to the last.
inline bitmill_matrix span_of(const bitmill_cache& cache, const bitmill_pages& pages) {
  const int64_t count = (cache.pages - 1) * pages.page_stride + (cache.page_tokens - 1) * pages.token_stride +
                        (cache.heads - 1) * pages.head_stride + cache.head_size;
  return {pages.data, cache.dtype, cache.device, 1, count, count, 1};
}

// The tokens of a sequence that count. The new one is the last, and `end` is 0 for padding.
struct TokenRange {
  uint32_t first, end;

  // `window` is at least 1.
  static constexpr TokenRange of(int64_t length, int64_t start, int64_t slot, uint32_t window, uint32_t capacity) {
    if (length <= 0 || slot < 0) return {0, 0};
    const int64_t end = std::min<int64_t>(length, capacity);
    return {static_cast<uint32_t>(std::clamp<int64_t>(start, std::max<int64_t>(end - window, 0), end - 1)),
            static_cast<uint32_t>(end)};
  }
};

// Where the two values of a pair lie in a head. Pairs from `turned` on are those that RoPE leaves alone.
struct RopePair {
  uint32_t first, second;

  static constexpr RopePair of(uint32_t pair, uint32_t turned, bool interleaved) {
    return interleaved || pair >= turned ? RopePair{2 * pair, 2 * pair + 1} : RopePair{pair, pair + turned};
  }
};

// An index that the device holds, made safe to use.
constexpr uint32_t within(int64_t index, uint32_t count) {
  return static_cast<uint32_t>(std::clamp<int64_t>(index, 0, count - 1));
}

}  // namespace bitmill
