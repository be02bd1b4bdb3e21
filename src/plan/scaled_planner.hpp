// From a scaled_mm problem to its launch: ask each family of kernels for its plans, and keep the cheapest.
#pragma once

#include <vector>

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

// Best first. Rejects a forced schedule that cannot run, with the reason.
std::vector<Plan> candidates(const ScaledProblem& problem);

// Runs the first of those. A repeated problem costs one lookup.
kernels::Launch scaled_launch(const ScaledProblem& problem, const ScaledOperands& operands);

}  // namespace bitmill::plan
