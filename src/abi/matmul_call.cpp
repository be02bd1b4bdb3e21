#include "abi/matmul_call.hpp"

#include <limits>

#include "base/error.hpp"
#include "base/matrix.hpp"

namespace bitmill::api {
namespace {

void check_device(const bitmill_matrix& matrix, const char* name, const bitmill_weight& weight) {
  if (matrix.device != weight.device) {
    reject(name, " is on ", device_name(matrix.device), " and the weight is on ", device_name(weight.device),
           "; move one of them");
  }
}

void check_x(const bitmill_matrix& x, const bitmill_weight& weight) {
  check_device(x, "x", weight);
  const bool on_cpu = weight.device == BITMILL_CPU;
  if (x.dtype != BITMILL_F16 && x.dtype != BITMILL_BF16 && (x.dtype != BITMILL_F32 || !on_cpu)) {
    reject("x is ", dtype_name(x.dtype), "; convert it to float16", on_cpu ? ", bfloat16 or float32" : " or bfloat16");
  }
  if (x.cols != weight.k()) {
    reject("x has ", x.cols, " columns and the weight has K = ", weight.k(), "; x must be [M, K]");
  }
  if (x.rows > plan::kMaxTokens) reject("x has ", x.rows, " rows; split it into parts of at most ", plan::kMaxTokens);
}

// Accepts null.
void check_like_x(const bitmill_matrix* given, const char* name, int64_t rows, int64_t cols, const MatmulCall& call) {
  if (given == nullptr) return;
  const bitmill_matrix &matrix = checked_matrix(given, name), &x = call.tensors.x;
  check_device(matrix, name, call.weight);
  if (matrix.dtype != x.dtype) {
    reject(name, " is ", dtype_name(matrix.dtype), " and x is ", dtype_name(x.dtype), "; give both the same type");
  }
  if (matrix.rows != rows || matrix.cols != cols) {
    reject(name, " has shape [", matrix.rows, ", ", matrix.cols, "]; it must be [", rows, ", ", cols, "]");
  }
}

// Of two matrices of one shape and type.
bool are_the_same(const bitmill_matrix& a, const bitmill_matrix& b) {
  return a.data == b.data && (a.rows == 1 || a.row_stride == b.row_stride) &&
         (a.cols == 1 || a.col_stride == b.col_stride);
}

void check_output_is_apart(const bitmill_matrix& output, const char* name, const MatmulCall& call) {
  const auto check = [&](const bitmill_matrix* input, const char* input_name) {
    if (input == nullptr || !overlap(output, *input)) return;
    reject(name, " overlaps ", input_name, " in memory; give ", name, " memory of its own");
  };
  const bitmill_matrix weight = call.weight.bytes(), &y = call.tensors.y;
  const bitmill_matrix* residual = call.fusions.residual;
  check(&call.tensors.x, "x");
  check(&weight, "the weight");
  check(call.tensors.bias, "bias");
  check(call.options.activation_scale, "activation_scale");
  check(call.fusions.gamma, "norm_gamma");
  if (&output != &y) check(&y, "y");
  if (residual != nullptr && !are_the_same(*residual, y)) check(residual, "residual");
}

}  // namespace

Fusions read_fusions(const bitmill_matmul_options& options, const bitmill_weight& weight) {
  const double epsilon = options.norm_epsilon;
  if (!(epsilon >= 0 && epsilon <= std::numeric_limits<float>::max())) {
    reject("norm_epsilon is ", epsilon, "; pass 0 or a positive number, such as 1e-6");
  }
  if (epsilon != 0 && options.norm_gamma == nullptr) {
    reject("norm_epsilon is ", epsilon, " and norm_gamma is NULL; pass the norm's weights, or leave both out");
  }
  if (options.gate < BITMILL_GATE_NONE || options.gate > BITMILL_GATE_GELU_TANH) {
    reject("gate is ", options.gate, "; pass one of the BITMILL_GATE constants");
  }
  if (options.gate != BITMILL_GATE_NONE && weight.layout.n % 2 != 0) {
    reject("gate is set, and the weight has an odd N = ", weight.layout.n,
           "; join gate and up along BITMILL_ALTERNATING");
  }
  return {options.norm_gamma, static_cast<float>(epsilon), static_cast<Gate>(options.gate), options.residual};
}

MatmulCall checked_call(const bitmill_matrix& x, const bitmill_weight& weight, const bitmill_matrix& y,
                        const bitmill_matmul_options& options) {
  check_x(x, weight);
  MatmulCall call{.weight = weight,
                  .options = options,
                  .tensors = {weight.data, x, options.bias, y, options.workspace, options.no_dependent_launch == 0},
                  .fusions = read_fusions(options, weight),
                  .fp8 = {},
                  .forced = {}};
  const int sides = rows_per_output(call.fusions.gate);
  const int64_t outputs = weight.layout.n / sides;
  check_like_x(&y, "y", x.rows, outputs, call);
  check_writable(y, "y");
  check_like_x(options.bias, "bias", sides, outputs, call);
  check_like_x(options.norm_gamma, "norm_gamma", 1, x.cols, call);
  check_like_x(options.residual, "residual", x.rows, outputs, call);
  call.fp8 = read_activations(weight.layout, options.activations, options.activation_scale, options.fast_accumulation);
  if (options.activation_scale != nullptr) check_device(*options.activation_scale, "activation_scale", weight);
  check_output_is_apart(call.tensors.y, "y", call);
  check_workspace(call, plan::kMaxWorkspaceBytes);
  call.forced = plan::parse_schedule(options.schedule != nullptr ? options.schedule : "");
  if (weight.device == BITMILL_CPU && call.forced != plan::Schedule{}) {
    reject("schedule is \"", options.schedule, "\" and the weight is on the CPU, which has none; leave it out");
  }
  return call;
}

void check_workspace(const MatmulCall& call, size_t bytes) {
  const bitmill_matmul_options& options = call.options;
  if (options.workspace_bytes == 0) return;
  if (options.workspace == nullptr) {
    reject("workspace is NULL and workspace_bytes is ", options.workspace_bytes, "; pass the memory, or 0 bytes");
  }
  if (reinterpret_cast<uintptr_t>(options.workspace) % kernels::kVectorBytes != 0) {
    reject("workspace is at ", options.workspace, "; it must be 16-byte aligned");
  }
  const size_t used = std::min(options.workspace_bytes, bytes);
  check_output_is_apart(byte_range(options.workspace, used, call.weight.device), "workspace", call);
}

}  // namespace bitmill::api
