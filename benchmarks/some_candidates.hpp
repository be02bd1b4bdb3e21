// Which of a problem's candidates a sweep times.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "plan/planner.hpp"

namespace bitmill::benchmarks {

// Draws from the candidates that have no remainder. The planner's choice is always among them.
inline std::vector<plan::Candidate> some_candidates(const plan::Problem& problem, size_t best, size_t others) {
  std::vector<plan::Candidate> all = plan::candidates(problem);
  std::erase_if(all, [](const plan::Candidate& each) { return each.schedule.body > 0; });
  const plan::Candidate chosen = all.front();
  for (plan::Candidate& each : all) each.cost = each.family->cost(problem, each);
  std::ranges::stable_sort(all, {}, [](const plan::Candidate& each) { return each.cost.us; });
  std::mt19937 random(all.size());
  const size_t count = std::min(best + others, all.size());
  for (size_t at = best; at < count; ++at) {
    const double place = std::pow(std::uniform_real_distribution<double>()(random), 3);
    std::swap(all[at], all[at + static_cast<size_t>(place * static_cast<double>(all.size() - at))]);
  }
  all.resize(count);
  if (std::ranges::find(all, chosen.schedule, &plan::Candidate::schedule) == all.end()) all.push_back(chosen);
  return all;
}

}  // namespace bitmill::benchmarks
