// The wgmma family: Hopper's persistent kernel on a packed weight, for batches and prefill. kernel.cuh has a picture.

#include <string>
#include <vector>

#include "families/stream/specs.hpp"
#include "families/wgmma/cost.hpp"
#include "families/wgmma/launch.hpp"

namespace bitmill::families::wgmma {
namespace {

using kernels::WgmmaSpec;

kernels::Kernel kernel_for(const WgmmaSpec& spec) {
  const std::string name =
      "wgmma/" + decoder_name(spec.decoder, spec.activations) + "/16x" + std::to_string(spec.shape.tokens);
  return kernel_of(spec, name, spec.shape.registers, true);
}

std::vector<kernels::Kernel> list_kernels(const Layout& layout, const Device& device) {
  std::vector<kernels::Kernel> list;
  for (const WgmmaSpec& spec : kernels::kSpecs<WgmmaSpec>) {
    if (device.has_wgmma && spec.decoder == kernels::decoder_of(layout, kernels::Tier::dense_wgmma))
      list.push_back(kernel_for(spec));
  }
  return list;
}

Claim claim(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.tile != kFree) return forced.tile == 1 ? Claim::meant : Claim::none;
  const bool is_hopper = problem.device->has_wgmma, invariant = problem.options.invariant;
  const int hopper_stream = invariant ? kernels::kInvariantShapes.back().tokens : kernels::kNarrowTokens;
  if (forced.tokens > (is_hopper ? hopper_stream : kernels::kWarpShapes.back().tokens)) return Claim::meant;
  if (is_hopper && forced.is_open() && problem.feeds_tma() && problem.m > kMostForNarrowShapes) return Claim::meant;
  // What one stream block holds is no faster here, and keeps its exact weights there.
  return problem.m > kernels::kNarrowTokens || invariant ? Claim::weighed : Claim::none;
}

void for_each_schedule(const Problem& problem, Search search, Checks& /*checks*/, const Weigh& weigh) {
  pipeline_of(problem).for_each_schedule(problem.options.forced, search, weigh);
}

bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  return pipeline_of(problem).lay_out(schedule, geometry, checks);
}

std::vector<Step> steps(const Problem& problem, const Candidate& candidate) {
  const Pipeline pipeline = pipeline_of(problem);
  const kernels::PipelineWork work = pipeline.work(candidate.schedule, candidate.geometry);
  const WgmmaSpec spec = spec_of(problem, pipeline.shape(candidate.schedule));
  return {step_of(launch_of(kernel_for(spec), candidate.geometry, work),
                  [=](const Operands& on) { return params_of(problem, work, on); })};
}

}  // namespace

extern const Family kFamily{
    .operation = Operation::matmul,
    .persistent = true,
    .learned = true,
    .kernels = list_kernels,
    .claim = claim,
    .for_each_schedule = for_each_schedule,
    .lay_out = lay_out,
    .cost = [](const Problem& problem, const Candidate& candidate) { return predict(problem, candidate, {}); },
    .fusable = [](const Problem&, const Candidate&) { return Fusable{.finish = true}; },
    .steps = steps};

}  // namespace bitmill::families::wgmma
