// A product on the CPU: normalize, gather, quantize, multiply and finish, a slab of tokens at a time.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "base/interrupt.hpp"
#include "cpu/cpu.hpp"
#include "cpu/tasks.hpp"
#include "ops/buffer.hpp"
#include "ops/product.hpp"

namespace bitmill::ops {
namespace {

// What one step hands to the next. Its memory serves every slab.
class Stage {
 public:
  bitmill_matrix operator()(bitmill_dtype dtype, int64_t tokens, int64_t cols) {
    const size_t bytes = tokens * cols * dtype_bytes(dtype);
    if (bytes > memory_.size()) memory_ = Buffer(BITMILL_CPU, bytes);
    return row_major(memory_.data(), dtype, BITMILL_CPU, tokens, cols);
  }

 private:
  Buffer memory_;
};

// Nothing where the product takes floats.
std::optional<cpu::Int8Rounding> int8_rounding(const plan::Problem& problem, const bitmill_matrix& scales) {
  const plan::Options& options = problem.options;
  if (!options.has_integers() || cpu::integer_block(problem.layout().format) == 0) return std::nullopt;
  if (options.x_scales == ActivationScales::given) return {{ActivationScales::given, *element<float>(scales, 0, 0)}};
  return {{options.blocks_on_cpu ? ActivationScales::per_block : ActivationScales::per_token, 0}};
}

}  // namespace

void multiply_on_cpu(const plan::Problem& problem, const plan::Operands& operands) {
  Interruptible interruptible;
  const plan::Options& options = problem.options;
  if (problem.operation == plan::Operation::scaled_mm)
    return cpu::scaled_mm(operands.scaled(options.a8 == plan::A8::grouped));
  const Storage& weight = problem.weight;
  const Layout& layout = weight.layout;
  const std::byte* packed = operands.packed.data();
  const int64_t slab = cdiv(cpu::kSlabValues, std::max(layout.k, options.finishes() ? layout.n : 0));
  const std::optional<cpu::Int8Rounding> rounding = int8_rounding(problem, operands.x_scales);
  Stage normalized, gathered, codes, scales, rounded, product;
  for (int64_t first = 0; first < problem.m; first += slab) {
    const int64_t m = std::min(slab, problem.m - first);
    plan::Operands on = operands.some_tokens(first, m);
    if (options.norm) {
      // The quantizer sees what it would on a GPU, since another rounding before it could pick other codes.
      const bitmill_matrix out =
          normalized(problem.quantizes() ? on.x.dtype : bitmill_dtype{BITMILL_F32}, m, weight.k());
      cpu::normalize(std::exchange(on.x, out), *on.gamma, on.epsilon, out);
    }
    if (weight.gathers()) {
      const bitmill_matrix out = gathered(on.x.dtype, m, layout.k);
      cpu::gather(std::exchange(on.x, out), weight.map(packed), out);
    }
    if (problem.quantizes() && !rounding && !options.blocks_on_cpu) {
      const ActivationScales kind = options.x_scales;
      if (kind != ActivationScales::given)
        on.x_scales = scales(BITMILL_F32, m, kind == ActivationScales::per_group ? cdiv(layout.k, kBlockSide) : 1);
      const QuantizeOperands quantized{on.x, codes(options.x_codes(), m, layout.k), kind, on.x_scales};
      cpu::quantize_activations(quantized);
      on.x = rounded(BITMILL_F32, m, layout.k);
      cpu::dequantize_activations(quantized, on.x);
    }
    if (options.finishes()) {
      const bitmill_matrix sums = product(BITMILL_F32, m, layout.n);
      cpu::matmul(layout, packed, on.x, nullptr, sums, rounding);
      cpu::finish(sums, on.bias, options.activation(), options.residual ? &on.residual : nullptr, on.y);
    } else {
      cpu::matmul(layout, packed, on.x, on.bias, on.y, rounding);
    }
  }
}

}  // namespace bitmill::ops
