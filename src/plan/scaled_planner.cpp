#include "plan/scaled_planner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "plan/correction.hpp"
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

void for_each_launch(const ScaledProblem& problem, const VisitPlan& visit_corrected) {
  const VisitPlan visit = [&](const Plan& plan) { visit_corrected(corrected(problem, plan)); };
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

// One problem stands for all that get the same schedule.
ScaledProblem representative(ScaledProblem problem) {
  constexpr int64_t kMostExact = 128;  // few candidates, and few values of M
  if (problem.forced.is_open() && problem.m > kMostExact) problem.m = rounded_up(problem.m, *problem.device);
  return problem;
}

// Fewer tokens never need more memory, so the schedule stays legal.
Plan fitted_to(ScaledProblem problem, Plan plan) {
  if (plan.schedule.body >= problem.m) plan.schedule.body = 0;
  if (plan.schedule.body > 0 || plan.schedule.cublaslt == 1) return plan;
  problem.forced = plan.schedule;
  for_each_kernel_plan(problem, [&](const Plan& same) { plan.geometry = same.geometry; });
  return plan;
}

}  // namespace

std::vector<Plan> candidates(const ScaledProblem& problem) {
  std::vector<Plan> plans;
  for_each_plan(representative(problem), for_each_launch,
                [&](const Plan& plan) { plans.push_back(fitted_to(problem, plan)); });
  std::ranges::stable_sort(plans, {}, predicted_us);
  return plans;
}

Plan choose(const ScaledProblem& problem) {
  static PlanCache<ScaledProblem> cache;
  const ScaledProblem rounded = representative(problem);
  const Plan plan = cache.find_or_make(rounded, cheapest);
  return rounded.m == problem.m ? plan : fitted_to(problem, plan);
}

kernels::Launch scaled_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands) {
  return kFamilies.at(plan.schedule.tile).launch(problem, plan, operands);
}

}  // namespace bitmill::plan
