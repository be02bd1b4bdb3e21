// From a problem to a plan: list the legal schedules, price each, keep the cheapest.
#pragma once

#include <functional>
#include <vector>

#include "plan/cost.hpp"

namespace bitmill::plan {

struct Plan {
  Schedule schedule;
  Geometry geometry;
  Cost cost;
};

inline double predicted_us(const Plan& plan) { return plan.cost.us; }

using VisitPlan = std::function<void(const Plan&)>;

// The schedules that the planner weighs, best first. Rejects a forced schedule that cannot run, with the reason.
std::vector<Plan> candidates(const Problem& problem);

// The first of those. A repeated problem costs one lookup, and allocates nothing.
Plan choose(const Problem& problem);

// With this much, the planner chooses freely for every M up to `max_m`.
size_t workspace_bytes(const Layout& layout, const Device& device, int64_t max_m, Cublaslt cublaslt);

}  // namespace bitmill::plan
