// What the cost formulas miss on Hopper, learned from timings: a small network gives a bounded factor for each
// candidate. benchmarks/fit_correction.py trains it.
#pragma once

#include <array>

#include "plan/family.hpp"

namespace bitmill::plan {

constexpr int kFeatures = 48;
using Features = std::array<float, kFeatures>;

// The candidate must have no remainder, and the formulas' cost.
Features features(const Problem& problem, const Candidate& candidate);

double correction(const Features& features);

}  // namespace bitmill::plan
