// What the host knows of a call's pairs of a token and an expert, without the ids. It expects experts to be chosen
// evenly.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/integers.hpp"
#include "plan/problem.hpp"

namespace bitmill::plan {

// Of one that ids name.
inline double pairs_per_expert(const Problem& problem) {
  return static_cast<double>(problem.m * problem.experts.top_k) / problem.experts.known;
}

// The chance that such an expert gets a pair.
inline double chance_of_any(const Problem& problem) {
  const double missed = std::max(1 - static_cast<double>(problem.experts.top_k) / problem.experts.known, 0.0);
  return 1 - std::pow(missed, static_cast<double>(problem.m));
}

inline double expected_experts(const Problem& problem) {
  return problem.experts.routed * chance_of_any(problem) + problem.experts.shared;
}

// Those of other ranks do not count.
inline double expected_pairs(const Problem& problem) {
  return problem.experts.routed * pairs_per_expert(problem) + static_cast<double>(problem.m * problem.experts.shared);
}

// A tile that is this wide holds all the pairs of nearly every expert.
inline double ample_width(const Problem& problem) {
  const double mean = pairs_per_expert(problem);
  return std::min(mean + 3 * std::sqrt(mean), static_cast<double>(problem.m));
}

// An expert has more pairs than there are tokens only if a token names it twice, and then it gets another tile.
inline int64_t tile_capacity(const Problem& problem, int width) { return std::min<int64_t>(problem.m, width); }

// An expert needs one more tile for each multiple of the width that its count exceeds, and counts are about normal.
inline int64_t expected_tiles(const Problem& problem, int width) {
  const double mean = pairs_per_expert(problem), spread = std::sqrt(2 * mean);
  const int64_t certain = std::max<int64_t>(static_cast<int64_t>(mean - 3 * spread) / width, 0);
  double tiles = chance_of_any(problem) + static_cast<double>(certain);
  for (int64_t full = (certain + 1) * width; full < problem.m; full += width) {
    const double excess = (static_cast<double>(full) + 0.5 - mean) / spread;
    if (excess > 3) break;
    tiles += std::erfc(excess) / 2;
  }
  return std::max<int64_t>(
      std::llround(tiles * problem.experts.routed) + cdiv(problem.m, width) * problem.experts.shared, 1);
}

}  // namespace bitmill::plan
