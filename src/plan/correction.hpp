// What the cost formulas miss on Hopper, learned from timings: a small network gives a bounded factor for each plan.
// benchmarks/fit_correction.py trains it.
#pragma once

#include <array>

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

constexpr int kFeatures = 48;
using Features = std::array<float, kFeatures>;

// Of a plan for one launch of our own kernels, with the formulas' cost.
Features features(const Problem& problem, const Plan& plan);
Features features(const ScaledProblem& problem, const Plan& plan);

double correction(const Features& features);

// No FP8 kernel on a packed weight is among the timings, and what holds for scaled_mm's does not carry over.
template <class P>
Plan corrected(const P& problem, Plan plan) {
  if (problem.device->has_warpgroups && plan.schedule.cublaslt != 1 && plan.schedule.fp8 != 1) {
    plan.cost.us *= correction(features(problem, plan));
  }
  return plan;
}

}  // namespace bitmill::plan
