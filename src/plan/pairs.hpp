// What the host knows of a call's pairs of a token and an expert, without the ids. It expects experts to be chosen
// evenly.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/integers.hpp"
#include "plan/problem.hpp"

namespace bitmill::plan {

constexpr int kWidestTile = 32;

inline double pairs_per_expert(const Problem& problem) {
  return static_cast<double>(problem.pairs()) / problem.experts.known;
}

// How many get a pair.
inline double expected_experts(const Problem& problem) {
  const double missed = std::max(1 - static_cast<double>(problem.experts.top_k) / problem.experts.known, 0.0);
  return problem.experts.count * (1 - std::pow(missed, static_cast<double>(problem.m)));
}

// The narrowest that holds all of most experts' pairs. Both products read one list of tiles, so their weights have no
// say.
inline int tile_width(const Problem& problem) {
  const double mean = pairs_per_expert(problem);
  const double most = std::min(mean + 1.5 * std::sqrt(mean), static_cast<double>(problem.m));
  return most <= 8 ? 8 : (most <= 16 ? 16 : kWidestTile);
}

// An expert has more pairs than there are tokens only if a token names it twice, and then it gets another tile.
inline int64_t tile_capacity(const Problem& problem, int width) { return std::min<int64_t>(problem.m, width); }

inline int64_t expected_tiles(const Problem& problem, int width) {
  const double experts = expected_experts(problem), full = pairs_per_expert(problem) * problem.experts.count / width;
  return std::max<int64_t>(std::llround(std::max(experts, full + experts / 2)), 1);
}

}  // namespace bitmill::plan
