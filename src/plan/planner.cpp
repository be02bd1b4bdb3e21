#include "plan/planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "plan/search.hpp"
#include "plan/tile_geometry.hpp"

namespace bitmill::plan {
namespace {

// The values that the planner tries. A caller may force others.
constexpr std::array kRowWarps = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16};
constexpr std::array kKSplits = {1, 2, 4, 8, 16, 32};
constexpr std::array kKBlocks = {1, 2, 4, kMaxKBlocks};
constexpr std::array kPrefetches = {0, 1, 2, 3, 5};
constexpr int kSmallWindowBytes = 16 * 1024;
constexpr int kLargeWindowBytes = 32 * 1024;

int window_of(int bytes, const Problem& problem, const Schedule& schedule) {
  const int64_t tokens = std::min<int64_t>(problem.m, schedule.tokens);
  const int64_t step_bytes = tokens * schedule.k_split * tile_cols(problem.layout.format.codes) * 2;
  const int64_t steps = cdiv(problem.layout.k_tiles, schedule.k_blocks * schedule.k_split);
  return static_cast<int>(std::clamp<int64_t>(bytes / step_bytes, 1, steps));
}

// Leaves out free choices that only add idle warps, or that repeat another candidate.
bool is_pointless(const Problem& problem, const Schedule& schedule) {
  const Schedule& forced = problem.forced;
  const int64_t block_tiles = cdiv(problem.layout.k_tiles, schedule.k_blocks);
  const int64_t steps = cdiv(block_tiles, schedule.k_split);
  const auto* shallower = std::ranges::lower_bound(kPrefetches, steps - 1);
  return (forced.rows == kFree && schedule.rows - schedule.warp_rows >= problem.layout.n) ||
         (forced.k_split == kFree && schedule.k_split >= 2 * block_tiles) ||
         (forced.prefetch == kFree && shallower != kPrefetches.end() && schedule.prefetch > *shallower);
}

template <class Visit>
void for_each_window(const Problem& problem, Schedule schedule, const Visit& visit) {
  if (schedule.window != kFree) return visit(schedule);
  // Beside a caller's other choices, there may be no room for more than one step.
  const int least = problem.forced == Schedule{} ? kSmallWindowBytes : 0;
  for (const int bytes : {least, kSmallWindowBytes, kLargeWindowBytes}) {
    const int window = window_of(bytes, problem, schedule);
    if (std::exchange(schedule.window, window) != window) visit(schedule);
  }
}

template <class Visit>
void for_each_schedule(const Problem& problem, const kernels::WarpShape& shape, const Visit& visit) {
  const Schedule& forced = problem.forced;
  for (const int row_choice : choices(forced.rows, kRowWarps)) {
    for (const int k_blocks : choices(forced.k_blocks, kKBlocks)) {
      for (const int k_split : choices(forced.k_split, kKSplits)) {
        for (const int prefetch : choices(forced.prefetch, kPrefetches)) {
          const int rows = forced.rows == kFree ? row_choice * shape.rows : forced.rows;
          Schedule schedule{.tile = 0,
                            .tokens = shape.tokens,
                            .warp_rows = shape.rows,
                            .rows = rows,
                            .k_split = k_split,
                            .k_blocks = k_blocks,
                            .prefetch = prefetch,
                            .window = forced.window,
                            .resident = std::max(forced.resident, 0)};
          if (is_pointless(problem, schedule)) continue;
          for_each_window(problem, schedule, visit);
        }
      }
    }
  }
}

template <class Visit>
void for_each_stream_schedule(const Problem& problem, const Visit& visit) {
  const Schedule& forced = problem.forced;
  for (const kernels::WarpShape& shape : kernels::kWarpShapes) {
    if (forced.warp_rows != kFree && forced.warp_rows != shape.rows) continue;
    if (forced.tokens == kFree ? shape.tokens - kernels::kTokenTile < problem.m : forced.tokens == shape.tokens) {
      for_each_schedule(problem, shape, visit);
    }
  }
}

template <class Visit>
void for_each_plan(const Problem& problem, const Visit& visit) {
  const Schedule& forced = problem.forced;
  const int decoder = kernels::decoder_index(problem.layout);
  // Of the family that the caller most likely meant, the schedule that got furthest explains a refusal best.
  const int meant = forced.tile != kFree ? forced.tile : int{forced.tokens > kernels::kWarpShapes.back().tokens};
  Plan closest{.schedule = forced, .geometry = {}, .cost = {}};
  Obstacle furthest = meant == 1 ? Obstacle::no_warpgroups : Obstacle::no_kernel;
  closest.schedule.tile = meant;
  const auto weigh = [&](const Schedule& schedule) {
    Plan plan{.schedule = schedule, .geometry = {}, .cost = {}};
    const Obstacle obstacle = lay_out(problem, decoder, schedule, plan.geometry);
    if (obstacle > furthest && (schedule.tile == meant || obstacle == Obstacle::none)) {
      furthest = obstacle;
      closest = plan;
    }
    if (obstacle != Obstacle::none) return;
    plan.cost = predict(problem, schedule, plan.geometry);
    visit(plan);

    // The same with no room for more than an even share of the blocks.
    const double share = std::ceil(plan.geometry.sm_share);
    if (schedule.tile == 1 || forced.resident != kFree || share >= plan.geometry.blocks_per_sm) return;
    plan.schedule.resident = static_cast<int>(share);
    lay_out(problem, decoder, plan.schedule, plan.geometry);
    plan.cost = predict(problem, plan.schedule, plan.geometry);
    visit(plan);
  };
  if (forced.tile != 1) for_each_stream_schedule(problem, weigh);
  // What one stream block holds is no faster in tiles, and keeps its exact weights.
  if (meant == 1 || (forced.tile == kFree && problem.m > kernels::kWarpShapes.back().tokens)) {
    for_each_tile_schedule(tile_demand(problem), forced, weigh);
  }
  if (furthest != Obstacle::none) {
    reject("schedule \"", to_text(forced), "\" cannot run on ", problem.device->name, ": ",
           describe(furthest, problem, closest.schedule, closest.geometry));
  }
}

Plan cheapest(const Problem& problem) {
  Cheapest search;
  for_each_plan(problem, [&](const Plan& plan) { search.consider(plan); });
  return search.best;
}

// Weighing the candidates takes up to a millisecond, too long to repeat for every batch size of a server. So nearby M
// share the schedule of the largest of them.
int64_t rounded_up(int64_t m) {
  constexpr int64_t kExactUpTo = 16;
  constexpr int64_t kSizesPerDoubling = 8;
  if (m <= kExactUpTo) return m;
  const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(m)));
  return round_up(m, std::max<int64_t>(kernels::kTokenTile, power / kSizesPerDoubling));
}

