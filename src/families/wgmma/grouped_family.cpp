// The grouped wgmma family: Hopper's persistent kernel on experts. grouped_kernel.cuh has a picture.
#include <string>
#include <vector>

#include "families/grouped_pipeline.hpp"
#include "families/stream/grouped_specs.hpp"
#include "families/wgmma/cost.hpp"
#include "families/wgmma/grouped_specs.hpp"
#include "families/wgmma/launch.hpp"
#include "steps/experts.hpp"

namespace bitmill::families::wgmma {
namespace {

// Such as "grouped-wgmma/int4/per-tile/bf16/16x64".
kernels::Kernel grouped_kernel_for(const kernels::WgmmaSpec& spec) {
  const std::string name =
      "grouped-wgmma/" + decoder_name(spec.decoder, spec.activations) + "/16x" + std::to_string(spec.shape.tokens);
  return kernel_of(kernels::GroupedWgmmaSpec{spec}, name, spec.shape.registers, true);
}

std::vector<kernels::Kernel> list_grouped_kernels(const Layout& layout, const Device& device) {
  std::vector<kernels::Kernel> list;
  for (const auto& [spec] : kernels::kSpecs<kernels::GroupedWgmmaSpec>) {
    if (device.has_wgmma && spec.decoder == kernels::decoder_of(layout, kernels::Tier::experts))
      list.push_back(grouped_kernel_for(spec));
  }
  return list;
}

// Few tokens keep their exact weights, and need no sorting.
Claim claim_grouped(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.tile != kFree) return forced.tile == 1 ? Claim::meant : Claim::none;
  if (forced.tokens > kernels::kGroupedShapes.back().tokens) return Claim::meant;
  return problem.device->has_wgmma && problem.m > kFewTokens ? Claim::weighed : Claim::none;
}

void weigh_grouped(const Problem& problem, Search /*search*/, Checks& /*checks*/, const Weigh& weigh) {
  for_each_grouped_schedule(problem, pipeline_of(problem), problem.options.forced, weigh);
}

bool lay_out_experts(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  return lay_out_grouped(problem, pipeline_of(problem), schedule, geometry, checks);
}

std::vector<Step> grouped_steps(const Problem& problem, const Candidate& candidate) {
  const Pipeline pipeline = pipeline_of(problem);
  const kernels::PipelineWork work = grouped_work(problem, pipeline, candidate);
  const kernels::Kernel kernel = grouped_kernel_for(spec_of(problem, pipeline.shape(candidate.schedule)));
  return {
      step_of(launch_of(kernel, candidate.geometry, work), [=, width = candidate.schedule.tokens](const Operands& on) {
        kernels::GroupedWgmmaParams params{params_of(problem, work, on), grouped_tensors(problem, width, on)};
        params.work.epilogue.bias = steps::first_bias(on);
        return params;
      })};
}

}  // namespace

extern const Family kGroupedFamily{
    .operation = Operation::experts,
    .persistent = true,
    .kernels = list_grouped_kernels,
    .claim = claim_grouped,
    .for_each_schedule = weigh_grouped,
    .lay_out = lay_out_experts,
    .cost = [](const Problem& problem,
               const Candidate& candidate) { return predict(problem, candidate, kGroupedCoefficients); },
    .steps = grouped_steps};

}  // namespace bitmill::families::wgmma
