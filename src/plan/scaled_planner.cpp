#include "plan/scaled_planner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "plan/scaled_portable.hpp"
#include "plan/scaled_tiles.hpp"
#include "plan/search.hpp"

namespace bitmill::plan {
namespace {

// Indexed by a schedule's `tile`.
constexpr std::array kFamilies = {ScaledFamily{for_each_portable_plan, portable_launch},
                                  ScaledFamily{for_each_scaled_tile_plan, scaled_tile_launch}};

void for_each_plan(const ScaledProblem& problem, const VisitPlan& visit) {
  const Schedule& forced = problem.forced;
  const bool only_tiles_fit = forced.k_blocks > 1 || forced.tokens > kernels::kScaledShapes.back().tokens ||
                              forced.rows > kernels::kScaledShapes.back().rows;
  const int meant = forced.tile != kFree ? forced.tile : int{only_tiles_fit};
  bool found = false;
  std::string reason;
  for (int tile = 0; tile < std::ssize(kFamilies); ++tile) {
    if (forced.tile != kFree && forced.tile != tile) continue;
    std::string refusal = kFamilies[tile].for_each_plan(problem, visit);
    found = found || refusal.empty();
    if (tile == meant) reason = std::move(refusal);
  }
  if (found) return;
  reject("schedule \"", to_text(forced), "\" cannot run on ", problem.device->name, ": ", reason);
}

Plan cheapest(const ScaledProblem& problem) {
  Cheapest search;
  for_each_plan(problem, [&](const Plan& plan) { search.consider(plan); });
  return search.best;
}

}  // namespace

std::vector<Plan> candidates(const ScaledProblem& problem) {
  std::vector<Plan> plans;
  for_each_plan(problem, [&](const Plan& plan) { plans.push_back(plan); });
  std::ranges::stable_sort(plans, {}, [](const Plan& plan) { return plan.cost.us; });
  return plans;
}

kernels::Launch scaled_launch(const ScaledProblem& problem, const ScaledOperands& operands) {
  static PlanCache<ScaledProblem> cache;
  const Plan plan = cache.find_or_make(problem, {problem.m, problem.n, problem.k}, cheapest);
  return kFamilies.at(plan.schedule.tile).launch(problem, plan, operands);
}

}  // namespace bitmill::plan
