// bitmill_matmul on a GPU: share out the workspace, find the route, and launch each step.
//
//   x --> normalize --> gather --> quantize --> multiply --> finish --> y
//
// A call takes only the steps that it needs, and the product's kernel may do the first and the last itself.
#include "abi/matmul_call.hpp"
#include "abi/matmul_launches.hpp"
#include "abi/routes.hpp"
#include "cuda/gpu.hpp"
#include "plan/cublaslt_plans.hpp"
#include "plan/fusion_launches.hpp"
#include "plan/gather_launch.hpp"

namespace bitmill::api {
namespace {

// Where each step's result starts in the workspace. The normalized x comes first, and the plan gets what is left.
// Fusions have their room on every route, so that a workspace which serves one call serves all smaller ones.
struct Offsets {
  size_t gathered, quantized, product, rest;

  Offsets(const bitmill_weight& weight, int64_t m, const Fusions& fusions, bool fp8, bool invariant)
      : gathered(fusions.normalizes() || invariant ? plan::staged_bytes(m, weight.k()) : 0),
        quantized(gathered + plan::gathered_bytes(weight, m)),
        product(quantized + (fp8 ? Fp8Activations::bytes(m, weight.layout.k) : 0)),
        rest(product + (fusions.finishes() ? plan::staged_bytes(m, weight.layout.n) : 0)) {}
};

void check_room(const MatmulCall& call, const Offsets& offsets) {
  const size_t bytes = call.options.workspace_bytes;
  if (bytes >= offsets.rest) return;
  const auto refuse = [&](const char* who_needs, const char* sizing_call) {
    reject("workspace_bytes is ", bytes, ", and ", who_needs, " ", offsets.rest,
           " for this x; size the workspace with ", sizing_call);
  };
  if (offsets.gathered > 0 || call.fusions.finishes()) refuse("these options need", "bitmill_matmul_workspace_bytes");
  if (call.fp8) refuse("FP8 activations need", "bitmill_fp8_workspace_bytes");
  refuse("a gathered weight needs", "bitmill_workspace_bytes");
}

// The tensors of a product that leaves the rest to the finish kernel. It keeps an ungated bias, which may bring a sum
// back into fp16's range.
plan::Call bare_product(plan::Call tensors, const MatmulCall& call, void* staging) {
  if (!call.fusions.finishes()) return tensors;
  tensors.y = plan::staged(tensors.y, call.weight.layout.n, staging);
  if (call.fusions.gate != Gate::none) tensors.bias = nullptr;
  return tensors;
}

plan::Problem problem_of(const MatmulCall& call, const Offsets& offsets) {
  const plan::Call& tensors = call.tensors;
  const int device = call.weight.device;
  const plan::Call product = bare_product(tensors, call, nullptr);  // the workspace is checked later
  const bool wants_one_launch = (call.fusions.normalizes() || call.fusions.finishes()) &&
                                tensors.x.rows <= kernels::kNarrowTokens &&
                                !kernels::kDecoders[kernels::decoder_index(call.weight.layout)].is_heavy();
  return {.layout = call.weight.layout,
          .m = tensors.x.rows,
          .activations = plan::activations_of(tensors.x.dtype),
          .device = &gpu::describe(device),
          .workspace_bytes = call.options.workspace_bytes - offsets.rest,
          .forced = call.forced,
          .x_has_boxes = offsets.product > 0 || plan::has_boxes(tensors.x, sizeof(uint16_t)),
          .cublaslt = plan::fits_cublaslt(product.bias, product.y) ? cublaslt_on(device) : plan::Cublaslt::unfit,
          .fp8 = call.fp8 ? std::optional(call.fp8->summing) : std::nullopt,
          .invariant = call.options.invariant != 0,
          .wants_one_launch = wants_one_launch};
}

}  // namespace

void run_on_gpu(const MatmulCall& call) {
  const bitmill_weight& weight = call.weight;
  const Fusions& fusions = call.fusions;
  const Offsets offsets(weight, call.tensors.x.rows, fusions, call.fp8.has_value(), call.options.invariant != 0);
  check_room(call, offsets);
  const plan::Problem problem = problem_of(call, offsets);
  const plan::Plan plan = select::route(problem);
  if (offsets.rest + plan.geometry.workspace_bytes > 0) {
    gpu::check_pointer(weight.device, call.tensors.workspace, "workspace");
    check_workspace(call, offsets.rest + std::max(plan.geometry.workspace_bytes, plan::kMaxWorkspaceBytes));
  }

  auto* const workspace = static_cast<std::byte*>(call.tensors.workspace);
  GpuCall on{weight.device, call.options.stream, call.tensors, call.fp8, workspace + offsets.quantized, {}};
  on.call.workspace = workspace + offsets.rest;
  const auto launch = [&](const kernels::Launch& step) {
    launch_dependent(on.device, step, on.call.dependent_launch, on.stream);
  };

  const bool lacks_boxes = problem.invariant && plan.schedule.tile == 1 && !weight.gathers() && !call.fp8 &&
                           !plan::has_boxes(on.call.x, sizeof(uint16_t));
  if (fusions.normalizes() && !weight.gathers() && plan::can_fuse_norm(problem, plan, *fusions.gamma)) {
    on.fused = fusions;
  } else if (fusions.normalizes() || lacks_boxes) {
    on.call.x = plan::staged(on.call.x, weight.k(), workspace);
    launch(plan::normalize_launch(call.tensors.x, fusions, on.call.x));
  }
  if (weight.gathers()) {
    launch(plan::gather_launch(weight, weight.data, on.call.x, workspace + offsets.gathered, *problem.device));
    on.call.x = plan::gathered_x(weight, on.call.x, workspace + offsets.gathered);
  }
  if (!fusions.finishes() || on.fused.finishes()) return launch_matmul(on, problem, plan);
  if (launch_finishing(on, problem, plan, fusions)) return;
  on.call = bare_product(on.call, call, workspace + offsets.product);
  launch_matmul(on, problem, plan);
  launch(plan::finish_launch(on.call.y, call.tensors, fusions));
}

size_t most_workspace_bytes(const bitmill_weight& weight, int64_t max_m, const Fusions& fusions, bool fp8,
                            bool invariant) {
  const size_t steps = Offsets(weight, max_m, fusions, fp8, invariant).rest;
  if (invariant) return steps;
  const plan::Device& device = gpu::describe(weight.device);
  const plan::Cublaslt cublaslt = cublaslt_on(weight.device);
  const bool copies = select::may_copy_weight(weight.layout, device, max_m, cublaslt, fp8);
  return steps + std::max(plan::workspace_bytes(weight.layout, device, max_m, cublaslt),
                          copies ? plan::dense_copy_bytes(weight.layout) : 0);
}

}  // namespace bitmill::api
