// scaled_mm's tile kernels, as a ScaledFamily.
#pragma once

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

std::string for_each_scaled_tile_plan(const ScaledProblem& problem, const VisitPlan& visit);
kernels::Launch scaled_tile_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands);

}  // namespace bitmill::plan
