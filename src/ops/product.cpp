#include "ops/product.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "cpu/cpu.hpp"
#include "families/common.hpp"
#include "families/cublaslt/family.hpp"
#include "plan/cache.hpp"
#include "plan/planner.hpp"
#include "select/selector.hpp"
#include "steps/steps.hpp"

namespace bitmill::ops {
namespace {

using plan::Operands;
using plan::Operation;
using plan::Problem;

// There is no weight whose creation could load these kernels, so the first call on a GPU does. Loading is allowed under
// graph capture, and threads that race here only repeat each other's work.
void load_unpacked_kernels(int device) {
  static std::atomic<uint64_t> loaded_on = 0;
  gpu::describe(device);
  if ((loaded_on.load() >> device & 1) != 0) return;
  load_kernels(device, Operation::scaled_mm, plan::unpacked_weight(Sharing::row, 0, 0).layout);
  loaded_on |= uint64_t{1} << device;
}

void check_workspace(const Operands& on, size_t used) {
  if (on.workspace_bytes == 0) return;
  const bitmill_matrix workspace = checked_workspace(on, used);
  const bitmill_matrix weight = byte_range(on.packed.data(), on.packed.size(), on.device());
  check_apart({&workspace, "workspace"}, {{&on.x, "x"},
                                          {&weight, "the weight"},
                                          {on.bias, "bias"},
                                          {&on.x_scales, "activation_scale"},
                                          {on.gamma, "norm_gamma"},
                                          {&on.y, "y"},
                                          {&on.residual, "residual"}});
}

void describe_tensors(Problem& problem, const Operands& on) {
  using families::suits_tma;
  problem.device = &gpu::describe(on.device());
  problem.aligned = suits_tma(on.x);
  if (problem.operation == Operation::scaled_mm) {
    problem.aligned = problem.aligned && suits_tma(on.w) && on.x.cols > 0 && on.x.cols % kernels::kVectorBytes == 0;
  }
  const size_t staged = plan::share_workspace(problem, on.workspace_bytes);
  if (on.workspace_bytes < staged) {
    reject("the workspace's size is ", on.workspace_bytes, ", and this weight and these options need ", staged,
           " bytes for this x; size the workspace with bitmill_matmul_workspace_bytes, or in Python with "
           "bitmill.workspace_bytes");
  }
  problem.gamma_aligned = problem.options.norm && families::matrix_of(*on.gamma).vector_cols == on.gamma->cols;
  problem.cublaslt =
      families::cublaslt::fits(problem, on) ? families::cublaslt::state_on(on.device()) : plan::Cublaslt::unfit;
}

// A repeated problem costs one lookup.
std::shared_ptr<const plan::Plan> plan_for(const Problem& problem) {
  static auto& cache =
      *new plan::Cache<std::shared_ptr<const plan::Plan>>;  // never destroyed: calls may come from exit handlers
  const auto make = [](const Problem& unknown) {
    return std::make_shared<const plan::Plan>(make_plan(unknown, select::route(unknown)));
  };
  // The version is read first, so that a plan is never filed under newer settings than its own.
  return cache.find_or_make(problem, make, select::settings_version());
}

bool start(const plan::Step& step, const plan::Plan& plan, const Operands& whole) {
  Operands on = whole.some_tokens(step.first_token, step.tokens);
  if (step.x) on.x = step.x->in(whole.workspace, whole.device());
  if (step.x_scales) on.x_scales = step.x_scales->in(whole.workspace, whole.device());
  if (step.y) on.y = step.y->in(whole.workspace, whole.device());
  on.workspace = static_cast<std::byte*>(whole.workspace) + plan.scratch_offset;
  on.overlaps = step.overlaps;
  return step.start(step.launch, on);
}

void run_plan(Problem& problem, const Operands& on) {
  const std::shared_ptr<const plan::Plan> plan = plan_for(problem);
  check_workspace(on, plan->scratch_offset + plan->scratch_bytes);
  for (const plan::Step& step : plan->steps) {
    if (start(step, *plan, on)) continue;
    if (problem.options.forced.cublaslt == 1) {
      fail(BITMILL_UNSUPPORTED, "the installed cuBLASLt has no kernel for this call; leave cublaslt=1 out");
    }
    // The tokens before this step's are done, and our own kernels take the rest.
    problem = step.first_token > 0 ? plan::remainder_of(problem, step.first_token) : problem;
    problem.cublaslt = plan::Cublaslt::unfit;
    return run_plan(problem, on.some_tokens(step.first_token, problem.m));
  }
}

}  // namespace

// A caller may pass a whole pool, with the operands in it. So only the part that is used need be apart from them.
bitmill_matrix checked_workspace(const Operands& on, size_t used) {
  constexpr size_t kLeastChecked = size_t{8} << 20;  // so that a mistake shows on every route
  if (on.workspace == nullptr) {
    reject("workspace is NULL and workspace_bytes is ", on.workspace_bytes, "; pass the memory, or 0 bytes");
  }
  if (reinterpret_cast<uintptr_t>(on.workspace) % kernels::kVectorBytes != 0) {
    reject("workspace is at ", on.workspace, "; it must be 16-byte aligned");
  }
  if (used > 0) gpu::check_pointer(on.device(), on.workspace, "workspace");
  return byte_range(on.workspace, std::min(on.workspace_bytes, std::max(used, kLeastChecked)), on.device());
}

void multiply(Problem problem, const Operands& operands) {
  problem.m = operands.y.rows;
  const bool on_cpu = operands.device() == BITMILL_CPU, is_empty = operands.y.rows == 0 || operands.y.cols == 0;
  if (on_cpu && problem.options.forced != plan::Schedule{}) {
    reject("schedule is \"", to_text(problem.options.forced),
           "\" and the call is on the CPU, which has none; leave it out");
  }
  if (on_cpu || is_empty) check_workspace(operands, 0);
  if (is_empty) return;
  if (on_cpu) return multiply_on_cpu(problem, operands);
  if (problem.operation == Operation::scaled_mm) load_unpacked_kernels(operands.device());
  describe_tensors(problem, operands);
  Operands on = operands;
  on.pdl = on.pdl && problem.device->has_dependent_launch();
  run_plan(problem, on);
}

void quantize_activations(const QuantizeOperands& operands, bool pdl, void* stream) {
  const bitmill_matrix& x = operands.x;
  if (x.rows == 0 || (x.cols == 0 && operands.kind != ActivationScales::per_token)) return;
  if (x.device == BITMILL_CPU) return cpu::quantize_activations(operands);
  load_unpacked_kernels(x.device);
  const plan::Step step =
      steps::quantize({x.rows, x.cols, x.dtype, operands.codes.dtype, operands.kind, operands.form});
  step.start(step.launch, {.x = x,
                           .y = operands.codes,
                           .x_scales = operands.scales,
                           .stream = stream,
                           .pdl = pdl && gpu::describe(x.device).has_dependent_launch()});
}

size_t workspace_bytes(Problem problem, int device) {
  if (device == BITMILL_CPU || problem.operation == Operation::scaled_mm) return 0;
  problem.device = &gpu::describe(device);
  problem.cublaslt = families::cublaslt::state_on(device);
  problem.aligned = problem.aligned && problem.weight.k() % kernels::kVectorCols == 0;
  problem.copies_x = problem.gains_by_copy();
  if (select::may_take_cublaslt(problem)) problem.options.forced.cublaslt = 1;
  return plan::Workspace(problem).staged_bytes() + plan::most_scratch(problem);
}

void load_kernels(int device, Operation operation, const Layout& layout) {
  const auto load = [&](const std::vector<kernels::Kernel>& list) {
    for (const kernels::Kernel& kernel : list) gpu::prepare(device, kernel);
  };
  for (const plan::Family* family : plan::all_families()) {
    if (family->operation == operation) load(family->kernels(layout, gpu::describe(device)));
  }
  load(steps::all_kernels());
  select::prepare();
}

}  // namespace bitmill::ops
