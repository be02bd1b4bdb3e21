// A product on the CPU: normalize, gather, quantize, multiply and finish, a slab of tokens at a time.
#include <algorithm>
#include <cstddef>

#include "cpu/fusions.hpp"
#include "cpu/gather.hpp"
#include "cpu/matmul.hpp"
#include "cpu/tasks.hpp"
#include "cpu/w8a8.hpp"
#include "ops/buffer.hpp"
#include "ops/product.hpp"

namespace bitmill::ops {
namespace {

// What one step hands to the next.
class Slab {
 public:
  Slab(bitmill_dtype dtype, int64_t tokens, int64_t cols)
      : memory_(BITMILL_CPU, tokens * cols * dtype_bytes(dtype)),
        matrix_{memory_.data(), dtype, BITMILL_CPU, tokens, cols, cols, 1} {}

  [[nodiscard]] bitmill_matrix first(int64_t tokens) const { return some_rows(matrix_, 0, tokens); }

 private:
  Buffer memory_;
  bitmill_matrix matrix_;
};

// Each code times its scale, in FP32.
bitmill_matrix rounded_to_fp8(const bitmill_matrix& x, ActivationScales kind, const bitmill_matrix& given_scales,
                              const bitmill_matrix& values) {
  const Slab codes(BITMILL_E4M3, x.rows, x.cols);
  const Slab scales(BITMILL_F32, x.rows, kind == ActivationScales::per_group ? cdiv(x.cols, kBlockSide) : 1);
  const QuantizeOperands operands{x, codes.first(x.rows), kind,
                                  kind == ActivationScales::given ? given_scales : scales.first(x.rows)};
  cpu::quantize_activations(operands);
  cpu::dequantize_activations(operands, values);
  return values;
}

}  // namespace

void multiply_on_cpu(const plan::Problem& problem, const plan::Operands& operands) {
  const plan::Options& options = problem.options;
  if (problem.operation == plan::Operation::scaled_mm)
    return cpu::scaled_mm(operands.scaled(options.fp8 == plan::Fp8::grouped));
  const Storage& weight = problem.weight;
  const Layout& layout = weight.layout;
  const std::byte* packed = operands.packed.data();
  const int64_t product_cols = options.finishes() ? layout.n : 0;
  const int64_t slab = std::min(problem.m, cdiv(cpu::kSlabValues, std::max(layout.k, product_cols)));
  // The quantizer sees what it would on a GPU, since another rounding before it could pick other codes.
  const bitmill_dtype x_dtype = options.norm && !problem.quantizes() ? bitmill_dtype{BITMILL_F32} : operands.x.dtype;
  const Slab normalized(x_dtype, slab, options.norm ? weight.k() : 0), gathered(x_dtype, slab, weight.gathered_k());
  const Slab rounded(BITMILL_F32, slab, problem.quantizes() ? layout.k : 0), product(BITMILL_F32, slab, product_cols);
  for (int64_t first = 0; first < problem.m; first += slab) {
    const int64_t tokens = std::min(slab, problem.m - first);
    plan::Operands on = operands.some_tokens(first, tokens);
    if (options.norm) {
      cpu::normalize(on.x, *on.gamma, on.epsilon, normalized.first(tokens));
      on.x = normalized.first(tokens);
    }
    if (weight.gathers()) {
      cpu::gather(on.x, weight.map(packed), gathered.first(tokens));
      on.x = gathered.first(tokens);
    }
    if (problem.quantizes()) on.x = rounded_to_fp8(on.x, options.x_scales, on.x_scales, rounded.first(tokens));
    if (options.finishes()) {
      cpu::matmul(layout, packed, on.x, nullptr, product.first(tokens));
      cpu::finish(product.first(tokens), on.bias, options.gate, options.residual ? &on.residual : nullptr, on.y);
    } else {
      cpu::matmul(layout, packed, on.x, on.bias, on.y);
    }
  }
}

}  // namespace bitmill::ops
