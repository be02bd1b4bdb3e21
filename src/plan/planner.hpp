// From a problem to a plan: list the legal schedules, price each, keep the cheapest.
#pragma once

#include <vector>

#include "plan/cost.hpp"

namespace bitmill::plan {

struct Plan {
  Schedule schedule;
  Geometry geometry;
  Cost cost;
};

// The schedules that the planner weighs, best first. Rejects a forced schedule that cannot run, with the reason.
std::vector<Plan> candidates(const Problem& problem);

// The first of those. It allocates nothing, and a repeated problem costs one lookup.
Plan choose(const Problem& problem);

// With this much, the planner chooses freely for every M up to `max_m`.
size_t workspace_bytes(const Layout& layout, const Device& device, int64_t max_m);

}  // namespace bitmill::plan
