#include "abi/problem.hpp"

#include <charconv>

#include "abi/boundary.hpp"
#include "abi/fp8_activations.hpp"
#include "abi/routes.hpp"
#include "abi/weight.hpp"
#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "plan/gather_launch.hpp"

namespace bitmill::api {
namespace {

plan::Problem as_matmul(const bitmill_problem& given) {
  if (given.m < 1 || given.m > plan::kMaxTokens) {
    reject("m is ", given.m, "; a plan needs from 1 to ", plan::kMaxTokens, " tokens");
  }
  if (given.dtype != BITMILL_DEFAULT_DTYPE && given.dtype != BITMILL_F16 && given.dtype != BITMILL_BF16) {
    reject("dtype is ", dtype_name(given.dtype), "; GPU kernels take float16 or bfloat16");
  }
  const Storage storage = read_spec(given.weight, "problem->weight");
  const Layout& layout = storage.layout;
  const std::string_view device = &required(given.device, "problem->device");
  const int ordinal = ordinal_in(device);
  plan::Problem problem{
      .layout = layout,
      .m = given.m,
      .activations = plan::activations_of(given.dtype),
      .device = &read_device(device),
      .workspace_bytes = given.workspace_bytes,
      .forced = plan::parse_schedule(given.schedule != nullptr ? given.schedule : ""),
      .x_has_boxes = given.unaligned == 0 && (given.m == 1 || layout.k % kernels::kVectorCols == 0),
      .cublaslt = given.m == 1 || layout.n % kernels::kVectorCols == 0 ? cublaslt_on(ordinal) : plan::Cublaslt::unfit};
  if (given.invariant != 0) {
    if (given.operation != BITMILL_OPERATION_MATMUL) reject("invariant is set, and only matmul has it; leave it out");
    problem.invariant = problem.x_has_boxes = true;
  }
  if (storage.gathers()) {
    if (given.operation != BITMILL_OPERATION_MATMUL) reject("gathered_k is set, and only matmul has it; leave it 0");
    problem.x_has_boxes = true;
    problem.workspace_bytes -= std::min(problem.workspace_bytes, plan::gathered_bytes(storage, given.m));
  }
  if (given.operation != BITMILL_OPERATION_MATMUL) {
    if (given.activations != 0) reject("activations is ", given.activations, ", and only matmul has it; leave it out");
  } else if (const auto fp8 = read_activations(layout, given.activations, nullptr, given.fast_accumulation)) {
    problem.fp8 = fp8->summing;
    problem.x_has_boxes = true;
    problem.workspace_bytes -= std::min(problem.workspace_bytes, fp8_bytes(problem));
  }
  return problem;
}

plan::ScaledProblem as_scaled_mm(const plan::Problem& problem, const bitmill_problem& given) {
  const Layout& layout = problem.layout;
  const bool fills_vectors = !has_block_scales(layout) || problem.m % 4 == 0;  // with the scales of a
  const bool cublaslt_has_scales =
      layout.format.sharing == Sharing::tensor || (problem.device->capability == 90 && fills_vectors);
  return {.m = problem.m,
          .n = layout.n,
          .k = layout.k,
          .block_scales = has_block_scales(layout),
          .tensor_scales = layout.format.sharing == Sharing::tensor,
          .output = problem.activations,
          .has_boxes = given.unaligned == 0 && layout.k % kernels::kVectorBytes == 0,
          .fast_accumulation = given.fast_accumulation != 0,
          .device = problem.device,
          .forced = problem.forced,
          .cublaslt = cublaslt_has_scales ? problem.cublaslt : plan::Cublaslt::unfit};
}

}  // namespace

int ordinal_in(std::string_view name) {
  constexpr std::string_view kPrefix = "cuda:";
  int ordinal = -1;
  const char* end = name.data() + name.size();
  return name.starts_with(kPrefix) && std::from_chars(name.data() + kPrefix.size(), end, ordinal).ptr == end ? ordinal
                                                                                                             : -1;
}

const plan::Device& read_device(std::string_view name) {
  const int ordinal = ordinal_in(name);
  return ordinal >= 0 ? gpu::describe(ordinal) : plan::named_device(name);
}

select::AnyProblem read_problem(const bitmill_problem& given) {
  const plan::Problem problem = as_matmul(given);
  if (given.operation == BITMILL_OPERATION_SCALED_MM) return as_scaled_mm(problem, given);
  if (given.operation != BITMILL_OPERATION_MATMUL) {
    reject("operation is ", given.operation, "; pass BITMILL_OPERATION_MATMUL or BITMILL_OPERATION_SCALED_MM");
  }
  return problem;
}

size_t fp8_bytes(const plan::Problem& problem) {
  return problem.fp8 ? Fp8Activations::bytes(problem.m, problem.layout.k) : 0;
}

}  // namespace bitmill::api
