// Batch invariance: one order of sums for each weight, which every M keeps.
//
// Only the family, k_split and k_blocks change a product's sums, so an invariant plan fixes those, and takes no other
// route. On Hopper, few tokens may have either family, as their stream kernel has the tile kernel's sums. The planner
// and the tuner still choose every other key.
#pragma once

#include "plan/problem.hpp"

namespace bitmill::plan {

// An invariant problem, with that order among its forced keys. Rejects one that forces another.
Problem with_fixed_order(Problem problem);

}  // namespace bitmill::plan
