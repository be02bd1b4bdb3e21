#include "abi/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "abi/expert_fields.hpp"
#include "abi/handles.hpp"
#include "base/words.hpp"
#include "cuda/gpu.hpp"
#include "device/tensors.hpp"
#include "families/cublaslt/family.hpp"
#include "format/elements.hpp"
#include "plan/plan.hpp"

namespace bitmill::abi {
namespace {

void read_activations(plan::Problem& problem, const RouteFields& fields) {
  const Layout& layout = problem.layout();
  if (fields.activations == BITMILL_ACTIVATIONS_AS_GIVEN) {
    if (fields.fast_accumulation == 0) return;
    reject(
        "fast_accumulation is set, and only scaled_mm and FP8 activations have it; leave it out, or set activations");
  }
  if (fields.activations < BITMILL_ACTIVATIONS_FP8 || fields.activations > BITMILL_ACTIVATIONS_INT8_PER_TOKEN) {
    reject("activations is ", fields.activations, "; pass one of the BITMILL_ACTIVATIONS constants");
  }
  const bool has_fp8_groups = layout.format.codes == Codes::e4m3 && layout.format.group != 0;
  const bool per_group = fields.activations == BITMILL_ACTIVATIONS_FP8_PER_128 ||
                         (fields.activations == BITMILL_ACTIVATIONS_FP8 && has_fp8_groups && !fields.has_static_scale);
  plan::Options& options = problem.options;
  options.x_scales = per_group ? ActivationScales::per_group : ActivationScales::per_token;
  options.blocks_on_cpu = fields.activations == BITMILL_ACTIVATIONS_INT8 && !fields.has_static_scale;
  options.a8 = fields.activations >= BITMILL_ACTIVATIONS_INT8 ? plan::A8::integers
                                                              : plan::fp8_of(per_group, fields.fast_accumulation != 0);
  check_takes_codes(layout.format, options.x_codes());
}

void only_for_matmul(bool is_set, const char* name) {
  if (is_set) reject(name, " is set, and only matmul has it; leave it out");
}

// Whether cuBLASLt could take contiguous tensors.
bool suits_cublaslt(const plan::Problem& problem) {
  const Layout& layout = problem.layout();
  const int64_t row_bytes = layout.n * dtype_bytes(problem.options.f32_output ? BITMILL_F32 : problem.dtype);
  if (!problem.options.finishes() && problem.m > 1 && row_bytes % kernels::kVectorBytes != 0) return false;
  if (problem.operation == plan::Operation::matmul || layout.format.sharing == Sharing::tensor) return true;
  return problem.device->capability == 90 && (problem.options.a8 != plan::A8::grouped || problem.m % 4 == 0);
}

}  // namespace

int ordinal_in(std::string_view name) {
  constexpr std::string_view kPrefix = "cuda:";
  return name.starts_with(kPrefix) ? parse_int(name.substr(kPrefix.size())).value_or(-1) : -1;
}

const plan::Device& read_device(std::string_view name) {
  const int ordinal = ordinal_in(name);
  return ordinal >= 0 ? gpu::describe(ordinal) : plan::named_device(name);
}

plan::Problem read_product(plan::Operation operation, const Storage& weight, bitmill_dtype dtype,
                           const RouteFields& fields) {
  plan::Problem problem{.weight = weight,
                        .dtype = dtype != BITMILL_DEFAULT_DTYPE ? dtype : plan::usual_dtype(weight.layout.format)};
  problem.options.forced = plan::parse_schedule(fields.schedule);
  if (operation == plan::Operation::matmul) {
    problem.options.invariant = fields.invariant != 0;
    read_activations(problem, fields);
    return problem;
  }
  only_for_matmul(fields.invariant != 0, "invariant");
  only_for_matmul(fields.activations != 0, "activations");
  only_for_matmul(weight.gathers(), "gathered_k");
  return plan::as_scaled_mm(problem, fields.fast_accumulation != 0);
}

Gate read_gate(int64_t gate, const char* name) {
  if (gate < BITMILL_GATE_NONE || gate > BITMILL_GATE_GPT_OSS)
    reject(name, " is ", gate, "; pass one of the BITMILL_GATE constants");
  return static_cast<Gate>(gate);
}

float read_limit(double limit, const char* name) {
  if (!(limit == 0 || limit >= std::numeric_limits<float>::min())) {
    reject(name, " is ", limit, "; pass a positive number, such as 7, or 0 for none");
  }
  return limit != 0 && limit < std::numeric_limits<float>::max() ? static_cast<float>(limit) : HUGE_VALF;
}

void read_fusions(plan::Problem& problem, bool norm, int64_t gate, double gate_limit, bool residual) {
  problem.options.gate = read_gate(gate, "gate");
  problem.options.gate_limit = read_limit(gate_limit, "gate_limit");
  if (gate == BITMILL_GATE_NONE && gate_limit != 0) {
    reject("gate_limit is ", gate_limit, ", and there is no gate; set gate, or leave the limit out");
  }
  if (gate != BITMILL_GATE_NONE && problem.layout().n % 2 != 0) {
    reject("gate is set, and the weight has an odd N = ", problem.layout().n,
           "; join gate and up along BITMILL_ALTERNATING");
  }
  problem.options.norm = norm;
  problem.options.residual = residual;
  only_for_matmul(problem.operation != plan::Operation::matmul && problem.options.has_fusions(),
                  "a norm, a gate or a residual");
}

void check_gpu_dtype(const plan::Problem& problem, const char* name) {
  const Format& format = problem.layout().format;
  if (problem.dtype != BITMILL_F16 && problem.dtype != BITMILL_BF16) {
    reject(name, " is ", dtype_name(problem.dtype), "; GPU kernels take float16 or bfloat16");
  }
  if (format.is_dense() && problem.dtype != plan::usual_dtype(format)) {
    reject(name, " is ", dtype_name(problem.dtype), " and the weight is ", format_name(format),
           "; on a GPU a dense weight must have x's type, so convert one of them");
  }
}

bool is_f32(const plan::Problem& problem, bitmill_dtype dtype, const char* name) {
  if (dtype != BITMILL_F32 && dtype != problem.dtype) {
    reject(name, " is ", dtype_name(dtype), " and x is ", dtype_name(problem.dtype),
           "; give it the same type, or float32");
  }
  return dtype == BITMILL_F32;
}

void check_size(const bitmill_matrix& matrix, const char* name) {
  if (std::max(matrix.rows, matrix.cols) <= plan::kMaxTokens) return;
  reject(name, " has shape [", matrix.rows, ", ", matrix.cols, "]; split it into parts with sides of at most ",
         plan::kMaxTokens);
}

const bitmill_matrix& checked_scale(const bitmill_matrix* scale, const char* name) {
  check_dtype(checked_matrix(scale, name), name, {BITMILL_F32});
  require_shape(*scale, name, 1, 1, "one value");
  return *scale;
}

plan::Problem read_problem(const bitmill_problem& given) {
  if (given.m < 1 || given.m > plan::kMaxTokens)
    reject("m is ", given.m, "; a plan needs from 1 to ", plan::kMaxTokens, " tokens");
  if (given.operation < BITMILL_OPERATION_MATMUL || given.operation > BITMILL_OPERATION_EXPERTS_DOWN) {
    reject("operation is ", given.operation, "; pass one of the BITMILL_OPERATION constants");
  }
  const bool is_scaled = given.operation == BITMILL_OPERATION_SCALED_MM;
  plan::Problem problem = read_product(is_scaled ? plan::Operation::scaled_mm : plan::Operation::matmul,
                                       read_spec(given.weight, "problem->weight"), given.dtype, RouteFields::of(given));
  check_gpu_dtype(problem, "dtype");
  read_fusions(problem, given.norm != 0, given.gate, given.gate_limit, given.residual != 0);
  problem.options.f32_output = given.out_dtype != BITMILL_DEFAULT_DTYPE &&
                               is_f32(problem, static_cast<bitmill_dtype>(given.out_dtype), "out_dtype");
  const std::string_view device = &required(given.device, "problem->device");
  problem.m = given.m;
  problem.device = &read_device(device);
  if (given.operation >= BITMILL_OPERATION_EXPERTS_UP) {
    problem.aligned = given.unaligned == 0;
    return ExpertFields::of(given).product(problem, given.operation == BITMILL_OPERATION_EXPERTS_UP);
  }
  ExpertFields::of(given).check_unset();
  problem.gamma_aligned = problem.options.norm && problem.weight.k() % kernels::kVectorCols == 0;
  problem.aligned =
      problem.aligned && given.unaligned == 0 && (given.m == 1 || problem.weight.k() % kernels::kVectorCols == 0);
  plan::share_workspace(problem, given.workspace_bytes);
  problem.cublaslt = suits_cublaslt(problem) ? families::cublaslt::state_on(ordinal_in(device)) : plan::Cublaslt::unfit;
  return problem;
}

}  // namespace bitmill::abi
