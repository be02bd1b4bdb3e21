#include "support/attention.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/numbers.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

constexpr double kKeyScale = 0.0078125 * 1.5, kValueScale = 0.3125, kAttentionEpsilon = 1e-3;
// Sharper than usual, so that each token shows in some result.
constexpr double kScoreScale = 0.25;
constexpr double kF32Step = 0x1p-23;

double attention_roundoff(bitmill_dtype dtype) {
  return dtype == BITMILL_E4M3 ? 0x1p-4 : dtype == BITMILL_BF16 ? 0x1p-8 : dtype == BITMILL_F16 ? 0x1p-11 : 0x1p-24;
}

// Half the least subnormal.
double attention_underflow(bitmill_dtype dtype) {
  return dtype == BITMILL_E4M3 ? 0x1p-10 : dtype == BITMILL_F16 ? 0x1p-25 : 0;
}

}  // namespace

AttentionTrial::AttentionTrial(int device, AttentionCase given) : device_(device), case_(std::move(given)) {
  const int64_t queries = case_.heads * case_.group;
  qkv_ = random(case_.dtype, sequences(), (queries + 2 * case_.heads) * case_.head_size, -2, 2);
  qkv = *hold(case_.dtype, qkv_, case_.qkv);
  lengths = *hold(case_.lengths);
  y_ = &tensors_.emplace_back(device, case_.dtype, sequences(), queries * case_.head_size, case_.y);
  y = *y_->matrix();
  make_cache();
  make_options();
}

Values AttentionTrial::random(bitmill_dtype dtype, int64_t rows, int64_t cols, double least, double most) {
  return make_grid(rows, cols, [&](int64_t, int64_t) { return rounded(dtype, random_.real(least, most)); });
}

const bitmill_matrix* AttentionTrial::hold(bitmill_dtype dtype, const Values& values, const Placement& placement) {
  return tensors_.emplace_back(device_, dtype, values, placement).matrix();
}

const bitmill_matrix* AttentionTrial::hold(const std::vector<int64_t>& list) {
  return hold(BITMILL_I32, make_grid(1, std::ssize(list), [&](int64_t, int64_t col) { return list[col]; }));
}

int64_t AttentionTrial::end(int64_t sequence) const {
  return !case_.slots.empty() && case_.slots[sequence] < 0 ? 0 : case_.lengths[sequence];
}

int64_t AttentionTrial::first(int64_t sequence) const {
  const int64_t start = case_.starts.empty() ? 0 : case_.starts[sequence];
  return std::max(start, case_.window > 0 ? end(sequence) - case_.window : 0);
}

int64_t AttentionTrial::row_of(int64_t sequence, int64_t token) const {
  const int64_t page = table_.empty() ? sequence : static_cast<int64_t>(table_(sequence, token / cache.page_tokens));
  return page * cache.page_tokens + token % cache.page_tokens;
}

void AttentionTrial::make_cache() {
  const int64_t longest = std::max<int64_t>(sequences() > 0 ? std::ranges::max(case_.lengths) : 0, 1);
  cache = sized<bitmill_cache>();
  cache.dtype = case_.is_fp8 ? BITMILL_E4M3 : case_.dtype;
  cache.device = device_;
  cache.page_tokens = case_.page_tokens > 0 ? case_.page_tokens : longest;
  cache.heads = case_.heads;
  cache.head_size = case_.head_size;
  cache.pages = std::max<int64_t>(sequences(), 1);
  if (case_.page_tokens > 0) {
    const auto pages_of = [&](int64_t length) { return (length + cache.page_tokens - 1) / cache.page_tokens; };
    std::vector<int64_t> free(
        std::transform_reduce(case_.lengths.begin(), case_.lengths.end(), int64_t{1}, std::plus(), pages_of));
    std::iota(free.begin(), free.end(), 0);
    cache.pages = std::ssize(free);
    table_ = make_grid(sequences(), pages_of(longest), [&](int64_t sequence, int64_t col) -> int64_t {
      if (col >= pages_of(case_.lengths[sequence])) return 0x7fffffff;
      std::swap(free[random_.integer(0, std::ssize(free) - 1)], free.back());
      const int64_t page = free.back();
      free.pop_back();
      return page;
    });
    cache.table = hold(BITMILL_I32, table_);
  }
  cached_ = Values(cache.pages * cache.page_tokens, 2 * cache.heads * cache.head_size, std::nan(""));
  for (int64_t sequence = 0; sequence < sequences(); ++sequence) {
    for (int64_t token = first(sequence); token < end(sequence) - 1; ++token) {
      const double most = case_.is_fp8 ? 128 : 2;
      std::ranges::copy(random(cache.dtype, 1, cached_.cols, -most, most).cells, &cached_(row_of(sequence, token), 0));
    }
  }
  void* data = hold(cache.dtype, cached_)->data;
  cache_ = &tensors_.back();
  cache.values = cache.keys = {data, cache.page_tokens * cached_.cols, cached_.cols, 2 * cache.head_size};
  cache.values.data = static_cast<std::byte*>(data) + cache.head_size * bytes_of(cache.dtype);
  if (!case_.is_fp8) return;
  cache.key_scale = hold(BITMILL_F32, {1, 1, kKeyScale});
  cache.value_scale = hold(BITMILL_F32, {1, 1, kValueScale});
}

