// bitmill_scaled_mm: check the call, then hand it to the CPU or plan it and launch.
#include <optional>

#include "abi/boundary.hpp"
#include "abi/routes.hpp"
#include "abi/w8a8.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "cpu/w8a8.hpp"
#include "cuda/gpu.hpp"
#include "format/elements.hpp"
#include "plan/cublaslt_plans.hpp"
#include "plan/launches.hpp"
#include "plan/scaled_planner.hpp"

namespace bitmill::api {
namespace {

bitmill_matrix read_codes(const bitmill_matrix* given, const char* name) {
  bitmill_matrix codes = checked_matrix(given, name);
  check_dtype(codes, name, {BITMILL_E4M3, BITMILL_U8});
  check_size(codes, name);
  codes.dtype = BITMILL_E4M3;
  return codes;
}

bool has_shape(const bitmill_matrix& matrix, int64_t rows, int64_t cols) {
  return matrix.rows == rows && matrix.cols == cols;
}

// Scales as a column of `count`, if they are a single one, or a row or a column of that many.
std::optional<bitmill_matrix> as_column(bitmill_matrix scales, int64_t count) {
  if (has_shape(scales, 1, 1)) return bitmill_matrix{scales.data, scales.dtype, scales.device, count, 1, 0, 0};
  if (has_shape(scales, 1, count)) return transposed(scales);
  if (has_shape(scales, count, 1)) return scales;
  return std::nullopt;
}

// The kind follows from both shapes together. On its own, a scale_b of [cdiv(K, 128), 1] could be one per output.
void read_scales(const bitmill_matrix& scale_a, const bitmill_matrix& scale_b, ScaledOperands& operands) {
  check_dtype(scale_a, "scale_a", {BITMILL_F32});
  check_dtype(scale_b, "scale_b", {BITMILL_F32});
  const int64_t m = operands.a.rows, n = operands.w.rows;
  const int64_t k_blocks = cdiv(operands.a.cols, kBlockSide), n_blocks = cdiv(n, kBlockSide);
  const auto per_token = as_column(scale_a, m), per_output = as_column(scale_b, n);
  operands.block_scales = !per_token || !per_output;
  if (operands.block_scales && !(has_shape(scale_a, m, k_blocks) && has_shape(scale_b, k_blocks, n_blocks))) {
    reject("scale_a has shape [", scale_a.rows, ", ", scale_a.cols, "] and scale_b has shape [", scale_b.rows, ", ",
           scale_b.cols, "]; pass 1 or M = ", m, " values and 1 or N = ", n, " values, or block scales of [", m, ", ",
           k_blocks, "] and [", k_blocks, ", ", n_blocks, "]");
  }
  operands.a_scales = operands.block_scales ? scale_a : *per_token;
  operands.w_scales = operands.block_scales ? transposed(scale_b) : *per_output;
}

void check_output(const ScaledOperands& operands) {
  const bitmill_matrix& y = operands.y;
  check_dtype(y, "y", {BITMILL_F16, BITMILL_BF16});
  require_shape(y, "y", operands.a.rows, operands.w.rows, "[M, N]");
  if (operands.bias == nullptr) return;
  const bitmill_matrix& bias = checked_matrix(operands.bias, "bias");
  if (bias.dtype != y.dtype) {
    reject("bias is ", dtype_name(bias.dtype), " and y is ", dtype_name(y.dtype), "; give both the same type");
  }
  require_shape(bias, "bias", 1, y.cols, "[1, N]");
}

// As run_plans takes it.
bool launch_one_plan(const ScaledOperands& operands, const bitmill_scaled_mm_options& options,
                     const plan::ScaledProblem& problem, const plan::Plan& plan, const Turn& turn) {
  const int device = operands.y.device;
  if (plan.schedule.cublaslt != 1) {
    kernels::Launch launch = plan::scaled_launch(problem, plan, operands);
    if (turn.follows_tiles) launch.run_beside_previous();
    launch_w8a8(device, launch, options.no_dependent_launch == 0, options.stream);
    return true;
  }
  if (problem.forced.cublaslt != 1 && !has_cublaslt(device)) return false;  // a published rule needs no switch
  const gpu::CublasltProduct product{operands.a,    operands.w, operands.y,
                                     operands.bias, &operands,  problem.fast_accumulation};
  // Asked again, because a body's or a remainder's scales lie differently from the whole call's.
  return plan::fits_cublaslt(operands, *problem.device) && gpu::launch_cublaslt(device, product, options.stream);
}

void launch_on_gpu(const ScaledOperands& operands, const bitmill_scaled_mm_options& options,
                   const plan::Schedule& forced) {
  const plan::Device& device = gpu::describe(operands.y.device);
  const int64_t k = operands.a.cols;
  const bool whole_vectors = k > 0 && k % kernels::kVectorBytes == 0;
  const plan::ScaledProblem problem{
      .m = operands.a.rows,
      .n = operands.w.rows,
      .k = k,
      .block_scales = operands.block_scales,
      .tensor_scales = operands.has_tensor_scales(),
      .output = plan::activations_of(operands.y.dtype),
      .has_boxes = whole_vectors && plan::has_boxes(operands.a, 1) && plan::has_boxes(operands.w, 1),
      .fast_accumulation = options.fast_accumulation != 0,
      .device = &device,
      .forced = forced,
      .cublaslt = plan::fits_cublaslt(operands, device) ? cublaslt_on(operands.y.device) : plan::Cublaslt::unfit};
  run_plans(problem, select::route(problem),
            [&](const plan::ScaledProblem& body, const plan::Plan& plan, const Turn& turn) {
              ScaledOperands some = operands;
              for (bitmill_matrix* matrix : {&some.a, &some.a_scales, &some.y}) {
                *matrix = some_rows(*matrix, turn.first_token, body.m);
              }
              return launch_one_plan(some, options, body, plan, turn);
            });
}

void scaled_mm(const ScaledOperands& operands, const bitmill_scaled_mm_options& options) {
  const bool on_cpu = operands.y.device == BITMILL_CPU;
  const plan::Schedule forced = plan::parse_schedule(options.schedule != nullptr ? options.schedule : "");
  if (on_cpu && forced != plan::Schedule{}) {
    reject("schedule is \"", options.schedule, "\" and the tensors are on the CPU, which has none; leave it out");
  }
  if (operands.y.rows == 0 || operands.y.cols == 0) return;
  if (on_cpu) {
    cpu::scaled_mm(operands);
  } else {
    launch_on_gpu(operands, options, forced);
  }
}

}  // namespace
}  // namespace bitmill::api

bitmill_status bitmill_scaled_mm(const bitmill_matrix* a, const bitmill_matrix* b, const bitmill_matrix* scale_a,
                                 const bitmill_matrix* scale_b, const bitmill_matrix* y,
                                 const bitmill_scaled_mm_options* options) {
  using namespace bitmill;
  return api::guarded([&] {
    const auto given = options != nullptr ? api::read_sized(options, "options") : bitmill_scaled_mm_options{};
    ScaledOperands operands{};
    operands.a = api::read_codes(a, "a");
    operands.w = transposed(api::read_codes(b, "b"));
    if (b->rows != a->cols) {
      reject("b has shape [", b->rows, ", ", b->cols, "] and a has K = ", a->cols,
             "; b must be [K, N], the transpose of a weight");
    }
    api::read_scales(checked_matrix(scale_a, "scale_a"), checked_matrix(scale_b, "scale_b"), operands);
    operands.bias = given.bias;
    operands.y = checked_matrix(y, "y");
    api::check_output(operands);
    api::check_places({{a, "a"}, {b, "b"}, {scale_a, "scale_a"}, {scale_b, "scale_b"}, {given.bias, "bias"}},
                      {{y, "y"}});
    api::scaled_mm(operands, given);
  });
}
