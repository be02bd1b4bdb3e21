// The grouped W8A8 family: Hopper's FP8 tensor cores on experts and quantized x. grouped_kernel.cuh has a picture.
#include <algorithm>
#include <string>
#include <vector>

#include "families/grouped_pipeline.hpp"
#include "families/w8a8_wgmma/grouped_specs.hpp"
#include "families/wgmma/cost.hpp"
#include "steps/experts.hpp"

namespace bitmill::families::w8a8_wgmma {
namespace {

// Such as "grouped-w8a8/bf16/16x128".
kernels::Kernel grouped_kernel_for(const kernels::GroupedW8a8Spec& spec) {
  const kernels::WgmmaShape& shape = spec.w8a8.shape;
  return kernel_of(spec, text("grouped-w8a8/", name_of(spec.w8a8.output), "/16x", shape.tokens), shape.registers, true);
}

std::vector<kernels::Kernel> list_grouped_kernels(const Layout& layout, const Device& device) {
  std::vector<kernels::Kernel> list;
  for (const kernels::GroupedW8a8Spec& spec : kernels::kSpecs<kernels::GroupedW8a8Spec>) {
    if (device.has_wgmma && layout.format.codes == Codes::e4m3) list.push_back(grouped_kernel_for(spec));
  }
  return list;
}

Claim claim_grouped(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.fp8 == 1) return Claim::sole;
  const bool may_pay = problem.quantizes() && problem.m > kernels::kWgmmaShapes.front().tokens;
  return may_pay && forced.fp8 == kFree && forced.tile != 0 ? Claim::weighed : Claim::none;
}

Pipeline expert_pipeline(const Problem& problem) {
  const Layout& layout = problem.layout();
  return {.device = problem.device,
          .m = problem.m,
          .n = layout.n,
          .k_steps = cdiv(layout.k, kernels::kStageCols),
          .feeds_tma = true,
          .shapes = kernels::kGroupedW8a8Shapes,
          .token_bytes = kernels::kStageCols,
          .panel_bytes = kPanelRows * kernels::kStageCols,
          .other_bytes = static_cast<int>(kernels::stage_scale_bytes(true))};
}

void weigh_grouped(const Problem& problem, Search /*search*/, Checks& checks, const Weigh& weigh) {
  if (lacks_fp8_route(checks, problem)) return;
  for_each_grouped_schedule(problem, expert_pipeline(problem), problem.options.forced, [&](Schedule schedule) {
    schedule.fp8 = 1;
    return weigh(schedule);
  });
}

bool lay_out_experts(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  return lay_out_grouped(problem, expert_pipeline(problem), schedule, geometry, checks);
}

// A stage has four instructions, as the weight-only kernel's has on FP8 codes, so the same formulas fit.
Cost grouped_cost(const Problem& problem, const Candidate& candidate) {
  return wgmma::predict(problem, candidate, wgmma::kGroupedW8a8Coefficients);
}

std::vector<Step> grouped_steps(const Problem& problem, const Candidate& candidate) {
  const Pipeline pipeline = expert_pipeline(problem);
  const kernels::PipelineWork work = grouped_work(problem, pipeline, candidate);
  const auto spec = kernels::GroupedW8a8Spec::of(pipeline.shape(candidate.schedule), activations_of(problem.dtype));
  const kernels::Launch launch = launch_of(grouped_kernel_for(spec), candidate.geometry, work);
  return {step_of(launch, [=, width = candidate.schedule.tokens](const Operands& on) {
    kernels::GroupedW8a8Params params{{}, grouped_tensors(problem, width, on)};
    std::ranges::fill(params.maps, tensor_map(on.x, work.tokens));
    params.work = with_epilogue(work, problem.options, on);
    params.work.epilogue.bias = steps::first_bias(on);
    params.a_scales = strided<const float>(on.x_scales);
    params.weight = weight_params(problem.layout(), on);
    return params;
  })};
}

}  // namespace

extern const Family kGroupedFamily{.operation = Operation::experts,
                                   .persistent = true,
                                   .takes_codes = true,
                                   .kernels = list_grouped_kernels,
                                   .claim = claim_grouped,
                                   .for_each_schedule = weigh_grouped,
                                   .lay_out = lay_out_experts,
                                   .cost = grouped_cost,
                                   .steps = grouped_steps};

}  // namespace bitmill::families::w8a8_wgmma