void AttentionTrial::make_options() {
  const bitmill_dtype dtype = case_.has_f32_tables ? BITMILL_F32 : case_.dtype;
  options = sized<bitmill_attention_options>();
  options.scale = kScoreScale;
  options.soft_cap = case_.soft_cap;
  options.window = case_.window;
  options.splits = case_.splits;
  options.interleaved = case_.interleaved ? 1 : 0;
  options.reads_early = case_.reads_early ? 1 : 0;
  if (!case_.starts.empty()) options.starts = hold(case_.starts);
  if (!case_.slots.empty()) options.slots = hold(case_.slots);
  if (case_.has_sinks) options.sinks = hold(dtype, sinks_ = random(dtype, 1, case_.heads * case_.group, -4, 8));
  if (case_.normalizes) {
    options.q_gamma = hold(dtype, q_gamma_ = random(dtype, 1, case_.head_size, 0.5, 1.5));
    options.k_gamma = hold(dtype, k_gamma_ = random(dtype, 1, case_.head_size, -1.5, 1.5));
    options.norm_epsilon = kAttentionEpsilon;
  }
  if (case_.turned == 0) return;
  const int64_t rows = sequences() + 3;
  options.cos = hold(dtype, cos_ = random(dtype, rows, case_.turned, -1, 1), {.gap = 5});
  options.sin = hold(dtype, sin_ = random(dtype, rows, case_.turned, -1, 1), {.transposed = true});
  for (int64_t i = 0; i < sequences(); ++i)
    positions_.push_back(case_.has_positions ? random_.integer(0, rows - 1) : i);
  if (case_.has_positions) options.positions = hold(positions_);
}

// With no gamma it is a head of v. The bounds are those of FP32 arithmetic, before any narrowing.
AttentionTrial::Bounded AttentionTrial::new_head(int64_t sequence, int64_t index, const Values* gamma) const {
  const int64_t size = case_.head_size;
  const double* given = &qkv_(sequence, index * size);
  Bounded head{{given, given + size}, std::vector<double>(size)};
  if (gamma == nullptr) return head;
  if (case_.normalizes) {
    const double mean = std::inner_product(given, given + size, given, 0.0) / static_cast<double>(size);
    for (int64_t i = 0; i < size; ++i) {
      head.values[i] *= (*gamma)(0, i) / std::sqrt(mean + kAttentionEpsilon);
      head.bounds[i] = 16 * kF32Step * std::abs(head.values[i]);
    }
  }
  for (int64_t i = 0; i < case_.turned; ++i) {
    const int64_t a = case_.interleaved ? 2 * i : i, b = case_.interleaved ? a + 1 : i + case_.turned;
    const double cos = cos_(positions_[sequence], i), sin = sin_(positions_[sequence], i);
    const double first = head.values[a], second = head.values[b];
    head.values[a] = first * cos - second * sin;
    head.values[b] = second * cos + first * sin;
    head.bounds[a] = head.bounds[b] = 20 * kF32Step * (std::abs(first) + std::abs(second));
  }
  return head;
}

