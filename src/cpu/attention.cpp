// Attention on the CPU: a task for each head of each sequence.
#include "format/attention.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "base/matrix.hpp"
#include "base/threads.hpp"
#include "cpu/cpu.hpp"
#include "format/elements.hpp"
#include "format/numbers.hpp"

namespace bitmill::cpu {
namespace {

using Head = std::vector<float>;

int64_t index_at(const bitmill_matrix* list, int64_t row, int64_t col, int64_t absent) {
  if (list == nullptr) return absent;
  return list->dtype == BITMILL_I64 ? *element<int64_t>(*list, row, col) : *element<int32_t>(*list, row, col);
}

Head floats_at(const bitmill_matrix& matrix, int64_t row, int64_t col, int64_t count) {
  Head values(count);
  load_elements(matrix, row, col, values);
  return values;
}

float scale_in(const bitmill_matrix* scale) { return scale == nullptr ? 1 : floats_at(*scale, 0, 0, 1)[0]; }

class Attender {
 public:
  Attender(const AttentionCall& call, int64_t sequence, int64_t head)
      : call_(call),
        options_(call.options),
        sequence_(sequence),
        head_(head),
        size_(call.cache.head_size),
        range_(TokenRange::of(index_at(&call.lengths, 0, sequence, 0), index_at(options_.starts, 0, sequence, 0),
                              index_at(options_.slots, 0, sequence, 0),
                              options_.window > 0 ? std::min(options_.window, call.capacity()) : call.capacity(),
                              call.capacity())) {}

  void run() const {
    const bitmill_cache& cache = call_.cache;
    if (range_.end > 0) {
      write(cache.keys, cache.key_scale, turned(call_.queries() + head_, options_.k_gamma));
      write(cache.values, cache.value_scale, new_head(call_.queries() + cache.heads + head_));
    }
    for (int64_t query = head_ * call_.group(); query < (head_ + 1) * call_.group(); ++query) attend(query);
  }

 private:
  [[nodiscard]] Head new_head(int64_t index) const { return floats_at(call_.qkv, sequence_, index * size_, size_); }

  // After the norm and RoPE.
  [[nodiscard]] Head turned(int64_t index, const bitmill_matrix* gamma) const {
    Head values = new_head(index);
    if (gamma != nullptr) {
      const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
      const double factor = 1 / std::sqrt(squares / static_cast<double>(size_) + options_.norm_epsilon);
      const Head gammas = floats_at(*gamma, 0, 0, size_);
      for (int64_t i = 0; i < size_; ++i) values[i] = static_cast<float>(values[i] * factor * gammas[i]);
    }
    if (options_.cos == nullptr) return values;
    const int64_t pairs = options_.cos->cols;
    const int64_t row = within(index_at(options_.positions, 0, sequence_, sequence_), options_.cos->rows);
    const Head cos = floats_at(*options_.cos, row, 0, pairs), sin = floats_at(*options_.sin, row, 0, pairs);
    for (int64_t i = 0; i < pairs; ++i) {
      const RopePair pair = RopePair::of(i, pairs, options_.interleaved != 0);
      const float first = values[pair.first], second = values[pair.second];
      values[pair.first] = first * cos[i] - second * sin[i];
      values[pair.second] = second * cos[i] + first * sin[i];
    }
    return values;
  }

  [[nodiscard]] bitmill_matrix cached(const bitmill_pages& pages, int64_t token) const {
    const bitmill_cache& cache = call_.cache;
    const int64_t page = within(index_at(cache.table, sequence_, token / cache.page_tokens, sequence_), cache.pages);
    const int64_t offset =
        page * pages.page_stride + token % cache.page_tokens * pages.token_stride + head_ * pages.head_stride;
    return row_major(static_cast<std::byte*>(pages.data) + offset * dtype_bytes(cache.dtype), cache.dtype, BITMILL_CPU,
                     1, size_);
  }

  void write(const bitmill_pages& pages, const bitmill_matrix* scale, const Head& values) const {
    const bitmill_matrix row = cached(pages, range_.end - 1);
    if (row.dtype != BITMILL_E4M3) return store_elements(row, 0, 0, std::vector<double>(values.begin(), values.end()));
    const float divisor = scale_in(scale);
    for (int64_t i = 0; i < size_; ++i) *element<uint8_t>(row, 0, i) = to_e4m3(values[i] / divisor);
  }

  // As qkv's type holds them.
  void narrow_in_place(Head& values) const {
    Head bits(size_);
    const bitmill_matrix row = row_major(bits.data(), call_.qkv.dtype, BITMILL_CPU, 1, size_);
    store_elements(row, 0, 0, std::vector<double>(values.begin(), values.end()));
    load_elements(row, 0, 0, values);
  }

  void attend(int64_t index) const {
    Head query = turned(index, options_.q_gamma), row(size_);
    narrow_in_place(query);
    const double scale = options_.scale * scale_in(call_.cache.key_scale), cap = options_.soft_cap;
    std::vector<double> scores, sums(size_);
    for (int64_t token = range_.first; token < range_.end; ++token) {
      load_elements(cached(call_.cache.keys, token), 0, 0, row);
      const double score = std::inner_product(query.begin(), query.end(), row.begin(), 0.0) * scale;
      scores.push_back(cap > 0 ? cap * std::tanh(score / cap) : score);
    }
    if (range_.end > 0) {
      if (options_.sinks != nullptr) scores.push_back(floats_at(*options_.sinks, 0, index, 1)[0]);
      const double most = *std::ranges::max_element(scores);
      for (double& score : scores) score = std::exp(score - most);
      const double factor = scale_in(call_.cache.value_scale) / std::reduce(scores.begin(), scores.end());
      for (int64_t token = range_.first; token < range_.end; ++token) {
        load_elements(cached(call_.cache.values, token), 0, 0, row);
        for (int64_t i = 0; i < size_; ++i) sums[i] += scores[token - range_.first] * factor * row[i];
      }
    }
    store_elements(call_.y, sequence_, index * size_, sums);
  }

  const AttentionCall& call_;
  const bitmill_attention_options& options_;
  int64_t sequence_, head_, size_;
  TokenRange range_;
};

}  // namespace

void attend(const AttentionCall& call) {
  const int64_t heads = call.cache.heads;
  parallel_for(call.qkv.rows * heads, [&](int64_t task) { Attender(call, task / heads, task % heads).run(); });
}

}  // namespace bitmill::cpu
