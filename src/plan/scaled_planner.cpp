#include "plan/scaled_planner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "plan/cublaslt_plans.hpp"
#include "plan/remainder.hpp"
#include "plan/scaled_portable.hpp"
#include "plan/scaled_tiles.hpp"
#include "plan/search.hpp"

namespace bitmill::plan {
namespace {

// Indexed by a schedule's `tile`.
constexpr std::array kFamilies = {ScaledFamily{for_each_portable_plan, portable_launch},
                                  ScaledFamily{for_each_scaled_tile_plan, scaled_tile_launch}};

// Visits the plans of both families. If there is none, returns the cause and the mend.
std::string for_each_kernel_plan(const ScaledProblem& problem, const VisitPlan& visit) {
  const Schedule& forced = problem.forced;
  if (forced.fp8 == 1) return "fp8=1 is for matmul with FP8 activations; leave it out";
  if (forced.pair == 1 && forced.tile == 0) return "only tile kernels have pair=1; leave one out";
  const bool only_tiles_fit = forced.k_blocks > 1 || forced.tokens > kernels::kScaledShapes.back().tokens ||
                              forced.rows > kernels::kScaledShapes.back().rows;
  const int only = forced.pair == 1 ? 1 : forced.tile;
  const int meant = only != kFree ? only : int{only_tiles_fit};
  bool found = false;
  std::string reason;
  for (int tile = 0; tile < std::ssize(kFamilies); ++tile) {
    if (only != kFree && only != tile) continue;
    std::string refusal = kFamilies[tile].for_each_plan(problem, visit);
    found = found || refusal.empty();
    if (tile == meant) reason = std::move(refusal);
  }
  return found ? "" : reason;
}

void for_each_launch(const ScaledProblem& problem, const VisitPlan& visit) {
  const std::string refusal =
      problem.forced.cublaslt == 1 ? visit_cublaslt_plan(problem, visit) : for_each_kernel_plan(problem, visit);
  if (!refusal.empty()) refuse(problem.forced, *problem.device, refusal);
  if (weighs_cublaslt(problem)) visit_cublaslt_plan(problem, visit);
}

Plan cheapest(const ScaledProblem& problem) {
  Cheapest search;
  for_each_plan(problem, for_each_launch, [&](const Plan& plan) { search.consider(plan); });
  return search.best;
}

}  // namespace

std::vector<Plan> candidates(const ScaledProblem& problem) {
  std::vector<Plan> plans;
  for_each_plan(problem, for_each_launch, [&](const Plan& plan) { plans.push_back(plan); });
  std::ranges::stable_sort(plans, {}, predicted_us);
  return plans;
}

Plan choose(const ScaledProblem& problem) {
  static PlanCache<ScaledProblem> cache;
  return cache.find_or_make(problem, {problem.m, problem.n, problem.k, problem.forced.body}, cheapest);
}

kernels::Launch scaled_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands) {
  return kFamilies.at(plan.schedule.tile).launch(problem, plan, operands);
}

}  // namespace bitmill::plan
