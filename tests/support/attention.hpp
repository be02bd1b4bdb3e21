// A call of bitmill_attention on random data, and its FP64 reference.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <vector>

#include "bitmill/attention.h"
#include "support/grid.hpp"
#include "support/random.hpp"
#include "support/tensor.hpp"

namespace bitmill::tests {

struct AttentionCase {
  std::vector<int64_t> lengths;
  bitmill_dtype dtype = BITMILL_F16;
  int64_t head_size = 64, heads = 1, group = 2;
  int64_t page_tokens = 16;  // 0 for a cache with no table
  bool is_fp8 = false, normalizes = false, has_sinks = false, interleaved = false, reads_early = false;
  bool has_f32_tables = false, has_positions = true;
  int64_t turned = 0;  // RoPE's pairs
  int64_t window = 0, splits = 0;
  double soft_cap = 0;
  std::vector<int64_t> starts{}, slots{};
  Placement qkv{}, y{};
};

// Pages are dealt out at random, and all of the cache that does not count holds NaN. Keys and values share an array.
class AttentionTrial {
 public:
  AttentionTrial(int device, AttentionCase given);
  AttentionTrial(const AttentionTrial&) = delete;
  AttentionTrial& operator=(const AttentionTrial&) = delete;

  [[nodiscard]] bitmill_status call() const { return bitmill_attention(&qkv, &cache, &lengths, &y, &options); }
  // Calls, and holds each element of y and of the cache to its bound.
  [[nodiscard]] testing::AssertionResult matches() const;
  [[nodiscard]] Values result() const { return y_->read(); }

  bitmill_matrix qkv{}, lengths{}, y{};
  bitmill_cache cache{};
  bitmill_attention_options options{};

 private:
  struct Bounded {
    std::vector<double> values, bounds;
  };

  Values random(bitmill_dtype dtype, int64_t rows, int64_t cols, double least, double most);
  const bitmill_matrix* hold(bitmill_dtype dtype, const Values& values, const Placement& placement = {});
  const bitmill_matrix* hold(const std::vector<int64_t>& list);
  void make_cache();
  void make_options();

  [[nodiscard]] int64_t sequences() const { return std::ssize(case_.lengths); }
  [[nodiscard]] int64_t end(int64_t sequence) const;
  [[nodiscard]] int64_t first(int64_t sequence) const;
  [[nodiscard]] int64_t row_of(int64_t sequence, int64_t token) const;
  [[nodiscard]] Bounded new_head(int64_t sequence, int64_t index, const Values* gamma) const;
  [[nodiscard]] testing::AssertionResult cache_matches(const Values& now) const;
  [[nodiscard]] Bounded attended(const Values& now, int64_t sequence, int64_t query) const;

  int device_;
  AttentionCase case_;
  Random random_;
  std::deque<Tensor> tensors_;
  const Tensor *y_ = nullptr, *cache_ = nullptr;
  Values qkv_, cached_, table_, q_gamma_, k_gamma_, cos_, sin_, sinks_;
  std::vector<int64_t> positions_;
};

}  // namespace bitmill::tests
