// From a problem to a candidate: list each family's legal schedules, price them, and keep the cheapest.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "plan/family.hpp"

namespace bitmill::plan {

// All that the planner weighs, best first. Rejects a forced schedule that cannot run, with the reason.
std::vector<Candidate> candidates(const Problem& problem);

// The best of a quick search: the first of those, or one that is close.
Candidate choose(const Problem& problem);

// The best that agrees with `forced`.
inline Candidate choose(Problem problem, const Schedule& forced) {
  problem.options.forced = forced;
  return choose(problem);
}

// The same schedule, laid out for the problem's tokens, which are no more than it was chosen for.
Candidate fitted_to(Problem problem, Candidate candidate);

// With this much scratch, the planner chooses freely for every M up to the problem's.
size_t most_scratch(Problem problem);

// The same problem with no scratch, if that would turn its one fused launch into several.
Problem in_one_launch(Problem problem);

// A few tokens past a whole number of waves would cost a wave more. So a candidate may take only a body of the tokens,
// and leave the remainder to another.
inline int64_t body_tokens(int64_t m, const Candidate& candidate) {
  return candidate.schedule.body > 0 ? std::min<int64_t>(candidate.schedule.body, m) : m;
}
Problem remainder_of(Problem problem, int64_t body);

// `reason` is the cause and the fix.
[[noreturn]] void refuse(const Problem& problem, const std::string& reason);

}  // namespace bitmill::plan
