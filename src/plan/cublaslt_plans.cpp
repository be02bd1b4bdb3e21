#include "plan/cublaslt_plans.hpp"

#include "base/error.hpp"
#include "base/integers.hpp"
#include "plan/launches.hpp"

namespace bitmill::plan {
namespace {

constexpr const char* kOtherKeys = "cublaslt=1 takes no other key; leave them out";

bool has_other_keys(Schedule forced) {
  forced.cublaslt = forced.body = kFree;
  return !forced.is_open();
}

bool is_aligned(const bitmill_matrix& matrix) {
  return reinterpret_cast<uintptr_t>(matrix.data) % kernels::kVectorBytes == 0;
}

bool is_vector(const bitmill_matrix& column) {
  return is_aligned(column) && (column.rows == 1 || column.row_stride == 1);
}

// Of the data sheet's rates, from timings on an H100.
struct Shares {
  double tensor, memory;
};
constexpr Shares k16Bit{0.7, 0.9}, kFp8Rows{0.61, 0.64}, kFp8Fast{0.72, 0.68}, kFp8Blocks{0.63, 0.68};

Plan plan_for(const Device& device, const Shares& shares, double flops, double bytes, double other_cycles) {
  constexpr double kCallCycles = 6000, kOverlap = 3;
  const double tensor = flops / (device.sm_count * device.flops_per_cycle() * shares.tensor);
  const double memory = bytes / (memory_bytes_per_cycle(device) * shares.memory);
  Plan plan{.schedule = {.cublaslt = 1}, .geometry = {}, .cost = {}};
  plan.geometry.blocks_per_sm = 1;
  plan.cost = {(kCallCycles + other_cycles + soft_max(tensor, memory, kOverlap)) / device.clock_ghz * 1e-3,
               memory + other_cycles > tensor ? "memory" : "instructions"};
  return plan;
}

}  // namespace

int64_t dense_copy_pitch(const Layout& layout) { return round_up(layout.k, kernels::kVectorCols); }
size_t dense_copy_bytes(const Layout& layout) { return layout.n * dense_copy_pitch(layout) * sizeof(uint16_t); }

bool fits_cublaslt(const bitmill_matrix* bias, const bitmill_matrix& y) {
  return has_boxes(y, sizeof(uint16_t)) && (bias == nullptr || has_boxes(*bias, sizeof(uint16_t)));
}

bool fits_cublaslt(const ScaledOperands& operands, const Device& device) {
  const bitmill_matrix &a = operands.a_scales, &w = operands.w_scales;
  if (!fits_cublaslt(operands.bias, operands.y)) return false;
  if (operands.has_tensor_scales()) return is_aligned(a) && is_aligned(w);
  if (device.capability != 90 || !is_vector(a)) return false;
  if (!operands.block_scales) return is_vector(w);
  constexpr int64_t kVectorScales = kernels::kVectorBytes / sizeof(float);
  return operands.bias == nullptr && a.rows % kVectorScales == 0 && a.col_stride == a.rows && is_aligned(w) &&
         w.col_stride == 1 && w.row_stride == round_up(w.cols, kVectorScales);
}

// A copy in fp16 could lose small weights, which no plan may depend on.
bool allows_cublaslt(const Problem& problem) {
  return problem.cublaslt == Cublaslt::weighed && problem.activations == kernels::Activations::bf16;
}

bool allows_cublaslt(const ScaledProblem& problem) { return problem.cublaslt == Cublaslt::weighed; }

// Tile kernels are as fast with no copy.
bool weighs_cublaslt(const Problem& problem) {
  return allows_cublaslt(problem) && problem.forced.cublaslt == kFree && problem.forced.is_open() &&
         !problem.device->has_warpgroups && problem.m > kernels::kWarpShapes.back().tokens;
}

bool weighs_cublaslt(const ScaledProblem& problem) {
  return allows_cublaslt(problem) && problem.forced.cublaslt == kFree && problem.forced.is_open();
}

std::string visit_cublaslt_plan(const Problem& problem, const VisitPlan& visit) {
  const Layout& layout = problem.layout;
  const size_t bytes = dense_copy_bytes(layout);
  if (has_other_keys(problem.forced)) return kOtherKeys;
  if (problem.cublaslt == Cublaslt::unfit || !problem.x_has_boxes) {
    return "cuBLASLt needs x, y and the bias to have contiguous rows that start at multiples of 16 bytes, and a kernel "
           "for the call; leave it out";
  }
  if (bytes > problem.workspace_bytes) {
    return text("the weight's 16-bit copy needs a workspace of ", bytes, " bytes",
                problem.fp8 ? " beside the FP8 activations" : "", ", and there are ", problem.workspace_bytes,
                "; pass one that is ", bytes - problem.workspace_bytes, " bytes larger");
  }
  const double copying = static_cast<double>(bytes + layout.bytes) / memory_bytes_per_cycle(*problem.device);
  const double flops = 2 * static_cast<double>(problem.m) * static_cast<double>(layout.n * layout.k);
  Plan plan = plan_for(*problem.device, k16Bit, flops, static_cast<double>(bytes), copying);
  plan.geometry.kernel = kernels::kDequantizeKernel;
  plan.geometry.workspace_bytes = bytes;
  visit(plan);
  return "";
}

std::string visit_cublaslt_plan(const ScaledProblem& problem, const VisitPlan& visit) {
  if (has_other_keys(problem.forced)) return kOtherKeys;
  if (problem.device->capability < 89) return "cuBLASLt multiplies FP8 from SM89 on; leave it out";
  if (problem.cublaslt == Cublaslt::unfit || !problem.has_boxes) {
    return "cuBLASLt needs a K that is a multiple of 16, contiguous and 16-byte aligned lines in all tensors, and two "
           "scales per tensor or, on SM90, two vectors or blocks in its own order. It must also be installed, and "
           "have a kernel for the call; leave it out";
  }
  const double weights = static_cast<double>(problem.n) * static_cast<double>(problem.k);
  const Shares& row_shares = problem.fast_accumulation ? kFp8Fast : kFp8Rows;
  visit(plan_for(*problem.device, problem.block_scales ? kFp8Blocks : row_shares,
                 static_cast<double>(problem.m) * weights, weights, 0));  // at twice the rate
  return "";
}

}  // namespace bitmill::plan
