// Times several ways of doing one weight's work against each other.
#pragma once

#include <bitmill/bitmill.h>

#include <vector>

namespace bitmill::tune {

// One timing per arm. `rounds` is at least 1. An arm's failure goes into its timing, unless it takes the device down.
std::vector<bitmill_timing> measure(const bitmill_weight& weight, const std::vector<bitmill_arm>& arms, int rounds);

}  // namespace bitmill::tune
