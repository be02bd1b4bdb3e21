// The portable family of scaled_mm kernels, as a ScaledFamily. It runs every problem on every GPU.
#pragma once

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

std::string for_each_portable_plan(const ScaledProblem& problem, const VisitPlan& visit);
kernels::Launch portable_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands);

}  // namespace bitmill::plan
