#include "plan/planner.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "plan/correction.hpp"
#include "plan/cublaslt_plans.hpp"
#include "plan/invariance.hpp"
#include "plan/remainder.hpp"
#include "plan/scaled_tiles.hpp"
#include "plan/search.hpp"
#include "plan/stream_schedules.hpp"
#include "plan/tile_geometry.hpp"

namespace bitmill::plan {
namespace {

// Visits the plans of the stream and the tile kernels. If there is none, returns the cause and the mend.
std::string for_each_weight_only_plan(const Problem& problem, const VisitPlan& visit) {
  const Schedule& forced = problem.forced;
  const int decoder = kernels::decoder_index(problem.layout);
  // Of the family that the caller most likely meant, the schedule that got furthest explains a refusal best.
  const int widest =
      std::min(problem.warp_shapes().back().tokens, problem.device->has_warpgroups ? kernels::kNarrowTokens : INT_MAX);
  const bool only_tiles_are_weighed = forced.is_open() && has_only_tile_plans(problem);
  const int meant = forced.tile != kFree ? forced.tile : int{forced.tokens > widest || only_tiles_are_weighed};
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
  if (meant == 1 || (forced.tile == kFree && (problem.m > kernels::kNarrowTokens || problem.invariant))) {
    for_each_tile_schedule(tile_demand(problem), forced, weigh);
  }
  return furthest == Obstacle::none ? "" : describe(furthest, problem, closest.schedule, closest.geometry);
}

void for_each_launch(const Problem& problem, const VisitPlan& visit_corrected) {
  const VisitPlan visit = [&](const Plan& plan) { visit_corrected(corrected(problem, plan)); };
  const Schedule& forced = problem.forced;
  std::string refusal;
  if (forced.cublaslt == 1) {
    refusal = visit_cublaslt_plan(problem, visit);
  } else if (forced.fp8 == 1 || forced.pair == 1) {
    refusal = for_each_packed_plan(problem, visit);
  } else {
    refusal = for_each_weight_only_plan(problem, visit);
    if (problem.fp8 && forced.fp8 == kFree && for_each_packed_plan(problem, visit).empty()) refusal.clear();
    if (weighs_cublaslt(problem)) visit_cublaslt_plan(problem, visit);
  }
  if (!refusal.empty()) refuse(forced, *problem.device, refusal);
}

Plan cheapest(const Problem& problem) {
  Cheapest search;
  for_each_plan(with_fixed_order(problem), for_each_launch, [&](const Plan& plan) { search.consider(plan); });
  return search.best;
}

// One problem stands for all that get the same schedule.
Problem representative(Problem problem) {
  if (problem.forced.is_open()) problem.m = rounded_up(problem.m, *problem.device);
  const size_t copy_bytes = dense_copy_bytes(problem.layout);
  const bool may_copy = problem.forced.cublaslt == 1 || weighs_cublaslt(problem);
  problem.workspace_bytes =
      std::min(problem.workspace_bytes,
               std::max(most_workspace(problem.layout, *problem.device, problem.m), may_copy ? copy_bytes : 0));
  return problem;
}

// Fewer tokens never need more memory, so the schedule stays legal. The plan still asks for the workspace with which
// it was chosen.
Plan fitted_to(Problem problem, Plan plan) {
  if (plan.schedule.body >= problem.m) plan.schedule.body = 0;
  if (plan.schedule.cublaslt == 1) return plan;
  problem.m = body_tokens(problem.m, plan);
  const size_t workspace_bytes = plan.geometry.workspace_bytes;
  if (plan.schedule.fp8 == 1) {
    lay_out_scaled_tiles(as_packed_w8a8(problem), plan.schedule, plan.geometry);
  } else {
    lay_out(problem, kernels::decoder_index(problem.layout), plan.schedule, plan.geometry);
  }
  plan.geometry.workspace_bytes = workspace_bytes;
  return plan;
}

Plan cached_cheapest(const Problem& problem) {
  static PlanCache<Problem> cache;
  return cache.find_or_make(problem, cheapest);
}

}  // namespace

std::vector<Plan> candidates(const Problem& problem) {
  std::vector<Plan> plans;
  for_each_plan(with_fixed_order(representative(problem)), for_each_launch,
                [&](const Plan& plan) { plans.push_back(fitted_to(problem, plan)); });
  std::ranges::stable_sort(plans, {}, predicted_us);
  return plans;
}

Plan choose(const Problem& problem) {
  const Problem rounded = representative(problem);
  const Plan plan = cached_cheapest(rounded);
  return rounded.m == problem.m ? plan : fitted_to(problem, plan);
}

size_t workspace_bytes(const Layout& layout, const Device& device, int64_t max_m, Cublaslt cublaslt) {
  const Problem problem{
      .layout = layout, .m = max_m, .device = &device, .workspace_bytes = SIZE_MAX, .forced = {}, .cublaslt = cublaslt};
  return representative(problem).workspace_bytes;
}

}  // namespace bitmill::plan
