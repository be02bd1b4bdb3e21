// The grouped W8A8 family: Hopper's 8-bit tensor cores on experts and quantized x. grouped_kernel.cuh has a picture.
#include <algorithm>
#include <string>
#include <vector>

#include "families/grouped_pipeline.hpp"
#include "families/w8a8_wgmma/grouped_specs.hpp"
#include "families/w8a8_wgmma/launch.hpp"
#include "families/wgmma/cost.hpp"
#include "steps/experts.hpp"

namespace bitmill::families::w8a8_wgmma {
namespace {

kernels::Kernel grouped_kernel_for(const kernels::GroupedW8a8Spec& spec) {
  return kernel_of(spec, "grouped-wgmma/" + name_of(spec.w8a8), spec.w8a8.shape.registers, true);
}

std::vector<kernels::Kernel> list_grouped_kernels(const Layout& layout, const Device& device) {
  std::vector<kernels::Kernel> list;
  for (const kernels::GroupedW8a8Spec& spec : kernels::kSpecs<kernels::GroupedW8a8Spec>) {
    if (device.has_wgmma && serves(spec.w8a8, layout)) list.push_back(grouped_kernel_for(spec));
  }
  return list;
}

Claim claim_grouped(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.fp8 == 1) return Claim::sole;
  const bool may_pay = problem.quantizes() && problem.m > kernels::kWgmmaShapes.front().tokens;
  return may_pay && forced.fp8 == kFree && forced.tile != 0 ? Claim::weighed : Claim::none;
}

Pipeline expert_pipeline(const Problem& problem) { return pipeline_in(problem, false, kernels::kGroupedW8a8Shapes); }

void weigh_grouped(const Problem& problem, Search /*search*/, Checks& checks, const Weigh& weigh) {
  if (lacks_byte_route(checks, problem) ||
      checks.fail(problem.options.forced.tile == 0, "experts reach 8-bit tensor cores with tile=1; leave one out")) {
    return;
  }
  for_each_grouped_schedule(problem, expert_pipeline(problem), problem.options.forced, [&](Schedule schedule) {
    schedule.fp8 = 1;
    return weigh(schedule);
  });
}

bool lay_out_experts(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  return lay_out_grouped(problem, expert_pipeline(problem), schedule, geometry, checks);
}

// The weight-only kernel's formulas fit, with coefficients of its own.
Cost grouped_cost(const Problem& problem, const Candidate& candidate) {
  return wgmma::predict(problem, candidate, wgmma::kGroupedW8a8Coefficients);
}

std::vector<Step> grouped_steps(const Problem& problem, const Candidate& candidate) {
  const Pipeline pipeline = expert_pipeline(problem);
  const kernels::PipelineWork work = grouped_work(problem, pipeline, candidate);
  const kernels::GroupedW8a8Spec spec{spec_of(problem, false, pipeline.shape(candidate.schedule))};
  const kernels::Launch launch = launch_of(grouped_kernel_for(spec), candidate.geometry, work);
  return {step_of(launch, [=, width = candidate.schedule.tokens](const Operands& on) {
    kernels::GroupedW8a8Params params{params_of(problem, spec.w8a8, work, on), grouped_tensors(problem, width, on)};
    params.work.epilogue.bias = steps::first_bias(on);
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
