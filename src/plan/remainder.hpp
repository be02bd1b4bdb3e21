// Plans of two launches, for matmul and scaled_mm alike. A few tokens past a whole number of waves would cost a wave
// more, so a first launch takes the body, and a second, with a schedule of its own, the remainder.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "plan/search.hpp"

namespace bitmill::plan {

// How many of the problem's tokens the plan's own launch takes.
inline int64_t body_tokens(int64_t m, const Plan& plan) {
  return plan.schedule.body > 0 ? std::min<int64_t>(plan.schedule.body, m) : m;
}

template <class P>
P body_of(P problem, int64_t body) {
  problem.m = body;
  problem.forced.body = 0;
  return problem;
}

template <class P>
P remainder_of(P problem, int64_t body) {
  problem.m -= body;
  problem.forced = {.body = 0};
  if (problem.m <= kernels::kNarrowTokens) problem.forced.tile = 0;  // those kernels can run beside the body
  return problem;
}

// The share of a remainder's time that shows. On the SMs that the body's last wave leaves idle, it gets ahead.
inline double share_after_body(const Plan& body, const Plan& remainder) {
  constexpr double kMostHidden = 0.7, kLoneSmSpeedUp = 1.8;  // a few SMs read faster each than all do
  if (body.schedule.tile != 1 || remainder.schedule.tile != 0) return 1;
  const double idle_us = body.cost.us * (1 - body.geometry.sm_share / std::ceil(body.geometry.sm_share));
  return 1 - kMostHidden * std::min(1.0, kLoneSmSpeedUp * idle_us / remainder.cost.us);
}

// A plan for the first `body` tokens, priced with the plan for the rest.
inline Plan with_remainder(Plan plan, int64_t body, const Plan& remainder) {
  constexpr double kHandOverUs = 1;  // two unlike launches overlap less than a chain of either does
  // A long call is bound by the card's power, so filling its idle SMs gains less than their time.
  constexpr double kPowerBoundUs = 500, kLostShare = 0.05;
  plan.schedule.body = static_cast<int>(body);
  plan.cost.us += kHandOverUs + remainder.cost.us * share_after_body(plan, remainder);
  plan.cost.us += kLostShare * std::max(plan.cost.us - kPowerBoundUs, 0.0);
  plan.geometry.workspace_bytes = std::max(plan.geometry.workspace_bytes, remainder.geometry.workspace_bytes);
  return plan;
}

// The cheapest few, since the very cheapest may leave no SM idle for a remainder. Many M share a body.
template <class P, class ForEachLaunch>
std::shared_ptr<const std::vector<Plan>> plans_for_body(const P& body, const ForEachLaunch& for_each_launch) {
  constexpr size_t kKept = 8;
  static PlanCache<P, std::shared_ptr<const std::vector<Plan>>> cache;
  return cache.find_or_make(body, [&](const P& problem) {
    auto best = std::make_shared<std::vector<Plan>>();
    for_each_launch(problem, [&](const Plan& plan) {
      if (best->size() == kKept && plan.cost.us >= best->back().cost.us) return;
      if (best->size() == kKept) best->pop_back();
      best->insert(std::ranges::upper_bound(*best, plan.cost.us, {}, predicted_us), plan);
    });
    return best;
  });
}

// for_each_launch(problem, visit) lists a problem's plans of one launch. This adds those of two.
template <class P, class ForEachLaunch>
void for_each_plan(const P& problem, const ForEachLaunch& for_each_launch, const VisitPlan& visit) {
  constexpr int64_t kLeastBody = 128, kLargestUnit = 4096;
  const int64_t forced = problem.forced.body;
  if (forced > 0 && forced < problem.m) {
    const Plan remainder = choose(remainder_of(problem, forced));
    return for_each_launch(body_of(problem, forced),
                           [&](const Plan& plan) { visit(with_remainder(plan, forced, remainder)); });
  }
  for_each_launch(problem, visit);
  // A remainder may take any route, so none is offered to a caller who has ruled one out.
  if (problem.forced != Schedule{} || !problem.device->has_warpgroups) return;
  int64_t tried = 0;
  for (int64_t unit = kLeastBody; unit <= kLargestUnit && unit < problem.m; unit *= 2) {
    const int64_t body = (problem.m - 1) / unit * unit;
    if (std::exchange(tried, body) == body) continue;
    const Plan remainder = choose(remainder_of(problem, body));
    const auto plans = plans_for_body(body_of(problem, body), for_each_launch);
    for (const Plan& plan : *plans) visit(with_remainder(plan, body, remainder));
  }
}

}  // namespace bitmill::plan
