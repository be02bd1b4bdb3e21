// The cost model of scaled_mm's kernels.
#pragma once

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

// The plan needs its schedule and its geometry.
Cost predict(const ScaledProblem& problem, const Plan& plan, const Coefficients& cycles = {});

}  // namespace bitmill::plan
