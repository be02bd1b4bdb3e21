#include "steps/experts.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "families/common.hpp"
#include "plan/pairs.hpp"
#include "steps/steps.hpp"

namespace bitmill::steps {
namespace {

using families::matrix_of;
using families::narrow;
using families::strided;
using plan::Operands;
using plan::Problem;

kernels::Kernel router() {
  return kernel_of(kernels::Single<kernels::RouteParams>{}, "route", kernels::kStepRegisters);
}
kernels::Kernel combiner(bitmill_dtype dtype) { return typed_kernel<kernels::CombineParams>("combine", dtype); }
kernels::Kernel sorter() {
  return kernel_of(kernels::Single<kernels::SortParams>{}, "sort-pairs", kernels::kStepRegisters);
}

kernels::PairTiles pair_tiles(const Problem& problem, int width, uint32_t* table) {
  const int64_t capacity = tile_capacity(problem, width);
  return {table, narrow(capacity), narrow(slots_of(problem, width)), narrow(cdiv(int64_t{1} << 31, capacity))};
}

kernels::ExpertIds expert_ids(const Problem& problem, const Operands& on) {
  const auto [data, row_stride, col_stride] = strided<const uint32_t>(on.experts->ids);
  const uint32_t wide = on.experts->ids.dtype == BITMILL_I32 ? 0 : 1;
  const int64_t per_token = problem.experts.top_k + problem.experts.shared;
  return {.words = {data, row_stride << wide, col_stride << wide},
          .map = strided<const uint32_t>(on.experts->map),
          .top_k = narrow(problem.experts.top_k),
          .per_token = narrow(per_token),
          .reciprocal = narrow(cdiv(int64_t{1} << 31, per_token)),
          .pairs = narrow(problem.pairs()),
          .known = narrow(problem.experts.known),
          .routed = narrow(problem.experts.routed),
          .wide = wide};
}

}  // namespace

// Few pairs have a slot each, so that one launch serves them sorted or not.
int64_t slots_of(const Problem& problem, int width) {
  const int64_t pairs = problem.pairs(), experts = problem.experts.routed + problem.experts.shared;
  return pairs <= kernels::kMostScannedPairs ? pairs : std::min(pairs, pairs / tile_capacity(problem, width) + experts);
}

kernels::ExpertProduct expert_product(const Problem& problem, int width, const Operands& on) {
  const plan::ExpertOperands& experts = *on.experts;
  const bool is_up = problem.experts.is_up;
  return {.ids = expert_ids(problem, on),
          .tiles = pair_tiles(problem, width, is_up ? experts.up_tiles : experts.down_tiles),
          .sorted_pairs = experts.sorted_pairs,
          .expert_bytes = static_cast<int64_t>(problem.weight.size()),
          .bias_stride = on.bias != nullptr ? strided<const uint16_t>(*on.bias).row_stride : 0,
          .is_up = is_up,
          .activation = experts.activation,
          .x_weights = is_up && experts.weights_on_input ? matrix_of(experts.weights) : kernels::Matrix{}};
}

kernels::Bias first_bias(const Operands& on) {
  if (on.bias == nullptr) return {};
  const kernels::Strided<const uint16_t> bias = strided<const uint16_t>(*on.bias);
  return {bias.data, bias.col_stride, 2 * bias.col_stride};
}

kernels::ChoicePlan choice_plan(const RouterRule& rule, int64_t known) {
  constexpr uint32_t kLanes = kernels::kWarpLanes;
  kernels::ChoicePlan plan{};
  plan.run_ids = rule.top_groups < rule.groups ? narrow(known) / rule.groups : kLanes;
  plan.runs = cdiv(narrow(known), plan.run_ids);
  plan.run_pitch = round_up(plan.run_ids, kLanes);
  plan.kept = std::min(round_up(rule.top_k, 4U), plan.run_pitch);
  plan.finalists = round_up(plan.runs * plan.kept, kLanes);
  const auto take = [&](uint32_t words) {
    return std::exchange(plan.bytes, plan.bytes + round_up(words, kLanes) * uint32_t{sizeof(uint32_t)});
  };
  take(narrow(known));
  plan.keys = take(plan.runs * plan.run_pitch);
  plan.finalist_keys = take(plan.finalists);
  plan.finalist_ids = take(plan.finalists);
  plan.chosen = take(rule.top_k);
  return plan;
}

kernels::ChoiceParams choice_params(int64_t known, uint32_t warps, const Operands& on) {
  const plan::ExpertOperands& experts = *on.experts;
  return {experts.rule,
          narrow(known),
          warps,
          choice_plan(experts.rule, known),
          strided<const float>(experts.choice_bias),
          strided<uint32_t>(experts.ids),
          strided<float>(experts.weights)};
}

plan::Step route(int64_t m, int64_t known, const RouterRule& rule) {
  constexpr uint32_t kMostWarps = 16;
  const kernels::ChoicePlan plan = choice_plan(rule, known);
  const uint32_t warps = std::min(plan.runs, kMostWarps);
  const kernels::Launch launch{.kernel = router(),
                               .grid = {narrow(m), 1, 1},
                               .block = {kernels::kWarpLanes, warps, 1},
                               .shared_bytes = plan.bytes};
  return families::step_of(launch, [=](const Operands& on) {
    return kernels::RouteParams{choice_params(known, warps, on), families::matrix_of(on.x), on.x.dtype == BITMILL_F16,
                                narrow(m)};
  });
}

// Each block counts all the pairs, so more blocks only share out the stores.
plan::Step sort_pairs(const Problem& problem, int up_width, int down_width) {
  constexpr int64_t kMostBlocks = 32;
  const uint32_t threads = problem.pairs() <= 512 ? 256 : problem.pairs() <= 4096 ? 512 : 1024;
  const uint32_t blocks = narrow(std::min<int64_t>(cdiv(problem.pairs(), threads), kMostBlocks));
  const uint32_t experts = narrow(problem.experts.routed + problem.experts.shared);
  const kernels::Launch launch{.kernel = sorter(),
                               .grid = {blocks, 1, 1},
                               .block = {threads, 1, 1},
                               .shared_bytes = kernels::kSortListBytes + 2 * experts * uint32_t{sizeof(uint32_t)}};
  return families::step_of(launch, [=](const Operands& on) {
    return kernels::SortParams{.ids = expert_ids(problem, on),
                               .tiles = {pair_tiles(problem, up_width, on.experts->up_tiles),
                                         pair_tiles(problem, down_width, on.experts->down_tiles)},
                               .sorted_pairs = on.experts->sorted_pairs,
                               .rows = on.experts->rows,
                               .experts = experts,
                               .thread_experts = cdiv(experts, threads),
                               .threads = threads,
                               .blocks = blocks,
                               .block_pairs = cdiv(narrow(problem.pairs()), blocks)};
  });
}

plan::Step combine(const Problem& problem, bitmill_dtype partials) {
  const uint32_t block_cols = kernels::kCombineThreads * kernels::kVectorBytes / dtype_bytes(partials);
  const uint32_t m = narrow(problem.m), n = narrow(problem.layout().n);
  const kernels::Launch launch{.kernel = combiner(problem.dtype),
                               .grid = {cdiv(n, block_cols), m, 1},
                               .block = {kernels::kCombineThreads, 1, 1},
                               .shared_bytes = 2 * kernels::kMostTopK * sizeof(float)};
  return families::step_of(launch, [=](const Operands& on) {
    return kernels::CombineParams{
        .ids = expert_ids(problem, on),
        .rows = on.experts->rows,
        .weights = on.experts->weights_on_input ? kernels::Matrix{} : matrix_of(on.experts->weights),
        .partials = matrix_of(on.x),
        .y = matrix_of(on.y),
        .residual = matrix_of(on.residual),
        .routed_scale = on.experts->routed_scale,
        .m = m,
        .n = n};
  });
}

std::vector<kernels::Kernel> expert_kernels() {
  return {router(), sorter(), combiner(BITMILL_F16), combiner(BITMILL_BF16)};
}

}  // namespace bitmill::steps