// One problem stands for all that get the same schedule.
Problem representative(Problem problem) {
  if (problem.forced == Schedule{}) problem.m = rounded_up(problem.m);
  problem.workspace_bytes =
      std::min(problem.workspace_bytes, most_workspace(problem.layout, *problem.device, problem.m));
  return problem;
}

// Fewer tokens never need more memory, so the schedule stays legal. The plan still asks for the workspace with which
// it was chosen.
Plan fitted_to(const Problem& problem, Plan plan) {
  const size_t workspace_bytes = plan.geometry.workspace_bytes;
  lay_out(problem, kernels::decoder_index(problem.layout), plan.schedule, plan.geometry);
  plan.geometry.workspace_bytes = workspace_bytes;
  return plan;
}

Plan cached_cheapest(const Problem& problem) {
  static PlanCache<Problem> cache;
  const Layout& layout = problem.layout;
  const Schedule& forced = problem.forced;
  return cache.find_or_make(
      problem,
      {static_cast<int64_t>(layout.bytes), layout.n, layout.k, static_cast<int>(layout.format.codes), problem.m,
       static_cast<int>(problem.activations), static_cast<int64_t>(problem.workspace_bytes), forced.tile, forced.tokens,
       forced.warp_rows, forced.rows, forced.k_split, forced.k_blocks, forced.prefetch, forced.window, forced.resident},
      cheapest);
}

}  // namespace

std::vector<Plan> candidates(const Problem& problem) {
  std::vector<Plan> plans;
  for_each_plan(representative(problem), [&](const Plan& plan) { plans.push_back(fitted_to(problem, plan)); });
  std::ranges::stable_sort(plans, {}, [](const Plan& plan) { return plan.cost.us; });
  return plans;
}

Plan choose(const Problem& problem) {
  const Problem rounded = representative(problem);
  const Plan plan = cached_cheapest(rounded);
  return rounded.m == problem.m ? plan : fitted_to(problem, plan);
}

size_t workspace_bytes(const Layout& layout, const Device& device, int64_t max_m) {
  return most_workspace(layout, device, rounded_up(max_m));
}

}  // namespace bitmill::plan
