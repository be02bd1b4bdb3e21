// The W8A8 wgmma families: Hopper's 8-bit tensor cores on scaled_mm's tensors, or on a packed weight and quantized x.
// kernel.cuh has a picture.
#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "families/pipeline.hpp"
#include "families/w8a8_mma/specs.hpp"
#include "families/w8a8_wgmma/cost.hpp"

namespace bitmill::families::w8a8_wgmma {
namespace {

using kernels::W8a8WgmmaSpec;

bool is_packed(const Problem& problem) { return problem.operation == Operation::matmul; }

kernels::Kernel kernel_for(const W8a8WgmmaSpec& spec) {
  return kernel_of(spec, "wgmma/" + name_of(spec), spec.shape.registers, true);
}

template <bool Packed>
std::vector<kernels::Kernel> list_kernels(const Layout& layout, const Device& device) {
  std::vector<kernels::Kernel> list;
  for (const W8a8WgmmaSpec& spec : kernels::kSpecs<W8a8WgmmaSpec>) {
    if (device.has_wgmma && (Packed ? serves(spec, layout) : !spec.weights.is_packed()))
      list.push_back(kernel_for(spec));
  }
  return list;
}

Claim claim(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  // INT8 also has tensor cores on mma.sync.
  const bool leaves_int8 = problem.options.has_integers() && (forced.tile == 0 || !problem.device->has_wgmma);
  if (forced.pair == 1 || (forced.fp8 == 1 && !(is_packed(problem) && leaves_int8))) return Claim::sole;
  if (is_packed(problem)) return problem.quantizes() && forced.fp8 == kFree ? Claim::weighed : Claim::none;
  if (forced.tile != kFree) return forced.tile == 1 ? Claim::meant : Claim::none;
  const kernels::W8a8MmaShape& widest = kernels::kW8a8MmaShapes.back();
  return forced.k_blocks > 1 || forced.tokens > widest.tokens || forced.rows > widest.rows ? Claim::meant
                                                                                           : Claim::weighed;
}

// With block scales, the tokens become wgmma's A operand, so that a lane needs only two tokens' scales.
bool may_swap(const Problem& problem) { return problem.options.a8 == A8::grouped && !is_packed(problem); }

// The kernel with swap_ab is the faster, and takes all the tokens per block that it can.
bool swaps(const Problem& problem, const Schedule& schedule) {
  return may_swap(problem) && schedule.tokens % kernels::kWarpgroupRows == 0;
}

Schedule swapped(Schedule schedule, bool swap_ab) {
  if (swap_ab) std::swap(schedule.tokens, schedule.rows);
  return schedule;
}

Pipeline pipeline_of(const Problem& problem, bool swap_ab) {
  std::span<const kernels::WgmmaShape> shapes = kernels::kWgmmaShapes;
  if (!spec_of(problem, swap_ab, shapes.back()).exists()) shapes = shapes.first(shapes.size() - 1);
  Pipeline pipeline = pipeline_in(problem, swap_ab, shapes);
  pipeline.is_w8a8 = true;
  if (may_swap(problem)) pipeline.size_hint = ". With block scales, tokens goes up to 112 by 16, or is 128 or 192";
  return pipeline;
}

bool is_refused(const Problem& problem, Checks& checks) {
  const Schedule& forced = problem.options.forced;
  if (!is_packed(problem)) {
    return checks.fail(forced.fp8 == 1, "fp8=1 is for matmul with 8-bit activations; leave it out") ||
           checks.fail(forced.tile == 0, "only wgmma kernels have pair=1; leave one out") ||
           checks.fail(problem.options.has_integers() && problem.layout().k >= kernels::kIntegerSumCols,
                       "wgmma kernels sum INT8 for a K below ", kernels::kIntegerSumCols, "; use tile=0");
  }
  return lacks_byte_route(checks, problem) ||
         checks.fail(forced.tile == 0, "FP8 tensor cores and pair=1 need tile=1; leave one out") ||
         checks.fail(forced.is_open() && problem.m <= kFewTokens, "there are few tokens; use fp8=0");
}

void for_each_schedule(const Problem& problem, Search search, Checks& checks, const Weigh& weigh) {
  if (is_refused(problem, checks)) return;
  for (const bool swap_ab : {true, false}) {
    if (swap_ab && !may_swap(problem)) continue;
    pipeline_of(problem, swap_ab)
        .for_each_schedule(swapped(problem.options.forced, swap_ab), search, [&](const Schedule& own) {
          Schedule schedule = swapped(own, swap_ab);
          schedule.fp8 = is_packed(problem) ? 1 : 0;
          if (swaps(problem, schedule) == swap_ab) weigh(schedule);
        });
  }
}

bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  const bool swap_ab = swaps(problem, schedule);
  return pipeline_of(problem, swap_ab).lay_out(swapped(schedule, swap_ab), geometry, checks);
}

Cost cost(const Problem& problem, const Candidate& candidate) {
  return predict(problem, candidate, is_packed(problem) ? kPackedCoefficients : Coefficients{});
}

std::vector<Step> steps(const Problem& problem, const Candidate& candidate) {
  const bool swap_ab = candidate.geometry.swap_ab;
  const Pipeline pipeline = pipeline_of(problem, swap_ab);
  const Schedule schedule = swapped(candidate.schedule, swap_ab);
  const kernels::PipelineWork work = pipeline.work(schedule, candidate.geometry);
  const uint32_t short_tile = has_short_tile(candidate) ? problem.m % candidate.schedule.tokens : 0;
  const W8a8WgmmaSpec spec = spec_of(problem, swap_ab, pipeline.shape(schedule));
  return {step_of(launch_of(kernel_for(spec), candidate.geometry, work), [=](const Operands& on) {
    kernels::W8a8WgmmaParams params = params_of(problem, spec, work, on);
    params.short_tile = short_tile;
    if (short_tile != 0) params.maps[2] = tensor_map(on.x, short_tile);
    if (!is_packed(problem)) {
      params.maps[1] = tensor_map(swap_ab ? on.x : on.w, work.rows);
      params.w_scales = strided<const float>(on.w_scales);
      params.zeros = zero_points_of(on);
    }
    return params;
  })};
}

// No kernel on a packed weight is among the network's timings, and what holds for scaled_mm's does not carry over.
template <bool Packed>
constexpr Family kEither{.operation = Packed ? Operation::matmul : Operation::scaled_mm,
                         .persistent = true,
                         .takes_codes = true,
                         .learned = !Packed,
                         .kernels = list_kernels<Packed>,
                         .claim = claim,
                         .for_each_schedule = for_each_schedule,
                         .lay_out = lay_out,
                         .cost = cost,
                         .fusable = [](const Problem&, const Candidate&) { return Fusable{.finish = Packed}; },
                         .steps = steps};

}  // namespace

extern const Family kFamily = kEither<false>, kPackedFamily = kEither<true>;

}  // namespace bitmill::families::w8a8_wgmma
