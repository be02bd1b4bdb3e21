// The entry points of bitmill_matmul and of its workspace's size.
#include "abi/handles.hpp"
#include "abi/operands.hpp"
#include "abi/problem.hpp"
#include "families/cublaslt/family.hpp"
#include "ops/product.hpp"

namespace bitmill::abi {
namespace {

// Reads all of the call but its matrices.
plan::Problem read_call(const bitmill_weight& weight, bitmill_dtype dtype, const bitmill_matmul_options& options) {
  check_epsilon(options.norm_epsilon, options.norm_gamma);
  RouteFields fields = RouteFields::of(options);
  fields.has_static_scale = options.activation_scale != nullptr;
  plan::Problem problem = read_product(plan::Operation::matmul, weight, dtype, fields);
  read_fusions(problem, options.norm_gamma != nullptr, options.gate, options.gate_limit, options.residual != nullptr);
  problem.options.bias = options.bias != nullptr;
  return problem;
}

// Returns the one scale as a column, as if each token had it.
bitmill_matrix read_static_scale(plan::Problem& problem, const bitmill_matmul_options& options, int64_t m) {
  if (options.activations == BITMILL_ACTIVATIONS_AS_GIVEN) {
    reject("activation_scale is set, and only 8-bit activations have it; leave it out, or set activations");
  }
  if (options.activations != BITMILL_ACTIVATIONS_FP8 && options.activations != BITMILL_ACTIVATIONS_INT8) {
    reject("activation_scale serves all of x, and activations asks for computed scales; leave one out");
  }
  const bitmill_matrix& scale = checked_scale(options.activation_scale, "activation_scale");
  problem.options.x_scales = ActivationScales::given;
  return {scale.data, BITMILL_F32, scale.device, m, 1, 0, 0};
}

void matmul(const bitmill_matrix& x, const bitmill_weight& weight, const bitmill_matrix& y,
            const bitmill_matmul_options& options) {
  const bitmill_matrix packed = weight.bytes();
  check_places({{&packed, "the weight"}, {&x, "x"}}, {});
  check_x(x, weight.k(), weight.device);
  plan::Problem problem = read_call(weight, x.dtype, options);
  if (weight.device != BITMILL_CPU) check_gpu_dtype(problem, "x");
  plan::Operands on{.x = x,
                    .y = y,
                    .packed = {weight.data, weight.size()},
                    .bias = options.bias,
                    .gamma = options.norm_gamma,
                    .epsilon = static_cast<float>(options.norm_epsilon),
                    .workspace = options.workspace,
                    .workspace_bytes = options.workspace_bytes,
                    .stream = options.stream,
                    .pdl = options.no_dependent_launch == 0};
  const int sides = rows_per_output(problem.options.gate);
  const int64_t outputs = weight.layout.n / sides;
  problem.options.f32_output = is_f32(problem, y.dtype, "y");
  require_shape(y, "y", x.rows, outputs, sides == 1 ? "[M, N]" : "[M, N / 2]");
  check_like_x(options.bias, "bias", x, sides, outputs, sides == 1 ? "[1, N]" : "[2, N / 2]");
  check_like_x(options.norm_gamma, "norm_gamma", x, 1, x.cols, "[1, K]");
  on.residual = read_residual(problem, options.residual, y);
  if (options.activation_scale != nullptr) on.x_scales = read_static_scale(problem, options, x.rows);
  check_places({{&packed, "the weight"},
                {&x, "x"},
                {options.bias, "bias"},
                {options.activation_scale, "activation_scale"},
                {options.norm_gamma, "norm_gamma"},
                {unless_it_is(options.residual, y), "residual"}},
               {{&y, "y"}});
  ops::multiply(problem, on);
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_matmul(const bitmill_matrix* x, const bitmill_weight* weight, const bitmill_matrix* y,
                              const bitmill_matmul_options* options) {
  return abi::guarded([&] {
    const bitmill_matrix& input = checked_matrix(x, "x");
    const bitmill_weight& packed = abi::filled_weight(weight, "weight");
    const bitmill_matrix& output = checked_matrix(y, "y");
    abi::matmul(input, packed, output, abi::read_options(options));
  });
}

bitmill_status bitmill_matmul_workspace_bytes(const bitmill_weight* weight, int64_t max_m,
                                              const bitmill_matmul_options* options, size_t* bytes) {
  return abi::guarded([&] {
    const bitmill_weight& known = abi::required(weight, "weight");
    size_t& result = abi::required(bytes, "bytes");
    if (max_m < 0 || max_m > plan::kMaxTokens) reject("max_m is ", max_m, "; it must be from 0 to ", plan::kMaxTokens);
    bitmill_matmul_options given = abi::read_options(options);
    given.schedule = nullptr;
    given.fast_accumulation = 0;
    plan::Problem problem = abi::read_call(known, BITMILL_DEFAULT_DTYPE, given);
    problem.m = max_m;
    problem.aligned = given.unaligned == 0;
    result = ops::workspace_bytes(problem, known.device);
  });
}

bitmill_status bitmill_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes) {
  return bitmill_matmul_workspace_bytes(weight, max_m, nullptr, bytes);
}

bitmill_status bitmill_fp8_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes) {
  bitmill_matmul_options options{};
  options.size = sizeof(options);
  options.activations = BITMILL_ACTIVATIONS_FP8;
  return bitmill_matmul_workspace_bytes(weight, max_m, &options, bytes);
}

bitmill_status bitmill_use_cublaslt(int32_t device, int32_t use) {
  return abi::guarded([&] {
    if (device < 0) reject("device is ", device, "; pass a CUDA ordinal, from 0");
    families::cublaslt::use(device, use != 0);
  });
}