testing::AssertionResult AttentionTrial::cache_matches(const Values& now) const {
  Values expected = cached_, bounds(cached_.rows, cached_.cols);
  for (int64_t sequence = 0; sequence < sequences(); ++sequence) {
    for (int64_t part = 0; part < 2 * case_.heads && end(sequence) > 0; ++part) {
      const bool is_key = part % 2 == 0;
      const int64_t index = case_.heads * (case_.group + part % 2) + part / 2,
                    row = row_of(sequence, end(sequence) - 1);
      const Bounded head = new_head(sequence, index, is_key ? &k_gamma_ : nullptr);
      const double scale = !case_.is_fp8 ? 1 : is_key ? kKeyScale : kValueScale;
      for (int64_t i = 0, col = part * case_.head_size; i < case_.head_size; ++i, ++col) {
        const double value = expected(row, col) = std::clamp(head.values[i] / scale, -448.0, 448.0);
        bounds(row, col) = 2 * head.bounds[i] / scale + attention_underflow(cache.dtype) +
                           (attention_roundoff(cache.dtype) + 4 * kF32Step) * std::abs(value);
      }
    }
  }
  for (size_t i = 0; i < now.cells.size(); ++i) {
    const double wanted = expected.cells[i], found = now.cells[i];
    if (std::isnan(wanted) ? std::isnan(found) : std::abs(found - wanted) <= bounds.cells[i]) continue;
    return testing::AssertionFailure() << "the cache's row " << i / now.cols << ", column " << i % now.cols << " is "
                                       << found << ", and should be " << wanted;
  }
  return testing::AssertionSuccess();
}

// From the cache as the call left it. If each score is within d, each weight is within a factor of exp(2d).
AttentionTrial::Bounded AttentionTrial::attended(const Values& now, int64_t sequence, int64_t query) const {
  const int64_t size = case_.head_size, col = query / case_.group * 2 * size, count = end(sequence) - first(sequence);
  Bounded result{std::vector<double>(size), std::vector<double>(size)};
  if (end(sequence) == 0) return result;
  const Bounded q = new_head(sequence, query, &q_gamma_);
  const double u = attention_roundoff(case_.dtype), scale = kScoreScale * (case_.is_fp8 ? kKeyScale : 1);
  const double q_error = (case_.normalizes || case_.turned > 0 ? u : 0) + static_cast<double>(size + 8) * kF32Step;
  std::vector<double> weights;
  double worst = 0, total = case_.has_sinks ? std::exp(sinks_(0, query)) : 0;
  for (int64_t token = first(sequence); token < end(sequence); ++token) {
    const double* key = &now(row_of(sequence, token), col);
    double error = 0;
    for (int64_t i = 0; i < size; ++i) error += (q_error * std::abs(q.values[i]) + 2 * q.bounds[i]) * std::abs(key[i]);
    worst = std::max(worst, error * scale);
    const double score = scale * std::inner_product(key, key + size, q.values.begin(), 0.0), cap = case_.soft_cap;
    total += weights.emplace_back(std::exp(cap > 0 ? cap * std::tanh(score / cap) : score));
  }
  const double relative = std::expm1(2 * worst) + 2 * u + static_cast<double>(count + 64) * kF32Step;
  for (int64_t token = 0; token < count; ++token) {
    const double* values = &now(row_of(sequence, first(sequence) + token), col + size);
    for (int64_t i = 0; i < size; ++i) {
      const double value = values[i] * (case_.is_fp8 ? kValueScale : 1);
      result.values[i] += weights[token] / total * value;
      result.bounds[i] +=
          (weights[token] / total * (relative + u) + 2 * attention_underflow(case_.dtype)) * std::abs(value);
    }
  }
  for (double& bound : result.bounds) bound += attention_underflow(case_.dtype);
  return result;
}

testing::AssertionResult AttentionTrial::matches() const {
  check(call());
  const Values found = result(), now = cache_->read();
  if (testing::AssertionResult cached = cache_matches(now); !cached) return cached;
  for (int64_t sequence = 0; sequence < sequences(); ++sequence) {
    for (int64_t query = 0; query < case_.heads * case_.group; ++query) {
      const Bounded expected = attended(now, sequence, query);
      for (int64_t i = 0; i < case_.head_size; ++i) {
        const double value = found(sequence, query * case_.head_size + i);
        if (std::abs(value - expected.values[i]) <= expected.bounds[i]) continue;
        return testing::AssertionFailure()
               << "sequence " << sequence << " of " << case_.lengths[sequence] << " tokens, query " << query
               << ", value " << i << " is " << value << ", and should be within " << expected.bounds[i] << " of "
               << expected.values[i];
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace bitmill::tests
