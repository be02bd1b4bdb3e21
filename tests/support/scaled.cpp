#include "support/scaled.hpp"

#include <algorithm>
#include <cmath>

#include "support/numbers.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

constexpr int64_t kBlock = 128;
constexpr double kScalingRoundoffs = 40;  // up to 32 partial sums, the scales and the bias

int64_t blocks_in(int64_t size) { return (size + kBlock - 1) / kBlock; }

template <class Code, class Scale>
ScaledInputs make_inputs(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, const Code& code,
                         const Scale& scale) {
  const auto [m, n, k] = shape;
  const bool blocks = kind == ScaleKind::blocks;
  const bool per_token = kind != ScaleKind::tensor && kind != ScaleKind::output;
  const bool per_output = kind == ScaleKind::output || kind == ScaleKind::token_and_output;
  const int64_t k_scales = blocks ? blocks_in(k) : 1;
  const int64_t n_scales = per_output ? n : 1;
  return {dtype,
          kind,
          make_grid(m, k, code),
          make_grid(k, n, code),
          make_grid(per_token ? m : 1, k_scales, scale),
          make_grid(k_scales, blocks ? blocks_in(n) : n_scales, scale)};
}

double scale_at(const ScaledInputs& inputs, int64_t m, int64_t n, int64_t block) {
  if (inputs.kind == ScaleKind::blocks) return inputs.scale_a(m, block) * inputs.scale_b(block, n / kBlock);
  return inputs.scale_a(m % inputs.scale_a.rows, 0) * inputs.scale_b(0, n % inputs.scale_b.cols);
}

bool is_aligned(const Placement& placement, bool transposed) {
  return placement.transposed == transposed && placement.step == 1 && placement.offset % 16 == 0 &&
         placement.gap % 16 == 0;
}

}  // namespace

ScaledInputs random_scaled_inputs(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, Random& random) {
  const auto code = [&](int64_t, int64_t) {
    return rounded(BITMILL_E4M3, random.real(-1, 1) * (random.one_in(8) ? 0.05 : 448));
  };
  const auto scale = [&](int64_t, int64_t) { return rounded(BITMILL_F32, random.real(1e-4, 4e-3)); };
  ScaledInputs inputs = make_inputs(shape, kind, dtype, code, scale);
  inputs.bias = random_values(dtype, 1, shape.n, random);
  return inputs;
}

ScaledInputs exact_scaled_inputs(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, Random& random) {
  const auto code = [&](int64_t, int64_t) { return random.integer(-2, 2); };
  const auto scale = [&](int64_t, int64_t) { return random.pick({0.5, 1.0, 2.0}); };
  ScaledInputs inputs = make_inputs(shape, kind, dtype, code, scale);
  inputs.bias = make_grid(1, shape.n, code);
  return inputs;
}

ScaledInputs int8_inputs(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, int64_t zero_points, Random& random) {
  const auto code = [&](int64_t, int64_t) { return random.integer(-128, 127); };
  const auto scale = [&](int64_t, int64_t) { return rounded(BITMILL_F32, random.real(1e-3, 1e-2)); };
  ScaledInputs inputs = make_inputs(shape, kind, dtype, code, scale);
  inputs.codes = BITMILL_I8;
  inputs.bias = random_values(dtype, 1, shape.n, random);
  if (zero_points == 0) return inputs;
  if (zero_points > 1) inputs.azp = make_grid(zero_points, 1, code);
  const double folded = zero_points == 1 ? -77 : 1;
  inputs.azp_adj = make_grid(1, shape.n, [&](int64_t, int64_t n) {
    double sum = 0;
    for (int64_t col = 0; col < shape.k; ++col) sum += folded * inputs.b(col, n);
    return sum;
  });
  return inputs;
}

Precision precision_of(const std::string& kernel, bool fast_accumulation) {
  return kernel.starts_with("wgmma/w8a8") || kernel == "cublaslt" ? Precision{13, 32, fast_accumulation} : Precision{};
}

