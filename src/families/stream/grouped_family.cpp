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
    if (spec.decoder == kernels::decoder_of(layout)) list.push_back(grouped_kernel_for(spec, device));
  }
  return list;
}

Cost grouped_cost(const Problem& problem, const Candidate& candidate) {
  return predict(problem, candidate,
                 candidate.schedule.tokens > kernels::kNarrowTokens ? kBatchCoefficients : Coefficients{});
}

Step multiply_by_experts(const Problem& problem, const Candidate& candidate) {
  const int width = candidate.schedule.tokens;
  kernels::Launch launch =
      launch_of(grouped_kernel_for(spec_of(problem, candidate.schedule), *problem.device), problem, candidate);
  launch.grid[2] = narrow(steps::slots_of(problem, width));
  return step_of(launch, [=, fixed = fixed_params(problem, candidate)](const Operands& on) {
    const bool weighs_x = problem.experts.is_up && on.experts->weights_on_input;
    kernels::GroupedParams params{with_tensors(fixed, problem, on),
                                  steps::expert_ids(problem, on),
                                  steps::pair_tiles(problem, width, on),
                                  static_cast<int64_t>(problem.weight.size()),
                                  0,
                                  problem.experts.is_up,
                                  on.experts->activation,
                                  weighs_x ? matrix_of(on.experts->weights) : kernels::Matrix{},
                                  nullptr,
                                  narrow(problem.weight.k())};
    if (on.bias != nullptr) {
      const auto [data, row_stride, col_stride] = strided<const uint16_t>(*on.bias);
      params.epilogue.bias = {data, col_stride, 2 * col_stride};
      params.bias_stride = row_stride;
    }
    if (problem.weight.gathers()) {
      params.map = problem.weight.map(on.packed.data()).data();
      params.aligned_cols = 0;
    }
    return params;
  });
}

std::vector<Step> grouped_steps(const Problem& problem, const Candidate& candidate) {
  const Step product = multiply_by_experts(problem, candidate);
  if (!problem.experts.is_up) return {product, steps::combine(problem)};
  if (!steps::sorts_pairs(problem)) return {product};
  return {steps::sort_pairs(problem, candidate.schedule.tokens), product};
}

}  // namespace

extern const Family kGroupedFamily{.operation = Operation::experts,
                                   .kernels = list_grouped_kernels,
                                   .claim = [](const Problem&) { return Claim::meant; },
                                   .for_each_schedule = for_each_schedule,
                                   .lay_out = lay_out,
                                   .cost = grouped_cost,
                                   .steps = grouped_steps};

}  // namespace bitmill::families::stream
