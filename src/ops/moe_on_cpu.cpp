// A mixture of experts on the CPU: each expert's two products on its own tokens, a slab of tokens at a time.
#include <algorithm>
#include <map>
#include <vector>

#include "base/interrupt.hpp"
#include "cpu/cpu.hpp"
#include "cpu/tasks.hpp"
#include "format/elements.hpp"
#include "ops/buffer.hpp"
#include "ops/moe.hpp"
#include "ops/product.hpp"

namespace bitmill::ops {
namespace {

// A contiguous FP32 matrix.
class Floats {
 public:
  Floats(int64_t rows, int64_t cols) : rows_(rows), cols_(cols), values_(rows * cols) {}

  std::span<float> operator[](int64_t row) { return std::span(values_).subspan(row * cols_, cols_); }
  [[nodiscard]] bitmill_matrix view() const {
    return row_major(values_.data(), BITMILL_F32, BITMILL_CPU, rows_, cols_);
  }

  template <class Body>
  void for_each_row(const Body& body) {
    cpu::for_each_index(rows_, cdiv(cpu::kTaskValues, cols_), [&](int64_t row) { body(row, (*this)[row]); });
  }

 private:
  int64_t rows_, cols_;
  std::vector<float> values_;
};

// -1 for an id that names none.
int64_t expert_at(const Experts& experts, const plan::ExpertOperands& chosen, int64_t token, int64_t j) {
  const bitmill_matrix &ids = chosen.ids, &map = chosen.map;
  if (j >= ids.cols) return experts.routed + j - ids.cols;
  int64_t id = ids.dtype == BITMILL_I32 ? *element<int32_t>(ids, token, j) : *element<int64_t>(ids, token, j);
  if (map.data != nullptr) id = id >= 0 && id < map.cols ? *element<int32_t>(map, 0, id) : -1;
  return id >= 0 && id < experts.routed ? id : -1;
}

// Zeros for a matrix that is absent.
std::vector<float> row_of(const bitmill_matrix* matrix, int64_t row, int64_t cols) {
  std::vector<float> values(cols);
  if (matrix != nullptr && matrix->data != nullptr) load_elements(*matrix, row, 0, values);
  return values;
}

// The quantizer sees values of the call's type, as on a GPU, since another rounding before it could pick other codes.
Floats product_of(Floats& x, const Stack& stack, int64_t expert, bitmill_dtype dtype, const plan::Options& options) {
  bitmill_matrix input = x.view();
  Buffer narrowed;
  if (options.a8 != plan::A8::none && dtype != BITMILL_F32) {
    narrowed = Buffer(BITMILL_CPU, input.rows * input.cols * dtype_bytes(dtype));
    input = row_major(narrowed.data(), dtype, BITMILL_CPU, input.rows, input.cols);
    x.for_each_row([&](int64_t i, std::span<float> row) {
      store_elements(input, i, 0, std::vector<double>(row.begin(), row.end()));
    });
  }
  Floats y(input.rows, stack.weight.layout.n);
  multiply_on_cpu({.weight = stack.weight, .m = input.rows, .dtype = input.dtype, .options = options},
                  {.x = input, .y = y.view(), .packed = stack.of(expert)});
  return y;
}

// Writes the rows of `results` for one expert's pairs.
void run_expert(const Experts& experts, const MoeCall& call, int64_t expert, const std::vector<int64_t>& pairs,
                Floats& weights, Floats& results) {
  const int64_t per_token = weights.view().cols, sides = experts.activation.has_gate ? 2 : 1;
  Floats x(std::ssize(pairs), call.on.x.cols), inner(std::ssize(pairs), experts.down.weight.k());
  x.for_each_row([&](int64_t i, std::span<float> row) { load_elements(call.on.x, pairs[i] / per_token, 0, row); });
  Floats ups = product_of(x, experts.up, expert, call.options.dtype, call.options.up);
  const std::vector<float> up_bias = row_of(call.up_bias, expert, ups.view().cols);
  inner.for_each_row([&](int64_t i, std::span<float> row) {
    const float weight = call.chosen.weights_on_input ? weights[pairs[i] / per_token][pairs[i] % per_token] : 1;
    const auto side = [&, sums = ups[i]](size_t col) { return sums[col] * weight + up_bias[col]; };
    for (size_t col = 0; col < row.size(); ++col) {
      row[col] = experts.activation(side(col * sides), sides == 2 ? side(col * 2 + 1) : 1);
    }
  });
  const std::vector<float> down_bias = row_of(call.down_bias, expert, call.on.y.cols);
  Floats downs = product_of(inner, experts.down, expert, call.options.dtype, call.options.down);
  downs.for_each_row([&](int64_t i, std::span<float> row) {
    std::ranges::transform(row, down_bias, results[pairs[i]].begin(), std::plus{});
  });
}

void mix(const Experts& experts, const MoeCall& call) {
  const int64_t m = call.on.x.rows, top_k = call.options.top_k, per_token = top_k + experts.shared, n = call.on.y.cols;
  Floats weights(m, per_token), results(m * per_token, n);
  weights.for_each_row([&](int64_t token, std::span<float> row) {
    load_elements(call.chosen.weights, token, 0, row.first(top_k));
    std::ranges::fill(row.subspan(top_k), 1);
  });
  std::map<int64_t, std::vector<int64_t>> pairs_of;
  for (int64_t pair = 0; pair < m * per_token; ++pair) {
    const int64_t expert = expert_at(experts, call.chosen, pair / per_token, pair % per_token);
    if (expert >= 0) pairs_of[expert].push_back(pair);
    if (expert < 0) weights[pair / per_token][pair % per_token] = 0;  // it may be NaN
  }
  // With enough experts each thread takes whole ones. Otherwise all share each product.
  const std::vector<std::pair<int64_t, std::vector<int64_t>>> chosen(pairs_of.begin(), pairs_of.end());
  const int64_t count = std::ssize(chosen);
  cpu::for_each_index(count, count >= 4 * int64_t{thread_count()} ? 1 : std::max<int64_t>(count, 1), [&](int64_t i) {
    run_expert(experts, call, chosen[i].first, chosen[i].second, weights, results);
  });
  cpu::for_each_index(m, cdiv(cpu::kTaskValues, per_token * n), [&](int64_t token) {
    const std::vector<float> residual = row_of(&call.on.residual, token, n);
    std::vector<double> sums(residual.begin(), residual.end());
    for (int64_t j = 0; j < per_token; ++j) {
      const double scale = j < top_k ? call.chosen.routed_scale : 1;
      const double weight = scale * (call.chosen.weights_on_input ? 1 : weights[token][j]);
      const std::span<const float> result = results[token * per_token + j];
      for (int64_t col = 0; col < n; ++col) sums[col] += weight * result[col];
    }
    store_elements(call.on.y, token, 0, sums);
  });
}

void run_slab(const Experts& experts, MoeCall call) {
  const MoeOptions& options = call.options;
  const int64_t m = call.on.x.rows;
  const Floats normalized(options.norm ? m : 0, call.on.x.cols);
  if (options.norm)
    cpu::normalize(std::exchange(call.on.x, normalized.view()), *call.on.gamma, call.on.epsilon, normalized.view());
  if (!options.router) return mix(experts, call);
  const Router& router = *options.router;
  Floats logits(m, router.known);
  const Floats weights(m, options.top_k);
  const std::vector<int32_t> ids(m * options.top_k);
  if (router.weight) {
    multiply_on_cpu({.weight = router.weight->weight, .m = m, .dtype = call.on.x.dtype},
                    {.x = call.on.x, .y = logits.view(), .packed = router.weight->packed, .bias = router.bias});
  } else {
    logits.for_each_row([&](int64_t token, std::span<float> row) { load_elements(call.logits, token, 0, row); });
  }
  if (call.chosen.ids.data == nullptr)
    call.chosen.ids = row_major(ids.data(), BITMILL_I32, BITMILL_CPU, m, options.top_k);
  if (call.chosen.weights.data == nullptr) call.chosen.weights = weights.view();
  cpu::route(router.rule, logits.view(), router.choice_bias, call.chosen.ids, call.chosen.weights);
  mix(experts, call);
}

}  // namespace

void moe_on_cpu(const Experts& experts, const MoeCall& call) {
  Interruptible interruptible;
  constexpr int64_t kSlabResults = int64_t{1} << 25;  // each slab decodes all its experts again
  const int64_t m = call.on.x.rows;
  const int64_t widest = std::max({call.on.x.cols, experts.up.weight.layout.n, call.on.y.cols});
  const int64_t slab = cdiv(kSlabResults, (call.options.top_k + experts.shared) * widest);
  for (int64_t first = 0; first < m; first += slab)
    run_slab(experts, call.some_tokens(first, std::min(slab, m - first)));
}

}  // namespace bitmill::ops