Reference scaled_reference(const ScaledInputs& inputs, const Precision& precision) {
  const auto [rows, cols, k] = inputs.shape();
  // An instruction truncates its products, the accumulator and their sum, each by up to a step of the largest.
  const double truncations = (precision.instruction_cols + 2.0) * kBlock / precision.instruction_cols;
  const double block_error = truncations * std::ldexp(1, -precision.bits);
  const double roundoffs = 2.0 * blocks_in(k) + kScalingRoundoffs;
  const Values w = make_grid(cols, k, [&](int64_t n, int64_t col) { return inputs.b(col, n); });
  Reference result{{rows, cols}, {rows, cols}, {rows, cols}};
  for (int64_t m = 0; m < rows; ++m) {
    for (int64_t n = 0; n < cols; ++n) {
      double sum = 0, magnitude = 0, error = 0;
      for (int64_t block = 0; block < blocks_in(k); ++block) {
        double part = 0, part_magnitude = 0;
        for (int64_t col = block * kBlock; col < std::min(k, (block + 1) * kBlock); ++col) {
          part += inputs.a(m, col) * w(n, col);
          part_magnitude += std::abs(inputs.a(m, col) * w(n, col));
        }
        const double scale = scale_at(inputs, m, n, block);
        error += block_error * (std::abs(scale) * part_magnitude + (precision.over_all_k ? std::abs(sum) : 0));
        sum += scale * part;
        magnitude += std::abs(scale) * part_magnitude;
      }
      if (!inputs.azp_adj.empty()) {
        const double zero = inputs.azp.empty() ? 1 : inputs.azp(m, 0);
        const double taken = scale_at(inputs, m, n, 0) * zero * inputs.azp_adj(0, n);
        sum -= taken;
        magnitude += std::abs(taken);
      }
      const double bias = inputs.bias.empty() ? 0 : inputs.bias(0, n);
      error += roundoffs * (kRoundoff * (magnitude + std::abs(bias)) + kUnderflow);
      result.exact(m, n) = sum + bias;
      result.least(m, n) = rounded(inputs.dtype, sum + bias - error);
      result.most(m, n) = rounded(inputs.dtype, sum + bias + error);
    }
  }
  return result;
}

std::vector<bitmill_plan> scaled_plans(int device, const ScaledInputs& inputs, const ScaledCall& call) {
  const Shape shape = inputs.shape();
  if (device == BITMILL_CPU || shape.m * shape.n * shape.k == 0) return {sized<bitmill_plan>()};
  const char* floats = inputs.kind == ScaleKind::blocks ? "fp8-block" : "fp8-channel";
  return plans_for({.format = {inputs.codes == BITMILL_I8 ? "int8-channel" : floats},
                    .shape = shape,
                    .device = "cuda:" + std::to_string(device),
                    .schedule = call.schedule,
                    .dtype = inputs.dtype,
                    .operation = BITMILL_OPERATION_SCALED_MM,
                    .fast_accumulation = call.fast_accumulation,
                    .unaligned = !is_aligned(call.a, false) || !is_aligned(call.b, true)});
}

std::vector<ScaledCall> in_each_family(int device, const ScaledInputs& inputs, ScaledCall call) {
  if (inputs.a.cols == 0) return {call};
  std::vector<ScaledCall> calls;
  for (const std::string& family : families(device)) {
    call.schedule = family;
    if (calls.empty() || !scaled_plans(device, inputs, call).empty()) calls.push_back(call);
  }
  return calls;
}

ScaledProduct::ScaledProduct(int device, const ScaledInputs& inputs, const ScaledCall& call)
    : call(call),
      a(device, inputs.codes, inputs.a, call.a),
      b(device, inputs.codes, inputs.b, call.b),
      scale_a(device, BITMILL_F32, inputs.scale_a, call.scale_a),
      scale_b(device, BITMILL_F32, inputs.scale_b, call.scale_b),
      bias(device, inputs.bias_dtype != 0 ? inputs.bias_dtype : inputs.dtype, inputs.bias, call.bias),
      y(device, inputs.dtype, inputs.a.rows, inputs.b.cols, call.y),
      azp(device, BITMILL_I32, inputs.azp),
      azp_adj(device, BITMILL_I32, inputs.azp_adj) {}

bitmill_scaled_mm_options ScaledProduct::options(void* stream) const {
  auto options = sized<bitmill_scaled_mm_options>();
  options.bias = bias.optional();
  options.azp = azp.optional();
  options.azp_adj = azp_adj.optional();
  options.stream = stream;
  options.schedule = call.schedule.c_str();
  options.fast_accumulation = call.fast_accumulation ? 1 : 0;
  return options;
}

void ScaledProduct::launch(void* stream) const {
  const bitmill_scaled_mm_options given = options(stream);
  check(bitmill_scaled_mm(a.matrix(), b.matrix(), scale_a.matrix(), scale_b.matrix(), y.matrix(), &given));
}

Values ScaledProduct::run() const {
  launch();
  return y.read();
}

testing::AssertionResult scaled_passes(int device, const ScaledInputs& inputs, const ScaledCall& call) {
  const Values y = ScaledProduct(device, inputs, call).run();
  const bitmill_plan plan = scaled_plans(device, inputs, call).at(0);
  const auto [m, n, k] = inputs.shape();
  return within_bound(y, scaled_reference(inputs, precision_of(plan.kernel, call.fast_accumulation)))
         << "; M=" << m << " N=" << n << " K=" << k << ", scale kind " << static_cast<int>(inputs.kind) << ", "
         << name_of(inputs.dtype) << ", " << plan.schedule;
}

}  // namespace bitmill::tests
