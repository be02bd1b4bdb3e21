// The stream family: mma.sync on a packed weight, for few tokens and for GPUs with no wgmma. kernel.cuh has a picture.
#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "families/stream/cost.hpp"
#include "families/stream/launch.hpp"
#include "families/stream/router.hpp"
#include "families/stream/router_specs.hpp"
#include "families/stream/schedules.hpp"

namespace bitmill::families::stream {
namespace {

using kernels::StreamSpec;

// Such as "stream/int4/per-tile/bf16/32x16".
kernels::Kernel kernel_for(const StreamSpec& spec, const Device& device) {
  constexpr std::array kVariants = {"stream/", "fused-stream/", "invariant-stream/"};
  const std::string name = kVariants.at(static_cast<int>(spec.variant)) + decoder_name(spec.decoder, spec.activations) +
                           '/' + std::to_string(spec.shape.rows) + 'x' + std::to_string(spec.shape.tokens);
  return kernel_of(spec, name, spec.registers(device.code_target));
}

kernels::Kernel sum_partials(kernels::Activations type) {
  return kernel_of(kernels::SumPartialsSpec{type}, std::string("sum-partials/") + name_of(type),
                   kernels::kSumPartialsRegisters);
}

std::vector<kernels::Kernel> list_kernels(const Layout& layout, const Device& device) {
  const int decoder = kernels::decoder_of(layout);
  std::vector list = {sum_partials(kernels::Activations::f16), sum_partials(kernels::Activations::bf16)};
  for (const StreamSpec& spec : kernels::kSpecs<StreamSpec>) {
    if (spec.decoder == decoder && spec.exists(device.has_wgmma)) list.push_back(kernel_for(spec, device));
  }
  // Any weight may become a router's.
  for (const kernels::Activations type : kernels::kActivations) {
    if (kernels::has_router_kernel(decoder) && kernels::kDecoders[decoder].takes(type))
      list.push_back(router_kernel_for(decoder, type));
  }
  return list;
}

StreamSpec fused(StreamSpec spec) {
  spec.variant = kernels::Variant::fused;
  return spec;
}

Claim claim(const Problem& problem) { return problem.options.forced.tile == 1 ? Claim::none : Claim::meant; }

Cost cost(const Problem& problem, const Candidate& candidate) {
  static constexpr Coefficients kUsual;
  const bool is_batch = problem.m > kFewTokens && !problem.device->has_wgmma;
  return predict(problem, candidate, is_batch ? kBatchCoefficients : kUsual);
}

// A fused norm's lists of squares follow the plain kernel's shared memory. Returns their end.
uint32_t lay_out_squares(const Problem& problem, const Candidate& candidate, kernels::SquaresPlan& squares) {
  const uint32_t list_bytes = candidate.schedule.tokens * sizeof(float);
  const uint32_t cluster = candidate.schedule.k_blocks;
  squares.outbox = lay_out_shared(problem, candidate.schedule, candidate.geometry).bytes;
  squares.inbox = squares.outbox + (cluster > 1 ? list_bytes : 0);
  squares.shares = squares.inbox + cluster * list_bytes;
  squares.tokens_log2 = std::bit_width(narrow(std::min<int64_t>(problem.m, kernels::kTokenTile) - 1));
  return squares.shares + candidate.geometry.threads / kernels::kWarpLanes * list_bytes;
}

// A fused kernel rounds differently from a plain one, and wide shapes have none, so invariant calls fuse nothing.
Fusable fusable(const Problem& problem, const Candidate& candidate) {
  const bool has_kernel = fused(spec_of(problem, candidate.schedule)).exists(problem.device->has_wgmma);
  if (!has_kernel || problem.options.invariant || leaves_partials(problem, candidate.schedule)) return {};
  kernels::SquaresPlan squares{};
  const bool has_room = lay_out_squares(problem, candidate, squares) <= narrow(problem.device->shared_per_block);
  return {.norm = problem.dtype == BITMILL_BF16 && problem.gamma_aligned && has_room, .finish = true};
}

bool fuses_without_scratch(const Problem& problem) {
  return problem.options.has_fusions() && problem.m <= kFewTokens &&
         !kernels::kDecoders[kernels::decoder_of(problem.layout())].is_heavy();
}

Step multiply(const Problem& problem, const Candidate& candidate) {
  const Layout& layout = problem.layout();
  const Schedule& schedule = candidate.schedule;
  const StreamSpec spec = spec_of(problem, schedule);
  const kernels::StreamParams fixed = fixed_params(problem, candidate);
  const kernels::Kernel kernel = kernel_for(problem.options.has_fusions() ? fused(spec) : spec, *problem.device);
  kernels::Launch launch = launch_of(kernel, problem, candidate);
  if (kernels::interleaves_tokens(schedule.warp_rows, layout.format.zeros, problem.m)) {
    launch.grid[0] *= std::exchange(launch.grid[2], 1);
  }
  if (problem.options.has_fusions()) {
    kernels::SquaresPlan squares{};
    if (problem.options.norm)
      launch.shared_bytes = std::max(launch.shared_bytes, lay_out_squares(problem, candidate, squares));
    return step_of(launch, [=](const Operands& on) {
      return kernels::FusedStreamParams{with_tensors(fixed, problem, on), norm_of(problem.options, on), squares};
    });
  }
  if (!sums_as_wgmma(problem)) return step_of(launch, std::bind_front(with_tensors, fixed, problem));
  return step_of(launch, [=, split = kernels::KSplit::of(layout.k_tiles, schedule.k_blocks)](const Operands& on) {
    return kernels::InvariantStreamParams{with_tensors(fixed, problem, on), split, scale_use(problem)};
  });
}

Step add_partials(const Problem& problem, const Candidate& candidate) {
  const kernels::Launch launch{
      .kernel = sum_partials(activations_of(problem.dtype)),
      .grid = {narrow(cdiv(problem.m * problem.layout().n, kernels::kSumPartialsThreads)), 1, 1},
      .block = {kernels::kSumPartialsThreads, 1, 1}};
  return step_of(launch, [fixed = fixed_params(problem, candidate), options = problem.options](const Operands& on) {
    kernels::StreamParams params = fixed;
    params.partials = static_cast<const float*>(on.workspace);
    params.epilogue = epilogue_of(options, on);
    return params;
  });
}

std::vector<Step> steps(const Problem& problem, const Candidate& candidate) {
  std::vector list = {multiply(problem, candidate)};
  if (leaves_partials(problem, candidate.schedule)) list.push_back(add_partials(problem, candidate));
  return list;
}

}  // namespace

extern const Family kFamily{.operation = Operation::matmul,
                            .can_overlap = true,
                            .learned = true,
                            .most_tokens = 65535 * int64_t{kernels::kTokenTile},  // the end of the grid's z
                            .kernels = list_kernels,
                            .claim = claim,
                            .for_each_schedule = for_each_schedule,
                            .lay_out = lay_out,
                            .cost = cost,
                            .most_scratch = most_scratch,
                            .fusable = fusable,
                            .fuses_without_scratch = fuses_without_scratch,
                            .steps = steps};

}  // namespace bitmill::families::stream
