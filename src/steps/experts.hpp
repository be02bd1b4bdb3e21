// The small kernels before and after the experts' products, as steps of a plan.
#pragma once

#include <vector>

#include "device/pairs.hpp"
#include "plan/plan.hpp"

namespace bitmill::steps {

inline bool sorts_pairs(const plan::Problem& problem) { return problem.pairs() > kernels::kMostScannedPairs; }

// For tiles that are `width` pairs wide.
int64_t slots_of(const plan::Problem& problem, int width);
kernels::PairTiles pair_tiles(const plan::Problem& problem, int width, const plan::Operands& on);
kernels::ExpertIds expert_ids(const plan::Problem& problem, const plan::Operands& on);

plan::Step sort_pairs(const plan::Problem& problem, int width);

// Its operands' x has the down product's row for each pair.
plan::Step combine(const plan::Problem& problem);

std::vector<kernels::Kernel> expert_kernels();

}  // namespace bitmill::steps
