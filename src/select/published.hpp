// Five routing rules that other engines published, mapped onto our schedules. docs/published-rules.md has their
// sources.
//
// Each predicate counts in its authors' blocks and windows, whatever ours are.
#pragma once

#include <optional>

#include "plan/scaled_planner.hpp"

namespace bitmill::select {

struct Ruling {
  int rule;
  plan::Schedule schedule;  // the cost model chooses the rest
  bool prefetches = false;  // at any depth
};

// Nothing outside the rules' ranges.
std::optional<Ruling> published_ruling(const plan::Problem& problem);
std::optional<Ruling> published_ruling(const plan::ScaledProblem& problem);

// Whether the rule is the default: on the one GPU that its authors measured and we could not.
bool is_default(const Ruling& ruling, const plan::Device& device);

}  // namespace bitmill::select
