// The grouped wgmma family: Hopper's persistent kernel on experts. grouped_kernel.cuh has a picture.
#include <algorithm>
#include <string>
#include <vector>

#include "families/stream/grouped_specs.hpp"
#include "families/wgmma/cost.hpp"
#include "families/wgmma/grouped_specs.hpp"
#include "families/wgmma/launch.hpp"
#include "plan/pairs.hpp"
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
    if (device.has_wgmma && spec.decoder == kernels::decoder_of(layout)) list.push_back(grouped_kernel_for(spec));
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

// As if the tiles that it expects were the tokens of one product.
Pipeline grouped_pipeline(const Problem& problem, int width) {
  Pipeline pipeline = pipeline_of(problem);
  pipeline.m = expected_tiles(problem, width) * width;
  pipeline.feeds_tma = true;
  return pipeline;
}

void for_each_grouped_schedule(const Problem& problem, Search /*search*/, Checks& /*checks*/, const Weigh& weigh) {
  constexpr int kStep = kernels::kFragmentTokens;
  Schedule forced = problem.options.forced;
  if (forced.k_blocks == kFree) forced.k_blocks = 1;
  const auto weigh_width = [&](int width) {
    forced.tokens = width;
    grouped_pipeline(problem, width).for_each_schedule(forced, Search::whole, weigh);
  };
  if (forced.tokens != kFree) return weigh_width(forced.tokens);
  for (int width = kStep; width <= kernels::kWgmmaShapes.back().tokens; width += kStep) {
    const bool has_kernel =
        std::ranges::any_of(kernels::kWgmmaShapes, [&](const auto& shape) { return shape.has_width(width); });
    if (has_kernel && (width - 2 * kStep < ample_width(problem) || forced.rows != kFree)) weigh_width(width);
  }
}

bool lay_out_grouped(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  return !checks.fail(schedule.k_blocks != 1, "experts on wgmma do not split K; use k_blocks=1") &&
         !checks.fail(
             !problem.aligned,
             "experts on wgmma need weights that do not gather, and an x whose rows are whole, aligned vectors "
             "of 16 bytes; use tile=0") &&
         grouped_pipeline(problem, schedule.tokens).lay_out(schedule, geometry, checks);
}

// The grid does not depend on the ids, and blocks past the last tile end at once.
std::vector<Step> grouped_steps(const Problem& problem, const Candidate& candidate) {
  const int width = candidate.schedule.tokens;
  const Pipeline pipeline = grouped_pipeline(problem, width);
  kernels::PipelineWork work = pipeline.work(candidate.schedule, candidate.geometry);
  work.tiles = work.row_tiles * narrow(steps::slots_of(problem, width));
  work.clusters = std::min(work.tiles, narrow(problem.device->sm_count * candidate.geometry.blocks_per_sm));
  work.token_tiles = pairs_per_expert(problem) < width ? 1 : 2;  // says whether a weight is read again
  const kernels::Kernel kernel = grouped_kernel_for(spec_of(problem, pipeline.shape(candidate.schedule)));
  return {step_of(launch_of(kernel, candidate.geometry, work), [=](const Operands& on) {
    const kernels::Matrix x = matrix_of(on.x);
    kernels::GroupedWgmmaParams params{params_of(problem, work, on), steps::expert_product(problem, width, on), x.data,
                                       narrow(x.row_bytes / kernels::kVectorBytes)};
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
    .for_each_schedule = for_each_grouped_schedule,
    .lay_out = lay_out_grouped,
    .cost = [](const Problem& problem,
               const Candidate& candidate) { return predict(problem, candidate, kGroupedCoefficients); },
    .steps = grouped_steps};

}  // namespace bitmill::families::wgmma
