// The grouped stream family: mma.sync on experts. grouped_kernel.cuh has a picture.
#include <string>
#include <vector>

#include "families/stream/cost.hpp"
#include "families/stream/grouped_specs.hpp"
#include "families/stream/launch.hpp"
#include "families/stream/schedules.hpp"
#include "steps/experts.hpp"

namespace bitmill::families::stream {
namespace {

// Such as "grouped-stream/int4/per-tile/bf16/32x8".
kernels::Kernel grouped_kernel_for(const kernels::StreamSpec& spec, const Device& device) {
  const std::string name =
      "grouped-stream/" + decoder_name(spec.decoder, spec.activations) + "/32x" + std::to_string(spec.shape.tokens);
  return kernel_of(kernels::GroupedSpec{spec}, name, spec.registers(device.code_target));
}

std::vector<kernels::Kernel> list_grouped_kernels(const Layout& layout, const Device& device) {
  std::vector<kernels::Kernel> list = steps::expert_kernels();
  for (const auto& [spec] : kernels::kSpecs<kernels::GroupedSpec>) {
    if (spec.decoder == kernels::decoder_of(layout, kernels::Tier::experts))
      list.push_back(grouped_kernel_for(spec, device));
  }
  return list;
}

Claim claim_grouped(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  const bool is_wide = forced.tile == kFree && forced.tokens > kernels::kGroupedShapes.back().tokens;
  return forced.tile == 1 || is_wide ? Claim::none : Claim::meant;
}

Cost grouped_cost(const Problem& problem, const Candidate& candidate) {
  return predict(problem, candidate, kGroupedCoefficients);
}

std::vector<Step> grouped_steps(const Problem& problem, const Candidate& candidate) {
  const int width = candidate.schedule.tokens;
  kernels::Launch launch =
      launch_of(grouped_kernel_for(spec_of(problem, candidate.schedule), *problem.device), problem, candidate);
  launch.grid[2] = narrow(steps::slots_of(problem, width));
  const uint32_t panels = stores_directly(problem, candidate.schedule) ? panels_of(candidate.schedule) : 0;
  return {step_of(launch, [=, fixed = fixed_params(problem, candidate)](const Operands& on) {
    kernels::GroupedParams params{with_tensors(fixed, problem, on), steps::expert_product(problem, width, on), nullptr,
                                  narrow(problem.weight.k()), panels};
    params.epilogue.bias = steps::first_bias(on);
    if (problem.weight.gathers()) {
      params.map = problem.weight.map(on.packed.data()).data();
      params.aligned_cols = 0;
    }
    return params;
  })};
}

}  // namespace

extern const Family kGroupedFamily{.operation = Operation::experts,
                                   .kernels = list_grouped_kernels,
                                   .claim = claim_grouped,
                                   .for_each_schedule = for_each_schedule,
                                   .lay_out = lay_out,
                                   .cost = grouped_cost,
                                   .steps = grouped_steps};

}  // namespace bitmill::families::stream
