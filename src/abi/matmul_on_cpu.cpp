// bitmill_matmul on the CPU: normalize, gather, multiply and finish, a slab of tokens at a time.
#include <algorithm>

#include "abi/matmul_call.hpp"
#include "cpu/fusions.hpp"
#include "cpu/gather.hpp"
#include "cpu/matmul.hpp"
#include "cpu/tasks.hpp"

namespace bitmill::api {
namespace {

// What one step hands to the next.
class Slab {
 public:
  Slab(bitmill_dtype dtype, int64_t tokens, int64_t cols)
      : memory_(cols > 0 ? Buffer(BITMILL_CPU, tokens * cols * dtype_bytes(dtype)) : Buffer()),
        matrix_{memory_.data(), dtype, BITMILL_CPU, tokens, cols, cols, 1} {}

  [[nodiscard]] bitmill_matrix first(int64_t tokens) const { return some_rows(matrix_, 0, tokens); }

 private:
  Buffer memory_;
  bitmill_matrix matrix_;
};

void multiply(const MatmulCall& call, const bitmill_matrix& x, const bitmill_matrix* bias, const bitmill_matrix& y) {
  if (call.fp8) return fp8_matmul_on_cpu(*call.fp8, call.weight.layout, call.weight.data, x, bias, y);
  cpu::matmul(call.weight.layout, call.weight.data, x, bias, y);
}

}  // namespace

void run_on_cpu(const MatmulCall& call) {
  const bitmill_weight& weight = call.weight;
  const plan::Call& all = call.tensors;
  const Fusions& fusions = call.fusions;
  if (!weight.gathers() && !fusions.normalizes() && !fusions.finishes()) return multiply(call, all.x, all.bias, all.y);

  const int64_t product_cols = fusions.finishes() ? weight.layout.n : 0;
  const int64_t slab = std::min(all.x.rows, cdiv(cpu::kSlabValues, std::max(weight.layout.k, product_cols)));
  // The quantizer sees what it would on a GPU, since another rounding before it could pick other codes.
  const bitmill_dtype x_dtype = fusions.normalizes() && !call.fp8 ? bitmill_dtype{BITMILL_F32} : all.x.dtype;
  const Slab normalized(x_dtype, slab, fusions.normalizes() ? all.x.cols : 0);
  const Slab gathered(x_dtype, slab, weight.gathered_k()), product(BITMILL_F32, slab, product_cols);
  for (int64_t first = 0; first < all.x.rows; first += slab) {
    const int64_t tokens = std::min(slab, all.x.rows - first);
    bitmill_matrix x = some_rows(all.x, first, tokens);
    const bitmill_matrix y = some_rows(all.y, first, tokens);
    if (fusions.normalizes()) {
      cpu::normalize(x, fusions, normalized.first(tokens));
      x = normalized.first(tokens);
    }
    if (weight.gathers()) {
      cpu::gather(x, weight.map(weight.data), gathered.first(tokens));
      x = gathered.first(tokens);
    }
    if (!fusions.finishes()) {
      multiply(call, x, all.bias, y);
      continue;
    }
    multiply(call, x, nullptr, product.first(tokens));
    const bitmill_matrix residual = fusions.residual != nullptr ? some_rows(*fusions.residual, first, tokens) : y;
    cpu::finish(product.first(tokens), all.bias, fusions.gate, fusions.residual != nullptr ? &residual : nullptr, y);
  }
}

}  // namespace bitmill::api
