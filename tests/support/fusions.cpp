#include "support/fusions.hpp"

#include <cmath>
#include <numbers>

#include "support/numbers.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

// A number, and how far from it the library's may be.
struct Rough {
  double value, error;
};

double activation(int gate, double x) {
  if (gate == BITMILL_GATE_SILU) return x / (1 + std::exp(-x));
  if (gate == BITMILL_GATE_GELU) return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2;
  return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
}

Rough gated(int gate, const Rough& first, const Rough& up) {
  constexpr double kSteepest = 1.13, kFunctionError = 0x1p-18;
  const double factor = activation(gate, first.value);
  const double factor_error = kSteepest * first.error + kFunctionError * std::abs(first.value);
  return {factor * up.value, factor_error * (std::abs(up.value) + up.error) + std::abs(factor) * up.error};
}

// Roundings of x and of the weights are independent, so they add up as squares do. This allows six deviations.
double rounding_error(const Values& x, int64_t token, const std::vector<double>& w, double roundoff) {
  double squares = 0;
  for (int64_t k = 0; k < x.cols; ++k) squares += std::pow(x(token, k) * w[k], 2);
  return roundoff * 4 * std::sqrt(squares);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Fusing& fusing) {
  return out << "norm " << fusing.norm << ", gate " << fusing.gate << ", residual " << fusing.residual;
}

Inputs fused_inputs(bitmill_dtype dtype, const Shape& shape, const Fusing& fusing, Random& random) {
  const int64_t sides = fusing.gate != BITMILL_GATE_NONE ? 2 : 1;
  const double unit = 1 / std::exp2(std::ceil(std::log2(static_cast<double>(shape.k)) / 2));  // keeps the gates near 1
  Inputs inputs{dtype, {}, random_values(dtype, sides, shape.n / sides, random)};
  inputs.x = make_grid(shape.m, shape.k, [&](int64_t token, int64_t /*col*/) {
    return rounded(dtype, random.real(-1, 1) * static_cast<double>(1 + token % 5) * (fusing.norm ? 1 : unit));
  });
  inputs.gate = fusing.gate;
  if (fusing.residual) inputs.residual = random_values(dtype, shape.m, shape.n / sides, random);
  if (!fusing.norm) return inputs;
  inputs.gamma = make_grid(1, shape.k, [&](int64_t, int64_t) { return unit * random.pick({0.5, 1.0, -1.0, 2.0}); });
  inputs.epsilon = 0.125;  // large enough to show
  return inputs;
}

Values normalized(const Inputs& inputs) {
  Values x = inputs.x;
  for (int64_t token = 0; token < x.rows && !inputs.gamma.empty(); ++token) {
    double squares = 0;
    for (int64_t k = 0; k < x.cols; ++k) squares += x(token, k) * x(token, k);
    const double root = std::sqrt(squares / static_cast<double>(x.cols) + inputs.epsilon);
    for (int64_t k = 0; k < x.cols; ++k) x(token, k) *= inputs.gamma(0, k) / root;
  }
  return x;
}

Reference fused_reference(const Quantized& weight, const Inputs& inputs, Rounding rounding) {
  const int64_t sides = inputs.gate != BITMILL_GATE_NONE ? 2 : 1, m = inputs.x.rows, outputs = weight.n() / sides;
  const double roundoff = inputs.dtype == BITMILL_F32 ? 0x1p-24 : inputs.dtype == BITMILL_F16 ? 0x1p-11 : 0x1p-8;
  const Values x = normalized(inputs);
  const Reference bare = reference_product(weight, {BITMILL_F32, x});
  const auto sum = [&](int64_t token, int64_t output, int64_t side) {
    const int64_t row = output * sides + side;
    const double bias = inputs.bias.empty() ? 0 : inputs.bias(side, output);
    Rough rough{bare.exact(token, row) + bias, 0};
    if (rounding != Rounding::none) rough.error += (bare.most(token, row) - bare.least(token, row)) / 2;
    if (rounding == Rounding::operands) rough.error += rounding_error(x, token, weight.row(row), roundoff);
    return rough;
  };
  Reference result{{m, outputs}, {m, outputs}, {m, outputs}};
  for (int64_t token = 0; token < m; ++token) {
    for (int64_t output = 0; output < outputs; ++output) {
      const Rough y =
          sides == 1 ? sum(token, output, 0) : gated(inputs.gate, sum(token, output, 0), sum(token, output, 1));
      const double exact = y.value + (inputs.residual.empty() ? 0 : inputs.residual(token, output));
      const double error = y.error + 0x1p-22 * (std::abs(y.value) + std::abs(exact));
      result.exact(token, output) = exact;
      result.least(token, output) = rounded(inputs.y_dtype(), exact - error);
      result.most(token, output) = rounded(inputs.y_dtype(), exact + error);
    }
  }
  return result;
}

Values multiply_fused(const Weight& weight, const Inputs& inputs, Call call) {
  const bitmill_matrix present{};  // sizing only asks which tensors there are
  auto options = sized<bitmill_matmul_options>();
  options.activations = call.activations;
  options.norm_gamma = inputs.gamma.empty() ? nullptr : &present;
  options.gate = inputs.gate;
  options.gate_limit = inputs.gate_limit;
  options.residual = inputs.residual.empty() ? nullptr : &present;
  options.invariant = call.invariant ? 1 : 0;
  size_t bytes = 0;
  check(bitmill_matmul_workspace_bytes(weight.get(), inputs.x.rows, &options, &bytes));
  call.workspace_bytes += bytes;
  return multiply(weight, inputs, call);
}

}  // namespace bitmill::tests
