// From a scaled_mm problem to its launch: ask each family of kernels for its plans, and keep the cheapest.
#pragma once

#include <vector>

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

// Best first. Rejects a forced schedule that cannot run, with the reason.
std::vector<Plan> candidates(const ScaledProblem& problem);

// The first of those. A repeated problem costs one lookup.
Plan choose(const ScaledProblem& problem);

// For a plan on our own kernels, and the problem that its one launch takes.
kernels::Launch scaled_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands);

}  // namespace bitmill::plan
